/*
 * Holds the degrees of a graph in each mode that a query needs, loaded from a snapshot or updated
 * in constant time per event. It stores edges only to count the reciprocal pairs. Functions
 * fail as those of degrees.h do.
 */
#pragma once

#include "lib/graph/dynamic_graph.h"
#include "lib/measure/degree/degrees.h"

/* For a directed graph. An undirected graph has only DEGREE_TOTAL. */
typedef struct {
    bool uses_mode[DEGREE_MODE_COUNT];
    bool counts_mutual_pairs;
} DegreeQuery;

typedef struct {
    bool is_directed;
    DegreeQuery query;
    DegreeTracker by_mode[DEGREE_MODE_COUNT];
    uint64_t mutual_count;
    DynamicGraph arcs;
} DegreeProfile;

/* Returns a profile of the empty graph, which holds no memory yet. */
DegreeProfile degree_profile_create(DegreeQuery query, bool is_directed);
void degree_profile_free(DegreeProfile *profile);

/* `profile` must be empty. */
[[nodiscard]] bool degree_profile_load(DegreeProfile *profile, const Graph *graph, Error *error);

/* See Analyzer.apply_events for `visible_count`. */
[[nodiscard]] bool degree_profile_apply(DegreeProfile *profile, const Event *events, size_t count,
                                        size_t visible_count, Error *error);
