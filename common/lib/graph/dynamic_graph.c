#include "lib/graph/dynamic_graph.h"

bool dynamic_graph_reserve(DynamicGraph *graph, size_t node_count, size_t edge_count, Error *error)
{
    TRY(RESERVE(graph->degrees, graph->degree_capacity, node_count, error) &&
        RESERVE(graph->endpoints, graph->endpoint_capacity, 2 * edge_count, error));
    return !graph->has_edge_table ||
           edge_table_reserve(&graph->edge_table, graph->has_arrival_index ? 0 : edge_count, error);
}

bool dynamic_graph_add_row(DynamicGraph *graph, Error *error)
{
    TRY(RESERVE(graph->rows, graph->row_capacity, (size_t)graph->node_count + 1, error) &&
        RESERVE(graph->row_neighbours, graph->row_slot_capacity,
                graph->row_slot_count + ROW_EDGES_MAX, error));
    graph->rows[graph->node_count] = (NodeRow){.offset = (uint32_t)graph->row_slot_count};
    return true;
}

void dynamic_graph_extend_row(DynamicGraph *graph, uint32_t edge_count)
{
    NodeRow *row = &graph->rows[graph->node_count - 1];
    if (graph->are_rows_closed || graph->row_slot_count >= UINT32_MAX - ROW_EDGES_MAX)
        return;
    const uint32_t added = MIN(edge_count, ROW_EDGES_MAX - row->capacity);
    row->capacity = (uint8_t)(row->capacity + added);
    graph->row_slot_count += added;
}

/* A row cannot represent an arc to a higher node. */
static bool is_row_edge(const DynamicGraph *graph, uint32_t u, uint32_t v)
{
    return u > v || !dynamic_graph_is_directed(graph);
}

bool dynamic_graph_try_append_to_row(DynamicGraph *graph, uint32_t u, uint32_t v)
{
    NodeRow *row = &graph->rows[MAX(u, v)];
    if (row->size == row->capacity && MAX(u, v) + 1 == graph->node_count)
        dynamic_graph_extend_row(graph, 1);
    if (row->size == row->capacity || !is_row_edge(graph, u, v))
        return false;
    graph->row_neighbours[row->offset + row->size++] = MIN(u, v);
    graph->row_edge_count++;
    return true;
}

static void insert_into_table(DynamicGraph *graph, uint32_t edge, uint32_t u, uint32_t v)
{
    edge_table_insert(&graph->edge_table, (EdgeSlot){hash_edge(u, v), edge});
    graph->table_edge_count++;
}

[[nodiscard]] static bool build_edge_table(DynamicGraph *graph, Error *error)
{
    if (graph->has_edge_table)
        return true;
    TRY(edge_table_reserve(&graph->edge_table, graph->edge_count, error));
    for (size_t edge = 0; edge < graph->edge_count; edge++)
        insert_into_table(graph, (uint32_t)edge, graph->endpoints[2 * edge],
                          graph->endpoints[2 * edge + 1]);
    graph->has_edge_table = true;
    return true;
}

static void decrement_degree(DynamicGraph *graph, uint32_t node)
{
    graph->non_isolated_count -= --graph->degrees[node] == 0;
}

bool dynamic_graph_index_edges(DynamicGraph *graph, Error *error)
{
    const bool has_open_rows = graph->has_rows && !graph->are_rows_closed;
    graph->are_rows_closed = true;
    for (uint32_t u = 0; has_open_rows && u < graph->node_count; u++) {
        const uint32_t size = graph->rows[u].size;
        graph->rows[u].size = graph->rows[u].capacity = 0;
        graph->row_edge_count -= size;
        FOR_EACH (const uint32_t, v, dynamic_graph_get_row(graph, u), size) {
            decrement_degree(graph, u);
            decrement_degree(graph, *v);
            TRY(dynamic_graph_add_edge(graph, u, *v, error));
        }
    }
    return build_edge_table(graph, error);
}

