/*
 * Samples uniformly among the simple graphs with the degrees of a given graph, by edge switching. A
 * Shuffler owns its arrays and takes linear memory. Threads may call shuffler_draw concurrently.
 */
#pragma once

#include "lib/generate/shuffle/switching.h"

/* Nodes are renumbered by descending degree. */
typedef struct {
    SwitchGraph graph;
    Edge *edges;
    uint32_t *original_nodes;       /* by new number */
    uint32_t *degrees, *in_degrees; /* by new number */
    bool is_complement;             /* `edges` is the complement, because the density exceeds 1/2 */
    bool is_unique;                 /* no switch is possible */
} Shuffler;

/* Call shuffler_free even if this fails. */
[[nodiscard]] bool shuffler_init(Shuffler *shuffler, const Graph *graph, Error *error);
void shuffler_free(Shuffler *shuffler);

/* The caller owns `sample`, which has no names. A `round_count` of 0 is estimated. */
[[nodiscard]] bool shuffler_draw(const Shuffler *shuffler, uint64_t round_count, Rng rng,
                                 Graph *sample, Error *error);
