/*
 * Exact number parsing. Each parser returns false if `text` does not match or is out of range, and
 * leaves the message to the caller.
 */
#pragma once

#include "lib/base/bytes.h"
#include "lib/base/string_view.h"

/* Accepts any exact notation of an integer: 1000, 1e3, 1000.0, -5. */
bool parse_integer(StringView text, int64_t *value);

/* Like parse_integer, but also accepts the suffixes k, M and G: 10k, 2.5M. */
bool parse_count(StringView text, int64_t *value);

/* Parses `text` as exactly value / 10^decimals, with at most `max_decimals` decimals. */
bool parse_fixed_point(StringView text, int32_t max_decimals, int64_t *value, int32_t *decimals);

/* Like parse_fixed_point, but rounds to `max_decimals`, with halves away from zero. */
bool parse_rounded(StringView text, int32_t max_decimals, int64_t *value, int32_t *decimals);

/* Accepts the syntax of strtod, including nan and inf. */
bool parse_real(StringView text, double *value);

/* Accepts one to nine digits, without a sign or a leading zero. */
static inline bool parse_canonical_uint32(StringView text, uint32_t *value)
{
    if (text.size == 0 || text.size > 9 || (text.data[0] == '0' && text.size > 1))
        return false;
    *value = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (!is_digit(text.data[i]))
            return false;
        *value = *value * 10 + (uint32_t)(text.data[i] - '0');
    }
    return true;
}

/*
 * Parses up to eight digits within one word (SWAR), so eight bytes at `cursor` must be readable.
 * Returns the end of the digits, or nullptr if there are none or they have a leading zero.
 */
ALWAYS_INLINE const char *scan_uint32(const char *cursor, uint32_t *value)
{
    uint64_t word = load_le64(cursor) ^ 0x3030303030303030;
    const uint64_t non_digits = ((word + 0x7676767676767676) | word) & 0x8080808080808080;
    const uint32_t length = non_digits ? (uint32_t)__builtin_ctzll(non_digits) / 8 : 8;
    if (UNLIKELY(length == 0 || ((uint8_t)word == 0 && length > 1)))
        return nullptr;
    word <<= 64 - 8 * length;
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
    *value = (uint32_t)(word * 42949672960001 >> 32);
    return cursor + length;
}
