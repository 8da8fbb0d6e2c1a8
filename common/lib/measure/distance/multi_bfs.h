/*
 * Multi-source breadth-first search (Then et al. 2014): each node holds a bitset of the sources
 * that have reached it. The search is direction-optimizing (Beamer, Asanovic and Patterson 2012): a
 * level either pushes the sets of the frontier to its successors or, if the frontier has many
 * edges, lets each incomplete node pull from its predecessors. A level costs at most O(N + E) set
 * operations, and a small frontier costs only its own edges.
 */
#pragma once

#include "lib/measure/component/layout.h"
#include "lib/measure/distance/histogram.h"

static constexpr uint32_t MULTI_BFS_WIDTH = 512; /* the maximum number of sources */
static constexpr uint32_t MULTI_BFS_BYTES_PER_NODE = 2 * MULTI_BFS_WIDTH / 8 + 16;

typedef struct SourceSet SourceSet;

/* The reusable memory of one thread. Zero-initialize it. */
typedef struct {
    size_t capacity;
    SourceSet *reached, *scratch; /* by node */
    SourceSet *counted;           /* by node: the sources already entered in a histogram */
    uint16_t *set_sizes;          /* by node */
    uint32_t *frontier;           /* the nodes whose sets grew in the last level */
    uint16_t *gains;              /* parallel to `frontier`: by how much */
    uint32_t *incomplete;         /* the nodes whose sets may still grow */
    uint32_t *touched;            /* the targets of the current push */
    uint8_t *is_touched;
} MultiBfs;

/*
 * Adds the distances from the distinct nodes `sources` to histograms[0]. If `strata` is not
 * nullptr, source i goes to histograms[strata[i]] with its second moments, which is slower. Fails
 * if memory runs out.
 */
[[nodiscard]] bool multi_bfs_run(MultiBfs *buffers, GraphView view, Component component,
                                 const uint32_t *sources, uint32_t source_count,
                                 const uint8_t *strata, DistanceHistogram *histograms,
                                 Error *error);
void multi_bfs_free(MultiBfs *buffers);
