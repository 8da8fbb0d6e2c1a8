/*
 * Correlations between the degrees of adjacent nodes, in O(N + E) time. A reciprocal pair of arcs
 * counts as two edges. The caller frees each returned array, which is nullptr if memory runs out.
 */
#pragma once

#include "lib/graph/graph.h"

/* Returns, for each node, the sum over its edges of `degrees` at the other endpoint. */
[[nodiscard]] uint64_t *sum_neighbour_degrees(const Graph *graph, const uint32_t *degrees,
                                              Error *error);

typedef struct {
    uint32_t node_count;
    double mean_neighbour_degree; /* knn(k); NaN for degree 0 and for an empty class */
} DegreeClass;

/* Returns an entry for each degree from 0 to the maximum, and sets `count` to their number. */
[[nodiscard]] DegreeClass *compute_degree_classes(const Graph *graph, size_t *count, Error *error);

/* Returns Pearson's correlation (Newman 2002) of the out-degree of an arc's source and the
 * in-degree of its target; NaN if either is constant. If `graph` is undirected, pass the degrees
 * twice. */
double compute_assortativity(const Graph *graph, const uint32_t *in_degrees,
                             const uint32_t *out_degrees);
