#include "app/cli/console.h"

#include <unistd.h>

static struct {
    const char *tool_name;
    bool is_quiet;
    bool is_progress_visible; /* this and last_draw_time are guarded by the lock of stderr */
    double last_draw_time;
} console;

static void hide_progress(void)
{
    flockfile(stderr);
    if (console.is_progress_visible)
        fputs("\r\033[K", stderr);
    console.is_progress_visible = false;
    funlockfile(stderr);
}

/* Draws nothing during the first second, and then at most four times per second. */
static void show_progress(const Progress *progress)
{
    const double fraction = (double)progress->done / progress->total;
    const double time = get_monotonic_time();
    const double elapsed = time - progress->start_time;
    flockfile(stderr);
    if (elapsed > 1 && time - console.last_draw_time > 0.25 && fraction < 1) {
        const uint32_t remaining = (uint32_t)fmin(elapsed * (1 - fraction) / fraction + 1, 1e9);
        fprintf(stderr, "\r%s: %s %.0f%%, %u:%02u:%02u left\033[K", console.tool_name,
                progress->activity, 100 * fraction, remaining / 3600, remaining / 60 % 60,
                remaining % 60);
        console.last_draw_time = time;
        console.is_progress_visible = true;
    }
    funlockfile(stderr);
}

void console_start(const char *tool_name, bool is_quiet)
{
    console.tool_name = tool_name;
    console.is_quiet = is_quiet;
    set_diagnostic_handler((DiagnosticHandler){
        .show_note = is_quiet ? nullptr : console_print_message,
        .show_progress = is_quiet || !isatty(STDERR_FILENO) ? nullptr : show_progress,
        .hide_progress = hide_progress});
}

bool console_is_quiet(void)
{
    return console.is_quiet;
}

void console_print_message(const char *message)
{
    char printable[2048];
    snprintf(printable, sizeof printable, "%s", message);
    for (char *byte = printable; *byte; byte++)
        if ((uint8_t)*byte < ' ' && *byte != '\n' && *byte != '\t')
            *byte = '?';
    hide_progress();
    fprintf(stderr, "%s: %s\n", console.tool_name, printable);
}
