/*
 * Enumerates the ways in which triad formation can explain a new node's targets. A file need not
 * preserve the edge order within a step, so every order counts. Each explanation partitions the
 * targets into stars: an anchor, drawn by weight, and followers, drawn among its neighbours.
 * Targets are assigned one at a time, with the resampling of Fearnhead and Clifford (2003) to
 * bound the cost. The owner of a StarPartitions frees its two arrays.
 */
#pragma once

#include "lib/graph/dynamic_graph.h"

static constexpr uint32_t TARGETS_MAX = 32;    /* A set of targets is a uint32_t. */
static constexpr uint32_t PARTICLE_COUNT = 12; /* partitions kept for each star count */
static constexpr uint32_t PARTITIONS_MAX = PARTICLE_COUNT * TARGETS_MAX;

/* The sum of all partitions that have the same followers. */
typedef struct {
    uint32_t followers;     /* a bitset of target indices */
    float log_multiplicity; /* the factor that is independent of the parameters */
} StarPartition;

typedef struct {
    StarPartition *items;
    uint8_t *exhausted; /* by item: the number of anchors with no neighbour left */
    size_t count, capacity, exhausted_capacity;
    Rng rng;
} StarPartitions;

/* Appends the partitions of `nodes` that have a follower, ordered by star count. `target_count`
 * must not exceed TARGETS_MAX, and `graph` must have rows. Fails only if memory runs out. */
[[nodiscard]] bool star_partitions_append(StarPartitions *out, const DynamicGraph *graph,
                                          const uint32_t *nodes, uint32_t target_count,
                                          Error *error);
