#include "lib/analysis/theory/growth_curve.h"

#include "lib/base/memory.h"

/* A time step is 1, or the time divided by STEPS_PER_E_FOLD. MAX_BINS reach beyond degree 1e18. */
static constexpr size_t MAX_BINS = 192;
static constexpr double STEPS_PER_E_FOLD = 256;
static constexpr uint32_t NEWTON_ITERATIONS = 8;

typedef double Vector[MAX_BINS];

/* A degree between two bins: bin + 1 gets `fraction` of its mass, which preserves the mean. */
typedef struct {
    size_t bin;
    double fraction;
} GridPosition;

/* Vectors and matrices are indexed by bins of degree, of which `bin_count` are in use. */
struct GrowthCurve {
    ShiZhuLiu model;
    double birth, time, mean_degree, previous_time, previous_mean_degree;
    size_t bin_count;
    Vector degree, reciprocal, weight;
    Vector nodes;                /* the expected number of nodes */
    Vector probability;          /* the distribution of the followed node's degree */
    Vector half_edges[MAX_BINS]; /* the expected number of ordered adjacent pairs; symmetric */
    Vector free_pairs[MAX_BINS]; /* the same for non-adjacent pairs, at the start of a step */
};

/* The search starts at bin `start`. A degree outside the bins in use is clamped to them. */
static GridPosition locate_degree(const GrowthCurve *curve, double degree, size_t start)
{
    size_t bin = MIN(start, curve->bin_count - 2);
    while (bin > 0 && curve->degree[bin] > degree)
        bin--;
    while (bin + 2 < curve->bin_count && curve->degree[bin + 1] < degree)
        bin++;
    const double width = curve->degree[bin + 1] - curve->degree[bin];
    return (GridPosition){bin, fmin(fmax((degree - curve->degree[bin]) / width, 0), 1)};
}

static void add_mass(double *vector, GridPosition position, double mass)
{
    vector[position.bin] += mass * (1 - position.fraction);
    vector[position.bin + 1] += mass * position.fraction;
}

static double sum_products(const GrowthCurve *curve, const double *a, const double *b)
{
    double sum = 0;
    for (size_t k = 0; k < curve->bin_count; k++)
        sum += a[k] * b[k];
    return sum;
}

static double sum_elements(const GrowthCurve *curve, const double *vector)
{
    double sum = 0;
    for (size_t k = 0; k < curve->bin_count; k++)
        sum += vector[k];
    return sum;
}

static double divide_or_zero(double numerator, double denominator)
{
    return denominator > 0 ? numerator / denominator : 0;
}

/* In each of the `count` `vectors`, adds change[k] to the degree of the mass in bin k. */
static void shift_vectors(const GrowthCurve *curve, Vector *vectors, size_t count,
                          const double *change)
{
    GridPosition targets[MAX_BINS];
    for (size_t k = 0; k < curve->bin_count; k++)
        targets[k] = locate_degree(curve, curve->degree[k] + change[k], k);
    for (size_t i = 0; i < count; i++) {
        Vector shifted = {};
        for (size_t k = 0; k < curve->bin_count; k++)
            add_mass(shifted, targets[k], vectors[i][k]);
        memcpy(vectors[i], shifted, sizeof shifted);
    }
}

/* Adds `node_change` to the degrees of nodes, and `endpoint_change` to those of endpoints. */
static void shift_degrees(GrowthCurve *curve, const double *node_change,
                          const double *endpoint_change)
{
    shift_vectors(curve, &curve->nodes, 1, node_change);
    shift_vectors(curve, &curve->probability, 1, node_change);
    if (shi_zhu_liu_is_pure_growth(&curve->model)) /* then no rate depends on `half_edges` */
        return;
    shift_vectors(curve, curve->half_edges, curve->bin_count, endpoint_change);
    for (size_t k = 0; k < curve->bin_count; k++) {
        for (size_t l = 0; l < k; l++) {
            const double lower = curve->half_edges[k][l];
            curve->half_edges[k][l] = curve->half_edges[l][k];
            curve->half_edges[l][k] = lower;
        }
    }
    shift_vectors(curve, curve->half_edges, curve->bin_count, endpoint_change);
}

static void add_edges(GrowthCurve *curve, size_t k, size_t l, double count)
{
    curve->half_edges[k][l] += count;
    curve->half_edges[l][k] += count;
}

/*
 * The probability that a node in each bin is among the m targets, which are drawn without
 * replacement: 1 - (1 - scale weight)^m, with the `scale` for which m are expected in all.
 */
