/*
 * Runs jobs in parallel, and writes their output in the order of submission. Each job writes to its
 * own buffer, and the backlog is bounded in both job count and memory.
 */
#pragma once

#include "lib/io/output.h"

/* Writes to `output`, and releases `context` whether or not it succeeds. */
typedef bool (*JobFunction)(void *context, Output *output, Error *error);

typedef struct {
    JobFunction function;
    void *context;
    Output output;
    bool succeeded;
} Job;

/* Initialize `output`, which is borrowed, and zero the rest. */
typedef struct {
    Output *output;
    Job *pending_jobs;
    size_t count;
    double pending_bytes;
} JobQueue;

/* `bytes` estimates the memory that the job holds until its output is written. */
[[nodiscard]] bool job_queue_submit(JobQueue *queue, JobFunction function, void *context,
                                    double bytes, Error *error);

/* Finishes the earlier jobs, then runs `function` with all threads and directly on the output. */
[[nodiscard]] bool job_queue_run_exclusive(JobQueue *queue, JobFunction function, void *context,
                                           Error *error);

/* Waits for all submitted jobs and writes their output. Must be called even after a failure. */
[[nodiscard]] bool job_queue_finish(JobQueue *queue, Error *error);
