#include "app/report/stats/regress.h"

#include "app/table/axes.h"
#include "lib/analysis/stats/statistics.h"
#include "lib/base/diagnostics.h"
#include "lib/base/sort.h"

typedef struct {
    const Table *table;
    Design design;
    size_t x, y;
    SortItem *by_run;                            /* the rows of the current group */
    double *xs, *ys, *slopes, *intercepts, *r2s; /* one allocation, owned by `xs` */
    bool has_single_run;
} Fitter;

static void fitter_free(Fitter *fitter)
{
    design_free(&fitter->design);
    free(fitter->by_run);
    free(fitter->xs);
}

/* Ignores points that `form` maps to a non-finite value, such as 0 on a log scale. */
static LineFit fit_rows(const Fitter *fitter, const SortItem *rows, size_t count, int32_t form,
                        size_t *total_point_count)
{
    size_t point_count = 0;
    for (size_t i = 0; i < count; i++) {
        const double x = axes_get_coordinate(fitter->table, rows[i].value, fitter->x, fitter->y);
        const double y = table_get_value(fitter->table, rows[i].value, fitter->y);
        fitter->xs[point_count] = form != FORM_LINEAR ? log(x) : x;
        fitter->ys[point_count] = form == FORM_LOGLOG ? log(y) : y;
        point_count += isfinite(fitter->xs[point_count]) && isfinite(fitter->ys[point_count]);
    }
    *total_point_count += point_count;
    return fit_line(fitter->xs, fitter->ys, point_count);
}

/* If every row is from a different run, the rows are independent and share one line. */
static LineFit fit_group(Fitter *fitter, size_t count, int32_t form, size_t *run_count,
                         size_t *point_count)
{
    const SortItem *rows = fitter->by_run;
    *run_count = *point_count = 0;
    for (size_t begin = 0, end = 1; begin < count; begin = end++) {
        while (end < count && rows[end].key == rows[begin].key)
            end++;
        const LineFit line = fit_rows(fitter, rows + begin, end - begin, form, point_count);
        fitter->slopes[*run_count] = line.slope;
        fitter->intercepts[*run_count] = line.intercept;
        fitter->r2s[(*run_count)++] = line.r2;
    }
    if (*run_count == count)
        return fit_rows(fitter, rows, count, form, &(size_t){});
    const SampleSummary slope = summarize_sample(fitter->slopes, *run_count);
    const SampleSummary intercept = summarize_sample(fitter->intercepts, *run_count);
    const double r2 = summarize_sample(fitter->r2s, *run_count).mean;
    *run_count = slope.count;
    fitter->has_single_run |= slope.count == 1;
    return (LineFit){slope.mean, slope.se, intercept.mean, intercept.se, r2};
}

/* Writes a row for `only_form`, or for every form if `only_form` is negative. */
[[nodiscard]] static bool write_group(Fitter *fitter, RowList rows, int32_t only_form,
                                      DerivedWriter *writer, Error *error)
{
    const Table *table = fitter->table;
    const double first_x = table_get_value(table, rows.indices[0], fitter->x);
    bool x_varies = false;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows.indices[i];
        fitter->by_run[i] = (SortItem){design_get_run(&fitter->design, table, row), row};
        x_varies |= islessgreater(table_get_value(table, row, fitter->x), first_x);
    }
    if (!x_varies)
        return fail_in_row(
            error, table, rows.indices[0],
            "--regress requires two values of %.*s in each group, but this group "
            "has only the value %g; measure several sizes, as with --at log:1e3:1e4:10",
            VIEW_ARGS(table->columns[fitter->x].name), first_x);
    TRY(sort_by_key(fitter->by_run, rows.count, error));
    for (int32_t form = 0; form < LINE_FORM_COUNT; form++) {
        if (only_form >= 0 && form != only_form)
            continue;
        size_t run_count = 0;
        size_t point_count = 0;
        const LineFit line = fit_group(fitter, rows.count, form, &run_count, &point_count);
        derived_writer_begin_row(writer, rows.indices[0]);
        row_add_text(&writer->rows, table->columns[fitter->x].name);
        row_add_text(&writer->rows, table->columns[fitter->y].name);
        row_add_text(&writer->rows, view_from_string(REGRESSION_FORMS[form]));
        const double numbers[] = {(double)run_count, (double)point_count, line.slope, line.slope_se,
                                  line.intercept,    line.intercept_se,   line.r2};
        row_add_real_array(&writer->rows, numbers, COUNT_OF(numbers));
        TRY(row_end(&writer->rows, error));
    }
    return true;
}

bool regress_write(const Table *table, const Regression *regression, const StatOptions *options,
                   Error *error)
{
    CLEANUP(fitter_free) Fitter fitter = {.table = table};
    TRY(axes_choose(table, regression->x, regression->y, &fitter.x, &fitter.y, error));
    TRY(design_build(&fitter.design, table, options->by, fitter.x, error));
    TRY(table_require_unaveraged(table, error));
    ColumnSet *group = &fitter.design.group;
    TRY(options->by || column_set_reduce_to_series(group, table, fitter.x, error));
    column_set_remove_axis(&fitter.design.keys, table, fitter.x);
    column_set_add_all(group, &fitter.design.keys);
    column_set_remove(group, fitter.x);
    TRY(ALLOCATE(fitter.by_run, table->row_count, error));
    TRY(ALLOCATE(fitter.xs, 5 * table->row_count, error));
    fitter.ys = fitter.xs + table->row_count;
    fitter.slopes = fitter.ys + table->row_count;
    fitter.intercepts = fitter.slopes + table->row_count;
    fitter.r2s = fitter.intercepts + table->row_count;
    CLEANUP(row_groups_free) RowGroups groups = {};
    CLEANUP(derived_writer_close) DerivedWriter writer = {.source = table, .labels = *group};
    TRY(row_groups_build(&groups, table, group, error));
    TRY(derived_writer_open(&writer, options->output, options->json, TABLE_REGRESSIONS, error));
    for (size_t i = 0; i < groups.count; i++)
        TRY(write_group(&fitter, row_groups_get(&groups, i), regression->form, &writer, error));
    if (fitter.has_single_run)
        log_note("slope_se and intercept_se are nan for a single run, whose points are correlated; "
                 "measure two or more runs (sfgen --runs)");
    return table_writer_finish(&writer.table, true, error);
}
