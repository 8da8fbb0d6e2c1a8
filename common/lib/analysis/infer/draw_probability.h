/*
 * The probability that successive weighted draws without replacement yield a given set of
 * `count` nodes. `drawn_weight` is the weight of the set, and `total` is the weight of all
 * candidates. These functions neither allocate nor fail.
 */
#pragma once

#include "lib/base/common.h"

/* `value` is ln(mean probability over all orders / product of the drawn nodes' weights). */
typedef struct {
    double value;
    double total_slope; /* the derivative of `value` with respect to `total` */
    double node_slope;  /* the derivative with respect to one drawn weight, at a fixed `total` */
} DrawProbability;

/* Efron's (1977) approximation, in O(count) time: each draw removes the mean drawn weight. It is
 * exact to first order in each node's fraction of `total`. */
DrawProbability approximate_draws(uint32_t count, double drawn_weight, double total);

/* The series of approximate_draws for a small `drawn_weight`. Its `value` omits -count
 * ln(total). */
static inline DrawProbability approximate_light_draws(uint32_t count, double drawn_weight,
                                                      double inverse_total)
{
    const double m = count;
    const double x = drawn_weight * inverse_total / m;
    const double first = m * (m - 1) / 2;
    const double second = first * (2 * m - 1) / 3;
    const double slope = first + x * (second + x * first * first);
    return (DrawProbability){x * (first + x * (second / 2 + x * first * first / 3)),
                             -(m + x * slope) * inverse_total, slope * inverse_total / m};
}

/* Exact, by quadrature. The derivatives differ by node, so they go to the array `node_slope`. */
DrawProbability integrate_draws(const double *weights, uint32_t count, double drawn_weight,
                                double total, double *node_slope);
