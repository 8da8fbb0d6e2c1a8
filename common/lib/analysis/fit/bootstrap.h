/*
 * The semiparametric bootstrap test of goodness of fit (Clauset, Shalizi and Newman 2009). The
 * p-value is the fraction of resamples whose KS distance from their own fit is at least that of the
 * data. Each resample costs one fit. Functions fail if memory runs out.
 */
#pragma once

#include "lib/analysis/fit/power_law.h"
#include "lib/base/rng.h"

typedef struct {
    FitMethod method;
    double kmin; /* the argument of `method` */
    uint64_t resample_count, seed;
} BootstrapOptions;

/*
 * Runs on all threads; *pvalue does not depend on their number. A resample with too few distinct
 * values for a fit cannot contradict `law`, so it counts as a better fit, and in *unfitted_count.
 */
[[nodiscard]] bool bootstrap_compute_pvalue(const Histogram *data, const PowerLaw *law,
                                            const BootstrapOptions *options, double *pvalue,
                                            uint64_t *unfitted_count, Error *error);

/*
 * Replaces `resample` by as many values as `data` has: from `data` below law->kmin, and from `law`
 * otherwise. Counts are drawn directly, so the cost depends on the number of distinct values.
 */
[[nodiscard]] bool bootstrap_resample(const Histogram *data, const PowerLaw *law, Rng *rng,
                                      Histogram *resample, Error *error);
