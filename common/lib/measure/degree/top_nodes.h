/*
 * The top k nodes by degree, tracked through events. Only the candidates above a threshold are
 * sorted; all nodes are rescanned when fewer than k remain. Functions fail if memory runs out.
 */
#pragma once

#include "lib/measure/degree/degree_profile.h"

/* Zero-initialize the struct and set `mode`. The owner frees `nodes`. */
typedef struct {
    DegreeMode mode; /* in a directed graph, DEGREE_TOTAL is computed from the other two modes */
    uint32_t *nodes; /* the candidates, possibly with duplicates */
    size_t count, capacity;
    bool is_valid; /* otherwise the next top_nodes_sort rescans all nodes */
    /* A node is a candidate if it ranks at least as high as threshold_node at threshold_score. */
    uint64_t threshold_score; /* 0 admits all nodes */
    uint32_t threshold_node;
} TopDegreeNodes;

/* `profile` must already have applied `events`. */
[[nodiscard]] bool top_nodes_apply(TopDegreeNodes *top, const DegreeProfile *profile,
                                   const Event *events, size_t count, Error *error);

/* Sorts top->nodes by descending degree, then by name. At least the first `k` nodes of the graph in
 * that order are among them. */
[[nodiscard]] bool top_nodes_sort(TopDegreeNodes *top, const DegreeProfile *profile,
                                  const NodeNames *names, size_t k, Error *error);
