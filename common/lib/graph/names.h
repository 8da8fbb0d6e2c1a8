/*
 * The names of nodes 0, 1, 2, ..., in one buffer that NodeNames owns. Nothing is stored while
 * each name equals its node's index. Access takes constant time. Except for validate_name,
 * functions fail only if memory runs out.
 */
#pragma once

#include "lib/base/buffer.h"

static constexpr int NAME_MAX_BYTES = 1024;

static constexpr uint32_t NO_NODE = UINT32_MAX;
static constexpr uint32_t NODES_MAX = UINT32_MAX - 1;

/* A node whose index is `count` or higher is named by that index. */
typedef struct {
    Buffer text;
    uint64_t *end_offsets; /* name i is text[end_offsets[i - 1], end_offsets[i]) */
    size_t count, capacity;
} NodeNames;

/* Storage for a name that names_get formats from an index. */
typedef struct {
    char digits[NUMBER_BUFFER_SIZE];
} NameBuffer;

static inline bool names_are_numbers(const NodeNames *names)
{
    return names->count == 0;
}

static inline StringView names_get(const NodeNames *names, uint32_t node, NameBuffer *scratch)
{
    if (node >= names->count)
        return (StringView){scratch->digits,
                            (size_t)(format_unsigned(scratch->digits, node) - scratch->digits)};
    const uint64_t start = node ? names->end_offsets[node - 1] : 0;
    return (StringView){names->text.data + start, names->end_offsets[node] - start};
}

/* Sets the name of `node`, which must be higher than every node named so far. */
[[nodiscard]] bool names_set(NodeNames *names, uint32_t node, StringView name, Error *error);

/* Fails unless `name` is printable UTF-8 of 1 to NAME_MAX_BYTES bytes. */
[[nodiscard]] bool validate_name(StringView name, Error *error);

/* Orders integers first, by value, and then other names by their bytes. Returns a sign like
 * strcmp. */
int32_t compare_node_names(StringView a, StringView b);

/* Returns the nodes 0 to count - 1 sorted by name, in an array that the caller frees. */
[[nodiscard]] uint32_t *names_sort_nodes(const NodeNames *names, uint32_t count, Error *error);

[[nodiscard]] bool names_copy(NodeNames *copy, const NodeNames *names, Error *error);
void names_free(NodeNames *names);
