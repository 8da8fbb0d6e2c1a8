/*
 * A multiset of component sizes, as a sorted array. N nodes have fewer than sqrt(2N) distinct
 * sizes, which bounds the cost of an update. The only error is running out of memory.
 */
#pragma once

#include "lib/graph/graph.h"

typedef struct {
    uint32_t size, count;
} SizeCount;

/* Zero-initialized, it is empty. */
typedef struct {
    SizeCount *items; /* by increasing size */
    size_t item_count, capacity;
    uint32_t component_count, node_count;
} ComponentSizes;

/* Adds the size of each weak or strong component of `graph`. */
[[nodiscard]] bool component_sizes_add_graph(ComponentSizes *sizes, const Graph *graph,
                                             bool is_strong, Error *error);
[[nodiscard]] bool component_sizes_add(ComponentSizes *sizes, uint32_t size, Error *error);
void component_sizes_remove(ComponentSizes *sizes, uint32_t size);

/* Returns the largest size for `rank` 0 and the second largest for `rank` 1; 0 if there is none. */
uint32_t component_sizes_get_largest(const ComponentSizes *sizes, uint32_t rank);

static inline void component_sizes_free(ComponentSizes *sizes)
{
    free(sizes->items);
}
