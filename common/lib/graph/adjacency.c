#include "lib/graph/adjacency.h"

static constexpr uint64_t PREFETCH_DISTANCE = 16;

ALWAYS_INLINE uint32_t get_new_index(const uint32_t *new_indices, uint32_t u)
{
    return new_indices ? new_indices[u] : u;
}

/* Lower neighbours come first in a row, because they are the hubs of a grown network. */
ALWAYS_INLINE void fill_rows(Adjacency *adjacency, const Graph *graph, const uint32_t *new_indices)
{
    uint64_t *next = adjacency->offsets + 1;
    uint32_t *neighbours = adjacency->neighbours;
    const uint32_t *lower = graph->neighbours;
    for (uint32_t old_u = 0; old_u < graph->node_count; old_u++) {
        const uint32_t u = get_new_index(new_indices, old_u);
        uint64_t cursor = next[u];
        for (uint64_t e = graph->offsets[old_u]; e < graph->offsets[old_u + 1]; e++) {
            if (new_indices)
                prefetch(&new_indices[lower[e + 3 * PREFETCH_DISTANCE]]);
            __builtin_prefetch(&next[get_new_index(new_indices, lower[e + 2 * PREFETCH_DISTANCE])],
                               1);
            __builtin_prefetch(
                &neighbours[next[get_new_index(new_indices, lower[e + PREFETCH_DISTANCE])]], 1);
            const uint32_t v = get_new_index(new_indices, lower[e]);
            neighbours[cursor++] = v;
            neighbours[next[v]++] = u;
        }
        next[u] = cursor;
    }
}

static void fill_directed_rows(Adjacency *adjacency, const Graph *graph,
                               const uint32_t *new_indices, DegreeMode mode)
{
    uint64_t *next = adjacency->offsets + 1;
    const uint32_t higher_row_mask = mode == DEGREE_OUT ? ARC_TO_LOWER : ARC_TO_HIGHER;
    for (uint32_t old_u = 0; old_u < graph->node_count; old_u++) {
        for (uint64_t e = graph->offsets[old_u]; e < graph->offsets[old_u + 1]; e++) {
            const Edge pair = {get_new_index(new_indices, old_u),
                               get_new_index(new_indices, graph->neighbours[e])};
            __builtin_prefetch(
                &next[get_new_index(new_indices, graph->neighbours[e + PREFETCH_DISTANCE])], 1);
            if (graph->directions[e] & higher_row_mask)
                adjacency->neighbours[next[pair.u]++] = pair.v;
            if (graph->directions[e] & ~higher_row_mask)
                adjacency->neighbours[next[pair.v]++] = pair.u;
        }
    }
}

bool adjacency_build(Adjacency *adjacency, const Graph *graph, const uint32_t *degrees,
                     const uint32_t *new_indices, DegreeMode mode, Error *error)
{
    const uint64_t entry_count =
        mode == DEGREE_TOTAL ? 2 * graph->pair_count : graph_count_edges(graph);
    *adjacency = (Adjacency){.node_count = graph->node_count};
    TRY(ALLOCATE_ZEROED(adjacency->offsets, (size_t)graph->node_count + 2, error) &&
        ALLOCATE(adjacency->neighbours, entry_count + GRAPH_PADDING, error));
    memset(adjacency->neighbours + entry_count, 0, GRAPH_PADDING * sizeof(uint32_t));
    for (uint32_t u = 0; u < graph->node_count; u++)
        adjacency->offsets[(size_t)get_new_index(new_indices, u) + 2] = degrees[u];
    for (size_t u = 2; u <= graph->node_count; u++)
        adjacency->offsets[u] += adjacency->offsets[u - 1];
    if (mode != DEGREE_TOTAL)
        fill_directed_rows(adjacency, graph, new_indices, mode);
    else if (new_indices)
        fill_rows(adjacency, graph, new_indices);
    else
        fill_rows(adjacency, graph, nullptr);
    return true;
}

void adjacency_free(Adjacency *adjacency)
{
    free(adjacency->offsets);
    free(adjacency->neighbours);
    *adjacency = (Adjacency){};
}
