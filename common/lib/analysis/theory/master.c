#include "lib/analysis/theory/master.h"

#include "lib/analysis/theory/chain.h"

/* A model with more preferential draws per step is scaled down; only rate ratios matter there. */
static constexpr double MAX_DRAW_COUNT = 25;
static constexpr uint32_t MAX_ITERATIONS = 3000;
static constexpr size_t MAX_TOP = 152; /* the `top_class` of MAX_DRAW_COUNT draws, rounded up */

typedef double Vector[MAX_TOP + 2];

/* The pair equation for e(k, l): the half-edges per node that join degrees k and l. */
typedef struct {
    ShiZhuLiu model;
    Chain degrees;
    size_t top_class;  /* the highest class, which aggregates all degrees from `top_class` up */
    double correction; /* the factor applied to the loss rates; 1 at a solution */
    double *pairs;     /* e(k, l) */
    /* By degree k. */
    Vector reciprocal, target_probability;
    Vector outflow, inflow;       /* the rates of leaving class k, and of moving to k - 1 */
    Vector row_sum, weighted_sum; /* the sums over l of e(k, l) and of e(k, l) / l */
} Solver;

static void solver_free(Solver *solver)
{
    chain_free(&solver->degrees);
    free(solver->pairs);
}

static double *get_pair(const Solver *solver, size_t k, size_t l)
{
    return &solver->pairs[k * (solver->top_class + 2) + l];
}

/* Updates the per-degree arrays from the current P(k). */
static void update_degree_rates(Solver *solver)
{
    const Chain *degrees = &solver->degrees;
    const size_t top_class = solver->top_class;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the solver has allocated the chain
    double top_nodes = 1 - degrees->probability[0];
    double top_half_edges = get_mean_degree(&solver->model);
    solver->target_probability[top_class] = 1;
    for (size_t k = 1; k < top_class; k++) {
        top_nodes -= degrees->probability[k];
        top_half_edges -= (double)k * degrees->probability[k];
        solver->reciprocal[k] = 1 / (double)k;
        solver->target_probability[k] = chain_get_target_probability(degrees, &solver->model, k);
        solver->target_probability[top_class] -= solver->target_probability[k];
        solver->inflow[k] = chain_get_other_loss_rate(degrees, k);
        solver->outflow[k] = degrees->up[k] + solver->inflow[k];
    }
    top_nodes = fmax(top_nodes, 1e-12);
    top_half_edges = fmax(top_half_edges, (double)top_class * top_nodes);
    solver->target_probability[top_class] = fmax(solver->target_probability[top_class], 0);
    solver->reciprocal[top_class] = top_nodes / top_half_edges;
    solver->outflow[top_class] = solver->inflow[top_class] =
        degrees->down[top_class] * (double)(top_class - 1) * degrees->probability[top_class] /
        top_half_edges;
}

static void sum_pairs(Solver *solver)
{
    for (size_t k = 1; k <= solver->top_class; k++)
        solver->row_sum[k] = solver->weighted_sum[k] = 0;
    for (size_t l = 1; l <= solver->top_class; l++) {
        for (size_t k = 1; k <= solver->top_class; k++) {
            solver->row_sum[k] += *get_pair(solver, l, k);
            solver->weighted_sum[k] += *get_pair(solver, l, k) * solver->reciprocal[l];
        }
    }
}

/* An edge (k, l) is removed at the rate by_endpoint (1/k + 1/l) + by_product / (k l). */
typedef struct {
    double rewiring, by_endpoint, by_product;
} RemovalRates;

static RemovalRates get_removal_rates(const Solver *solver)
{
    const ShiZhuLiu *model = &solver->model;
    const double rewiring = chain_get_selection_rate(&solver->degrees, model->rewire);
    if (model->deletion == DELETION_PAPER)
        return (RemovalRates){rewiring,
                              rewiring + chain_get_selection_rate(&solver->degrees, model->c), 0};
    double total = 0;
    for (size_t k = 1; k <= solver->top_class; k++)
        total += solver->weighted_sum[k] * solver->reciprocal[k];
    return (RemovalRates){rewiring, rewiring, total > 0 ? 2 * model->c / total : 0};
}

/* The inflow to e(k, l) from changes at the endpoint of degree `k`. */
static double get_pair_source(const Solver *solver, RemovalRates removal, size_t k, size_t l)
{
    const double new_edges = (double)k * get_birth_probability(&solver->model, k) +
                             solver->model.internal * solver->target_probability[k] +
                             removal.rewiring * solver->weighted_sum[k];
    return solver->degrees.up[k - 1] * *get_pair(solver, k - 1, l) +
           solver->inflow[k + 1] * *get_pair(solver, k + 1, l) +
           new_edges * solver->target_probability[l];
}

