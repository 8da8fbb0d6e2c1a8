/*
 * Site percolation: the components that remain as nodes are removed. The nodes are added back in
 * reverse order with union-find (Newman and Ziff 2000), in almost linear time.
 */
#pragma once

#include "lib/base/rng.h"
#include "lib/graph/graph.h"

static constexpr uint16_t MAX_ROBUSTNESS_POINTS = 10000;

/* The order of removal: a random permutation, or by descending initial degree. */
typedef enum : int32_t { REMOVE_AT_RANDOM, REMOVE_BY_DEGREE } Removal;

typedef struct {
    uint32_t node_count, component_count, largest_size;
} RobustnessPoint;

/*
 * curve[i] describes the graph after the removal of floor(N * i / point_count) nodes, for
 * `point_count` up to MAX_ROBUSTNESS_POINTS. Fails if memory runs out.
 */
[[nodiscard]] bool compute_robustness_curve(const Graph *graph, Removal removal, Rng rng,
                                            uint32_t point_count, RobustnessPoint *curve,
                                            Error *error);
