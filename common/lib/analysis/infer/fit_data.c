/* Builds the FitData of likelihood.h in one backward pass from the final degree histogram. */
#include "lib/analysis/infer/likelihood.h"

static constexpr size_t MIN_PREFIX_STEPS = 4096;

[[nodiscard]] static bool append_segment(FitData *data, size_t step, const uint32_t *histogram,
                                         Error *error)
{
    Segment *segment = &data->segments[data->segment_count++];
    size_t capacity = 0;
    segment->step = step;
    for (uint32_t degree = 0; degree < data->record->degree_limit; degree++) {
        if (histogram[degree] == 0)
            continue;
        TRY(RESERVE(segment->classes, capacity, segment->count + 1, error));
        segment->classes[segment->count++] = (DegreeClass){degree, histogram[degree]};
    }
    return true;
}

static void undo_change(uint32_t *histogram, bool *occurs, uint32_t degree, ChangeKind kind)
{
    const uint32_t after = degree + (kind == DEGREE_INCREMENT) - (kind == DEGREE_DECREMENT);
    histogram[degree] += kind != NODE_INSERTION;
    histogram[after] -= kind != NODE_REMOVAL;
    occurs[degree] = occurs[after] = true;
}

[[nodiscard]] static bool scan_backward(FitData *data, uint32_t *histogram, bool *occurs,
                                        Error *error)
{
    const ChoiceRecord *record = data->record;
    const uint32_t *degree = record->degrees + record->degree_count;
    const uint32_t *change = record->changes + record->change_count;
    const Arrival *arrival = record->arrivals + record->arrival_count;
    const bool fits_attachments = data->selection != SELECT_INTERNAL_EDGES;
    const bool fits_internal_edges = data->selection != SELECT_ATTACHMENTS;
    TRY(append_segment(data, record->step_count, histogram, error));
    for (size_t index = record->step_count; index-- > 0;) {
        const Step *step = &record->steps[index];
        size_t attachment_count = 0;
        for (uint32_t i = 0; i < step->change_count; i++, change--)
            undo_change(histogram, occurs, change[-1] >> 2, change[-1] & 3);
        for (uint32_t i = 0; i < step->arrival_count; i++) {
            const uint32_t target_count = (--arrival)->target_count;
            attachment_count += target_count;
            data->max_target_count = MAX(data->max_target_count, target_count);
            if (fits_attachments && target_count <= TARGETS_MAX)
                data->triad_trials += target_count - 1;
        }
        for (size_t i = attachment_count + count_internal_degrees(step); i-- > 0;) {
            undo_change(histogram, occurs, *--degree, DEGREE_INCREMENT);
            data->chosen[*degree] += i < attachment_count ? fits_attachments : fits_internal_edges;
        }
        if ((index & (index - 1)) != 0) /* Segments begin at powers of 2. */
            continue;
        TRY(append_segment(data, index, histogram, error));
        if (!data->prefix_segment && index >= MIN_PREFIX_STEPS &&
            index <= record->step_count / 12) {
            data->prefix_segment = data->segment_count - 1;
            memcpy(data->chosen_after_prefix, data->chosen,
                   record->degree_limit * sizeof *data->chosen);
        }
    }
    return true;
}

bool fit_data_init(FitData *data, const ChoiceRecord *record, EdgeSelection selection, Error *error)
{
    const size_t limit = record->degree_limit;
    *data = (FitData){record, selection, .choice_count = count_choices(&record->counts, selection)};
    AUTO_FREE uint32_t *histogram = nullptr;
    AUTO_FREE bool *occurs = nullptr;
    TRY(ALLOCATE(histogram, limit, error) && ALLOCATE_ZEROED(occurs, limit, error) &&
        ALLOCATE_ZEROED(data->chosen, limit, error) && ALLOCATE(data->degrees, limit, error) &&
        ALLOCATE(data->chosen_after_prefix, limit, error));
    memcpy(histogram, record->histogram, limit * sizeof *histogram);
    TRY(scan_backward(data, histogram, occurs, error));
    FOR_EACH (const PairSums, sums, record->pair_sums, record->pair_sum_count)
        for (size_t i = 0; i < sums->class_count; i++)
            occurs[sums->targets[i].degree] = true;
    for (uint32_t degree = 0; degree < limit; degree++)
        if (occurs[degree] || record->histogram[degree] > 0)
            data->degrees[data->degree_count++] = degree;
    return true;
}

/* Pair sums are not kept by segment, so there is no prefix if internal edges are fitted. */
bool fit_data_get_prefix(FitData *prefix, const FitData *data, double *chosen)
{
    if (!data->prefix_segment || data->choice_count != data->record->counts.attachments)
        return false;
    *prefix = *data;
    prefix->segment_count -= data->prefix_segment;
    memcpy(prefix->segments, data->segments + data->prefix_segment,
           prefix->segment_count * sizeof *prefix->segments);
    prefix->prefix_segment = 0;
    prefix->chosen = chosen;
    for (size_t degree = 0; degree < data->record->degree_limit; degree++)
        chosen[degree] = data->chosen[degree] - data->chosen_after_prefix[degree];
    return true;
}

void fit_data_free(FitData *data)
{
    for (size_t i = 0; i < data->segment_count; i++)
        free(data->segments[i].classes);
    free(data->degrees);
    free(data->chosen);
    free(data->chosen_after_prefix);
}
