#include "lib/analysis/theory/mean_field.h"

#include <gsl/gsl_integration.h>
#include <gsl/gsl_sf_exp.h>

ShiZhuLiu scale_model(const ShiZhuLiu *model, double factor)
{
    ShiZhuLiu scaled = *model;
    scaled.m *= factor;
    scaled.c *= factor;
    scaled.internal *= factor;
    scaled.rewire *= factor;
    scaled.p = factor * model->p / (1 + (factor - 1) * model->p);
    return scaled;
}

MeanField get_paper_field(const ShiZhuLiu *model)
{
    const double m = model->m;
    if (get_mean_degree(model) <= 0)
        return (MeanField){m, NAN, NAN};
    const double gain = count_preferential_draws(model) / get_mean_weight(model);
    const double loss = 2 * model->c + model->rewire;
    return (MeanField){m, gain * (1 - model->p), gain * ((1 - model->p) * m + model->p) - loss};
}

const char *field_find_violation(const ShiZhuLiu *model, MeanField field)
{
    if (isnan(field.beta))
        return "the mean degree tends to 0; the theory needs c < m + internal";
    if (model->m <= 2 * model->c)
        return "the theory needs m > 2c";
    if (field.beta >= 1)
        return "the edges condense on a few nodes; the theory needs beta < 1";
    if (!(field.rate > 0))
        return "a new node loses edges faster than it gains them; the theory needs B > 0";
    return nullptr;
}

double field_get_degree(MeanField field, double birth, double time)
{
    const double age = log(time / birth);
    return field.m + field.rate * age * gsl_sf_exprel(field.beta * age);
}

double field_get_density(MeanField field, double k)
{
    if (k < field.m)
        return 0;
    const double excess = (k - field.m) / field.rate;
    const double x = field.beta * excess;
    const double age = x == 0 ? excess : excess * log1p(x) / x;
    return exp(-age) / (field.rate * (1 + x));
}

double field_get_edge_probability(MeanField field, double birth, double later)
{
    return field.rate * pow(later / birth, field.beta) / later;
}

/* The integral of t e^(zt) over [0, 1], (z e^z - e^z + 1) / z^2, without cancellation near 0. */
static double integrate_ramp(double z)
{
    return gsl_sf_exprel(z) - gsl_sf_exprel_2(z) / 2;
}

/* Eq. 18 without its constant: the node is the oldest, the middle or the newest of a triangle. */
static double integrate_triangles(MeanField field, double birth, double node_count)
{
    const double x = 2 * field.beta - 1;
    const double before = log(birth);
    const double after = log(node_count / birth);
    return (after * after * integrate_ramp(x * after) +
            before * gsl_sf_exprel(x * before) * after * gsl_sf_exprel(x * after) +
            before * before * integrate_ramp(x * before)) /
           birth;
}

static double get_clustering(MeanField field, double birth, double node_count, double degree)
{
    return 2 * pow(field.rate, 3) * integrate_triangles(field, birth, node_count) /
           (degree * degree);
}

double evaluate_eq15(MeanField field, double, double node_count)
{
    return field.m * pow(log(node_count), 2) / (8 * node_count);
}

double evaluate_eq17(MeanField field, double birth, double node_count)
{
    return field.m * integrate_triangles(field, birth, node_count) / pow(log(node_count), 2);
}

double evaluate_eq19(MeanField field, double birth, double node_count)
{
    return get_clustering(field, birth, node_count, field_get_degree(field, birth, node_count));
}

double evaluate_eq20(MeanField field, double birth, double node_count)
{
    return get_clustering(field, birth, node_count,
                          field.rate / field.beta * pow(node_count / birth, field.beta));
}

typedef struct {
    ClusteringFormula formula;
    MeanField field;
    double node_count;
} Integrand;

static double evaluate_integrand(double log_birth, void *context)
{
    const Integrand *integrand = context;
    return exp(log_birth) *
           integrand->formula(integrand->field, exp(log_birth), integrand->node_count);
}

/* The integrand is smooth in ln(birth), so a fixed Gauss-Legendre rule suffices. */
double average_over_births(ClusteringFormula formula, MeanField field, double node_count)
{
    gsl_integration_glfixed_table *rule = gsl_integration_glfixed_table_alloc(256);
    if (!rule)
        return NAN;
    const gsl_function function = {evaluate_integrand, &(Integrand){formula, field, node_count}};
    const double integral = gsl_integration_glfixed(&function, 0, log(node_count), rule);
    gsl_integration_glfixed_table_free(rule);
    return integral / node_count;
}
