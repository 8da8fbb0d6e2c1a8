/*
 * An LD_PRELOAD library that makes the allocation with the 1-based index FAILING_ALLOCATION fail.
 * Only the calls that sfnet's allocator uses count: realloc, posix_memalign and calloc(1, size).
 */
/* The test builds this with the system's cc, which may predate C23. */
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): glibc's names for the replaced functions
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
// NOLINTEND(bugprone-reserved-identifier)

static bool should_fail(void)
{
    static long allocation_count;
    const char *failing_index = getenv("FAILING_ALLOCATION");
    return failing_index && ++allocation_count == strtol(failing_index, NULL, 10);
}

void *calloc(size_t count, size_t size)
{
    return count == 1 && should_fail() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return should_fail() ? NULL : __libc_realloc(block, size);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    *block = should_fail() ? NULL : __libc_memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}
