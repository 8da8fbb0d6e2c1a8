/*
 * Plans breadth-first searches from many sources, and runs them on all threads. Sources are grouped
 * into batches, and each batch uses multi-source BFS unless separate searches are predicted to be
 * faster. S sources cost at most O(S (N + E)). Functions fail if memory runs out.
 */
#pragma once

#include "lib/measure/distance/bfs.h"
#include "lib/measure/distance/histogram.h"
#include "lib/measure/distance/strata.h"

typedef struct {
    Component component;
    uint32_t first_source, count;
    bool is_multi_source;
} SourceBatch;

/* Zero-initialize it and set `view`. Batches are formed without regard to direction. */
typedef struct {
    GraphView view;
    uint32_t *sources;
    size_t source_count, source_capacity;
    SourceBatch *batches;
    size_t batch_count, batch_capacity;
    double cost; /* predicted, in edge visits of about a nanosecond each */
    Bfs bfs;
    double short_search_cost; /* edge visits per search in the current component if few, else 0 */
} SearchPlan;

/* Adds every node of `component` as a source. */
[[nodiscard]] bool search_plan_add_all(SearchPlan *plan, Component component, Error *error);

/* `sources` are distinct nodes of `component`. */
[[nodiscard]] bool search_plan_add_sources(SearchPlan *plan, Component component,
                                           const uint32_t *sources, uint32_t count, Error *error);

/* Runs and empties `plan`. `strata` and `histograms` are as for multi_bfs_run. */
[[nodiscard]] bool search_plan_run(SearchPlan *plan, const uint8_t *strata,
                                   DistanceHistogram *histograms, Error *error);

void search_plan_free(SearchPlan *plan);
