/*
 * Runs the outdated shards and targets of a plan, one job per thread. The output directory must be
 * open. The first failure stops all jobs. After an interrupt, the functions return false, and the
 * caller must call interrupt_resume.
 */
#pragma once

#include "app/pipeline/plan.h"

/*
 * Sets `needs_rebuild` on each chain, and returns the number of pending shards. It verifies and
 * counts only the shards whose index is `task` modulo `task_count`.
 */
size_t plan_mark_outdated(Plan *plan, size_t task, size_t task_count);

/* Runs the shards of level 0 whose index is `task` modulo `task_count`. */
[[nodiscard]] bool execute_shards(Plan *plan, size_t task, size_t task_count, Error *error);

/* Builds the targets and runs the shards of higher levels. Call it after execute_shards. */
[[nodiscard]] bool execute_targets(Plan *plan, Error *error);
