/* Writes the tables of sfdegree: histograms, summaries, per-node rows, knn(k) and k-cores. */
#pragma once

#include "app/report/report.h"

typedef struct {
    bool pool, log_bins, summary, per_node, assortativity, neighbours, cores;
    int64_t top; /* the number of highest-degree nodes to list, or 0 */
    const char *select;
    int32_t direction; /* a DegreeMode, or UNSET for the default modes */
} DegreeOptions;

extern const char *const DIRECTIONS[];

/* Fails if `options` select more than one table, or if `select` is malformed. */
[[nodiscard]] bool degree_report_check(const DegreeOptions *options, Error *error);
[[nodiscard]] bool degree_report_write(const DegreeOptions *options, const ReportOptions *common,
                                       const Invocation *invocation, Error *error);

/* The part of degree_report_write for `neighbours` and `cores`, which need adjacency. */
[[nodiscard]] bool structure_report_write(const DegreeOptions *options, const ReportOptions *common,
                                          const Invocation *invocation, Error *error);
