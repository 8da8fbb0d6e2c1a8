/*
 * Rejects an --at list whose times all precede the first event of every run. A late run starts
 * after the last checkpoint, so it is empty at each. That result is valid only if another run is
 * not late, so the results of late runs are buffered in memory until the input has such a run.
 */
#pragma once

#include "lib/base/clock.h"
#include "lib/io/job_queue.h"

/* Zero-initialize the struct and set `jobs`. The owner closes `buffered`. */
typedef struct {
    JobQueue *jobs;
    bool has_nonempty_run;
    uint64_t count;
    const char *file;    /* of the first late run */
    Time first, last;    /* the time range of all late runs */
    Output buffered;     /* their results */
    Output *destination; /* of `jobs`, while it is redirected to `buffered` */
} LateRuns;

/* Must precede the first result of each run that is not late. Writes any buffered results. */
[[nodiscard]] bool late_runs_release_output(LateRuns *late, Error *error);

/* These enclose each late run, whose events range from time `first` to time `last`. */
[[nodiscard]] bool late_runs_begin_run(LateRuns *late, const char *file, Time first, Error *error);
void late_runs_end_run(LateRuns *late, Time last);

/* Fails if there are only late runs. `at` is the value of --at. */
[[nodiscard]] bool late_runs_check(const LateRuns *late, const char *at, Error *error);
