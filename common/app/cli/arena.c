#include "app/cli/arena.h"

/* Takes ownership of `block`, even on failure. */
[[nodiscard]] static void *add_block(Arena *arena, void *block, Error *error)
{
    if (block && RESERVE(arena->blocks, arena->capacity, arena->count + 1, error))
        return arena->blocks[arena->count++] = block;
    free(block);
    return nullptr;
}

void *arena_allocate(Arena *arena, size_t count, size_t size, Error *error)
{
    return add_block(arena, memory_allocate_zeroed(count + 1, size, error), error);
}

const char *arena_printf(Arena *arena, Error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Buffer text = {};
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    buffer_get_string(&text);
    if (buffer_check(&text, error))
        return add_block(arena, text.data, error);
    buffer_free(&text);
    return nullptr;
}

void arena_free(Arena *arena)
{
    for (size_t i = 0; i < arena->count; i++)
        free(arena->blocks[i]);
    free(arena->blocks);
    *arena = (Arena){};
}
