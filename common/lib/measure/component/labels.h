/*
 * Labels each node with its connected component, numbered from 0, in almost linear time: weak
 * components by union-find, and strong components by the algorithm of Tarjan (1972). The only error
 * is running out of memory.
 */
#pragma once

#include "lib/graph/adjacency.h"

/* `out` lists the successors of each node, and `labels` receives an entry for each node. */
[[nodiscard]] bool label_strong_components(const Adjacency *out, uint32_t *labels,
                                           uint32_t *component_count, Error *error);
[[nodiscard]] bool find_largest_strong_size(const Adjacency *out, uint32_t *size, Error *error);

typedef struct {
    uint32_t *labels; /* by node */
    uint32_t *sizes;  /* by label */
    uint32_t count;
} ComponentLabels;

/* Weak components are numbered in the order of their lowest nodes. `is_strong` has no effect on an
 * undirected graph. Free `components` even after a failure. */
[[nodiscard]] bool component_labels_compute(ComponentLabels *components, const Graph *graph,
                                            bool is_strong, Error *error);
void component_labels_free(ComponentLabels *components);

/* Relabels by decreasing size. Ties go by the first node in `order`, or by ID if it is nullptr. */
[[nodiscard]] bool component_labels_sort(ComponentLabels *components, const uint32_t *order,
                                         uint32_t node_count, Error *error);
