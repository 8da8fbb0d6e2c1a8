/* sfrun: runs a pipeline file, locally or on Slurm. */
#include "descriptors.h"

#include "app/cli/console.h"
#include "app/cli/tool.h"
#include "app/pipeline/execute.h"
#include "app/pipeline/load.h"
#include "app/pipeline/output_directory.h"
#include "app/pipeline/processes.h"
#include "app/pipeline/report.h"
#include "app/pipeline/script.h"
#include "app/pipeline/slurm.h"
#include "lib/base/quote.h"
#include "lib/io/interrupt.h"

#include <signal.h>

static SfrunArguments arguments = {.task_index = UNSET};

[[nodiscard]] static bool check_arguments(const Invocation *invocation, Error *error)
{
    if (invocation->output && !arguments.dry_run)
        return fail_usage(
            error, "-o is for the script of --dry-run; name the output directory with --out");
    if (arguments.dry_run + arguments.slurm + (arguments.task_index != UNSET) > 1)
        return fail_usage(error, "choose one of --dry-run, --slurm and --task");
    return arguments.task_index < arguments.task_count ||
           fail_usage(error, "--task (%" PRId64 ") must be below --tasks (%" PRId64 ")",
                      arguments.task_index, arguments.task_count);
}

/* The record changes only with the outputs, so it always describes those in the directory. */
[[nodiscard]] static bool run_locally(OutputDirectory *directory, size_t pending_shard_count,
                                      Error *error)
{
    Plan *plan = directory->plan;
    size_t outdated_count = 0;
    for (size_t i = 0; i < plan->target_count; i++)
        outdated_count += plan->targets[i]->chain.needs_rebuild;
    const bool replaces_outputs = directory_has_outdated(directory);
    if (!replaces_outputs)
        TRY(directory_record(directory, error));
    TRY(execute_shards(plan, 0, 1, error));
    if (replaces_outputs)
        TRY(directory_record(directory, error));
    TRY(execute_targets(plan, error));
    log_note("%s: built %zu of %zu outputs, from %zu of %zu shards", plan->output_directory,
             outdated_count, plan->target_count, pending_shard_count, plan->shard_count);
    return true;
}

[[nodiscard]] static bool write_report(OutputDirectory *directory, const char *pipeline,
                                       Output *output, Error *error)
{
    CLEANUP(buffer_free) Buffer command = {};
    buffer_append_string(&command, "sfrun ");
    quote_shell(&command, view_from_string(pipeline));
    for (size_t i = 0; i < arguments.overrides.count; i++) {
        buffer_append_string(&command, " --set ");
        quote_shell(&command, view_from_string(arguments.overrides.items[i]));
    }
    TRY(buffer_check(&command, error));
    const char *path = nullptr;
    TRY(directory_finish(directory, buffer_get_view(&command), &path, error));
    if (console_is_quiet())
        return true;
    TRY(report_write_verdicts(directory->plan, output, error));
    buffer_printf(&output->pending, "The report is %s\n", path);
    return output_commit(output, error);
}

[[nodiscard]] static bool submit_jobs(OutputDirectory *directory, SlurmRequest request,
                                      Output *output, Error *error)
{
    TRY(directory_record(directory, error));
    TRY(directory_unlock_for_jobs(directory, error));
    return slurm_submit(directory->plan, request, &output->pending, error);
}

/* Runs one task, submits the jobs, or runs everything. A failure restores the previous files. */
[[nodiscard]] static bool execute_plan(OutputDirectory *directory, int64_t threads, Output *output,
                                       Error *error)
{
    const bool is_task = arguments.task_index != UNSET;
    const size_t task_index = is_task ? (size_t)arguments.task_index : 0;
    const size_t task_count = is_task ? (size_t)arguments.task_count : 1;
    const size_t pending_count = plan_mark_outdated(directory->plan, task_index, task_count);
    const SlurmRequest request = {.pending_shard_count = pending_count,
                                  .max_block_count = arguments.block_count,
                                  .threads = threads,
                                  .max_array_size = arguments.max_array_size};
    processes_stop_on_interrupt();
    const bool succeeded = arguments.slurm ? submit_jobs(directory, request, output, error)
                           : is_task
                               ? execute_shards(directory->plan, task_index, task_count, error)
                               : run_locally(directory, pending_count, error);
    if (!succeeded)
        directory_restore(directory, error);
    else if (directory->obsolete_directory)
        log_note("moved the outputs that the pipeline no longer has to %s",
                 directory->obsolete_directory);
    interrupt_resume();
    signal(SIGPIPE, SIG_DFL);
    return succeeded;
}

[[nodiscard]] static bool run_tool(const Invocation *invocation, Error *error)
{
    if (invocation->path_count != 1)
        return fail_usage(
            error, "name one pipeline file, as in: sfrun pipelines/starter.yaml --out results");
    /* With the prefix ./, a path cannot be parsed as an option or as an awk assignment. */
    const char *prefix = strchr("./", *arguments.output_directory) ? "" : "./";
    const char *path = FORMAT_PATH("%s%s", prefix, arguments.output_directory);
    CLEANUP(plan_free) Plan plan = {.output_directory = path,
                                    .parts_directory = FORMAT_PATH("%s/" PARTS_DIRECTORY "/", path),
                                    .programs.descriptors = TOOL_DESCRIPTORS};
    CLEANUP(output_close) Output output = {};
    TRY(plan_load(&plan, invocation->paths[0], &arguments.overrides, arguments.block_count, error));
    TRY(output_open(&output, invocation->output, error));
    const bool is_task = arguments.task_index != UNSET;
    if (is_task && plan.has_random_seed)
        return fail_usage(error,
                          "--task needs a seed, so that all tasks grow the same networks; put "
                          "one in the file, or give --set seed=S");
    if (arguments.dry_run)
        return plan_append_script(&plan, &output.pending, error) && output_commit(&output, error);
    const Access access = is_task ? ACCESS_TASK : arguments.slurm_job ? ACCESS_JOB : ACCESS_USER;
    CLEANUP(directory_close) OutputDirectory directory = {.plan = &plan, .lock_fd = -1};
    TRY(directory_open(&directory, access, error));
    TRY(execute_plan(&directory, invocation->threads, &output, error));
    if (is_task || arguments.slurm)
        return output_commit(&output, error);
    if (arguments.slurm_job)
        slurm_remove_job_ids(&plan);
    return write_report(&directory, invocation->paths[0], &output, error);
}

int main(int argc, char **argv)
{
    return tool_main(&sfrun_descriptor, &arguments, check_arguments, run_tool, argc, argv);
}
