#include "app/report/degree_report.h"

#include "lib/measure/degree/correlations.h"
#include "lib/measure/degree/degree_pool.h"
#include "lib/measure/degree/top_nodes.h"

const char *const DIRECTIONS[] = {
    [DEGREE_TOTAL] = "total", [DEGREE_IN] = "in", [DEGREE_OUT] = "out", nullptr};

/* The degrees of one snapshot or of the tracked run, and the nodes that have rows. */
typedef struct {
    DegreeProfile profile;
    TopDegreeNodes top_nodes;
    SelectedNodes selected_nodes;
} DegreeState;

typedef struct {
    Report base;
    DegreeOptions options;
    DegreeQuery query;
    DegreePool pool;
    DegreeState tracked;
} DegreeReport;

static DegreeState create_state(const DegreeReport *report, bool is_directed)
{
    const int32_t direction = report->options.direction;
    return (DegreeState){.profile = degree_profile_create(report->query, is_directed),
                         .top_nodes.mode =
                             is_directed && direction != UNSET ? direction : DEGREE_TOTAL};
}

static void free_state(DegreeState *state)
{
    degree_profile_free(&state->profile);
    free(state->top_nodes.nodes);
    selected_nodes_free(&state->selected_nodes);
}

/* A bin is one degree or, with `log_bins`, the range [2^i, 2^(i+1)). Empty bins are omitted. */
[[nodiscard]] static bool write_histogram(RowWriter *rows, const DegreeHistogram *histogram,
                                          DegreeMode mode, bool log_bins, Error *error)
{
    const double node_count = (double)histogram->node_count;
    uint64_t tail_count = histogram->node_count;
    for (size_t k = degree_histogram_find_next(histogram, SIZE_MAX); k < histogram->size;) {
        const size_t width = log_bins ? (size_t)1 << get_bit_width(k / 2) : 1;
        const size_t low = k - k % width;
        uint64_t count = 0;
        for (; k < MIN(low + width, histogram->size); k = degree_histogram_find_next(histogram, k))
            count += histogram->counts[k];
        row_begin(rows);
        if (rows->table->is_directed)
            row_add_text(rows, view_from_string(DIRECTIONS[mode]));
        row_add_count(rows, low);
        if (log_bins)
            row_add_count(rows, low + width - 1);
        row_add_count(rows, count);
        row_add_real(rows, (double)count / (node_count * (double)width));
        row_add_real(rows, (double)tail_count / node_count);
        TRY(row_end(rows, error));
        tail_count -= count;
    }
    return true;
}

static double get_max_degree(const DegreeTracker *degrees)
{
    return degrees->histogram.node_count ? (double)(degrees->histogram.size - 1) : NAN;
}

/* The assortativity column is written only if `graph` is not nullptr. */
[[nodiscard]] static bool write_summary(RowWriter *rows, const DegreeProfile *profile,
                                        const Graph *graph, Error *error)
{
    const DegreeTracker *total = &profile->by_mode[DEGREE_TOTAL];
    const DegreeTracker *in = &profile->by_mode[DEGREE_IN];
    const DegreeTracker *out = &profile->by_mode[DEGREE_OUT];
    row_begin(rows);
    row_add_count(rows, total->histogram.node_count);
    row_add_count(rows, total->edge_count);
    row_add_real(rows, 2 * (double)total->edge_count / (double)total->histogram.node_count);
    row_add_real(rows, get_max_degree(total));
    row_add_count(rows, total->histogram.node_count ? total->histogram.counts[0] : 0);
    if (graph)
        row_add_real(rows, graph->is_directed
                               ? compute_assortativity(graph, in->degrees, out->degrees)
                               : compute_assortativity(graph, total->degrees, total->degrees));
    if (profile->is_directed) {
        row_add_real(rows, get_max_degree(in));
        row_add_real(rows, get_max_degree(out));
        row_add_real(rows, 2 * (double)profile->mutual_count / (double)total->edge_count);
    }
    return row_end(rows, error);
}

/* A per-node table of a directed graph tracks only the in-degrees and the out-degrees. */
static const DegreeTracker *get_primary_degrees(const DegreeProfile *profile)
{
    return &profile->by_mode[profile->is_directed ? DEGREE_IN : DEGREE_TOTAL];
}

