#include "lib/base/quote.h"

#include "lib/base/number_parse.h"

static const char *find_byte(const char *set, char c)
{
    return c ? strchr(set, c) : nullptr;
}

static bool is_alphanumeric(char c)
{
    return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

void escape_bytes(Buffer *out, StringView text, const char *special,
                  const char *const *replacements)
{
    size_t copied_size = 0;
    for (size_t i = 0; i < text.size; i++) {
        const char *found =
            is_alphanumeric(text.data[i]) ? nullptr : find_byte(special, text.data[i]);
        if (found) {
            buffer_append(out, text.data + copied_size, i - copied_size);
            buffer_append_string(out, replacements[found - special]);
            copied_size = i + 1;
        }
    }
    buffer_append_view(out, view_skip(text, copied_size));
}

/* Encloses `text` in double quotes and doubles the inner ones, as RFC 4180 specifies. */
static void quote_always(Buffer *out, StringView text)
{
    buffer_append_char(out, '"');
    escape_bytes(out, text, "\"", (const char *const[]){"\"\""});
    buffer_append_char(out, '"');
}

/* Quotes `text` only if it is empty or contains a double quote or one of the `special` bytes. */
static void quote_field(Buffer *out, StringView text, const char *special)
{
    bool is_plain = text.size > 0;
    for (size_t i = 0; i < text.size && is_plain; i++) {
        const char c = text.data[i];
        is_plain = is_alphanumeric(c) || (c != '"' && !find_byte(special, c));
    }
    if (is_plain)
        buffer_append_view(out, text);
    else
        quote_always(out, text);
}

void quote_name(Buffer *out, StringView name)
{
    quote_field(out, name, " \t,;#%");
}

void quote_leading_name(Buffer *out, StringView name)
{
    if (view_starts_with(name, BYTE_ORDER_MARK))
        quote_always(out, name);
    else
        quote_name(out, name);
}

/* A signed number is not a formula, nor is an @handle, which calls no function. */
static bool is_formula(StringView text, GuardLevel level)
{
    if (text.size == 0 || is_alphanumeric(*text.data))
        return false;
    while (text.size > 1 && find_byte("' \t\r\n", *text.data))
        text = view_skip(text, 1);
    if (!find_byte("+-@", *text.data))
        return *text.data == '=';
    if (view_contains(text, "(") || view_contains(text, "|"))
        return true;
    double number = 0;
    return level == GUARD_FULL && *text.data != '@' && text.size > 1 &&
           !(parse_real(text, &number) && isfinite(number));
}

bool formula_has_guard(StringView cell)
{
    return view_starts_with(cell, "'") && is_formula(cell, GUARD_FULL);
}

bool formula_needs_guard(StringView text, GuardLevel level)
{
    return is_formula(text, view_starts_with(text, "'") ? GUARD_FULL : level);
}

StringView unquote_formula(StringView cell)
{
    return view_skip(cell, formula_has_guard(cell));
}

/* Like quote_field, but also quotes a text that a reader would trim or parse as a comment. */
static void quote_unguarded(Buffer *out, StringView text, const char *special)
{
    if (view_starts_with(text, "#") || view_starts_with(text, "%") ||
        view_starts_with(text, BYTE_ORDER_MARK) || view_trim(text).size < text.size)
        quote_always(out, text);
    else
        quote_field(out, text, special);
}

static void quote_guarded(Buffer *out, StringView text, GuardLevel level, const char *special)
{
    if (formula_needs_guard(text, level)) {
        CLEANUP(buffer_free) Buffer guarded = {};
        buffer_append_char(&guarded, '\'');
        buffer_append_view(&guarded, text);
        out->failed |= guarded.failed;
        quote_unguarded(out, buffer_get_view(&guarded), special);
    } else {
        quote_unguarded(out, text, special);
    }
}

void quote_cell(Buffer *out, StringView name)
{
    /* Unquoted, [1] or (1 would be read as part of a tuple. */
    quote_guarded(out, name, GUARD_FULL, " \t,;#%()[]");
}

void quote_tsv_cell(Buffer *out, StringView text)
{
    quote_guarded(out, text, GUARD_MINIMAL, "\t\r\n");
}

void quote_csv_cell(Buffer *out, StringView text)
{
    quote_guarded(out, text, GUARD_FULL, ",;\t\r\n");
}

void quote_json(Buffer *out, StringView text)
{
    buffer_append_char(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        const char c = text.data[i];
        if (c == '"' || c == '\\')
            buffer_append_char(out, '\\');
        if ((uint8_t)c < ' ')
            buffer_printf(out, "\\u%04x", (unsigned)c);
        else
            buffer_append_char(out, c);
    }
    buffer_append_char(out, '"');
}

void quote_shell(Buffer *out, StringView word)
{
    bool is_plain = word.size > 0;
    for (size_t i = 0; i < word.size && is_plain; i++)
        is_plain = is_alphanumeric(word.data[i]) || find_byte("-_./:=,+@", word.data[i]);
    if (is_plain) {
        buffer_append_view(out, word);
        return;
    }
    buffer_append_char(out, '\'');
    escape_bytes(out, word, "'", (const char *const[]){"'\\''"});
    buffer_append_char(out, '\'');
}

void escape_xml(Buffer *out, StringView text)
{
    escape_bytes(out, text, "&<>\"", (const char *const[]){"&amp;", "&lt;", "&gt;", "&quot;"});
}
