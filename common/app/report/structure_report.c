/* The tables of sfdegree that need the adjacency of a snapshot: knn(k) and k-cores. */
#include "app/report/degree_report.h"

#include "lib/measure/degree/cores.h"
#include "lib/measure/degree/correlations.h"

/* Exactly one of `cores` and `neighbour_degree_sums` is set. */
typedef struct {
    uint32_t node_count;
    const uint32_t *degrees, *in_degrees, *cores;
    const uint64_t *neighbour_degree_sums;
} NodeValues;

[[nodiscard]] static bool write_degree_classes(RowWriter *rows, const Graph *graph, Error *error)
{
    size_t count = 0;
    AUTO_FREE DegreeClass *classes = compute_degree_classes(graph, &count, error);
    TRY(classes);
    for (size_t k = 1; k < count; k++) {
        if (classes[k].node_count == 0)
            continue;
        row_begin(rows);
        row_add_count(rows, k);
        row_add_count(rows, classes[k].node_count);
        row_add_real(rows, classes[k].mean_neighbour_degree);
        TRY(row_end(rows, error));
    }
    return true;
}

[[nodiscard]] static bool write_core_sizes(RowWriter *rows, const Graph *graph, Error *error)
{
    AUTO_FREE CoreSize *sizes = compute_core_sizes(graph, error);
    TRY(sizes);
    for (size_t k = 0; sizes[k].node_count > 0; k++) {
        row_begin(rows);
        row_add_count(rows, k);
        row_add_count(rows, sizes[k].node_count);
        row_add_count(rows, sizes[k].edge_count);
        row_add_real(rows, (double)sizes[k].node_count / graph->node_count);
        TRY(row_end(rows, error));
    }
    return true;
}

static void add_node_cells(RowWriter *rows, const void *result, uint32_t node)
{
    const NodeValues *values = result;
    row_add_count(rows, values->degrees[node]);
    row_add_count(rows, values->node_count);
    if (values->cores)
        row_add_count(rows, values->cores[node]);
    else
        row_add_real(rows, (double)values->neighbour_degree_sums[node] / values->degrees[node]);
    if (values->in_degrees) {
        row_add_count(rows, values->in_degrees[node]);
        row_add_count(rows, values->degrees[node] - values->in_degrees[node]);
    }
}

[[nodiscard]] static bool write_rows(Report *report, RowWriter *rows, const Checkpoint *checkpoint,
                                     Error *error)
{
    const Graph *graph = checkpoint->graph;
    if (report->kind == TABLE_NEIGHBOURS)
        return write_degree_classes(rows, graph, error);
    if (report->kind == TABLE_CORES)
        return write_core_sizes(rows, graph, error);
    AUTO_FREE uint32_t *degrees = graph_compute_degrees(graph, DEGREE_TOTAL, error);
    AUTO_FREE uint32_t *in_degrees =
        graph->is_directed ? graph_compute_degrees(graph, DEGREE_IN, error) : nullptr;
    TRY(degrees && (in_degrees || !graph->is_directed));
    const bool has_cores = report->kind == TABLE_NODE_CORES;
    AUTO_FREE uint32_t *cores = has_cores ? compute_core_numbers(graph, error) : nullptr;
    AUTO_FREE uint64_t *sums = has_cores ? nullptr : sum_neighbour_degrees(graph, degrees, error);
    TRY(cores || sums);
    const NodeValues values = {graph->node_count, degrees, in_degrees, cores, sums};
    return report_write_nodes(report, rows, graph, add_node_cells, &values, error);
}

bool structure_report_write(const DegreeOptions *options, const ReportOptions *common,
                            const Invocation *invocation, Error *error)
{
    static constexpr TableKind KINDS[2][2] = {{TABLE_NEIGHBOURS, TABLE_CORES},
                                              {TABLE_NODE_NEIGHBOURS, TABLE_NODE_CORES}};
    const bool per_node = options->per_node || options->select;
    Report report = {.kind = KINDS[per_node][options->cores],
                     .select = options->select,
                     .write_rows = write_rows};
    report.analyzer =
        (Analyzer){.needs_names = per_node, .bytes_per_node = 28, .bytes_per_edge = 12};
    return report_write(&report, common, invocation, error);
}