static void add_node_cells(RowWriter *rows, const void *result, uint32_t node)
{
    const DegreeProfile *profile = result;
    const DegreeTracker *primary = get_primary_degrees(profile);
    const uint64_t out_degree =
        profile->is_directed ? profile->by_mode[DEGREE_OUT].degrees[node] : 0;
    row_add_count(rows, primary->degrees[node] + out_degree);
    row_add_count(rows, primary->node_count - primary->removed_count);
    if (profile->is_directed) {
        row_add_count(rows, primary->degrees[node]);
        row_add_count(rows, out_degree);
    }
}

[[nodiscard]] static bool write_nodes(DegreeReport *report, RowWriter *rows, DegreeState *state,
                                      const NodeNames *names, Error *error)
{
    const DegreeProfile *profile = &state->profile;
    const size_t top_count = (size_t)report->options.top;
    if (top_count > 0) {
        TopDegreeNodes *top = &state->top_nodes;
        TRY(top_nodes_sort(top, profile, names, top_count, error));
        const SelectedNodes nodes = {.nodes = top->nodes, .count = MIN(top_count, top->count)};
        return write_node_rows(rows, &nodes, names, add_node_cells, profile, error);
    }
    SelectedNodes *nodes = &state->selected_nodes;
    const DegreeTracker *degrees = get_primary_degrees(profile);
    TRY(selected_nodes_update(nodes, &report->base.selection, names, degrees->node_count, error));
    if (degrees->removed_count > 0)
        TRY(selected_nodes_remove(nodes, degrees->degrees, REMOVED_NODE_DEGREE, error));
    return write_node_rows(rows, nodes, names, add_node_cells, profile, error);
}

[[nodiscard]] static bool write_degrees(DegreeReport *report, RowWriter *rows, DegreeState *state,
                                        const Checkpoint *checkpoint, Error *error)
{
    DegreeProfile *profile = &state->profile;
    const DegreeOptions *options = &report->options;
    if (!profile->is_directed &&
        (options->direction == DEGREE_IN || options->direction == DEGREE_OUT))
        return fail(error,
                    "--direction %s needs a directed network; read a graph file with --directed, "
                    "or create the log with sfgen --directed or sfimport --directed",
                    DIRECTIONS[options->direction]);
    if (options->per_node)
        return write_nodes(report, rows, state, checkpoint->names, error);
    for (DegreeMode mode = 0; mode < DEGREE_MODE_COUNT; mode++)
        if (profile->query.uses_mode[mode])
            TRY(degree_tracker_update_histogram(&profile->by_mode[mode], error));
    if (options->summary)
        return write_summary(rows, profile, options->assortativity ? checkpoint->graph : nullptr,
                             error);
    if (options->pool) {
        RunLabels labels = *checkpoint->labels;
        if (report->base.table.style.label)
            labels.network = view_from_string(report->base.table.style.label);
        return degree_pool_add(&report->pool, &labels, profile->by_mode, error);
    }
    for (DegreeMode mode = 0; mode < DEGREE_MODE_COUNT; mode++)
        TRY(write_histogram(rows, &profile->by_mode[mode].histogram, mode, options->log_bins,
                            error));
    return true;
}

[[nodiscard]] static bool write_rows(Report *self, RowWriter *rows, const Checkpoint *checkpoint,
                                     Error *error)
{
    DegreeReport *report = (DegreeReport *)self;
    if (!checkpoint->graph)
        return write_degrees(report, rows, &report->tracked, checkpoint, error);
    CLEANUP(free_state) DegreeState state = create_state(report, checkpoint->graph->is_directed);
    TRY(degree_profile_load(&state.profile, checkpoint->graph, error));
    return write_degrees(report, rows, &state, checkpoint, error);
}

static bool reset_tracking(Analyzer *self, Output *, Error *)
{
    DegreeReport *report = (DegreeReport *)self;
    free_state(&report->tracked);
    report->tracked = create_state(report, report->base.is_run_directed);
    return true;
}

