/*
 * The mean-field (continuum) theory of Shi, Zhu and Liu, with the equation numbers of their paper.
 * sfmodel(7) defines the symbols. Each function takes constant time.
 */
#pragma once

#include "lib/generate/models/shi_zhu_liu.h"

/*
 * A node's degree obeys dk/d(ln t) = rate + beta (k - m). The formulas use `rate` in place of the
 * paper's B = rate / beta, so that they stay finite at p = 1, where beta is 0.
 */
typedef struct {
    double m, beta, rate;
} MeanField;

static inline double get_mean_degree(const ShiZhuLiu *model)
{
    return 2 * (model->m + model->internal - model->c);
}

/* The number of endpoints that one step draws by weight. */
static inline double count_preferential_draws(const ShiZhuLiu *model)
{
    return model->m + 2 * model->internal + model->rewire;
}

/* Returns the model whose mean-field degrees are those of `model` times `factor`. */
ShiZhuLiu scale_model(const ShiZhuLiu *model, double factor);

static inline double get_mean_weight(const ShiZhuLiu *model)
{
    return (1 - model->p) * get_mean_degree(model) + model->p;
}

/* Eqs. 5, 6, 10 and 11. `beta` and `rate` are NAN unless the mean degree is positive. */
MeanField get_paper_field(const ShiZhuLiu *model);

/* Returns the assumption of the formulas below that `field` violates, or nullptr. beta may be 0. */
const char *field_find_violation(const ShiZhuLiu *model, MeanField field);

/* Eq. 4: the degree at `time` of the node born at `birth`. */
double field_get_degree(MeanField field, double birth, double time);

/* Eq. 8: the probability density at degree `k`. */
double field_get_density(MeanField field, double k);

/* Eq. 13: the probability that the node born at `later` attaches to the one born at `birth`. */
double field_get_edge_probability(MeanField field, double birth, double later);

/* The clustering coefficient of the node born at `birth`, by each equation of the paper. */
double evaluate_eq15(MeanField field, double birth, double node_count);
double evaluate_eq17(MeanField field, double birth, double node_count);
double evaluate_eq19(MeanField field, double birth, double node_count);
double evaluate_eq20(MeanField field, double birth, double node_count);

/* Averages `formula` over all birth times by quadrature. The average of eq. 20 is eq. 21. */
typedef double (*ClusteringFormula)(MeanField field, double birth, double node_count);
double average_over_births(ClusteringFormula formula, MeanField field, double node_count);
