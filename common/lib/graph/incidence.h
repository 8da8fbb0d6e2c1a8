/*
 * The incidence lists of a DynamicGraph: for each node, its half-edges in no particular order.
 * The caller tracks each list's `length` and passes its value before the update. Updates take
 * amortized constant time, and fail only if memory runs out.
 */
#pragma once

#include "lib/base/memory.h"

static constexpr uint32_t BLOCK_CLASS_COUNT = 34;
static constexpr uint32_t BLOCK_CLASS_BITS = 6;

/* Owns one pool of blocks of 2^class entries, with a free list for each size class. */
typedef struct {
    uint64_t *blocks; /* by node: pool offset << BLOCK_CLASS_BITS | size class; 0 for none */
    size_t block_capacity;
    uint32_t *positions; /* by half-edge: its index in its node's list */
    size_t position_capacity;
    uint32_t *pool;
    size_t pool_size, pool_capacity;
    uint64_t free_blocks[BLOCK_CLASS_COUNT]; /* A free block stores the next one. */
} Incidence;

static inline uint32_t *incidence_get_list(const Incidence *incidence, uint32_t node)
{
    return incidence->pool + (incidence->blocks[node] >> BLOCK_CLASS_BITS);
}

[[nodiscard]] bool incidence_add_node(Incidence *incidence, uint32_t node, Error *error);

static inline uint32_t incidence_get_size_class(uint64_t block)
{
    return block % (1 << BLOCK_CLASS_BITS);
}

/* Moves the list of `node` to a block of the next size class. */
[[nodiscard]] bool incidence_enlarge(Incidence *incidence, uint32_t node, uint32_t length,
                                     Error *error);

[[nodiscard]] static inline bool incidence_append(Incidence *incidence, uint32_t node,
                                                  uint32_t length, uint32_t half_edge, Error *error)
{
    const uint64_t block = incidence->blocks[node];
    if (block == 0 || (uint64_t)length >> incidence_get_size_class(block))
        TRY(incidence_enlarge(incidence, node, length, error));
    TRY(RESERVE(incidence->positions, incidence->position_capacity, (size_t)half_edge + 1, error));
    incidence_get_list(incidence, node)[length] = half_edge;
    incidence->positions[half_edge] = length;
    return true;
}

void incidence_erase(Incidence *incidence, uint32_t node, uint32_t length, uint32_t half_edge);
void incidence_renumber(Incidence *incidence, uint32_t node, uint32_t old_half_edge,
                        uint32_t new_half_edge);
void incidence_free(Incidence *incidence);
