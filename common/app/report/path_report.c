#include "app/report/path_report.h"

typedef struct {
    Report base;
    bool is_histogram, is_sampled;
    SamplingOptions sampling;
} PathReport;

[[nodiscard]] static bool write_summary(RowWriter *rows, const Graph *graph,
                                        const Distances *distances, bool is_sampled, Error *error)
{
    const double max_distance =
        distances->pair_count > 0 ? (double)(distances->bin_count - 1) : NAN;
    row_begin(rows);
    row_add_count(rows, graph->node_count);
    row_add_count(rows, graph_count_edges(graph));
    row_add_count(rows, distances->component_count);
    row_add_count(rows, distances->largest_size);
    row_add_real(rows, distances->mean);
    row_add_real(rows, distances->mean_largest);
    row_add_real(rows, distances->pair_count / (double)count_pairs(graph->node_count) /
                           (graph->is_directed ? 2 : 1));
    row_add_real(rows, distances->is_exact ? max_distance : NAN);
    if (is_sampled) {
        row_add_count(rows, distances->sample_size);
        row_add_real(rows, distances->mean_error);
        row_add_real(rows, max_distance);
    }
    if (graph->is_directed)
        row_add_count(rows, distances->largest_strong_size);
    return row_end(rows, error);
}

[[nodiscard]] static bool write_histogram(RowWriter *rows, const Distances *distances,
                                          bool is_sampled, Error *error)
{
    for (size_t distance = 1; distance < distances->bin_count; distance++) {
        const DistanceBin bin = distances->bins[distance];
        row_begin(rows);
        row_add_count(rows, distance);
        row_add_real(rows, bin.pair_count);
        row_add_real(rows, bin.pair_count / distances->pair_count);
        if (is_sampled)
            row_add_real(rows, sqrt(bin.variance) / distances->pair_count);
        TRY(row_end(rows, error));
    }
    return true;
}

typedef struct {
    const uint32_t *degrees;
    const NodeDistances *distances;
} NodeValues;

static void add_node_cells(RowWriter *rows, const void *result, uint32_t node)
{
    const NodeValues *values = result;
    const NodeDistances *distances = &values->distances[node];
    row_add_count(rows, values->degrees[node]);
    row_add_real(rows, distances->reached_count / (double)distances->distance_sum);
    row_add_count(rows, distances->max_distance);
    row_add_count(rows, distances->reached_count);
}

[[nodiscard]] static bool write_nodes(Report *report, RowWriter *rows, const Graph *graph,
                                      Error *error)
{
    AUTO_FREE uint32_t *degrees = graph_compute_degrees(graph, DEGREE_TOTAL, error);
    AUTO_FREE NodeDistances *distances = nullptr;
    TRY(degrees && ALLOCATE(distances, graph->node_count, error));
    TRY(compute_node_distances(distances, graph, error));
    return report_write_nodes(report, rows, graph, add_node_cells,
                              &(NodeValues){degrees, distances}, error);
}

[[nodiscard]] static bool write_rows(Report *self, RowWriter *rows, const Checkpoint *checkpoint,
                                     Error *error)
{
    const PathReport *report = (PathReport *)self;
    Graph *graph = checkpoint->graph;
    if (self->kind == TABLE_NODE_PATHS)
        return write_nodes(self, rows, graph, error);
    SamplingOptions sampling = report->sampling;
    sampling.seed = derive_checkpoint_seed((int64_t)sampling.seed, checkpoint->labels);
    /* Sorting makes the sample independent of the order of the nodes in the input. */
    TRY(!report->is_sampled || graph_sort_nodes(graph, error));
    CLEANUP(distances_free) Distances distances = {};
    TRY(distances_compute(&distances, graph, sampling, error));
    return report->is_histogram ? write_histogram(rows, &distances, report->is_sampled, error)
                                : write_summary(rows, graph, &distances, report->is_sampled, error);
}

bool path_report_write(bool histogram, bool per_node, SamplingOptions sampling,
                       const ReportOptions *common, const Invocation *invocation, Error *error)
{
    static constexpr TableKind KINDS[2][2] = {{TABLE_PATHS, TABLE_PATH_ESTIMATES},
                                              {TABLE_DISTANCES, TABLE_DISTANCE_ESTIMATES}};
    const bool is_sampled = sampling.source_count > 0 || sampling.relative_error > 0;
    PathReport report = {.is_histogram = histogram, .is_sampled = is_sampled, .sampling = sampling};
    report.base = (Report){.kind = per_node ? TABLE_NODE_PATHS : KINDS[histogram][is_sampled],
                           .write_rows = write_rows};
    report.base.analyzer = (Analyzer){.needs_names = is_sampled || per_node,
                                      .bytes_per_node = sampling.relative_error > 0 ? 44 : 170,
                                      .bytes_per_edge = 12};
    return report_write(&report.base, common, invocation, error);
}
