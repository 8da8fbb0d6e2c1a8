/*
 * Decides how an Analyzer receives each checkpoint of a run: as a snapshot, which costs time linear
 * in the size of the graph, or by tracking, which costs Analyzer.event_cost for each event. Small
 * snapshots are analyzed in parallel, and their output stays in order.
 */
#pragma once

#include "lib/events/snapshot_builder.h"
#include "lib/io/job_queue.h"
#include "lib/replay/analyzer.h"

/* Zero-initialize, and set `analyzer` and `jobs.output`. Finish `jobs`, then free `builder`. */
typedef struct {
    Analyzer *analyzer;
    JobQueue jobs;
    const NodeNames *names;
    SnapshotBuilder builder;
    bool is_tracking;
    uint64_t event_count; /* since the previous checkpoint */
    uint64_t graph_size;  /* nodes plus edges at the previous checkpoint */
    uint64_t excess_cost; /* of the recent snapshots, over the cost of tracking */
} Scheduler;

void scheduler_begin_run(Scheduler *scheduler, const NodeNames *names, bool is_directed);

/* See Analyzer.apply_events for `visible_count`. */
[[nodiscard]] bool scheduler_apply_events(Scheduler *scheduler, const Event *events, size_t count,
                                          size_t visible_count, Error *error);

/* Reports the current graph. If `is_last` is set, the run must have no further events applied. */
[[nodiscard]] bool scheduler_report(Scheduler *scheduler, const RunLabels *labels, bool is_last,
                                    Error *error);

/* Reports `graph`, and takes ownership of its contents. */
[[nodiscard]] bool scheduler_report_graph(Scheduler *scheduler, const RunLabels *labels,
                                          Graph *graph, Error *error);

/* Must be called at the end of each run. Does nothing unless the analyzer is tracking. */
[[nodiscard]] bool scheduler_stop_tracking(Scheduler *scheduler, Error *error);