static void compute_attachment_probabilities(const GrowthCurve *curve, double *probability)
{
    const double draws = fmax(curve->model.m, 1);
    double scale = 1 / sum_products(curve, curve->nodes, curve->weight);
    for (uint32_t iteration = 0; iteration < NEWTON_ITERATIONS; iteration++) {
        double slope = 0;
        for (size_t k = 0; k < curve->bin_count; k++) {
            const double log_miss = log1p(-fmin(scale * curve->weight[k], 1 - 1e-12));
            probability[k] = -expm1(draws * log_miss);
            slope += curve->nodes[k] * draws * curve->weight[k] * exp((draws - 1) * log_miss);
        }
        scale += divide_or_zero(draws - sum_products(curve, curve->nodes, probability), slope);
    }
    const double factor = curve->model.m / sum_products(curve, curve->nodes, probability);
    for (size_t k = 0; k < curve->bin_count; k++)
        probability[k] *= factor;
}

/*
 * Internal and rewired edges join non-adjacent nodes. Per non-adjacent pair (k, l), the node in bin
 * k gains weight[k] (internal weight[l] + rewired[l]) edges. The kept endpoint of a rewired edge
 * gains none.
 */
typedef struct {
    double internal;
    Vector rewired;
    double rewired_count;
} PairRates;

/* Also updates `free_pairs`. */
static PairRates compute_pair_rates(GrowthCurve *curve, double steps)
{
    /* The product of two counts of nodes includes the pairs of a node with itself. */
    const double self_pair_correction = divide_or_zero(curve->time, curve->time - 1);
    double pair_count = 0;
    double pair_weight = 0;
    double non_isolated_count = 0;
    for (size_t k = 0; k < curve->bin_count; k++) {
        for (size_t l = 0; l < curve->bin_count; l++)
            curve->free_pairs[k][l] = fmax(curve->nodes[k] * curve->nodes[l] -
                                               self_pair_correction * curve->half_edges[k][l],
                                           0);
        non_isolated_count += sum_products(curve, curve->half_edges[k], curve->reciprocal);
    }
    PairRates rates = {};
    for (size_t k = 0; k < curve->bin_count; k++) {
        const double free_count = sum_elements(curve, curve->free_pairs[k]);
        const double free_weight = sum_products(curve, curve->free_pairs[k], curve->weight);
        const double kept_fraction = divide_or_zero(
            sum_products(curve, curve->half_edges[k], curve->reciprocal), non_isolated_count);
        const double kept_count = fmin(steps * curve->model.rewire * kept_fraction, free_count);
        rates.rewired[k] = divide_or_zero(kept_count, free_weight);
        rates.rewired_count += kept_count;
        pair_count += free_count;
        pair_weight += curve->weight[k] * free_weight;
    }
    rates.internal =
        divide_or_zero(fmin(2 * steps * curve->model.internal, pair_count), pair_weight);
    return rates;
}

/* Applies attachment and `rates`. `targets` counts the edges of new nodes by target bin. */
static void apply_gains(GrowthCurve *curve, double steps, const PairRates *rates, double *targets)
{
    Vector gain;
    size_t next_bin[MAX_BINS]; /* of a node that has just gained an edge */
    compute_attachment_probabilities(curve, gain);
    for (size_t k = 0; k < curve->bin_count; k++) {
        const double attached = steps * gain[k];
        const double paired =
            rates->internal * sum_products(curve, curve->free_pairs[k], curve->weight) +
            sum_products(curve, curve->free_pairs[k], rates->rewired);
        gain[k] = attached + divide_or_zero(curve->weight[k] * paired, curve->nodes[k]);
        next_bin[k] = locate_degree(curve, curve->degree[k] + gain[k], k).bin + 1;
        targets[next_bin[k]] += attached * curve->nodes[k];
    }
    shift_degrees(curve, gain, gain);
    for (size_t k = 0; k < curve->bin_count; k++) {
        for (size_t l = 0; l < curve->bin_count; l++) {
            const double weight = curve->weight[k] * curve->free_pairs[k][l];
            add_edges(curve, next_bin[k], next_bin[l],
                      weight * rates->internal * curve->weight[l] / 2);
            add_edges(curve, next_bin[k], l, weight * rates->rewired[l]);
        }
    }
}

/* The relative deletion rate of an edge, from the reciprocal degrees of its endpoints. */
static double get_deletion_weight(const GrowthCurve *curve, double reciprocal, double other)
{
    return curve->model.deletion == DELETION_PAPER ? reciprocal + other : reciprocal * other;
}

