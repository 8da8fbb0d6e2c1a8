/*
 * Samples a node with weight degree_weight * k + node_weight, where k is its degree, in constant
 * time. The distribution is a mixture: a uniform half-edge selects a node in proportion to k, and a
 * uniform node supplies the constant term. A Mixture borrows its arrays. Nothing here fails.
 */
#pragma once

#include "lib/base/rng.h"
#include "lib/generate/samplers/target_set.h"
#include "lib/graph/names.h"

typedef struct {
    const uint32_t *endpoints; /* the node of each of the first `stored_count` half-edges */
    uint64_t stored_count, extra_count;
    /* The extra half-edges: `extra_nodes` if m is 0, otherwise m per node from `first_source`. */
    const uint32_t *extra_nodes;
    uint32_t first_source, m;
    uint32_t node_count;
    double degree_weight, node_weight;
} Mixture;

static inline uint64_t mixture_count_half_edges(const Mixture *mixture)
{
    return mixture->stored_count + mixture->extra_count;
}

static inline uint32_t mixture_get_endpoint(const Mixture *mixture, uint64_t half_edge)
{
    if (half_edge < mixture->stored_count)
        return mixture->endpoints[half_edge];
    const uint64_t index = half_edge - mixture->stored_count;
    return mixture->m == 0 ? mixture->extra_nodes[index]
                           : mixture->first_source + (uint32_t)(index / mixture->m);
}

/* Returns true for the degree component, and false for the uniform one or if both weights are 0. */
static inline bool mixture_draw_component(const Mixture *mixture, Rng *rng,
                                          uint64_t half_edge_count, uint32_t node_count)
{
    if (mixture->node_weight == 0)
        return half_edge_count > 0;
    const double weight = mixture->degree_weight * (double)(int64_t)half_edge_count;
    return rng_draw_bernoulli(rng, weight, weight + mixture->node_weight * node_count);
}

uint32_t mixture_draw_from_component(const Mixture *mixture, Rng *rng, bool is_by_degree);

/*
 * Draws a node outside `targets`, which has `count` members, and inserts it. The draw is exact, and
 * its expected time is at most linear in the graph size however little weight remains.
 */
uint32_t mixture_draw_target(const Mixture *mixture, Rng *rng, const TargetSet *targets,
                             uint32_t count);
