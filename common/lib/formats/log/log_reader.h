/*
 * Reads event logs (LOG_FORMAT), in linear time. Text is validated in full, which needs memory for
 * the entire graph. A message names the line or byte offset of the error.
 */
#pragma once

#include "lib/events/consumer.h"
#include "lib/io/row_reader.h"

/* Reads one run of text events that has no header, #end line or trailer. */
[[nodiscard]] bool read_headerless_log(RowReader *reader, const RunHeader *header,
                                       EventConsumer *consumer, Error *error);

/* Returns whether `fields` have the form of an event in a text log. */
bool is_event_row(const StringView *fields, size_t count);
