/*
 * The tables of sffit: power-law fits, likelihood ratio tests and growth rates. The inputs are all
 * tables, which are held in memory together, or all lists of values, which are fitted one at a
 * time. Fails on invalid input, or if there are fewer than two distinct values to fit.
 */
#pragma once

#include "app/table/table_writer.h"

typedef struct {
    bool plain, shifted, loglog, beta, compare;
    int64_t kmin, kmax; /* 0 selects the bound automatically */
    int64_t resample_count, seed;
    TableStyle style;
} FitOptions;

[[nodiscard]] bool fit_report_write(const FitOptions *options, const char *const *paths,
                                    size_t count, const char *output, Error *error);
