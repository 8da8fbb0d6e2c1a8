#include "lib/measure/degree/correlations.h"

static constexpr uint64_t PREFETCH_DISTANCE = 48;
static_assert(PREFETCH_DISTANCE <= GRAPH_PADDING);

/* Adds the degrees of each node's neighbours to sums[keys[node]], or to sums[node] without keys. */
ALWAYS_INLINE void add_neighbour_degrees(const Graph *graph, const uint32_t *degrees,
                                         const uint32_t *keys, uint64_t *sums)
{
    for (uint32_t u = 0; u < graph->node_count; u++) {
        uint64_t sum = 0;
        for (uint64_t pair = graph->offsets[u]; pair < graph->offsets[u + 1]; pair++) {
            const uint32_t v = graph->neighbours[pair];
            prefetch(&degrees[graph->neighbours[pair + PREFETCH_DISTANCE]]);
            const uint64_t edge_count = graph_get_directions(graph, pair) == ARC_BOTH ? 2 : 1;
            sum += edge_count * degrees[v];
            sums[keys ? keys[v] : v] += edge_count * degrees[u];
        }
        sums[keys ? keys[u] : u] += sum;
    }
}

uint64_t *sum_neighbour_degrees(const Graph *graph, const uint32_t *degrees, Error *error)
{
    uint64_t *sums = nullptr;
    if (ALLOCATE_ZEROED(sums, graph->node_count, error))
        add_neighbour_degrees(graph, degrees, nullptr, sums);
    return sums;
}

DegreeClass *compute_degree_classes(const Graph *graph, size_t *count, Error *error)
{
    AUTO_FREE uint32_t *degrees = graph_compute_degrees(graph, DEGREE_TOTAL, error);
    AUTO_FREE uint64_t *sums = nullptr;
    DegreeClass *classes = nullptr;
    if (!degrees)
        return nullptr;
    uint32_t max_degree = 0;
    for (uint32_t node = 0; node < graph->node_count; node++)
        max_degree = MAX(max_degree, degrees[node]);
    *count = (size_t)max_degree + 1;
    if (!ALLOCATE_ZEROED(sums, *count, error) || !ALLOCATE_ZEROED(classes, *count, error))
        return nullptr;
    add_neighbour_degrees(graph, degrees, degrees, sums);
    for (uint32_t node = 0; node < graph->node_count; node++)
        classes[degrees[node]].node_count++;
    for (size_t k = 0; k < *count; k++)
        classes[k].mean_neighbour_degree = (double)sums[k] / ((double)k * classes[k].node_count);
    return classes;
}

/* Returns edge_count^2 times the variance of `degrees` over the edges, and sets *square_sum. */
static double compute_scaled_variance(const uint32_t *degrees, uint32_t node_count,
                                      uint64_t edge_count, Uint128 *square_sum)
{
    Uint128 squares = 0;
    Uint128 cubes = 0;
    for (uint32_t u = 0; u < node_count; u++) {
        const Uint128 square = (Uint128)degrees[u] * degrees[u];
        squares += square;
        cubes += square * degrees[u];
    }
    *square_sum = squares;
    return (double)(cubes * edge_count - squares * squares);
}

double compute_assortativity(const Graph *graph, const uint32_t *in_degrees,
                             const uint32_t *out_degrees)
{
    Uint128 products = 0;
    for (uint32_t u = 0; u < graph->node_count; u++) {
        uint64_t target_sum = 0;
        uint64_t source_sum = 0;
        for (uint64_t pair = graph->offsets[u]; pair < graph->offsets[u + 1]; pair++) {
            const uint32_t v = graph->neighbours[pair];
            prefetch(&in_degrees[graph->neighbours[pair + PREFETCH_DISTANCE]]);
            target_sum += graph_get_directions(graph, pair) & ARC_TO_LOWER ? in_degrees[v] : 0;
            source_sum += graph_get_directions(graph, pair) & ARC_TO_HIGHER ? out_degrees[v] : 0;
        }
        products += (Uint128)out_degrees[u] * target_sum + (Uint128)in_degrees[u] * source_sum;
    }
    const uint64_t arcs_per_edge = graph->is_directed ? 1 : 2;
    const uint64_t arc_count = arcs_per_edge * graph_count_edges(graph);
    Uint128 in_squares = 0;
    const double in_variance =
        compute_scaled_variance(in_degrees, graph->node_count, arc_count, &in_squares);
    Uint128 out_squares = in_squares;
    const double out_variance =
        graph->is_directed
            ? compute_scaled_variance(out_degrees, graph->node_count, arc_count, &out_squares)
            : in_variance;
    /* Subtracting integers avoids cancellation. */
    const Uint128 joint = arcs_per_edge * products * arc_count;
    const Uint128 independent = in_squares * out_squares;
    const double covariance =
        joint >= independent ? (double)(joint - independent) : -(double)(independent - joint);
    return in_variance * out_variance > 0 ? covariance / sqrt(in_variance * out_variance) : NAN;
}
