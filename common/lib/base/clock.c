#include "lib/base/clock.h"

#include "lib/base/number_parse.h"

#include <time.h>

int64_t get_ticks_per_unit(int32_t decimals)
{
    int64_t ticks = 1;
    while (decimals-- > 0)
        ticks *= 10;
    return ticks;
}

bool time_rescale(Time time, int32_t decimals, int64_t *ticks)
{
    if (decimals > time.clock.decimals)
        return !ckd_mul(ticks, time.ticks, get_ticks_per_unit(decimals - time.clock.decimals));
    *ticks = divide_floor(time.ticks, get_ticks_per_unit(time.clock.decimals - decimals));
    return true;
}

bool time_is_before(Time a, Time b)
{
    __extension__ typedef __int128 Product;
    return (Product)a.ticks * get_ticks_per_unit(b.clock.decimals) <
           (Product)b.ticks * get_ticks_per_unit(a.clock.decimals);
}

bool parse_decimal(StringView text, Time *time)
{
    *time = (Time){};
    size_t digit_count = 0;
    for (; digit_count < MIN(text.size, DECIMALS_MAX) && is_digit(text.data[digit_count]);
         digit_count++)
        time->ticks = 10 * time->ticks + (text.data[digit_count] - '0');
    return (digit_count > 0 && digit_count == text.size) ||
           parse_fixed_point(text, DECIMALS_MAX, &time->ticks, &time->clock.decimals);
}

int32_t count_decimals(StringView text)
{
    view_take_token(&text, '.');
    size_t count = 0;
    while (count < MIN(text.size, DECIMALS_MAX) && is_digit(text.data[count]))
        count++;
    return (int32_t)count;
}

bool parse_duration(StringView text, Time *duration)
{
    static const char units[] = "smhdw";
    static const int64_t seconds[] = {1, 60, 3600, 86400, INT64_C(7) * 86400};
    const char *unit = text.size > 1 ? strchr(units, text.data[text.size - 1]) : nullptr;
    text.size -= unit != nullptr;
    if (!parse_decimal(text, duration) && (unit || !parse_count(text, &duration->ticks)))
        return false;
    duration->clock.is_dated = unit != nullptr;
    if (unit && ckd_mul(&duration->ticks, duration->ticks, seconds[unit - units]))
        return false;
    for (; duration->clock.decimals > 0 && duration->ticks % 10 == 0; duration->clock.decimals--)
        duration->ticks /= 10;
    return duration->ticks > 0;
}

static void append_fraction(Buffer *out, uint64_t fraction, int32_t decimals, bool trims_zeros)
{
    for (; trims_zeros && decimals > 0 && fraction % 10 == 0; decimals--)
        fraction /= 10;
    char *point = decimals > 0 ? buffer_reserve(out, NUMBER_BUFFER_SIZE) : nullptr;
    if (!point)
        return;
    buffer_advance(out, format_unsigned(point, fraction + (uint64_t)get_ticks_per_unit(decimals)));
    *point = '.'; /* overwrites the 1 that preserved the leading zeros */
}

static void append_decimal(Buffer *out, int64_t ticks, int32_t decimals, bool trims_zeros)
{
    const int64_t unit = get_ticks_per_unit(decimals);
    if (ticks < 0 && ticks > -unit)
        buffer_append_char(out, '-');
    buffer_append_integer(out, decimals > 0 ? ticks / unit : ticks);
    if (decimals > 0)
        append_fraction(out, (uint64_t)llabs(ticks % unit), decimals, trims_zeros);
}

void buffer_append_ticks(Buffer *out, int64_t ticks, Clock clock)
{
    append_decimal(out, ticks, clock.decimals, false);
}

void buffer_append_time(Buffer *out, int64_t ticks, Clock clock)
{
    append_decimal(out, ticks, clock.decimals, true);
}

void buffer_append_date(Buffer *out, int64_t ticks, Clock clock)
{
    const int64_t unit = get_ticks_per_unit(clock.decimals);
    const time_t seconds = divide_floor(ticks, unit);
    struct tm date = {};
    gmtime_r(&seconds, &date);
    const int64_t year = date.tm_year + INT64_C(1900);
    if (year < 1000)
        buffer_printf(out, "%04" PRId64, year);
    else
        buffer_append_integer(out, year);
    const int fields[] = {date.tm_mon + 1, date.tm_mday, date.tm_hour, date.tm_min, date.tm_sec};
    char suffix[] = "-00-00T00:00:00"; /* printf would dominate the cost of a dated table */
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        suffix[3 * i + 1] = (char)('0' + fields[i] / 10);
        suffix[3 * i + 2] = (char)('0' + fields[i] % 10);
    }
    buffer_append(out, suffix, sizeof suffix - 1);
    append_fraction(out, (uint64_t)((ticks % unit + unit) % unit), clock.decimals, true);
    buffer_append_char(out, 'Z');
}

TimeString format_time(int64_t ticks, Clock clock)
{
    char storage[256]; /* holds any time, so `text` never allocates */
    Buffer text = {.data = storage, .capacity = sizeof storage};
    TimeString result;
    if (clock.is_dated)
        buffer_append_date(&text, ticks, clock);
    else
        buffer_append_time(&text, ticks, clock);
    snprintf(result.text, sizeof result.text, "%s", buffer_get_string(&text));
    return result;
}
