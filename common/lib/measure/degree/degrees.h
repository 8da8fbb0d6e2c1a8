/*
 * Node degrees and their histogram, from a snapshot or tracked through events at amortized O(1)
 * each. No edges are stored. Functions fail if memory runs out or an event contradicts the degrees.
 */
#pragma once

#include "lib/events/event.h"
#include "lib/graph/graph.h"

static constexpr uint32_t REMOVED_NODE_DEGREE = UINT32_MAX;

typedef struct {
    uint32_t previous, next;
} DegreeListEntry;

/* The number of nodes of each degree. Zero-initialized, it is empty. */
typedef struct {
    uint64_t *counts;
    size_t size, capacity; /* size - 1 is the maximum degree */
    uint64_t node_count;
    /* For incremental updates: a circular list of the degrees that occur. Degree k has index k + 1,
       and index 0 is the sentinel. */
    DegreeListEntry *list;
    size_t list_capacity;
} DegreeHistogram;

/* Returns the next degree that occurs, or at least `size`. Pass SIZE_MAX to get the first. */
static inline size_t degree_histogram_find_next(const DegreeHistogram *histogram, size_t degree)
{
    if (histogram->list)
        return (size_t)histogram->list[degree + 1].next - 1;
    do
        degree++;
    while (degree < histogram->size && histogram->counts[degree] == 0);
    return degree;
}

/* Zero-initialize a tracker and set `mode`, or call degree_tracker_init. It owns its arrays. */
typedef struct {
    DegreeMode mode;
    uint32_t *degrees;
    size_t capacity;
    uint32_t node_count; /* including removed nodes */
    uint32_t removed_count;
    uint64_t edge_count;
    DegreeHistogram histogram; /* valid after degree_tracker_update_histogram */
    bool is_incremental; /* each event updates the histogram, because rebuilds have cost too much */
    uint64_t event_count, rebuild_cost;
} DegreeTracker;

[[nodiscard]] bool degree_tracker_init(DegreeTracker *tracker, const Graph *graph, DegreeMode mode,
                                       Error *error);
[[nodiscard]] bool degree_tracker_apply(DegreeTracker *tracker, const Event *events, size_t count,
                                        Error *error);

/* Brings the histogram up to date. All calls together take time linear in the number of events. */
[[nodiscard]] bool degree_tracker_update_histogram(DegreeTracker *tracker, Error *error);
void degree_tracker_free(DegreeTracker *tracker);
