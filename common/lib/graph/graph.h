/*
 * A snapshot of a simple graph in compressed sparse row (CSR) form. Each adjacent pair is stored
 * once, in the row of its higher node. A directed graph adds direction bits, so algorithms that
 * ignore direction need no second code path. A Graph owns its arrays and names; the caller frees
 * each returned array. Functions take linear time, except to sort names, and fail only if memory
 * runs out.
 */
#pragma once

#include "lib/graph/names.h"

typedef struct {
    uint32_t u, v;
} Edge;

/* Zero-initialized, it has no nodes. */
typedef struct {
    uint32_t node_count;
    bool is_directed;      /* Set this before the first edge is added. */
    uint64_t pair_count;   /* adjacent pairs */
    uint64_t mutual_count; /* pairs with an arc in each direction */

    uint64_t *offsets; /* Row u is neighbours[offsets[u], offsets[u + 1]), unsorted. */
    uint32_t *neighbours;
    uint8_t *directions; /* parallel to `neighbours`; nullptr if undirected */
    NodeNames names;
} Graph;

/* The bits of `directions`. */
typedef enum : uint8_t { ARC_TO_LOWER = 1, ARC_TO_HIGHER = 2, ARC_BOTH = 3 } ArcDirection;

/* A mutual pair counts as two edges. */
static inline uint64_t graph_count_edges(const Graph *graph)
{
    return graph->pair_count + graph->mutual_count;
}

/* An undirected edge is reported as an arc from its higher endpoint. */
static inline uint32_t graph_get_directions(const Graph *graph, uint64_t entry)
{
    return graph->directions ? graph->directions[entry] : ARC_TO_LOWER;
}

/* Selects the arcs at a node. An undirected edge counts in every mode. */
typedef enum : int32_t { DEGREE_TOTAL, DEGREE_IN, DEGREE_OUT, DEGREE_MODE_COUNT } DegreeMode;

/* This many zeros follow the last entry of `neighbours`, so that loops may prefetch past it. */
static constexpr uint32_t GRAPH_PADDING = 64;

typedef enum : int32_t {
    DUPLICATES_MERGE,  /* A repeated edge is kept once. */
    DUPLICATES_CANCEL, /* A repeated edge is deleted. */
} DuplicatePolicy;

/* Grows `graph` to `node_count` nodes and adds `pairs`, whose endpoints must be below
 * `node_count`. A pair is an arc from u to v if `graph` is directed. Self-loops are dropped. */
[[nodiscard]] bool graph_add_edges(Graph *graph, uint32_t node_count, const Edge *pairs,
                                   uint64_t count, DuplicatePolicy policy, Error *error);

/* Keeps the subgraph induced by order[0, count), and renumbers node order[i] as i. */
[[nodiscard]] bool graph_reorder(Graph *graph, const uint32_t *order, uint32_t count, Error *error);

/* Renumbers the nodes in name order, so that results do not depend on the input order. */
[[nodiscard]] bool graph_sort_nodes(Graph *graph, Error *error);

/* Returns the number of distinct neighbours of each node. */
[[nodiscard]] uint32_t *graph_count_neighbours(const Graph *graph, Error *error);

/* Returns the degree of each node under `mode`. A mutual pair adds 2 to DEGREE_TOTAL. */
[[nodiscard]] uint32_t *graph_compute_degrees(const Graph *graph, DegreeMode mode, Error *error);

void graph_make_undirected(Graph *graph);

/* Returns the nodes by descending degree, with ties by index (counting sort). */
[[nodiscard]] uint32_t *sort_nodes_by_degree(const uint32_t *degrees, uint32_t node_count,
                                             Error *error);

/* Returns an array with inverse[order[i]] = i, and NO_NODE for each node missing from `order`. */
[[nodiscard]] uint32_t *invert_permutation(const uint32_t *order, uint32_t count,
                                           uint32_t node_count, Error *error);

/* Copies `graph` without names. Node u becomes new_indices[u], where NO_NODE drops u. */
[[nodiscard]] bool graph_copy_renumbered(Graph *copy, const Graph *graph,
                                         const uint32_t *new_indices, uint32_t node_count,
                                         Error *error);

[[nodiscard]] bool graph_copy(Graph *copy, const Graph *graph, Error *error);
double graph_count_bytes(const Graph *graph);
void graph_free(Graph *graph);
