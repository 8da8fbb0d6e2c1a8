/*
 * A mutable simple graph. Each update and query takes amortized constant time.
 *
 * The base representation is an array of degrees and an array of numbered edges. Edge e has the
 * half-edges 2e and 2e + 1, so a uniform half-edge selects a node in proportion to its degree.
 * Four indexes are optional, because each costs memory or time:
 *
 * - The edge table finds an edge by its endpoints.
 * - The incidence lists enumerate the half-edges of a node.
 * - The arrival index keeps an edge out of the edge table if its number is among the first
 *   ARRIVAL_EDGES_MAX after the arrival of its higher endpoint. It suits generators.
 * - The rows go further, for readers that need no edge numbers: the edges that a node arrives with
 *   take 4 bytes each, and only the other edges are numbered and hashed.
 *
 * The graph owns its arrays. Functions fail if memory runs out or DYNAMIC_EDGES_MAX is exceeded.
 */
#pragma once

#include "lib/graph/edge_table.h"
#include "lib/graph/incidence.h"

static constexpr uint32_t DYNAMIC_EDGES_MAX = INT32_MAX; /* limits the numbered edges */
static constexpr uint32_t ARRIVAL_EDGES_MAX = 8;
static constexpr uint32_t ROW_EDGES_MAX = 32;

/* A node's unnumbered edges, which lead to lower nodes. Only the newest node's row can grow. */
typedef struct {
    uint32_t offset; /* into `row_neighbours` */
    uint8_t size, capacity;
    bool has_numbered_edges; /* false rules out a match in the edge table */
    bool is_removed;
} NodeRow;

/* Zero-initialized, it is empty, undirected, and has no index. */
typedef struct {
    uint32_t node_count;         /* including removed nodes */
    uint32_t edge_count;         /* of numbered edges; see dynamic_graph_count_edges */
    uint32_t non_isolated_count; /* nodes of degree 1 or more */
    uint32_t *degrees;           /* in-degree plus out-degree, in a directed graph */
    uint32_t *endpoints;         /* the node of each half-edge */
    size_t degree_capacity, endpoint_capacity;

    bool has_edge_table, has_incidence;
    /* Set at most one of these, before the first node. The arrival index ignores direction. */
    bool has_arrival_index, has_rows;
    bool are_rows_closed; /* every edge is numbered, although `has_rows` is set */

    uint32_t *first_edge_index; /* by node: `edge_count` when the node arrived */
    size_t first_edge_capacity;
    EdgeTable edge_table;
    size_t table_edge_count;
    Incidence incidence;

    NodeRow *rows;
    uint32_t *row_neighbours;
    size_t row_capacity, row_slot_count, row_slot_capacity;
    uint32_t row_edge_count, removed_count;
} DynamicGraph;

/* Preallocates the arrays, which otherwise grow on demand. */
[[nodiscard]] bool dynamic_graph_reserve(DynamicGraph *graph, size_t node_count, size_t edge_count,
                                         Error *error);

/* These build an index, which later updates maintain. Both give every edge a number. */
[[nodiscard]] bool dynamic_graph_index_edges(DynamicGraph *graph, Error *error);
[[nodiscard]] bool dynamic_graph_index_incidence(DynamicGraph *graph, Error *error);
void dynamic_graph_free(DynamicGraph *graph);

static inline bool dynamic_graph_is_directed(const DynamicGraph *graph)
{
    return graph->edge_table.is_directed;
}

static inline uint64_t dynamic_graph_count_edges(const DynamicGraph *graph)
{
    return (uint64_t)graph->edge_count + graph->row_edge_count;
}

/* Excludes removed nodes. */
static inline uint32_t dynamic_graph_count_nodes(const DynamicGraph *graph)
{
    return graph->node_count - graph->removed_count;
}

/* The out-of-line parts of the inline functions below. */
[[nodiscard]] bool dynamic_graph_add_row(DynamicGraph *graph, Error *error);
bool dynamic_graph_try_append_to_row(DynamicGraph *graph, uint32_t u, uint32_t v);
[[nodiscard]] bool dynamic_graph_prepare_edge(DynamicGraph *graph, uint32_t u, uint32_t v,
                                              Error *error);

