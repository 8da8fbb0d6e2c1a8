/*
 * Atomic replacement of files. The content is written to a temporary file, which is renamed to the
 * target only when it is complete, so a failure or a termination signal leaves the target intact.
 */
#pragma once

#include "lib/io/file.h"

#define TEMPORARY_PREFIX ".sfnet-"

/* Owns both paths and the temporary file. Zero-initialized, it refers to no file. */
typedef struct {
    Buffer target;
    Buffer temporary; /* its size is 0 once the file must no longer be unlinked */
} AtomicFile;

/*
 * Creates the temporary file in `directory`, which must end in a slash, or beside `target` if
 * `directory` is nullptr. The file keeps the extension of `target`, from which tools infer the
 * format. The caller closes `fd`, and calls atomic_file_close even after a failure.
 */
[[nodiscard]] bool atomic_file_create(AtomicFile *file, const char *target, const char *directory,
                                      int *fd, Error *error);

/* Like atomic_file_create, but writes `content` to the temporary file and closes the descriptor. */
[[nodiscard]] bool atomic_file_write(AtomicFile *file, const char *target, const char *directory,
                                     StringView content, Error *error);

/* Calls fsync and then rename, so that a system crash cannot leave a truncated target. */
[[nodiscard]] bool atomic_file_commit(AtomicFile *file, Error *error);

/* Releases `file`, and unlinks the temporary file unless it was committed. */
void atomic_file_close(AtomicFile *file);

/* Files that are committed together. Zero-initialized, a transaction is empty. */
typedef struct {
    AtomicFile *files;
    size_t count, capacity;
} Transaction;

/* Takes ownership of `file`, whose content must be complete, and zeroes it. */
[[nodiscard]] bool transaction_add(Transaction *transaction, AtomicFile *file, Error *error);

/*
 * Replaces all targets or, on failure, restores those already replaced. Termination signals are
 * blocked from the first rename to the last.
 */
[[nodiscard]] bool transaction_commit(Transaction *transaction, Error *error);

/* Releases `transaction`, and unlinks the files that were not committed. */
void transaction_close(Transaction *transaction);
