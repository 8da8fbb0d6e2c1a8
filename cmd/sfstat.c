/* sfstat: computes averages, regressions and comparisons over runs. */
#include "sfstat.h"

#include "app/cli/tool.h"
#include "app/report/stats/average.h"
#include "app/report/stats/contrast.h"
#include "app/report/stats/expectations.h"

static SfstatArguments arguments = {.regression.form = UNSET};

[[nodiscard]] static bool check_arguments(const Invocation *invocation, Error *error)
{
    const Regression *regression = &arguments.regression;
    const char *observed = arguments.observed;
    const char *equals_sign = observed ? strchr(observed, '=') : nullptr;
    const bool aggregates = arguments.regress || arguments.stat.by;
    if (!arguments.regress &&
        (regression->x || (regression->y && !observed) || regression->form != UNSET))
        return fail_usage(error,
                          "-x and --form require --regress; -y requires --regress or --observed");
    if (observed && (!equals_sign || !equals_sign[1]))
        return fail_usage(error, "--observed takes COLUMN=VALUE, as in case=data, not '%s'",
                          observed);
    if (observed && (arguments.expect || aggregates))
        return fail_usage(error, "--observed cannot be combined with --by, --regress or --expect");
    if (arguments.expect && aggregates)
        return fail_usage(
            error,
            "--expect cannot be combined with --regress or --by; run those in an earlier sfstat");
    TRY(tool_check_table_name(invocation->output, arguments.stat.json, error));
    return !arguments.expect || expectations_validate(arguments.expect, error);
}

[[nodiscard]] static bool run_tool(const Invocation *invocation, Error *error)
{
    StatOptions *stat = &arguments.stat;
    stat->output = invocation->output;
    if (arguments.observed)
        return contrast_write(arguments.observed, arguments.regression.y, invocation->paths,
                              invocation->path_count, stat, error);
    if (arguments.expect)
        return expectations_write(arguments.expect, invocation->paths, invocation->path_count, stat,
                                  error);
    CLEANUP(table_free) Table table = {};
    TRY(table_load(&table, invocation->paths, invocation->path_count, error));
    return arguments.regress ? regress_write(&table, &arguments.regression, stat, error)
                             : average_write(&table, stat, error);
}

int main(int argc, char **argv)
{
    return tool_main(&sfstat_descriptor, &arguments, check_arguments, run_tool, argc, argv);
}
