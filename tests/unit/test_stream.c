/* Logs round-trip in every encoding, and every truncation or bit flip is detected. */
#include "lib/formats/log/log_writer.h"
#include "lib/formats/source.h"
#include "unit/support.h"

static const Encoding ENCODINGS[] = {ENCODING_PACKED, ENCODING_TEXT, ENCODING_TEXT_GZIP};

/* A consumer that formats its input as text, with node names. */
typedef struct {
    EventConsumer consumer;
    const NodeNames *names;
    Buffer lines;
} Transcript;

[[nodiscard]] static bool begin_run(EventConsumer *self, const RunHeader *header,
                                    const NodeNames *names, Error *)
{
    ((Transcript *)self)->names = names;
    buffer_append_view(&((Transcript *)self)->lines, buffer_get_view(&header->lines));
    return true;
}

[[nodiscard]] static bool consume_events(EventConsumer *self, const Event *events, size_t count,
                                         Error *)
{
    log_append_lines(&((Transcript *)self)->lines, events, count, ((Transcript *)self)->names,
                     (Clock){});
    return true;
}

[[nodiscard]] static bool end_run(EventConsumer *self, RunTotals totals, Error *)
{
    buffer_append_integer(&((Transcript *)self)->lines, (int64_t)totals.skipped_count);
    return true;
}

typedef struct {
    Output log;
    Buffer transcript;
} SampleLog;

static void sample_log_free(SampleLog *sample)
{
    output_close(&sample->log);
    buffer_free(&sample->transcript);
}

/* Writes two runs: one with numeric names, and one with names that need quoting. */
static SampleLog write_sample(Encoding encoding, size_t count)
{
    SampleLog sample = {};
    Transcript expected = {};
    for (uint32_t run = 0; run < 2; run++) {
        AUTO_FREE Event *events = generate_random_events(run, count, (uint32_t)count / 20 + 4);
        CLEANUP(names_free) NodeNames names = {};
        CLEANUP(header_free) RunHeader header = {};
        CLEANUP(buffer_free) Buffer name = {};
        for (uint32_t node = 1; run == 1 && node < count; node++, name.size = 0) {
            buffer_printf(&name, node % 2 ? "#\"a\" b,%u" : "0%u", node);
            assert_ok(names_set(&names, node, buffer_get_view(&name), &test_error));
        }
        header_add_integer(&header, "run", run);
        CLEANUP(log_writer_free) LogWriter writer = log_writer_create(&sample.log, encoding);
        EventConsumer *log = &writer.consumer;
        assert_ok(log->begin_run(log, &header, &names, &test_error) &&
                  log->consume_events(log, events, count, &test_error) &&
                  log->end_run(log, (RunTotals){.event_count = count}, &test_error));
        assert_ok(begin_run(&expected.consumer, &header, &names, &test_error));
        assert_ok(consume_events(&expected.consumer, events, count, &test_error));
        assert_ok(end_run(&expected.consumer, (RunTotals){}, &test_error));
    }
    assert_ok(log_write_trailer(&sample.log, encoding, 2, &test_error));
    sample.transcript = expected.lines;
    return sample;
}

typedef enum : uint8_t { READ_REJECTED, READ_IDENTICAL, READ_DIFFERENT } ReadResult;

/* Reads the log `bytes` into `lines`, which the caller frees. A failure sets test_error. */
static bool read_transcript(StringView bytes, ReadOptions options, Buffer *lines)
{
    Transcript actual = {.consumer = consumer_create(begin_run, consume_events, end_run)};
    CLEANUP(source_close) Source source = {};
    error_clear(&test_error);
    const bool succeeded = input_open_bytes(&source.input, "log", bytes, &test_error) &&
                           source_read(&source, "log", &options, &actual.consumer, &test_error);
    *lines = actual.lines;
    return succeeded;
}

static ReadResult read_and_compare(StringView bytes, const Buffer *expected)
{
    CLEANUP(buffer_free) Buffer actual = {};
    const bool succeeded = read_transcript(bytes, (ReadOptions){}, &actual);
    const bool is_same = view_equals(buffer_get_view(&actual), buffer_get_view(expected));
    if (!succeeded && !view_starts_with(view_from_string(test_error.message), "log:"))
        fail_msg("the message does not name the file: %s", test_error.message);
    error_clear(&test_error);
    return !succeeded ? READ_REJECTED : is_same ? READ_IDENTICAL : READ_DIFFERENT;
}

