#include "app/pipeline/output_directory.h"

#include "app/pipeline/parts.h"
#include "app/pipeline/report.h"
#include "app/pipeline/slurm.h"
#include "app/pipeline/stamps.h"
#include "lib/base/diagnostics.h"

#include <sys/stat.h>

/* Byte offsets in the lock file. Slurm jobs do not lock LOCK_USER. */
static constexpr off_t LOCK_USER = 0;
static constexpr off_t LOCK_WRITER = 1;

/* Inside the output directory a symbolic link is rejected, as it could lead outside. */
[[nodiscard]] static bool make_directory(const char *path, bool may_be_symlink, Error *error)
{
    struct stat file;
    if (mkdir(path, 0777) != 0 && errno != EEXIST)
        return fail_file(error, "create directory", path);
    return ((may_be_symlink ? stat(path, &file) : lstat(path, &file)) == 0 &&
            S_ISDIR(file.st_mode)) ||
           fail(error, "%s: exists and is not a directory; move it, or change --out", path);
}

/* Creates the parents of `path`, which is in the output directory. */
[[nodiscard]] static bool make_parents(const Plan *plan, const char *path, Error *error)
{
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
        const size_t size = (size_t)(slash - path);
        TRY(make_directory(FORMAT_PATH("%.*s", (int)size, path),
                           size <= strlen(plan->output_directory), error));
    }
    return true;
}

static void remove_empty_parents(const Plan *plan, const char *path)
{
    for (size_t size = strlen(path); size > strlen(plan->output_directory); size--)
        if (path[size] == '/')
            rmdir(FORMAT_PATH("%.*s", (int)size, path));
}

/*
 * NFS forwards a byte-range lock on a regular file to the server, but not a lock on a directory.
 * On a file system without locks, the run continues unlocked.
 */
[[nodiscard]] static bool set_lock(const OutputDirectory *directory, off_t offset, short type,
                                   Error *error)
{
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
    return fcntl(directory->lock_fd, F_OFD_SETLK, &range) == 0 ||
           (errno != EAGAIN && errno != EACCES) ||
           fail(error,
                "%s: output directory is locked by another sfrun process; retry later or change "
                "--out",
                directory->plan->output_directory);
}

/* The queue is checked before LOCK_WRITER is taken, which would make a starting job fail. */
[[nodiscard]] static bool lock_directory(OutputDirectory *directory, Access access, Error *error)
{
    const char *path =
        FORMAT_PATH("%s/" STATE_DIRECTORY "/lock", directory->plan->output_directory);
    TRY(make_parents(directory->plan, path, error));
    directory->lock_fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (directory->lock_fd < 0)
        return fail_file(error, "open lock file", path);
    if (access == ACCESS_USER) {
        TRY(set_lock(directory, LOCK_USER, F_WRLCK, error));
        TRY(slurm_check_no_jobs(directory->plan, error));
    }
    return set_lock(directory, LOCK_WRITER, access == ACCESS_TASK ? F_RDLCK : F_WRLCK, error);
}

bool directory_open(OutputDirectory *directory, Access access, Error *error)
{
    Plan *plan = directory->plan;
    Manifest *manifest = plan->manifest = &directory->manifest;
    TRY(lock_directory(directory, access, error));
    TRY(make_parents(plan, plan->parts_directory, error));
    TRY(manifest_load(manifest, plan->output_directory, plan->parts_directory, error));
    if (access == ACCESS_TASK)
        return true;
    if (manifest->count == 0)
        TRY(stamps_import(plan, error));
    for (size_t i = 0; i < plan->study_count; i++)
        TRY(make_parents(plan, plan->studies[i]->record_path, error) &&
            manifest_check_replaceable(manifest, plan->studies[i]->record_path, error));
    for (size_t i = 0; i < plan->target_count; i++)
        TRY(manifest_check_replaceable(manifest, plan->targets[i]->chain.path, error));
    parts_remove_temporaries(plan);
    return true;
}

bool directory_unlock_for_jobs(const OutputDirectory *directory, Error *error)
{
    return set_lock(directory, LOCK_WRITER, F_UNLCK, error);
}

