/*
 * Every choice of a node in an interval of a run, reduced to the degree of that node. A step is
 * the set of events with one timestamp; an attachment is an edge from a new node to an older
 * one; an internal edge joins two older nodes. The record owns its arrays, which take 4 bytes
 * per choice. Functions fail only if memory runs out.
 */
#pragma once

#include "lib/analysis/infer/pair_sums.h"
#include "lib/analysis/infer/star_partitions.h"
#include "lib/generate/models/shi_zhu_liu.h"

/* How many entries of each array belong to a step. */
typedef struct {
    uint32_t arrival_count, change_count;
    uint32_t pair_count;     /* internal edges of which both endpoints were chosen */
    uint32_t endpoint_count; /* internal edges of which one endpoint was chosen */
} Step;

static inline size_t count_internal_degrees(const Step *step)
{
    return 2 * (size_t)step->pair_count + step->endpoint_count;
}

typedef struct {
    uint32_t target_count;
    uint16_t partition_count;
    uint8_t isolated_count; /* targets of degree 0 */
} Arrival;

/* A change to the degree histogram is encoded as degree << 2 | kind. */
typedef enum : uint32_t {
    DEGREE_INCREMENT,
    DEGREE_DECREMENT,
    NODE_INSERTION,
    NODE_REMOVAL
} ChangeKind;

/* Counts of events after the first step. */
typedef struct {
    uint64_t new_nodes, attachments, internal_edges, deletions;
    uint64_t node_removals;
    uint64_t internal_choices; /* internal edges that are fitted as choices */
    uint64_t edges_to_new_nodes;
    uint64_t rewirings; /* internal edges that directly follow a deletion at an endpoint */
    /* Of the other internal edges, those at a node that lost an edge in the same step, and the
     * number expected by chance. */
    double coincidences, expected_coincidences;
    double relative_step_size_sum; /* the sum over choices of step size / graph size */
} EventCounts;

/* The edges to fit: attachments, internal edges, or both. */
typedef enum : uint32_t {
    SELECT_ATTACHMENTS,
    SELECT_INTERNAL_EDGES,
    SELECT_ALL_EDGES
} EdgeSelection;

static inline uint64_t count_choices(const EventCounts *counts, EdgeSelection selection)
{
    return (selection != SELECT_INTERNAL_EDGES ? counts->attachments : 0) +
           (selection != SELECT_ATTACHMENTS ? counts->internal_choices : 0);
}

/* Counts of the two kinds of choices whose likelihood depends on a PairSums. */
typedef struct {
    double pairs, deletions;
} PairChoices;

/* Zero-initialized, it is empty. */
typedef struct {
    Step *steps;
    Arrival *arrivals;
    /* The degrees of each step's targets, and then of its internal edges' chosen endpoints. Each
     * entry implies a DEGREE_INCREMENT at the end of its step. */
    uint32_t *degrees;
    uint32_t *changes; /* the histogram changes that `degrees` does not imply */
    StarPartitions partitions;
    PairSums *pair_sums; /* in order of time; the last one is current */
    size_t step_count, arrival_count, degree_count, change_count, pair_sum_count;
    size_t step_capacity, arrival_capacity, degree_capacity, change_capacity, pair_sum_capacity;

    uint32_t *histogram; /* node counts by degree, after the last step */
    size_t degree_limit, histogram_capacity;
    bool is_directed; /* If set, degrees are in-degrees and only targets are chosen. */

    EventCounts counts;
    uint64_t deletion_choice_count;
    double deletion_loglik[DELETION_RULE_COUNT];

    uint64_t pair_sum_age; /* the number of events since the current PairSums was computed */
    PairChoices unassigned, age_sums; /* the choices since then, and the sums of their ages */
} ChoiceRecord;

/* Returns nullptr if no choice has needed a PairSums yet. */
static inline PairSums *get_current_sums(const ChoiceRecord *record)
{
    return record->pair_sum_count > 0 ? &record->pair_sums[record->pair_sum_count - 1] : nullptr;
}

/*
 * Counts the `upcoming` choices, after appending a PairSums of `graph` if the current one is stale.
 * `has_internal` is set if the step has internal edges to fit. See pair_sums_compute for
 * `in_degrees`.
 */
[[nodiscard]] bool choice_record_refresh_sums(ChoiceRecord *record, const DynamicGraph *graph,
                                              const uint32_t *in_degrees, PairChoices upcoming,
                                              bool has_internal, Error *error);

/* Splits the unassigned choices between the current PairSums and `next` by linear interpolation.
 * If `next` is empty, the current one gets all of them. */
void choice_record_assign_choices(ChoiceRecord *record, PairSums *next);

/* Discards the choices and the counts. Keeps the histogram and the current PairSums. */
void choice_record_clear(ChoiceRecord *record);
void choice_record_free(ChoiceRecord *record);
