/*
 * Sets of columns of a Table, and its rows grouped by such a set. A ColumnSet is a plain value.
 * Grouping takes linear time and 12 bytes per row, and fails only if memory runs out.
 */
#pragma once

#include "app/table/table.h"

/* Distinct column indices, in order of insertion. */
typedef struct {
    uint16_t indices[TABLE_COLUMNS_MAX];
    size_t count;
} ColumnSet;

bool column_set_contains(const ColumnSet *set, size_t column);
void column_set_add(ColumnSet *set, size_t column); /* ignores NO_COLUMN */
void column_set_add_all(ColumnSet *set, const ColumnSet *other);
void column_set_remove(ColumnSet *set, size_t column);

/* Adds the columns in the comma-separated `names`, and fails if `table` lacks one. */
[[nodiscard]] bool column_set_parse(ColumnSet *set, const Table *table, const char *names,
                                    Error *error);

/* Removes the column `x` and those that vary with it: other bin columns, or other sizes. */
void column_set_remove_axis(ColumnSet *set, const Table *table, size_t x);

/* Like column_set_remove_axis, and also removes the network if it changes along `x`. */
[[nodiscard]] bool column_set_reduce_to_series(ColumnSet *set, const Table *table, size_t x,
                                               Error *error);

/* Returns the columns that have one of `roles`. */
ColumnSet table_select_columns(const Table *table, uint32_t roles);

/* Finds the schema's keys, and the custom columns that are `requested` or behave as keys. */
[[nodiscard]] bool table_find_keys(const Table *table, const ColumnSet *requested, ColumnSet *keys,
                                   Error *error);

bool table_rows_match(const Table *table, const ColumnSet *columns, size_t row, size_t other_row);

typedef struct {
    const size_t *indices;
    size_t count;
} RowList;

/* The groups of rows with equal cells in some columns, in order of first appearance. */
typedef struct {
    size_t count;
    uint32_t *group_of_row;
    size_t *offsets; /* of each group in `rows`, followed by the row count */
    size_t *rows;
} RowGroups;

/* Free `groups` even after an error. */
[[nodiscard]] bool row_groups_build(RowGroups *groups, const Table *table, const ColumnSet *columns,
                                    Error *error);
void row_groups_free(RowGroups *groups);

/* Counts the groups by `columns` together with `extra_column`, which may be NO_COLUMN. */
[[nodiscard]] bool table_count_groups(const Table *table, ColumnSet columns, size_t extra_column,
                                      size_t *count, Error *error);

static inline RowList row_groups_get(const RowGroups *groups, size_t group)
{
    const size_t *offset = &groups->offsets[group];
    return (RowList){groups->rows + offset[0], offset[1] - offset[0]};
}
