/*
 * Incremental triangle counting: keeps the clustering sums current as events are applied. An edge
 * event costs expected O(the smaller degree of its endpoints). The tracker owns its graph.
 */
#pragma once

#include "lib/events/event.h"
#include "lib/graph/dynamic_graph.h"
#include "lib/measure/clustering/clustering.h"

typedef struct {
    uint64_t triangle_count;
    uint64_t bloom_filter; /* of every lower-numbered neighbour that the node has ever had */
} TrackedNode;

/* Zero-initialize it and set `is_directed`. */
typedef struct {
    ClusteringSums sums;
    bool is_directed;
    DynamicGraph graph; /* one edge for each adjacent pair, regardless of direction */
    TrackedNode *nodes;
    uint32_t *mutual_counts; /* by node: neighbours with arcs in both directions */
    bool *is_mutual;         /* by edge; directed graphs only */
    size_t node_capacity, mutual_capacity, edge_capacity;
    /* Repeated toggling of one edge only swaps `sums`; the next other event updates `graph`. */
    Event last_event;
    ClusteringSums previous_sums; /* before last_event */
    bool is_last_event_pending;
    size_t prefetched_count; /* upcoming events that have been prefetched */
} TriangleTracker;

/*
 * Applies events[0, count), and prefetches for events[0, visible_count). Fails if memory runs out
 * or an event contradicts the graph.
 */
[[nodiscard]] bool triangle_tracker_apply(TriangleTracker *tracker, const Event *events,
                                          size_t count, size_t visible_count, Error *error);

/* Leaves `tracker` zeroed. */
void triangle_tracker_free(TriangleTracker *tracker);
