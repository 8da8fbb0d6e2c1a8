#include "lib/measure/component/component_history.h"

#include "lib/graph/dynamic_graph.h"

static constexpr size_t PREFETCH_DISTANCE = 16;

bool component_history_add_events(ComponentHistory *history, const Event *events, size_t count,
                                  Error *error)
{
    const size_t total = history->event_count + count;
    if (total >= DYNAMIC_EDGES_MAX)
        return fail(error,
                    "the run has at least %zu events, but closely spaced checkpoints need fewer "
                    "than %u; give fewer times in --at",
                    total, DYNAMIC_EDGES_MAX);
    TRY(RESERVE(history->endpoints, history->endpoint_capacity, total, error));
    TRY(RESERVE(history->kinds, history->kind_capacity, total, error));
    FOR_EACH (const Event, event, events, count) {
        history->endpoints[history->event_count] = (Edge){event->u, event->v};
        history->kinds[history->event_count++] = (uint8_t)event->kind;
        history->node_count += event->kind == ADD_NODE;
        history->deletion_count += event->kind == DELETE_EDGE;
    }
    return true;
}

bool component_history_add_checkpoint(ComponentHistory *history, int64_t time, Error *error)
{
    TRY(RESERVE(history->checkpoints, history->checkpoint_capacity, history->checkpoint_count + 1,
                error));
    history->checkpoints[history->checkpoint_count].time = time;
    history->checkpoints[history->checkpoint_count++].event_count = history->event_count;
    return true;
}

/* An expiry is the index of the deletion plus 1. The scan runs backward, and `deletions` holds the
 * deletions whose additions it has not reached yet. */
[[nodiscard]] static bool find_expiries(ComponentHistory *history, Error *error)
{
    CLEANUP(edge_table_free) EdgeTable deletions = {.is_directed = history->is_directed};
    size_t unmatched_count = 0;
    TRY(ALLOCATE(history->expiries, history->event_count, error));
    TRY(edge_table_reserve(&deletions, 0, error));
    for (size_t i = history->event_count; i-- > 0;) {
        const EventKind kind = history->kinds[i];
        const Edge edge = history->endpoints[i];
        const Edge upcoming = history->endpoints[i - MIN(i, PREFETCH_DISTANCE)];
        edge_table_prefetch(&deletions, upcoming.u, upcoming.v);
        history->expiries[i] = kind == DELETE_EDGE ? (uint32_t)i + 1 : NEVER_EXPIRES;
        if (!is_edge_event(kind) || (unmatched_count == 0 && kind == ADD_EDGE))
            continue;
        TRY(edge_table_reserve(&deletions, unmatched_count + 1, error));
        EdgeSlot *slot = edge_table_find_slot(&deletions, &history->endpoints->u, edge.u, edge.v);
        if (kind == DELETE_EDGE) {
            *slot = (EdgeSlot){hash_edge(edge.u, edge.v), (uint32_t)i};
            unmatched_count++;
        } else if (slot->hash) {
            history->expiries[i] = slot->edge + 1;
            edge_table_erase(&deletions, slot);
            unmatched_count--;
        }
    }
    return unmatched_count == 0 || fail_invalid_event(error);
}

[[nodiscard]] static bool apply_event(ConnectivityForest *forest, EventKind kind, Edge edge,
                                      uint32_t expiry, Error *error)
{
    return kind == ADD_EDGE      ? forest_add_edge(forest, edge, expiry, error)
           : kind == ADD_NODE    ? forest_add_node(forest, error)
           : kind == DELETE_EDGE ? forest_delete_edge(forest, edge, expiry, error)
                                 : forest_remove_node(forest, edge.u, error);
}

[[nodiscard]] static bool advance_weak(ComponentHistory *history, size_t index, Error *error)
{
    ConnectivityForest *forest = &history->forest;
    if (index == 0) {
        TRY(find_expiries(history, error));
        TRY(RESERVE(forest->nodes, forest->capacity, (size_t)history->node_count + 1, error));
    }
    for (size_t i = history->next_event; i < history->checkpoints[index].event_count; i++) {
        const EventKind kind = history->kinds[i];
        const Edge upcoming =
            history->endpoints[MIN(i + PREFETCH_DISTANCE, history->event_count - 1)];
        prefetch(&forest->nodes[upcoming.u]);
        prefetch(&forest->nodes[upcoming.v]);
        TRY(apply_event(forest, kind, history->endpoints[i], history->expiries[i], error));
        history->edge_count += (uint64_t)(kind == ADD_EDGE) - (kind == DELETE_EDGE);
    }
    return true;
}

/* Finds the arcs that ever lie on a cycle, each with the index of the first such checkpoint. */
[[nodiscard]] static bool find_cycle_arcs(ComponentHistory *history, Error *error)
{
    TRY(ALLOCATE(history->cycle_arcs, history->event_count, error));
    for (size_t index = 0, i = 0; index < history->checkpoint_count; index++)
        for (; i < history->checkpoints[index].event_count; i++)
            if (history->kinds[i] == ADD_EDGE)
                history->cycle_arcs[history->cycle_arc_count++] =
                    (TimedArc){history->endpoints[i], (uint32_t)index};
    return find_cycle_times(history->cycle_arcs, &history->cycle_arc_count, history->node_count,
                            (uint32_t)history->checkpoint_count, error);
}

/* The strong components are the weak components of the arcs that lie on a cycle. */
[[nodiscard]] static bool advance_strong(ComponentHistory *history, size_t index, Error *error)
{
    TRY(index > 0 || find_cycle_arcs(history, error));
    for (size_t i = history->next_event; i < history->checkpoints[index].event_count; i++)
        if (history->kinds[i] == ADD_EDGE)
            history->edge_count++;
        else
            TRY(apply_event(&history->forest, history->kinds[i], history->endpoints[i],
                            NEVER_EXPIRES, error));
    size_t *next = &history->next_cycle_arc;
    for (; *next < history->cycle_arc_count && history->cycle_arcs[*next].time == index; ++*next)
        TRY(forest_add_edge(&history->forest, history->cycle_arcs[*next].edge, NEVER_EXPIRES,
                            error));
    return true;
}

[[nodiscard]] static bool recompute_strong(ComponentHistory *history, size_t index, Error *error)
{
    history->builder.merged.is_directed = true;
    for (size_t i = history->next_event; i < history->checkpoints[index].event_count; i++) {
        const Event event = {0, history->endpoints[i].u, history->endpoints[i].v,
                             history->kinds[i]};
        TRY(snapshot_builder_apply(&history->builder, &event, 1, error));
    }
    CLEANUP(graph_free) Graph graph = {};
    TRY(snapshot_builder_build(&history->builder, nullptr, false, &graph, error));
    history->edge_count = graph_count_edges(&graph);
    component_sizes_free(&history->forest.sizes);
    history->forest.sizes = (ComponentSizes){};
    return component_sizes_add_graph(&history->forest.sizes, &graph, true, error);
}

bool component_history_advance(ComponentHistory *history, size_t index, Error *error)
{
    if (!history->finds_strong || !history->is_directed)
        TRY(advance_weak(history, index, error));
    else if (history->deletion_count == 0)
        TRY(advance_strong(history, index, error));
    else
        TRY(recompute_strong(history, index, error));
    history->next_event = history->checkpoints[index].event_count;
    return true;
}

void component_history_free(ComponentHistory *history)
{
    forest_free(&history->forest);
    free(history->endpoints);
    free(history->kinds);
    free(history->checkpoints);
    free(history->expiries);
    free(history->cycle_arcs);
    snapshot_builder_free(&history->builder);
    *history = (ComponentHistory){};
}
