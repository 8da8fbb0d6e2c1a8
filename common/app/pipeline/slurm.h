/*
 * Submits a recorded plan to Slurm: a job array for the shards, then a job for the targets. The job
 * IDs are kept in a file in STATE_DIRECTORY. An error includes the message of sbatch or squeue.
 */
#pragma once

#include "app/pipeline/plan.h"

typedef struct {
    size_t pending_shard_count;
    int64_t max_block_count;
    int64_t threads; /* for each job, or 0 for Slurm's default */
    int64_t max_array_size;
} SlurmRequest;

/* Appends the ID of the last job to `report`. On failure, cancels any job that it has submitted. */
[[nodiscard]] bool slurm_submit(const Plan *plan, SlurmRequest request, Buffer *report,
                                Error *error);

/* Fails if a job that was submitted for the output directory is pending or running. */
[[nodiscard]] bool slurm_check_no_jobs(const Plan *plan, Error *error);

/* Removes the file of job IDs, so that slurm_check_no_jobs does not have to run squeue. */
void slurm_remove_job_ids(const Plan *plan);
