/*
 * Single-source breadth-first search, one level at a time, in O(N + E). A Bfs borrows its adjacency
 * lists and can be restarted. bfs_init fails if memory runs out; call bfs_free in either case.
 */
#pragma once

#include "lib/graph/adjacency.h"

typedef struct {
    const Adjacency *adjacency;
    uint8_t *is_visited;
    uint32_t *queue;
    uint32_t level_begin, count; /* the frontier is queue[level_begin, count) */
    uint32_t depth;
} Bfs;

[[nodiscard]] static inline bool bfs_init(Bfs *bfs, const Adjacency *adjacency, Error *error)
{
    *bfs = (Bfs){.adjacency = adjacency};
    return ALLOCATE_ZEROED(bfs->is_visited, adjacency->node_count, error) &&
           ALLOCATE(bfs->queue, (size_t)adjacency->node_count + 1, error);
}

/* Starts a search from `source`, in time proportional to the size of the previous search. */
static inline void bfs_restart(Bfs *bfs, uint32_t source)
{
    uint8_t *is_visited = bfs->is_visited;
    const uint32_t *queue = bfs->queue;
    const uint32_t count = bfs->count;
    if (count > bfs->adjacency->node_count / 32)
        memset(is_visited, 0, bfs->adjacency->node_count);
    else
        for (uint32_t i = 0; i < count; i++)
            is_visited[queue[i]] = 0;
    is_visited[source] = 1;
    bfs->queue[0] = source;
    bfs->level_begin = bfs->depth = 0;
    bfs->count = 1;
}

/* Visits the next level and returns its size. Returns 0, and keeps `depth`, once there is none. */
ALWAYS_INLINE uint32_t bfs_expand(Bfs *bfs)
{
    const uint64_t *offsets = bfs->adjacency->offsets;
    const uint32_t *neighbours = bfs->adjacency->neighbours;
    uint8_t *is_visited = bfs->is_visited;
    uint32_t *queue = bfs->queue;
    const uint32_t level_end = bfs->count;
    uint32_t count = level_end;
    for (uint32_t i = bfs->level_begin; i < level_end; i++) {
        const uint64_t end = offsets[queue[i] + 1];
        for (uint64_t e = offsets[queue[i]]; e < end; e++) {
            const uint32_t node = neighbours[e];
            if (!is_visited[node]) {
                is_visited[node] = 1;
                queue[count++] = node;
            }
        }
    }
    bfs->level_begin = level_end;
    bfs->count = count;
    bfs->depth += count > level_end;
    return count - level_end;
}

static inline void bfs_free(Bfs *bfs)
{
    free(bfs->is_visited);
    free(bfs->queue);
}