void directory_close(OutputDirectory *directory)
{
    descriptor_close(&directory->lock_fd);
    manifest_free(&directory->manifest);
    free(directory->backups);
    directory->plan->manifest = nullptr;
}

/* Returns true if `path` is an output or a record of `plan`. */
static bool is_planned(const Plan *plan, const char *path)
{
    for (size_t i = 0; i < plan->target_count; i++)
        if (strcmp(plan->targets[i]->chain.path, path) == 0)
            return true;
    for (size_t i = 0; i < plan->study_count; i++)
        if (strcmp(plan->studies[i]->record_path, path) == 0)
            return true;
    return false;
}

static bool is_input(const Plan *plan, const char *path)
{
    const Uint128 identity = get_file_id(path);
    for (size_t i = 0; i < plan->input_count; i++)
        if (get_file_id(plan->inputs[i].path) == identity)
            return true;
    for (size_t i = 0; i < plan->study_count; i++)
        if (get_file_id(plan->studies[i]->tree.file) == identity)
            return true;
    return false;
}

/* Returns true for an existing output of an earlier run that `plan` neither writes nor reads. */
static bool is_obsolete(const Plan *plan, const ManifestEntry *entry)
{
    return entry->dependency_hash != DEPENDENCY_HASH_REPORT && file_exists(entry->path) &&
           !is_planned(plan, entry->path) && !is_input(plan, entry->path);
}

bool directory_has_outdated(const OutputDirectory *directory)
{
    const Plan *plan = directory->plan;
    for (size_t i = 0; i < plan->target_count; i++)
        if (plan->targets[i]->chain.needs_rebuild && file_exists(plan->targets[i]->chain.path))
            return true;
    for (size_t i = 0; i < directory->manifest.count; i++)
        if (is_obsolete(plan, &directory->manifest.entries[i]))
            return true;
    return false;
}

/* A backup in OBSOLETE_DIRECTORY outlasts the run; one in PARTS_DIRECTORY is removed on success. */
[[nodiscard]] static const char *get_obsolete_path(OutputDirectory *directory, const char *path,
                                                   Error *error)
{
    Plan *plan = directory->plan;
    for (uint32_t number = 1; !directory->obsolete_directory; number++) {
        const char *candidate = plan_printf(plan, error, "%s/" OBSOLETE_DIRECTORY "/%u",
                                            plan->output_directory, number);
        if (!candidate)
            return nullptr;
        if (!file_exists(candidate))
            directory->obsolete_directory = candidate;
    }
    return plan_printf(plan, error, "%s%s", directory->obsolete_directory,
                       path + strlen(plan->output_directory));
}

[[nodiscard]] static bool back_up_file(OutputDirectory *directory, const char *path,
                                       bool is_permanent, Error *error)
{
    TRY(manifest_check_replaceable(&directory->manifest, path, error));
    if (!file_exists(path))
        return true;
    const char *backup_path = is_permanent ? get_obsolete_path(directory, path, error)
                                           : parts_get_backup_path(directory->plan, path, error);
    TRY(backup_path && make_parents(directory->plan, backup_path, error));
    TRY(RESERVE(directory->backups, directory->backup_capacity, directory->backup_count + 1,
                error));
    if (rename(path, backup_path) != 0)
        return fail(error, "%s: cannot move to %s: %s", path, backup_path, strerror(errno));
    directory->backups[directory->backup_count++] = (Backup){path, backup_path};
    return true;
}

[[nodiscard]] static bool move_obsolete_outputs(OutputDirectory *directory, Error *error)
{
    for (size_t i = 0; i < directory->manifest.count; i++) {
        const ManifestEntry *entry = &directory->manifest.entries[i];
        if (!is_obsolete(directory->plan, entry))
            continue;
        if (manifest_verify_file(&directory->manifest, entry->path) == FILE_UNMODIFIED) {
            TRY(back_up_file(directory, entry->path, true, error));
            remove_empty_parents(directory->plan, entry->path);
        } else {
            log_note_once("%s is no longer an output; it was modified, so it is not moved",
                          entry->path);
        }
    }
    return true;
}

