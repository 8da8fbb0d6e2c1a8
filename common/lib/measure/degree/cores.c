#include "lib/measure/degree/cores.h"

#include "lib/graph/adjacency.h"

static constexpr size_t PREFETCH_DISTANCE = 8;

/*
 * Removes queue[0, count) and each node whose degree then falls to `k`. No degree falls below `k`.
 * Stops once all `remaining_count` nodes are queued.
 */
static void peel_shell(const Adjacency *lists, size_t list_count, uint32_t *degrees, uint32_t k,
                       uint32_t *queue, size_t count, size_t remaining_count)
{
    for (size_t i = 0; i < count && count < remaining_count; i++) {
        FOR_EACH (const Adjacency, list, lists, list_count) {
            const uint64_t *offsets = list->offsets;
            const uint32_t *neighbours = list->neighbours;
            prefetch(&offsets[queue[MIN(i + 2 * PREFETCH_DISTANCE, count - 1)]]);
            prefetch(&neighbours[offsets[queue[MIN(i + PREFETCH_DISTANCE, count - 1)]]]);
            const uint64_t upcoming = offsets[queue[MIN(i + PREFETCH_DISTANCE / 2, count - 1)]];
            for (size_t j = 0; j < PREFETCH_DISTANCE; j++)
                __builtin_prefetch(&degrees[neighbours[upcoming + j]], 1);
            const uint32_t *end = neighbours + offsets[queue[i] + 1];
            for (const uint32_t *node = neighbours + offsets[queue[i]]; node < end; node++) {
                const uint32_t degree = degrees[*node];
                degrees[*node] = degree - (degree > k);
                queue[count] = *node;
                count += degree == k + 1;
            }
        }
    }
}

/* Replaces the total `degrees` of the nodes by their core numbers. */
[[nodiscard]] static bool peel_graph(const Graph *graph, uint32_t *degrees, Error *error)
{
    CLEANUP(adjacency_free) Adjacency in = {};
    CLEANUP(adjacency_free) Adjacency out = {};
    for (DegreeMode mode = DEGREE_IN; graph->is_directed && mode <= DEGREE_OUT; mode++) {
        AUTO_FREE uint32_t *counts = graph_compute_degrees(graph, mode, error);
        TRY(counts &&
            adjacency_build(mode == DEGREE_IN ? &in : &out, graph, counts, nullptr, mode, error));
    }
    TRY(graph->is_directed || adjacency_build(&in, graph, degrees, nullptr, DEGREE_TOTAL, error));
    AUTO_FREE uint32_t *remaining = nullptr;
    AUTO_FREE uint32_t *queue = nullptr;
    TRY(ALLOCATE(remaining, graph->node_count, error) &&
        ALLOCATE(queue, (size_t)graph->node_count + 1, error));
    for (uint32_t u = 0; u < graph->node_count; u++)
        remaining[u] = u;
    for (uint32_t k = 0, remaining_count = graph->node_count; remaining_count > 0; k++) {
        size_t count = 0;
        uint32_t kept_count = 0;
        for (uint32_t i = 0; i < remaining_count; i++) {
            const uint32_t node = queue[count] = remaining[kept_count] = remaining[i];
            count += degrees[node] == k;
            kept_count += degrees[node] > k;
        }
        remaining_count = kept_count;
        peel_shell((Adjacency[]){in, out}, graph->is_directed ? 2 : 1, degrees, k, queue, count,
                   count + kept_count);
    }
    return true;
}

/*
 * The highest-numbered node is in the lowest shell if it has no more lower neighbours than the
 * minimum degree. In a grown network, that peels most nodes without building adjacency lists.
 */
[[nodiscard]] static bool peel_newest_first(const Graph *graph, uint32_t *degrees, Error *error)
{
    uint32_t min_degree = UINT32_MAX;
    for (uint32_t u = 0; u < graph->node_count; u++)
        min_degree = MIN(min_degree, degrees[u]);
    uint32_t old_count = graph->node_count;
    while (old_count > 0 && graph->offsets[old_count] - graph->offsets[old_count - 1] <= min_degree)
        old_count--;
    if (graph->mutual_count > 0 || old_count >= graph->node_count / 2)
        return peel_graph(graph, degrees, error);
    Graph prefix = *graph;
    prefix.node_count = old_count;
    prefix.pair_count = graph->offsets[old_count];
    prefix.names = (NodeNames){};
    CLEANUP(graph_free) Graph old_graph = {};
    TRY(graph_copy(&old_graph, &prefix, error));
    AUTO_FREE uint32_t *old_cores = graph_compute_degrees(&old_graph, DEGREE_TOTAL, error);
    TRY(old_cores && peel_graph(&old_graph, old_cores, error));
    for (uint32_t u = 0; u < graph->node_count; u++)
        degrees[u] = u < old_count ? MAX(old_cores[u], min_degree) : min_degree;
    return true;
}

uint32_t *compute_core_numbers(const Graph *graph, Error *error)
{
    uint32_t *cores = graph_compute_degrees(graph, DEGREE_TOTAL, error);
    if (cores && peel_newest_first(graph, cores, error))
        return cores;
    free(cores);
    return nullptr;
}

CoreSize *compute_core_sizes(const Graph *graph, Error *error)
{
    AUTO_FREE uint32_t *cores = compute_core_numbers(graph, error);
    uint32_t max_core = 0;
    for (uint32_t u = 0; cores && u < graph->node_count; u++)
        max_core = MAX(max_core, cores[u]);
    CoreSize *sizes = nullptr;
    if (!cores || !ALLOCATE_ZEROED(sizes, (size_t)max_core + 2, error))
        return nullptr;
    for (uint32_t u = 0; u < graph->node_count; u++) {
        sizes[cores[u]].node_count++;
        for (uint64_t pair = graph->offsets[u]; pair < graph->offsets[u + 1]; pair++) {
            prefetch(&cores[graph->neighbours[pair + 4 * PREFETCH_DISTANCE]]);
            sizes[MIN(cores[u], cores[graph->neighbours[pair]])].edge_count +=
                graph_get_directions(graph, pair) == ARC_BOTH ? 2 : 1;
        }
    }
    /* The k-core is the union of the shells from k upward. */
    for (size_t k = max_core; k-- > 0;) {
        sizes[k].node_count += sizes[k + 1].node_count;
        sizes[k].edge_count += sizes[k + 1].edge_count;
    }
    return sizes;
}
