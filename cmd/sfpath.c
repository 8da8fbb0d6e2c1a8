/* sfpath: measures shortest paths, exactly or by sampling. */
#include "sfpath.h"

#include "app/cli/tool.h"
#include "app/report/path_report.h"

static SfpathArguments arguments = {.seed = UNSET};

static bool is_sampled(void)
{
    return arguments.samples > 0 || arguments.relative_error > 0;
}

[[nodiscard]] static bool check_arguments(const Invocation *invocation, Error *error)
{
    if (arguments.samples > 0 && arguments.relative_error > 0)
        return fail_usage(error, "choose one kind of estimate: --samples or --error");
    if (arguments.per_node && (arguments.histogram || is_sampled()))
        return fail_usage(error, "--per-node is exact and writes a separate table; omit "
                                 "--histogram, --samples and --error");
    return report_check(&arguments.report, invocation->output, error);
}

[[nodiscard]] static bool run_tool(const Invocation *invocation, Error *error)
{
    TRY(!is_sampled() || tool_resolve_seed(&arguments.seed, error));
    const SamplingOptions precision = {(uint64_t)arguments.samples, arguments.relative_error,
                                       (uint64_t)arguments.seed};
    return path_report_write(arguments.histogram, arguments.per_node, precision, &arguments.report,
                             invocation, error);
}

int main(int argc, char **argv)
{
    return tool_main(&sfpath_descriptor, &arguments, check_arguments, run_tool, argc, argv);
}
