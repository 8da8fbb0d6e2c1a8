/* Fuzzes the table and value list readers, and passes the result to each of their consumers. */
#include "app/plot/compose.h"
#include "app/report/stats/average.h"
#include "app/report/stats/regress.h"
#include "app/table/terminal_table.h"
#include "fuzz/fuzzer.h"
#include "lib/analysis/fit/power_law.h"
#include "lib/analysis/fit/value_list.h"

#include <gsl/gsl_errno.h>

static void fit_values(Input *input)
{
    CLEANUP(histogram_free) Histogram histogram = {};
    if (read_value_list(input, &histogram, &test_error) && histogram.bin_count > 1) {
        fit_plain(&histogram, 0);
        fit_shifted(&histogram, 0);
    }
}

static void process_table(Input *input)
{
    CLEANUP(table_free) Table table = {};
    CLEANUP(figure_free) Figure figure = {};
    CLEANUP(buffer_free) Buffer script = {};
    table.discards_node_names = input_get_window(input).size % 4 == 0;
    if (!table_read(&table, input, &test_error) || !table_resolve_schema(&table, &test_error))
        return;
    const StatOptions options = {.output = "/dev/null", .json = table.row_count % 2};
    (void)average_write(&table, &options, &test_error);
    (void)regress_write(&table, &(Regression){.form = -1}, &options, &test_error);
    if (figure_compose(&figure, &table, &(PlotOptions){}, &test_error))
        figure_append_script(&figure, &(Canvas){IMAGE_SVG, 720, 480, 1, 1}, &script);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    error_clear(&test_error);
    gsl_set_error_handler_off();
    CLEANUP(input_close) Input input = {};
    CLEANUP(output_close) Output terminal = {.fd = -1};
    CLEANUP(table_free) Table trusted = {};
    const StringView bytes = {(const char *)data, size};
    if (table_load_trusted(&trusted, bytes, &test_error))
        (void)terminal_table_write(&trusted, (DetailLevel)(size % 3), &terminal, &test_error);
    bool is_list = false;
    if (!input_open_bytes(&input, "fuzz", bytes, &test_error) ||
        !detect_value_list(&input, &is_list, &test_error))
        return 0;
    if (is_list)
        fit_values(&input);
    else
        process_table(&input);
    return 0;
}
