/*
 * Decides whether the tail of a histogram is scale-free, by the rules in sffit(1). The cost is that
 * of two or three power-law fits and a few likelihood-ratio tests.
 */
#pragma once

#include "lib/analysis/fit/power_law.h"

static constexpr double SIGNIFICANCE_LEVEL = 0.01; /* of every test */

/* From best to worst, so MAX combines two. The names are those of the `verdict` column. */
typedef enum : uint8_t { VERDICT_SUPPORTED, VERDICT_UNDECIDED, VERDICT_REJECTED } Verdict;
extern const char *const VERDICT_NAMES[];

typedef struct {
    PowerLaw law;
    bool has_exponent; /* the data determine law.gamma */
    Verdict verdict;
    double pvalue; /* from the bootstrap; NAN without one */
} AssessedFit;

/*
 * Fits and tests the plain and the shifted law together, because each affects the verdict of the
 * other. `kmin` is as for a FitMethod. Fails if memory runs out.
 */
[[nodiscard]] bool assess_power_laws(const Histogram *histogram, double kmin, AssessedFit *plain,
                                     AssessedFit *shifted, Error *error);
