/*
 * The experimental design of a Table: which rows form a group, and which belong to one run.
 * Building it takes time linear in the table size for each column that may be a key.
 */
#pragma once

#include "app/table/derived_writer.h"

typedef struct {
    const char *by; /* the columns to group by, or nullptr for network, time and tags */
    const char *output;
    bool json;
} StatOptions;

typedef struct {
    ColumnSet group; /* each distinct combination gets its own result */
    ColumnSet keys;  /* distinguish the rows of one run at one time */
    RowGroups runs;
} Design;

/* `x` is a regressor or NO_COLUMN. Fails if a run occurs twice. Free `design` even then. */
[[nodiscard]] bool design_build(Design *design, const Table *table, const char *by, size_t x,
                                Error *error);
void design_free(Design *design);

/* Returns the columns of `group` and `keys`. Rows that agree in them are repeated measurements. */
ColumnSet design_get_cell_columns(const Design *design);

static inline size_t design_get_run(const Design *design, const Table *table, size_t row)
{
    return table->has_runs ? design->runs.group_of_row[row] : row;
}

/* Fails if `table` holds averages, which hide the variation between runs. */
[[nodiscard]] bool table_require_unaveraged(const Table *table, Error *error);
