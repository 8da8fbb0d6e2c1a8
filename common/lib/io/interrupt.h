/* Cleanup on termination signals. A signal that was ignored at startup remains ignored. */
#pragma once

#include "lib/base/error.h"

#include <signal.h>

/*
 * Registers a file to unlink before a signal terminates the process. `path` must stay valid until
 * it is unregistered. Call both on the main thread, unless interrupt_defer is in effect.
 */
[[nodiscard]] bool interrupt_register_file(const char *path, Error *error);
void interrupt_unregister_file(const char *path);

/* Blocks the termination signals. Pass the result to interrupt_unblock. */
sigset_t interrupt_block(void);
void interrupt_unblock(const sigset_t *previous_mask);

/*
 * Defers termination: a signal only calls `stop`, which must be async-signal-safe, so that the
 * caller can finish and remove its own files.
 */
void interrupt_defer(void (*stop)(void));

/* Terminates the process with the deferred signal, if there is one. */
void interrupt_resume(void);
