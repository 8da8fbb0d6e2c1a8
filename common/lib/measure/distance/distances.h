/*
 * Shortest-path distances over the connected pairs of a graph: exact in O(N (N + E)) time, or
 * estimated with a standard error. The result does not depend on the thread count. Functions fail
 * if memory runs out.
 */
#pragma once

#include "lib/graph/graph.h"
#include "lib/measure/distance/histogram.h"

/* The result is exact if both `source_count` and `relative_error` are 0. */
typedef struct {
    uint64_t source_count; /* to sample in each component that is not small */
    double relative_error; /* the target standard error of the mean, as a fraction of the mean */
    uint64_t seed;
} SamplingOptions;

typedef struct {
    uint32_t component_count, largest_size;
    uint32_t largest_strong_size;
    double pair_count; /* connected pairs; ordered if the graph is directed */
    double mean, mean_error;
    double mean_largest;  /* within the components of the largest size */
    uint64_t sample_size; /* sources or pairs drawn from the largest sampled component */
    bool is_exact;
    DistanceBin *bins; /* by distance */
    size_t bin_count, bin_capacity;
} Distances;

/* Free `distances` even after a failure. */
[[nodiscard]] bool distances_compute(Distances *distances, const Graph *graph,
                                     SamplingOptions sampling, Error *error);
void distances_free(Distances *distances);

/* by_node[u] receives the exact distances from u to all nodes that u reaches. */
[[nodiscard]] bool compute_node_distances(NodeDistances *by_node, const Graph *graph, Error *error);
