/*
 * Reconstructs the graph at any point of a run. Edge events are only recorded as they arrive, and
 * are merged in one linear pass when a snapshot is requested: in a valid run, an edge exists
 * exactly if it occurs in an odd number of events. Memory is proportional to the size of the graph.
 *
 * A snapshot drops the removed nodes, after which local node IDs differ from those of the run.
 */
#pragma once

#include "lib/events/consumer.h"

/* Zero-initialize it, and set merged.is_directed for a directed run. */
typedef struct {
    Graph merged;                  /* has no names, and includes the nodes in `removed` */
    uint32_t node_count;           /* the number of local IDs */
    uint32_t dropped_count;        /* the number of nodes that no longer have a local ID */
    uint32_t *run_ids, *local_ids; /* inverse maps, valid once a node has been dropped */
    size_t run_id_capacity, local_id_capacity;
    Edge *changes; /* the additions and deletions that are not yet merged */
    size_t change_count, change_capacity;
    uint64_t deletion_count; /* among `changes` */
    uint32_t *removed;       /* the nodes removed since the last snapshot */
    size_t removed_count, removed_capacity;
} SnapshotBuilder;

[[nodiscard]] bool snapshot_builder_apply(SnapshotBuilder *builder, const Event *events,
                                          size_t count, Error *error);

static inline uint64_t snapshot_builder_count_edges(const SnapshotBuilder *builder)
{
    return graph_count_edges(&builder->merged) + builder->change_count -
           2 * builder->deletion_count;
}

/* Delivers events that build the current graph, with the node IDs of the run. */
[[nodiscard]] bool snapshot_builder_emit_events(SnapshotBuilder *builder, EventConsumer *consumer,
                                                Error *error);

/*
 * Stores the current graph in `graph`, which the caller must free. `names` may be nullptr. If
 * `is_last`, the builder moves its memory instead of copying it, and becomes empty.
 */
[[nodiscard]] bool snapshot_builder_build(SnapshotBuilder *builder, const NodeNames *names,
                                          bool is_last, Graph *graph, Error *error);

void snapshot_builder_free(SnapshotBuilder *builder);
