#include "lib/events/snapshot_builder.h"

[[nodiscard]] static bool merge_changes(SnapshotBuilder *builder, Error *error)
{
    if (builder->change_count > 0 || !builder->merged.offsets ||
        builder->node_count > builder->merged.node_count)
        TRY(graph_add_edges(&builder->merged, builder->node_count, builder->changes,
                            builder->change_count, DUPLICATES_CANCEL, error));
    builder->change_count = builder->deletion_count = 0;
    return true;
}

[[nodiscard]] static bool record_events(SnapshotBuilder *builder, const Event *events, size_t count,
                                        Error *error)
{
    TRY(RESERVE(builder->changes, builder->change_capacity, builder->change_count + count + 1,
                error));
    Edge *next = builder->changes + builder->change_count;
    uint32_t new_node_count = 0;
    uint64_t deletion_count = 0;
    FOR_EACH (const Event, event, events, count) {
        *next = (Edge){event->u, event->v};
        next += event->u != event->v;
        new_node_count += event->kind == ADD_NODE;
        deletion_count += event->kind == DELETE_EDGE;
        if (UNLIKELY(event->kind == REMOVE_NODE)) {
            TRY(RESERVE(builder->removed, builder->removed_capacity, builder->removed_count + 1,
                        error));
            builder->removed[builder->removed_count++] = event->u;
        }
    }
    builder->change_count = (size_t)(next - builder->changes);
    builder->node_count += new_node_count;
    builder->deletion_count += deletion_count;
    /* Merges early if deletions dominate, so that memory does not grow with the run length. */
    const uint64_t addition_count =
        graph_count_edges(&builder->merged) + builder->change_count - builder->deletion_count;
    return 2 * builder->deletion_count < addition_count + builder->node_count + (1 << 20) ||
           merge_changes(builder, error);
}

bool snapshot_builder_apply(SnapshotBuilder *builder, const Event *events, size_t count,
                            Error *error)
{
    if (builder->dropped_count == 0)
        return record_events(builder, events, count, error);
    FOR_EACH (const Event, event, events, count) {
        if (event->kind == ADD_NODE) {
            TRY(RESERVE(builder->run_ids, builder->run_id_capacity, (size_t)builder->node_count + 1,
                        error) &&
                RESERVE(builder->local_ids, builder->local_id_capacity, (size_t)event->u + 1,
                        error));
            builder->local_ids[event->u] = builder->node_count;
            builder->run_ids[builder->node_count] = event->u;
        }
        const Event local = {event->time, builder->local_ids[event->u],
                             builder->local_ids[event->v], event->kind};
        if (local.u == NO_NODE || local.v == NO_NODE)
            return fail_invalid_event(error);
        TRY(record_events(builder, &local, 1, error));
    }
    return true;
}

/* Compacts the local IDs, so that the cost of later snapshots depends only on the live nodes. */
[[nodiscard]] static bool drop_removed_nodes(SnapshotBuilder *builder, Error *error)
{
    AUTO_FREE uint32_t *order = nullptr;
    TRY(ALLOCATE_ZEROED(order, builder->node_count, error));
    if (builder->dropped_count == 0) {
        TRY(RESERVE(builder->run_ids, builder->run_id_capacity, builder->node_count, error) &&
            RESERVE(builder->local_ids, builder->local_id_capacity, builder->node_count, error));
        for (uint32_t node = 0; node < builder->node_count; node++)
            builder->run_ids[node] = node;
    }
    for (size_t i = 0; i < builder->removed_count; i++)
        order[builder->removed[i]] = NO_NODE;
    uint32_t count = 0;
    for (uint32_t node = 0; node < builder->node_count; node++) {
        const uint32_t run_id = builder->run_ids[node];
        builder->local_ids[run_id] = order[node] == NO_NODE ? NO_NODE : count;
        if (order[node] != NO_NODE) {
            builder->run_ids[count] = run_id;
            order[count++] = node;
        }
    }
    builder->dropped_count += builder->node_count - count;
    builder->node_count = count;
    builder->removed_count = 0;
    TRY(graph_reorder(&builder->merged, order, count, error));
    names_free(&builder->merged.names);
    return true;
}

[[nodiscard]] static bool apply_pending_changes(SnapshotBuilder *builder, Error *error)
{
    return merge_changes(builder, error) &&
           (builder->removed_count == 0 || drop_removed_nodes(builder, error));
}

bool snapshot_builder_build(SnapshotBuilder *builder, const NodeNames *names, bool is_last,
                            Graph *graph, Error *error)
{
    *graph = (Graph){};
    TRY(apply_pending_changes(builder, error));
    if (is_last) {
        *graph = builder->merged;
        builder->merged = (Graph){};
    } else {
        TRY(graph_copy(graph, &builder->merged, error));
    }
    if (names && builder->dropped_count == 0)
        TRY(names_copy(&graph->names, names, error));
    graph->names.count = MIN(graph->names.count, graph->node_count); /* the reader may be ahead */
    const NodeNames *run_names = names ? names : &(NodeNames){};
    for (uint32_t node = 0; builder->dropped_count > 0 && node < graph->node_count; node++) {
        const StringView name = names_get(run_names, builder->run_ids[node], &(NameBuffer){});
        TRY(names_set(&graph->names, node, name, error));
    }
    if (is_last)
        snapshot_builder_free(builder);
    return true;
}

/* A consumer that translates local node IDs to those of the run. */
typedef struct {
    EventConsumer consumer;
    const SnapshotBuilder *builder;
    EventQueue queue;
    uint32_t next_run_id;
} IdTranslator;

/* Adds and removes each dropped node below `end`, so that later nodes keep their IDs. */
[[nodiscard]] static bool emit_dropped_nodes(IdTranslator *translator, uint32_t end, Error *error)
{
    while (translator->next_run_id < end) {
        const uint32_t node = translator->next_run_id++;
        TRY(event_queue_push(&translator->queue, (Event){0, node, node, ADD_NODE}, error));
        TRY(event_queue_push(&translator->queue, (Event){0, node, node, REMOVE_NODE}, error));
    }
    return true;
}

[[nodiscard]] static bool translate_events(EventConsumer *self, const Event *events, size_t count,
                                           Error *error)
{
    IdTranslator *translator = (IdTranslator *)self;
    const uint32_t *run_ids = translator->builder->run_ids;
    FOR_EACH (const Event, event, events, count) {
        if (event->kind == ADD_NODE) {
            TRY(emit_dropped_nodes(translator, run_ids[event->u], error));
            translator->next_run_id++;
        }
        TRY(event_queue_push(&translator->queue,
                             (Event){0, run_ids[event->u], run_ids[event->v], event->kind}, error));
    }
    return true;
}

bool snapshot_builder_emit_events(SnapshotBuilder *builder, EventConsumer *consumer, Error *error)
{
    TRY(apply_pending_changes(builder, error));
    if (builder->dropped_count == 0)
        return emit_graph_events(consumer, &builder->merged, 0, error);
    IdTranslator translator = {.consumer.consume_events = translate_events,
                               .builder = builder,
                               .queue.consumer = consumer};
    return emit_graph_events(&translator.consumer, &builder->merged, 0, error) &&
           emit_dropped_nodes(&translator, builder->node_count + builder->dropped_count, error) &&
           event_queue_flush(&translator.queue, error);
}

void snapshot_builder_free(SnapshotBuilder *builder)
{
    graph_free(&builder->merged);
    free(builder->changes);
    free(builder->removed);
    free(builder->run_ids);
    free(builder->local_ids);
    *builder = (SnapshotBuilder){};
}
