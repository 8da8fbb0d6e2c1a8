/*
 * The `#` lines that give text logs and snapshot files their structure. Both are streams of
 * sections (runs or snapshots): a start line, a header, rows and an #end line. A #trailer line
 * counts the sections before it, so that truncation is always detected. Messages name the line.
 */
#pragma once

#include "lib/events/consumer.h"
#include "lib/formats/source.h"

typedef enum : uint8_t {
    DIRECTIVE_NONE,
    DIRECTIVE_EVENTS,
    DIRECTIVE_SNAPSHOT,
    DIRECTIVE_END,
    DIRECTIVE_TRAILER
} DirectiveKind;

/* Classifies the current row, and stores the text after the directive's name in `value`. */
DirectiveKind parse_directive(const RowReader *reader, StringView *value);

/* Returns whether `line` is a non-empty prefix of EVENTS_MAGIC or SNAPSHOT_MAGIC. */
bool is_truncated_directive(StringView line);

/* These find `key=...` in the value of a directive. They return empty or false if it is absent. */
StringView directive_get_field(StringView value, const char *key);
bool directive_get_count(StringView value, const char *key, uint64_t *count);

/* Fails if the current row is a directive. For a file that has no start line. */
[[nodiscard]] bool reject_stray_directive(const RowReader *reader, Error *error);

/* Like row_reader_read_line, but a failure in an unterminated last line counts as truncation. */
[[nodiscard]] bool read_log_line(RowReader *reader, bool *found, Error *error);

/* Reads a complete row. If the input ends first, the message says that it lacks `expected`. */
[[nodiscard]] bool read_required_line(Source *source, const char *expected, Error *error);

/*
 * Reads the header lines after a start line, and checks the direction of the section. Stops at a
 * data row, a directive or the key `stop_key` (may be nullptr), which becomes the current row.
 */
[[nodiscard]] bool read_section_header(Source *source, RunHeader *header, const char *stop_key,
                                       Error *error);

/* These report a section, "run" or "snapshot", whose #end line is missing or does not match. */
[[nodiscard]] bool fail_missing_end(Source *source, const char *section, Error *error);
[[nodiscard]] bool fail_end_mismatch(const RowReader *reader, const char *section, Error *error);

typedef struct {
    const char *section;     /* "run" or "snapshot" */
    const char *trailer_key; /* "runs" or "snapshots" */
    DirectiveKind start;
    bool (*read_section)(Source *source, EventConsumer *consumer, Error *error);
    uint64_t section_count;
    uint64_t counted_section_count; /* the sections that a trailer has confirmed */
    bool may_end;                   /* no trailer is outstanding */
} SectionStream;

/* Reads one section, trailer or comment. `found` is false at a valid end of the input. */
[[nodiscard]] bool section_stream_read_next(SectionStream *stream, Source *source,
                                            EventConsumer *consumer, bool *found, Error *error);
