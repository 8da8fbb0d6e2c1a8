/* sfcomponent: measures connected components and their robustness to node removal. */
#include "sfcomponent.h"

#include "app/cli/tool.h"

static SfcomponentArguments arguments = {.component = {.removal = UNSET, .seed = UNSET}};

[[nodiscard]] static bool check_arguments(const Invocation *invocation, Error *error)
{
    const ComponentOptions *component = &arguments.component;
    const bool has_removal = component->removal != UNSET;
    if (component->histogram + component->per_node + has_removal > 1)
        return fail_usage(error, "choose one table: --histogram, --per-node or --remove");
    if (has_removal && component->strong)
        return fail_usage(error, "--strong cannot be combined with --remove");
    if (!has_removal && option_table_find(invocation->options, "points")->value)
        return fail_usage(error, "--points requires --remove");
    return report_check(&arguments.report, invocation->output, error);
}

[[nodiscard]] static bool run_tool(const Invocation *invocation, Error *error)
{
    if (arguments.component.removal == REMOVE_AT_RANDOM)
        TRY(tool_resolve_seed(&arguments.component.seed, error));
    return component_report_write(&arguments.component, &arguments.report, invocation, error);
}

int main(int argc, char **argv)
{
    return tool_main(&sfcomponent_descriptor, &arguments, check_arguments, run_tool, argc, argv);
}
