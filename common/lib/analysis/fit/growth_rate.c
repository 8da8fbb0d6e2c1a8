#include "lib/analysis/fit/growth_rate.h"

#include "lib/analysis/stats/statistics.h"
#include "lib/base/memory.h"

static bool is_complete(const double *trajectory, size_t time_count)
{
    for (size_t t = 0; t < time_count; t++)
        if (isnan(trajectory[t]))
            return false;
    return true;
}

/* Fits `sums` minus the `excluded` trajectory, which may be nullptr. Overwrites `scratch`. */
static double fit_slope(const DegreeMatrix *matrix, const double *sums, const double *excluded,
                        double *scratch)
{
    for (size_t t = 0; t < matrix->time_count; t++)
        scratch[t] = log(sums[t] - (excluded ? excluded[t] : 0));
    return fit_line(matrix->log_sizes, scratch, matrix->time_count).slope;
}

/*
 * The expected degree of a hub is linear in its earlier degree, with the slope (N2 / N1)^beta. Each
 * hub has the weight 1 / degree. The HC3 sandwich error is valid even if those weights are wrong.
 */
static void add_interval(const DegreeMatrix *matrix, size_t earlier, size_t later, double kmin,
                         GrowthRate *sums)
{
    const size_t time_count = matrix->time_count;
    const double *end = matrix->degrees + matrix->node_count * time_count;
    double weight = 0; /* the sum of the weights; x is the earlier and y the later degree */
    double x = 0;
    double y = 0;
    size_t hub_count = 0;
    for (const double *trajectory = matrix->degrees; trajectory < end; trajectory += time_count) {
        if (trajectory[earlier] >= kmin && !isnan(trajectory[later])) {
            weight += 1 / trajectory[earlier];
            x += trajectory[earlier];
            y += trajectory[later] / trajectory[earlier];
            hub_count++;
        }
    }
    const double mean_x = (double)hub_count / weight;
    const double mean_y = y / weight;
    const double xx = x - mean_x * (double)hub_count;
    double xy = 0;
    for (const double *trajectory = matrix->degrees; trajectory < end; trajectory += time_count)
        if (trajectory[earlier] >= kmin && !isnan(trajectory[later]))
            xy += (1 - mean_x / trajectory[earlier]) * (trajectory[later] - mean_y);
    double residual_sum = 0;
    for (const double *trajectory = matrix->degrees; trajectory < end; trajectory += time_count) {
        const double k = trajectory[earlier];
        const double residual = trajectory[later] - mean_y - xy / xx * (k - mean_x);
        const double leverage = (1 / weight + (k - mean_x) * (k - mean_x) / xx) / k;
        if (k >= kmin && !isnan(residual))
            residual_sum += pow((1 - mean_x / k) * residual / (1 - leverage), 2);
    }
    sums->beta += hub_count > 2 && xx > 1e-9 * x ? log(xy / xx) : NAN;
    sums->error += residual_sum / (xy * xy);
    sums->node_count = MAX(sums->node_count, hub_count);
}

/* Combines the intervals between consecutive network sizes. */
static void fit_hubs(GrowthRate *rate, const DegreeMatrix *matrix, double kmin)
{
    const double *sizes = matrix->log_sizes;
    double log_size_range = 0;
    for (size_t t = 1; t < matrix->time_count; t++) {
        const bool is_ascending = sizes[t] > sizes[t - 1];
        if (sizes[t] != sizes[t - 1])
            add_interval(matrix, t - is_ascending, t - !is_ascending, kmin, rate);
        log_size_range += fabs(sizes[t] - sizes[t - 1]);
    }
    rate->beta /= log_size_range;
    rate->error = isnan(rate->beta) ? NAN : sqrt(rate->error) / log_size_range;
}

bool growth_rate_fit(GrowthRate *rate, const DegreeMatrix *matrix, double kmin, Error *error)
{
    const size_t time_count = matrix->time_count;
    const double *end = matrix->degrees + matrix->node_count * time_count;
    *rate = (GrowthRate){};
    for (const double *trajectory = matrix->degrees; trajectory < end; trajectory += time_count)
        rate->has_removed_nodes |= isnan(trajectory[matrix->last_time]);
    if (kmin > 0) {
        fit_hubs(rate, matrix, kmin);
        return true;
    }
    AUTO_FREE double *sums = nullptr;
    TRY(ALLOCATE_ZEROED(sums, 2 * time_count + matrix->node_count, error));
    double *scratch = sums + time_count;
    double *slopes = scratch + time_count;
    for (const double *trajectory = matrix->degrees; trajectory < end; trajectory += time_count)
        if (is_complete(trajectory, time_count))
            for (size_t t = 0; t < time_count; t++)
                sums[t] += trajectory[t];
    for (const double *trajectory = matrix->degrees; trajectory < end; trajectory += time_count)
        if (is_complete(trajectory, time_count))
            slopes[rate->node_count++] = fit_slope(matrix, sums, trajectory, scratch);
    rate->beta = fit_slope(matrix, sums, nullptr, scratch);
    rate->error = summarize_sample(slopes, rate->node_count).se * ((double)rate->node_count - 1);
    return true;
}
