#include "lib/analysis/infer/likelihood.h"

#include "lib/analysis/infer/draw_probability.h"
#include "lib/base/bitset.h"

/* The state of one forward pass. The exposure of a degree is the sum over steps of its node
 * count times the hazard, -d loglik / d total. Exposure is updated lazily from
 * `cumulative_hazard`, when the degree of a node changes. */
typedef struct {
    Evaluation *out;
    const Arrival *arrival;
    const uint32_t *degree, *change;
    const StarPartition *partition;
    const uint8_t *exhausted;
    double total, cumulative_hazard;
    double log_triad, log_no_triad;
    uint64_t failures; /* failed triad trials in arrivals without partitions */
} Pass;

/* The log-probability of an arrival's triad trials. */
typedef struct {
    double value;
    TriadDerivatives derivatives;
} TriadTerm;

/* The explanations of one arrival: its star partitions, and last the one without triads. */
typedef struct {
    DrawProbability anchor_draws[TARGETS_MAX]; /* by star count */
    TriadTerm terms[PARTITIONS_MAX + 1];
    double posteriors[PARTITIONS_MAX + 1];
} Mixture;

/* A star ends with a failed trial, unless it is the last star or its anchor has no neighbour
 * left. */
static TriadTerm compute_triad_term(const Pass *pass, uint32_t followers, uint32_t stars,
                                    uint32_t exhausted)
{
    const double q = pass->out->triad;
    const double failures = (double)stars - exhausted - 1;
    const double exhausted_fraction = (double)exhausted / stars;
    const double exhausted_slope = exhausted_fraction / (1 - q * exhausted_fraction);
    const double failure_slope = 1 / (1 - q);
    const double loss = failures * failure_slope + exhausted_slope;
    const double gain = followers / q;
    const double value = followers * pass->log_triad + failures * pass->log_no_triad +
                         (exhausted ? log1p(-q * exhausted_fraction) : 0);
    const double curvature = gain * (followers - 1.0) / q - 2 * gain * loss + loss * loss -
                             failures * failure_slope * failure_slope -
                             exhausted_slope * exhausted_slope;
    return (TriadTerm){value, {gain - loss, curvature, loss * (1 - q)}};
}

/* Fills `mixture` for the current arrival, and returns the logarithm of its total probability. */
static double compute_mixture(const Pass *pass, Mixture *mixture, double no_triad_value,
                              double drawn_weight)
{
    const uint32_t target_count = pass->arrival->target_count;
    const size_t count = pass->arrival->partition_count;
    TriadTerm *terms = mixture->terms;
    double *logs = mixture->posteriors; /* They are exponentiated in place. */
    terms[count] = compute_triad_term(pass, 0, target_count, pass->arrival->isolated_count);
    double max_log = logs[count] = no_triad_value + terms[count].value;
    for (size_t i = 0, previous_stars = SIZE_MAX; i < count; i++) {
        const StarPartition *partition = &pass->partition[i];
        const uint32_t stars = target_count - count_bits(partition->followers);
        if (stars != previous_stars)
            mixture->anchor_draws[stars] = approximate_draws(stars, drawn_weight, pass->total);
        if (i > 0 && stars == previous_stars && pass->exhausted[i] == pass->exhausted[i - 1])
            terms[i] = terms[i - 1];
        else
            terms[i] = compute_triad_term(pass, target_count - stars, stars, pass->exhausted[i]);
        previous_stars = stars;
        logs[i] = partition->log_multiplicity + mixture->anchor_draws[stars].value + terms[i].value;
        for (uint32_t set = partition->followers; set; set &= set - 1)
            logs[i] -= pass->out->log_weights[pass->degree[__builtin_ctz(set)]];
        max_log = MAX(max_log, logs[i]);
    }
    double sum = 0;
    for (size_t i = 0; i <= count; i++)
        sum += mixture->posteriors[i] = exp(logs[i] - max_log);
    for (size_t i = 0; i <= count; i++)
        mixture->posteriors[i] /= sum;
    return max_log + log(sum);
}

/* Mixes the star partitions of the current arrival with the explanation without triads, whose
 * log-probability is `no_triad_value`. Returns the posterior probability of that explanation. */
