#include "lib/generate/samplers/removal.h"

#include "lib/generate/samplers/clipped.h"

/* The costs of the alternatives to rejection, in trials. They affect which events a seed gives. */
static constexpr int64_t INCIDENCE_DRAW_COST = 80;
static constexpr int64_t INVERSE_SAMPLER_COST = 300;
static constexpr uint32_t EDGES_SCANNED_PER_TRIAL = 32;

static void refill_trials(Network *network, SampleBuffer *buffer, AcceptanceRule rule)
{
    const Mixture mixture = network_get_mixture(network);
    sample_buffer_fill_trials(buffer, &mixture);
    prefetch_trials(buffer, &network->graph, rule, buffer == &network->rewiring_trials);
    network->trial_budget -= rule == ACCEPT_ALL ? 0 : (int64_t)SAMPLE_BLOCK_SIZE;
}

ALWAYS_INLINE bool is_trial_accepted(const Network *network, uint32_t half_edge, uint64_t bits,
                                     AcceptanceRule rule)
{
    const DynamicGraph *graph = &network->graph;
    const uint32_t u = graph->endpoints[half_edge];
    if (rule != ACCEPT_BY_DEGREE_PRODUCT)
        return rule == ACCEPT_ALL || is_accepted(bits, graph->degrees[u]);
    /* Most trials fail on k_u alone. They use v = u, because k_v has not been prefetched. */
    const uint32_t v = graph->endpoints[half_edge ^ is_accepted(bits, graph->degrees[u])];
    return UNLIKELY(is_accepted(bits, (uint64_t)graph->degrees[u] * graph->degrees[v])) &&
           is_accepted(bits,
                       (uint64_t)network_get_degree(network, u) * network_get_degree(network, v));
}

/* Rejection needs many trials, but no incidence index, and all of its loads are prefetched. */
ALWAYS_INLINE uint32_t draw_by_rejection(Network *network, SampleBuffer *buffer,
                                         AcceptanceRule rule)
{
    const DynamicGraph *graph = &network->graph;
    const uint64_t size = 2 * (uint64_t)graph->edge_count;
    for (;; buffer->position = SAMPLE_BLOCK_SIZE) {
        if (sample_buffer_is_exhausted(buffer, size + network->pending_count, graph->node_count))
            refill_trials(network, buffer, rule);
        for (size_t i = buffer->position; i < SAMPLE_BLOCK_SIZE; i++) {
            prefetch(graph->endpoints + buffer->next.indices[i]);
            const uint32_t half_edge = buffer->current.indices[i];
            if (half_edge < size &&
                is_trial_accepted(network, half_edge, buffer->current.acceptance_bits[i], rule)) {
                buffer->position = i + 1;
                return half_edge;
            }
        }
    }
}

static bool is_incidence_faster(const DynamicGraph *graph)
{
    return graph->has_incidence && graph->node_count < 2 * (uint64_t)graph->edge_count;
}

static inline uint32_t draw_incident(const DynamicGraph *graph, uint32_t node, Rng *rng)
{
    const uint32_t index = (uint32_t)rng_draw_below(rng, graph->degrees[node]);
    return dynamic_graph_get_half_edge(graph, node, index);
}

static uint32_t draw_by_incidence(Network *network)
{
    const DynamicGraph *graph = &network->graph;
    SampleBuffer *buffer = &network->node_samples;
    for (;;) {
        if (sample_buffer_is_exhausted(buffer, 0, graph->node_count)) {
            const Mixture uniform = {.node_count = graph->node_count, .node_weight = 1};
            sample_buffer_fill_weighted(buffer, &uniform);
            prefetch_incident_removals(buffer, graph);
        }
        Rng substream = sample_buffer_get_substream(buffer, buffer->position);
        const uint32_t node = buffer->current.indices[buffer->position++];
        if (node < graph->node_count && graph->degrees[node] > 0)
            return draw_incident(graph, node, &substream);
    }
}

/* Draws a uniform half-edge of a uniform non-isolated node. */
ALWAYS_INLINE uint32_t draw_by_node(Network *network, SampleBuffer *trials)
{
    if (is_incidence_faster(&network->graph))
        return draw_by_incidence(network);
    network->trial_budget += INCIDENCE_DRAW_COST;
    return draw_by_rejection(network, trials, ACCEPT_BY_DEGREE);
}

uint32_t removal_draw_rewired(Network *network, uint32_t *candidate)
{
    SampleBuffer *trials = &network->rewiring_trials;
    const uint32_t half_edge = draw_by_node(network, trials);
    if (network_is_clipped(network))
        *candidate = NO_NODE;
    else if (is_incidence_faster(&network->graph))
        *candidate = network_draw_node(network);
    else
        *candidate = network_resolve_sample(
            network, sample_buffer_draw_dependent(trials, trials->position - 1));
    return half_edge;
}

uint32_t removal_draw_uniform(Network *network)
{
    return draw_by_rejection(network, &network->deletion_trials, ACCEPT_ALL);
}

uint32_t removal_draw_inverse(Network *network)
{
    network->trial_budget += INVERSE_SAMPLER_COST;
    return draw_by_rejection(network, &network->deletion_trials, ACCEPT_BY_DEGREE_PRODUCT);
}

/* Returns the denominator of the attachment probability (equation 1), including the new node. */
static double sum_weights(const Network *network)
{
    if (network_is_clipped(network))
        return clipped_sum_weights(network, HEAVY) + clipped_sum_weights(network, LIGHT) +
               network_get_weight(network, network->pending_count);
    return network->degree_weight * 2 *
               ((double)network->graph.edge_count + network->pending_count) +
           network->node_weight * ((double)network->graph.node_count + 1);
}

/* True with the attachment probability of `node`. A bound on the degree nearly always decides. */
ALWAYS_INLINE bool reject_node(Network *network, uint32_t node, double total_weight)
{
    const double threshold = rng_draw_unit(&network->rng) * total_weight;
    const uint32_t max_degree = network->graph.degrees[node] + 1;
    return UNLIKELY(threshold < network->degree_weight * max_degree + network->node_weight) &&
           threshold < network_get_weight(network, network_get_degree(network, node));
}

uint32_t removal_draw_paper(Network *network)
{
    const DynamicGraph *graph = &network->graph;
    const double total_weight = sum_weights(network);
    uint32_t half_edge;
    do
        half_edge = draw_by_node(network, &network->deletion_trials);
    while (reject_node(network, graph->endpoints[half_edge], total_weight));
    const uint32_t node = graph->endpoints[half_edge];
    while (graph->degrees[node] > 1 &&
           reject_node(network, dynamic_graph_get_opposite(graph, half_edge), total_weight)) {
        half_edge = draw_incident(graph, node, &network->rng);
        network->trial_budget -= graph->edge_count / EDGES_SCANNED_PER_TRIAL;
    }
    return half_edge;
}
