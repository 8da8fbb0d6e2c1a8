/*
 * Reads the packed encoding, one run at a time, and verifies the checksum of each frame before it
 * delivers the frame's events. A message names the byte offset of the corruption.
 */
#pragma once

#include "lib/events/consumer.h"
#include "lib/formats/source.h"

/* The input must be at the first line of a run. `run_index` is used only in messages. */
[[nodiscard]] bool packed_read_run(Source *source, EventConsumer *consumer, uint64_t run_index,
                                   Error *error);

/* The input must be at a trailer. Fails unless the trailer states `run_count`. */
[[nodiscard]] bool packed_read_trailer(Source *source, uint64_t run_count, Error *error);
