#include "lib/graph/edge_table.h"

#include "lib/base/memory.h"

void edge_table_insert(EdgeTable *table, EdgeSlot entry)
{
    size_t index = entry.hash & table->mask;
    while (table->slots[index].hash)
        index = (index + 1) & table->mask;
    table->slots[index] = entry;
}

bool edge_table_reserve(EdgeTable *table, size_t edge_count, Error *error)
{
    if (table->slots && edge_count * 5 <= table->mask * 3)
        return true;
    EdgeTable larger = {.mask = ((size_t)1 << get_bit_width(edge_count * 5 / 3 + 16)) - 1,
                        .is_directed = table->is_directed};
    TRY(ALLOCATE_ZEROED(larger.slots, larger.mask + 1, error));
    for (size_t index = 0; table->slots && index <= table->mask; index++)
        if (table->slots[index].hash)
            edge_table_insert(&larger, table->slots[index]);
    free(table->slots);
    *table = larger;
    return true;
}

/* Backward-shift deletion: later entries move into the gap, so no tombstones are needed. */
void edge_table_erase(EdgeTable *table, EdgeSlot *slot)
{
    const size_t mask = table->mask;
    size_t gap = (size_t)(slot - table->slots);
    for (size_t index = (gap + 1) & mask; table->slots[index].hash; index = (index + 1) & mask) {
        if (((index - table->slots[index].hash) & mask) >= ((index - gap) & mask)) {
            table->slots[gap] = table->slots[index];
            gap = index;
        }
    }
    table->slots[gap].hash = 0;
}

void edge_table_free(EdgeTable *table)
{
    free(table->slots);
}
