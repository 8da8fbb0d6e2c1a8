#include "app/report/stats/expectations.h"

#include "app/cli/yaml_tree.h"
#include "app/report/stats/average.h"
#include "lib/base/number_parse.h"

/* A difference of up to this many standard errors is not significant. */
static constexpr double MAX_STANDARD_ERRORS = 3;

typedef enum : int32_t { EQUALS, BELOW, ABOVE } Relation;
static const char *const RELATION_KEYS[] = {
    [EQUALS] = "value", [BELOW] = "below", [ABOVE] = "above", nullptr};
static const char *const RELATION_NAMES[] = {
    [EQUALS] = "equals", [BELOW] = "below", [ABOVE] = "above"};

typedef struct {
    const YamlNode *table_names; /* one table, or a list of tables that measure the same quantity */
    const YamlNode *node, *text, *column, *where, *minus;
    Relation relation;
    double stated, within;
} Expectation;

typedef struct {
    Table *tables;
    size_t count;
} TableList;

static void table_list_free(TableList *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        table_free(&inputs->tables[i]);
    free(inputs->tables);
}

[[nodiscard]] static bool read_optional_number(const YamlNode *node, double *value, Error *error)
{
    return !node || (parse_real(view_from_string(node->text), value) && isfinite(*value)) ||
           yaml_fail(error, node, "expected a finite number, found '%s'", node->text);
}

[[nodiscard]] static bool parse_expectation(const YamlNode *node, Expectation *expectation,
                                            Error *error)
{
    if (yaml_get(node, "tolerance"))
        return yaml_fail(error, yaml_get(node, "tolerance"),
                         "'tolerance' cannot be set, as it is three standard errors plus 'within'; "
                         "set 'within' instead");
    TRY(yaml_check_map(node, "claim|table|column|where|minus|within|value|below|above", error));
    *expectation = (Expectation){.node = node,
                                 .text = yaml_get(node, "claim"),
                                 .table_names = yaml_get(node, "table"),
                                 .column = yaml_get(node, "column"),
                                 .where = yaml_get(node, "where"),
                                 .minus = yaml_get(node, "minus")};
    size_t relation_count = 0;
    for (size_t i = 0; i < node->count; i += 2) {
        const int32_t relation = find_choice(RELATION_KEYS, view_from_string(node->items[i]->text));
        if (relation >= 0) {
            expectation->relation = (Relation)relation;
            relation_count++;
            TRY(read_optional_number(node->items[i + 1], &expectation->stated, error));
        }
    }
    const YamlNode *names = expectation->table_names;
    if (names && names->kind == YAML_LIST && names->count == 0)
        return yaml_fail(error, names, "'table' is an empty list; name at least one table");
    if (!expectation->text || !expectation->column || relation_count != 1)
        return yaml_fail(error, node,
                         "an expectation requires the keys 'claim' and 'column', and exactly one "
                         "of 'value', 'below' and 'above'");
    const YamlNode *within = yaml_get(node, "within");
    TRY(read_optional_number(within, &expectation->within, error));
    if (within && (expectation->within < 0 || expectation->relation != EQUALS))
        return yaml_fail(error, within, "'within' (%g) must be non-negative and requires 'value'",
                         expectation->within);
    TRY(yaml_check_map(expectation->where, nullptr, error));
    return yaml_check_map(expectation->minus, nullptr, error);
}

[[nodiscard]] static bool load_expectations(YamlTree *tree, const char *path, Error *error)
{
    TRY(yaml_load(tree, path, error));
    if (tree->root->kind != YAML_LIST)
        return yaml_fail(error, tree->root,
                         "expected a list of expectations, each starting with '- claim: ...'");
    for (size_t i = 0; i < tree->root->count; i++)
        TRY(parse_expectation(tree->root->items[i], &(Expectation){}, error));
    return true;
}

bool expectations_validate(const char *path, Error *error)
{
    CLEANUP(yaml_tree_free) YamlTree tree;
    return load_expectations(&tree, path, error);
}

