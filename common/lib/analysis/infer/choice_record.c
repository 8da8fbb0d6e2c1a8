#include "lib/analysis/infer/choice_record.h"

void choice_record_assign_choices(ChoiceRecord *record, PairSums *next)
{
    PairSums *current = get_current_sums(record);
    if (!current)
        return;
    const double interval = (double)MAX(record->pair_sum_age, 1);
    next->pairs = has_free_pairs(next) ? record->age_sums.pairs / interval : 0;
    current->pairs += record->unassigned.pairs - next->pairs;

    const double next_deletions =
        next->mean_inverse > 0 ? record->age_sums.deletions / interval : 0;
    double *loglik = &record->deletion_loglik[DELETION_INVERSE];
    if (record->unassigned.deletions > 0)
        *loglik -= (record->unassigned.deletions - next_deletions) * log(current->mean_inverse);
    if (next_deletions > 0)
        *loglik -= next_deletions * log(next->mean_inverse);
    record->unassigned = record->age_sums = (PairChoices){};
}

/* Returns whether the current PairSums is recent, and has the sums that the step needs. */
static bool has_usable_sums(const ChoiceRecord *record, const DynamicGraph *graph,
                            bool has_internal, bool has_deletions)
{
    /* A large graph changes more smoothly, so its sums stay accurate for longer. */
    const uint64_t size = graph->node_count + dynamic_graph_count_edges(graph);
    const uint64_t max_age = size > 1 << 15 ? size / 8 : size / 32;
    const PairSums *current = get_current_sums(record);
    if (!current || record->pair_sum_age > max_age)
        return false;
    return (!has_internal || has_free_pairs(current)) &&
           (!has_deletions || current->mean_inverse > 0);
}

/* Makes `next` the current PairSums, and takes its arrays. Drops a predecessor without choices. */
static void append_sums(ChoiceRecord *record, PairSums *next)
{
    choice_record_assign_choices(record, next);
    PairSums *current = get_current_sums(record);
    if (current && !(current->pairs > 0) && current->endpoints == 0) {
        pair_sums_free(current);
        record->pair_sum_count--;
    }
    record->pair_sums[record->pair_sum_count++] = *next;
    *next = (PairSums){};
    record->pair_sum_age = 0;
}

bool choice_record_refresh_sums(ChoiceRecord *record, const DynamicGraph *graph,
                                const uint32_t *in_degrees, PairChoices upcoming, bool has_internal,
                                Error *error)
{
    const bool is_needed =
        has_internal ||
        upcoming.deletions + record->age_sums.pairs + record->age_sums.deletions > 0;
    if (is_needed && !has_usable_sums(record, graph, has_internal, upcoming.deletions > 0)) {
        CLEANUP(pair_sums_free) PairSums next = {};
        const bool counts_pairs = has_internal || record->counts.internal_choices > 0;
        TRY(RESERVE(record->pair_sums, record->pair_sum_capacity, record->pair_sum_count + 1,
                    error));
        TRY(pair_sums_compute(&next, graph, in_degrees, counts_pairs, error));
        append_sums(record, &next);
    }
    record->unassigned.pairs += upcoming.pairs;
    record->unassigned.deletions += upcoming.deletions;
    record->age_sums.pairs += upcoming.pairs * (double)record->pair_sum_age;
    record->age_sums.deletions += upcoming.deletions * (double)record->pair_sum_age;
    return true;
}

void choice_record_clear(ChoiceRecord *record)
{
    if (record->pair_sum_count > 0) {
        for (size_t i = 0; i + 1 < record->pair_sum_count; i++)
            pair_sums_free(&record->pair_sums[i]);
        record->pair_sums[0] = *get_current_sums(record);
        record->pair_sum_count = 1;
        pair_sums_reset_choices(record->pair_sums);
    }
    record->step_count = record->arrival_count = record->degree_count = record->change_count = 0;
    record->partitions.count = record->deletion_choice_count = 0;
    record->counts = (EventCounts){};
    record->unassigned = record->age_sums = (PairChoices){};
    memset(record->deletion_loglik, 0, sizeof record->deletion_loglik);
}

void choice_record_free(ChoiceRecord *record)
{
    FOR_EACH (PairSums, sums, record->pair_sums, record->pair_sum_count)
        pair_sums_free(sums);
    free(record->pair_sums);
    free(record->steps);
    free(record->arrivals);
    free(record->degrees);
    free(record->changes);
    free(record->partitions.items);
    free(record->partitions.exhausted);
    free(record->histogram);
}
