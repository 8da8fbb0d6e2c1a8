/*
 * The edge-switching Markov chain on simple graphs with given degrees: two edges exchange endpoints
 * unless that creates a self-loop or a duplicate. Each round colours the nodes at random and makes
 * one trial per edge, between edges with the same pair of colours. These classes cannot conflict,
 * so each is a parallel task that fits in the cache. Only allocation can fail.
 */
#pragma once

#include "lib/base/rng.h"
#include "lib/graph/graph.h"

static constexpr uint32_t DEFAULT_CLASS_SIZE = 6000;

/* Nodes are numbered by descending degree. `degrees` is borrowed. */
typedef struct {
    uint32_t node_count, edge_count;
    const uint32_t *degrees;
    bool is_directed;
    uint32_t class_size; /* the approximate number of edges per class */
} SwitchGraph;

/* A `round_count` of 0 is estimated. The result does not depend on the thread count. */
[[nodiscard]] bool switch_edges(Edge *edges, const SwitchGraph *graph, uint64_t round_count,
                                Rng *rng, Error *error);
