#include "lib/base/number_format.h"

char *format_long_unsigned(char *out, uint64_t value)
{
    const uint64_t group_base = 100000000;
    const uint64_t groups[] = {value / group_base / group_base, value / group_base % group_base,
                               value % group_base};
    size_t group = groups[0] ? 0 : 1;
    for (out = format_short_unsigned(out, groups[group]); ++group < COUNT_OF(groups); out += 8)
        store_le64(out, unpack_digits(groups[group]) | 0x3030303030303030);
    return out;
}

typedef struct {
    uint64_t digits;
    int32_t decimals;
} Decimal;

/*
 * Requires a non-integer `value` between 1e-13 and 1e15. Scaled to 17 digits, `value` and the
 * midpoints to the two adjacent doubles are exact in 128 bits. Digits are then removed while the
 * interval between the midpoints still contains a candidate.
 */
static Decimal find_shortest_decimal(double value)
{
    int binary_exponent = 0;
    const uint64_t mantissa = (uint64_t)(frexp(value, &binary_exponent) * 0x1p53);
    const double log10_of_2 = 0.30102999566398120;
    Decimal decimal = {.decimals = 16 - (int32_t)floor((binary_exponent - 1) * log10_of_2)};
    static const uint32_t powers_of_5[] = {1, 5, 25, 125, 625, 3125, 15625, 78125, 390625};
    Uint128 scale = powers_of_5[decimal.decimals % 8];
    for (int32_t i = 0; i < decimal.decimals / 8; i++)
        scale *= powers_of_5[8];
    const int32_t shift = 55 - binary_exponent - decimal.decimals;
    const Uint128 exact = scale * mantissa * 4;
    const Uint128 gap_below = mantissa == UINT64_C(1) << 52 ? scale : 2 * scale;
    uint64_t low = (uint64_t)((exact - gap_below) >> shift) + 1;
    uint64_t high = (uint64_t)((exact + 2 * scale - 1) >> shift);
    uint64_t nearest = (uint64_t)(exact >> shift);
    bool round_up = exact >> (shift - 1) & 1;
    for (; (low + 9) / 10 <= high / 10; decimal.decimals--) {
        round_up = nearest % 10 >= 5;
        nearest /= 10;
        low = (low + 9) / 10;
        high /= 10;
    }
    nearest += round_up;
    decimal.digits = nearest < low ? low : MIN(nearest, high);
    return decimal;
}

/* Uses scientific notation below 1e-4, as %g does. */
static char *format_decimal(char *out, Decimal decimal)
{
    char digits[NUMBER_BUFFER_SIZE];
    const int32_t digit_count = (int32_t)(format_unsigned(digits, decimal.digits) - digits);
    int32_t integer_digits = digit_count - decimal.decimals;
    const int32_t exponent = integer_digits < -3 ? 1 - integer_digits : 0;
    if (exponent)
        integer_digits = 1;
    if (integer_digits <= 0) {
        out = mempcpy(out, "0.000", (size_t)(2 - integer_digits));
        return mempcpy(out, digits, (size_t)digit_count);
    }
    out = mempcpy(out, digits, (size_t)integer_digits);
    if (digit_count > integer_digits) {
        *out++ = '.';
        out = mempcpy(out, digits + integer_digits, (size_t)(digit_count - integer_digits));
    }
    if (exponent)
        out = format_unsigned(mempcpy(out, "e-0", exponent < 10 ? 3 : 2), (uint64_t)exponent);
    return out;
}

char *format_real(char *out, double value)
{
    if (isnan(value))
        return mempcpy(out, "nan", 3);
    const double magnitude = fabs(value);
    if (magnitude < 1e15 && value == (double)(int64_t)value)
        return format_integer(out, (int64_t)value);
    if (magnitude > 1e-13 && magnitude < 1e15) {
        *out = '-';
        return format_decimal(out + (value < 0), find_shortest_decimal(magnitude));
    }
    int length = 0;
    for (int precision = 15; precision <= 17; precision++) {
        length = snprintf(out, NUMBER_BUFFER_SIZE, "%.*g", precision, value);
        if (strtod(out, nullptr) == value)
            break;
    }
    return out + length;
}
