/* Recovers the valid prefix of a truncated or corrupt input, for sfcat --salvage. */
#pragma once

#include "lib/formats/registry.h"

/* A reader's report on the events that it delivers. Zero-initialized, nothing is verified. */
typedef struct {
    bool is_verified; /* a checksum has confirmed the events that are being delivered */
    bool has_lost_time;
    int64_t lost_time; /* the time of the first event that truncation has removed */
} SalvageState;

/*
 * Reads `source` in its format, and delivers only the complete steps that a checksum confirms or
 * that precede a truncation. At the first corruption, ends the open run and logs a note. Fails if
 * nothing can be delivered. Buffers the unverified events, which may be an entire text run.
 */
[[nodiscard]] bool salvage_read(Source *source, EventConsumer *consumer, Error *error);

/* Appends the remedy for corruption, with --salvage unless it is in use. Returns false. */
[[nodiscard]] bool salvage_append_remedy(const Source *source, Error *error);
