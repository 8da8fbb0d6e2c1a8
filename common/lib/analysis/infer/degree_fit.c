#include "lib/analysis/infer/degree_fit.h"

#include "lib/analysis/theory/chain.h"
#include "lib/analysis/theory/master.h"
#include "lib/base/parallel.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_multimin.h>

static constexpr double MIN_NODES = 100;
static constexpr double MIN_BIN_NODES = 10;
static constexpr double MAX_MEAN_DEGREE = 1000;
static constexpr uint32_t MAX_REFINEMENTS = 6;

/* The upper bound of c / (m - c). Beyond it, the network loses almost all of its edges. */
static constexpr double MAX_DELETION_RATIO = 3;

/* The bias in p that the pair equation causes at p = 0, measured on networks of 2e5 nodes. */
static const double THEORY_ERROR[] = {[DELETION_PAPER] = 0.02, [DELETION_INVERSE] = 0.08};

/* Added to every P(k), so that a single outlier does not determine the fit. */
static constexpr double OUTLIER_PROBABILITY = 1e-7;

/* The pair equation is too slow for the search. The search uses the unpaired equation,
 * multiplied by the `ratio` of the two solutions at the best point so far. */
typedef struct {
    double *counts; /* by degree; the entry `tail_degree` includes all higher degrees */
    size_t min_degree, tail_degree;
    double node_count, mean_degree;
    ShiZhuLiu model;
    double *ratio, *pk;
    double covered_fraction; /* the fraction of nodes that `counts` covers */
    double cost, p_error, reduced_chi_square, degrees_of_freedom;
    bool has_failed; /* A GSL callback cannot return a failure. */
    Error *error;
} Search;

static void search_free(Search *search)
{
    free(search->ratio);
    free(search->pk);
}

static ShiZhuLiu make_model(const Search *search, double deletion_ratio, double p)
{
    const double net_edge_rate = search->mean_degree * search->covered_fraction / 2;
    return (ShiZhuLiu){.m = net_edge_rate * (1 + deletion_ratio),
                       .c = net_edge_rate * deletion_ratio,
                       .p = p,
                       .deletion = search->model.deletion};
}

[[nodiscard]] static bool solve_unpaired(Search *search, const ShiZhuLiu *model, Error *error)
{
    CLEANUP(chain_free) Chain chain = {};
    TRY(chain_init_degrees(&chain, model, 2 * search->tail_degree + 8 * (size_t)model->m + 50,
                           error));
    chain_solve_uncorrelated(&chain, model);
    memcpy(search->pk, chain.probability, search->tail_degree * sizeof *search->pk);
    return true;
}

static void aggregate_tail(const Search *search, double *pk)
{
    pk[search->tail_degree] = 1;
    for (size_t k = 0; k < search->tail_degree; k++)
        pk[search->tail_degree] -= pk[k];
    pk[search->tail_degree] = fmax(pk[search->tail_degree], 1e-12);
}

/* Returns the negative log-likelihood of `model`, and leaves its P(k) in `search->pk`. */
static double compute_cost(Search *search, const ShiZhuLiu *model)
{
    double *pk = search->pk;
    search->has_failed |= !solve_unpaired(search, model, search->error);
    aggregate_tail(search, pk);
    double sum = 0;
    double cost = 0;
    for (size_t k = search->min_degree; k <= search->tail_degree; k++)
        sum += pk[k] *= search->ratio[k];
    for (size_t k = search->min_degree; k <= search->tail_degree; k++) {
        pk[k] = pk[k] / sum + OUTLIER_PROBABILITY;
        cost -= search->counts[k] * log(pk[k]);
    }
    return isfinite(cost) ? cost : 1e300;
}

/* The search variables are angles, whose squared sines keep c and p within their bounds. */
static ShiZhuLiu decode_angles(const Search *search, const gsl_vector *angles)
{
    const double p = pow(sin(gsl_vector_get(angles, 1)), 2);
    double max_ratio = MAX_DELETION_RATIO;
    if (search->model.deletion == DELETION_INVERSE) /* avoids edge condensation */
        max_ratio = fmin(max_ratio, 0.9 + 1.8 * p / ((1 - p) * search->mean_degree + 1e-9));
    return make_model(search, max_ratio * pow(sin(gsl_vector_get(angles, 0)), 2), p);
}

static double evaluate_angles(const gsl_vector *angles, void *context)
{
    const ShiZhuLiu model = decode_angles(context, angles);
    return compute_cost(context, &model);
}