static void multi_block_logs_round_trip(void **)
{
    for (size_t i = 0; i < COUNT_OF(ENCODINGS); i++) {
        CLEANUP(sample_log_free) SampleLog sample = write_sample(ENCODINGS[i], 150000);
        assert_int_equal(read_and_compare(buffer_get_view(&sample.log.pending), &sample.transcript),
                         READ_IDENTICAL);
    }
}

/* Calls `check` on each encoding, and on a decompressed packed log. */
static void check_each_encoding(void (*check)(Buffer *bytes, const Buffer *transcript,
                                              bool is_text))
{
    for (size_t i = 0; i < COUNT_OF(ENCODINGS); i++) {
        CLEANUP(sample_log_free) SampleLog sample = write_sample(ENCODINGS[i], 80);
        check(&sample.log.pending, &sample.transcript, ENCODINGS[i] == ENCODING_TEXT);
        if (ENCODINGS[i] != ENCODING_PACKED)
            continue;
        CLEANUP(input_close) Input input = {};
        CLEANUP(buffer_free) Buffer inflated = {};
        assert_ok(
            input_open_bytes(&input, "log", buffer_get_view(&sample.log.pending), &test_error) &&
            input_require(&input, 1 << 20, &test_error));
        buffer_append_view(&inflated, input_get_window(&input));
        check(&inflated, &sample.transcript, false);
    }
}

static void check_truncations(Buffer *bytes, const Buffer *transcript, bool is_text)
{
    const size_t complete_size = bytes->size - is_text; /* the final newline is optional */
    assert_int_equal(read_and_compare((StringView){bytes->data, complete_size}, transcript),
                     READ_IDENTICAL);
    for (size_t size = 0; size < complete_size; size++)
        if (read_and_compare((StringView){bytes->data, size}, transcript) != READ_REJECTED)
            fail_msg("a log truncated to %zu of %zu bytes was accepted", size, complete_size);
}

static void every_truncation_is_rejected(void **)
{
    check_each_encoding(check_truncations);
}

static void check_bit_flips(Buffer *bytes, const Buffer *transcript, bool is_text)
{
    size_t rejected_count = 0;
    for (size_t offset = 0; offset < bytes->size; offset++) {
        const char mask = (char)(1 << offset % (is_text ? 3 : 8));
        bytes->data[offset] = (char)(bytes->data[offset] ^ mask);
        const ReadResult result = read_and_compare(buffer_get_view(bytes), transcript);
        if (result == READ_DIFFERENT)
            fail_msg("a bit flip in byte %zu of %zu was not detected", offset, bytes->size);
        rejected_count += result == READ_REJECTED;
        bytes->data[offset] = (char)(bytes->data[offset] ^ mask);
    }
    assert_true(rejected_count > bytes->size * 98 / 100);
}

static void no_bit_flip_changes_the_events(void **)
{
    check_each_encoding(check_bit_flips);
}

/* Asserts that salvaging `bytes` gives a prefix of `expected`, and returns its size. */
static size_t measure_salvaged_prefix(StringView bytes, const Buffer *expected)
{
    CLEANUP(buffer_free) Buffer actual = {};
    const bool succeeded = read_transcript(bytes, (ReadOptions){.salvage = true}, &actual);
    assert_null(strstr(test_error.message, "--salvage"));
    error_clear(&test_error);
    /* The last byte is from end_run, which comes earlier in a salvaged run. */
    const size_t size = succeeded && actual.size > 0 ? actual.size - 1 : 0;
    assert_true(size < expected->size);
    if (size > 0)
        assert_memory_equal(actual.data, expected->data, size);
    return size;
}

static void check_salvage(Buffer *bytes, const Buffer *transcript, bool)
{
    size_t previous_size = 0;
    for (size_t offset = 0; offset < bytes->size; offset++) {
        const size_t size = measure_salvaged_prefix((StringView){bytes->data, offset}, transcript);
        if (size < previous_size)
            fail_msg("a log truncated to %zu bytes gives less than a shorter one", offset);
        previous_size = size;
        const char original = bytes->data[offset];
        bytes->data[offset] = (char)(original ^ 1 << offset % 8);
        measure_salvaged_prefix(buffer_get_view(bytes), transcript);
        bytes->data[offset] = original;
    }
    assert_int_equal(previous_size, transcript->size - 1);
}

static void salvage_gives_a_prefix_after_any_truncation_or_bit_flip(void **)
{
    check_each_encoding(check_salvage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(multi_block_logs_round_trip),
        cmocka_unit_test(every_truncation_is_rejected),
        cmocka_unit_test(no_bit_flip_changes_the_events),
        cmocka_unit_test(salvage_gives_a_prefix_after_any_truncation_or_bit_flip),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
