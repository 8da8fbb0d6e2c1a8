/* Growth of an array of counters. */
#pragma once

#include "lib/base/memory.h"

/* Appends zeroed items until `count` is at least `min_count`. Fails if memory runs out. */
#define EXTEND_ZEROED(array, count, capacity, min_count, error) \
    ((min_count) <= (count) ||                                  \
     append_zeroed(&(array), &(count), &(capacity), (min_count), sizeof *(array), error))

/* The slow path stays out of line, because its callers are inner loops. */
[[nodiscard, maybe_unused, gnu::noinline]] static bool
append_zeroed(void *array_address, size_t *count, size_t *capacity, size_t min_count,
              size_t item_size, Error *error)
{
    TRY(min_count <= *capacity ||
        memory_grow(array_address, capacity, min_count, item_size, error));
    char *items = nullptr;
    memcpy(&items, array_address, sizeof items);
    memset(items + *count * item_size, 0, (min_count - *count) * item_size);
    *count = min_count;
    return true;
}
