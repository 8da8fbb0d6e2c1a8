/*
 * Estimates the exponent beta in k ~ N^beta from the degrees of the same nodes at several network
 * sizes N. The cost is linear in the size of the matrix, which the caller owns.
 */
#pragma once

#include "lib/base/error.h"

typedef struct {
    const double *degrees;   /* one row of `time_count` per node; NAN while the node is absent */
    const double *log_sizes; /* log N by time; not all equal */
    size_t node_count, time_count;
    size_t last_time; /* the index of the latest time */
} DegreeMatrix;

typedef struct {
    double beta, error;
    size_t node_count;      /* the number of nodes that the fit used */
    bool has_removed_nodes; /* if true, gamma is not 1 + 1 / beta */
} GrowthRate;

/*
 * If `kmin` is 0, fits the degree sum of the nodes that are always present, with a jackknife error.
 * Otherwise regresses later on earlier degrees of at least `kmin`. Fails only if memory runs out.
 */
[[nodiscard]] bool growth_rate_fit(GrowthRate *rate, const DegreeMatrix *matrix, double kmin,
                                   Error *error);
