#include "lib/base/number_parse.h"

static bool consume_char(StringView *text, char expected)
{
    if (text->size == 0 || text->data[0] != expected)
        return false;
    *text = view_skip(*text, 1);
    return true;
}

/* Consumes an optional sign, and returns whether it is a minus. */
static bool consume_sign(StringView *text)
{
    return !consume_char(text, '+') && consume_char(text, '-');
}

/* Appends the leading digits of `text` to `value` while they fit, and returns their count. */
static int32_t consume_digits(StringView *text, Uint128 *value)
{
    int32_t count = 0;
    for (; text->size > 0 && is_digit(text->data[0]) && *value >> 120 == 0; count++) {
        *value = *value * 10 + (uint32_t)(text->data[0] - '0');
        *text = view_skip(*text, 1);
    }
    return count;
}

/* The number digits * 10^exponent. */
typedef struct {
    Uint128 digits;
    int32_t exponent;
    bool is_negative;
} Decimal;

/*
 * Parses `text` times 10^scale, with the exponent <= 0 that is closest to 0. Integer arithmetic
 * keeps both 9007199254740993 and 1.1e1 exact.
 */
static bool parse_scaled(StringView text, int32_t scale, Decimal *number)
{
    *number = (Decimal){.is_negative = consume_sign(&text)};
    const int32_t integer_digits = consume_digits(&text, &number->digits);
    const int32_t decimals = consume_char(&text, '.') ? consume_digits(&text, &number->digits) : 0;
    if (integer_digits + decimals == 0)
        return false;
    while (decimals > 0 && consume_char(&text, '0')) /* trailing zeros that did not fit */
        continue;
    number->exponent = scale - decimals;
    if (consume_char(&text, 'e') || consume_char(&text, 'E')) {
        const int32_t sign = consume_sign(&text) ? -1 : 1;
        Uint128 power = 0;
        if (consume_digits(&text, &power) == 0 || power > 99)
            return false;
        number->exponent += sign * (int32_t)power;
    }
    for (; number->exponent < 0 && number->digits % 10 == 0; number->exponent++)
        number->digits /= 10;
    for (; number->exponent > 0 && number->digits <= INT64_MAX; number->exponent--)
        number->digits *= 10;
    return text.size == 0 && number->exponent <= 0;
}

/* Returns false, and stores nothing, unless `number` fits in `value` with `max_decimals`. */
static bool convert_to_fixed_point(Decimal number, int32_t max_decimals, int64_t *value,
                                   int32_t *decimals)
{
    if (-number.exponent > max_decimals || number.digits > INT64_MAX)
        return false;
    *value = number.is_negative ? -(int64_t)number.digits : (int64_t)number.digits;
    *decimals = -number.exponent;
    return true;
}

bool parse_fixed_point(StringView text, int32_t max_decimals, int64_t *value, int32_t *decimals)
{
    Decimal number;
    return parse_scaled(text, 0, &number) &&
           convert_to_fixed_point(number, max_decimals, value, decimals);
}

bool parse_rounded(StringView text, int32_t max_decimals, int64_t *value, int32_t *decimals)
{
    Decimal number;
    if (!parse_scaled(text, 0, &number))
        return false;
    for (; -number.exponent > max_decimals; number.exponent++)
        number.digits = (number.digits + (-number.exponent == max_decimals + 1 ? 5 : 0)) / 10;
    return convert_to_fixed_point(number, max_decimals, value, decimals);
}

bool parse_integer(StringView text, int64_t *value)
{
    uint32_t small_value = 0;
    if (!parse_canonical_uint32(text, &small_value))
        return parse_fixed_point(text, 0, value, &(int32_t){});
    *value = small_value;
    return true;
}

bool parse_count(StringView text, int64_t *value)
{
    if (text.size == 0)
        return false;
    const char suffix = text.data[text.size - 1];
    const int32_t exponent = suffix == 'k' || suffix == 'K' ? 3
                             : suffix == 'M'                ? 6
                             : suffix == 'G'                ? 9
                                                            : 0;
    text.size -= exponent != 0;
    Decimal number;
    return parse_scaled(text, exponent, &number) &&
           convert_to_fixed_point(number, 0, value, &(int32_t){});
}

bool parse_real(StringView text, double *value)
{
    char copy[64];
    if (text.size == 0 || text.size >= sizeof copy)
        return false;
    memcpy(copy, text.data, text.size);
    copy[text.size] = '\0';
    char *end = nullptr;
    *value = strtod(copy, &end);
    return end == copy + text.size;
}
