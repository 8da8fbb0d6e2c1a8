/* Tests of lib/base and of the basic graph containers, each against a naive reference. */
#include "lib/base/number_parse.h"
#include "lib/base/quote.h"
#include "lib/base/sort.h"
#include "lib/generate/samplers/lookahead.h"
#include "lib/graph/dynamic_graph.h"
#include "lib/graph/formula_guard.h"
#include "lib/graph/name_index.h"
#include "lib/io/row_reader.h"
#include "unit/support.h"

#include <locale.h>
#include <sys/stat.h>
#include <unistd.h>

static void format_integer_matches_printf(void **)
{
    Rng rng = rng_create_stream(1, 0);
    for (uint32_t i = 0; i < 100000; i++) {
        const int64_t value = (int64_t)rng_next(&rng) >> i % 64;
        char actual[NUMBER_BUFFER_SIZE];
        char expected[NUMBER_BUFFER_SIZE];
        *format_integer(actual, value) = '\0';
        snprintf(expected, sizeof expected, "%" PRId64, value);
        assert_string_equal(actual, expected);
    }
}

static void format_real_is_shortest_and_round_trips(void **)
{
    Rng rng = rng_create_stream(2, 0);
    for (uint32_t i = 0; i < 30000; i++) {
        const double digits = i % 3 == 0   ? rng_draw_unit(&rng)
                              : i % 3 == 1 ? (double)rng_draw_below(&rng, 1000) / 1000
                                           : 1;
        const double value =
            i % 3 == 2 ? ldexp(-1, (int)(i % 121) - 60) : digits * pow(10, (int)(i % 31) - 16);
        char actual[NUMBER_BUFFER_SIZE];
        char expected[NUMBER_BUFFER_SIZE];
        *format_real(actual, value) = '\0';
        assert_close(strtod(actual, nullptr), value, 0);
        int precision = 0;
        do
            snprintf(expected, sizeof expected, "%.*g", ++precision, value);
        while (strtod(expected, nullptr) != value);
        assert_true(value == floor(value) || strlen(actual) <= strlen(expected));
    }
}

static void parse_count_is_exact(void **)
{
    const struct {
        const char *text;
        int64_t value;
    } valid[] = {{"0", 0},
                 {"1e6", 1000000},
                 {"10k", 10000},
                 {"2.5M", 2500000},
                 {"-7", -7},
                 {"1.10e1", 11},
                 {"9007199254740993", 9007199254740993},
                 {"1.000000000000000000e+03", 1000}};
    const char *const invalid[] = {"",     "k",  "1.5",  "1e", "1e19", "9223372036854775808",
                                   "0x10", "1 ", "1e-1", "nan"};
    int64_t value = 0;
    for (size_t i = 0; i < COUNT_OF(valid); i++) {
        assert_true(parse_count(view_from_string(valid[i].text), &value));
        assert_int_equal(value, valid[i].value);
    }
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        assert_false(parse_count(view_from_string(invalid[i]), &value));
}

/* For the range 3 * 2^62, scaling without rejection would give residues in the ratio 2:1:1. */
static void bounded_draws_are_uniform(void **)
{
    constexpr uint32_t DRAW_COUNT = 300000;
    constexpr uint32_t RANGE = 1001;
    Rng rng = rng_create_stream(3, 0);
    Rng stream = rng_split(&rng);
    double residue_counts[3] = {};
    double value_counts[RANGE] = {}, weights[RANGE];
    for (size_t i = 0; i < RANGE; i++)
        weights[i] = 1;
    for (uint32_t i = 0; i < DRAW_COUNT; i++) {
        value_counts[lookahead_draw_index(&stream, RANGE)]++;
        residue_counts[rng_draw_below(&rng, UINT64_C(3) << 62) % 3]++;
    }
    assert_counts_match(value_counts, weights, RANGE);
    assert_close(residue_counts[0] / DRAW_COUNT, 1.0 / 3, 0.004);
}

