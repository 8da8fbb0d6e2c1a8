#include "lib/base/diagnostics.h"

#include "lib/base/rng.h"

#include <stdatomic.h>
#include <time.h>

static DiagnosticHandler installed_handler;

void set_diagnostic_handler(DiagnosticHandler handler)
{
    installed_handler = handler;
}

/* Records the hash of `message` in a direct-mapped cache, and returns whether it was absent. */
static bool is_first_occurrence(const char *message)
{
    static _Atomic uint64_t hashes[4096];
    uint64_t hash = 1;
    for (; *message; message++)
        hash = rng_next(&(Rng){hash, (uint8_t)*message});
    return atomic_exchange(&hashes[hash % COUNT_OF(hashes)], hash) != hash;
}

PRINTF_LIKE(2, 0) static void emit_note(bool is_once, const char *format, va_list arguments)
{
    char message[2048];
    if (installed_handler.show_note && vsnprintf(message, sizeof message, format, arguments) >= 0 &&
        (!is_once || is_first_occurrence(message)))
        installed_handler.show_note(message);
}

void log_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit_note(false, format, arguments);
    va_end(arguments);
}

void log_note_once(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    emit_note(true, format, arguments);
    va_end(arguments);
}

double get_monotonic_time(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

Progress progress_start(const char *activity, double total)
{
    return (Progress){.activity = activity, .total = total, .start_time = get_monotonic_time()};
}

void progress_add(Progress *progress, uint64_t amount)
{
    if (!installed_handler.show_progress || amount == 0 || progress->total <= 0)
        return;
    progress->done += amount;
    installed_handler.show_progress(progress);
}

void progress_hide(void)
{
    if (installed_handler.hide_progress)
        installed_handler.hide_progress();
}
