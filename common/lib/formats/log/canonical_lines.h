/*
 * The fast path for text logs. A canonical line is an event exactly as sfnet writes it, with an
 * integer time and with nodes named by their IDs. Its event is validated like any other.
 */
#pragma once

#include "lib/events/event_builder.h"
#include "lib/io/row_reader.h"

/* Returns whether read_canonical_lines would apply a line. */
bool has_canonical_line(const RowReader *reader, const EventBuilder *builder);

/* Applies the leading canonical lines of the input window, and stores their text in `lines`. */
[[nodiscard]] bool read_canonical_lines(RowReader *reader, EventBuilder *builder, StringView *lines,
                                        Error *error);
