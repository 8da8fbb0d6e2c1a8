/*
 * Likelihood-ratio tests of a power law against alternative distributions that are fitted to the
 * same tail (Clauset, Shalizi and Newman 2009). Each evaluation of a likelihood takes one pass over
 * the distinct values in the tail.
 */
#pragma once

#include "lib/analysis/fit/power_law.h"

typedef enum : uint8_t {
    ALTERNATIVE_LOGNORMAL,
    ALTERNATIVE_EXPONENTIAL,
    ALTERNATIVE_STRETCHED,
    ALTERNATIVE_CUTOFF, /* this and the next contain the unshifted power law */
    ALTERNATIVE_SHIFTED,
    ALTERNATIVE_COUNT
} AlternativeModel;

extern const char *const ALTERNATIVE_NAMES[];

/* Positive ratios favour the power law. */
typedef struct {
    double ratio; /* for nested models, log_ratio with a chi-square test; else Vuong's (1989) z */
    double pvalue;
    double log_ratio;
} LikelihoodRatioTest;

/*
 * For a shifted `law` against ALTERNATIVE_CUTOFF or ALTERNATIVE_SHIFTED, only log_ratio is valid.
 * Fails only if memory runs out.
 */
[[nodiscard]] bool run_likelihood_ratio_test(const Histogram *histogram, const PowerLaw *law,
                                             AlternativeModel model, LikelihoodRatioTest *test,
                                             Error *error);