[[nodiscard]] static inline bool dynamic_graph_add_node(DynamicGraph *graph, Error *error)
{
    const uint32_t node = graph->node_count;
    TRY(RESERVE(graph->degrees, graph->degree_capacity, (size_t)node + 1, error));
    if (graph->has_incidence)
        TRY(incidence_add_node(&graph->incidence, node, error));
    if (graph->has_rows)
        TRY(dynamic_graph_add_row(graph, error));
    if (graph->has_arrival_index) {
        TRY(RESERVE(graph->first_edge_index, graph->first_edge_capacity, (size_t)node + 1, error));
        graph->first_edge_index[node] = graph->edge_count;
    }
    graph->degrees[graph->node_count++] = 0;
    return true;
}

/* Enlarges the newest node's row by `edge_count` slots, or by as many as its limit allows. */
void dynamic_graph_extend_row(DynamicGraph *graph, uint32_t edge_count);

/* Marks an isolated `node` as removed. Its index is not reused. Requires `has_rows`. */
static inline void dynamic_graph_remove_node(DynamicGraph *graph, uint32_t node)
{
    graph->rows[node].is_removed = true;
    graph->removed_count++;
}

/* `u` and `v` must be distinct and non-adjacent. A numbered edge gets the highest number. */
[[nodiscard]] static inline bool dynamic_graph_add_edge(DynamicGraph *graph, uint32_t u, uint32_t v,
                                                        Error *error)
{
    if (!graph->has_rows || !dynamic_graph_try_append_to_row(graph, u, v)) {
        const size_t half_edge = 2 * (size_t)graph->edge_count;
        if (graph->has_edge_table || graph->has_incidence ||
            half_edge + 2 > graph->endpoint_capacity || graph->edge_count == DYNAMIC_EDGES_MAX)
            TRY(dynamic_graph_prepare_edge(graph, u, v, error));
        graph->endpoints[half_edge] = u;
        graph->endpoints[half_edge + 1] = v;
        graph->edge_count++;
    }
    graph->non_isolated_count += (uint32_t)(graph->degrees[u]++ == 0) + (graph->degrees[v]++ == 0);
    return true;
}

/* Adds a node and its edges to `count` distinct `targets`. Requires a graph without rows. */
[[nodiscard]] static inline bool dynamic_graph_add_arrival(DynamicGraph *graph,
                                                           const uint32_t *targets, uint32_t count,
                                                           Error *error)
{
    const uint32_t node = graph->node_count;
    const size_t new_edge_count = (size_t)graph->edge_count + count;
    TRY(dynamic_graph_add_node(graph, error));
    if ((graph->has_edge_table && (!graph->has_arrival_index || count > ARRIVAL_EDGES_MAX)) ||
        2 * new_edge_count > graph->endpoint_capacity || new_edge_count > DYNAMIC_EDGES_MAX) {
        for (uint32_t i = 0; i < count; i++)
            TRY(dynamic_graph_add_edge(graph, node, targets[i], error));
        return true;
    }
    uint32_t *const degrees = graph->degrees;
    for (uint32_t i = 0, half_edge = 2 * graph->edge_count; graph->has_incidence && i < count;
         i++, half_edge += 2)
        TRY(incidence_append(&graph->incidence, node, i, half_edge, error) &&
            incidence_append(&graph->incidence, targets[i], degrees[targets[i]], half_edge + 1,
                             error));
    uint32_t *endpoint = graph->endpoints + 2 * (size_t)graph->edge_count;
    uint32_t newly_connected = count > 0;
    for (const uint32_t *target = targets; target < targets + count; target++) {
        *endpoint++ = node;
        *endpoint++ = *target;
        newly_connected += degrees[*target]++ == 0;
    }
    degrees[node] = count;
    graph->non_isolated_count += newly_connected;
    graph->edge_count += count;
    return true;
}

/* Removes `edge` and gives its number to the last edge. With the arrival index, the caller must
 * have reserved one spare slot in the edge table. */
void dynamic_graph_remove_edge(DynamicGraph *graph, uint32_t edge);

/* Reattaches `half_edge` to `node`, which must not be adjacent to the opposite endpoint. */
[[nodiscard]] bool dynamic_graph_move_endpoint(DynamicGraph *graph, uint32_t half_edge,
                                               uint32_t node, Error *error);

