#include "app/pipeline/script.h"

#include "lib/base/quote.h"

static void append_arguments(Buffer *script, const char *const *argv, size_t count)
{
    for (size_t i = 0; i < count && argv[i]; i++) {
        buffer_append_char(script, ' ');
        quote_shell(script, view_from_string(argv[i]));
    }
}

/* A chain without a path, such as a source, ends in a pipe. */
[[nodiscard]] static bool append_chain(Buffer *script, const Chain *chain, Error *error)
{
    CLEANUP(arena_free) Arena arena = {};
    for (size_t i = 0; i < chain->stage_count; i++) {
        const char *output = i + 1 == chain->stage_count ? chain->path : nullptr;
        const char *extra[] = {output ? "-o" : nullptr, output, nullptr};
        const char **argv = command_build_argv(&chain->stages[i], extra, &arena, error);
        TRY(argv);
        quote_shell(script, view_from_string(argv[0]));
        append_arguments(script, argv + 1, SIZE_MAX);
        buffer_append_string(script, output ? "\n" : " |\n    ");
    }
    return true;
}

[[nodiscard]] static bool append_target(Buffer *script, const Target *target, Error *error)
{
    if (target->chain.stage_count > 0)
        return append_chain(script, &target->chain, error);
    buffer_append_string(script, target->parts_have_headers ? "awk 'NR == 1 || FNR > 1'" : "cat");
    append_arguments(script, target->chain.stages[0].operands, target->part_count);
    buffer_append_string(script, " >");
    append_arguments(script, &target->chain.path, 1);
    buffer_append_char(script, '\n');
    return true;
}

static void append_mkdir(Buffer *script, const Plan *plan, const char *directory)
{
    buffer_append_string(script, "mkdir -p ");
    quote_shell(script, view_from_string(plan->output_directory));
    buffer_append_char(script, '/');
    quote_shell(script, view_from_string(directory));
    buffer_append_char(script, '\n');
}

/* A shell has no safe way to share a stream, so each branch repeats the source, with the same seed.
 */
bool plan_append_script(const Plan *plan, Buffer *script, Error *error)
{
    buffer_append_string(script, "#!/usr/bin/env bash\nset -eo pipefail\n{\n");
    append_mkdir(script, plan, PARTS_DIRECTORY);
    for (size_t i = 1; i < plan->study_count; i++)
        append_mkdir(script, plan, plan->studies[i]->directory);
    for (size_t level = 0; level < plan->level_count; level++) {
        for (size_t i = 0; i < plan->shard_count; i++) {
            const Shard *shard = plan->shards[i];
            for (size_t branch = 0; shard->level == level && branch < shard->branch_count;
                 branch++) {
                TRY(append_chain(script, &shard->source, error));
                TRY(append_chain(script, shard->branches[branch], error));
            }
        }
        for (size_t i = 0; i < plan->target_count; i++)
            if (plan->targets[i]->level == level)
                TRY(append_target(script, plan->targets[i], error));
    }
    buffer_append_string(script, "} </dev/null\n"); /* or a tool could read the script itself */
    return buffer_check(script, error);
}
