/*
 * The set of nodes that the current step has selected as targets: a hash set with linear probing
 * and constant-time clearing. The set owns its slots, and only target_set_init can fail.
 */
#pragma once

#include "lib/base/memory.h"

/* A slot holds an epoch in its high half and a node in its low half. Older epochs are empty. */
typedef struct {
    uint64_t *slots;
    uint64_t epoch;
    uint32_t shift, mask;
} TargetSet;

/* Call target_set_clear before the first insertion. */
[[nodiscard]] static inline bool target_set_init(TargetSet *set, uint32_t max_count, Error *error)
{
    /* The low load factor makes collisions, and therefore mispredicted branches, rare. */
    const uint32_t bits = MIN(31, get_bit_width(max_count + MAX(7 * (uint64_t)max_count, 500)));
    *set = (TargetSet){.shift = 32 - bits, .mask = (UINT32_C(1) << bits) - 1};
    return ALLOCATE_ZEROED(set->slots, (size_t)1 << bits, error);
}

static inline void target_set_clear(TargetSet *set)
{
    set->epoch += UINT64_C(1) << 32;
}

static inline uint64_t *target_set_find_slot(const TargetSet *set, uint32_t node)
{
    uint32_t index = node * 0x9e3779b1 >> set->shift;
    while (UNLIKELY(set->slots[index] >= set->epoch) && set->slots[index] != (set->epoch | node))
        index = (index + 1) & set->mask;
    return &set->slots[index];
}

static inline bool target_set_contains(const TargetSet *set, uint32_t node)
{
    return *target_set_find_slot(set, node) >= set->epoch;
}

/* Returns false if `node` was already a member. */
static inline bool target_set_insert(const TargetSet *set, uint32_t node)
{
    uint64_t *slot = target_set_find_slot(set, node);
    const bool is_new = *slot < set->epoch;
    *slot = set->epoch | node;
    return is_new;
}

static inline void target_set_free(TargetSet *set)
{
    free(set->slots);
}
