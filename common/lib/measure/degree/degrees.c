#include "lib/measure/degree/degrees.h"

#include "lib/measure/extend.h"

static constexpr int PREFETCH_DISTANCE = 48;
static constexpr uint64_t INCREMENTAL_EVENT_COST = 4; /* in nodes of a histogram rebuild */

/* Inserts `index` into histogram->list after `previous`. */
static void insert_after(DegreeHistogram *histogram, uint32_t previous, uint32_t index)
{
    DegreeListEntry *list = histogram->list;
    list[index] = (DegreeListEntry){previous, list[previous].next};
    list[previous].next = list[list[index].next].previous = index;
}

/* Counts a node of `degree`. If no node had that degree, its list entry follows `previous`. */
ALWAYS_INLINE void increment_count(DegreeHistogram *histogram, uint32_t degree, uint32_t previous)
{
    if (degree == histogram->size)
        histogram->counts[histogram->size++] = 0;
    if (histogram->counts[degree]++ == 0)
        insert_after(histogram, previous, degree + 1);
}

ALWAYS_INLINE void decrement_count(DegreeHistogram *histogram, uint32_t degree)
{
    if (--histogram->counts[degree] > 0)
        return;
    DegreeListEntry *list = histogram->list;
    const DegreeListEntry entry = list[degree + 1];
    list[entry.previous].next = entry.next;
    list[entry.next].previous = entry.previous;
    histogram->size = list[0].previous;
}

/* Adds `sign`, which is 1 or -1, to the degree of `node`. */
ALWAYS_INLINE void change_degree(DegreeTracker *tracker, uint32_t node, int32_t sign)
{
    DegreeHistogram *histogram = &tracker->histogram;
    const uint32_t old_degree = tracker->degrees[node];
    const uint32_t degree = tracker->degrees[node] = old_degree + (uint32_t)sign;
    if (!tracker->is_incremental)
        return;
    const uint32_t old_index = old_degree + 1;
    increment_count(histogram, degree, sign > 0 ? old_index : histogram->list[old_index].previous);
    decrement_count(histogram, old_degree);
}

[[nodiscard]] static bool apply_event(DegreeTracker *tracker, const Event *event, Error *error)
{
    uint32_t *degrees = tracker->degrees;
    if (event->kind == ADD_NODE) { /* left to apply_arrival unless `is_incremental` is set */
        degrees[tracker->node_count++] = 0;
        increment_count(&tracker->histogram, 0, 0);
        return true;
    }
    if (MAX(degrees[event->u], degrees[event->v]) == REMOVED_NODE_DEGREE)
        return fail_invalid_event(error);
    if (event->kind == REMOVE_NODE) {
        if (degrees[event->u] > 0)
            return fail_invalid_event(error);
        degrees[event->u] = REMOVED_NODE_DEGREE;
        tracker->removed_count++;
        if (tracker->is_incremental)
            decrement_count(&tracker->histogram, 0);
        return true;
    }
    const int32_t sign = event->kind == ADD_EDGE ? 1 : -1;
    const bool counts_source = tracker->mode != DEGREE_IN;
    const bool counts_target = tracker->mode != DEGREE_OUT;
    if (sign < 0 && (degrees[event->u] < counts_source || degrees[event->v] < counts_target))
        return fail_invalid_event(error);
    tracker->edge_count += (uint64_t)sign;
    if (counts_source)
        change_degree(tracker, event->u, sign);
    if (counts_target)
        change_degree(tracker, event->v, sign);
    return true;
}

/* The fast path for a new node and its edges. Returns the first event that it has not applied. */
static const Event *apply_arrival(DegreeTracker *tracker, const Event *event, const Event *end)
{
    uint32_t *degrees = tracker->degrees;
    const uint32_t node = tracker->node_count++;
    const Event *first_edge = ++event;
    for (; event < end && event->kind == ADD_EDGE && event->u == node; event++) {
        if (tracker->mode == DEGREE_OUT)
            continue;
        __builtin_prefetch(
            &degrees[event[end - event > PREFETCH_DISTANCE ? PREFETCH_DISTANCE : 0].v], 1);
        degrees[event->v]++;
    }
    degrees[node] = tracker->mode == DEGREE_IN ? 0 : (uint32_t)(event - first_edge);
    tracker->edge_count += (uint64_t)(event - first_edge);
    return event;
}

bool degree_tracker_apply(DegreeTracker *tracker, const Event *events, size_t count, Error *error)
{
    TRY(RESERVE(tracker->degrees, tracker->capacity, tracker->node_count + count, error));
    if (tracker->is_incremental) { /* each event raises the maximum degree by at most 1 */
        DegreeHistogram *histogram = &tracker->histogram;
        TRY(RESERVE(histogram->counts, histogram->capacity, histogram->size + count, error));
        TRY(RESERVE(histogram->list, histogram->list_capacity, histogram->size + count + 1, error));
    }
    tracker->event_count += count;
    const Event *end = events + count;
    for (size_t i = 0; i < MIN(count, PREFETCH_DISTANCE); i++)
        __builtin_prefetch(&tracker->degrees[events[i].v], 1);
    for (const Event *event = events; event < end;) {
        if (end - event > PREFETCH_DISTANCE) {
            __builtin_prefetch(&tracker->degrees[event[PREFETCH_DISTANCE].u], 1);
            __builtin_prefetch(&tracker->degrees[event[PREFETCH_DISTANCE].v], 1);
        }
        if (event->kind == ADD_NODE && !tracker->is_incremental)
            event = apply_arrival(tracker, event, end);
        else
            TRY(apply_event(tracker, event++, error));
    }
    return true;
}

bool degree_tracker_update_histogram(DegreeTracker *tracker, Error *error)
{
    DegreeHistogram *histogram = &tracker->histogram;
    histogram->node_count = tracker->node_count - tracker->removed_count;
    if (tracker->is_incremental)
        return true;
    histogram->size = 0;
    FOR_EACH (const uint32_t, degree, tracker->degrees, tracker->node_count) {
        if (*degree == REMOVED_NODE_DEGREE)
            continue;
        TRY(EXTEND_ZEROED(histogram->counts, histogram->size, histogram->capacity, *degree + 1UL,
                          error));
        histogram->counts[*degree]++;
    }
    tracker->rebuild_cost += tracker->node_count;
    if (tracker->rebuild_cost <= INCREMENTAL_EVENT_COST * tracker->event_count)
        return true;
    TRY(RESERVE(histogram->list, histogram->list_capacity, histogram->size + 1, error));
    histogram->list[0] = (DegreeListEntry){};
    for (uint32_t degree = 0; degree < histogram->size; degree++)
        if (histogram->counts[degree] > 0)
            insert_after(histogram, histogram->list[0].previous, degree + 1);
    tracker->is_incremental = true;
    return true;
}

bool degree_tracker_init(DegreeTracker *tracker, const Graph *graph, DegreeMode mode, Error *error)
{
    *tracker = (DegreeTracker){
        .mode = mode, .node_count = graph->node_count, .edge_count = graph_count_edges(graph)};
    tracker->degrees = graph_compute_degrees(graph, mode, error);
    return tracker->degrees != nullptr;
}

void degree_tracker_free(DegreeTracker *tracker)
{
    free(tracker->degrees);
    free(tracker->histogram.counts);
    free(tracker->histogram.list);
    *tracker = (DegreeTracker){};
}
