/*
 * The files that sfrun has written to an output directory, with their checksums. The manifest is a
 * write-ahead log: an entry is appended before its file is renamed, so a killed run leaves no
 * unlisted file. A name can thus have several entries, until manifest_compact drops the stale ones.
 * Every `path` starts with the output directory and a slash. The manifest owns its entries and
 * borrows the directory names. A lookup is a linear search.
 */
#pragma once

#include "app/cli/arena.h"
#include "lib/io/atomic_file.h"

/* The subdirectory for the manifest, the lock file and the IDs of Slurm jobs. */
#define STATE_DIRECTORY ".sfrun"

/* Reserved values of `dependency_hash`. */
enum : uint64_t { DEPENDENCY_HASH_UNKNOWN, DEPENDENCY_HASH_REPORT };

typedef struct {
    const char *path;
    uint64_t checksum, dependency_hash;
    bool is_stale; /* the file is known to have another checksum */
} ManifestEntry;

typedef struct {
    const char *directory, *path;
    const char *temporary_directory; /* with its trailing slash */
    Arena arena;
    ManifestEntry *entries;
    size_t count, capacity;
    size_t rollback_count; /* the number of entries that precede this run */
} Manifest;

typedef enum : uint8_t {
    FILE_ABSENT,
    FILE_UNLISTED, /* not written by sfrun */
    FILE_MODIFIED,
    FILE_UNMODIFIED,
} FileState;

/* `manifest` must be zeroed. A missing manifest file is an empty manifest. */
[[nodiscard]] bool manifest_load(Manifest *manifest, const char *directory,
                                 const char *temporary_directory, Error *error);
void manifest_free(Manifest *manifest);

/* Reads the file at `path` if it is listed, and updates `is_stale` in its entries. */
FileState manifest_verify_file(Manifest *manifest, const char *path);

/* Fails unless the state of `path` is FILE_ABSENT or FILE_UNMODIFIED. */
[[nodiscard]] bool manifest_check_replaceable(Manifest *manifest, const char *path, Error *error);

/* Returns true if `path` exists and has an entry with `dependency_hash` that is not known to be
 * stale. */
bool manifest_is_up_to_date(const Manifest *manifest, const char *path, uint64_t dependency_hash);

/* Lists an existing file as if an earlier run had written it. */
[[nodiscard]] bool manifest_import_file(Manifest *manifest, const char *path,
                                        uint64_t dependency_hash, Error *error);

/* Lists `file` and renames it, if its target is replaceable. Only this function is thread-safe. */
[[nodiscard]] bool manifest_commit_file(Manifest *manifest, AtomicFile *file,
                                        uint64_t dependency_hash, Error *error);

/* Removes the unmodified files that this run has committed, and their entries. */
[[nodiscard]] bool manifest_roll_back(Manifest *manifest, Error *error);

/* Rewrites the manifest without the entries that are stale or whose files are absent. */
[[nodiscard]] bool manifest_compact(Manifest *manifest, Error *error);
