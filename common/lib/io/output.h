/*
 * Buffered output to standard output, a file or memory. A regular file is replaced atomically by
 * output_commit; devices and pipes are written directly. Flushing reports both write errors and
 * failed appends.
 */
#pragma once

#include "lib/io/atomic_file.h"
#include "lib/io/path.h"

/* Zero-initialized, an output accumulates in `pending` and writes nothing. */
typedef struct {
    Buffer pending; /* append here, and call output_flush_if_full regularly */
    bool gzip;      /* compress on flush; initially true if the path ends in .gz */
    bool is_terminal, is_pipe, has_written;

    bool is_open, is_atomic;
    int fd;
    const char *name;
    AtomicFile atomic_file;
    Buffer compressed;
    size_t dirty_bytes; /* written since writeback was last started */
} Output;

/* Borrows `path`; nullptr or "-" is standard output. Call output_close even after a failure. */
[[nodiscard]] bool output_open(Output *output, const char *path, Error *error);
[[nodiscard]] bool output_flush(Output *output, Error *error);
[[nodiscard]] bool output_commit(Output *output, Error *error);

/* Like output_commit, but leaves the replacement of the file to transaction_commit. */
[[nodiscard]] bool output_stage(Output *output, Transaction *transaction, Error *error);

/* Commits if `succeeded`. Otherwise flushes to a pipe or device, and returns false. */
[[nodiscard]] bool output_finish(Output *output, bool succeeded, Error *error);

/* Releases the output, and removes a file that was not committed. */
void output_close(Output *output);

[[nodiscard]] static inline bool output_flush_if_full(Output *output, Error *error)
{
    const size_t flush_size = output->gzip ? 4 << 20 : 1 << 17;
    return output->pending.size < flush_size || output_flush(output, error);
}
