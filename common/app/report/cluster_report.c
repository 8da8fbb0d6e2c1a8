#include "app/report/cluster_report.h"

#include "lib/measure/clustering/local_clustering.h"
#include "lib/measure/clustering/triangle_tracker.h"

typedef struct {
    Report base;
    TriangleTracker tracker;
} ClusterReport;

[[nodiscard]] static bool write_summary(RowWriter *rows, const ClusteringSums *sums, Error *error)
{
    row_begin(rows);
    row_add_count(rows, sums->node_count);
    row_add_count(rows, sums->degree_sum / 2);
    row_add_count(rows, sums->closed_wedge_count / 3);
    row_add_real(rows, clustering_get_mean(sums, sums->node_count));
    row_add_real(rows, clustering_get_mean(sums, sums->wedge_center_count));
    row_add_real(rows, clustering_get_transitivity(sums));
    return row_end(rows, error);
}

static void add_node_cells(RowWriter *rows, const void *result, uint32_t node)
{
    const LocalClustering *local = result;
    row_add_count(rows, local->degrees[node]);
    row_add_count(rows, local->triangles[node]);
    row_add_real(rows, local_clustering_get_coefficient(local, node));
}

[[nodiscard]] static bool write_by_degree(RowWriter *rows, const LocalClustering *local,
                                          Error *error)
{
    size_t count = 0;
    AUTO_FREE DegreeClustering *groups = local_clustering_group_by_degree(local, &count, error);
    TRY(groups);
    FOR_EACH (const DegreeClustering, group, groups, count) {
        row_begin(rows);
        row_add_count(rows, group->degree);
        row_add_count(rows, group->node_count);
        row_add_real(rows, group->mean_coefficient);
        TRY(row_end(rows, error));
    }
    return true;
}

[[nodiscard]] static bool write_rows(Report *self, RowWriter *rows, const Checkpoint *checkpoint,
                                     Error *error)
{
    if (!checkpoint->graph)
        return write_summary(rows, &((ClusterReport *)self)->tracker.sums, error);
    CLEANUP(local_clustering_free) LocalClustering local;
    TRY(local_clustering_compute(&local, checkpoint->graph, error));
    if (self->kind == TABLE_NODE_CLUSTERING)
        return report_write_nodes(self, rows, checkpoint->graph, add_node_cells, &local, error);
    if (self->kind == TABLE_CLUSTERING_BY_DEGREE)
        return write_by_degree(rows, &local, error);
    const ClusteringSums sums = local_clustering_sum(&local);
    return write_summary(rows, &sums, error);
}

[[nodiscard]] static bool apply_events(Analyzer *self, const Event *events, size_t count,
                                       size_t visible_count, Error *error)
{
    ClusterReport *report = (ClusterReport *)self;
    report->tracker.is_directed = report->base.is_run_directed;
    return triangle_tracker_apply(&report->tracker, events, count, visible_count, error);
}

static bool end_run(Analyzer *self, Output *, Error *)
{
    triangle_tracker_free(&((ClusterReport *)self)->tracker);
    return true;
}

bool cluster_report_write(TableKind kind, const ReportOptions *common, const Invocation *invocation,
                          Error *error)
{
    ClusterReport report = {.base = {.kind = kind, .write_rows = write_rows}};
    /* The other tables have a row for each node or degree, so tracking would save little. */
    report.base.analyzer =
        (Analyzer){.apply_events = kind == TABLE_CLUSTERING ? apply_events : nullptr,
                   .end_run = end_run,
                   .event_cost = 8,
                   .needs_names = kind == TABLE_NODE_CLUSTERING,
                   .bytes_per_node = 12,
                   .bytes_per_edge = 12};
    const bool succeeded = report_write(&report.base, common, invocation, error);
    triangle_tracker_free(&report.tracker);
    return succeeded;
}