[[nodiscard]] static bool minimize_cost(Search *search, double *angles, double step_size,
                                        Error *error)
{
    gsl_multimin_fminimizer *simplex =
        gsl_multimin_fminimizer_alloc(gsl_multimin_fminimizer_nmsimplex2, 2);
    if (!simplex)
        return fail_out_of_memory(error);
    gsl_vector_view start = gsl_vector_view_array(angles, 2);
    double step_sizes[] = {step_size, step_size};
    gsl_vector_view step = gsl_vector_view_array(step_sizes, 2);

    gsl_multimin_function function = {evaluate_angles, 2, search};
    gsl_multimin_fminimizer_set(simplex, &function, &start.vector, &step.vector);
    for (uint32_t iteration = 0; iteration < 200 && gsl_multimin_fminimizer_size(simplex) > 1e-4;
         iteration++)
        gsl_multimin_fminimizer_iterate(simplex);
    gsl_vector_memcpy(&start.vector, simplex->x);
    gsl_multimin_fminimizer_free(simplex);
    search->model = decode_angles(search, &start.vector);
    return !search->has_failed;
}

/* If the pair equation does not converge, `ratio` stays unchanged. */
[[nodiscard]] static bool update_ratio(Search *search, Error *error)
{
    AUTO_FREE double *exact = nullptr;
    TRY(solve_unpaired(search, &search->model, error) &&
        solve_degree_distribution(&search->model, search->tail_degree, &exact, error));
    if (search->min_degree > 0)
        search->covered_fraction = 1 - (exact ? exact : search->pk)[0];
    if (!exact)
        return true;
    aggregate_tail(search, search->pk);
    aggregate_tail(search, exact);
    for (size_t k = 0; k <= search->tail_degree; k++)
        search->ratio[k] = (exact[k] + 1e-12) / (search->pk[k] + 1e-12);
    return true;
}

/* Returns Pearson's statistic per degree of freedom, over bins with a sufficient expected count. */
static double compute_chi_square(Search *search)
{
    double statistic = 0;
    double bins = 0;
    double expected = 0;
    double observed = 0;
    for (size_t k = search->min_degree; k <= search->tail_degree; k++) {
        expected += search->pk[k] * search->node_count;
        observed += search->counts[k];
        if (expected >= MAX(MIN_BIN_NODES, search->node_count / 50) || k == search->tail_degree) {
            statistic += pow(observed - expected, 2) / fmax(expected, 1);
            bins++;
            expected = observed = 0;
        }
    }
    search->degrees_of_freedom = fmax(bins - 3, 1);
    return statistic / search->degrees_of_freedom;
}

/* Uses the joint Fisher information of p and c. */
[[nodiscard]] static bool compute_standard_error(Search *search, Error *error)
{
    const size_t size = search->tail_degree + 1;
    const double deletion_ratio = search->model.c / (search->model.m - search->model.c);
    const double p = search->model.p;
    const double deltas[] = {0.01, p > 0.5 ? -0.01 : 0.01};
    AUTO_FREE double *perturbed = nullptr;
    TRY(ALLOCATE(perturbed, 2 * size, error));
    for (size_t i = 0; i < 2; i++) {
        const ShiZhuLiu model =
            make_model(search, deletion_ratio + (i == 0) * deltas[0], p + (i == 1) * deltas[1]);
        compute_cost(search, &model);
        memcpy(perturbed + i * size, search->pk, size * sizeof *perturbed);
    }
    search->cost = compute_cost(search, &search->model);
    struct {
        double cc, cp, pp;
    } information = {};
    for (size_t k = search->min_degree; k < size; k++) {
        const double c_slope = (perturbed[k] - search->pk[k]) / deltas[0];
        const double p_slope = (perturbed[size + k] - search->pk[k]) / deltas[1];
        const double weight = search->node_count / search->pk[k];
        information.cc += weight * c_slope * c_slope;
        information.cp += weight * c_slope * p_slope;
        information.pp += weight * p_slope * p_slope;
    }
    search->reduced_chi_square = compute_chi_square(search);
    search->p_error = sqrt(fmax(search->reduced_chi_square, 1) /
                           (information.pp - information.cp * information.cp / information.cc));
    return !search->has_failed;
}

