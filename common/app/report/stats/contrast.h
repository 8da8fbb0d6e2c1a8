/*
 * sfstat --observed: compares the measures of one network with those of ensembles, by z-score.
 * Holds one input table at a time, and a matrix of measures by runs.
 */
#pragma once

#include "app/report/stats/design.h"

/*
 * `observed` is COLUMN=VALUE, and each other value in COLUMN names an ensemble. `measures` is a
 * comma-separated list, or nullptr for all. Fails unless each run has exactly one row in a table.
 */
[[nodiscard]] bool contrast_write(const char *observed, const char *measures,
                                  const char *const *paths, size_t count,
                                  const StatOptions *options, Error *error);
