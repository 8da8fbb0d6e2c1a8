/*
 * The default table of sfstat: the mean, standard deviation and standard error over runs, in
 * O(n log n) time per measure for n rows. Fails if a measure is not numeric or a run occurs twice.
 */
#pragma once

#include "app/report/stats/design.h"
#include "lib/analysis/stats/statistics.h"

[[nodiscard]] bool average_write(const Table *table, const StatOptions *options, Error *error);

/* Summarizes `column` over the rows in `series` that have the same keys as `row`. */
[[nodiscard]] bool average_get_cell(const Table *table, const Design *design, RowList series,
                                    size_t row, size_t column, SampleSummary *summary,
                                    Error *error);
