#include "lib/analysis/stats/statistics.h"

#include <gsl/gsl_fit.h>
#include <gsl/gsl_statistics_double.h>

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static SampleSummary create_summary(double mean, double variance, size_t count)
{
    return (SampleSummary){mean, sqrt(variance), sqrt(variance / (double)count), count};
}

SampleSummary summarize_sample(double *values, size_t count)
{
    size_t defined_count = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[defined_count++] = values[i];
    if (defined_count == 0)
        return (SampleSummary){NAN, NAN, NAN, 0};
    qsort(values, defined_count, sizeof *values,
          compare_values); /* makes the sums order-independent */
    const double mean = gsl_stats_mean(values, 1, defined_count);
    const double variance =
        defined_count > 1 ? gsl_stats_variance_m(values, 1, defined_count, mean) : NAN;
    return create_summary(mean, variance, defined_count);
}

SampleSummary moments_update(RunningMoments *moments, double *values, size_t count, int32_t sign)
{
    const SampleSummary summary = summarize_sample(values, count);
    moments->nan_count += (count - summary.count) * (size_t)sign;
    for (size_t i = 0; i < summary.count; i++) {
        moments->sum += (long double)sign * values[i];
        moments->square_sum += (long double)sign * values[i] * values[i];
    }
    moments->max_square_sum = MAX(moments->max_square_sum, moments->square_sum);
    return summary;
}

bool moments_summarize(const RunningMoments *moments, size_t count, SampleSummary *summary)
{
    count -= moments->nan_count;
    const long double deviations = moments->square_sum - moments->sum * moments->sum / count;
    const double variance = (double)deviations / ((double)count - 1);
    *summary = create_summary((double)(moments->sum / count), variance, count);
    return deviations >= 1e-8 * moments->max_square_sum;
}

LineFit fit_line(const double *x, const double *y, size_t count)
{
    LineFit line = {NAN, NAN, NAN, NAN, NAN};
    if (count < 2 || gsl_stats_min(x, 1, count) == gsl_stats_max(x, 1, count))
        return line;
    double variances[3];
    double residual_square_sum = 0;
    gsl_fit_linear(x, 1, y, 1, count, &line.intercept, &line.slope, &variances[0], &variances[1],
                   &variances[2], &residual_square_sum);
    if (count > 2) {
        line.intercept_se = sqrt(variances[0]);
        line.slope_se = sqrt(variances[2]);
    }
    line.r2 = 1 - residual_square_sum / gsl_stats_tss(y, 1, count);
    return line;
}
