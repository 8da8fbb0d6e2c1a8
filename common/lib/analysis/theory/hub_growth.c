#include "lib/analysis/theory/chain.h"
#include "lib/analysis/theory/master.h"

/* A model with more preferential draws per step is scaled down; only rate ratios matter there. */
static constexpr double MAX_DRAW_COUNT = 200;
static constexpr uint32_t MAX_ITERATIONS = 2000;

/*
 * Solves for the degree distribution of a hub's neighbours, and returns beta. Each iteration is a
 * long implicit step in ln t, which converges for negative beta too, unlike a fixed-point
 * iteration.
 */
static double solve_for_beta(Chain *neighbours, const Chain *degrees, const ShiZhuLiu *model)
{
    const double paper_beta = get_paper_field(model).beta;
    const double deletion_rate = chain_get_selection_rate(degrees, model->c);
    const double rewiring_rate = chain_get_selection_rate(degrees, model->rewire);
    const double step = paper_beta + 0.01;
    for (size_t k = 1; k < neighbours->size; k++) {
        neighbours->down[k] = chain_get_other_loss_rate(degrees, k);
        neighbours->decay[k] = step + (deletion_rate + rewiring_rate) / (double)k;
        neighbours->probability[k] = 1 / (double)(neighbours->size - 1);
    }
    neighbours->decay[0] = 1;
    double beta = paper_beta;
    double mean_reciprocal = 0; /* of the neighbours' degrees */
    for (uint32_t iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        double cumulative = 0;
        for (size_t k = 1; k < neighbours->size; k++) {
            const bool is_last = k + 1 == neighbours->size; /* it includes all higher degrees */
            const double target_probability =
                is_last ? 1 - cumulative : chain_get_target_probability(degrees, model, k);
            cumulative += target_probability;
            const double gain =
                (double)k * get_birth_probability(model, k) +
                2 * model->internal * target_probability +
                model->rewire * (double)k * degrees->probability[k] / get_mean_degree(model);
            neighbours->source[k] = (step - beta) * neighbours->probability[k] +
                                    paper_beta * gain / count_preferential_draws(model) +
                                    rewiring_rate * mean_reciprocal * target_probability;
        }
        chain_solve(neighbours);
        mean_reciprocal = 0;
        for (size_t k = 1; k < neighbours->size; k++)
            mean_reciprocal += neighbours->probability[k] / (double)k;
        const double previous_beta = beta;
        beta = paper_beta - deletion_rate * mean_reciprocal;
        if (fabs(beta - previous_beta) < 1e-12)
            break;
    }
    return fabs(beta) < 1e-10 ? 0 : beta;
}

/* Under DELETION_PAPER, the second endpoint of a deleted edge is selected by its degree. */
bool compute_effective_field(const ShiZhuLiu *model, MeanField *field, Error *error)
{
    *field = get_paper_field(model);
    if (model->deletion != DELETION_PAPER || model->c == 0 || isnan(field->beta))
        return true;
    field->rate += model->c - model->c * model->m / get_mean_degree(model);
    const double mean_field_beta = field->beta - model->c / get_mean_degree(model);
    if (mean_field_beta >= 1) { /* no stationary P(k) exists */
        field->beta = mean_field_beta;
        return true;
    }
    const ShiZhuLiu scaled =
        scale_model(model, fmin(1, MAX_DRAW_COUNT / count_preferential_draws(model)));
    const size_t size = 2000 + 20 * (size_t)count_preferential_draws(&scaled);
    CLEANUP(chain_free) Chain degrees = {};
    CLEANUP(chain_free) Chain neighbours = {};
    TRY(chain_init_degrees(&degrees, &scaled, size, error) &&
        chain_init(&neighbours, &scaled, size, error));
    chain_solve_uncorrelated(&degrees, &scaled);
    field->beta = solve_for_beta(&neighbours, &degrees, &scaled);
    return true;
}
