/*
 * A sparse histogram of non-negative integers, which is the input of every fit. Adding a value
 * takes amortized O(log n) time for n distinct values, and fails if memory runs out.
 */
#pragma once

#include "lib/base/memory.h"

typedef struct {
    double value, count;
    double at_least; /* the count of this and all higher values */
    double log_sum;  /* the sum of the logarithms of those values */
    double log_value;
} Bin;

static constexpr size_t BIN_CACHE_SIZE = 256;

/* Zero-initialized, it is empty. */
typedef struct {
    Bin *bins;
    size_t bin_count, capacity;
    double zero_count; /* excluded from the bins and the fits, but part of the total of P(k) */
    uint32_t cache[BIN_CACHE_SIZE]; /* by the low bits of a value: the bin that may hold it */
} Histogram;

/* Values may repeat and come in any order. Call histogram_finish before reading the bins. */
[[nodiscard]] bool histogram_add(Histogram *histogram, double value, double count, Error *error);

/* Sorts and merges the bins, and fills in their sums. */
void histogram_finish(Histogram *histogram);

/* Returns the index of the first bin with at least this `value`, or the number of bins. */
size_t histogram_find(const Histogram *histogram, double value);
void histogram_free(Histogram *histogram);
