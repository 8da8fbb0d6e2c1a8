/*
 * Unbuffered access to files and file descriptors. Each function takes time linear in the number of
 * bytes. An error names the path and the system's reason.
 */
#pragma once

#include "lib/base/buffer.h"

#include <fcntl.h>
#include <unistd.h>

/* Fails with "PATH: cannot OPERATION: REASON", where REASON describes errno. */
#define fail_file(error, operation, path) \
    fail(error, "%s: cannot " operation ": %s", path, strerror(errno))

static inline bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

/* Appends the content of the regular file `path` to `out`. A missing file counts as empty. */
[[nodiscard]] bool file_read(const char *path, Buffer *out, Error *error);

/* Creates `path` if necessary, and rejects a symbolic link. `flags` are added to those of open. */
[[nodiscard]] bool file_write(const char *path, int flags, StringView bytes, Error *error);

/* Computes a checksum of the content, which detects accidental changes but is not cryptographic. */
[[nodiscard]] bool file_compute_checksum(const char *path, uint64_t *checksum, Error *error);

/* Returns whether `path` is readable and its content has the checksum `expected`. */
bool file_has_checksum(const char *path, uint64_t expected);

/* Creates an anonymous file in memory, which a child can fill without blocking on a reader. */
[[nodiscard]] bool memory_file_open(int *fd, Error *error);

/* Appends the entire content of the file to `out`. */
[[nodiscard]] bool memory_file_read(int fd, Buffer *out, Error *error);

/* Closes `*fd` unless it is negative, and sets it to -1. */
void descriptor_close(int *fd);

/*
 * Writes all `bytes`. Like write(2), it is async-signal-safe and reports a failure through errno,
 * so that the caller can handle EPIPE or name the file.
 */
bool descriptor_write(int fd, StringView bytes);
