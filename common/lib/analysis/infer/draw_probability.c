#include "lib/analysis/infer/draw_probability.h"

static constexpr int32_t MIN_OCTAVE = -10;
static constexpr size_t MAX_PER_OCTAVE = 24;
static constexpr size_t MAX_POINTS = 48 * MAX_PER_OCTAVE;
static constexpr uint32_t MAX_FACTORS = 8; /* A longer product could underflow. */

DrawProbability approximate_draws(uint32_t count, double drawn_weight, double total)
{
    DrawProbability draws = {};
    double product = 1;
    for (uint32_t i = 0; i < count; i++) {
        const double fraction = (double)i / count;
        const double inverse_remainder = 1 / (total - fraction * drawn_weight);
        product *= inverse_remainder * total;
        draws.total_slope -= inverse_remainder;
        draws.node_slope += fraction * inverse_remainder;
    }
    draws.value = log(product) - count * log(total);
    return draws;
}

/* A geometric grid in t that doubles every `per_octave` points. */
typedef struct {
    size_t per_octave, count;
    double t[MAX_POINTS];
} Grid;

/* Computes 1 - exp(-rate t) at each point. Octaves after the first follow by squaring. */
static void evaluate_cdf(const Grid *grid, double rate, double *cdf)
{
    for (size_t first = 0; first < MIN(grid->per_octave, grid->count); first++) {
        double probability = -expm1(-rate * grid->t[first]);
        for (size_t i = first; i < grid->count; i += grid->per_octave) {
            cdf[i] = probability;
            probability *= 2 - probability;
        }
    }
}

/* Each node has an exponential waiting time whose rate is its weight. The set is drawn if all
 * its times precede t, the earliest time among the other nodes. This integrates over ln t. */
DrawProbability integrate_draws(const double *weights, uint32_t count, double drawn_weight,
                                double total, double *node_slope)
{
    const double undrawn_weight = fmax(total - drawn_weight, 1e-12 * total);
    Grid grid;
    grid.per_octave = MIN((size_t)ceil(0.8 * sqrt(count + 1.0)), MAX_PER_OCTAVE);
    grid.count =
        grid.per_octave * (size_t)((int32_t)get_bit_width(2 * (uint64_t)count + 20) - MIN_OCTAVE);
    const double step = M_LN2 / (double)grid.per_octave;
    double logs[MAX_POINTS];
    double products[MAX_POINTS];
    double cdf[MAX_POINTS];
    memset(cdf, 0, grid.count * sizeof *cdf);
    memset(grid.t, 0, grid.count * sizeof *grid.t);
    for (size_t i = 0; i < grid.count; i++) {
        const double log_t = MIN_OCTAVE * M_LN2 + step * (double)i;
        grid.t[i] = i < grid.per_octave ? exp(log_t) : 2 * grid.t[i - grid.per_octave];
        const double lower_tail = i == 0 ? log(-expm1(-step)) : 0;
        logs[i] = log_t - grid.t[i] - lower_tail;
        products[i] = 1;
    }
    DrawProbability draws = {log(step) - lgamma_r(count + 1.0, &(int){}), 0, 0};
    for (uint32_t node = 0; node < count; node++) {
        evaluate_cdf(&grid, weights[node] / undrawn_weight, cdf);
        draws.value -= log(weights[node]);
        for (size_t i = 0; i < grid.count; i++)
            products[i] *= cdf[i];
        for (size_t i = 0; node % MAX_FACTORS == MAX_FACTORS - 1 && i < grid.count; i++) {
            logs[i] += log(products[i]);
            products[i] = 1;
        }
    }
    double max_log = -INFINITY;
    double sum = 0;
    for (size_t i = 0; i < grid.count; i++)
        max_log = MAX(max_log, logs[i]);
    for (size_t i = 0; i < grid.count; i++)
        sum += products[i] *= exp(logs[i] - max_log);
    draws.value += max_log + log(sum);
    for (uint32_t node = 0; node < count; node++) {
        double slope = 0;
        evaluate_cdf(&grid, weights[node] / undrawn_weight, cdf);
        for (size_t i = 0; i < grid.count; i++)
            slope += products[i] * grid.t[i] * (1 - cdf[i]) / cdf[i];
        node_slope[node] = slope / (sum * undrawn_weight) - 1 / weights[node];
        draws.total_slope -= slope / (sum * undrawn_weight) * weights[node] / undrawn_weight;
    }
    for (uint32_t node = 0; node < count; node++)
        node_slope[node] -= draws.total_slope;
    return draws;
}
