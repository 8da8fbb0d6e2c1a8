/* Streams non-negative integers, one per line below an optional title, into a Histogram. */
#pragma once

#include "lib/analysis/fit/histogram.h"
#include "lib/io/input.h"

/* Consumes no input. *is_list is false for an event log or a table with several columns. */
[[nodiscard]] bool detect_value_list(Input *input, bool *is_list, Error *error);

/* Adds the values to `histogram` and finishes it. Fails on a read error or an invalid line. */
[[nodiscard]] bool read_value_list(Input *input, Histogram *histogram, Error *error);
