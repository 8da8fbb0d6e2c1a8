/* Exact distributions over small graphs, and a chi-square test of a sample against one. */
#pragma once

#include "test_error.h"

#include "lib/base/common.h"

static constexpr uint32_t SMALL_GRAPH_MAX_NODES = 8;

/* A small graph, and the number of operations that were skipped while it grew. */
typedef struct {
    uint8_t neighbours[SMALL_GRAPH_MAX_NODES]; /* adjacency bit masks */
    uint32_t node_count, skipped_count;
} SmallGraph;

static inline bool small_graph_has_edge(const SmallGraph *graph, uint32_t u, uint32_t v)
{
    return graph->neighbours[u] >> v & 1;
}

static inline uint32_t small_graph_get_degree(const SmallGraph *graph, uint32_t u)
{
    return (uint32_t)__builtin_popcount(graph->neighbours[u]);
}

/* Returns `graph` with the edge (u, v) added if it is absent, or deleted if it is present. */
static inline SmallGraph small_graph_toggle_edge(SmallGraph graph, uint32_t u, uint32_t v)
{
    graph.neighbours[u % SMALL_GRAPH_MAX_NODES] ^= (uint8_t)(1 << v);
    graph.neighbours[v % SMALL_GRAPH_MAX_NODES] ^= (uint8_t)(1 << u);
    return graph;
}

SmallGraph small_graph_create_clique(uint32_t node_count);

typedef struct {
    SmallGraph graph;
    double probability;
    uint64_t observed_count;
} Outcome;

/* Zero-initialized, it has no outcomes. */
typedef struct {
    Outcome *outcomes;
    size_t count, capacity;
} Distribution;

void distribution_add(Distribution *distribution, SmallGraph graph, double probability);

/* Sorts the outcomes and merges equal ones, as distribution_observe requires. */
void distribution_merge(Distribution *distribution);

/* Replaces each outcome with the outcomes that `operation` adds to `result`, and merges them. */
typedef void (*Operation)(const void *context, SmallGraph graph, double probability,
                          Distribution *result);
void distribution_apply(Distribution *distribution, Operation operation, const void *context);

/* Counts one sample. Returns false if `graph` is not a possible outcome. */
bool distribution_observe(Distribution *distribution, SmallGraph graph);

/* Returns the z-score of the chi-square statistic of the samples. Rare outcomes are pooled. */
double distribution_get_z_score(const Distribution *distribution);
double get_chi_square_z_score(double chi_square, double degrees_of_freedom);

void distribution_free(Distribution *distribution);
