/*
 * Decimal formatting, many times faster than printf, because logs and tables are mostly digits.
 * Each function needs NUMBER_BUFFER_SIZE bytes at `out`, returns the end of its text, and writes no
 * NUL.
 */
#pragma once

#include "lib/base/bytes.h"

static constexpr size_t NUMBER_BUFFER_SIZE = 32;

/*
 * Splits `value` < 10^8 into eight digits, one per byte, by repeated halving within a word (SWAR).
 */
static inline uint64_t unpack_digits(uint64_t value)
{
    const uint64_t quads = value / 10000 | value % 10000 << 32;
    const uint64_t hundreds = (quads * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t pairs = hundreds | (quads - 100 * hundreds) << 16;
    const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
    return tens | (pairs - 10 * tens) << 8;
}

/* Requires `value` < 10^8. format_long_unsigned handles the larger values. */
static inline char *format_short_unsigned(char *out, uint64_t value)
{
    const uint64_t digits = unpack_digits(value);
    const uint32_t leading_zeros = (uint32_t)__builtin_ctzll(digits | UINT64_C(1) << 56) / 8;
    store_le64(out, (digits | 0x3030303030303030) >> 8 * leading_zeros);
    return out + 8 - leading_zeros;
}

char *format_long_unsigned(char *out, uint64_t value);

static inline char *format_unsigned(char *out, uint64_t value)
{
    return UNLIKELY(value >= 100000000) ? format_long_unsigned(out, value)
                                        : format_short_unsigned(out, value);
}

static inline char *format_integer(char *out, int64_t value)
{
    if (value >= 0)
        return format_unsigned(out, (uint64_t)value);
    *out = '-';
    return format_unsigned(out + 1, -(uint64_t)value);
}

/* Writes the shortest decimal that parses back to exactly `value`, or "nan". */
char *format_real(char *out, double value);
