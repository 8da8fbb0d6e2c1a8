/*
 * Non-owning views of text, which need not be NUL-terminated. Nothing here allocates or fails. The
 * functions that decode UTF-8 require a UTF-8 LC_CTYPE locale.
 */
#pragma once

#include "lib/base/common.h"

typedef struct {
    const char *data;
    size_t size;
} StringView;

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Expands to the arguments of "%.*s", truncated so that the rest of a message stays visible. */
#define VIEW_ARGS(text) (int)MIN((text).size, 60), (text).data

static inline StringView view_from_string(const char *string)
{
    return (StringView){string, strlen(string)};
}

static inline bool view_equals(StringView a, StringView b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static inline bool view_equals_string(StringView text, const char *string)
{
    return view_equals(text, view_from_string(string));
}

static inline StringView view_skip(StringView text, size_t size)
{
    return (StringView){text.data + size, text.size - size};
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline StringView view_trim(StringView text)
{
    while (text.size > 0 && is_blank(text.data[0]))
        text = view_skip(text, 1);
    while (text.size > 0 && is_blank(text.data[text.size - 1]))
        text.size--;
    return text;
}

static inline bool view_starts_with(StringView text, const char *prefix)
{
    const size_t size = strlen(prefix);
    return text.size >= size && view_equals_string((StringView){text.data, size}, prefix);
}

bool view_starts_with_nocase(StringView text, const char *prefix);
bool view_ends_with_nocase(StringView text, const char *suffix);
bool view_is_utf8(StringView text);
bool view_contains(StringView text, const char *substring);
StringView view_skip_space(StringView text); /* also skips newlines and a byte-order mark */

/* Returns the text before the first `separator`, and advances `rest` past the separator. */
StringView view_take_token(StringView *rest, char separator);

/* Returns whether `word` is one of the `alternatives`, which have the form "yes|on". */
bool view_is_one_of(StringView word, const char *alternatives);

/* The names of an enum's values, written as {[VALUE] = "word", ..., nullptr}. */
typedef const char *const *Choices;

/* Returns the index of `word` in `choices`, or -1. */
int32_t find_choice(Choices choices, StringView word);

static constexpr int32_t STRING_LIST_MAX = 32;

/* A fixed-capacity list of borrowed strings. */
typedef struct {
    const char *items[STRING_LIST_MAX];
    size_t count;
} StringList;

/* Returns whether `text` is UTF-8 without control characters, which every format can represent. */
bool view_is_printable(StringView text);

/*
 * Returns the width of `text` in terminal columns. An unprintable character has width 1, and so has
 * an invalid or incomplete sequence, except that a stray continuation byte has width 0.
 */
size_t view_get_width(StringView text);

/* Returns the optimal string alignment distance between the first 40 bytes of `a` and of `b`. */
size_t get_edit_distance(StringView a, StringView b);
