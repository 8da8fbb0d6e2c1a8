/*
 * The output directory: its locks, its records, and the replacement of its files as one
 * transaction. A record is the resolved pipeline file of a study. A file is replaced or moved only
 * if its checksum matches the manifest, so each such file is read in full. The OutputDirectory
 * borrows the Plan and owns the Manifest; call directory_close even after a failure.
 */
#pragma once

#include "app/pipeline/plan.h"

typedef enum : uint8_t {
    ACCESS_USER, /* exclusive, and only if no Slurm job is queued for the directory */
    ACCESS_JOB,  /* exclusive, for the last Slurm job */
    ACCESS_TASK, /* shared among the tasks of one study, which write only parts */
} Access;

typedef struct {
    const char *path, *backup_path;
} Backup;

/* Set `plan`, set `lock_fd` to -1, and zero the rest. */
typedef struct {
    Plan *plan;
    int lock_fd;
    Manifest manifest;
    Backup *backups;
    size_t backup_count, backup_capacity;
    const char *obsolete_directory; /* nullptr until an output is moved there */
} OutputDirectory;

/*
 * Creates and locks the directory and loads `plan->manifest`. Except for ACCESS_TASK, fails if an
 * output or a record would replace a file that sfrun did not write or that has been modified.
 */
[[nodiscard]] bool directory_open(OutputDirectory *directory, Access access, Error *error);

/* Lets Slurm jobs open the directory. It stays locked against ACCESS_USER. */
[[nodiscard]] bool directory_unlock_for_jobs(const OutputDirectory *directory, Error *error);
void directory_close(OutputDirectory *directory);

/* Returns true if directory_record would move a file of an earlier run, other than a record or a
 * report. */
bool directory_has_outdated(const OutputDirectory *directory);

/* Backs up the files that the plan outdates or no longer produces, and writes its records. */
[[nodiscard]] bool directory_record(OutputDirectory *directory, Error *error);

/* After a failure, restores as many backups as possible.  */
void directory_restore(OutputDirectory *directory, Error *error);

/* After success, writes the report, returns its `path`, and removes unused intermediate files. */
[[nodiscard]] bool directory_finish(OutputDirectory *directory, StringView command,
                                    const char **path, Error *error);
