#include "lib/io/job_queue.h"

#include "lib/base/parallel.h"

/* libgomp runs new tasks synchronously once it has queued 64 per thread. */
static constexpr size_t JOBS_PER_THREAD = 32;

[[nodiscard]] static bool run_job(void *context, Error *error)
{
    Job *job = context;
    return job->function(job->context, &job->output, error) &&
           buffer_check(&job->output.pending, error);
}

bool job_queue_finish(JobQueue *queue, Error *error)
{
    if (!queue->pending_jobs)
        return true;
    Job *last = &queue->pending_jobs[queue->count - 1];
    last->succeeded = run_job(last, error);
    parallel_wait_tasks();
    bool succeeded = true;
    FOR_EACH (Job, job, queue->pending_jobs, queue->count) {
        succeeded = succeeded && job->succeeded;
        if (succeeded) {
            buffer_append_view(&queue->output->pending, buffer_get_view(&job->output.pending));
            succeeded = output_flush_if_full(queue->output, error);
        }
        output_close(&job->output);
    }
    free(queue->pending_jobs);
    *queue = (JobQueue){.output = queue->output};
    return succeeded;
}

/* After a failure, runs a job only to release its `context`, and returns false. */
[[nodiscard]] static bool cancel_job(JobFunction function, void *context, Error *error)
{
    CLEANUP(output_close) Output discarded = {};
    function(context, &discarded, error);
    return false;
}

bool job_queue_run_exclusive(JobQueue *queue, JobFunction function, void *context, Error *error)
{
    if (!job_queue_finish(queue, error))
        return cancel_job(function, context, error);
    return function(context, queue->output, error) && output_flush_if_full(queue->output, error);
}

bool job_queue_submit(JobQueue *queue, JobFunction function, void *context, double bytes,
                      Error *error)
{
    const double max_bytes_per_thread = 32e6;
    const size_t thread_count = parallel_count_threads();
    if (thread_count == 1)
        return job_queue_run_exclusive(queue, function, context, error);
    if (!queue->pending_jobs &&
        !ALLOCATE(queue->pending_jobs, JOBS_PER_THREAD * thread_count, error))
        return cancel_job(function, context, error);
    /* This thread runs the newest job itself, because it cannot run nested tasks while it waits. */
    Job *job = &queue->pending_jobs[queue->count++];
    *job = (Job){.function = function, .context = context};
    if (queue->count > 1)
        parallel_start_task(run_job, job - 1, &job[-1].succeeded, error);
    queue->pending_bytes += bytes;
    const bool is_full = queue->count == JOBS_PER_THREAD * thread_count ||
                         (queue->count >= thread_count &&
                          queue->pending_bytes > max_bytes_per_thread * (double)thread_count);
    return !is_full || job_queue_finish(queue, error);
}
