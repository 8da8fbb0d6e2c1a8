/*
 * The output loops that all text formats share: one line for each node or edge, assembled from
 * fixed strings and node names. They take linear time, and fail if memory runs out or a write
 * fails.
 */
#pragma once

#include "lib/base/quote.h"
#include "lib/formats/registry.h"

/* The text of each node. Zero-initialized, it formats nodes as their numbers. */
typedef struct {
    NodeNames escaped;
    uint32_t first_number;
} NodeFormat;

typedef void (*Escape)(Buffer *out, StringView name);

/* Escapes each name once, rather than once for each of its edges. */
[[nodiscard]] bool node_format_init(NodeFormat *format, const Graph *graph, Escape escape,
                                    Error *error);
void node_format_free(NodeFormat *format);

static inline void node_format_append(const NodeFormat *format, Buffer *out, uint32_t node)
{
    NameBuffer scratch;
    buffer_append_view(out, names_get(&format->escaped, node + format->first_number, &scratch));
}

/* Writes each node as `before`, `first`, `between`, `second` unless it is nullptr, `after`. */
[[nodiscard]] bool write_nodes(Output *output, const Graph *graph, const char *before,
                               const NodeFormat *first, const char *between,
                               const NodeFormat *second, const char *after, Error *error);

/* Writes each edge as `before`, its source or higher endpoint, `between`, the other, `after`. */
[[nodiscard]] bool write_edges(Output *output, const Graph *graph, const NodeFormat *format,
                               const char *before, const char *between, const char *after,
                               Error *error);
