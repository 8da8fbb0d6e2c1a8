#include "lib/generate/shuffle/shuffler.h"

#include "lib/base/bitset.h"
#include "lib/base/sort.h"

static uint64_t count_possible_edges(const SwitchGraph *graph)
{
    return (graph->is_directed ? 2 : 1) * count_pairs(graph->node_count);
}

/* Replaces `edges` with their complement, for which the array must have capacity. */
[[nodiscard]] static bool complement_edges(Edge *edges, uint64_t count, const SwitchGraph *graph,
                                           Error *error)
{
    const size_t node_count = graph->node_count;
    AUTO_FREE uint64_t *matrix = nullptr;
    TRY(ALLOCATE_ZEROED(matrix, bitset_count_words(node_count * node_count), error));
    FOR_EACH (const Edge, edge, edges, count) {
        bitset_add(matrix, edge->u * node_count + edge->v);
        if (!graph->is_directed)
            bitset_add(matrix, edge->v * node_count + edge->u);
    }
    for (uint32_t u = 0; u < node_count; u++)
        for (uint32_t v = 0; v < (graph->is_directed ? node_count : u); v++)
            if (u != v && !bitset_contains(matrix, u * node_count + v))
                *edges++ = (Edge){u, v};
    return true;
}

static void list_edges(const Graph *graph, Edge *edges)
{
    for (uint32_t u = 0; u < graph->node_count; u++) {
        for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++) {
            if (graph_get_directions(graph, e) & ARC_TO_LOWER)
                *edges++ = (Edge){u, graph->neighbours[e]};
            if (graph_get_directions(graph, e) & ARC_TO_HIGHER)
                *edges++ = (Edge){graph->neighbours[e], u};
        }
    }
}

/* Allocates the array of nodes in descending order of `major`, and then of `minor`. */
[[nodiscard]] static uint32_t *sort_nodes(const uint32_t *major, const uint32_t *minor,
                                          uint32_t node_count, Error *error)
{
    AUTO_FREE SortItem *items = nullptr;
    uint32_t *order = nullptr;
    if (!ALLOCATE(items, node_count, error))
        return nullptr;
    for (uint32_t u = 0; u < node_count; u++)
        items[u] = (SortItem){~((uint64_t)major[u] << 32 | minor[u]), u};
    if (!sort_by_key(items, node_count, error) || !ALLOCATE(order, node_count, error))
        return nullptr;
    for (uint32_t i = 0; i < node_count; i++)
        order[i] = (uint32_t)items[i].value;
    return order;
}

/*
 * No switch is possible if and only if the in-neighbours of each node are the first other nodes in
 * descending order of out-degree and then in-degree (Cloteaux, LaMar, Moseman and Shook 2014).
 */
[[nodiscard]] static bool detect_unique(Shuffler *shuffler, const uint32_t *in_degrees,
                                        const uint32_t *out_degrees, Error *error)
{
    const SwitchGraph *graph = &shuffler->graph;
    AUTO_FREE uint32_t *order = sort_nodes(out_degrees, in_degrees, graph->node_count, error);
    AUTO_FREE uint32_t *rank =
        order ? invert_permutation(order, graph->node_count, graph->node_count, error) : nullptr;
    TRY(rank);
    bool is_unique = true;
    for (const Edge *edge = shuffler->edges;
         is_unique && edge < shuffler->edges + graph->edge_count; edge++) {
        const uint32_t u = rank[edge->u];
        const uint32_t v = rank[edge->v];
        is_unique = u - (v < u) < in_degrees[edge->v] &&
                    (graph->is_directed || v - (u < v) < in_degrees[edge->u]);
    }
    shuffler->is_unique = is_unique;
    return true;
}