bool dynamic_graph_index_incidence(DynamicGraph *graph, Error *error)
{
    if (graph->has_incidence)
        return true;
    TRY(!graph->has_rows || dynamic_graph_index_edges(graph, error));
    for (uint32_t node = 0; node < graph->node_count; node++) {
        TRY(incidence_add_node(&graph->incidence, node, error));
        graph->degrees[node] = 0;
    }
    for (uint32_t half_edge = 0; half_edge < 2 * graph->edge_count; half_edge++) {
        const uint32_t node = graph->endpoints[half_edge];
        TRY(incidence_append(&graph->incidence, node, graph->degrees[node]++, half_edge, error));
    }
    graph->has_incidence = true;
    return true;
}

/* Whether an edge between `u` and `v` belongs in the edge table if its number is `edge`. */
static bool is_table_edge(const DynamicGraph *graph, uint32_t edge, uint32_t u, uint32_t v)
{
    return graph->has_edge_table &&
           (!graph->has_arrival_index ||
            edge - graph->first_edge_index[MAX(u, v)] >= ARRIVAL_EDGES_MAX);
}

[[nodiscard]] static bool index_edge(DynamicGraph *graph, uint32_t edge, uint32_t u, uint32_t v,
                                     Error *error)
{
    if (!is_table_edge(graph, edge, u, v))
        return true;
    TRY(edge_table_reserve(&graph->edge_table, graph->table_edge_count + 2, error));
    insert_into_table(graph, edge, u, v);
    return true;
}

static void unindex_edge(DynamicGraph *graph, uint32_t edge)
{
    const uint32_t *pair = &graph->endpoints[2 * (size_t)edge];
    if (!is_table_edge(graph, edge, pair[0], pair[1]))
        return;
    EdgeTable *table = &graph->edge_table;
    edge_table_erase(table, edge_table_find_slot(table, graph->endpoints, pair[0], pair[1]));
    graph->table_edge_count--;
}

bool dynamic_graph_prepare_edge(DynamicGraph *graph, uint32_t u, uint32_t v, Error *error)
{
    const uint32_t edge = graph->edge_count;
    if (edge == DYNAMIC_EDGES_MAX)
        return fail(error, "the edge count exceeds the limit of %u; use a smaller network",
                    DYNAMIC_EDGES_MAX);
    if (graph->has_rows) {
        graph->rows[u].has_numbered_edges = graph->rows[v].has_numbered_edges = true;
        TRY(build_edge_table(graph, error));
    }
    TRY(dynamic_graph_reserve(graph, 0, (size_t)edge + 1, error) &&
        index_edge(graph, edge, u, v, error));
    return !graph->has_incidence ||
           (incidence_append(&graph->incidence, u, graph->degrees[u], 2 * edge, error) &&
            incidence_append(&graph->incidence, v, graph->degrees[v], 2 * edge + 1, error));
}

/* A new number may move the edge into or out of the range that the arrival index covers. */
static void renumber_in_table(DynamicGraph *graph, uint32_t old_edge, uint32_t new_edge)
{
    const uint32_t u = graph->endpoints[2 * (size_t)old_edge];
    const uint32_t v = graph->endpoints[2 * (size_t)old_edge + 1];
    if (!is_table_edge(graph, new_edge, u, v))
        unindex_edge(graph, old_edge);
    else if (is_table_edge(graph, old_edge, u, v))
        edge_table_find_slot(&graph->edge_table, graph->endpoints, u, v)->edge = new_edge;
    else
        insert_into_table(graph, new_edge, u, v);
}

void dynamic_graph_remove_edge(DynamicGraph *graph, uint32_t edge)
{
    const uint32_t last = --graph->edge_count;
    unindex_edge(graph, edge);
    if (graph->has_edge_table && last != edge)
        renumber_in_table(graph, last, edge);
    for (uint32_t half_edge = 2 * edge; half_edge < 2 * edge + 2; half_edge++) {
        const uint32_t node = graph->endpoints[half_edge];
        if (graph->has_incidence)
            incidence_erase(&graph->incidence, node, graph->degrees[node], half_edge);
        decrement_degree(graph, node);
    }
    for (uint32_t side = 0; side < 2 && last != edge; side++) {
        const uint32_t node = graph->endpoints[2 * last + side];
        graph->endpoints[2 * edge + side] = node;
        if (graph->has_incidence)
            incidence_renumber(&graph->incidence, node, 2 * last + side, 2 * edge + side);
    }
}

