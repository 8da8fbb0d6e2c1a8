/*
 * Classifies the events of a Recorder's pending step as attachments, internal edges, rewirings and
 * deletions, and records each choice against the graph before that step.
 */
#include "lib/analysis/infer/recorder.h"

/* A step's internal edges are fitted only if there are this many non-adjacent pairs for each. */
static constexpr uint64_t FREE_PAIRS_PER_EDGE = 25;
/* A rewiring is fitted only if the neighbours of its kept endpoint hold at most this fraction of
 * all weight. Above that, the mean of its degree class approximates their weight too poorly. */
static constexpr double MAX_EXCLUDED_FRACTION = 0.1;
/* The `u_chosen` of a deletion that is no choice, because the step removes one of its endpoints. */
static constexpr uint32_t CAUSED_BY_REMOVAL = 0;

static bool is_attachment(const Recorder *recorder, const PendingEvent *edge)
{
    const uint32_t old_count = recorder->graph.node_count;
    return edge->kind == ADD_EDGE && edge->u >= old_count && edge->v < old_count;
}

static bool is_between_old_nodes(const Recorder *recorder, const PendingEvent *edge, EventKind kind)
{
    return edge->kind == kind && MAX(edge->u, edge->v) < recorder->graph.node_count;
}

[[nodiscard]] static bool record_arrival(Recorder *recorder, const uint32_t *targets,
                                         uint32_t target_count, Error *error)
{
    ChoiceRecord *record = &recorder->record;
    const DynamicGraph *graph = &recorder->graph;
    Arrival *arrival = &record->arrivals[record->arrival_count++];
    *arrival = (Arrival){.target_count = target_count};
    for (uint32_t i = 0; i < target_count; i++)
        record->degrees[record->degree_count++] = recorder_get_degree(recorder, targets[i]);
    if (target_count < 2 || target_count > TARGETS_MAX)
        return true;
    for (uint32_t i = 0; i < target_count; i++)
        if (graph->degrees[targets[i]] == 0)
            arrival->isolated_count++;
    const size_t first_partition = record->partitions.count;
    TRY(star_partitions_append(&record->partitions, graph, targets, target_count, error));
    arrival->partition_count = (uint16_t)(record->partitions.count - first_partition);
    return true;
}

/* Groups the attachments by new node with a counting sort, because they may arrive in any order. */
[[nodiscard]] static bool record_arrivals(Recorder *recorder, Step *step, Error *error)
{
    const uint32_t old_count = recorder->graph.node_count;
    uint32_t *offsets = recorder->target_offsets;
    PendingEvent *end = recorder->pending + recorder->pending_count;
    memset(offsets, 0, ((size_t)recorder->new_node_count + 1) * sizeof *offsets);
    if (recorder->new_node_count > 1)
        for (const PendingEvent *edge = recorder->pending; edge < end; edge++)
            if (is_attachment(recorder, edge))
                offsets[edge->u - old_count + 1]++;
    for (uint32_t node = 1; node < recorder->new_node_count; node++)
        offsets[node] += offsets[node - 1];
    for (PendingEvent *edge = recorder->pending; edge < end; edge++) {
        if (is_attachment(recorder, edge)) {
            recorder->targets[offsets[edge->u - old_count]++] = edge->v;
            edge->v_chosen = recorder_get_degree(recorder, edge->v);
        }
    }
    for (uint32_t node = 0, first = 0; node < recorder->new_node_count; first = offsets[node++]) {
        if (offsets[node] == first)
            continue;
        TRY(record_arrival(recorder, recorder->targets + first, offsets[node] - first, error));
        step->arrival_count++;
        recorder->record.counts.attachments += offsets[node] - first;
    }
    return true;
}

/* Omits the factor 1 - Pi(k) of the paper's rule, which differs from 1 only by the node's
 * fraction of all weight. */
static void record_deletion(ChoiceRecord *record, const DynamicGraph *graph,
                            const PendingEvent *edge)
{
    const double u = graph->degrees[edge->u];
    const double v = graph->degrees[edge->v];
    record->deletion_choice_count++;
    record->deletion_loglik[DELETION_PAPER] += log((u + v) / (u * v * graph->non_isolated_count));
    record->deletion_loglik[DELETION_INVERSE] -=
        log(u * v * (double)dynamic_graph_count_edges(graph));
    record->deletion_loglik[DELETION_RANDOM] -= log((double)dynamic_graph_count_edges(graph));
}

static bool is_deletion(const Recorder *recorder, const PendingEvent *edge)
{
    return is_between_old_nodes(recorder, edge, DELETE_EDGE) && edge->u_chosen != CAUSED_BY_REMOVAL;
}

