#include "app/pipeline/slurm.h"

#include "lib/base/diagnostics.h"
#include "lib/base/quote.h"
#include "lib/io/process.h"

#define JOB_NAME "sfrun"

/* Slurm numbers its jobs from 1. */
static constexpr uint64_t NO_JOB = 0;

/* The file has the IDs of the submitted jobs, one on each line. */
#define JOB_IDS_PATH(plan) FORMAT_PATH("%s/" STATE_DIRECTORY "/jobs", (plan)->output_directory)

void slurm_remove_job_ids(const Plan *plan)
{
    unlink(JOB_IDS_PATH(plan));
}

static bool contains_line(StringView lines, StringView line)
{
    while (lines.size > 0)
        if (view_equals(view_take_token(&lines, '\n'), line))
            return true;
    return false;
}

/* Jobs are selected by name, because squeue --jobs fails for an ID that Slurm has purged. */
bool slurm_check_no_jobs(const Plan *plan, Error *error)
{
    const char *path = JOB_IDS_PATH(plan);
    CLEANUP(buffer_free) Buffer submitted = {};
    CLEANUP(buffer_free) Buffer queued = {};
    CLEANUP(buffer_free) Buffer active = {};
    TRY(file_read(path, &submitted, error));
    if (submitted.size == 0)
        return true;
    const char *name_option = "--name=" JOB_NAME;
    const char *argv[] = {
        "squeue",      "--noheader", "--all", name_option, "--states=PENDING,RUNNING,SUSPENDED",
        "--format=%F", nullptr};
    if (!process_run(argv, (StringView){}, &queued, error)) {
        error_prefix(error,
                     "%s: cannot query the Slurm jobs in this file (delete it if they have ended)",
                     path);
        return false;
    }
    for (StringView rest = buffer_get_view(&submitted); rest.size > 0;) {
        const StringView job_id = view_take_token(&rest, '\n');
        if (contains_line(buffer_get_view(&queued), job_id))
            buffer_printf(&active, " %.*s", (int)job_id.size, job_id.data);
    }
    TRY(buffer_check(&active, error));
    if (active.size > 0)
        return fail(error,
                    "%s: output directory has pending or running Slurm jobs; wait for them, run "
                    "'scancel%s', or change --out",
                    plan->output_directory, buffer_get_string(&active));
    slurm_remove_job_ids(plan);
    return true;
}

/* Cancels the job after a failure, and extends `error` if scancel fails too. */
static void cancel_job(uint64_t job_id, Error *error)
{
    CLEANUP(buffer_free) Buffer unused = {};
    char id[NUMBER_BUFFER_SIZE];
    snprintf(id, sizeof id, "%" PRIu64, job_id);
    if (job_id != NO_JOB &&
        !process_run((const char *[]){"scancel", id, nullptr}, (StringView){}, &unused, error))
        error_prefix(error, "job %s is still queued, as scancel failed too", id);
}

/* Every job runs sfrun on the record, so it sees the same plan, seeds included. */
[[nodiscard]] static bool append_job_script(Buffer *script, SlurmRequest request, size_t task_count,
                                            Error *error)
{
    char sfrun[PATH_MAX];
    TRY(get_executable_path(sfrun, error));
    buffer_append_string(script, "#!/bin/sh\nexec ");
    quote_shell(script, view_from_string(sfrun));
    buffer_printf(script,
                  " " RECORD_NAME " --out . --slurm-job --blocks %" PRId64
                  " -j \"${SLURM_CPUS_PER_TASK:-1}\" ",
                  request.max_block_count);
    if (task_count > 0)
        buffer_printf(script, "--task \"$SLURM_ARRAY_TASK_ID\" --tasks %zu", task_count);
    buffer_append_char(script, '\n');
    return buffer_check(script, error);
}

/*
 * Submits an array of `task_count` tasks for the shards or, if `task_count` is 0, the job that
 * builds the targets. The job waits for the job `dependency`, which may be NO_JOB.
 */
[[nodiscard]] static bool submit_job(const Plan *plan, SlurmRequest request, size_t task_count,
                                     uint64_t dependency, uint64_t *job_id, Error *error)
{
    AUTO_FREE char *directory = realpath(plan->output_directory, nullptr);
    if (!directory)
        return fail_file(error, "find the output directory", plan->output_directory);
    char cpus[48];
    char array[48];
    char after[48];
    snprintf(cpus, sizeof cpus, "--cpus-per-task=%" PRId64, request.threads);
    snprintf(array, sizeof array, "--array=0-%zu", task_count - 1);
    snprintf(after, sizeof after, "--dependency=afterok:%" PRIu64, dependency);
    const char *argv[12] = {"sbatch", "--parsable"};
    const char **next = argv + 2;
    *next++ = "--job-name=" JOB_NAME;
    *next++ = "--chdir";
    *next++ = directory;
    *next++ = "--output=" PARTS_DIRECTORY "/slurm-%j.log";
    if (request.threads > 0)
        *next++ = cpus;
    if (task_count > 0)
        *next++ = array;
    if (dependency != NO_JOB) {
        *next++ = after;
        *next++ = "--kill-on-invalid-dep=yes";
    }
    CLEANUP(buffer_free) Buffer script = {};
    CLEANUP(buffer_free) Buffer reply = {};
    TRY(append_job_script(&script, request, task_count, error));
    TRY(process_run(argv, buffer_get_view(&script), &reply, error));
    *job_id = strtoull(buffer_get_string(&reply), nullptr, 10);
    if (*job_id == NO_JOB)
        return fail(error, "sbatch printed no job ID");
    char line[NUMBER_BUFFER_SIZE];
    snprintf(line, sizeof line, "%" PRIu64 "\n", *job_id);
    return file_write(JOB_IDS_PATH(plan), O_APPEND, view_from_string(line), error);
}

bool slurm_submit(const Plan *plan, SlurmRequest request, Buffer *report, Error *error)
{
    uint64_t array_id = NO_JOB;
    uint64_t job_id = NO_JOB;
    const size_t task_count = MIN(plan->shard_count, (size_t)request.max_array_size);
    bool succeeded = request.pending_shard_count == 0 ||
                     submit_job(plan, request, task_count, NO_JOB, &array_id, error);
    succeeded = succeeded && submit_job(plan, request, 0, array_id, &job_id, error);
    if (!succeeded) {
        if (strstr(error->message, "job array specification"))
            error_prefix(error, "cannot submit %zu tasks; lower --max-array-size", task_count);
        cancel_job(job_id, error);
        cancel_job(array_id, error);
        return false;
    }
    if (array_id != NO_JOB)
        log_note("job array %" PRIu64 " has %zu tasks", array_id, task_count);
    log_note("job %" PRIu64 " will build the outputs; the jobs' messages go to %sslurm-*.log",
             job_id, plan->parts_directory);
    buffer_printf(report, "%" PRIu64 "\n", job_id);
    return true;
}
