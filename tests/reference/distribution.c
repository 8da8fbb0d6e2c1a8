#include "reference/distribution.h"

#include "lib/base/memory.h"

SmallGraph small_graph_create_clique(uint32_t node_count)
{
    SmallGraph graph = {.node_count = node_count};
    for (uint32_t u = 0; u < node_count; u++)
        for (uint32_t v = 0; v < u; v++)
            graph = small_graph_toggle_edge(graph, u, v);
    return graph;
}

void distribution_add(Distribution *distribution, SmallGraph graph, double probability)
{
    if (!RESERVE(distribution->outcomes, distribution->capacity, distribution->count + 1,
                 &test_error))
        abort();
    if (probability > 0)
        distribution->outcomes[distribution->count++] = (Outcome){graph, probability, 0};
}

static int compare_graphs(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(SmallGraph));
}

void distribution_merge(Distribution *distribution)
{
    Outcome *outcomes = distribution->outcomes;
    if (distribution->count == 0)
        return;
    qsort(outcomes, distribution->count, sizeof *outcomes, compare_graphs);
    size_t last = 0;
    for (size_t i = 1; i < distribution->count; i++) {
        if (compare_graphs(&outcomes[i], &outcomes[last]) == 0)
            outcomes[last].probability += outcomes[i].probability;
        else
            outcomes[++last] = outcomes[i];
    }
    distribution->count = last + 1;
}

void distribution_apply(Distribution *distribution, Operation operation, const void *context)
{
    CLEANUP(distribution_free) Distribution input = *distribution;
    *distribution = (Distribution){};
    FOR_EACH (const Outcome, outcome, input.outcomes, input.count)
        operation(context, outcome->graph, outcome->probability, distribution);
    distribution_merge(distribution);
}

bool distribution_observe(Distribution *distribution, SmallGraph graph)
{
    Outcome *outcome = bsearch(&graph, distribution->outcomes, distribution->count, sizeof(Outcome),
                               compare_graphs);
    if (outcome)
        outcome->observed_count++;
    return outcome != nullptr;
}

/* The cube root of chi-square is close to normal (Wilson and Hilferty 1931). */
double get_chi_square_z_score(double chi_square, double degrees_of_freedom)
{
    const double variance = 2 / (9 * degrees_of_freedom);
    return (cbrt(chi_square / degrees_of_freedom) - 1 + variance) / sqrt(variance);
}

double distribution_get_z_score(const Distribution *distribution)
{
    double sample_count = 0;
    for (size_t i = 0; i < distribution->count; i++)
        sample_count += (double)distribution->outcomes[i].observed_count;
    double chi_square = 0, cell_count = 0;
    double expected = 0, observed = 0; /* in the current cell */
    for (size_t i = 0; i < distribution->count; i++) {
        expected += sample_count * distribution->outcomes[i].probability;
        observed += (double)distribution->outcomes[i].observed_count;
        if (expected < 10)
            continue;
        chi_square += (observed - expected) * (observed - expected) / expected;
        cell_count++;
        expected = observed = 0;
    }
    return cell_count > 1 ? get_chi_square_z_score(chi_square, cell_count - 1) : 0;
}

void distribution_free(Distribution *distribution)
{
    free(distribution->outcomes);
    *distribution = (Distribution){};
}
