#include "lib/measure/component/robustness.h"

#include "lib/measure/component/union_find.h"

static constexpr size_t PREFETCH_DISTANCE = 24;

[[nodiscard]] static uint32_t *compute_removal_order(const Graph *graph, Removal removal, Rng rng,
                                                     Error *error)
{
    if (removal == REMOVE_BY_DEGREE) {
        AUTO_FREE uint32_t *degrees = graph_compute_degrees(graph, DEGREE_TOTAL, error);
        return degrees ? sort_nodes_by_degree(degrees, graph->node_count, error) : nullptr;
    }
    /* The inside-out Fisher-Yates shuffle. */
    uint32_t *order = memory_allocate_zeroed(graph->node_count, sizeof *order, error);
    for (uint32_t i = 0; order && i < graph->node_count; i++) {
        const uint64_t j = rng_draw_below(&rng, (uint64_t)i + 1);
        order[i] = order[j];
        order[j] = i;
    }
    return order;
}

/* Counting sort by the last point at which an edge exists. Group i ends at end_offsets[i]. */
[[nodiscard]] static bool sort_edges(const Graph *graph, const uint32_t *order,
                                     uint32_t point_count, Edge *edges, uint64_t *end_offsets,
                                     Error *error)
{
    const uint64_t node_count = graph->node_count;
    AUTO_FREE uint16_t *last_point = nullptr; /* by node */
    AUTO_FREE uint16_t *keys = nullptr;       /* by edge */
    TRY(ALLOCATE(last_point, node_count, error) && ALLOCATE(keys, graph->pair_count, error));
    for (uint32_t point = 0, i = 0; point < point_count; point++)
        for (; i < node_count * (point + 1) / point_count; i++)
            last_point[order[i]] = (uint16_t)point;
    for (uint32_t u = 0; u < node_count; u++) {
        for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++) {
            prefetch(&last_point[graph->neighbours[e + PREFETCH_DISTANCE]]);
            keys[e] = MIN(last_point[u], last_point[graph->neighbours[e]]);
            end_offsets[keys[e] + 1]++;
        }
    }
    for (uint32_t point = 1; point < point_count; point++)
        end_offsets[point] += end_offsets[point - 1];
    for (uint32_t u = 0; u < node_count; u++)
        for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++)
            edges[end_offsets[keys[e]]++] = (Edge){u, graph->neighbours[e]};
    return true;
}

bool compute_robustness_curve(const Graph *graph, Removal removal, Rng rng, uint32_t point_count,
                              RobustnessPoint *curve, Error *error)
{
    const uint64_t node_count = graph->node_count;
    AUTO_FREE uint32_t *order = compute_removal_order(graph, removal, rng, error);
    TRY(order);
    AUTO_FREE Edge *edges = nullptr;
    AUTO_FREE uint64_t *end_offsets = nullptr;
    AUTO_FREE uint32_t *parents = nullptr;
    AUTO_FREE uint32_t *sizes = nullptr;
    TRY(ALLOCATE(edges, graph->pair_count, error) && ALLOCATE(parents, node_count, error) &&
        ALLOCATE_ZEROED(end_offsets, point_count + 1, error) && ALLOCATE(sizes, node_count, error));
    TRY(sort_edges(graph, order, point_count, edges, end_offsets, error));
    for (uint32_t u = 0; u < node_count; u++) {
        parents[u] = u;
        sizes[u] = 1;
    }
    uint32_t merge_count = 0;
    uint32_t max_size = node_count > 0;
    for (uint32_t point = point_count; point-- > 0;) {
        for (uint64_t e = end_offsets[point], first = point ? end_offsets[point - 1] : 0;
             e-- > first;) {
            prefetch(&parents[edges[e - MIN(e, PREFETCH_DISTANCE)].u]);
            prefetch(&parents[edges[e - MIN(e, PREFETCH_DISTANCE)].v]);
            if (parents[edges[e].u] == parents[edges[e].v])
                continue;
            const uint32_t u = find_root(parents, edges[e].u);
            const uint32_t v = find_root(parents, edges[e].v);
            if (u == v)
                continue;
            const uint32_t root = sizes[u] > sizes[v] ? u : v;
            parents[u] = parents[v] = root;
            sizes[root] = sizes[u] + sizes[v];
            max_size = MAX(max_size, sizes[root]);
            merge_count++;
        }
        const uint32_t remaining = (uint32_t)(node_count - node_count * point / point_count);
        curve[point] = (RobustnessPoint){remaining, remaining - merge_count, max_size};
    }
    return true;
}
