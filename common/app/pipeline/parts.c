#include "app/pipeline/parts.h"

#include "lib/graph/name_index.h"

#include <dirent.h>

#define SIDECAR_PATH(path) FORMAT_PATH("%s.sum", path)
#define BACKUP_PREFIX "old-"

static constexpr int32_t HASH_DIGITS = 16;

/* The sidecar file needs no fsync: if a crash corrupts it, the part is only rebuilt. */
bool part_commit(AtomicFile *file, Error *error)
{
    uint64_t checksum = 0;
    TRY(file_compute_checksum(file->temporary.data, &checksum, error));
    char digits[HASH_DIGITS + 1];
    snprintf(digits, sizeof digits, "%016" PRIx64, checksum);
    TRY(file_write(SIDECAR_PATH(file->target.data), O_TRUNC, view_from_string(digits), error));
    return atomic_file_commit(file, error);
}

bool part_is_valid(const char *path)
{
    CLEANUP(descriptor_close) int sidecar = open(SIDECAR_PATH(path), O_RDONLY | O_CLOEXEC);
    char digits[HASH_DIGITS + 1] = "";
    return sidecar >= 0 && read(sidecar, digits, HASH_DIGITS) == HASH_DIGITS &&
           file_has_checksum(path, strtoull(digits, nullptr, 16));
}

void part_remove(const char *path)
{
    unlink(path);
    unlink(SIDECAR_PATH(path));
}

const char *parts_get_backup_path(Plan *plan, const char *path, Error *error)
{
    return plan_printf(plan, error, "%s" BACKUP_PREFIX "%016" PRIx64 "-%s", plan->parts_directory,
                       hash_text(0, view_from_string(path)), get_base_name(path));
}

/* Returns true for the name of a part, a sidecar file or a backup, all of which start with a hash.
 */
static bool is_cache_name(const char *name)
{
    name += view_starts_with(view_from_string(name), BACKUP_PREFIX) ? strlen(BACKUP_PREFIX) : 0;
    return strspn(name, "0123456789abcdef") == HASH_DIGITS;
}

/* Removes temporary files and, unless `used_hashes` is nullptr, cache files with any other hash. */
static void remove_files(const Plan *plan, const NameIndex *used_hashes)
{
    DIR *directory = opendir(plan->parts_directory);
    const int fd = directory ? dirfd(directory) : -1;
    for (const struct dirent *entry; fd >= 0 && (entry = readdir(directory));)
        if (view_starts_with(view_from_string(entry->d_name), TEMPORARY_PREFIX) ||
            (used_hashes && is_cache_name(entry->d_name) &&
             name_index_find(used_hashes, (StringView){entry->d_name, HASH_DIGITS}) == NO_NODE))
            unlinkat(fd, entry->d_name, 0);
    if (directory)
        closedir(directory);
}

void parts_remove_temporaries(const Plan *plan)
{
    remove_files(plan, nullptr);
}

bool parts_remove_unused(const Plan *plan, Error *error)
{
    CLEANUP(name_index_free) NameIndex used_hashes = {};
    for (size_t i = 0; i < plan->target_count; i++) {
        const Target *target = plan->targets[i];
        for (size_t part = 0; part < target->part_count; part++)
            TRY(name_index_intern(
                &used_hashes, (StringView){get_base_name(target->parts[part]->path), HASH_DIGITS},
                &(uint32_t){}, error));
    }
    remove_files(plan, &used_hashes);
    return true;
}