/*
 * A rewiring is a deletion directly followed by an internal edge at one of its endpoints. Returns
 * that endpoint if the pending event at `index` is such an edge, and otherwise NO_NODE.
 */
static uint32_t find_kept_endpoint(const Recorder *recorder, size_t index)
{
    const PendingEvent *added = &recorder->pending[index];
    if (index == 0 || index == recorder->pending_count ||
        !is_between_old_nodes(recorder, added, ADD_EDGE) || !is_deletion(recorder, added - 1))
        return NO_NODE;
    const PendingEvent *deleted = added - 1;
    if (added->u == deleted->u || added->u == deleted->v)
        return added->u;
    return added->v == deleted->u || added->v == deleted->v ? added->v : NO_NODE;
}

static void record_deletions(Recorder *recorder)
{
    for (size_t i = 0; i < recorder->pending_count; i++) {
        const PendingEvent *edge = &recorder->pending[i];
        if (!is_deletion(recorder, edge))
            continue;
        recorder->record.counts.deletions++;
        if (find_kept_endpoint(recorder, i + 1) == NO_NODE &&
            dynamic_graph_has_edge(&recorder->graph, edge->u, edge->v))
            record_deletion(&recorder->record, &recorder->graph, edge);
    }
}

/* Gathers the evidence of rewirings whose two rows are not consecutive. */
[[nodiscard]] static bool count_coincidences(Recorder *recorder, Error *error)
{
    const DynamicGraph *graph = &recorder->graph;
    const bool is_directed = recorder->record.is_directed;
    const uint32_t step = (uint32_t)recorder->step_count;
    TRY(RESERVE(recorder->last_loss_step, recorder->last_loss_capacity, graph->node_count, error));
    uint32_t *last_loss_step = recorder->last_loss_step;
    while (recorder->last_loss_count < graph->node_count)
        last_loss_step[recorder->last_loss_count++] = 0;
    double lost_weight = 0; /* under k + 1 */
    for (size_t i = 0; i < recorder->pending_count; i++) {
        const PendingEvent *edge = &recorder->pending[i];
        if (!is_deletion(recorder, edge) || find_kept_endpoint(recorder, i + 1) != NO_NODE)
            continue;
        const uint32_t endpoints[] = {edge->v, edge->u};
        FOR_EACH (const uint32_t, node, endpoints, is_directed ? 1 : 2) {
            lost_weight +=
                last_loss_step[*node] == step ? 0 : recorder_get_degree(recorder, *node) + 1;
            last_loss_step[*node] = step;
        }
    }
    const double fraction = lost_weight / sum_shifted_degrees(graph);
    EventCounts *counts = &recorder->record.counts;
    for (size_t i = 0; i < recorder->pending_count; i++) {
        const PendingEvent *edge = &recorder->pending[i];
        if (!is_between_old_nodes(recorder, edge, ADD_EDGE) ||
            find_kept_endpoint(recorder, i) != NO_NODE)
            continue;
        counts->coincidences +=
            last_loss_step[edge->v] == step || (!is_directed && last_loss_step[edge->u] == step);
        counts->expected_coincidences += is_directed ? fraction : fraction * (2 - fraction);
    }
    return true;
}

static void record_chosen_node(Recorder *recorder, PendingEvent *edge, uint32_t node)
{
    ChoiceRecord *record = &recorder->record;
    uint32_t *chosen = node == edge->u ? &edge->u_chosen : &edge->v_chosen;
    *chosen = record->degrees[record->degree_count++] = recorder_get_degree(recorder, node);
}

/* Records the choice of both endpoints of an internal edge, or of one given the other. */
static void record_internal_edge(Recorder *recorder, Step *step, size_t index)
{
    const DynamicGraph *graph = &recorder->graph;
    PairSums *sums = get_current_sums(&recorder->record);
    PendingEvent *edge = &recorder->pending[index];
    const uint32_t kept = find_kept_endpoint(recorder, index);
    if (recorder->in_degrees) {
        const uint32_t out_degree = graph->degrees[edge->u] - recorder->in_degrees[edge->u];
        if (kept == edge->v || !pair_sums_count_source(sums, out_degree, INFINITY))
            return;
        record_chosen_node(recorder, edge, edge->v);
        step->endpoint_count++;
    } else if (kept == NO_NODE) {
        record_chosen_node(recorder, edge, edge->u);
        record_chosen_node(recorder, edge, edge->v);
        step->pair_count++;
    } else if (pair_sums_count_source(sums, recorder_get_degree(recorder, kept),
                                      MAX_EXCLUDED_FRACTION)) {
        record_chosen_node(recorder, edge, kept == edge->u ? edge->v : edge->u);
        step->endpoint_count++;
    }
}

