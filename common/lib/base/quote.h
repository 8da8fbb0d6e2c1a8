/*
 * Quoting and escaping of arbitrary text for each output format. The functions append to `out` in
 * linear time.
 */
#pragma once

#include "lib/base/buffer.h"

/* Appends a node name for a log or an edge list, quoted if a reader would otherwise alter it. */
void quote_name(Buffer *out, StringView name);

/*
 * Like quote_name, for the start of a line, where a reader would skip U+FEFF as a byte-order mark.
 */
void quote_leading_name(Buffer *out, StringView name);

/*
 * The formula guard is an apostrophe before a text that a spreadsheet would evaluate. Leading
 * apostrophes and whitespace are skipped in the test. Both levels also guard a text that already
 * looks guarded, so unquote_formula inverts either of them.
 */
typedef enum : uint8_t {
    GUARD_MINIMAL, /* starts with =, or starts with +, - or @ and contains ( or | */
    GUARD_FULL,    /* also any other text that starts with + or - and is not a finite number */
} GuardLevel;

bool formula_needs_guard(StringView text, GuardLevel level);
bool formula_has_guard(StringView cell);
StringView unquote_formula(StringView cell);

/* Appends a node name for a CSV edge list, with GUARD_FULL. */
void quote_cell(Buffer *out, StringView name);

/* These append a text cell of a table: TSV with GUARD_MINIMAL, and CSV with GUARD_FULL. */
void quote_tsv_cell(Buffer *out, StringView text);
void quote_csv_cell(Buffer *out, StringView text);

void quote_json(Buffer *out, StringView text);
void escape_xml(Buffer *out, StringView text); /* adds no enclosing quotes */

/* Appends `word` as one argument of a POSIX shell command. */
void quote_shell(Buffer *out, StringView word);

/* Appends `text`, with each byte special[i] replaced by replacements[i]. */
void escape_bytes(Buffer *out, StringView text, const char *special,
                  const char *const *replacements);