static double mix_partitions(Pass *pass, double no_triad_value, double drawn_weight)
{
    Evaluation *out = pass->out;
    const Arrival arrival = *pass->arrival;
    Mixture mixture;
    out->loglik += compute_mixture(pass, &mixture, no_triad_value, drawn_weight) - no_triad_value;

    double slope = 0;
    for (size_t i = 0; i <= arrival.partition_count; i++) {
        const TriadDerivatives *term = &mixture.terms[i].derivatives;
        slope += mixture.posteriors[i] * term->slope;
        out->by_triad.curvature += mixture.posteriors[i] * term->curvature;
        out->by_triad.failures += mixture.posteriors[i] * term->failures;
    }
    out->by_triad.slope += slope;
    out->by_triad.curvature -= slope * slope;

    double node_slope = 0;
    for (size_t i = 0; i < arrival.partition_count; i++) {
        const double posterior = mixture.posteriors[i];
        const uint32_t followers = pass->partition[i].followers;
        const uint32_t stars = arrival.target_count - count_bits(followers);
        pass->cumulative_hazard -= posterior * mixture.anchor_draws[stars].total_slope;
        node_slope += posterior * mixture.anchor_draws[stars].node_slope;
        for (uint32_t set = followers; set; set &= set - 1)
            out->drawn[pass->degree[__builtin_ctz(set)]] -= posterior;
    }
    for (uint32_t i = 0; i < arrival.target_count; i++)
        out->exposure[pass->degree[i]] -= node_slope;
    return mixture.posteriors[arrival.partition_count];
}

ALWAYS_INLINE void evaluate_arrival(Pass *pass, double log_total, double inverse_total)
{
    Evaluation *out = pass->out;
    const Arrival arrival = *pass->arrival;
    double drawn_weight = 0;
    double max_weight = 0;
    for (uint32_t i = 0; i < arrival.target_count; i++) {
        out->scratch[i] = out->weights[pass->degree[i]];
        drawn_weight += out->scratch[i];
        max_weight = MAX(max_weight, out->scratch[i]);
    }
    double *node_slope = out->scratch + arrival.target_count;
    const bool is_light =
        arrival.target_count == 1 || 8 * max_weight * arrival.target_count < pass->total;
    DrawProbability draws =
        is_light ? approximate_light_draws(arrival.target_count, drawn_weight, inverse_total)
                 : integrate_draws(out->scratch, arrival.target_count, drawn_weight, pass->total,
                                   node_slope);
    draws.value -= is_light ? arrival.target_count * log_total : 0;
    double no_triad_posterior = 1;
    if (UNLIKELY(arrival.partition_count | arrival.isolated_count) && out->triad > 0)
        no_triad_posterior = mix_partitions(pass, draws.value, fmin(drawn_weight, pass->total));
    else if (arrival.target_count <= TARGETS_MAX)
        pass->failures += arrival.target_count - 1;
    out->loglik += draws.value;
    pass->cumulative_hazard -= no_triad_posterior * draws.total_slope;
    for (uint32_t i = 0; i < arrival.target_count; i++)
        out->exposure[pass->degree[i]] -=
            no_triad_posterior * (is_light ? draws.node_slope : node_slope[i]);
}

ALWAYS_INLINE void apply_change(Pass *pass, uint32_t degree, ChangeKind kind)
{
    const Evaluation *out = pass->out;
    if (kind != NODE_INSERTION) {
        pass->total -= out->weights[degree];
        out->exposure[degree] += pass->cumulative_hazard;
    }
    degree += (uint32_t)(kind == DEGREE_INCREMENT) - (kind == DEGREE_DECREMENT);
    if (kind != NODE_REMOVAL) {
        pass->total += out->weights[degree];
        out->exposure[degree] -= pass->cumulative_hazard;
    }
}