[[nodiscard]] static bool begin_run(Analyzer *self, RunInfo *run, Error *error)
{
    /* Reciprocity needs the edges, which snapshots store more cheaply than tracking does. */
    self->event_cost =
        run->is_directed && ((DegreeReport *)self)->query.counts_mutual_pairs ? 6 : 0;
    return report_begin_run(self, run, error) && reset_tracking(self, nullptr, error);
}

[[nodiscard]] static bool apply_events(Analyzer *self, const Event *events, size_t count,
                                       size_t visible_count, Error *error)
{
    DegreeState *state = &((DegreeReport *)self)->tracked;
    TRY(degree_profile_apply(&state->profile, events, count, visible_count, error));
    return !state->top_nodes.is_valid ||
           top_nodes_apply(&state->top_nodes, &state->profile, events, count, error);
}

[[nodiscard]] static bool write_pool(Report *self, Error *error)
{
    const DegreeReport *report = (DegreeReport *)self;
    const TableWriter *table = &self->table;
    for (uint32_t i = 0; i < report->pool.keys.count; i++) {
        const RunLabels labels = degree_pool_get_labels(&report->pool, i);
        CLEANUP(row_writer_free) RowWriter rows;
        row_writer_init(&rows, table, table->output, &labels);
        for (DegreeMode mode = 0; mode < DEGREE_MODE_COUNT; mode++)
            TRY(write_histogram(&rows, &report->pool.histograms[i].counts[mode], mode,
                                report->options.log_bins, error));
    }
    return true;
}

bool degree_report_check(const DegreeOptions *options, Error *error)
{
    const bool has_histogram_option =
        options->pool || options->log_bins || (options->direction != UNSET && !options->top);
    const bool lists_node_degrees =
        (options->per_node || options->select) && !options->neighbours && !options->cores;
    const int32_t table_count = has_histogram_option +
                                (options->summary || options->assortativity) + options->neighbours +
                                options->cores + (options->top > 0) + lists_node_degrees;
    if (table_count > 1)
        return fail_usage(
            error,
            "choose one table: the histogram (--pool, --log-bins, --direction), the "
            "summary (--summary, --assortativity), --per-node (--select), --top, "
            "--neighbours or --cores; only --neighbours and --cores combine with --per-node");
    CLEANUP(selection_free) Selection selection;
    return selection_parse(&selection, options->select, error);
}

static DegreeQuery create_query(const DegreeOptions *options)
{
    DegreeQuery query = {.counts_mutual_pairs = options->summary};
    if (options->direction != UNSET && !options->top) {
        query.uses_mode[options->direction] = true;
    } else {
        query.uses_mode[DEGREE_IN] = query.uses_mode[DEGREE_OUT] = true;
        query.uses_mode[DEGREE_TOTAL] = options->summary;
    }
    return query;
}

bool degree_report_write(const DegreeOptions *options, const ReportOptions *common,
                         const Invocation *invocation, Error *error)
{
    if (options->neighbours || options->cores)
        return structure_report_write(options, common, invocation, error);
    DegreeReport report = {.base = {.select = options->select,
                                    .write_rows = write_rows,
                                    .write_final_rows = write_pool},
                           .options = *options};
    report.options.summary |= options->assortativity;
    report.options.per_node |= options->select || options->top;
    report.query = create_query(&report.options);
    report.base.kind = options->assortativity    ? TABLE_ASSORTATIVITY
                       : options->summary        ? TABLE_SUMMARY
                       : report.options.per_node ? TABLE_NODE_DEGREES
                       : options->log_bins       ? TABLE_DEGREE_BINS
                                                 : TABLE_DEGREES;
    report.base.analyzer =
        (Analyzer){.begin_run = begin_run,
                   .apply_events = options->assortativity ? nullptr : apply_events,
                   .end_run = reset_tracking,
                   .is_serial = options->pool,
                   .bytes_per_node = options->assortativity ? 12 : 4,
                   .bytes_per_edge = options->assortativity ? 12 : 0};
    const bool succeeded = report_write(&report.base, common, invocation, error);
    free_state(&report.tracked);
    degree_pool_free(&report.pool);
    return succeeded;
}
