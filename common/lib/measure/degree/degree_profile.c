#include "lib/measure/degree/degree_profile.h"

#include "lib/events/undirected_filter.h"

static constexpr size_t PREFETCH_DISTANCE = 16;

DegreeProfile degree_profile_create(DegreeQuery query, bool is_directed)
{
    DegreeProfile profile = {.is_directed = is_directed,
                             .query = is_directed ? query
                                                  : (DegreeQuery){.uses_mode[DEGREE_TOTAL] = true},
                             .arcs.edge_table.is_directed = is_directed};
    for (DegreeMode mode = 0; mode < DEGREE_MODE_COUNT; mode++)
        profile.by_mode[mode].mode = mode;
    return profile;
}

void degree_profile_free(DegreeProfile *profile)
{
    for (DegreeMode mode = 0; mode < DEGREE_MODE_COUNT; mode++)
        degree_tracker_free(&profile->by_mode[mode]);
    dynamic_graph_free(&profile->arcs);
}

bool degree_profile_load(DegreeProfile *profile, const Graph *graph, Error *error)
{
    profile->mutual_count = graph->mutual_count;
    for (DegreeMode mode = 0; mode < DEGREE_MODE_COUNT; mode++)
        if (profile->query.uses_mode[mode])
            TRY(degree_tracker_init(&profile->by_mode[mode], graph, mode, error));
    return true;
}

bool degree_profile_apply(DegreeProfile *profile, const Event *events, size_t count,
                          size_t visible_count, Error *error)
{
    for (DegreeMode mode = 0; mode < DEGREE_MODE_COUNT; mode++)
        if (profile->query.uses_mode[mode])
            TRY(degree_tracker_apply(&profile->by_mode[mode], events, count, error));
    if (!profile->query.counts_mutual_pairs)
        return true;
    TRY(dynamic_graph_index_edges(&profile->arcs, error));
    for (size_t i = 0; i < count; i++) {
        const Event *upcoming = &events[MIN(i + PREFETCH_DISTANCE, visible_count - 1)];
        bool is_mutual = false;
        dynamic_graph_prefetch_edge(&profile->arcs, upcoming->u, upcoming->v);
        TRY(apply_arc_event(&profile->arcs, &events[i], &is_mutual, error));
        profile->mutual_count += events[i].kind == ADD_EDGE ? is_mutual : -(uint64_t)is_mutual;
    }
    return true;
}
