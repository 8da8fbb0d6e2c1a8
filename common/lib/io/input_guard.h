/* Prevents a tool from overwriting one of its inputs under any name. The state is process-wide. */
#pragma once

#include "lib/base/error.h"

/* Protects `path` ("-" is standard input) if it is a regular file. Not thread-safe. */
[[nodiscard]] bool protect_input(const char *path, Error *error);

/* Permits the atomic replacement of `path`, for a tool whose output preserves all of its input. */
void allow_input_rewrite(const char *path);

/* Fails with a usage error if `path` (nullptr is standard output) is a protected file. */
[[nodiscard]] bool check_not_input(const char *path, bool is_atomic, Error *error);
