/*
 * Seeded random numbers that are the same on every machine. The generator is a counter passed
 * through the SplitMix64 mixer (Steele, Lea and Flood 2014), with a second key between its rounds
 * so that two streams are never shifted copies of one another. Only integer and correctly rounded
 * arithmetic is used.
 */
#pragma once

#include "lib/base/error.h"

/* Every seed is exactly representable as a double. */
static constexpr int64_t SEED_MAX = (INT64_C(1) << 53) - 1;

/* The counter's increment per draw. Adding a multiple of it skips ahead in a stream. */
static constexpr uint64_t RNG_INCREMENT = 0x9e3779b97f4a7c15;

typedef struct {
    uint64_t counter, key;
} Rng;

static inline uint64_t rng_next(Rng *rng)
{
    uint64_t z = rng->counter += RNG_INCREMENT;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9 + rng->key;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* Returns a stream that is independent of the later output of `parent`. */
static inline Rng rng_split(Rng *parent)
{
    const uint64_t counter = rng_next(parent);
    return (Rng){counter, rng_next(parent)};
}

/* Returns the stream that depends only on `seed` and `index`. */
static inline Rng rng_create_stream(uint64_t seed, uint64_t index)
{
    Rng seed_rng = {seed, 0};
    Rng index_rng = {index, 1};
    seed_rng = rng_split(&seed_rng);
    seed_rng.key += rng_next(&index_rng);
    seed_rng.counter += rng_next(&index_rng);
    return rng_split(&seed_rng);
}

/* Maps `bits` to [0, range). Returns false if they must be rejected to avoid bias (Lemire 2019). */
static inline bool rng_scale_bits(uint64_t bits, uint64_t range, uint64_t *value)
{
    const Uint128 product = (Uint128)bits * range;
    *value = (uint64_t)(product >> 64);
    return !UNLIKELY((uint64_t)product < range) || (uint64_t)product >= -range % range;
}

/* Returns an exactly uniform integer in [0, range). Requires `range` >= 1. */
static inline uint64_t rng_draw_below(Rng *rng, uint64_t range)
{
    uint64_t value = 0;
    while (!rng_scale_bits(rng_next(rng), range, &value))
        continue;
    return value;
}

/* Returns a uniform multiple of 2^-53 in [0, 1). */
static inline double rng_draw_unit(Rng *rng)
{
    return (double)(int64_t)(rng_next(rng) >> 11) * 0x1p-53;
}

/* Returns true with probability numerator / denominator. */
static inline bool rng_draw_bernoulli(Rng *rng, double numerator, double denominator)
{
    return rng_draw_unit(rng) * denominator < numerator;
}

/* Rounds `mean` stochastically, without bias. An integer `mean` consumes no random number. */
static inline uint64_t rng_round(Rng *rng, double mean)
{
    const int64_t integer = (int64_t)mean;
    const double fraction = mean - (double)integer;
    return (uint64_t)integer + (fraction > 0 && rng_draw_bernoulli(rng, fraction, 1));
}

/*
 * Draws an index in proportion to its weight, in O(count). The sum of `weights` must be positive.
 */
size_t rng_draw_weighted(Rng *rng, const double *weights, size_t count);

/* Draws a seed in [0, SEED_MAX] from the operating system's entropy source. */
[[nodiscard]] bool rng_generate_seed(int64_t *seed, Error *error);
