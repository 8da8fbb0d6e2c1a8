#include "app/pipeline/stamps.h"

#include "app/pipeline/report.h"

#include <sys/stat.h>

/* Returns true if the file at `path` has `expected` at `offset`. */
static bool file_has_text(const char *path, off_t offset, const char *expected)
{
    char actual[128] = "";
    CLEANUP(descriptor_close) int fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    return fd >= 0 && pread(fd, actual, sizeof actual - 1, offset) > 0 &&
           view_starts_with(view_from_string(actual), expected);
}

/* A stamp has a hash, and then the size and the modification time of its output. */
static bool is_stamp_current(const Plan *plan, const Target *target)
{
    static constexpr int32_t HASH_DIGITS = 16;
    struct stat file;
    if (lstat(target->chain.path, &file) != 0)
        return false;
    char expected[80];
    snprintf(expected, sizeof expected, " %" PRId64 " %" PRId64 ".%ld\n", (int64_t)file.st_size,
             (int64_t)file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    const uint64_t hash = hash_text(0, view_from_string(target->name));
    return file_has_text(FORMAT_PATH("%s%016" PRIx64 ".stamp", plan->parts_directory, hash),
                         HASH_DIGITS, expected);
}

bool stamps_import(const Plan *plan, Error *error)
{
    Manifest *manifest = plan->manifest;
    for (size_t i = 0; i < plan->target_count; i++)
        if (is_stamp_current(plan, plan->targets[i]))
            TRY(manifest_import_file(manifest, plan->targets[i]->chain.path,
                                     DEPENDENCY_HASH_UNKNOWN, error));
    if (manifest->count == 0)
        return true;
    for (size_t i = 0; i < plan->study_count; i++) {
        const char *record = plan->studies[i]->record_path;
        if (file_has_text(record, 0, RECORD_FIRST_LINE))
            TRY(manifest_import_file(manifest, record, DEPENDENCY_HASH_UNKNOWN, error));
    }
    const char *report = FORMAT_PATH("%s/report.html", plan->output_directory);
    return !file_has_text(report, 0, REPORT_FIRST_LINE) ||
           manifest_import_file(manifest, report, DEPENDENCY_HASH_REPORT, error);
}
