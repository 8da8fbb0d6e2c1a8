/*
 * Samples distances between random pairs of nodes by balanced bidirectional breadth-first search,
 * which always expands the frontier with fewer edges. In a small-world graph, one search visits
 * about the square root of the number of edges.
 */
#pragma once

#include "lib/measure/distance/histogram.h"
#include "lib/measure/distance/strata.h"

static constexpr uint32_t MAX_PAIR_STRATA = 10;
static constexpr uint32_t MAX_PAIR_CLASSES = MAX_PAIR_STRATA * (MAX_PAIR_STRATA + 1) / 2;
static_assert(MAX_PAIR_CLASSES <= MAX_HISTOGRAMS && MAX_STRATA <= MAX_PAIR_CLASSES);

/* The pairs with one node in each of two strata, which may be the same. */
typedef struct {
    const Stratum *strata[2];
    uint64_t target_count; /* including the pairs that are already in the histogram of this class */
} PairClass;

/*
 * Draws pairs on all threads until histograms[i] holds classes[i].target_count of them, and adds
 * the edge visits to *cost. A pair depends only on `seed`, its class and its index. Fails if memory
 * runs out.
 */
[[nodiscard]] bool sample_pair_classes(const NodeRanking *ranking, const PairClass *classes,
                                       DistanceHistogram *histograms, size_t count, uint64_t seed,
                                       double *cost, Error *error);