/* Counts the degrees, and renumbers the nodes in descending order of total degree and in-degree. */
[[nodiscard]] static bool renumber_nodes(Shuffler *shuffler, Error *error)
{
    SwitchGraph *graph = &shuffler->graph;
    const uint32_t node_count = graph->node_count;
    AUTO_FREE uint32_t *degrees = nullptr;
    AUTO_FREE uint32_t *in_degrees = nullptr;
    AUTO_FREE uint32_t *out_degrees = nullptr;
    TRY(ALLOCATE_ZEROED(degrees, node_count, error) &&
        ALLOCATE_ZEROED(in_degrees, node_count, error) && ALLOCATE(out_degrees, node_count, error));
    Edge *const end = shuffler->edges + graph->edge_count;
    for (const Edge *edge = shuffler->edges; edge < end; edge++) {
        degrees[edge->u]++;
        degrees[edge->v]++;
        if (graph->is_directed)
            in_degrees[edge->v]++;
    }
    for (uint32_t u = 0; u < node_count; u++)
        out_degrees[u] = degrees[u] - in_degrees[u];
    TRY(detect_unique(shuffler, graph->is_directed ? in_degrees : degrees, out_degrees, error));

    const uint32_t *order = shuffler->original_nodes =
        sort_nodes(degrees, in_degrees, node_count, error);
    AUTO_FREE uint32_t *rank =
        order ? invert_permutation(order, node_count, node_count, error) : nullptr;
    TRY(rank && ALLOCATE(shuffler->degrees, node_count, error) &&
        ALLOCATE(shuffler->in_degrees, node_count, error));
    for (Edge *edge = shuffler->edges; edge < end; edge++)
        *edge = (Edge){rank[edge->u], rank[edge->v]};
    for (uint32_t u = 0; u < node_count; u++) {
        shuffler->degrees[rank[u]] = degrees[u];
        shuffler->in_degrees[rank[u]] = in_degrees[u];
    }
    graph->degrees = shuffler->degrees;
    return true;
}

bool shuffler_init(Shuffler *shuffler, const Graph *source, Error *error)
{
    const uint64_t edge_count = graph_count_edges(source);
    *shuffler = (Shuffler){.graph = {.node_count = source->node_count,
                                     .edge_count = (uint32_t)edge_count,
                                     .is_directed = source->is_directed,
                                     .class_size = DEFAULT_CLASS_SIZE}};
    SwitchGraph *graph = &shuffler->graph;
    if (edge_count >= UINT32_MAX)
        return fail(error,
                    "the edge count (%" PRIu64
                    ") exceeds the limit of %u for shuffling; use a smaller network",
                    edge_count, UINT32_MAX - 1);
    TRY(ALLOCATE(shuffler->edges, edge_count, error));
    list_edges(source, shuffler->edges);
    shuffler->is_complement = 2 * edge_count > count_possible_edges(graph);
    if (shuffler->is_complement) {
        graph->edge_count = (uint32_t)(count_possible_edges(graph) - edge_count);
        TRY(complement_edges(shuffler->edges, edge_count, graph, error));
    }
    return renumber_nodes(shuffler, error);
}

/*
 * Randomly permutes nodes of equal degrees. This also reverses the directed triangles that no
 * switch can reverse, because the three nodes of each have equal degrees.
 */
static void permute_equal_nodes(const Shuffler *shuffler, Rng *rng, uint32_t *original_nodes)
{
    for (uint32_t i = 0, first = 0; i < shuffler->graph.node_count; i++) {
        if (shuffler->degrees[i] != shuffler->degrees[first] ||
            shuffler->in_degrees[i] != shuffler->in_degrees[first])
            first = i;
        const uint32_t other = first + (uint32_t)rng_draw_below(rng, i - first + 1);
        original_nodes[i] = other < i ? original_nodes[other] : 0;
        original_nodes[other] = shuffler->original_nodes[i];
    }
}

bool shuffler_draw(const Shuffler *shuffler, uint64_t round_count, Rng rng, Graph *sample,
                   Error *error)
{
    const SwitchGraph *graph = &shuffler->graph;
    const uint64_t edge_count = shuffler->is_complement
                                    ? count_possible_edges(graph) - graph->edge_count
                                    : graph->edge_count;
    AUTO_FREE Edge *edges = nullptr;
    AUTO_FREE uint32_t *original_nodes = nullptr;
    *sample = (Graph){.is_directed = graph->is_directed};
    TRY(ALLOCATE(edges, edge_count, error) && ALLOCATE(original_nodes, graph->node_count, error));
    memcpy(edges, shuffler->edges, graph->edge_count * sizeof *edges);
    if (!shuffler->is_unique)
        TRY(switch_edges(edges, graph, round_count, &rng, error));
    permute_equal_nodes(shuffler, &rng, original_nodes);
    FOR_EACH (Edge, edge, edges, graph->edge_count)
        *edge = (Edge){original_nodes[edge->u], original_nodes[edge->v]};
    if (shuffler->is_complement)
        TRY(complement_edges(edges, graph->edge_count, graph, error));
    return graph_add_edges(sample, graph->node_count, edges, edge_count, DUPLICATES_MERGE, error);
}

void shuffler_free(Shuffler *shuffler)
{
    free(shuffler->edges);
    free(shuffler->original_nodes);
    free(shuffler->degrees);
    free(shuffler->in_degrees);
}
