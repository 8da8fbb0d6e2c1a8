/*
 * Loads and validates a pipeline file and the files that it includes. The Plan owns the result, and
 * must be freed even after a failure. An error cites the file, line and column. Loading reads every
 * input file once and starts one process for each stage and each case, but writes nothing.
 */
#pragma once

#include "app/pipeline/plan.h"

/* `overrides` are KEY=VALUE, as for --set. The runs of a case form at most `max_block_count`
 * shards. */
[[nodiscard]] bool plan_load(Plan *plan, const char *path, const StringList *overrides,
                             int64_t max_block_count, Error *error);
