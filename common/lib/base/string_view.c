#include "lib/base/string_view.h"

#include <strings.h>
#include <wchar.h>

bool view_starts_with_nocase(StringView text, const char *prefix)
{
    const size_t size = strlen(prefix);
    return text.size >= size && strncasecmp(text.data, prefix, size) == 0;
}

bool view_ends_with_nocase(StringView text, const char *suffix)
{
    const size_t size = strlen(suffix);
    return text.size >= size && view_starts_with_nocase(view_skip(text, text.size - size), suffix);
}

bool view_contains(StringView text, const char *substring)
{
    return text.size > 0 && memmem(text.data, text.size, substring, strlen(substring));
}

StringView view_skip_space(StringView text)
{
    if (view_starts_with(text, BYTE_ORDER_MARK))
        text = view_skip(text, strlen(BYTE_ORDER_MARK));
    while (text.size > 0 && (is_blank(*text.data) || *text.data == '\n' || *text.data == '\r'))
        text = view_skip(text, 1);
    return text;
}

StringView view_take_token(StringView *rest, char separator)
{
    if (rest->size == 0)
        return *rest;
    const char *found = memchr(rest->data, separator, rest->size);
    const StringView token = {rest->data, found ? (size_t)(found - rest->data) : rest->size};
    *rest = view_skip(*rest, found ? token.size + 1 : token.size);
    return token;
}

bool view_is_one_of(StringView word, const char *alternatives)
{
    for (StringView rest = view_from_string(alternatives); rest.size > 0;)
        if (view_equals(word, view_take_token(&rest, '|')))
            return true;
    return false;
}

int32_t find_choice(Choices choices, StringView word)
{
    for (int32_t value = 0; choices[value]; value++)
        if (view_equals_string(word, choices[value]))
            return value;
    return -1;
}

/* Consumes and returns the first character of `text`. If it is invalid, consumes one byte. */
static inline wint_t decode_character(StringView *text)
{
    wchar_t character = (uint8_t)text->data[0];
    const size_t size =
        character < 0x80 ? 1 : mbrtowc(&character, text->data, text->size, &(mbstate_t){});
    const bool is_valid = size <= text->size;
    *text = view_skip(*text, is_valid ? size : 1);
    return is_valid ? (wint_t)character : WEOF;
}

bool view_is_printable(StringView text)
{
    while (text.size > 0) {
        const wint_t character = decode_character(&text);
        const bool is_control = character < ' ' || character == 0x7f;
        if (is_control || character == 0xfffe || character == 0xffff || character > 0x10ffff)
            return false;
    }
    return true;
}

bool view_is_utf8(StringView text)
{
    while (text.size > 0)
        if (decode_character(&text) == WEOF)
            return false;
    return true;
}

size_t view_get_width(StringView text)
{
    size_t width = 0;
    while (text.size > 0) {
        const bool is_continuation = (*text.data & 0xc0) == 0x80;
        const wint_t character = decode_character(&text);
        const int column_count = character == WEOF ? !is_continuation : wcwidth((wchar_t)character);
        width += column_count < 0 ? 1 : (size_t)column_count;
    }
    return width;
}

size_t get_edit_distance(StringView a, StringView b)
{
    constexpr size_t MAX_SIZE = 40;
    size_t distances[MAX_SIZE + 1][MAX_SIZE + 1];
    a.size = MIN(a.size, MAX_SIZE);
    b.size = MIN(b.size, MAX_SIZE);
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            size_t distance = i + j;
            if (i > 0 && j > 0) {
                const size_t with_gap = MIN(distances[i - 1][j], distances[i][j - 1]) + 1;
                distance =
                    MIN(with_gap, distances[i - 1][j - 1] + (a.data[i - 1] != b.data[j - 1]));
            }
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                distance = MIN(distance, distances[i - 2][j - 2] + 1);
            distances[i][j] = distance;
        }
    }
    return distances[a.size][b.size];
}
