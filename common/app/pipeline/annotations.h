/*
 * The keys of a pipeline file that only the report uses: title, description, captions and verdicts.
 * Captions point into the study's YamlTree. An error cites the file, line and column.
 */
#pragma once

#include "app/pipeline/plan.h"

/* Validates those keys, and sets `caption` and `is_verdict` in the targets of `study`. */
[[nodiscard]] bool annotations_read(const Study *study, Error *error);
