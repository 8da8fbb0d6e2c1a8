/* Logarithmic bins: 2^bits per power of two, so each value below 2^(bits + 1) has its own bin. */
#pragma once

#include "lib/base/common.h"

static inline uint32_t get_log_bin(uint32_t value, uint32_t bits)
{
    const uint32_t shift = get_bit_width(value >> (bits + 1));
    return (shift << bits) + (value >> shift);
}

/* Returns the minimum value in `bin`. */
static inline uint64_t get_log_bin_start(uint32_t bin, uint32_t bits)
{
    const uint32_t shift = MAX(bin >> bits, 1) - 1;
    return (uint64_t)(bin - (shift << bits)) << shift;
}
