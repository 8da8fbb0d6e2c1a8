/* Union-find with path halving (Tarjan and van Leeuwen 1984). A root is its own parent. */
#pragma once

#include "lib/base/common.h"

static inline uint32_t find_root(uint32_t *parents, uint32_t node)
{
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

/* Merges the sets of `root` and `node`. Returns the new root, which is the lower of the two. */
static inline uint32_t merge_sets(uint32_t *parents, uint32_t root, uint32_t node)
{
    const uint32_t other_root = find_root(parents, node);
    return parents[MAX(root, other_root)] = MIN(root, other_root);
}
