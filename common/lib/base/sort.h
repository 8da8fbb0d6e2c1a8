/* Stable LSD radix sort by 64-bit keys, in O(count) time and O(count) temporary memory. */
#pragma once

#include "lib/base/error.h"

typedef struct {
    uint64_t key, value;
} SortItem;

/* Sorts `items` in ascending order. Fails only if memory runs out. */
[[nodiscard]] bool sort_by_key(SortItem *items, size_t count, Error *error);

/* These map `value` to an unsigned key with the same order. */
static inline uint64_t get_signed_sort_key(int64_t value)
{
    return (uint64_t)value ^ UINT64_C(1) << 63;
}

static inline uint64_t get_real_sort_key(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 63 ? ~bits : get_signed_sort_key((int64_t)bits);
}