/* A key of `overrides` replaces the same key of `where`. */
static bool row_matches(const Table *table, size_t row, const YamlNode *where,
                        const YamlNode *overrides, bool ignores_bins)
{
    for (size_t i = 0; where && i < where->count; i += 2) {
        if (yaml_get(overrides, where->items[i]->text))
            continue;
        const size_t column = table_find_column(table, where->items[i]->text);
        if (column == NO_COLUMN ||
            !((ignores_bins && table->columns[column].role == ROLE_BIN) ||
              table_cell_matches(table, row, column, view_from_string(where->items[i + 1]->text))))
            return false;
    }
    return true;
}

/* Stores the rows that match `where` with `overrides` in `rows`, and returns their number. */
static size_t find_rows(const Expectation *expectation, const Table *table,
                        const YamlNode *overrides, bool ignores_bins, size_t *rows)
{
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++)
        if (row_matches(table, row, expectation->where, overrides, ignores_bins) &&
            row_matches(table, row, overrides, nullptr, ignores_bins))
            rows[count++] = row;
    return count;
}

/* The matching rows must be runs of one measurement, or one row with its own error. */
[[nodiscard]] static bool summarize_rows(const Expectation *expectation, const Table *table,
                                         const YamlNode *overrides, size_t *rows, size_t count,
                                         SampleSummary *summary, Error *error)
{
    const size_t column = table_find_column(table, expectation->column->text);
    const size_t first = rows[0];
    CLEANUP(design_free) Design design = {};
    TRY(table_require_numbers(table, column, error));
    TRY(design_build(&design, table, nullptr, NO_COLUMN, error));
    ColumnSet identity = design_get_cell_columns(&design);
    for (size_t i = 1; i < count; i++)
        if (table_has_role(table, ROLE_RUN_COUNT) ||
            !table_rows_match(table, &identity, first, rows[i]))
            return yaml_fail(
                error, expectation->node,
                "lines %" PRIu64 " and %" PRIu64
                " of %s both match, but are not runs of one measurement; add a column to 'where'",
                table->lines[first], table->lines[rows[i]], table->file);
    /* The runs that lack this bin of a histogram count too. */
    if (table_has_role(table, ROLE_BIN))
        column_set_remove_axis(&identity, table, table_find_role(table, ROLE_BIN));
    RowList series = {rows, 0};
    const size_t match_count = find_rows(expectation, table, overrides, true, rows);
    for (size_t i = 0; i < match_count; i++)
        if (table_rows_match(table, &identity, first, rows[i]))
            rows[series.count++] = rows[i];
    TRY(average_get_cell(table, &design, series, first, column, summary, error));
    const size_t error_column = table_find_error_column(table, first, column);
    if (summary->count == 1 && error_column != NO_COLUMN)
        summary->se = table_get_value(table, first, error_column);
    return true;
}

[[nodiscard]] static bool measure_expectation(const Expectation *expectation,
                                              const TableList *inputs, const YamlNode *overrides,
                                              SampleSummary *summary, Error *error)
{
    const YamlNode *name = expectation->table_names;
    const Table *source = nullptr;
    FOR_EACH (const Table, table, inputs->tables, inputs->count) {
        if ((name && strcmp(get_base_name(table->file), get_base_name(name->text)) != 0) ||
            !table_has_column(table, expectation->column->text))
            continue;
        AUTO_FREE size_t *rows = nullptr;
        TRY(ALLOCATE(rows, table->row_count, error));
        const size_t count = find_rows(expectation, table, overrides, false, rows);
        if (count == 0)
            continue;
        if (source)
            return yaml_fail(error, expectation->node,
                             "both %s and %s match; name one with 'table'", source->file,
                             table->file);
        source = table;
        TRY(summarize_rows(expectation, table, overrides, rows, count, summary, error));
    }
    return source ||
           yaml_fail(error, expectation->node,
                     "no table%s%s has a matching row and a column '%s'; check 'table', 'where' "
                     "and 'column'",
                     name ? " named " : "", name ? name->text : "", expectation->column->text);
}

