#include "lib/generate/samplers/mixture.h"

uint32_t mixture_draw_from_component(const Mixture *mixture, Rng *rng, bool is_by_degree)
{
    if (!is_by_degree)
        return (uint32_t)rng_draw_below(rng, mixture->node_count);
    return mixture_get_endpoint(mixture, rng_draw_below(rng, mixture_count_half_edges(mixture)));
}

/* Uses rejection until that has cost as much as counting the eligible half-edges. */
uint32_t mixture_draw_target(const Mixture *mixture, Rng *rng, const TargetSet *targets,
                             uint32_t count)
{
    const uint64_t size = mixture_count_half_edges(mixture);
    for (uint64_t trial = 0; trial < size; trial++) {
        const bool is_by_degree = mixture_draw_component(mixture, rng, size, mixture->node_count);
        const uint32_t node = mixture_draw_from_component(mixture, rng, is_by_degree);
        if (target_set_insert(targets, node))
            return node;
    }
    uint64_t eligible_count = 0;
    for (uint64_t half_edge = 0; half_edge < size; half_edge++)
        eligible_count += !target_set_contains(targets, mixture_get_endpoint(mixture, half_edge));
    const bool is_by_degree =
        mixture_draw_component(mixture, rng, eligible_count, mixture->node_count - count);
    for (;;) {
        const uint32_t node = mixture_draw_from_component(mixture, rng, is_by_degree);
        if (target_set_insert(targets, node))
            return node;
    }
}
