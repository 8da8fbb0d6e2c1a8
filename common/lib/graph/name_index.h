/*
 * Numbers names in insertion order and finds them in expected constant time, by a hash table
 * with linear probing. The index owns copies of the names. An insertion fails if memory runs out
 * or the count would exceed NODES_MAX.
 */
#pragma once

#include "lib/graph/names.h"

typedef struct NameSlot NameSlot;

/* Zero-initialized, it is empty. */
typedef struct {
    NodeNames names;
    uint32_t count;
    NameSlot *slots; /* nullptr while each name equals its number */
    size_t slot_count, used_slots;
} NameIndex;

/* Returns the latest number given to `name`, or NO_NODE. */
uint32_t name_index_find(const NameIndex *index, StringView name);

/* Gives `name`, which must not be empty, the next number, even if `name` is already present. */
[[nodiscard]] bool name_index_add(NameIndex *index, StringView name, uint32_t *number,
                                  Error *error);

/* Like name_index_add, but name_index_find may not find `name` afterwards. */
[[nodiscard]] bool name_index_append(NameIndex *index, StringView name, uint32_t *number,
                                     Error *error);

/* Finds `name`, or adds it. */
[[nodiscard]] bool name_index_intern(NameIndex *index, StringView name, uint32_t *number,
                                     Error *error);

/* Prefetches the slot that a lookup of `name` reads first. */
void name_index_prefetch(const NameIndex *index, StringView name);

static constexpr size_t NAME_PREFETCH_BATCH = 64;

/* Prefetches the slots, and the stored text, of at most NAME_PREFETCH_BATCH `names`. */
void name_index_prefetch_batch(const NameIndex *index, const StringView *names, size_t count);

void name_index_free(NameIndex *index);