bool dynamic_graph_move_endpoint(DynamicGraph *graph, uint32_t half_edge, uint32_t node,
                                 Error *error)
{
    const uint32_t edge = half_edge / 2;
    const uint32_t old_node = graph->endpoints[half_edge];
    unindex_edge(graph, edge);
    if (graph->has_incidence) {
        incidence_erase(&graph->incidence, old_node, graph->degrees[old_node], half_edge);
        TRY(incidence_append(&graph->incidence, node, graph->degrees[node], half_edge, error));
    }
    graph->non_isolated_count += graph->degrees[node]++ == 0;
    decrement_degree(graph, old_node);
    graph->endpoints[half_edge] = node;
    return index_edge(graph, edge, node, dynamic_graph_get_opposite(graph, half_edge), error);
}

static uint32_t *find_in_row(const DynamicGraph *graph, uint32_t u, uint32_t v)
{
    uint32_t *neighbours = dynamic_graph_get_row(graph, MAX(u, v));
    for (uint32_t i = 0; i < graph->rows[MAX(u, v)].size; i++)
        if (neighbours[i] == MIN(u, v) && is_row_edge(graph, u, v))
            return &neighbours[i];
    return nullptr;
}

static uint32_t find_outside_rows(const DynamicGraph *graph, uint32_t u, uint32_t v)
{
    if (!graph->rows[MAX(u, v)].has_numbered_edges || !graph->rows[MIN(u, v)].has_numbered_edges)
        return NO_EDGE;
    return dynamic_graph_find_edge(graph, u, v);
}

bool dynamic_graph_has_edge(const DynamicGraph *graph, uint32_t u, uint32_t v)
{
    return find_in_row(graph, u, v) || find_outside_rows(graph, u, v) != NO_EDGE;
}

bool dynamic_graph_try_disconnect(DynamicGraph *graph, uint32_t u, uint32_t v)
{
    uint32_t *entry = find_in_row(graph, u, v);
    if (entry) {
        *entry = dynamic_graph_get_row(graph, MAX(u, v))[--graph->rows[MAX(u, v)].size];
        graph->row_edge_count--;
        decrement_degree(graph, u);
        decrement_degree(graph, v);
        return true;
    }
    const uint32_t edge = find_outside_rows(graph, u, v);
    if (edge != NO_EDGE)
        dynamic_graph_remove_edge(graph, edge);
    return edge != NO_EDGE;
}

uint32_t dynamic_graph_get_half_edge(const DynamicGraph *graph, uint32_t node, uint32_t index)
{
    if (graph->has_incidence)
        return incidence_get_list(&graph->incidence, node)[index];
    static constexpr size_t STRIDE = 256; /* A fixed trip count lets the compiler vectorize. */
    size_t half_edge = 0;
    for (; half_edge + STRIDE < 2 * (size_t)graph->edge_count; half_edge += STRIDE) {
        uint32_t match_count = 0;
        for (size_t i = 0; i < STRIDE; i++)
            match_count += graph->endpoints[half_edge + i] == node;
        if (match_count > index)
            break;
        index -= match_count;
    }
    while (graph->endpoints[half_edge] != node || index-- > 0)
        half_edge++;
    return (uint32_t)half_edge;
}

void dynamic_graph_free(DynamicGraph *graph)
{
    free(graph->degrees);
    free(graph->first_edge_index);
    free(graph->endpoints);
    free(graph->rows);
    free(graph->row_neighbours);
    edge_table_free(&graph->edge_table);
    incidence_free(&graph->incidence);
    *graph = (DynamicGraph){};
}