/* Sets `angles` to the best point of a coarse grid, as the start of the simplex. */
static void search_grid(Search *search, double angles[2])
{
    double min_cost = INFINITY;
    for (uint32_t row = 0; row < 4; row++) {
        for (uint32_t column = 0; column < 8; column++) {
            double trial[] = {0.01 + column * 0.2, 0.2 + row * 0.4};
            const gsl_vector_view view = gsl_vector_view_array(trial, 2);
            const double cost = evaluate_angles(&view.vector, search);
            if (cost < min_cost)
                memcpy(angles, trial, sizeof trial);
            min_cost = fmin(min_cost, cost);
        }
    }
}

/* Fits p and c under the deletion rule of `context`, a Search. */
[[nodiscard]] static bool fit_deletion_rule(void *context, Error *error)
{
    Search *search = context;
    search->error = error;
    TRY(ALLOCATE(search->ratio, search->tail_degree + 1, error) &&
        ALLOCATE_ZEROED(search->pk, search->tail_degree + 1, error));
    for (size_t k = 0; k <= search->tail_degree; k++)
        search->ratio[k] = 1;
    double angles[2] = {};
    search_grid(search, angles);
    TRY(minimize_cost(search, angles, 0.1, error));
    double change = 1;
    for (uint32_t iteration = 0; iteration < MAX_REFINEMENTS && change > 0.003; iteration++) {
        const ShiZhuLiu previous = search->model;
        TRY(update_ratio(search, error) && minimize_cost(search, angles, 0.03, error));
        change = fabs(search->model.p - previous.p) + fabs(search->model.m / previous.m - 1);
    }
    return compute_standard_error(search, error);
}

/* Sets the node count and the mean degree. Returns why `histogram` is unsuitable, or nullptr. */
static const char *summarize_histogram(Search *search, const uint32_t *histogram, size_t limit)
{
    size_t distinct_count = 0;
    for (size_t k = 0; k < limit; k++) {
        search->node_count += histogram[k];
        search->mean_degree += (double)k * histogram[k];
        distinct_count += histogram[k] > 0;
    }
    search->mean_degree /= search->node_count;
    if (search->node_count < MIN_NODES)
        return "there are fewer than 100 nodes";
    if (distinct_count < 4)
        return "there are fewer than four distinct degrees";
    return search->mean_degree > MAX_MEAN_DEGREE ? "the mean degree is above 1000" : nullptr;
}

/* Aggregates the tail, because the hubs of a finite network have not reached the stationary law. */
static void fill_counts(Search *search, const uint32_t *histogram)
{
    const size_t max_tail_degree = 50 * (size_t)ceil(search->mean_degree);
    const double min_tail_count = fmax(MIN_BIN_NODES, sqrt(search->node_count));
    double tail_count = search->node_count;
    size_t k = 0;
    for (; k < 3 || (k < max_tail_degree && tail_count - histogram[k] > min_tail_count); k++) {
        search->counts[k] = histogram[k];
        tail_count -= histogram[k];
    }
    search->counts[k] = tail_count;
    search->tail_degree = k;
}

bool fit_degrees(DegreeFit *fit, const uint32_t *histogram, size_t limit, Error *error)
{
    gsl_set_error_handler_off();
    /* An edge list omits isolated nodes, so degree 0 is fitted only if it occurs. */
    Search initial = {.min_degree = limit > 0 && histogram[0] == 0, .covered_fraction = 1};
    *fit = (DegreeFit){.failure_reason = summarize_histogram(&initial, histogram, limit)};
    if (fit->failure_reason)
        return true;
    AUTO_FREE double *counts = nullptr;
    TRY(ALLOCATE_ZEROED(counts, limit + 1, error));
    initial.counts = counts;
    fill_counts(&initial, histogram);
    CLEANUP(search_free) Search by_paper = initial;
    CLEANUP(search_free) Search by_inverse = initial;
    by_inverse.model.deletion = DELETION_INVERSE;
    TRY(parallel_run_pair(fit_deletion_rule, &by_paper, fit_deletion_rule, &by_inverse, error));
    const Search *best = by_inverse.cost < by_paper.cost - 2 ? &by_inverse : &by_paper;
    fit->model = best->model;
    fit->model.m = round(fit->model.m * 1e4) / 1e4;
    fit->model.c = round(fit->model.c * 1e4) / 1e4;
    fit->model.p = round(fit->model.p * 1e4) / 1e4;
    fit->is_poor_fit = best->reduced_chi_square >
                       1 + 4 * sqrt(2 / best->degrees_of_freedom) + initial.node_count / 1e4;
    const double theory_error = THEORY_ERROR[best->model.deletion] * (1 - fit->model.p);
    fit->p_error = fit->is_poor_fit ? NAN : hypot(best->p_error, theory_error);
    return true;
}
