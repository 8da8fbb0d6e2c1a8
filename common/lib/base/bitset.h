/* Sets of small integers as arrays of 64-bit words. The caller owns the array and checks bounds. */
#pragma once

#include "lib/base/common.h"

static inline size_t bitset_count_words(size_t member_count)
{
    return member_count / 64 + 1;
}

static inline uint64_t bitset_get_mask(size_t member)
{
    return UINT64_C(1) << member % 64;
}

static inline bool bitset_contains(const uint64_t *set, size_t member)
{
    return set[member / 64] >> member % 64 & 1;
}

static inline void bitset_add(uint64_t *set, size_t member)
{
    set[member / 64] |= bitset_get_mask(member);
}

static inline void bitset_remove(uint64_t *set, size_t member)
{
    set[member / 64] &= ~bitset_get_mask(member);
}

ALWAYS_INLINE uint32_t count_bits(uint64_t word)
{
    return (uint32_t)__builtin_popcountll(word);
}
