#include "lib/graph/incidence.h"

#include "lib/base/bytes.h"

static constexpr uint32_t MIN_SIZE_CLASS = 3;

bool incidence_add_node(Incidence *incidence, uint32_t node, Error *error)
{
    TRY(RESERVE(incidence->blocks, incidence->block_capacity, (size_t)node + 1, error) &&
        RESERVE(incidence->pool, incidence->pool_capacity, 1, error));
    incidence->blocks[node] = 0;
    return true;
}

[[nodiscard]] static bool allocate_block(Incidence *incidence, uint32_t size_class, uint64_t *block,
                                         Error *error)
{
    *block = incidence->free_blocks[size_class];
    if (*block) {
        incidence->free_blocks[size_class] =
            load_le64(incidence->pool + (*block >> BLOCK_CLASS_BITS));
        prefetch(incidence->pool + (incidence->free_blocks[size_class] >> BLOCK_CLASS_BITS));
        return true;
    }
    const size_t size = (size_t)1 << size_class;
    TRY(RESERVE(incidence->pool, incidence->pool_capacity, incidence->pool_size + size, error));
    *block = incidence->pool_size << BLOCK_CLASS_BITS | size_class;
    incidence->pool_size += size;
    return true;
}

bool incidence_enlarge(Incidence *incidence, uint32_t node, uint32_t length, Error *error)
{
    const uint64_t old_block = incidence->blocks[node];
    TRY(allocate_block(incidence,
                       old_block ? incidence_get_size_class(old_block) + 1 : MIN_SIZE_CLASS,
                       &incidence->blocks[node], error));
    if (old_block) {
        uint32_t *old_list = incidence->pool + (old_block >> BLOCK_CLASS_BITS);
        memcpy(incidence_get_list(incidence, node), old_list, length * sizeof *old_list);
        store_le64(old_list, incidence->free_blocks[incidence_get_size_class(old_block)]);
        incidence->free_blocks[incidence_get_size_class(old_block)] = old_block;
    }
    return true;
}

void incidence_erase(Incidence *incidence, uint32_t node, uint32_t length, uint32_t half_edge)
{
    uint32_t *list = incidence_get_list(incidence, node);
    const uint32_t last = list[length - 1];
    list[incidence->positions[half_edge]] = last;
    incidence->positions[last] = incidence->positions[half_edge];
}

void incidence_renumber(Incidence *incidence, uint32_t node, uint32_t old_half_edge,
                        uint32_t new_half_edge)
{
    incidence->positions[new_half_edge] = incidence->positions[old_half_edge];
    incidence_get_list(incidence, node)[incidence->positions[new_half_edge]] = new_half_edge;
}

void incidence_free(Incidence *incidence)
{
    free(incidence->blocks);
    free(incidence->positions);
    free(incidence->pool);
    *incidence = (Incidence){};
}