/* Performs one Gauss-Seidel iteration. */
static void relax_pairs(Solver *solver, RemovalRates removal)
{
    const double *reciprocal = solver->reciprocal;
    for (size_t k = 1; k <= solver->top_class; k++)
        for (size_t l = 1; l <= k; l++)
            *get_pair(solver, k, l) = *get_pair(solver, l, k) =
                (get_pair_source(solver, removal, k, l) + get_pair_source(solver, removal, l, k)) /
                (1 + solver->outflow[k] + solver->outflow[l] +
                 removal.by_endpoint * (reciprocal[k] + reciprocal[l]) +
                 removal.by_product * reciprocal[k] * reciprocal[l]);
}

/* The rate at which a node loses edges. `degree` may be fractional or above solver->top_class. */
static double get_loss_rate(const Solver *solver, RemovalRates removal, double degree)
{
    const double clamped = fmin(fmax(degree, 1), (double)solver->top_class);
    double mean_reciprocal = 0; /* of the neighbours' degrees */
    for (size_t k = (size_t)clamped; k <= (size_t)ceil(clamped); k++)
        if (solver->row_sum[k] > 0)
            mean_reciprocal +=
                (1 - fabs(clamped - (double)k)) * solver->weighted_sum[k] / solver->row_sum[k];
    return removal.by_endpoint +
           ((removal.by_endpoint - removal.rewiring) * degree + removal.by_product) *
               mean_reciprocal;
}

/* Moves the loss rates halfway to those that the current solution implies. Returns the residual. */
static double iterate_solver(Solver *solver)
{
    Chain *degrees = &solver->degrees;
    chain_solve(degrees);
    update_degree_rates(solver);
    const RemovalRates removal = get_removal_rates(solver);
    relax_pairs(solver, removal);
    sum_pairs(solver);
    double *implied = degrees->scratch; /* loss rates */
    double total_loss = 0;
    double top_half_edges = get_mean_degree(&solver->model); /* at hubs beyond the chain */
    for (size_t k = 1; k < degrees->size; k++) {
        implied[k] = get_loss_rate(solver, removal, (double)k);
        total_loss += degrees->probability[k] * implied[k];
        top_half_edges -= (double)k * degrees->probability[k];
    }
    total_loss += top_half_edges * (implied[degrees->size - 1] - implied[degrees->size - 2]);
    /* Until the pairs converge, this keeps the total loss equal to that of the model. */
    const double correction =
        total_loss > 0 ? (2 * solver->model.c + solver->model.rewire) / total_loss : 1;
    double change = 0;
    for (size_t k = 1; k < degrees->size; k++) {
        change += fabs(correction * implied[k] - degrees->down[k]) * degrees->probability[k];
        degrees->down[k] = (degrees->down[k] + correction * implied[k]) / 2;
    }
    solver->correction = correction;
    return change;
}

[[nodiscard]] static bool solve_pairs(Solver *solver, bool *has_converged, Error *error)
{
    const size_t draw_count = (size_t)ceil(count_preferential_draws(&solver->model));
    solver->top_class = MIN(MAX(60, MIN(12 * draw_count, 2 * draw_count + 100)), MAX_TOP);
    const size_t size = solver->top_class + 2;
    TRY(chain_init_degrees(&solver->degrees, &solver->model, 4 * size, error));
    TRY(ALLOCATE_ZEROED(solver->pairs, size * size, error));
    chain_solve_uncorrelated(&solver->degrees, &solver->model);
    update_degree_rates(solver);
    for (size_t k = 1; k <= solver->top_class; k++)
        for (size_t l = 1; l <= solver->top_class; l++)
            *get_pair(solver, k, l) = solver->target_probability[k] *
                                      solver->target_probability[l] *
                                      get_mean_degree(&solver->model);
    sum_pairs(solver);
    uint32_t iteration = 0;
    while (iteration < MAX_ITERATIONS &&
           iterate_solver(solver) > 1e-9 * count_preferential_draws(&solver->model))
        iteration++;
    *has_converged = iteration < MAX_ITERATIONS && fabs(solver->correction - 1) < 1e-3;
    return true;
}

bool solve_degree_distribution(const ShiZhuLiu *model, size_t max_degree, double **pk, Error *error)
{
    *pk = nullptr;
    const double scale = fmin(1, MAX_DRAW_COUNT / count_preferential_draws(model));
    CLEANUP(solver_free) Solver solver = {.model = scale_model(model, scale)};
    CLEANUP(chain_free) Chain degrees = {};
    /* The chain extends far enough beyond max_degree that its truncation has no effect. */
    TRY(chain_init_degrees(&degrees, model, 2 * MAX(max_degree, (size_t)model->m) + 2000, error));
    if (model->c + model->rewire > 0) {
        bool has_converged = false;
        TRY(solve_pairs(&solver, &has_converged, error));
        if (!has_converged)
            return true;
        const RemovalRates removal = get_removal_rates(&solver);
        for (size_t k = 1; k < degrees.size; k++)
            degrees.down[k] = get_loss_rate(&solver, removal, (double)k * scale) / scale;
    }
    chain_solve(&degrees);
    *pk = degrees.probability;
    degrees.probability = nullptr;
    return true;
}
