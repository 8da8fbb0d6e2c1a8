/*
 * Exact times. A time is an integer number of ticks, and a Clock defines the length of a tick.
 * A parser returns false if its text does not match, and leaves the message to the caller.
 */
#pragma once

#include "lib/base/buffer.h"

static constexpr int32_t DECIMALS_MAX = 18;

/* Zero-initialized, a clock has integer times. */
typedef struct {
    int32_t decimals; /* a tick is 10^-decimals units */
    bool is_dated;    /* the unit is a second, and time 0 is the Unix epoch */
} Clock;

/* A timestamp or a duration. */
typedef struct {
    int64_t ticks;
    Clock clock;
} Time;

int64_t get_ticks_per_unit(int32_t decimals);

static inline int64_t divide_floor(int64_t value, int64_t divisor)
{
    return divisor == 1 ? value : value / divisor - (value % divisor < 0);
}

/* Converts `time` to ticks of 10^-decimals, rounding down. Returns false on overflow. */
bool time_rescale(Time time, int32_t decimals, int64_t *ticks);
bool time_is_before(Time a, Time b);

/* Parses a number exactly, and gives `time` the fewest decimals that can represent it. */
bool parse_decimal(StringView text, Time *time);

/* Counts the digits after the decimal point of `text`, up to DECIMALS_MAX. */
int32_t count_decimals(StringView text);

/* Parses a positive number. A unit, as in 90s, 5m, 12h, 7d or 2w, makes `duration` dated. */
bool parse_duration(StringView text, Time *duration);

/* These append 1.50 (every decimal of `clock`), 1.5 and 2024-01-31T14:30:00Z, respectively. */
void buffer_append_ticks(Buffer *out, int64_t ticks, Clock clock);
void buffer_append_time(Buffer *out, int64_t ticks, Clock clock);
void buffer_append_date(Buffer *out, int64_t ticks, Clock clock);

typedef struct {
    char text[64];
} TimeString;

/* Formats a time for a message: as a date if `clock` is dated, and as a number otherwise. */
TimeString format_time(int64_t ticks, Clock clock);
