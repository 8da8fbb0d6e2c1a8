#include "lib/generate/run.h"

bool run_emit_initial_graph(Run *run, uint32_t *endpoints, Error *error)
{
    const Graph *graph = run->parameters->initial_graph;
    const int64_t m0 = run->parameters->m0;
    for (uint32_t u = 0; u < m0; u++) {
        TRY(run_emit(run, ADD_NODE, m0, u, u, error));
        /* In the default clique, u is adjacent to all lower nodes. */
        const uint64_t lower_count = graph ? graph->offsets[u + 1] - graph->offsets[u] : u;
        for (uint32_t i = 0; i < lower_count; i++) {
            const uint32_t v = graph ? graph->neighbours[graph->offsets[u] + i] : i;
            if (endpoints) {
                *endpoints++ = u;
                *endpoints++ = v;
            }
            TRY(run_emit(run, ADD_EDGE, m0, u, v, error));
        }
    }
    return true;
}

bool run_init_graph(Run *run, DynamicGraph *graph, size_t edge_capacity, Error *error)
{
    TRY(dynamic_graph_reserve(graph, (size_t)run->parameters->nodes, edge_capacity + 1, error));
    graph->endpoints[0] = 0; /* sample_get_node reads this element even if there are no edges */
    TRY(run_emit_initial_graph(run, graph->endpoints, error));
    while (graph->node_count < run->parameters->m0)
        TRY(dynamic_graph_add_node(graph, error));
    for (uint64_t i = 0, count = 2 * count_initial_edges(run->parameters); i < count; i += 2)
        TRY(dynamic_graph_add_edge(graph, graph->endpoints[i], graph->endpoints[i + 1], error));
    return true;
}
