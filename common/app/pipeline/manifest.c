#include "app/pipeline/manifest.h"

#include <pthread.h>
#include <sys/stat.h>

/* A line is "CHECKSUM DEPENDENCY_HASH NAME", with two hexadecimal numbers of fixed width. */
static constexpr int32_t HASH_DIGITS = 16;
static constexpr int32_t FIELD_WIDTH = HASH_DIGITS + 1;
static constexpr int32_t NAME_OFFSET = 2 * FIELD_WIDTH;

[[nodiscard]] static const char *build_path(Manifest *manifest, StringView name, Error *error)
{
    return arena_printf(&manifest->arena, error, "%s/%.*s", manifest->directory, (int)name.size,
                        name.data);
}

static const char *get_name(const Manifest *manifest, const char *path)
{
    return path + strlen(manifest->directory) + 1;
}

[[nodiscard]] static bool add_entry(Manifest *manifest, StringView name, uint64_t checksum,
                                    uint64_t dependency_hash, Error *error)
{
    const char *path = build_path(manifest, name, error);
    TRY(path && RESERVE(manifest->entries, manifest->capacity, manifest->count + 1, error));
    manifest->entries[manifest->count++] = (ManifestEntry){path, checksum, dependency_hash, false};
    return true;
}

/* Skips a line that a crash has truncated, or whose name could leave the output directory. */
[[nodiscard]] static bool parse_line(Manifest *manifest, StringView line, Error *error)
{
    if (line.size <= NAME_OFFSET || line.data[HASH_DIGITS] != ' ' ||
        line.data[NAME_OFFSET - 1] != ' ' || line.data[NAME_OFFSET] == '.' ||
        view_contains(line, "/."))
        return true;
    return add_entry(manifest, view_skip(line, NAME_OFFSET), strtoull(line.data, nullptr, 16),
                     strtoull(line.data + FIELD_WIDTH, nullptr, 16), error);
}

bool manifest_load(Manifest *manifest, const char *directory, const char *temporary_directory,
                   Error *error)
{
    manifest->directory = directory;
    manifest->temporary_directory = temporary_directory;
    TRY(manifest->path =
            build_path(manifest, view_from_string(STATE_DIRECTORY "/manifest"), error));
    CLEANUP(buffer_free) Buffer content = {};
    TRY(file_read(manifest->path, &content, error));
    for (StringView rest = view_from_string(buffer_get_string(&content)); rest.size > 0;)
        TRY(parse_line(manifest, view_take_token(&rest, '\n'), error));
    manifest->rollback_count = manifest->count;
    return true;
}

void manifest_free(Manifest *manifest)
{
    arena_free(&manifest->arena);
    free(manifest->entries);
    *manifest = (Manifest){};
}

FileState manifest_verify_file(Manifest *manifest, const char *path)
{
    struct stat file;
    if (lstat(path, &file) != 0)
        return FILE_ABSENT;
    FileState state = FILE_UNLISTED;
    uint64_t checksum = 0;
    bool has_checksum = false; /* an unreadable file counts as modified */
    FOR_EACH (ManifestEntry, entry, manifest->entries, manifest->count) {
        if (strcmp(entry->path, path) != 0)
            continue;
        if (state == FILE_UNLISTED)
            has_checksum =
                S_ISREG(file.st_mode) && file_compute_checksum(path, &checksum, &(Error){});
        entry->is_stale = !has_checksum || entry->checksum != checksum;
        state = entry->is_stale && state != FILE_UNMODIFIED ? FILE_MODIFIED : FILE_UNMODIFIED;
    }
    return state;
}

bool manifest_check_replaceable(Manifest *manifest, const char *path, Error *error)
{
    const FileState state = manifest_verify_file(manifest, path);
    return state == FILE_ABSENT || state == FILE_UNMODIFIED ||
           fail(error,
                "%s: sfrun would replace this file, which %s; move or delete it, or change --out",
                path,
                state == FILE_MODIFIED ? "was modified after sfrun wrote it"
                                       : "is not in its manifest of written files");
}

bool manifest_is_up_to_date(const Manifest *manifest, const char *path, uint64_t dependency_hash)
{
    FOR_EACH (const ManifestEntry, entry, manifest->entries, manifest->count)
        if (entry->dependency_hash == dependency_hash && !entry->is_stale &&
            strcmp(entry->path, path) == 0)
            return file_exists(path);
    return false;
}

/* The newline comes first, so that it also terminates a truncated line. */
static void format_entry(const Manifest *manifest, const ManifestEntry *entry, Buffer *text)
{
    buffer_printf(text, "\n%016" PRIx64 " %016" PRIx64 " %s", entry->checksum,
                  entry->dependency_hash, get_name(manifest, entry->path));
}

/* Lists `path` with the checksum of the file at `content_path`. */
[[nodiscard]] static bool append_entry(Manifest *manifest, const char *path,
                                       const char *content_path, uint64_t dependency_hash,
                                       Error *error)
{
    uint64_t checksum = 0;
    TRY(file_compute_checksum(content_path, &checksum, error));
    for (size_t i = 0; i < manifest->count; i++)
        manifest->entries[i].is_stale |= strcmp(manifest->entries[i].path, path) == 0;
    TRY(add_entry(manifest, view_from_string(get_name(manifest, path)), checksum, dependency_hash,
                  error));
    CLEANUP(buffer_free) Buffer line = {};
    format_entry(manifest, &manifest->entries[manifest->count - 1], &line);
    TRY(buffer_check(&line, error));
    return file_write(manifest->path, O_APPEND | O_DSYNC, buffer_get_view(&line), error);
}

bool manifest_import_file(Manifest *manifest, const char *path, uint64_t dependency_hash,
                          Error *error)
{
    TRY(append_entry(manifest, path, path, dependency_hash, error));
    manifest->rollback_count = manifest->count;
    return true;
}

bool manifest_commit_file(Manifest *manifest, AtomicFile *file, uint64_t dependency_hash,
                          Error *error)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    const char *path = buffer_get_string(&file->target);
    pthread_mutex_lock(&mutex);
    const bool is_listed =
        manifest_check_replaceable(manifest, path, error) &&
        append_entry(manifest, path, file->temporary.data, dependency_hash, error);
    pthread_mutex_unlock(&mutex);
    return is_listed && atomic_file_commit(file, error);
}

[[nodiscard]] static bool write_entries(const Manifest *manifest, Error *error)
{
    CLEANUP(buffer_free) Buffer text = {};
    for (size_t i = 0; i < manifest->count; i++)
        format_entry(manifest, &manifest->entries[i], &text);
    CLEANUP(atomic_file_close) AtomicFile file = {};
    TRY(buffer_check(&text, error));
    TRY(atomic_file_write(&file, manifest->path, manifest->temporary_directory,
                          buffer_get_view(&text), error));
    return atomic_file_commit(&file, error);
}

bool manifest_roll_back(Manifest *manifest, Error *error)
{
    for (; manifest->count > manifest->rollback_count; manifest->count--) {
        const char *path = manifest->entries[manifest->count - 1].path;
        if (manifest_verify_file(manifest, path) == FILE_UNMODIFIED)
            unlink(path);
    }
    return write_entries(manifest, error);
}

bool manifest_compact(Manifest *manifest, Error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < manifest->count; i++)
        if (!manifest->entries[i].is_stale && file_exists(manifest->entries[i].path))
            manifest->entries[count++] = manifest->entries[i];
    manifest->count = manifest->rollback_count = count;
    return write_entries(manifest, error);
}
