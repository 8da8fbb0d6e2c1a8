/*
 * Selects the nodes of a per-node result, and orders them by name. Each node is matched once, when
 * it first appears. Nodes that are named by their numbers need no sorting.
 */
#pragma once

#include "lib/graph/name_index.h"

typedef struct {
    int64_t low, high; /* inclusive */
} NodeRange;

/* The parsed value of --select; zero-initialized, it selects every node. Threads may share it. */
typedef struct {
    const char *text; /* not owned */
    NodeRange *ranges;
    size_t range_count, range_capacity;
    NameIndex names;
    _Atomic bool *is_matched; /* for each of `names`; always true for a range */
    _Atomic bool has_match;
} Selection;

/* `text` is a comma-separated list of ranges, such as 0-199, and names, optionally in double
 * quotes. nullptr selects every node. Free `selection` even after a failure. */
[[nodiscard]] bool selection_parse(Selection *selection, const char *text, Error *error);
void selection_free(Selection *selection);

/* Must follow all updates. Fails if no node matched, and logs each name that matched no node. */
[[nodiscard]] bool selection_check(const Selection *selection, Error *error);

/* The selected nodes of one growing graph. Zero-initialized, it is empty. */
typedef struct {
    uint32_t *nodes; /* nullptr stands for 0, 1, ..., count - 1 */
    size_t count, capacity;
    uint32_t examined_count;
    bool is_sorted_by_name;
} SelectedNodes;

/* Adds the nodes below `node_count` that `selection` matches and no earlier call has examined. */
[[nodiscard]] bool selected_nodes_update(SelectedNodes *selected, Selection *selection,
                                         const NodeNames *names, uint32_t node_count, Error *error);

/* Permanently removes each node for which values[node] equals `removed_value`. */
[[nodiscard]] bool selected_nodes_remove(SelectedNodes *selected, const uint32_t *values,
                                         uint32_t removed_value, Error *error);
void selected_nodes_free(SelectedNodes *selected);

static inline uint32_t selected_nodes_get(const SelectedNodes *selected, size_t index)
{
    return selected->nodes ? selected->nodes[index] : (uint32_t)index;
}
