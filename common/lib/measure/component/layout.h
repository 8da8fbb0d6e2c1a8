/*
 * A copy of a graph that is renumbered for searching: each weak component is a contiguous range of
 * nodes in order of decreasing degree. Building it takes O(N + E) time and memory.
 */
#pragma once

#include "lib/graph/adjacency.h"

/* The nodes [first, first + size). */
typedef struct {
    uint32_t first, size;
} Component;

/* All neighbours, successors and predecessors. In an undirected graph the pointers are equal. */
typedef struct {
    const Adjacency *all, *out, *in;
} GraphView;

typedef struct {
    Adjacency adjacency[DEGREE_MODE_COUNT];
    GraphView view;        /* points into `adjacency` */
    Component *components; /* by decreasing size */
    uint32_t component_count;
    uint32_t *new_ids; /* by node of the original graph */
} ComponentLayout;

/* Fails if memory runs out. Free `layout` in either case. */
[[nodiscard]] bool component_layout_build(ComponentLayout *layout, const Graph *graph,
                                          Error *error);
void component_layout_free(ComponentLayout *layout);

static inline bool graph_view_is_directed(GraphView view)
{
    return view.out != view.all;
}

static inline GraphView graph_view_transpose(GraphView view)
{
    return (GraphView){view.all, view.in, view.out};
}

static inline uint64_t component_sum_degrees(Component component, const Adjacency *adjacency)
{
    return adjacency->offsets[component.first + component.size] -
           adjacency->offsets[component.first];
}

static inline double component_count_ordered_pairs(Component component)
{
    return (double)(2 * count_pairs(component.size));
}
