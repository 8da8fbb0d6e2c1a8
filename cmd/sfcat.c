/* sfcat: concatenates, converts, validates, describes and salvages logs. */
#include "sfcat.h"

#include "app/cli/tool.h"
#include "app/report/event_count_report.h"
#include "lib/base/diagnostics.h"
#include "lib/events/validator.h"
#include "lib/formats/log/log_writer.h"
#include "lib/formats/source.h"
#include "lib/replay/run_filter.h"

static SfcatArguments arguments = {.run = UNSET};

[[nodiscard]] static bool check_arguments(const Invocation *invocation, Error *error)
{
    const bool writes_log =
        arguments.encoding.text || arguments.encoding.gzip || arguments.input.salvage;
    if (arguments.check + arguments.info + writes_log > 1)
        return fail_usage(
            error,
            "choose one operation: --check, --info, or writing a log (--text, --gzip, --salvage)");
    if (arguments.check && invocation->output)
        return fail_usage(error, "--check writes nothing; omit -o");
    return arguments.info ? tool_check_table_name(invocation->output, arguments.style.json, error)
                          : tool_check_log_name(invocation->output, error);
}

/* Sends the selected runs to `sink`, and keeps `counter` informed of the current file. */
[[nodiscard]] static bool read_inputs(const Invocation *invocation, EventConsumer *sink,
                                      EventCounter *counter, Error *error)
{
    AUTO_FREE const char **labels =
        create_file_labels(invocation->paths, invocation->path_count, error);
    TRY(labels);
    CLEANUP(validator_free) Validator validator = validator_create(sink);
    EventConsumer *consumer = arguments.check ? &validator.consumer : sink;
    RunFilter filter = run_filter_create(consumer, arguments.run);
    if (arguments.run != UNSET)
        consumer = &filter.consumer;
    for (size_t i = 0; i < invocation->path_count; i++) {
        counter->file = invocation->paths[i];
        TRY(read_network_file(invocation->paths[i], labels[i], &arguments.input, consumer, error));
    }
    return arguments.run == UNSET || filter.has_found ||
           fail(error, "there is no run %" PRId64 "; sfcat --info lists the runs", arguments.run);
}

[[nodiscard]] static bool run_tool(const Invocation *invocation, Error *error)
{
    CLEANUP(output_close) Output output = {};
    CLEANUP(log_writer_free) LogWriter log = log_writer_create(&output, ENCODING_PACKED);
    CLEANUP(table_writer_close) TableWriter table = {};
    EventCounter counter = event_counter_create(arguments.info ? &table : nullptr);
    if (arguments.info) {
        TRY(table_writer_open(&table, invocation->output, &arguments.style, TABLE_EVENT_COUNTS,
                              error));
        const bool succeeded = read_inputs(invocation, &counter.consumer, &counter, error);
        return table_writer_finish(&table, succeeded, error);
    }
    if (!arguments.input.salvage && arguments.run == UNSET && !arguments.input.undirected)
        log_allow_rewrite(invocation->output);
    if (arguments.check) {
        TRY(read_inputs(invocation, &counter.consumer, &counter, error));
        log_note("valid: %" PRIu64 " run%s, %" PRIu64 " events", counter.total_run_count,
                 counter.total_run_count == 1 ? "" : "s", counter.total_event_count);
        return true;
    }
    TRY(log_open_output(&output, invocation->output, arguments.encoding.text,
                        arguments.encoding.gzip, &log.encoding, error));
    TRY(read_inputs(invocation, &log.consumer, &counter, error));
    return log_write_trailer(&output, log.encoding, log.run_count, error) &&
           output_commit(&output, error);
}

int main(int argc, char **argv)
{
    return tool_main(&sfcat_descriptor, &arguments, check_arguments, run_tool, argc, argv);
}
