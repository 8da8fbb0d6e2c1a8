#include "lib/base/parallel.h"

#include <omp.h>

/* The primary thread runs `task`, so that `task` keeps the main stack and heap. */
bool parallel_run_team(uint32_t thread_count, TaskFunction task, void *context, Error *error)
{
    bool succeeded = false;
#pragma omp parallel num_threads(thread_count ? (int)thread_count : omp_get_max_threads())
#pragma omp masked
    succeeded = task(context, error);
    return succeeded;
}

uint32_t parallel_count_threads(void)
{
    return (uint32_t)omp_get_num_threads();
}

bool parallel_run_workers(uint64_t max_workers, TaskFunction task, void *context, Error *error)
{
    const uint64_t worker_count = MIN(max_workers, parallel_count_threads());
    if (worker_count <= 1)
        return task(context, error);
    _Atomic uint32_t failure_count = 0;
#pragma omp taskgroup
    {
        for (uint64_t i = 1; i < worker_count; i++) {
#pragma omp task firstprivate(task, context) shared(failure_count)
            atomic_fetch_add(&failure_count, !task(context, error));
        }
        atomic_fetch_add(&failure_count, !task(context, error));
    }
    return failure_count == 0;
}

bool parallel_run_pair(TaskFunction task, void *context, TaskFunction other_task,
                       void *other_context, Error *error)
{
    bool succeeded = false;
    bool other_succeeded = false;
#pragma omp taskgroup
    {
        parallel_start_task(other_task, other_context, &other_succeeded, error);
        succeeded = task(context, error);
    }
    return succeeded && other_succeeded;
}

void parallel_start_task(TaskFunction task, void *context, bool *succeeded, Error *error)
{
#pragma omp task firstprivate(task, context, succeeded) if (omp_get_num_threads() > 1)
    *succeeded = task(context, error);
}

void parallel_wait_tasks(void)
{
#pragma omp taskwait
}
