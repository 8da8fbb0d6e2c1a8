/* Parses arbitrary bytes as a YAML file, applies the tree as options, and serializes it again. */
#include "app/cli/config.h"
#include "fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    error_clear(&test_error);
    CLEANUP(yaml_tree_free) YamlTree tree = {};
    if (!yaml_parse(&tree, "fuzz", (StringView){(const char *)data, size}, &test_error))
        return 0;
    const Option options[] = {
        {.name = "nodes", .type = OPTION_INTEGER, .argument = "N", .max = 1e9},
        {.name = "p", .type = OPTION_REAL, .argument = "P", .max = 1},
        {.name = "m", .type = OPTION_STRING, .argument = "TEXT"},
        {.name = "c", .type = OPTION_LIST, .argument = "KEY=VALUE"},
        {},
    };
    CLEANUP(option_table_free) OptionTable table = {};
    CLEANUP(buffer_free) Buffer written = {};
    if (option_table_add(&table, (OptionGroup){.options = options}, nullptr, &test_error))
        (void)config_apply(&tree, "sfgen", &table, &test_error); /* errors are expected */
    yaml_append_document(&written, tree.root);
    return 0;
}
