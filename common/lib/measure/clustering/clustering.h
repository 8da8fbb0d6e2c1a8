/*
 * Sums over nodes that give the mean local clustering coefficient (Watts and Strogatz 1998) and the
 * transitivity. The sums are integers, so they do not depend on the order of the nodes.
 */
#pragma once

#include "lib/base/common.h"

/* A wedge is a pair of edges at a node that a third edge could close to a triangle. */
typedef struct {
    uint64_t node_count, degree_sum;
    uint64_t wedge_center_count; /* nodes with at least one wedge */
    uint64_t closed_wedge_count; /* three for each triangle */
    Uint128 wedge_count;
    Uint128 coefficient_sum; /* fixed point, in units of 2^-63 */
} ClusteringSums;

/* `mutual_count` is the number of neighbours with arcs in both directions (Fagiolo 2007). */
static inline uint64_t count_wedges(uint32_t degree, uint32_t mutual_count, bool is_directed)
{
    return is_directed ? 2 * (count_pairs(degree) - mutual_count) : count_pairs(degree);
}

/* Adds a node to `sums` if `sign` is 1, and subtracts it if `sign` is -1. */
static inline void clustering_add_node(ClusteringSums *sums, int32_t sign, uint32_t degree,
                                       uint64_t wedges, uint64_t triangles)
{
    sums->node_count += (uint64_t)sign;
    sums->degree_sum += (uint64_t)sign * degree;
    sums->wedge_center_count += (uint64_t)sign * (wedges > 0);
    sums->closed_wedge_count += (uint64_t)sign * triangles;
    sums->wedge_count += (Uint128)sign * wedges;
    if (triangles > 0 && wedges > 0)
        sums->coefficient_sum +=
            (Uint128)sign * ((((Uint128)triangles << 63) + wedges / 2) / wedges);
}

/* Returns the sum of the local coefficients divided by `node_count`, or NAN if that is 0. */
static inline double clustering_get_mean(const ClusteringSums *sums, uint64_t node_count)
{
    if (node_count == 0)
        return NAN;
    const uint32_t guard_bits = 64 - get_bit_width(node_count); /* keep a small mean precise */
    const Uint128 mean = (sums->coefficient_sum << guard_bits) / node_count;
    return ldexp((double)mean, -63 - (int)guard_bits);
}

static inline double clustering_get_transitivity(const ClusteringSums *sums)
{
    return sums->wedge_count ? (double)sums->closed_wedge_count / (double)sums->wedge_count : NAN;
}
