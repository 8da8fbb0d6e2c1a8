/*
 * Two sums over all edges that the likelihoods need: the weight of the adjacent pairs, which
 * cannot be chosen, and the normalizer of the inverse deletion rule. A change of degree alters
 * the term of every incident edge, so the sums are recomputed periodically, in linear time, and
 * interpolated as fractions of totals that are known at each step. A PairSums owns its arrays.
 * Computing one fails only if memory runs out.
 */
#pragma once

#include "lib/graph/dynamic_graph.h"

/* The nodes in one logarithmic bin of degrees. */
typedef struct {
    uint32_t degree; /* their mean, rounded */
    uint32_t node_count;
} DegreeClass;

/*
 * One endpoint is chosen given the other, the source, which is known by its class. That is the tail
 * of a directed edge, or the endpoint that a rewiring keeps.
 */
typedef struct {
    uint32_t node_count;
    float excluded_fraction; /* of all weight under k + 1, for a mean node of the class */
    double choices;
} SourceClass;

/* Ordered pairs that cannot be chosen, because the two nodes are adjacent or identical. */
typedef struct {
    uint8_t source, target; /* class indices */
    float count;
} ExcludedPairs;

/* Zero-initialized, it is empty. */
typedef struct {
    DegreeClass *targets;
    SourceClass *sources; /* by out-degree, in a directed graph */
    ExcludedPairs *excluded;
    size_t class_count, excluded_count;
    double mean_inverse; /* of 1 / (k_u k_v) over the edges */
    bool is_complete;    /* all pairs are adjacent */
    double pairs;        /* the number of pair choices assigned to these sums */
    uint64_t endpoints;  /* the sum of the choices of `sources` */
} PairSums;

/* Returns whether `sums` has degree classes, and its graph has a non-adjacent pair. */
static inline bool has_free_pairs(const PairSums *sums)
{
    return sums->targets && !sums->is_complete;
}

/* Counts the pairs of non-adjacent nodes, which are ordered if `graph` is directed. */
static inline uint64_t count_free_pairs(const DynamicGraph *graph)
{
    return (dynamic_graph_is_directed(graph) ? 2 : 1) *
               count_pairs(dynamic_graph_count_nodes(graph)) -
           dynamic_graph_count_edges(graph);
}

/* Returns the sum of k + 1 over all nodes, where k is the in-degree if `graph` is directed. */
static inline double sum_shifted_degrees(const DynamicGraph *graph)
{
    return (dynamic_graph_is_directed(graph) ? 1 : 2) * (double)dynamic_graph_count_edges(graph) +
           dynamic_graph_count_nodes(graph);
}

/* Computes `mean_inverse`, and the classes if `counts_pairs` is set. `in_degrees` is nullptr for
 * an undirected graph. Call pair_sums_free even if this fails. */
[[nodiscard]] bool pair_sums_compute(PairSums *sums, const DynamicGraph *graph,
                                     const uint32_t *in_degrees, bool counts_pairs, Error *error);

/* Counts a choice by a source of the given `degree`, unless its `excluded_fraction` exceeds
 * `max_fraction`. Returns whether the choice was counted. */
bool pair_sums_count_source(PairSums *sums, uint32_t degree, double max_fraction);
void pair_sums_reset_choices(PairSums *sums);

/* Returns the sum over the assigned choices of ln(fraction of weight that is not excluded). Adds
 * the derivative with respect to each of the `weights` to `slopes`. */
double pair_sums_evaluate(const PairSums *sums, const double *weights, double *slopes);

void pair_sums_free(PairSums *sums);
