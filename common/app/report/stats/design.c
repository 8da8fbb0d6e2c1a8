#include "app/report/stats/design.h"

#include "lib/base/diagnostics.h"

[[nodiscard]] static bool reject_duplicate_runs(const Design *design, const Table *table,
                                                Error *error)
{
    ColumnSet identity = table_select_columns(table, ROLES_LABEL);
    column_set_add_all(&identity, &design->keys);
    CLEANUP(row_groups_free) RowGroups duplicates;
    TRY(row_groups_build(&duplicates, table, &identity, error));
    for (size_t group = 0; group < duplicates.count; group++) {
        const RowList rows = row_groups_get(&duplicates, group);
        if (rows.count > 1 && !table->has_runs)
            return fail_in_row(error, table, rows.indices[1],
                               "this bin is also on line %" PRIu64
                               ", and no column identifies the runs; keep 'run' in the table",
                               table->lines[rows.indices[0]]);
        if (rows.count > 1)
            return fail_in_row(error, table, rows.indices[1],
                               "the same run is given twice (also at %s:%" PRIu64
                               "); pass each run once, distinguish the runs with --seed, "
                               "--first-run or --tag, or name their key column with --by",
                               table->files[rows.indices[0]], table->lines[rows.indices[0]]);
    }
    return true;
}

bool design_build(Design *design, const Table *table, const char *by, size_t x, Error *error)
{
    *design = (Design){};
    if (by)
        TRY(column_set_parse(&design->group, table, by, error));
    else
        design->group = table_select_columns(table, ROLE_NETWORK | ROLE_TIME | ROLE_TAG);
    const bool is_histogram = table_has_role(table, ROLE_BIN);
    if (is_histogram) /* the in-degree and out-degree histograms are not two runs */
        column_set_add(&design->group, table_find_column(table, "direction"));
    ColumnSet requested = design->group;
    column_set_add(&requested, x);
    TRY(table_find_keys(table, &requested, &design->keys, error));
    for (size_t i = 0; i < design->keys.count; i++)
        if (table->columns[design->keys.indices[i]].role & ROLES_KEY)
            column_set_remove(&design->group, design->keys.indices[i]);
    const ColumnSet run_labels = table_select_columns(table, ROLES_LABEL & ~ROLE_TIME);
    TRY(row_groups_build(&design->runs, table, &run_labels, error));
    if (table->has_runs || is_histogram)
        TRY(reject_duplicate_runs(design, table, error));
    FOR_EACH (const uint16_t, key, design->keys.indices, design->keys.count)
        if (!(table->columns[*key].role & ROLES_KEY) && !column_set_contains(&requested, *key))
            log_note("%s: column '%.*s' distinguishes the rows of a run, so it is used as a key",
                     table->file, VIEW_ARGS(table->columns[*key].name));
    return true;
}

void design_free(Design *design)
{
    row_groups_free(&design->runs);
}

ColumnSet design_get_cell_columns(const Design *design)
{
    ColumnSet columns = design->group;
    column_set_add_all(&columns, &design->keys);
    return columns;
}

bool table_require_unaveraged(const Table *table, Error *error)
{
    return !table_has_role(table, ROLE_RUN_COUNT) ||
           fail(error,
                "%s: the table is already averaged (column 'runs'); pass the rows of the "
                "individual runs",
                table->file);
}
