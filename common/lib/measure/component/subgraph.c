#include "lib/measure/component/subgraph.h"

#include "lib/measure/component/labels.h"
#include "lib/measure/degree/cores.h"

/* Keeps the nodes whose entry in `values` is in [min, max]. Overwrites `values`. */
[[nodiscard]] static bool filter_nodes(Graph *graph, uint32_t *values, int64_t min, int64_t max,
                                       Error *error)
{
    uint32_t count = 0;
    for (uint32_t u = 0; u < graph->node_count; u++)
        if (values[u] >= min && values[u] <= max)
            values[count++] = u;
    return count == graph->node_count || graph_reorder(graph, values, count, error);
}

bool graph_keep_subgraph(Graph *graph, const SubgraphOptions *options, Error *error)
{
    if (options->core > 0) {
        AUTO_FREE uint32_t *cores = compute_core_numbers(graph, error);
        TRY(cores && filter_nodes(graph, cores, options->core, INT64_MAX, error));
    }
    if (!options->largest)
        return true;
    CLEANUP(component_labels_free) ComponentLabels components;
    TRY(component_labels_compute(&components, graph, options->strong, error));
    AUTO_FREE uint32_t *order = nullptr;
    if (!names_are_numbers(&graph->names))
        TRY(order = names_sort_nodes(&graph->names, graph->node_count, error));
    TRY(component_labels_sort(&components, order, graph->node_count, error));
    return filter_nodes(graph, components.labels, 0, 0, error);
}
