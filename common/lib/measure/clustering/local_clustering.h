/* The triangles and wedges at each node of a snapshot, and their sums. Counting the triangles
 * (see triangles.h) dominates the cost. */
#pragma once

#include "lib/graph/graph.h"
#include "lib/measure/clustering/clustering.h"

/* The struct owns its arrays, which are indexed by node. */
typedef struct {
    uint32_t node_count;
    bool is_directed;
    uint32_t *degrees, *neighbour_counts; /* one array, unless there are reciprocal arcs */
    uint64_t *triangles;
} LocalClustering;

/* Free `local` even after a failure. */
[[nodiscard]] bool local_clustering_compute(LocalClustering *local, const Graph *graph,
                                            Error *error);
void local_clustering_free(LocalClustering *local);

/* Returns NaN for a node without wedges. */
double local_clustering_get_coefficient(const LocalClustering *local, uint32_t node);

ClusteringSums local_clustering_sum(const LocalClustering *local);

typedef struct {
    uint32_t degree, node_count;
    double mean_coefficient;
} DegreeClustering;

/* Returns a new array with an entry for each of the `count` distinct degrees, ascending. */
[[nodiscard]] DegreeClustering *local_clustering_group_by_degree(const LocalClustering *local,
                                                                 size_t *count, Error *error);
