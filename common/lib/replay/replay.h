/*
 * Reads event logs, snapshots and graph files, and passes the graph at each checkpoint to an
 * Analyzer. Each input is read once, and a checkpoint is reported only after all of its events have
 * been read and verified. The replay fails if an input is invalid or lacks a requested time.
 */
#pragma once

#include "lib/formats/options.h"
#include "lib/replay/analyzer.h"

typedef struct {
    const char *const *paths;
    size_t path_count;
    ReadOptions reading;
    const char *at; /* the checkpoints, as for checkpoints_parse */
} ReplayOptions;

#define fail_no_network(error) fail(error, "the input has no network; give a log or a graph file")

/* The analyzer's results go to `output`, which the caller owns. */
[[nodiscard]] bool replay_inputs(const ReplayOptions *options, Analyzer *analyzer, Output *output,
                                 Error *error);
