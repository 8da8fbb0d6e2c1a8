/*
 * The log-likelihood of recorded choices, given a weight for each degree and a triad
 * probability. One linear pass also yields the derivative with respect to every weight, so an
 * attachment rule only has to fill in the weights. Both structs own their arrays and borrow the
 * record. Functions fail only if memory runs out.
 */
#pragma once

#include "lib/analysis/infer/choice_record.h"

/* Lower bounds, which keep the log-likelihood finite for a choice that a rule forbids. */
static constexpr double MIN_WEIGHT = 1e-9;
static constexpr double MIN_TRIAD = 1e-12;

/* The sparse degree histogram before `step`. Running sums restart there, to limit rounding
 * error. */
typedef struct {
    size_t step;
    DegreeClass *classes;
    size_t count;
} Segment;

/* The parameter-independent data that all evaluations share. */
typedef struct {
    const ChoiceRecord *record;
    EdgeSelection selection;
    uint64_t choice_count;
    uint64_t triad_trials; /* edges that could have closed a triangle */
    uint32_t *degrees;     /* the degrees that occur, ascending */
    size_t degree_count;
    double *chosen; /* the number of choices, by degree */
    uint32_t max_target_count;
    Segment segments[64 + 2]; /* at the last step, each power of 2 and step 0, in that order */
    size_t segment_count;
    size_t prefix_segment;       /* the segment at which a short prefix ends, or 0 */
    double *chosen_after_prefix; /* the part of `chosen` that follows that prefix */
} FitData;

/* Free `data` even if this fails. */
[[nodiscard]] bool fit_data_init(FitData *data, const ChoiceRecord *record, EdgeSelection selection,
                                 Error *error);
void fit_data_free(FitData *data);

/* Sets `prefix` to the data of a short prefix of a long record, and returns whether there is
 * one. `prefix` borrows from `data`, and uses the caller's array `chosen`. */
bool fit_data_get_prefix(FitData *prefix, const FitData *data, double *chosen);

/* The derivatives of a log-likelihood in the triad probability, and the failed triad trials. */
typedef struct {
    double slope, curvature, failures;
} TriadDerivatives;

/* The arrays are indexed by degree, and hold values only at the degrees that occur. */
typedef struct {
    double *weights; /* inputs, with `triad`, which is 0 for no triad formation */
    double triad;

    double loglik;
    /* The derivative with respect to a weight is drawn / weight - exposure. */
    double *drawn, *exposure;
    TriadDerivatives by_triad;

    double *log_weights, *scratch;
} Evaluation;

[[nodiscard]] bool evaluation_init(Evaluation *evaluation, const FitData *data, Error *error);
void evaluate_likelihood(Evaluation *evaluation, const FitData *data);
void evaluation_free(Evaluation *evaluation);
