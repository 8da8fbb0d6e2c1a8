#include "lib/measure/clustering/local_clustering.h"

#include "lib/measure/clustering/triangles.h"

bool local_clustering_compute(LocalClustering *local, const Graph *graph, Error *error)
{
    *local = (LocalClustering){.node_count = graph->node_count, .is_directed = graph->is_directed};
    local->degrees = local->neighbour_counts = graph_count_neighbours(graph, error);
    if (local->degrees && graph->mutual_count > 0)
        local->degrees = graph_compute_degrees(graph, DEGREE_TOTAL, error);
    TRY(local->degrees);
    local->triangles = count_triangles(graph, local->neighbour_counts, error);
    return local->triangles != nullptr;
}

void local_clustering_free(LocalClustering *local)
{
    if (local->degrees != local->neighbour_counts)
        free(local->degrees);
    free(local->neighbour_counts);
    free(local->triangles);
}

static uint64_t count_node_wedges(const LocalClustering *local, uint32_t node)
{
    const uint32_t degree = local->degrees[node];
    return count_wedges(degree, degree - local->neighbour_counts[node], local->is_directed);
}

double local_clustering_get_coefficient(const LocalClustering *local, uint32_t node)
{
    return (double)local->triangles[node] / (double)count_node_wedges(local, node);
}

static inline void add_node(ClusteringSums *sums, const LocalClustering *local, uint32_t node)
{
    clustering_add_node(sums, 1, local->degrees[node], count_node_wedges(local, node),
                        local->triangles[node]);
}

ClusteringSums local_clustering_sum(const LocalClustering *local)
{
    ClusteringSums sums = {};
    for (uint32_t node = 0; node < local->node_count; node++)
        add_node(&sums, local, node);
    return sums;
}

DegreeClustering *local_clustering_group_by_degree(const LocalClustering *local, size_t *count,
                                                   Error *error)
{
    AUTO_FREE uint32_t *order = sort_nodes_by_degree(local->degrees, local->node_count, error);
    DegreeClustering *groups = nullptr;
    if (!order ||
        !ALLOCATE(groups, local->node_count ? (size_t)local->degrees[order[0]] + 1 : 0, error))
        return nullptr;
    *count = 0;
    for (uint32_t remaining = local->node_count; remaining > 0;) {
        const uint32_t degree = local->degrees[order[remaining - 1]];
        ClusteringSums sums = {};
        while (remaining > 0 && local->degrees[order[remaining - 1]] == degree)
            add_node(&sums, local, order[--remaining]);
        /* Undirected nodes of one degree have equal wedge counts, so their mean is one quotient. */
        const double mean = local->is_directed ? clustering_get_mean(&sums, sums.wedge_center_count)
                                               : clustering_get_transitivity(&sums);
        groups[(*count)++] = (DegreeClustering){degree, (uint32_t)sums.node_count, mean};
    }
    return groups;
}
