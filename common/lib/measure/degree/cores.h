/*
 * Core decomposition. The k-core is the largest subgraph with minimum degree k. Nodes are peeled in
 * order of degree (Batagelj and Zaversnik 2003), with one scan of the remaining nodes for each k in
 * place of a bucket queue. A node is scanned once for each core that contains it: O(N + E) in all.
 * The caller frees each returned array, which is nullptr if memory runs out.
 */
#pragma once

#include "lib/graph/graph.h"

/* Returns the highest k-core of each node. A mutual pair adds 2 to the degree. */
[[nodiscard]] uint32_t *compute_core_numbers(const Graph *graph, Error *error);

typedef struct {
    uint64_t node_count, edge_count;
} CoreSize;

/* Returns the size of the k-core for k = 0, 1, ...; the first empty core ends the array. */
[[nodiscard]] CoreSize *compute_core_sizes(const Graph *graph, Error *error);
