/*
 * Offline dynamic connectivity: component sizes under edge additions and deletions, where the
 * deletion time (expiry) of each edge is known when it is added.
 *
 * This is union-find by random priority in which each parent pointer has an expiry. For every time
 * t, the pointers that expire after t define the same components as the edges that expire after t,
 * so a deletion cuts at most one pointer. An operation follows an expected O(log N) pointers, and
 * fails if memory runs out or it contradicts an earlier operation.
 */
#pragma once

#include "lib/measure/component/sizes.h"

static constexpr uint32_t NEVER_EXPIRES = UINT32_MAX;

typedef struct {
    uint32_t parent; /* the node itself at a root */
    uint32_t expiry; /* 0 at a root */
    uint32_t size;   /* of the subtree; 0 for a removed node */
} ForestNode;

/* Zero-initialized, it is empty. */
typedef struct {
    ForestNode *nodes;
    uint32_t *path; /* scratch space for forest_add_edge */
    size_t node_count, capacity, path_capacity;
    ComponentSizes sizes;
} ConnectivityForest;

[[nodiscard]] bool forest_add_node(ConnectivityForest *forest, Error *error);

/* Finite expiries are positive and distinct. Edges must be deleted in order of `expiry`. */
[[nodiscard]] bool forest_add_edge(ConnectivityForest *forest, Edge edge, uint32_t expiry,
                                   Error *error);
[[nodiscard]] bool forest_delete_edge(ConnectivityForest *forest, Edge edge, uint32_t expiry,
                                      Error *error);

/* `node` must be isolated. */
[[nodiscard]] bool forest_remove_node(ConnectivityForest *forest, uint32_t node, Error *error);
void forest_free(ConnectivityForest *forest);
