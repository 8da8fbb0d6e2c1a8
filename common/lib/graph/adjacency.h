/*
 * A CSR graph that stores each edge at both endpoints, for traversal. It owns its arrays, and
 * takes linear time to build. Building fails only if memory runs out; call adjacency_free even
 * then.
 */
#pragma once

#include "lib/graph/graph.h"

typedef struct {
    uint32_t node_count;
    uint64_t *offsets; /* node u has neighbours[offsets[u], offsets[u + 1]) */
    uint32_t *neighbours;
} Adjacency;

/* Lists the neighbours of each node under `mode`; `degrees` must hold their counts. Node u
 * becomes new_indices[u], or keeps its index if `new_indices` is nullptr. */
[[nodiscard]] bool adjacency_build(Adjacency *adjacency, const Graph *graph,
                                   const uint32_t *degrees, const uint32_t *new_indices,
                                   DegreeMode mode, Error *error);
void adjacency_free(Adjacency *adjacency);

static inline uint32_t adjacency_get_degree(const Adjacency *adjacency, uint32_t u)
{
    return (uint32_t)(adjacency->offsets[u + 1] - adjacency->offsets[u]);
}