typedef struct {
    double measured, error, tolerance;
    bool agrees;
} Evaluation;

[[nodiscard]] static bool evaluate_expectation(const Expectation *expectation,
                                               const TableList *inputs, Evaluation *evaluation,
                                               Error *error)
{
    SampleSummary minuend = {};
    SampleSummary subtrahend = {};
    TRY(measure_expectation(expectation, inputs, nullptr, &minuend, error));
    if (expectation->minus)
        TRY(measure_expectation(expectation, inputs, expectation->minus, &subtrahend, error));
    const double measured = minuend.mean - subtrahend.mean;
    const double standard_error = hypot(minuend.se, subtrahend.se);
    const double tolerance =
        (isnan(standard_error) ? 0 : MAX_STANDARD_ERRORS * standard_error) + expectation->within;
    const bool agrees[] = {
        [EQUALS] = fabs(measured - expectation->stated) <= tolerance,
        [BELOW] =
            measured +
            tolerance<expectation->stated, [ABOVE] = measured - tolerance> expectation->stated};
    *evaluation = (Evaluation){measured, standard_error, tolerance, agrees[expectation->relation]};
    return true;
}

[[nodiscard]] static bool write_expectation(const Expectation *expectation, const TableList *inputs,
                                            RowWriter *out, Error *error)
{
    const YamlNode *names = expectation->table_names;
    const bool has_table_list = names && names->kind == YAML_LIST;
    Evaluation first = {};
    double min_measured = NAN;
    double max_measured = NAN;
    bool depends = false;
    bool is_unknown = false;
    for (size_t i = 0; i < (has_table_list ? names->count : 1); i++) {
        Expectation single = *expectation;
        single.table_names = has_table_list ? names->items[i] : names;
        Evaluation evaluation;
        TRY(evaluate_expectation(&single, inputs, &evaluation, error));
        first = i == 0 ? evaluation : first;
        depends |= evaluation.agrees != first.agrees;
        is_unknown |= isnan(evaluation.measured);
        min_measured = fmin(min_measured, evaluation.measured);
        max_measured = fmax(max_measured, evaluation.measured);
    }
    /* A stated value within the range of the tables depends on the method of measurement. */
    depends |= expectation->relation == EQUALS && !first.agrees &&
               min_measured < expectation->stated && expectation->stated < max_measured;
    row_begin(out);
    row_add_text(out, view_from_string(expectation->text->text));
    row_add_text(out, view_from_string(RELATION_NAMES[expectation->relation]));
    row_add_real_array(out, (double[]){expectation->stated, first.measured, first.error}, 3);
    const char *agreement = depends ? "depends" : first.agrees ? "yes" : "no";
    row_add_text(out, view_from_string(is_unknown ? "unknown" : agreement));
    row_add_real(out, first.tolerance);
    row_add_real(out, has_table_list ? min_measured : NAN);
    row_add_real(out, has_table_list ? max_measured : NAN);
    return row_end(out, error);
}

bool expectations_write(const char *path, const char *const *table_paths, size_t count,
                        const StatOptions *options, Error *error)
{
    CLEANUP(yaml_tree_free) YamlTree tree;
    CLEANUP(table_list_free) TableList inputs = {};
    CLEANUP(derived_writer_close) DerivedWriter writer = {};
    TRY(load_expectations(&tree, path, error));
    TRY(ALLOCATE_ZEROED(inputs.tables, count, error));
    inputs.count = count;
    for (size_t i = 0; i < count; i++)
        TRY(table_load(&inputs.tables[i], &table_paths[i], 1, error));
    TRY(derived_writer_open(&writer, options->output, options->json, TABLE_EXPECTATIONS, error));
    for (size_t i = 0; i < tree.root->count; i++) {
        Expectation expectation;
        TRY(parse_expectation(tree.root->items[i], &expectation, error));
        TRY(write_expectation(&expectation, &inputs, &writer.rows, error));
    }
    return table_writer_finish(&writer.table, true, error);
}
