/*
 * Writes the snapshots of a replay in a file format. A format that can store events receives entire
 * runs, unless checkpoints or a subgraph are given. Files are replaced only if all are complete.
 */
#pragma once

#include "lib/formats/registry.h"
#include "lib/measure/component/subgraph.h"
#include "lib/replay/replay.h"

/* A null `path` is standard output. If `path` contains {run}, {time} or {seed}, each snapshot has
 * its own file. Unless `subgraph` is nullptr, only that part of each snapshot is written. */
[[nodiscard]] bool snapshots_write(const ReplayOptions *options, const Format *format,
                                   const char *path, const SubgraphOptions *subgraph, Error *error);
