/* Reads and writes Matrix Market coordinate files. Each entry is an edge, whatever its value. */
#include "lib/base/number_parse.h"
#include "lib/formats/edge_scanner.h"
#include "lib/formats/line_writer.h"
#include "lib/formats/list/sample.h"

static StringView find_banner(const Source *source)
{
    for (StringView rest = buffer_get_view(&source->comments); rest.size > 0;) {
        StringView line = view_take_token(&rest, '\n');
        while (view_starts_with(line, "%"))
            line = view_trim(view_skip(line, 1));
        if (view_starts_with_nocase(line, "MatrixMarket"))
            return line;
    }
    return view_from_string("");
}

static bool is_matrix_market(Source *source, StringView)
{
    return find_banner(source).size > 0;
}

static bool has_word(StringView banner, const char *word)
{
    for (; banner.size > 0; banner = view_skip(banner, 1))
        if (view_starts_with_nocase(banner, word))
            return true;
    return false;
}

[[nodiscard]] static bool check_entry(const RowReader *reader, const int64_t *size, Edge entry,
                                      Error *error)
{
    const bool is_row_valid = entry.u >= 1 && entry.u <= size[0];
    return (is_row_valid && entry.v >= 1 && entry.v <= size[1]) ||
           fail_at(error, reader,
                   "the index '%" PRIu32 "' is not from 1 to %" PRId64
                   ", as the size line says; correct the entry or the size",
                   is_row_valid ? entry.v : entry.u, size[is_row_valid]);
}

/* The rows and columns of a non-square matrix are different nodes, prefixed with L and R. */
[[nodiscard]] static bool read_entries(RowReader *reader, const int64_t *size,
                                       GraphBuilder *builder, Error *error)
{
    const bool is_square = size[0] == size[1];
    ReadStatus status;
    while ((status = row_reader_read_row(reader, error)) == READ_OK) {
        const StringView *fields = reader->fields;
        Edge entry;
        if (reader->field_count < 2 || !parse_canonical_uint32(fields[0], &entry.u) ||
            !parse_canonical_uint32(fields[1], &entry.v))
            return fail_at(error, reader, "'%.*s' is not an entry; write ROW COLUMN [VALUE]",
                           VIEW_ARGS(reader->raw_line));
        TRY(check_entry(reader, size, entry, error));
        TRY(graph_builder_intern_prefixed(builder, is_square ? "" : "L", fields[0], &entry.u,
                                          error));
        TRY(graph_builder_intern_prefixed(builder, is_square ? "" : "R", fields[1], &entry.v,
                                          error));
        TRY(graph_builder_add_edge(builder, entry.u, entry.v, error));
        size_t unchecked = builder->edge_count;
        TRY(!is_square || scan_numeric_edges(builder, ANY_FIELD_COUNT, error));
        for (reader->line++; unchecked < builder->edge_count; reader->line++)
            TRY(check_entry(reader, size, builder->edges[unchecked++], error));
    }
    return status == READ_END;
}

[[nodiscard]] static bool read_matrix_market(Source *source, EventConsumer *consumer, Error *error)
{
    RowReader *reader = &source->reader;
    const StringView banner = find_banner(source);
    CLEANUP(sample_free) Sample sample = {};
    CLEANUP(graph_builder_free) GraphBuilder builder =
        graph_builder_create(source, KEYS_FROM_NAMES);
    int64_t size[3] = {};
    if (has_word(banner, "array"))
        return fail(
            error,
            "%s:1: only Matrix Market's coordinate form is read; save the matrix as a sparse one",
            source->input.name);
    TRY(sample_split_rows(&sample, reader, source->options->separator, error));
    const ReadStatus status = row_reader_read_row(reader, error);
    TRY(status != READ_ERROR);
    bool has_size = status == READ_OK && reader->field_count == COUNT_OF(size);
    for (size_t i = 0; has_size && i < COUNT_OF(size); i++)
        has_size = parse_integer(reader->fields[i], &size[i]) && size[i] >= 0;
    if (!has_size)
        return fail_at(error, reader, "expected the matrix's size here: ROWS COLUMNS ENTRIES");
    const uint64_t size_line = reader->line;
    TRY(read_entries(reader, size, &builder, error));
    reader->line = size_line;
    if (builder.edge_count != (uint64_t)size[2])
        return fail_at(error, reader,
                       "the size line declares %" PRId64
                       " entries, but the file has %zu; it is truncated or was edited",
                       size[2], builder.edge_count);
    const bool is_square = size[0] == size[1];
    const uint64_t reference_count = 2 * builder.edge_count;
    if (!graph_builder_add_numbered_nodes(&builder, is_square ? "" : "L", size[0], reference_count,
                                          error) ||
        !graph_builder_add_numbered_nodes(&builder, "R", is_square ? 0 : size[1], reference_count,
                                          error))
        return row_reader_locate_error(reader, error);
    builder.dropped.has_attributes = !has_word(banner, "pattern");
    TRY(graph_builder_set_directed(&builder, 0, has_word(banner, "general"), error));
    return graph_builder_finish(&builder, consumer, error);
}

[[nodiscard]] static bool write_matrix_market(Output *output, const Graph *graph, const RunLabels *,
                                              Error *error)
{
    buffer_printf(&output->pending,
                  "%%%%MatrixMarket matrix coordinate pattern %s\n%" PRIu32 " %" PRIu32 " %" PRIu64
                  "\n",
                  graph->is_directed ? "general" : "symmetric", graph->node_count,
                  graph->node_count, graph_count_edges(graph));
    return write_edges(output, graph, &(NodeFormat){.first_number = 1}, "", " ", "\n", error);
}

const Format MTX_FORMAT = {.name = "mtx",
                           .title = "a Matrix Market file",
                           .extensions = ".mtx",
                           .read = read_matrix_market,
                           .write = write_matrix_market,
                           .has_signature = is_matrix_market,
                           .loses_names = true};
