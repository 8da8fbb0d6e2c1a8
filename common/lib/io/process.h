/*
 * Child processes, started without a shell. The caller owns the file descriptors that it passes,
 * and must wait for each child that it starts.
 */
#pragma once

#include "lib/io/file.h"

#include <sys/types.h>

/*
 * Starts argv[0], searched in PATH, with `streams` as its standard input, output and error. The
 * child is killed when the calling thread exits, even by SIGKILL, so that thread must wait for it.
 * The child may use all CPUs of this process's OpenMP places, and does not bind its threads.
 */
[[nodiscard]] bool process_start(pid_t *pid, const char *const *argv, const int streams[3],
                                 Error *error);

/* Returns the wait status of the child, as waitpid reports it. */
int process_wait(pid_t pid);

/*
 * Runs argv[0] on `input` and appends its standard output to `output`. If the program fails, its
 * standard error becomes the message, and exit status 2 becomes a usage error.
 */
[[nodiscard]] bool process_run(const char *const *argv, StringView input, Buffer *output,
                               Error *error);
