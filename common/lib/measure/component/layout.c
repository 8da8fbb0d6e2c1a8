#include "lib/measure/component/layout.h"

#include "lib/measure/component/labels.h"

/* Fills layout->components and layout->new_ids. */
[[nodiscard]] static bool assign_ids(ComponentLayout *layout, const Graph *graph,
                                     const uint32_t *degrees, Error *error)
{
    CLEANUP(component_labels_free) ComponentLabels weak;
    TRY(component_labels_compute(&weak, graph, false, error));
    const uint32_t count = layout->component_count = weak.count;
    uint32_t *next_id = weak.sizes; /* by label; each ID replaces a size */
    AUTO_FREE uint32_t *by_size = sort_nodes_by_degree(next_id, count, error);
    AUTO_FREE uint32_t *by_degree = sort_nodes_by_degree(degrees, graph->node_count, error);
    TRY(by_size && by_degree && ALLOCATE(layout->components, count, error));
    for (uint32_t i = 0, first = 0; i < count; first += layout->components[i++].size) {
        layout->components[i] = (Component){first, next_id[by_size[i]]};
        next_id[by_size[i]] = first;
    }
    layout->new_ids = weak.labels; /* each ID replaces a label */
    weak.labels = nullptr;
    FOR_EACH (const uint32_t, node, by_degree, graph->node_count)
        layout->new_ids[*node] = next_id[layout->new_ids[*node]]++;
    return true;
}

bool component_layout_build(ComponentLayout *layout, const Graph *graph, Error *error)
{
    Adjacency *lists = layout->adjacency;
    *layout = (ComponentLayout){.view = {lists, lists, lists}};
    if (graph->is_directed)
        layout->view = (GraphView){lists, &lists[DEGREE_OUT], &lists[DEGREE_IN]};
    AUTO_FREE uint32_t *degrees = graph_count_neighbours(graph, error);
    TRY(degrees && assign_ids(layout, graph, degrees, error));
    TRY(adjacency_build(lists, graph, degrees, layout->new_ids, DEGREE_TOTAL, error));
    for (DegreeMode mode = DEGREE_IN; graph->is_directed && mode < DEGREE_MODE_COUNT; mode++) {
        AUTO_FREE uint32_t *counts = graph_compute_degrees(graph, mode, error);
        TRY(counts && adjacency_build(&lists[mode], graph, counts, layout->new_ids, mode, error));
    }
    return true;
}

void component_layout_free(ComponentLayout *layout)
{
    for (DegreeMode mode = 0; mode < DEGREE_MODE_COUNT; mode++)
        adjacency_free(&layout->adjacency[mode]);
    free(layout->components);
    free(layout->new_ids);
}
