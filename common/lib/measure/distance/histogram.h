/*
 * A histogram of distances, with the second moments that estimates need. All sums are integers, so
 * they do not depend on the order of the searches. Functions fail if memory runs out.
 */
#pragma once

#include "lib/measure/extend.h"

typedef struct {
    uint64_t pair_count;
    Uint128 square_sum; /* of each source's contribution to `pair_count` */
} DistanceCount;

/* An exact or estimated number of pairs at one distance. */
typedef struct {
    double pair_count, variance;
} DistanceBin;

/* The distances from all sources that reach one node. */
typedef struct {
    uint64_t distance_sum;
    uint32_t reached_count, max_distance;
} NodeDistances;

static inline void node_distances_add(NodeDistances *node, uint32_t distance, uint32_t source_count)
{
    *node = (NodeDistances){node->distance_sum + (uint64_t)distance * source_count,
                            node->reached_count + source_count, MAX(node->max_distance, distance)};
}

/* Zero-initialized, a histogram is empty. It owns its arrays. */
typedef struct {
    /* Sums over sources of s^2, n^2 and s n, where a source reaches n nodes at total distance s. */
    Uint128 sum_squares, count_squares, products;
    DistanceCount *levels; /* by distance */
    size_t size, capacity;
    uint64_t source_count;
    NodeDistances *by_node; /* optional */
    size_t node_count;
} DistanceHistogram;

/* Records that one source has `pair_count` nodes at `distance`. */
[[nodiscard]] static inline bool distance_histogram_add(DistanceHistogram *histogram,
                                                        uint32_t distance, uint64_t pair_count,
                                                        Error *error)
{
    TRY(EXTEND_ZEROED(histogram->levels, histogram->size, histogram->capacity, distance + 1UL,
                      error));
    histogram->levels[distance].pair_count += pair_count;
    histogram->levels[distance].square_sum += (Uint128)pair_count * pair_count;
    return true;
}

static inline void distance_histogram_end_source(DistanceHistogram *histogram,
                                                 uint64_t total_distance, uint64_t reached_count)
{
    histogram->count_squares += (Uint128)reached_count * reached_count;
    histogram->products += (Uint128)total_distance * reached_count;
    histogram->sum_squares += (Uint128)total_distance * total_distance;
    histogram->source_count++;
}

static constexpr size_t MAX_HISTOGRAMS = 55;

/* Adds the distances that one thread finds to `histograms`, which are private to that thread. */
typedef bool DistanceWorker(void *context, DistanceHistogram *histograms, Error *error);

/* Runs `worker` on up to `max_workers` threads, and adds each thread's histograms[i] to totals[i]
 * for i below `count`, which is at most MAX_HISTOGRAMS. Only totals[0] may have `by_node`. */
[[nodiscard]] bool distance_histograms_fill(DistanceHistogram *totals, size_t count,
                                            uint64_t max_workers, DistanceWorker *worker,
                                            void *context, Error *error);

/* These return the sum of all distances and the number of connected pairs. */
Uint128 distance_histogram_sum(const DistanceHistogram *histogram);
uint64_t distance_histogram_count(const DistanceHistogram *histogram);
void distance_histogram_free(DistanceHistogram *histogram);
