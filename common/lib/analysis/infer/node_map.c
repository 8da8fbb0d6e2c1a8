#include "lib/analysis/infer/node_map.h"

#include "lib/graph/names.h"

bool node_map_start(NodeMap *map, const bool *has_edge, uint32_t node_count, Error *error)
{
    TRY(RESERVE(map->indices, map->capacity, node_count, error));
    for (uint32_t node = 0; node < node_count; node++)
        map->indices[node] = has_edge[node] ? map->arrived_count++ : NO_NODE;
    map->input_count = node_count;
    map->deferred_count = node_count - map->arrived_count;
    return true;
}

bool node_map_translate(NodeMap *map, Event event, Event translated[MAX_TRANSLATED_EVENTS],
                        size_t *count, Error *error)
{
    *count = 0;
    if (event.kind == ADD_NODE) {
        TRY(RESERVE(map->indices, map->capacity, map->input_count + 1, error));
        map->indices[map->input_count++] = map->arrived_count++;
    }
    if (MAX(event.u, event.v) >= map->input_count)
        return fail_invalid_event(error);
    const uint32_t endpoints[] = {event.u, event.v};
    FOR_EACH (const uint32_t, node, endpoints, COUNT_OF(endpoints)) {
        if (map->indices[*node] != NO_NODE)
            continue;
        map->deferred_count--;
        if (event.kind == REMOVE_NODE)
            return true;
        const uint32_t index = map->indices[*node] = map->arrived_count++;
        translated[(*count)++] = (Event){event.time, index, index, ADD_NODE};
    }
    translated[(*count)++] =
        (Event){event.time, map->indices[event.u], map->indices[event.v], event.kind};
    return true;
}
