/*
 * Overflow-checked allocation of arrays, on huge pages if they are large, and the memory limit of
 * the process. The caller owns each array and releases it with free(). An allocation fails only if
 * memory runs out.
 */
#pragma once

#include "lib/base/error.h"

/* These assign a new array of `count` items to `array`, and evaluate to true on success. */
#define ALLOCATE(array, count, error) \
    (((array) = memory_allocate((count), sizeof *(array), error)) != nullptr)
#define ALLOCATE_ZEROED(array, count, error) \
    (((array) = memory_allocate_zeroed((count), sizeof *(array), error)) != nullptr)

/* Grows `array` geometrically to at least `min_count` items. The new items are uninitialized. */
#define RESERVE(array, capacity, min_count, error) \
    ((min_count) <= (capacity) ||                  \
     memory_grow(&(array), &(capacity), (min_count), sizeof *(array), error))

/* Marks a pointer that is freed when it goes out of scope. */
#define AUTO_FREE CLEANUP(memory_free)

#define fail_out_of_memory(error)                                                                  \
    (error_set(error, ERROR_MEMORY, "out of memory; use a smaller network or fewer threads (-j)"), \
     false)

/* Returns uninitialized memory that is aligned to a cache line. */
[[nodiscard]] void *memory_allocate(size_t count, size_t item_size, Error *error);
[[nodiscard]] void *memory_allocate_zeroed(size_t count, size_t item_size, Error *error);
[[nodiscard]] bool memory_grow(void *array_address, size_t *capacity, size_t min_count,
                               size_t item_size, Error *error);
void memory_free(void *array_address);

/* Returns the minimum of physical memory, RLIMIT_AS and the cgroup limits, in bytes. */
double memory_get_limit(void);

/*
 * Returns the lowest memory limit of the cgroups (v1 or v2) that `membership_path` lists in the
 * format of /proc/self/cgroup, or infinity if none has a limit.
 */
double memory_get_cgroup_limit(const char *membership_path, const char *mount_path);

/* Fails if `bytes` exceeds memory_get_limit(). `activity` is the subject of the message. */
[[nodiscard]] bool memory_check_limit(double bytes, const char *activity, Error *error);
