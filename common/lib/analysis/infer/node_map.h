/*
 * Defers the isolated nodes of a history's first step, such as those of --nodes, until their first
 * edge. Nodes are renumbered in the resulting order of arrival. The caller frees `indices`. An
 * event takes constant time, and fails if memory runs out or the event names an unknown node.
 */
#pragma once

#include "lib/events/event.h"

static constexpr size_t MAX_TRANSLATED_EVENTS = 3;

/* Zero-initialized, it defers no node, and events need no translation. */
typedef struct {
    uint32_t *indices; /* by input node; NO_NODE while the node is deferred */
    size_t input_count, capacity;
    uint32_t arrived_count, deferred_count;
} NodeMap;

/* Starts `map` with `node_count` nodes, and defers each one for which `has_edge` is false. */
[[nodiscard]] bool node_map_start(NodeMap *map, const bool *has_edge, uint32_t node_count,
                                  Error *error);

/*
 * Writes `event`, renumbered, to `translated`, preceded by an ADD_NODE for each deferred endpoint.
 * The removal of a deferred node gives a `count` of 0.
 */
[[nodiscard]] bool node_map_translate(NodeMap *map, Event event,
                                      Event translated[MAX_TRANSLATED_EVENTS], size_t *count,
                                      Error *error);