static void apply_losses(GrowthCurve *curve, double deleted_count, double rewired_count)
{
    const double *reciprocal = curve->reciprocal;
    Vector node_weight = {};
    double non_isolated_count = 0;
    for (size_t k = 1; k < curve->bin_count; k++) {
        const double neighbour_reciprocal =
            divide_or_zero(sum_products(curve, curve->half_edges[k], reciprocal),
                           sum_elements(curve, curve->half_edges[k]));
        node_weight[k] =
            curve->degree[k] * get_deletion_weight(curve, reciprocal[k], neighbour_reciprocal);
        non_isolated_count += curve->nodes[k];
    }
    const double deletion =
        divide_or_zero(2 * deleted_count, sum_products(curve, curve->nodes, node_weight));
    const double rewiring = divide_or_zero(rewired_count, non_isolated_count);
    Vector node_change = {};
    Vector endpoint_change = {}; /* at an endpoint of a surviving edge */
    for (size_t k = 1; k < curve->bin_count; k++) {
        node_change[k] = -(deletion * node_weight[k] + rewiring);
        endpoint_change[k] = node_change[k] * curve->degree[k - 1] * reciprocal[k];
        for (size_t l = 1; l < curve->bin_count; l++)
            curve->half_edges[k][l] *=
                fmax(0, 1 - deletion * get_deletion_weight(curve, reciprocal[k], reciprocal[l]) -
                            rewiring * (reciprocal[k] + reciprocal[l]));
    }
    shift_degrees(curve, node_change, endpoint_change);
}

/* Takes one time step, which ends no later than curve->birth if that is in the future. */
static void advance_time(GrowthCurve *curve)
{
    const ShiZhuLiu *model = &curve->model;
    const double next_time = fmin(curve->time + fmax(1, floor(curve->time / STEPS_PER_E_FOLD)),
                                  curve->time < curve->birth ? curve->birth : INFINITY);
    const double steps = next_time - curve->time;
    if (curve->bin_count < MAX_BINS && curve->nodes[curve->bin_count - 1] > 1e-12)
        curve->bin_count++;
    const PairRates rates =
        model->internal + model->rewire > 0 ? compute_pair_rates(curve, steps) : (PairRates){};
    Vector targets = {};
    apply_gains(curve, steps, &rates, targets);
    if (model->c + model->rewire > 0)
        apply_losses(curve, steps * model->c, rates.rewired_count);
    Vector new_node = {};
    add_mass(new_node, locate_degree(curve, model->m, 0), 1);
    for (size_t k = 0; k < curve->bin_count; k++) {
        curve->nodes[k] += steps * new_node[k];
        curve->probability[k] += next_time == curve->birth ? new_node[k] : 0;
        for (size_t l = 0; new_node[k] > 0 && l < curve->bin_count; l++)
            add_edges(curve, k, l, targets[l] * new_node[k] * curve->degree[k] / model->m);
    }
    curve->previous_time = curve->time;
    curve->previous_mean_degree = curve->mean_degree;
    curve->time = next_time;
    curve->mean_degree = sum_products(curve, curve->probability, curve->degree);
}

/* Bins are one degree wide up to 40, and their relative width then grows slowly. */
static void create_bins(GrowthCurve *curve)
{
    const ShiZhuLiu *model = &curve->model;
    for (size_t k = 0; k < MAX_BINS; k++) {
        const double below = k > 0 ? curve->degree[k - 1] : -1;
        curve->degree[k] = below + fmax(1, floor(below * log1p(fmax(below, 0) / 10) / 32));
        curve->reciprocal[k] = divide_or_zero(1, curve->degree[k]);
        /* Where no candidate has any weight, the draw is uniform. */
        curve->weight[k] = fmax((1 - model->p) * curve->degree[k] + model->p, 1e-9);
        if (below <= (double)model->common.m0)
            curve->bin_count = k + 1;
    }
}

GrowthCurve *growth_curve_create(const ShiZhuLiu *model, int64_t birth, Error *error)
{
    GrowthCurve *curve = nullptr;
    if (!ALLOCATE_ZEROED(curve, 1, error))
        return nullptr;
    const double m0 = (double)model->common.m0;
    curve->model = *model;
    curve->birth = (double)birth;
    curve->time = m0;
    create_bins(curve);
    Vector clique = {};
    add_mass(clique, locate_degree(curve, m0 - 1, 0), 1);
    for (size_t k = 0; k < curve->bin_count; k++) {
        curve->nodes[k] = m0 * clique[k];
        curve->probability[k] = curve->birth <= m0 ? clique[k] : 0;
        for (size_t l = 0; l < curve->bin_count; l++)
            curve->half_edges[k][l] = m0 * (m0 - 1) * clique[k] * clique[l];
    }
    curve->mean_degree = sum_products(curve, curve->probability, curve->degree);
    return curve;
}

double growth_curve_get_degree(GrowthCurve *curve, double time)
{
    while (curve->time < time)
        advance_time(curve);
    const double fraction = (curve->time - time) / (curve->time - curve->previous_time);
    return curve->mean_degree + fraction * (curve->previous_mean_degree - curve->mean_degree);
}