/* Returns the numbered edge from `u` to `v`, or NO_EDGE. Requires the edge table. */
static inline uint32_t dynamic_graph_find_edge(const DynamicGraph *graph, uint32_t u, uint32_t v)
{
    const EdgeSlot *slot = edge_table_find_slot(&graph->edge_table, graph->endpoints, u, v);
    if (slot->hash)
        return slot->edge;
    if (graph->has_arrival_index) {
        const size_t first = graph->first_edge_index[MAX(u, v)];
        for (size_t edge = first; edge < MIN(first + ARRIVAL_EDGES_MAX, graph->edge_count); edge++)
            if (MAX(graph->endpoints[2 * edge], graph->endpoints[2 * edge + 1]) == MAX(u, v) &&
                (graph->endpoints[2 * edge] ^ graph->endpoints[2 * edge + 1]) == (u ^ v))
                return (uint32_t)edge;
    }
    return NO_EDGE;
}

/* These require `has_rows`, search the rows too, and return whether the edge existed. */
bool dynamic_graph_has_edge(const DynamicGraph *graph, uint32_t u, uint32_t v);
bool dynamic_graph_try_disconnect(DynamicGraph *graph, uint32_t u, uint32_t v);

static inline uint32_t *dynamic_graph_get_row(const DynamicGraph *graph, uint32_t node)
{
    return graph->row_neighbours + graph->rows[node].offset;
}

/* Returns half-edge `index` of `node`. Without incidence lists, this scans all edges. */
uint32_t dynamic_graph_get_half_edge(const DynamicGraph *graph, uint32_t node, uint32_t index);

/* Returns the node at the other half of the edge that `half_edge` belongs to. */
static inline uint32_t dynamic_graph_get_opposite(const DynamicGraph *graph, uint32_t half_edge)
{
    return graph->endpoints[half_edge ^ 1];
}

static inline uint32_t dynamic_graph_get_neighbour(const DynamicGraph *graph, uint32_t node,
                                                   uint32_t index)
{
    return dynamic_graph_get_opposite(graph, dynamic_graph_get_half_edge(graph, node, index));
}

/* Prefetch stage 1 for an update of a numbered edge. The nodes need not exist yet. */
ALWAYS_INLINE void dynamic_graph_prefetch_edge(const DynamicGraph *graph, uint32_t u, uint32_t v)
{
    if (graph->has_edge_table)
        edge_table_prefetch(&graph->edge_table, u, v);
    const uint32_t lower = MIN(u, v);
    if (lower >= graph->node_count)
        return;
    prefetch(&graph->degrees[lower]);
    if (graph->has_incidence)
        prefetch(&graph->incidence.blocks[lower]);
}

/* Stage 2: the incidence list of `node`. */
ALWAYS_INLINE void dynamic_graph_prefetch_list(const DynamicGraph *graph, uint32_t node)
{
    if (!graph->has_incidence || node >= graph->node_count)
        return;
    const uint32_t *list = incidence_get_list(&graph->incidence, node);
    prefetch(list + graph->degrees[node]);
    prefetch(list); /* The list is copied if it outgrows its block. */
}

/* Stage 3, before a removal: the list entry of `half_edge`. Requires incidence lists. */
ALWAYS_INLINE void dynamic_graph_prefetch_entry(const DynamicGraph *graph, uint32_t half_edge)
{
    prefetch(incidence_get_list(&graph->incidence, graph->endpoints[half_edge]) +
             graph->incidence.positions[half_edge]);
}

/* Prefetch stage 1 for an endpoint in a graph with rows. `node` need not exist yet. */
ALWAYS_INLINE void dynamic_graph_prefetch_node(const DynamicGraph *graph, uint32_t node)
{
    if (node >= graph->node_count)
        return;
    prefetch(&graph->degrees[node]);
    prefetch(&graph->rows[node]);
}

/* Stage 1 for an update of an edge. The lower row is read only if there are numbered edges. */
ALWAYS_INLINE void dynamic_graph_prefetch_endpoints(const DynamicGraph *graph, uint32_t u,
                                                    uint32_t v)
{
    dynamic_graph_prefetch_node(graph, MAX(u, v));
    if (graph->edge_count > 0)
        dynamic_graph_prefetch_node(graph, MIN(u, v));
    else if (MIN(u, v) < graph->node_count)
        prefetch(&graph->degrees[MIN(u, v)]);
}

/* Stage 2: the row and the table slot that may hold the edge from `u` to `v`. */
ALWAYS_INLINE void dynamic_graph_prefetch_row(const DynamicGraph *graph, uint32_t u, uint32_t v)
{
    if (MAX(u, v) >= graph->node_count)
        return;
    prefetch(dynamic_graph_get_row(graph, MAX(u, v)));
    if (graph->rows[u].has_numbered_edges && graph->rows[v].has_numbered_edges)
        dynamic_graph_prefetch_edge(graph, u, v);
}