/* Records the internal edges and the deletions of the pending step. */
[[nodiscard]] static bool record_internal_changes(Recorder *recorder, Step *step, Error *error)
{
    ChoiceRecord *record = &recorder->record;
    const DynamicGraph *graph = &recorder->graph;
    const uint64_t earlier_choices = record->deletion_choice_count;
    const uint64_t earlier_deletions = record->counts.deletions;
    record_deletions(recorder);
    uint32_t internal_count = 0;
    uint32_t rewired_count = 0;
    for (size_t i = 0; i < recorder->pending_count; i++) {
        const PendingEvent *edge = &recorder->pending[i];
        if (!is_between_old_nodes(recorder, edge, ADD_EDGE))
            continue;
        rewired_count += find_kept_endpoint(recorder, i) != NO_NODE;
        recorder->newest_internal_count +=
            edge->u + 1 == graph->node_count && recorder->new_node_count == 0;
        internal_count++;
    }
    if (internal_count > rewired_count &&
        record->counts.deletions - earlier_deletions > rewired_count)
        TRY(count_coincidences(recorder, error));
    /* A step that adds a large fraction of the non-adjacent pairs would look uniform under any
     * rule. */
    const bool is_fitted =
        internal_count > 0 &&
        FREE_PAIRS_PER_EDGE * (uint64_t)(internal_count - 1) < count_free_pairs(graph);
    const PairChoices upcoming = {is_fitted && !record->is_directed ? internal_count - rewired_count
                                                                    : 0,
                                  (double)(record->deletion_choice_count - earlier_choices)};
    TRY(choice_record_refresh_sums(record, graph, recorder->in_degrees, upcoming, is_fitted,
                                   error));
    for (size_t i = 0; is_fitted && i < recorder->pending_count; i++)
        if (is_between_old_nodes(recorder, &recorder->pending[i], ADD_EDGE))
            record_internal_edge(recorder, step, i);
    recorder->internal_count += internal_count;
    record->counts.internal_edges += internal_count;
    record->counts.rewirings += rewired_count;
    record->counts.internal_choices += step->pair_count + step->endpoint_count;
    return true;
}

/* Stores CAUSED_BY_REMOVAL in each deletion at a node that this step removes. */
static void mark_removal_deletions(Recorder *recorder)
{
    NodeRow *rows = recorder->graph.rows;
    PendingEvent *end = recorder->pending + recorder->pending_count;
    for (PendingEvent *edge = recorder->pending; edge < end; edge++)
        if (is_between_old_nodes(recorder, edge, REMOVE_NODE))
            rows[edge->u].is_removed = true;
    for (PendingEvent *edge = recorder->pending; edge < end; edge++)
        if (is_between_old_nodes(recorder, edge, DELETE_EDGE) &&
            (rows[edge->u].is_removed || rows[edge->v].is_removed))
            edge->u_chosen = CAUSED_BY_REMOVAL;
    for (PendingEvent *edge = recorder->pending; edge < end; edge++)
        if (is_between_old_nodes(recorder, edge, REMOVE_NODE))
            rows[edge->u].is_removed = false; /* The node is still a candidate in this step. */
}

bool record_step_choices(Recorder *recorder, Step *step, Error *error)
{
    ChoiceRecord *record = &recorder->record;
    EventCounts *counts = &record->counts;
    TRY(RESERVE(recorder->targets, recorder->target_capacity, recorder->pending_count + 1, error));
    TRY(RESERVE(record->arrivals, record->arrival_capacity,
                record->arrival_count + recorder->new_node_count, error));
    TRY(RESERVE(record->degrees, record->degree_capacity,
                record->degree_count + 2 * recorder->pending_count + 1, error));
    const uint64_t earlier_attachments = counts->attachments;
    TRY(record_arrivals(recorder, step, error));
    const uint64_t attachments = counts->attachments - earlier_attachments;

    if (attachments < recorder->pending_count) {
        mark_removal_deletions(recorder);
        TRY(record_internal_changes(recorder, step, error));
    } else if (record->pair_sum_count > 0) {
        TRY(choice_record_refresh_sums(record, &recorder->graph, recorder->in_degrees,
                                       (PairChoices){}, false, error));
    }
    const uint64_t choices = attachments + step->pair_count + step->endpoint_count;
    counts->new_nodes += recorder->new_node_count;
    if (step->arrival_count + step->pair_count + step->endpoint_count > 1)
        counts->relative_step_size_sum += (double)choices * (double)choices /
                                          (2 * (double)dynamic_graph_count_edges(&recorder->graph) +
                                           dynamic_graph_count_nodes(&recorder->graph));
    return true;
}
