/*
 * A birth-death chain on degrees: the tridiagonal system that the master equations in sfmodel(7)
 * share. A solution takes O(size) time. The initializers fail if memory runs out; call chain_free
 * in either case.
 */
#pragma once

#include "lib/generate/models/shi_zhu_liu.h"

typedef struct {
    size_t size;       /* degrees below this are solved for */
    double *up, *down; /* the rates of gaining and of losing an edge */
    double *decay;     /* the rate at which probability is diluted or removed */
    double *source;
    double *probability; /* the solution */
    double *scratch;
} Chain;

/* Sets `up` from `model`, and the other rates to zero. */
[[nodiscard]] bool chain_init(Chain *chain, const ShiZhuLiu *model, size_t size, Error *error);
void chain_free(Chain *chain);

/* Solves (decay + up + down)(k) P(k) = (up P)(k-1) + (down P)(k+1) + source(k) for P. */
void chain_solve(Chain *chain);

/* Initializes the chain for the degree distribution P(k), with `down` still zero. */
[[nodiscard]] bool chain_init_degrees(Chain *chain, const ShiZhuLiu *model, size_t size,
                                      Error *error);

/* Sets `down` and solves, assuming that the degrees of adjacent nodes are independent. */
void chain_solve_uncorrelated(Chain *degrees, const ShiZhuLiu *model);

/* The fraction of new nodes that have degree `k`. */
static inline double get_birth_probability(const ShiZhuLiu *model, size_t k)
{
    return fmax(0, 1 - fabs((double)k - model->m));
}

/* The probability that a node drawn by weight has degree `k`, including its new edge. */
double chain_get_target_probability(const Chain *degrees, const ShiZhuLiu *model, size_t k);

/* The rate at which an operation with `rate` draws per step selects each non-isolated node. */
static inline double chain_get_selection_rate(const Chain *degrees, double rate)
{
    return rate / (1 - degrees->probability[0]);
}

/* The rate at which a neighbour of degree `k` loses one of its other edges. */
static inline double chain_get_other_loss_rate(const Chain *degrees, size_t k)
{
    return degrees->down[k] * (double)(k - 1) / (double)k;
}
