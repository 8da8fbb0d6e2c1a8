/*
 * Maximum-likelihood estimates of m, c and p from a degree histogram, under the stationary P(k)
 * of sfmodel(7), by the Nelder-Mead method. The cost depends on the mean degree, not on the node
 * count. Unsuitable data sets `failure_reason`, a static string; only a failed allocation or
 * solver is an error.
 */
#pragma once

#include "lib/generate/models/shi_zhu_liu.h"

typedef struct {
    ShiZhuLiu model; /* with the deletion rule that fits better */
    double p_error;
    bool is_poor_fit;           /* the model does not describe these degrees */
    const char *failure_reason; /* why there is no fit, or nullptr */
} DegreeFit;

/* `histogram` holds the node count of each degree below `limit`. */
[[nodiscard]] bool fit_degrees(DegreeFit *fit, const uint32_t *histogram, size_t limit,
                               Error *error);
