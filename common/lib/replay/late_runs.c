#include "lib/replay/late_runs.h"

#include "lib/base/diagnostics.h"

bool late_runs_release_output(LateRuns *late, Error *error)
{
    late->has_nonempty_run = true;
    Output *destination = late->destination;
    if (!destination)
        return true;
    TRY(job_queue_finish(late->jobs, error) && buffer_check(&late->buffered.pending, error));
    buffer_append_view(&destination->pending, buffer_get_view(&late->buffered.pending));
    output_close(&late->buffered);
    late->jobs->output = destination;
    late->destination = nullptr;
    return output_flush_if_full(destination, error);
}

bool late_runs_begin_run(LateRuns *late, const char *file, Time first, Error *error)
{
    if (late->count++ == 0) {
        late->file = file;
        late->first = late->last = first;
    } else if (time_is_before(first, late->first)) {
        late->first = first;
    }
    if (late->has_nonempty_run || late->destination)
        return true;
    TRY(job_queue_finish(late->jobs, error));
    late->destination = late->jobs->output;
    late->jobs->output = &late->buffered;
    return true;
}

void late_runs_end_run(LateRuns *late, Time last)
{
    if (time_is_before(late->last, last))
        late->last = last;
}

bool late_runs_check(const LateRuns *late, const char *at, Error *error)
{
    const uint64_t count = late->count;
    if (count == 0)
        return true;
    const TimeString first = format_time(late->first.ticks, late->first.clock);
    const TimeString last = format_time(late->last.ticks, late->last.clock);
    if (!late->has_nonempty_run)
        return fail(error,
                    "%s: every time in --at %.80s precedes the first event; the %s from %s to %s, "
                    "so give a time in that range",
                    late->file, at, count == 1 ? "history ranges" : "histories of all runs range",
                    first.text, last.text);
    log_note("%s: empty at every time in --at: %" PRIu64 " run%s with events from %s to %s",
             late->file, count, count == 1 ? "" : "s", first.text, last.text);
    return true;
}
