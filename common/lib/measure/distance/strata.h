/*
 * Stratifies the nodes of a component by farness, their summed distance to a few random landmarks.
 * A uniform sample can miss a few peripheral nodes that dominate the mean distance, and then
 * understates its own error; stratified sampling gives such nodes their own strata. Ranking takes
 * one multi-source BFS and a counting sort, and fails if memory runs out.
 */
#pragma once

#include "lib/base/rng.h"
#include "lib/measure/component/layout.h"

/* Landmarks are random, because a hub may itself be peripheral. Each has one bit in a byte. */
static constexpr uint32_t LANDMARK_COUNT = 8;
static constexpr uint32_t MAX_STRATA = 32;

typedef struct {
    const uint32_t *nodes;
    uint32_t size;
    double variance; /* of the mean distances from `nodes` to the landmarks */
    double spread;   /* the predicted standard deviation of the distances, in edges */
} Stratum;

/* The nodes of equal farness: from order[first] to the `first` of the next rank. */
typedef struct {
    uint32_t first, farness;
} Rank;

/* Zero-initialize it and set `view`. It can be reused for another component. */
typedef struct {
    GraphView view;
    Component component;
    uint32_t *order; /* by decreasing farness */
    Rank *ranks;
    size_t rank_count, rank_capacity;
} NodeRanking;

[[nodiscard]] bool ranking_compute(NodeRanking *ranking, Component component, Rng *rng,
                                   Error *error);
void ranking_free(NodeRanking *ranking);

/* Fills from 1 to `max_count` strata, which point into `ranking`, and returns their number. */
size_t ranking_stratify(const NodeRanking *ranking, size_t max_count, Stratum *strata);
