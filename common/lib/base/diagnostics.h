/*
 * Notes and progress reports from library code. They go to the handler that the application has
 * installed; without one they are discarded. Any thread may call these functions.
 */
#pragma once

#include "lib/base/common.h"

/* The state of one long computation. */
typedef struct {
    const char *activity; /* a gerund, such as "reading" */
    double total;
    double start_time; /* in seconds of get_monotonic_time */
    _Atomic uint64_t done;
} Progress;

/* Each callback may be nullptr, and must be thread-safe. */
typedef struct {
    void (*show_note)(const char *message);
    void (*show_progress)(const Progress *progress);
    void (*hide_progress)(void);
} DiagnosticHandler;

/* Must be called before any thread starts. */
void set_diagnostic_handler(DiagnosticHandler handler);

void log_note(const char *format, ...) PRINTF_LIKE(1, 2);

/* Like log_note, but skips a message that has been logged before. */
void log_note_once(const char *format, ...) PRINTF_LIKE(1, 2);

double get_monotonic_time(void);

Progress progress_start(const char *activity, double total);
void progress_add(Progress *progress, uint64_t amount);

/* Erases a visible progress report. Must be called before writing to a terminal. */
void progress_hide(void);
