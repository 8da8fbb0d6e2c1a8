/* Reads and writes METIS graphs: a header of counts, then the neighbours of nodes 1, 2, ... */
#include "lib/base/number_parse.h"
#include "lib/formats/graph_builder.h"
#include "lib/formats/list/sample.h"
#include "lib/graph/adjacency.h"

static constexpr size_t WORD_MAX_BYTES = 64;

typedef struct {
    int64_t node_count, edge_count;
    int64_t node_field_count; /* the size and weights that precede the neighbours of a node */
    bool has_edge_weights;
} MetisHeader;

static bool parse_header(const StringView *fields, size_t count, MetisHeader *header)
{
    int64_t numbers[4] = {};
    if (count < 2 || count > COUNT_OF(numbers))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!parse_integer(fields[i], &numbers[i]) || numbers[i] < 0)
            return false;
    const int64_t flags = numbers[2]; /* three digits: node sizes, node weights, edge weights */
    if (flags > 111 || flags % 10 > 1 || flags / 10 % 10 > 1 || numbers[3] > FIELDS_MAX ||
        numbers[0] >= 1'000'000'000)
        return false;
    *header = (MetisHeader){numbers[0], numbers[1],
                            flags / 100 + flags / 10 % 10 * MAX(numbers[3], 1), flags % 10 == 1};
    return true;
}

/* Reads a word, or an empty view at the end of a line. A line may exceed LINE_MAX_BYTES. */
[[nodiscard]] static bool read_word(Input *input, StringView *word, Error *error)
{
    for (;; input_skip(input, 1)) {
        TRY(input_require(input, WORD_MAX_BYTES, error));
        const StringView window = input_get_window(input);
        if (window.size > 0 && is_blank(*window.data))
            continue;
        *word = (StringView){window.data, 0};
        while (word->size < MIN(window.size, WORD_MAX_BYTES) &&
               !strchr(" \t\r\n", window.data[word->size]))
            word->size++;
        word->size += word->size == 0 && window.size > 0 && *window.data == '\0';
        input_skip(input, word->size);
        return true;
    }
}

[[nodiscard]] static bool read_neighbours(RowReader *reader, const MetisHeader *header,
                                          uint32_t node, GraphBuilder *builder, Error *error)
{
    NameBuffer scratch;
    const StringView name = format_node_number(node, &scratch);
    for (int64_t position = -header->node_field_count;; position++) {
        StringView word;
        uint32_t neighbour = 0;
        TRY(read_word(reader->input, &word, error));
        if (word.size == 0)
            return true;
        if (node > header->node_count)
            return fail_at(
                error, reader,
                "the first line declares %" PRId64
                " nodes, and this line is one more; if it is an edge list, give --format list",
                header->node_count);
        if (position < 0 || (header->has_edge_weights && position % 2 == 1))
            continue;
        if (!parse_canonical_uint32(word, &neighbour) || neighbour < 1 ||
            neighbour > header->node_count)
            return fail_at(error, reader,
                           "'%.*s' is not a node from 1 to %" PRId64
                           "; correct it, or the node count",
                           VIEW_ARGS(word), header->node_count);
        TRY(graph_builder_add_named_edge(builder, name, word, error));
    }
}

[[nodiscard]] static bool read_node_lines(RowReader *reader, const MetisHeader *header,
                                          GraphBuilder *builder, Error *error)
{
    Input *input = reader->input;
    for (uint32_t node = 1;;) {
        TRY(input_require(input, 1, error));
        if (input_get_window(input).size == 0)
            return true;
        reader->line = reader->next_line++;
        const bool is_comment = view_starts_with(input_get_window(input), "%");
        for (StringView word = {"", 1}; is_comment && word.size > 0;)
            TRY(read_word(input, &word, error));
        TRY(is_comment || read_neighbours(reader, header, node, builder, error));
        node += !is_comment && node <= header->node_count;
        const StringView window = input_get_window(input);
        input_skip(input, view_starts_with(window, "\r\n") ? 2 : MIN(window.size, 1));
    }
}

[[nodiscard]] static bool read_metis(Source *source, EventConsumer *consumer, Error *error)
{
    RowReader *reader = &source->reader;
    MetisHeader header;
    const ReadStatus status = row_reader_read_row(reader, error);
    TRY(status != READ_ERROR);
    if (status == READ_END || !parse_header(reader->fields, reader->field_count, &header))
        return fail_at(error, reader,
                       "expected METIS's counts here, NODES EDGES [FORMAT [WEIGHTS]], with under "
                       "1e9 nodes; if it is an edge list, give --format list");
    CLEANUP(graph_builder_free) GraphBuilder builder =
        graph_builder_create(source, KEYS_FROM_NAMES);
    TRY(read_node_lines(reader, &header, &builder, error));
    const uint64_t loop_count = graph_builder_count_loops(&builder);
    const uint64_t reference_count = builder.edge_count - loop_count;
    const uint64_t declared_count = (uint64_t)header.edge_count;
    if (reference_count / 2 != declared_count &&
        reference_count / 2 + loop_count != declared_count &&
        builder.edge_count / 2 != declared_count)
        return fail_at(error, reader,
                       "the first line declares %" PRId64
                       " edges, each listed twice, but the file lists %zu neighbours; it is "
                       "truncated or, if it is an edge list, give --format list",
                       header.edge_count, builder.edge_count);
    TRY(graph_builder_add_numbered_nodes(&builder, "", header.node_count,
                                         reader->line + reference_count, error) ||
        row_reader_locate_error(reader, error));
    CLEANUP(graph_free) Graph graph = {};
    TRY(graph_builder_build_graph(&builder, &graph, error));
    if (2 * graph.pair_count > reference_count)
        return fail_in_file(error, &source->reader,
                            "some edges are listed at only one of their endpoints; the file is "
                            "corrupt, or is not METIS");
    builder.dropped = (DroppedData){
        .loop_count = loop_count,
        .duplicate_count =
            (graph.is_directed ? reference_count : reference_count / 2) - graph_count_edges(&graph),
        .has_attributes = header.node_field_count > 0 || header.has_edge_weights};
    graph_builder_log_dropped(&builder);
    return consumer->consume_graph(consumer, &source->header, &graph, error);
}

