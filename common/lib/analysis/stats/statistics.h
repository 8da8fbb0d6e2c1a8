/* Sample statistics and least squares on arrays that the caller owns. Nothing here can fail. */
#pragma once

#include "lib/base/common.h"

typedef struct {
    double mean, sd, se; /* `sd` and `se` are NAN for a single value */
    size_t count;
} SampleSummary;

/* Ignores NAN, and sorts the other values to the front of `values`. Takes O(n log n) time. */
SampleSummary summarize_sample(double *values, size_t count);

/* Sums over a sample whose values are added and removed. Zero-initialized, it is empty. */
typedef struct {
    long double sum, square_sum;
    long double max_square_sum; /* bounds the accumulated rounding error */
    size_t nan_count;
} RunningMoments;

/*
 * Adds (`sign` 1) or removes (-1) `values` in sorted order, so that their given order has no
 * effect. Returns summarize_sample(values, count).
 */
SampleSummary moments_update(RunningMoments *moments, double *values, size_t count, int32_t sign);

/*
 * Summarizes a sample of `count` values in O(1) time; those never added are 0. Returns whether
 * *summary is accurate, which it is not after catastrophic cancellation.
 */
bool moments_summarize(const RunningMoments *moments, size_t count, SampleSummary *summary);

typedef struct {
    double slope, slope_se, intercept, intercept_se, r2;
} LineFit;

/* Ordinary least squares with independent errors. Every field is NAN unless `x` varies. */
LineFit fit_line(const double *x, const double *y, size_t count);
