/*
 * Parallel triangle counting in O(E^1.5) time (Chiba and Nishizeki 1985). Each triangle is found
 * once, from its highest-numbered node u: mark the lower neighbours of u, then scan their lower
 * neighbours for marks. That is fast when hubs have low numbers, as in a grown network; other
 * graphs are first renumbered by degree. Dense graphs use a bit matrix, 64 candidates at a time.
 */
#pragma once

#include "lib/graph/graph.h"

/*
 * Returns the triangle count of each node, which the caller frees; nullptr if memory runs out.
 * `degrees` is from graph_count_neighbours. Each mutual pair doubles the count of a triangle.
 */
[[nodiscard]] uint64_t *count_triangles(const Graph *graph, const uint32_t *degrees, Error *error);
