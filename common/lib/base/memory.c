#include "lib/base/memory.h"

#include "lib/base/string_view.h"

#include <limits.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static constexpr size_t CACHE_LINE_SIZE = 64;
static constexpr size_t HUGE_PAGE_SIZE = 2 << 20;

/*
 * Rounds a large request up so that malloc maps a multiple of the huge page size. The kernel then
 * aligns the mapping, and realloc moves it without splitting pages. On overflow, returns a size
 * that no allocator can satisfy.
 */
static size_t get_request_size(size_t count, size_t item_size)
{
    size_t bytes = 0;
    if (ckd_mul(&bytes, count, item_size) || bytes > PTRDIFF_MAX / 2)
        return PTRDIFF_MAX;
#ifndef SFNET_SANITIZE
    constexpr size_t MALLOC_OVERHEAD = 2048;
    if (bytes >= HUGE_PAGE_SIZE)
        return ((bytes + MALLOC_OVERHEAD) | (HUGE_PAGE_SIZE - 1)) + 1 - MALLOC_OVERHEAD;
#endif
    return MAX(bytes, 1);
}

/* Returns `block` after requesting huge pages for it, or sets `error` if `block` is null. */
[[nodiscard]] static void *finish_allocation(void *block, size_t bytes, Error *error)
{
    if (!block) {
        error_set(
            error, ERROR_MEMORY,
            "out of memory: cannot allocate %.1f MB; use a smaller network or fewer threads (-j)",
            (double)bytes / 1e6);
        return nullptr;
    }
#ifdef MADV_HUGEPAGE
    if (bytes >= HUGE_PAGE_SIZE) {
        const size_t page_offset = (uintptr_t)block % (size_t)sysconf(_SC_PAGESIZE);
        madvise((char *)block - page_offset, bytes + page_offset, MADV_HUGEPAGE);
    }
#endif
    return block;
}

void *memory_allocate(size_t count, size_t item_size, Error *error)
{
    const size_t bytes = get_request_size(count, item_size);
    void *block = nullptr;
    return finish_allocation(posix_memalign(&block, CACHE_LINE_SIZE, bytes) == 0 ? block : nullptr,
                             bytes, error);
}

void *memory_allocate_zeroed(size_t count, size_t item_size, Error *error)
{
    const size_t bytes = get_request_size(count, item_size);
    return finish_allocation(calloc(1, bytes), bytes, error);
}

bool memory_grow(void *array_address, size_t *capacity, size_t min_count, size_t item_size,
                 Error *error)
{
    const size_t count = MAX(min_count, *capacity * 2 + 8);
    const size_t bytes = get_request_size(count, item_size);
    void *array = nullptr;
    memcpy(&array, array_address, sizeof array);
    array = finish_allocation(realloc(array, bytes), bytes, error);
    TRY(array);
    memcpy(array_address, &array, sizeof array);
    *capacity = count;
    return true;
}

void memory_free(void *array_address)
{
    void *array = nullptr;
    memcpy(&array, array_address, sizeof array);
    free(array);
}

/* Returns the lowest limit of `group` and its ancestors. Overwrites `group`. */
static double get_inherited_limit(const char *mount_path, const char *controller, char *group,
                                  const char *file_name)
{
    double limit = INFINITY;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        char text[PATH_MAX];
        *end = '\0';
        snprintf(text, sizeof text, "%s%s%s/%s", mount_path, controller, group, file_name);
        FILE *file = fopen(text, "re");
        if (file && fgets(text, sizeof text, file) && is_digit(*text))
            limit = fmin(limit, strtod(text, nullptr));
        if (file)
            fclose(file);
    }
    return limit;
}

double memory_get_cgroup_limit(const char *membership_path, const char *mount_path)
{
    double limit = INFINITY;
    FILE *file = fopen(membership_path, "re");
    if (!file)
        return limit;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group && !*controllers)
            limit = fmin(limit, get_inherited_limit(mount_path, "", group, "memory.max"));
        else if (group && strstr(controllers, "memory"))
            limit = fmin(
                limit, get_inherited_limit(mount_path, "/memory", group, "memory.limit_in_bytes"));
    }
    fclose(file);
    return limit;
}

double memory_get_limit(void)
{
    double limit = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit address_space;
    if (getrlimit(RLIMIT_AS, &address_space) == 0)
        limit = MIN(limit, (double)address_space.rlim_cur);
    return fmin(limit, memory_get_cgroup_limit("/proc/self/cgroup", "/sys/fs/cgroup"));
}

bool memory_check_limit(double bytes, const char *activity, Error *error)
{
    const double unchecked_bytes = 16e6; /* small runs skip the system calls */
    if (bytes <= unchecked_bytes || bytes <= memory_get_limit())
        return true;
    return fail(error,
                "%s needs about %.2f GB of memory, but the memory limit is %.2f GB; use a smaller "
                "network or a larger machine",
                activity, bytes / 1e9, memory_get_limit() / 1e9);
}