ALWAYS_INLINE void evaluate_step(Pass *pass, const Step *step, const FitData *data)
{
    const uint32_t *chosen = pass->degree;
    const size_t endpoint_count = count_internal_degrees(step);
    pass->total = MAX(pass->total, MIN_WEIGHT);
    const double log_total = log(pass->total);
    const double inverse_total = 1 / pass->total;
    for (uint32_t i = 0; i < step->arrival_count; i++) {
        if (data->selection != SELECT_INTERNAL_EDGES)
            evaluate_arrival(pass, log_total, inverse_total);
        pass->partition += pass->arrival->partition_count;
        pass->exhausted += pass->arrival->partition_count;
        pass->degree += pass->arrival++->target_count;
    }
    pass->degree += endpoint_count;
    if (endpoint_count > 0 && data->selection != SELECT_ATTACHMENTS) {
        pass->out->loglik -= (double)endpoint_count * log_total - step->pair_count * M_LN2;
        pass->cumulative_hazard += (double)endpoint_count * inverse_total;
    }
    /* Each choice implies a DEGREE_INCREMENT. */
    const double cumulative_hazard = pass->cumulative_hazard;
    double gained = 0;
    for (; chosen < pass->degree; chosen++) {
        gained += pass->out->weights[*chosen + 1] - pass->out->weights[*chosen];
        pass->out->exposure[*chosen] += cumulative_hazard;
        pass->out->exposure[*chosen + 1] -= cumulative_hazard;
    }
    pass->total += gained;
    for (uint32_t i = 0; i < step->change_count; i++, pass->change++)
        apply_change(pass, *pass->change >> 2, *pass->change & 3);
}

void evaluate_likelihood(Evaluation *out, const FitData *data)
{
    const ChoiceRecord *record = data->record;
    Pass pass = {.out = out,
                 .arrival = record->arrivals,
                 .degree = record->degrees,
                 .change = record->changes,
                 .partition = record->partitions.items,
                 .exhausted = record->partitions.exhausted,
                 .log_triad = log(MAX(out->triad, MIN_TRIAD)),
                 .log_no_triad = log1p(-out->triad)};
    out->loglik = 0;
    out->by_triad = (TriadDerivatives){};
    FOR_EACH (const uint32_t, k, data->degrees, data->degree_count) {
        out->weights[*k] = fmax(out->weights[*k], MIN_WEIGHT);
        out->log_weights[*k] = log(out->weights[*k]);
        out->drawn[*k] = data->chosen[*k];
        out->loglik += out->drawn[*k] * out->log_weights[*k];
        out->exposure[*k] = 0;
    }
    for (const Segment *segment = data->segments + data->segment_count - 1;
         segment > data->segments; segment--) {
        const Segment *next = segment - 1;
        pass.total = pass.cumulative_hazard = 0;
        for (size_t i = 0; i < segment->count; i++)
            pass.total += out->weights[segment->classes[i].degree] * segment->classes[i].node_count;
        for (size_t step = segment->step; step < next->step; step++)
            evaluate_step(&pass, &record->steps[step], data);
        for (size_t i = 0; i < next->count; i++)
            out->exposure[next->classes[i].degree] +=
                pass.cumulative_hazard * next->classes[i].node_count;
    }
    if (data->selection != SELECT_ATTACHMENTS)
        FOR_EACH (const PairSums, sums, record->pair_sums, record->pair_sum_count)
            out->loglik -= pair_sums_evaluate(sums, out->weights, out->exposure);
    const double failures = (double)pass.failures;
    out->loglik += failures * pass.log_no_triad;
    out->by_triad.slope -= failures / (1 - out->triad);
    out->by_triad.curvature -= failures / ((1 - out->triad) * (1 - out->triad));
    out->by_triad.failures += failures;
}

bool evaluation_init(Evaluation *evaluation, const FitData *data, Error *error)
{
    const size_t limit = data->record->degree_limit;
    *evaluation = (Evaluation){};
    return ALLOCATE(evaluation->weights, limit, error) &&
           ALLOCATE(evaluation->drawn, limit, error) &&
           ALLOCATE(evaluation->exposure, limit, error) &&
           ALLOCATE(evaluation->log_weights, limit, error) &&
           ALLOCATE(evaluation->scratch, 2 * (size_t)data->max_target_count, error);
}

void evaluation_free(Evaluation *evaluation)
{
    free(evaluation->weights);
    free(evaluation->drawn);
    free(evaluation->exposure);
    free(evaluation->log_weights);
    free(evaluation->scratch);
}
