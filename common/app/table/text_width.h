/* Truncates UTF-8 text to a width in terminal columns at a character boundary, in linear time. */
#pragma once

#include "lib/base/string_view.h"

/* The size in bytes of the first character of the non-empty `text`. */
static inline size_t get_character_size(StringView text)
{
    size_t size = 1;
    while (size < text.size && (text.data[size] & 0xc0) == 0x80)
        size++;
    return size;
}

/* The longest prefix of `text` that is at most `max_width` columns wide. */
static inline StringView get_prefix_of_width(StringView text, size_t max_width)
{
    StringView rest = text;
    for (size_t width = 0; rest.size > 0; rest = view_skip(rest, get_character_size(rest))) {
        width += view_get_width((StringView){rest.data, get_character_size(rest)});
        if (width > max_width)
            break;
    }
    return (StringView){text.data, text.size - rest.size};
}

/* The longest suffix of `text` that is at most `max_width` columns wide. */
static inline StringView get_suffix_of_width(StringView text, size_t max_width)
{
    const size_t width = view_get_width(text);
    if (width <= max_width)
        return text;
    text = view_skip(text, get_prefix_of_width(text, width - max_width - 1).size);
    text = view_skip(text, text.size ? get_character_size(text) : 0);
    return view_skip(text, get_prefix_of_width(text, 0).size); /* drops combining marks */
}
