/* sfcluster: counts triangles and measures clustering coefficients. */
#include "sfcluster.h"

#include "app/cli/tool.h"
#include "app/report/cluster_report.h"

static SfclusterArguments arguments;

[[nodiscard]] static bool check_arguments(const Invocation *invocation, Error *error)
{
    if (arguments.per_node && arguments.by_degree)
        return fail_usage(error, "choose one table: --per-node or --by-degree");
    return report_check(&arguments.report, invocation->output, error);
}

[[nodiscard]] static bool run_tool(const Invocation *invocation, Error *error)
{
    const TableKind kind = arguments.per_node    ? TABLE_NODE_CLUSTERING
                           : arguments.by_degree ? TABLE_CLUSTERING_BY_DEGREE
                                                 : TABLE_CLUSTERING;
    return cluster_report_write(kind, &arguments.report, invocation, error);
}

int main(int argc, char **argv)
{
    return tool_main(&sfcluster_descriptor, &arguments, check_arguments, run_tool, argc, argv);
}
