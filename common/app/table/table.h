/*
 * A result table in memory. Reading it resolves its kind and the role and type of each column once.
 * Cells are interned, so a cell takes 4 bytes plus its text if that is new. The Table owns all
 * memory except file names, and must be freed even after an error. Errors name the file and line.
 */
#pragma once

#include "app/table/schema.h"
#include "lib/graph/name_index.h"
#include "lib/io/row_reader.h"

static constexpr size_t NO_COLUMN = SIZE_MAX;

/* An input has at most FIELDS_MAX columns, but averaging turns each measure into three. */
static constexpr size_t TABLE_COLUMNS_MAX = (size_t)4 * FIELDS_MAX;

/* Interned texts have a prefix, because a NameIndex treats empty and numeric names specially. */
static constexpr size_t TEXT_PREFIX_SIZE = 1;

typedef struct {
    StringView name;
    const Column *descriptor;
    Role role;       /* in this table; may differ from descriptor->role */
    bool is_numeric; /* every cell is a number or nan */
} TableColumn;

/* Zero-initialized, it is empty. */
typedef struct {
    TableKind kind;
    const Schema *schema;
    TableColumn *columns;
    size_t column_count, row_count;
    size_t label_count; /* the number of leading columns that are labels and tags */
    bool has_runs;      /* if false, each row counts as a separate run */

    const char *file;   /* the first input, for messages */
    const char **files; /* by row */
    uint64_t *lines;    /* by row */

    /* Set before reading to discard the names in column `node`, so that equal rows can merge. */
    bool discards_node_names;
    uint64_t *duplicate_counts; /* by row; has `duplicate_row_count` entries */
    size_t duplicate_row_count;

    uint32_t *cells; /* indices into `texts` and `values`, in row-major order */
    double *values;  /* NAN for a text that is not a number */
    NameIndex texts, column_names;
    NameIndex digests;     /* of the sections read so far, to detect duplicate input */
    bool has_guarded_text; /* some entry of `texts` has the formula guard */
    size_t cell_capacity, value_capacity, file_capacity, line_capacity, duplicate_capacity;
} Table;

/* Validates and appends the rows of `input`, whose header must match that of earlier inputs. */
[[nodiscard]] bool table_read(Table *table, Input *input, Error *error);

/* Determines the kind, roles and types. Call it after the last table_read. */
[[nodiscard]] bool table_resolve_schema(Table *table, Error *error);

/* Reads the files at `paths` and resolves the schema. */
[[nodiscard]] bool table_load(Table *table, const char *const *paths, size_t count, Error *error);

/* Like table_load for the TSV or CSV `text` of a TableWriter, which needs no validation. */
[[nodiscard]] bool table_load_trusted(Table *table, StringView text, Error *error);
void table_free(Table *table);

/* These return NO_COLUMN if there is no match. table_find_data_column ignores tags. */
size_t table_find_column_view(const Table *table, StringView name);
size_t table_find_column(const Table *table, const char *name);
size_t table_find_data_column(const Table *table, const char *name);
size_t table_find_role(const Table *table, uint32_t roles);

/* True if the name of `column` is that of `stem_column` followed by one of `suffixes` ("a|b"). */
bool table_name_has_suffix(const Table *table, size_t column, size_t stem_column,
                           const char *suffixes);

/* Returns the column X_se or X_err of the column X that has a number in `row`, or NO_COLUMN. */
size_t table_find_error_column(const Table *table, size_t row, size_t column);

/* Fails with the list of column names if there is no column `name`. */
[[nodiscard]] bool table_require_column(const Table *table, StringView name, size_t *column,
                                        Error *error);

/* Returns the first row whose cell is neither a number nor nan, or the row count. */
size_t table_find_text_row(const Table *table, size_t column);
[[nodiscard]] bool table_require_numbers(const Table *table, size_t column, Error *error);

/* True if the cell has the text or the numeric value of `expected`. */
bool table_cell_matches(const Table *table, size_t row, size_t column, StringView expected);
bool table_is_constant(const Table *table, size_t column);

static inline bool table_has_column(const Table *table, const char *name)
{
    return table_find_column(table, name) != NO_COLUMN;
}

static inline bool table_column_is_named(const Table *table, size_t column, const char *name)
{
    return view_equals_string(table->columns[column].name, name);
}

static inline bool table_has_role(const Table *table, uint32_t roles)
{
    return table_find_role(table, roles) != NO_COLUMN;
}

static inline StringView get_interned_text(const NameIndex *texts, size_t index)
{
    const uint64_t start = (index ? texts->names.end_offsets[index - 1] : 0) + TEXT_PREFIX_SIZE;
    return (StringView){texts->names.text.data + start, texts->names.end_offsets[index] - start};
}

/* Two cells have the same ID exactly if they have the same text. */
static inline uint32_t table_get_cell_id(const Table *table, size_t row, size_t column)
{
    return table->cells[row * table->column_count + column];
}

static inline StringView table_get_text(const Table *table, size_t row, size_t column)
{
    return get_interned_text(&table->texts, table_get_cell_id(table, row, column));
}

static inline double table_get_value(const Table *table, size_t row, size_t column)
{
    return table->values[table_get_cell_id(table, row, column)];
}

/* The number of input rows that were merged into `row`. */
static inline double table_get_multiplicity(const Table *table, size_t row)
{
    return row < table->duplicate_row_count ? 1 + (double)table->duplicate_counts[row] : 1;
}

/* Like fail(), with the file and line of `row` as a prefix. */
#define fail_in_row(error, table, row, format, ...) \
    fail(error, "%s:%" PRIu64 ": " format, (table)->files[row], (table)->lines[row], ##__VA_ARGS__)
