/* Loads the only snapshot of a replay, without copying it. */
#pragma once

#include "lib/replay/replay.h"

/* Fails unless there is exactly one snapshot; if there are several, `remedy` ends the message.
 * Appends the network label to `network`, which may be nullptr. The caller frees `graph`. */
[[nodiscard]] bool capture_graph(const ReplayOptions *options, const char *remedy, Graph *graph,
                                 Buffer *network, Error *error);
