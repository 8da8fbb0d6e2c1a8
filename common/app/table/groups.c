#include "app/table/groups.h"

bool column_set_contains(const ColumnSet *set, size_t column)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->indices[i] == column)
            return true;
    return false;
}

void column_set_add(ColumnSet *set, size_t column)
{
    if (column != NO_COLUMN && !column_set_contains(set, column))
        set->indices[set->count++] = (uint16_t)column;
}

void column_set_add_all(ColumnSet *set, const ColumnSet *other)
{
    for (size_t i = 0; i < other->count; i++)
        column_set_add(set, other->indices[i]);
}

void column_set_remove(ColumnSet *set, size_t column)
{
    size_t kept_count = 0;
    for (size_t i = 0; i < set->count; i++)
        if (set->indices[i] != column)
            set->indices[kept_count++] = set->indices[i];
    set->count = kept_count;
}

bool column_set_parse(ColumnSet *set, const Table *table, const char *names, Error *error)
{
    for (StringView rest = view_from_string(names); rest.size > 0;) {
        size_t column = 0;
        TRY(table_require_column(table, view_trim(view_take_token(&rest, ',')), &column, error));
        column_set_add(set, column);
    }
    return true;
}

void column_set_remove_axis(ColumnSet *set, const Table *table, size_t x)
{
    const TableColumn *axis = &table->columns[x];
    for (size_t i = 0; i < table->column_count; i++)
        if (i == x || (table->columns[i].role & axis->role & ROLE_BIN) ||
            (table->columns[i].descriptor->is_size && axis->descriptor->is_size))
            column_set_remove(set, i);
}

bool column_set_reduce_to_series(ColumnSet *set, const Table *table, size_t x, Error *error)
{
    column_set_remove_axis(set, table, x);
    if (table->columns[x].role != ROLE_TAG)
        return true;
    /* Along a swept parameter each point is another network, whose name only repeats the tags. */
    size_t series_count = 0;
    size_t point_count = 0;
    TRY(table_count_groups(table, *set, NO_COLUMN, &series_count, error));
    TRY(table_count_groups(table, *set, x, &point_count, error));
    if (series_count == point_count)
        column_set_remove(set, table_find_role(table, ROLE_NETWORK));
    return true;
}

ColumnSet table_select_columns(const Table *table, uint32_t roles)
{
    ColumnSet set = {};
    for (size_t column = 0; column < table->column_count; column++)
        if (table->columns[column].role & roles)
            set.indices[set.count++] = (uint16_t)column;
    return set;
}

bool table_rows_match(const Table *table, const ColumnSet *columns, size_t row, size_t other_row)
{
    FOR_EACH (const uint16_t, column, columns->indices, columns->count)
        if (table_get_cell_id(table, row, *column) != table_get_cell_id(table, other_row, *column))
            return false;
    return true;
}

bool row_groups_build(RowGroups *groups, const Table *table, const ColumnSet *columns, Error *error)
{
    *groups = (RowGroups){};
    CLEANUP(name_index_free) NameIndex keys = {};
    TRY(ALLOCATE(groups->group_of_row, table->row_count, error));
    TRY(ALLOCATE(groups->rows, table->row_count, error));
    uint32_t key[TABLE_COLUMNS_MAX + 1] = {}; /* key[0] keeps the key from being empty */
    const StringView key_bytes = {(const char *)key, (columns->count + 1) * sizeof *key};
    for (size_t row = 0; row < table->row_count; row++) {
        bool matches_previous = row > 0;
        for (size_t i = 0; i < columns->count; i++) {
            const uint32_t cell = table_get_cell_id(table, row, columns->indices[i]);
            matches_previous &= key[i + 1] == cell;
            key[i + 1] = cell;
        }
        if (matches_previous)
            groups->group_of_row[row] = groups->group_of_row[row - 1];
        else
            TRY(name_index_intern(&keys, key_bytes, &groups->group_of_row[row], error));
    }
    /* Counting sort. */
    groups->count = keys.count;
    TRY(ALLOCATE_ZEROED(groups->offsets, groups->count + 2, error));
    for (size_t row = 0; row < table->row_count; row++)
        groups->offsets[groups->group_of_row[row] + 2]++;
    for (size_t group = 2; group <= groups->count; group++)
        groups->offsets[group] += groups->offsets[group - 1];
    for (size_t row = 0; row < table->row_count; row++)
        groups->rows[groups->offsets[groups->group_of_row[row] + 1]++] = row;
    return true;
}

void row_groups_free(RowGroups *groups)
{
    free(groups->group_of_row);
    free(groups->offsets);
    free(groups->rows);
}

bool table_count_groups(const Table *table, ColumnSet columns, size_t extra_column, size_t *count,
                        Error *error)
{
    CLEANUP(row_groups_free) RowGroups groups = {};
    column_set_add(&columns, extra_column);
    TRY(row_groups_build(&groups, table, &columns, error));
    *count = groups.count;
    return true;
}
