/*
 * sfstat --expect: tests measured values against the expectations in a YAML file; see sfstat(1).
 * Each expectation scans every table. An invalid or ambiguous expectation is a usage error.
 */
#pragma once

#include "app/report/stats/design.h"

/* The tables at `table_paths` may be of different kinds. */
[[nodiscard]] bool expectations_write(const char *path, const char *const *table_paths,
                                      size_t count, const StatOptions *options, Error *error);

/* Validates the file at `path` without reading any table. */
[[nodiscard]] bool expectations_validate(const char *path, Error *error);
