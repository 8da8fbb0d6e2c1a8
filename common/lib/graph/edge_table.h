/*
 * A hash table from a pair of nodes to an edge number, with linear probing and a load factor of
 * at most 0.6. The table owns its slots, and the caller owns the array of endpoints. Only
 * edge_table_reserve allocates, and fails if memory runs out.
 */
#pragma once

#include "lib/base/rng.h"

static constexpr uint32_t NO_EDGE = UINT32_MAX;

/* A slot omits the pair: a matching hash is verified against the array of endpoints. */
typedef struct {
    uint32_t hash; /* 0 in an empty slot */
    uint32_t edge;
} EdgeSlot;

typedef struct {
    EdgeSlot *slots;
    size_t mask;
    bool is_directed; /* (u, v) and (v, u) are distinct keys */
} EdgeTable;

static inline uint32_t hash_edge(uint32_t u, uint32_t v)
{
    const uint32_t hash = (uint32_t)rng_next(&(Rng){(uint64_t)MAX(u, v) << 32 | MIN(u, v), 0});
    return hash ? hash : 1;
}

ALWAYS_INLINE void edge_table_prefetch(const EdgeTable *table, uint32_t u, uint32_t v)
{
    const uint32_t hash = hash_edge(u, v);
    prefetch(&table->slots[hash & table->mask]);
    prefetch(&table->slots[(hash + 2) & table->mask]); /* A probe may cross a cache line. */
}

/* Returns the first edge with the hash of (u, v), or 0. The result is only a prefetch hint. */
static inline uint32_t edge_table_predict(const EdgeTable *table, uint32_t u, uint32_t v)
{
    const uint32_t hash = hash_edge(u, v);
    size_t index = hash & table->mask;
    while (table->slots[index].hash != 0 && table->slots[index].hash != hash)
        index = (index + 1) & table->mask;
    return table->slots[index].hash ? table->slots[index].edge : 0;
}

/* Returns the slot that holds (u, v), or else the empty slot where the pair belongs. */
static inline EdgeSlot *edge_table_find_slot(const EdgeTable *table, const uint32_t *endpoints,
                                             uint32_t u, uint32_t v)
{
    const uint32_t hash = hash_edge(u, v);
    for (size_t index = hash & table->mask;; index = (index + 1) & table->mask) {
        EdgeSlot *slot = &table->slots[index];
        if (slot->hash == 0)
            return slot;
        if (slot->hash != hash)
            continue;
        const uint32_t *pair = &endpoints[2 * (size_t)slot->edge];
        if ((pair[0] == u && pair[1] == v) || (!table->is_directed && pair[0] == v && pair[1] == u))
            return slot;
    }
}

/* Ensures capacity for `edge_count` entries in total. */
[[nodiscard]] bool edge_table_reserve(EdgeTable *table, size_t edge_count, Error *error);
void edge_table_free(EdgeTable *table);
void edge_table_insert(EdgeTable *table, EdgeSlot entry);
void edge_table_erase(EdgeTable *table, EdgeSlot *slot);