[[nodiscard]] static bool back_up_reports(OutputDirectory *directory, Error *error)
{
    Manifest *manifest = &directory->manifest;
    FOR_EACH (const ManifestEntry, entry, manifest->entries, manifest->count)
        if (entry->dependency_hash == DEPENDENCY_HASH_REPORT &&
            manifest_verify_file(manifest, entry->path) == FILE_UNMODIFIED)
            TRY(back_up_file(directory, entry->path, false, error));
    return true;
}

[[nodiscard]] static bool write_file(const Plan *plan, const char *path, const Buffer *text,
                                     uint64_t dependency_hash, Error *error)
{
    CLEANUP(atomic_file_close) AtomicFile file = {};
    TRY(atomic_file_write(&file, path, plan->parts_directory, buffer_get_view(text), error));
    return manifest_commit_file(plan->manifest, &file, dependency_hash, error);
}

/* The previous record goes with any obsolete outputs, since it describes them. */
[[nodiscard]] static bool write_record(OutputDirectory *directory, const Study *study, Error *error)
{
    CLEANUP(buffer_free) Buffer text = {};
    buffer_append_string(&text, RECORD_FIRST_LINE);
    buffer_append_view(&text, buffer_get_view(&study->case_seeds));
    yaml_append_document(&text, study->tree.root);
    TRY(buffer_check(&text, error));
    const uint64_t hash = hash_text(0, buffer_get_view(&text));
    if (manifest_is_up_to_date(&directory->manifest, study->record_path, hash))
        return true;
    const bool has_obsolete_outputs = directory->obsolete_directory != nullptr;
    TRY(back_up_file(directory, study->record_path, has_obsolete_outputs, error));
    return write_file(directory->plan, study->record_path, &text, hash, error);
}

bool directory_record(OutputDirectory *directory, Error *error)
{
    const Plan *plan = directory->plan;
    TRY(move_obsolete_outputs(directory, error));
    for (size_t i = 0; i < plan->target_count; i++)
        if (plan->targets[i]->chain.needs_rebuild)
            TRY(back_up_file(directory, plan->targets[i]->chain.path, false, error));
    for (size_t i = 0; i < plan->study_count; i++)
        TRY(write_record(directory, plan->studies[i], error));
    return directory->backup_count == 0 || back_up_reports(directory, error);
}

void directory_restore(OutputDirectory *directory, Error *error)
{
    if (directory->backup_count > 0)
        (void)manifest_roll_back(&directory->manifest, error); /* the backups matter more */
    for (; directory->backup_count > 0; directory->backup_count--) {
        const Backup *backup = &directory->backups[directory->backup_count - 1];
        if (manifest_verify_file(&directory->manifest, backup->path) != FILE_ABSENT ||
            !make_parents(directory->plan, backup->path, error))
            continue;
        const bool is_restored = rename(backup->backup_path, backup->path) == 0;
        if (is_restored && !view_starts_with(view_from_string(backup->backup_path),
                                             directory->plan->parts_directory))
            remove_empty_parents(directory->plan, backup->backup_path);
    }
}

static bool is_replaceable(OutputDirectory *directory, const char *path)
{
    const FileState state = manifest_verify_file(&directory->manifest, path);
    return state == FILE_ABSENT || state == FILE_UNMODIFIED;
}

bool directory_finish(OutputDirectory *directory, StringView command, const char **path,
                      Error *error)
{
    Plan *plan = directory->plan;
    CLEANUP(buffer_free) Buffer page = {};
    *path = plan_printf(plan, error, "%s/report.html", plan->output_directory);
    for (uint32_t number = 2; *path && !is_replaceable(directory, *path); number++)
        *path = plan_printf(plan, error, "%s/report-%u.html", plan->output_directory, number);
    TRY(*path && report_append_page(plan, command, &page, error));
    TRY(write_file(plan, *path, &page, DEPENDENCY_HASH_REPORT, error));
    TRY(manifest_compact(&directory->manifest, error));
    return parts_remove_unused(plan, error);
}
