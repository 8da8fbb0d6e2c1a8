#include "lib/analysis/theory/chain.h"

#include "lib/analysis/theory/mean_field.h"

static double get_relative_weight(const ShiZhuLiu *model, size_t k)
{
    return ((1 - model->p) * (double)k + model->p) / get_mean_weight(model);
}

/* up[size - 1] stays 0, so that probability is conserved. */
bool chain_init(Chain *chain, const ShiZhuLiu *model, size_t size, Error *error)
{
    chain->size = size;
    double **const arrays[] = {&chain->up,     &chain->down,        &chain->decay,
                               &chain->source, &chain->probability, &chain->scratch};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        TRY(ALLOCATE_ZEROED(*arrays[i], size, error));
    for (size_t k = 0; k + 1 < size; k++)
        chain->up[k] = count_preferential_draws(model) * get_relative_weight(model, k);
    return true;
}

void chain_free(Chain *chain)
{
    free(chain->up);
    free(chain->down);
    free(chain->decay);
    free(chain->source);
    free(chain->probability);
    free(chain->scratch);
}

/*
 * Gaussian elimination without subtraction (Grassmann, Taksar and Heyman 1985), so that the
 * smallest probabilities keep their relative precision. `removal` is the rate of leaving degree k
 * permanently.
 */
void chain_solve(Chain *chain)
{
    double removal_below = 0;
    for (size_t k = 0; k < chain->size; k++) {
        const double removal = chain->decay[k] + chain->down[k] * removal_below;
        const double inflow = k > 0 ? chain->up[k - 1] * chain->probability[k - 1] : 0;
        chain->scratch[k] = 1 / (removal + chain->up[k]);
        chain->probability[k] = (chain->source[k] + inflow) * chain->scratch[k];
        removal_below = removal * chain->scratch[k];
    }
    for (size_t k = chain->size - 1; k > 0; k--)
        chain->probability[k - 1] += chain->down[k] * chain->scratch[k - 1] * chain->probability[k];
}

bool chain_init_degrees(Chain *chain, const ShiZhuLiu *model, size_t size, Error *error)
{
    TRY(chain_init(chain, model, size, error));
    for (size_t k = 0; k < size; k++) {
        chain->decay[k] = 1;
        chain->source[k] = get_birth_probability(model, k);
    }
    return true;
}

double chain_get_target_probability(const Chain *degrees, const ShiZhuLiu *model, size_t k)
{
    return k > 0 ? get_relative_weight(model, k - 1) * degrees->probability[k - 1] : 0;
}

void chain_solve_uncorrelated(Chain *degrees, const ShiZhuLiu *model)
{
    const bool is_paper = model->deletion == DELETION_PAPER;
    double change = 1;
    for (uint32_t iteration = 0; iteration < 1000 && change > 1e-12; iteration++) {
        const double selection_rate =
            chain_get_selection_rate(degrees, (is_paper ? 1 : 2) * model->c + model->rewire);
        const double isolated = degrees->probability[0];
        for (size_t k = 1; k < degrees->size; k++)
            degrees->down[k] =
                selection_rate + (is_paper ? model->c * (double)k / get_mean_degree(model) : 0);
        chain_solve(degrees);
        change = fabs(degrees->probability[0] - isolated);
    }
}
