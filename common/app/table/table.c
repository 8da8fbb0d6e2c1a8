#include "app/table/table.h"

#include "lib/base/number_parse.h"

void table_free(Table *table)
{
    name_index_free(&table->column_names);
    name_index_free(&table->texts);
    name_index_free(&table->digests);
    free(table->columns);
    free(table->cells);
    free(table->values);
    free(table->duplicate_counts);
    free(table->lines);
    free(table->files);
    *table = (Table){};
}

size_t table_find_column_view(const Table *table, StringView name)
{
    for (size_t column = 0; column < table->column_count; column++)
        if (view_equals(name, table->columns[column].name))
            return column;
    return NO_COLUMN;
}

size_t table_find_column(const Table *table, const char *name)
{
    return table_find_column_view(table, view_from_string(name));
}

size_t table_find_data_column(const Table *table, const char *name)
{
    const size_t column = table_find_column(table, name);
    return column == NO_COLUMN || table->columns[column].role == ROLE_TAG ? NO_COLUMN : column;
}

size_t table_find_role(const Table *table, uint32_t roles)
{
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].role & roles)
            return column;
    return NO_COLUMN;
}

bool table_name_has_suffix(const Table *table, size_t column, size_t stem_column,
                           const char *suffixes)
{
    const StringView name = table->columns[column].name;
    const StringView stem = table->columns[stem_column].name;
    return name.size > stem.size && view_equals((StringView){name.data, stem.size}, stem) &&
           view_is_one_of(view_skip(name, stem.size), suffixes);
}

size_t table_find_error_column(const Table *table, size_t row, size_t column)
{
    for (size_t other = 0; other < table->column_count; other++)
        if (table->columns[other].role == ROLE_ERROR &&
            !isnan(table_get_value(table, row, other)) &&
            table_name_has_suffix(table, other, column, "_se|_err"))
            return other;
    return NO_COLUMN;
}

bool table_require_column(const Table *table, StringView name, size_t *column, Error *error)
{
    *column = table_find_column_view(table, name);
    if (*column != NO_COLUMN)
        return true;
    CLEANUP(buffer_free) Buffer names = {};
    FOR_EACH (const TableColumn, other, table->columns, table->column_count)
        buffer_printf(&names, " %.*s", VIEW_ARGS(other->name));
    return fail(error, "%s: there is no column '%.*s'; the table has:%s", table->file,
                VIEW_ARGS(name), buffer_get_string(&names));
}

size_t table_find_text_row(const Table *table, size_t column)
{
    size_t row = 0;
    while (row < table->row_count &&
           (!isnan(table_get_value(table, row, column)) ||
            view_is_one_of(table_get_text(table, row, column), "nan|NaN|NA")))
        row++;
    return row;
}

bool table_require_numbers(const Table *table, size_t column, Error *error)
{
    if (table->columns[column].is_numeric)
        return true;
    const size_t row = table_find_text_row(table, column);
    return fail_in_row(
        error, table, row, "'%.*s' in column %.*s is not a number; use a decimal point, or nan",
        VIEW_ARGS(table_get_text(table, row, column)), VIEW_ARGS(table->columns[column].name));
}

bool table_cell_matches(const Table *table, size_t row, size_t column, StringView expected)
{
    double number = NAN;
    return view_equals(expected, table_get_text(table, row, column)) ||
           (parse_real(expected, &number) && number == table_get_value(table, row, column));
}

bool table_is_constant(const Table *table, size_t column)
{
    for (size_t row = 1; row < table->row_count; row++)
        if (table_get_cell_id(table, row, column) != table_get_cell_id(table, 0, column))
            return false;
    return true;
}
