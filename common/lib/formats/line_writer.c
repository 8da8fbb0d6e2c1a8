#include "lib/formats/line_writer.h"

static constexpr size_t PREFETCH_DISTANCE = 16;
static constexpr size_t FIXED_COPY_BYTES = 48;

bool node_format_init(NodeFormat *format, const Graph *graph, Escape escape, Error *error)
{
    *format = (NodeFormat){};
    CLEANUP(buffer_free) Buffer escaped = {};
    for (uint32_t node = 0; node < graph->names.count; node++) {
        NameBuffer scratch;
        escaped.size = 0;
        escape(&escaped, names_get(&graph->names, node, &scratch));
        TRY(buffer_check(&escaped, error) &&
            names_set(&format->escaped, node, buffer_get_view(&escaped), error));
    }
    return true;
}

void node_format_free(NodeFormat *format)
{
    names_free(&format->escaped);
}

/* A fixed-size copy is inlined. `out` and `text` must have FIXED_COPY_BYTES of capacity. */
static char *copy_text(char *out, const Buffer *text)
{
    if (text->size > FIXED_COPY_BYTES)
        return mempcpy(out, text->data, text->size);
    memcpy(out, text->data, FIXED_COPY_BYTES);
    return out + text->size;
}

/* Prefetches the name of a later neighbour in two stages: first its offset, then its text. */
ALWAYS_INLINE void prefetch_name(const NodeNames *names, const uint32_t *neighbours)
{
    const uint32_t near = neighbours[PREFETCH_DISTANCE];
    const uint32_t far = neighbours[2 * PREFETCH_DISTANCE];
    if (MAX(near, far) < names->count) {
        prefetch(&names->end_offsets[far]);
        prefetch(&names->text.data[names->end_offsets[near] - 1]);
    }
}

bool write_edges(Output *output, const Graph *graph, const NodeFormat *format, const char *before,
                 const char *between, const char *after, Error *error)
{
    const NodeNames *names = &format->escaped;
    CLEANUP(buffer_free) Buffer prefix = {};
    CLEANUP(buffer_free) Buffer suffix = {};
    if (!buffer_reserve(&prefix, FIXED_COPY_BYTES) || !buffer_reserve(&suffix, FIXED_COPY_BYTES))
        return fail_out_of_memory(error);
    buffer_append_string(&prefix, before);
    buffer_append_string(&suffix, after);
    TRY(buffer_check(&suffix, error));
    const size_t before_size = prefix.size;
    const StringView middle = view_from_string(between);
    for (uint32_t u = 0; u < graph->node_count; u++) {
        prefix.size = before_size;
        node_format_append(format, &prefix, u);
        buffer_append_view(&prefix, middle);
        for (uint64_t half_edge = graph->offsets[u]; half_edge < graph->offsets[u + 1];
             half_edge++) {
            const uint32_t v = graph->neighbours[half_edge];
            if (graph_get_directions(graph, half_edge) & ARC_TO_HIGHER) {
                buffer_append(&output->pending, prefix.data, before_size);
                node_format_append(format, &output->pending, v);
                buffer_append_view(&output->pending, middle);
                node_format_append(format, &output->pending, u);
                buffer_append_view(&output->pending, buffer_get_view(&suffix));
                TRY(output_flush_if_full(output, error));
            }
            if (!(graph_get_directions(graph, half_edge) & ARC_TO_LOWER))
                continue;

            NameBuffer scratch;
            const StringView name =
                v < names->count ? names_get(names, v, &scratch) : (StringView){};
            char *at =
                buffer_reserve(&output->pending, prefix.size + name.size + 4 * FIXED_COPY_BYTES);
            if (!at || prefix.failed)
                return fail_out_of_memory(error);
            at = copy_text(at, &prefix);
            at = name.size ? mempcpy(at, name.data, name.size)
                           : format_unsigned(at, v + format->first_number);
            buffer_advance(&output->pending, copy_text(at, &suffix));
            prefetch_name(names, &graph->neighbours[half_edge]);
            TRY(output_flush_if_full(output, error));
        }
    }
    return true;
}

bool write_nodes(Output *output, const Graph *graph, const char *before, const NodeFormat *first,
                 const char *between, const NodeFormat *second, const char *after, Error *error)
{
    const StringView literals[] = {view_from_string(before), view_from_string(between),
                                   view_from_string(after)};
    for (uint32_t node = 0; node < graph->node_count; node++) {
        buffer_append_view(&output->pending, literals[0]);
        node_format_append(first, &output->pending, node);
        buffer_append_view(&output->pending, literals[1]);
        if (second)
            node_format_append(second, &output->pending, node);
        buffer_append_view(&output->pending, literals[2]);
        TRY(output_flush_if_full(output, error));
    }
    return true;
}
