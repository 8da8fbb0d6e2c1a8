/*
 * A set of heap blocks that are freed together. Zero-initialized, it is empty. Each function takes
 * amortized constant time beyond the allocation, and returns nullptr if memory runs out.
 */
#pragma once

#include "lib/base/buffer.h"

typedef struct {
    void **blocks;
    size_t count, capacity;
} Arena;

/* Returns a zeroed array of `count` items that is followed by one more zeroed item. */
[[nodiscard]] void *arena_allocate(Arena *arena, size_t count, size_t size, Error *error);
[[nodiscard]] const char *arena_printf(Arena *arena, Error *error, const char *format, ...)
    PRINTF_LIKE(3, 4);
void arena_free(Arena *arena);
