/*
 * Task parallelism on OpenMP. A tool runs inside one thread team and submits work to it as tasks,
 * so many small jobs and the parts of one large job share the cores without oversubscription.
 * Outside a team, all tasks run on the calling thread. A call fails if any of its tasks fails.
 */
#pragma once

#include "lib/base/error.h"

#include <stdatomic.h>

typedef bool (*TaskFunction)(void *context, Error *error);

/* Creates a team and runs `task` in it. A `thread_count` of 0 means one thread per core. */
[[nodiscard]] bool parallel_run_team(uint32_t thread_count, TaskFunction task, void *context,
                                     Error *error);

uint32_t parallel_count_threads(void);

/* Runs `task` concurrently on up to `max_workers` threads, and waits for all of them. */
[[nodiscard]] bool parallel_run_workers(uint64_t max_workers, TaskFunction task, void *context,
                                        Error *error);

/* Runs both tasks, concurrently if a thread is idle, and waits for them. */
[[nodiscard]] bool parallel_run_pair(TaskFunction task, void *context, TaskFunction other_task,
                                     void *other_context, Error *error);

/* Starts `task` asynchronously. `succeeded` is valid after parallel_wait_tasks returns. */
void parallel_start_task(TaskFunction task, void *context, bool *succeeded, Error *error);
void parallel_wait_tasks(void);

/* A range of indices that workers take in chunks. */
typedef struct {
    uint64_t count, chunk_size;
    _Atomic uint64_t next;
} WorkRange;

static inline uint64_t work_range_count_chunks(const WorkRange *range)
{
    return (range->count + range->chunk_size - 1) / range->chunk_size;
}

/* Atomically claims the next chunk, [*begin, *end). Returns false if none remains. */
static inline bool work_range_take_chunk(WorkRange *range, uint64_t *begin, uint64_t *end)
{
    *begin = atomic_fetch_add(&range->next, range->chunk_size);
    *end = MIN(*begin + range->chunk_size, range->count);
    return *begin < *end;
}
