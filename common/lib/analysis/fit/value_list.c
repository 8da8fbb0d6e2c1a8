#include "lib/analysis/fit/value_list.h"

#include "lib/base/number_parse.h"
#include "lib/formats/list/sample.h"

/* Values below this limit are counted in an array, which is much faster than sorting them. */
static constexpr uint32_t DENSE_LIMIT = 1 << 12;

bool detect_value_list(Input *input, bool *is_list, Error *error)
{
    CLEANUP(row_reader_free) RowReader reader;
    CLEANUP(sample_free) Sample sample = {};
    row_reader_init(&reader, input, '\t');
    TRY(input_peek(input, SAMPLE_BYTES, error));
    TRY(sample_split_rows(&sample, &reader, 0, error));
    /* A title may have several words, but then the rows below it have one. */
    const bool is_table =
        sample.row_count > 0 && !is_digit(*view_trim(sample.rows[0].raw_line).data) &&
        MIN(sample.rows[0].field_count, sample.rows[sample.row_count / 2].field_count) > 1;
    *is_list = !is_table && !view_starts_with(input_get_window(input), "#sfnet-");
    return true;
}

bool read_value_list(Input *input, Histogram *histogram, Error *error)
{
    CLEANUP(row_reader_free) RowReader reader;
    AUTO_FREE uint64_t *counts = nullptr;
    row_reader_init(&reader, input, SEPARATOR_BLANKS);
    TRY(ALLOCATE_ZEROED(counts, DENSE_LIMIT, error));
    for (bool may_be_title = true;;) {
        const ReadStatus status = row_reader_read_row(&reader, error);
        TRY(status);
        if (status == READ_END)
            break;
        int64_t value = 0;
        const char first = *view_trim(reader.raw_line).data;
        if (may_be_title && !cell_is_number(reader.fields[0]) && !is_digit(first) &&
            !memchr(reader.raw_line.data, '\0', reader.raw_line.size))
            continue;
        may_be_title = false;
        if (reader.field_count > 1 || !parse_integer(reader.fields[0], &value) || value < 0)
            return fail_at(
                error, &reader,
                "'%.*s' is not a non-negative integer; give one value per line in UTF-8, "
                "or a table with columns k and count (for a network, run sfdegree first)",
                VIEW_ARGS(reader.raw_line));
        if (value < DENSE_LIMIT)
            counts[value]++;
        else
            TRY(histogram_add(histogram, (double)value, 1, error));
    }
    for (size_t value = 0; value < DENSE_LIMIT; value++)
        TRY(histogram_add(histogram, (double)value, (double)counts[value], error));
    histogram_finish(histogram);
    return true;
}
