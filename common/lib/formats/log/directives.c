#include "lib/formats/log/directives.h"

#include "lib/base/number_parse.h"

/* Like fail_at, for truncation or corruption: the message ends with the remedy. */
#define fail_corrupt(error, source, ...) \
    ((void)fail_at(error, &(source)->reader, __VA_ARGS__), salvage_append_remedy(source, error))

DirectiveKind parse_directive(const RowReader *reader, StringView *value)
{
    *value = view_from_string("");
    if (!reader->is_comment)
        return DIRECTIVE_NONE;
    const StringView key = header_split_line(reader->raw_line, value);
    if (view_equals_string(key, &EVENTS_MAGIC[1]))
        return DIRECTIVE_EVENTS;
    if (view_equals_string(key, &SNAPSHOT_MAGIC[1]))
        return DIRECTIVE_SNAPSHOT;
    if (view_equals_string(key, "end") &&
        (view_starts_with(*value, "events=") || view_starts_with(*value, "nodes=")))
        return DIRECTIVE_END;
    const bool has_count =
        view_starts_with(*value, "runs=") || view_starts_with(*value, "snapshots=");
    return view_equals_string(key, "trailer") && has_count ? DIRECTIVE_TRAILER : DIRECTIVE_NONE;
}

bool is_truncated_directive(StringView line)
{
    return line.size > 0 && line.size < sizeof SNAPSHOT_MAGIC &&
           (strncmp(line.data, EVENTS_MAGIC, line.size) == 0 ||
            strncmp(line.data, SNAPSHOT_MAGIC, line.size) == 0);
}

static StringView consume_word(StringView *rest)
{
    *rest = view_trim(*rest);
    StringView word = {rest->data, 0};
    while (word.size < rest->size && !is_blank(rest->data[word.size]))
        word.size++;
    *rest = view_skip(*rest, word.size);
    return word;
}

[[nodiscard]] static bool check_format_version(const RowReader *reader, StringView value,
                                               Error *error)
{
    int64_t version = 0;
    if (!parse_integer(consume_word(&value), &version) || version < 1)
        return fail_at(error, reader,
                       "the start line has no format version, so it is truncated or corrupt; "
                       "obtain an intact copy");
    if (version > FORMAT_VERSION)
        return fail_at(error, reader,
                       "format version %" PRId64
                       " is newer than the latest supported version (%d); upgrade sfnet",
                       version, FORMAT_VERSION);
    if (view_equals_string(consume_word(&value), "packed"))
        return fail_at(
            error, reader,
            "the packed log is truncated, or was modified as text; obtain an intact copy");
    return true;
}

StringView directive_get_field(StringView value, const char *key)
{
    while (value.size > 0) {
        StringView word = consume_word(&value);
        if (view_equals_string(view_take_token(&word, '='), key))
            return word;
    }
    return view_from_string("");
}

bool directive_get_count(StringView value, const char *key, uint64_t *count)
{
    int64_t number = 0;
    if (!parse_integer(directive_get_field(value, key), &number) || number < 0)
        return false;
    *count = (uint64_t)number;
    return true;
}

bool reject_stray_directive(const RowReader *reader, Error *error)
{
    StringView value;
    return parse_directive(reader, &value) == DIRECTIVE_NONE ||
           fail_at(error, reader,
                   "'%.*s' belongs to a log or snapshot whose first line is missing or corrupt; "
                   "obtain an intact copy, or remove the # lines with grep -v '^#'",
                   VIEW_ARGS(reader->raw_line));
}

bool read_log_line(RowReader *reader, bool *found, Error *error)
{
    if (row_reader_read_line(reader, found, error))
        return true;
    Input *input = reader->input;
    const StringView rest = input_get_window(input);
    input->is_exhausted |= input->is_at_end && !memchr(rest.data, '\n', rest.size);
    return false;
}

bool read_required_line(Source *source, const char *expected, Error *error)
{
    RowReader *reader = &source->reader;
    bool found = false;
    TRY(read_log_line(reader, &found, error));
    StringView value;
    if (found && (reader->has_line_end || parse_directive(reader, &value) == DIRECTIVE_TRAILER))
        return true;
    if (!found)
        reader->line = reader->next_line - 1;
    /* An unterminated quoted field can span lines, and so hide the rest of the run. */
    reader->input->is_exhausted =
        !found || !memchr(reader->raw_line.data, '\n', reader->raw_line.size);
    return fail_corrupt(error, source, "the input is truncated: it ends before %s", expected);
}

bool read_section_header(Source *source, RunHeader *header, const char *stop_key, Error *error)
{
    const RowReader *reader = &source->reader;
    for (StringView value;;) {
        TRY(read_required_line(source, "its #end line", error));
        if (!reader->is_comment || parse_directive(reader, &value) != DIRECTIVE_NONE ||
            (stop_key && view_equals_string(header_split_line(reader->raw_line, &value), stop_key)))
            return source_check_direction(source, header, error);
        if (!header_add_line(header, reader->raw_line, error))
            return row_reader_locate_error(reader, error);
    }
}

bool fail_missing_end(Source *source, const char *section, Error *error)
{
    return fail_corrupt(error, source, "the %s before this line is truncated: it has no #end line",
                        section);
}

bool fail_end_mismatch(const RowReader *reader, const char *section, Error *error)
{
    return fail_at(error, reader,
                   "the %s does not match its #end line, so it is corrupt or was edited; to use "
                   "an edited file, remove the # lines with grep -v '^#'",
                   section);
}

bool section_stream_read_next(SectionStream *stream, Source *source, EventConsumer *consumer,
                              bool *found, Error *error)
{
    RowReader *reader = &source->reader;
    *found = true;
    TRY(stream->may_end ? row_reader_read_line(reader, found, error)
                        : read_required_line(source, "its trailer", error));
    if (!*found)
        return true;
    StringView value;
    const DirectiveKind kind = parse_directive(reader, &value);
    if (kind == stream->start) {
        stream->section_count++;
        stream->may_end = false;
        return check_format_version(reader, value, error) &&
               stream->read_section(source, consumer, error);
    }
    if (kind == DIRECTIVE_TRAILER) {
        const uint64_t actual = stream->section_count - stream->counted_section_count;
        uint64_t stated = 0;
        if (!directive_get_count(value, stream->trailer_key, &stated) || stated != actual)
            return fail_corrupt(error, source,
                                "the trailer states '%.*s', but the actual count is %" PRIu64
                                ", so the input is truncated or corrupt",
                                VIEW_ARGS(value), actual);
        stream->counted_section_count = stream->section_count;
        stream->may_end = true;
    } else if (kind != DIRECTIVE_NONE || !reader->is_comment ||
               is_truncated_directive(reader->raw_line)) {
        return fail_corrupt(error, source,
                            "expected the start of a %s, so the input is truncated, corrupt or "
                            "concatenated with another format",
                            stream->section);
    }
    return true;
}