[[nodiscard]] static bool write_metis(Output *output, const Graph *graph, const RunLabels *,
                                      Error *error)
{
    if (graph->is_directed)
        return fail(error,
                    "METIS cannot hold direction; write another format, or give --undirected");

    AUTO_FREE uint32_t *degree = graph_count_neighbours(graph, error);
    CLEANUP(adjacency_free) Adjacency adjacency = {};
    TRY(degree && adjacency_build(&adjacency, graph, degree, nullptr, DEGREE_TOTAL, error));
    buffer_printf(&output->pending, "%" PRIu32 " %" PRIu64 "\n", graph->node_count,
                  graph->pair_count);
    for (uint32_t node = 0; node < graph->node_count; node++) {
        char *at = buffer_reserve(&output->pending,
                                  (size_t)degree[node] * sizeof "4294967295" + NUMBER_BUFFER_SIZE);
        if (!at)
            return fail_out_of_memory(error);
        for (uint64_t e = adjacency.offsets[node]; e < adjacency.offsets[node + 1]; e++) {
            at = format_unsigned(at, adjacency.neighbours[e] + 1);
            *at++ = ' ';
        }
        at -= degree[node] > 0;
        *at++ = '\n';
        buffer_advance(&output->pending, at);
        TRY(output_flush_if_full(output, error));
    }
    return true;
}

/* True if the first listed edge is, or may be, listed at its other endpoint too. */
static bool is_first_edge_symmetric(const Sample *sample, size_t node_field_count)
{
    int64_t neighbour = 0;
    parse_integer(sample_get_cell(sample, 1, node_field_count), &neighbour);
    NameBuffer scratch;
    const StringView node_name =
        format_node_number((uint32_t)(sample->rows[1].line - sample->rows[0].line), &scratch);
    for (size_t row = 2; row < sample->row_count; row++) {
        if (sample->rows[row].line - sample->rows[0].line != (uint64_t)neighbour)
            continue;
        for (size_t column = node_field_count; column < sample_get_width(sample, row); column++)
            if (view_equals(sample_get_cell(sample, row, column), node_name))
                return true;
    }
    return !sample->is_complete &&
           (uint64_t)neighbour > sample->rows[sample->row_count - 1].line - sample->rows[0].line;
}

/* True if the sampled rows are adjacency lists that agree with the counts in the first row. */
static bool is_metis_sample(const Sample *sample)
{
    MetisHeader header;
    if (sample->row_count < 3 ||
        !parse_header(sample_get_row(sample, 0), sample->rows[0].field_count, &header) ||
        header.node_count < (int64_t)sample->row_count - 1)
        return false;
    uint64_t reference_count = 0;
    bool widths_differ = false;
    for (size_t row = 1; row < sample->row_count; row++) {
        widths_differ |= sample->rows[row].field_count != sample->rows[0].field_count;
        for (size_t column = (size_t)header.node_field_count;
             column < sample->rows[row].field_count;
             column += 1U + header.has_edge_weights, reference_count++) {
            uint32_t node = 0;
            if (!parse_canonical_uint32(sample_get_cell(sample, row, column), &node) || node < 1 ||
                node > header.node_count)
                return false;
        }
    }
    const uint64_t declared_count = 2 * (uint64_t)header.edge_count;
    return (sample->is_complete ? reference_count == declared_count
                                : reference_count < declared_count && widths_differ) &&
           is_first_edge_symmetric(sample, (size_t)header.node_field_count);
}

[[nodiscard]] static bool detect_metis(Source *source, bool *matches, Error *error)
{
    CLEANUP(sample_free) Sample sample = {};
    TRY(sample_read_rows(&sample, &source->reader, SEPARATOR_BLANKS, error));
    *matches = is_metis_sample(&sample);
    return true;
}

const Format METIS_FORMAT = {.name = "metis",
                             .title = "a METIS file",
                             .extensions = ".metis|.graph",
                             .read = read_metis,
                             .write = write_metis,
                             .is_import_only = true,
                             .loses_names = true,
                             .is_known_by_extension = true,
                             .detect_by_shape = detect_metis};
