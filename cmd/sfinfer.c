/* sfinfer: fits attachment and deletion rules to the history of a network. */
#include "sfinfer.h"

#include "app/cli/tool.h"

static SfinferArguments arguments = {.infer.links = UNSET};

[[nodiscard]] static bool check_arguments(const Invocation *invocation, Error *error)
{
    return infer_report_check(&arguments.infer, &arguments.report, invocation->output, error);
}

[[nodiscard]] static bool run_tool(const Invocation *invocation, Error *error)
{
    return infer_report_write(&arguments.infer, &arguments.report, invocation, error);
}

int main(int argc, char **argv)
{
    return tool_main(&sfinfer_descriptor, &arguments, check_arguments, run_tool, argc, argv);
}