static void text_width_counts_terminal_columns(void **)
{
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    const struct {
        const char *text;
        size_t width;
    } cases[] = {
        {"", 0},           {"node", 4},
        {"Erd\u0151s", 5}, {"\u6771\u4eac 1", 6}, /* two wide characters */
        {"e\u0301", 1},                           /* a combining accent */
        {"a\tb", 3},                              /* an unprintable character */
        {"a\xe6\x9d", 2},                         /* an incomplete sequence */
        {"\x9d", 0},                              /* a stray continuation byte */
        {"\xffz", 2},                             /* an invalid byte */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(view_get_width(view_from_string(cases[i].text)), cases[i].width);
}

static void sorting_is_stable(void **)
{
    Rng rng = rng_create_stream(4, 0);
    SortItem items[5000];
    for (size_t i = 0; i < COUNT_OF(items); i++)
        items[i] = (SortItem){get_signed_sort_key((int64_t)rng_next(&rng) >> (i % 2 ? 58 : 0)), i};
    assert_ok(sort_by_key(items, COUNT_OF(items), &test_error));
    for (size_t i = 1; i < COUNT_OF(items); i++)
        assert_true(items[i - 1].key < items[i].key ||
                    (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
}

static void name_index_interns_and_sorts_names(void **)
{
    const char *const sorted[] = {"0",
                                  "7",
                                  "10",
                                  "18014398509481984",
                                  "18014398509481985",
                                  "007",
                                  "a",
                                  "a long name 1",
                                  "a long name 10",
                                  "a long name 2"};
    CLEANUP(name_index_free) NameIndex index = {};
    for (uint32_t i = 0; i < 2 * COUNT_OF(sorted); i++) {
        uint32_t node = 0;
        assert_ok(name_index_intern(&index,
                                    view_from_string(sorted[(size_t)3 * i % COUNT_OF(sorted)]),
                                    &node, &test_error));
        assert_int_equal(node, i % COUNT_OF(sorted));
    }
    AUTO_FREE uint32_t *order = names_sort_nodes(&index.names, index.count, &test_error);
    for (uint32_t i = 0; i < index.count; i++)
        assert_true(
            view_equals_string(names_get(&index.names, order[i], &(NameBuffer){}), sorted[i]));
}

static void unprintable_names_are_escaped_in_the_message(void **)
{
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    Error error = {};
    assert_false(validate_name((StringView){"a\0\x1b", 3}, &error));
    assert_non_null(strstr(error.message, "'a\\x00\\x1b' contains a control character"));
    error_clear(&error);
    assert_false(validate_name(view_from_string("caf\xe9"), &error));
    assert_non_null(strstr(error.message, "'caf\\xe9' is not UTF-8"));
}

static void dynamic_graph_matches_adjacency_matrix(void **)
{
    constexpr uint32_t NODE_COUNT = 40;
    bool matrix[NODE_COUNT][NODE_COUNT] = {};
    Rng rng = rng_create_stream(5, 0);
    CLEANUP(dynamic_graph_free) DynamicGraph graph = {};
    assert_ok(dynamic_graph_index_edges(&graph, &test_error));
    while (graph.node_count < NODE_COUNT)
        assert_ok(dynamic_graph_add_node(&graph, &test_error));
    for (uint32_t i = 0; i < 20000; i++) {
        if (i == 10000)
            assert_ok(dynamic_graph_index_incidence(&graph, &test_error));
        const uint32_t u = (uint32_t)rng_draw_below(&rng, NODE_COUNT);
        const uint32_t v = (u + 1 + (uint32_t)rng_draw_below(&rng, NODE_COUNT - 1)) % NODE_COUNT;
        const uint32_t edge = dynamic_graph_find_edge(&graph, u, v);
        assert_int_equal(edge != NO_EDGE, matrix[u][v]);
        if (edge == NO_EDGE)
            assert_ok(dynamic_graph_add_edge(&graph, u, v, &test_error));
        else
            dynamic_graph_remove_edge(&graph, edge);
        matrix[u][v] = matrix[v][u] = edge == NO_EDGE;
        bool row[NODE_COUNT] = {};
        for (uint32_t k = 0; k < graph.degrees[u]; k++)
            row[dynamic_graph_get_neighbour(&graph, u, k)] ^= true;
        assert_memory_equal(row, matrix[u], sizeof row);
    }
}

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    if (!file)
        abort();
    fputs(text, file);
    fclose(file);
}

static void cgroup_limit_is_the_minimum_over_ancestors(void **)
{
    char root[] = "/tmp/sfnet-groups-XXXXXX";
    assert_true(mkdtemp(root) && chdir(root) == 0);
    const char *const directories[] = {"job", "job/step", "memory", "memory/old"};
    const char *const files[][2] = {{"job/memory.max", "3000\n"},
                                    {"job/step/memory.max", "max\n"},
                                    {"memory/old/memory.limit_in_bytes", "2000\n"},
                                    {"groups", ""}};
    for (size_t i = 0; i < COUNT_OF(directories); i++)
        assert_int_equal(mkdir(directories[i], 0700), 0);
    for (size_t i = 0; i < COUNT_OF(files); i++)
        write_file(files[i][0], files[i][1]);
    const struct {
        const char *groups;
        double limit;
    } cases[] = {{"0::/job/step\n", 3000},
                 {"3:cpu:/job\n2:memory:/old/unseen\n0::/\n", 2000},
                 {"0::/\n", INFINITY}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("groups", cases[i].groups);
        assert_true(memory_get_cgroup_limit("groups", ".") == cases[i].limit);
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        remove(files[i][0]);
    for (size_t i = COUNT_OF(directories); i-- > 0;)
        remove(directories[i]);
    remove(root);
}

/* Writes random rows of distinct texts with `quote`, and expects a reader to recover each text. */
static void assert_cells_round_trip(void (*quote)(Buffer *, StringView), char separator)
{
    static const char alphabet[] = "'' ' ==+--@(|\",;\t\n#a1";
    Rng rng = rng_create_stream(9, 0);
    CLEANUP(row_reader_free) RowReader reader;
    Input input = {.is_at_end = true};
    row_reader_init(&reader, &input, separator);
    for (uint32_t trial = 0; trial < 3000; trial++) {
        CLEANUP(name_index_free) NameIndex expected = {};
        CLEANUP(name_index_free) NameIndex cells = {};
        CLEANUP(buffer_free) Buffer line = {};
        for (uint32_t i = 0, cell_count = 1 + trial % 40; i < cell_count; i++) {
            char bytes[5];
            const StringView text = {bytes, 1 + rng_draw_below(&rng, sizeof bytes)};
            for (size_t offset = 0; offset < text.size; offset++)
                bytes[offset] = alphabet[rng_draw_below(&rng, sizeof alphabet - 1)];
            assert_ok(name_index_intern(&expected, text, &(uint32_t){}, &test_error));
            quote(&line, text);
            buffer_append_char(&line, i + 1 < cell_count ? separator : '\n');
        }
        assert_true(row_reader_split_row(&reader, (StringView[]){buffer_get_view(&line)}));
        FOR_EACH (const StringView, field, reader.fields, reader.field_count) {
            const char first = *field->data;
            assert_false(first == '=' || (strchr("+-@", first) && (view_contains(*field, "(") ||
                                                                   view_contains(*field, "|"))));
            assert_ok(name_index_intern(&cells, *field, &(uint32_t){}, &test_error));
        }
        assert_ok(guard_remove(&cells, 0, &test_error));
        assert_int_equal(cells.count, expected.count);
        for (uint32_t i = 0; i < cells.count; i++)
            assert_true(view_equals(names_get(&cells.names, i, &(NameBuffer){}),
                                    names_get(&expected.names, i, &(NameBuffer){})));
    }
}

static void formula_guard_is_reversible(void **)
{
    assert_cells_round_trip(quote_tsv_cell, '\t');
    assert_cells_round_trip(quote_csv_cell, ',');
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cgroup_limit_is_the_minimum_over_ancestors),
        cmocka_unit_test(format_integer_matches_printf),
        cmocka_unit_test(format_real_is_shortest_and_round_trips),
        cmocka_unit_test(parse_count_is_exact),
        cmocka_unit_test(formula_guard_is_reversible),
        cmocka_unit_test(bounded_draws_are_uniform),
        cmocka_unit_test(sorting_is_stable),
        cmocka_unit_test(text_width_counts_terminal_columns),
        cmocka_unit_test(name_index_interns_and_sorts_names),
        cmocka_unit_test(unprintable_names_are_escaped_in_the_message),
        cmocka_unit_test(dynamic_graph_matches_adjacency_matrix),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
