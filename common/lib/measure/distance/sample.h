/*
 * Estimates the distances in one component by stratified sampling (Cochran 1977), either of sources
 * or of pairs. The cost is one search for each draw. Functions fail if memory runs out.
 */
#pragma once

#include "lib/measure/distance/pair_sampler.h"
#include "lib/measure/distance/search_plan.h"

/* Zero-initialized, it is empty. In a sample of pairs, each stratum is a PairClass. */
typedef struct {
    DistanceHistogram histograms[MAX_PAIR_CLASSES];
    double population[MAX_PAIR_CLASSES];   /* of sources, or of ordered pairs */
    double min_variance[MAX_PAIR_CLASSES]; /* known from the landmarks */
    size_t stratum_count;
    uint64_t size;
    bool is_pair_sample, is_directed;
    double cost;                     /* in edge visits */
    double distance_sum, pair_count; /* estimates, over connected ordered pairs */
    /* The variance of distance_sum is the sum of these two. In a directed graph, pair_count is
       uncertain too, and the variance is that of distance_sum - mean * pair_count. */
    double observed_variance, outlier_variance;
    double pair_count_variance;
} DistanceSample;

/* Replaces `sample` by one of `count` sources, which must be less than the component's size. */
[[nodiscard]] bool distance_sample_draw_sources(DistanceSample *sample, const NodeRanking *ranking,
                                                SearchPlan *plan, uint32_t count, Rng *rng,
                                                Error *error);

/* Draws sources or pairs, whichever is cheaper, or nothing if the exact result is cheaper still. */
[[nodiscard]] bool distance_sample_draw_to_error(DistanceSample *sample, const NodeRanking *ranking,
                                                 SearchPlan *plan, double relative_error, Rng *rng,
                                                 Error *error);

/* Estimates the ordered pairs that one stratum has at `distance`. */
DistanceBin distance_sample_get_bin(const DistanceSample *sample, size_t stratum, size_t distance);

/* Returns the variance to add to every bin for outcomes that the sample has not observed there. */
double distance_sample_get_bin_floor(const DistanceSample *sample);
void distance_sample_free(DistanceSample *sample);
