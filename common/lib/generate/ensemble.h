/*
 * Grows the runs of an ensemble in parallel and writes them, in order, as one event log. The bytes
 * do not depend on the thread count. Runs are serialized if memory cannot hold one per thread.
 */
#pragma once

#include "lib/formats/log/log_writer.h"
#include "lib/generate/parameters.h"

typedef struct {
    const Parameters *parameters; /* borrowed */
    int64_t seed, first_run, run_count;
    Encoding encoding;
} Ensemble;

/* Writes all runs and the log trailer. Fails before any output if one run exceeds the memory. */
[[nodiscard]] bool ensemble_write(const Ensemble *ensemble, Output *output, Error *error);
