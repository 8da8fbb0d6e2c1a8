/*
 * Offline incremental strong components, by divide and conquer on time (Tarjan 1983): the
 * components at the middle of a time range show in which half each arc first lies on a cycle, and
 * the components of earlier times are contracted. T times take O(N + E log T) operations.
 */
#pragma once

#include "lib/graph/graph.h"

typedef struct {
    Edge edge;
    uint32_t time;
} TimedArc;

/*
 * arcs[0, *count) must be sorted by time of addition, which is below `time_count`. Keeps the arcs
 * that ever lie on a cycle, sorted by and labelled with the first time at which they do. An
 * endpoint may be replaced by another node of its strong component. Fails if memory runs out.
 */
[[nodiscard]] bool find_cycle_times(TimedArc *arcs, size_t *count, uint32_t node_count,
                                    uint32_t time_count, Error *error);
