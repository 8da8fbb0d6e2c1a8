#include "lib/generate/samplers/network.h"

uint32_t network_resolve_unstored(Network *network, WeightedSample sample)
{
    const Mixture mixture = network_get_mixture(network);
    const uint64_t size = mixture_count_half_edges(&mixture);
    if (sample.half_edge_mask && sample.index < size)
        return mixture_get_endpoint(&mixture, sample.index);
    const bool is_by_degree =
        network_is_clipped(network)
            ? size > 0
            : mixture_draw_component(&mixture, &network->rng, size, mixture.node_count);
    return mixture_draw_from_component(&mixture, &network->rng, is_by_degree);
}

void network_refill_targets(Network *network)
{
    const Mixture mixture = network_get_mixture(network);
    sample_buffer_fill_weighted(&network->target_samples, &mixture);
    prefetch_targets(&network->target_samples, &network->graph, network->triad);
}

uint32_t network_draw_neighbour(Network *network, Rng *rng, uint32_t node, uint32_t count)
{
    const DynamicGraph *graph = &network->graph;
    const uint32_t degree = graph->degrees[node];
    bool has_candidate = degree >= count; /* because `node` itself is one of the targets */
    for (uint32_t i = 0; i < degree && !has_candidate; i++)
        has_candidate =
            !target_set_contains(&network->target_set, dynamic_graph_get_neighbour(graph, node, i));
    while (has_candidate) {
        const uint32_t neighbour =
            dynamic_graph_get_neighbour(graph, node, (uint32_t)rng_draw_below(rng, degree));
        if (target_set_insert(&network->target_set, neighbour))
            return neighbour;
    }
    return NO_NODE;
}

/* Counts the old nodes that have an old or a pending edge. */
static uint32_t count_non_isolated(const Network *network)
{
    uint32_t count = network->graph.non_isolated_count;
    for (uint32_t i = 0; i < network->pending_count; i++)
        count += network->graph.degrees[network->targets[i]] == 0;
    return count;
}

/* True if all nodes with positive weight are adjacent. Requires weights that are not clipped. */
static bool is_complete(const Network *network)
{
    const uint32_t weighted_count =
        network->node_weight > 0 ? network->graph.node_count : count_non_isolated(network);
    return network->graph.edge_count == count_pairs(weighted_count);
}

bool network_is_saturated(const Network *network, uint32_t node)
{
    return network->node_weight <= 0 &&
           network->graph.degrees[node] + 1 == count_non_isolated(network);
}

/* Draws a non-neighbour of `node` by weighted reservoir sampling over all nodes. */
static uint32_t scan_nodes(Network *network, uint32_t node)
{
    const DynamicGraph *graph = &network->graph;
    uint32_t selected = NO_NODE;
    double total_weight = 0;
    for (uint32_t other = 0; other < graph->node_count; other++) {
        const bool has_weight = graph->degrees[other] > 0 || network->node_weight > 0 ||
                                target_set_contains(&network->target_set, other);
        if (has_weight && is_non_edge(graph, node, other)) {
            const double weight = network_get_weight(network, network_get_degree(network, other));
            total_weight += weight;
            selected = rng_draw_bernoulli(&network->rng, weight, total_weight) ? other : selected;
        }
    }
    return selected;
}

/* Replaces scan_nodes if half-edges are fewer than nodes: selects the mixture component first. */
static uint32_t scan_half_edges(Network *network, uint32_t node)
{
    const DynamicGraph *graph = &network->graph;
    const Mixture mixture = network_get_mixture(network);
    const uint32_t node_count = graph->node_count - 1 - graph->degrees[node];
    uint64_t half_edge_count = 0;
    for (uint64_t i = 0; i < mixture_count_half_edges(&mixture); i++)
        half_edge_count += is_non_edge(graph, node, mixture_get_endpoint(&mixture, i));
    const bool is_by_degree =
        mixture_draw_component(&mixture, &network->rng, half_edge_count, node_count);
    if (!is_by_degree && (mixture.node_weight == 0 || node_count == 0))
        return NO_NODE;
    for (;;) {
        const uint32_t other = mixture_draw_from_component(&mixture, &network->rng, is_by_degree);
        if (is_non_edge(graph, node, other))
            return other;
    }
}

/* Heavy rewiring condenses the edges into a near clique, where most trials are rejected. */
uint32_t network_draw_non_neighbour(Network *network, uint32_t node, uint32_t candidate)
{
    constexpr size_t GROUP_SIZE = 8;
    constexpr size_t NODES_SCANNED_PER_TRIAL = 16;
    const DynamicGraph *graph = &network->graph;
    if (is_non_edge(graph, node, candidate))
        return candidate;
    if (network_is_saturated(network, node))
        return NO_NODE;
    const uint64_t scan_cost =
        graph->non_isolated_count + graph->node_count / NODES_SCANNED_PER_TRIAL;
    const uint64_t half_edge_count = 2 * (uint64_t)graph->edge_count + network->pending_count;
    for (uint64_t groups = MIN(scan_cost, half_edge_count) / GROUP_SIZE; groups > 0; groups--) {
        uint32_t trials[GROUP_SIZE];
        for (size_t i = 0; i < GROUP_SIZE; i++)
            edge_table_prefetch(&graph->edge_table, node, trials[i] = network_draw_node(network));
        for (size_t i = 0; i < GROUP_SIZE; i++)
            if (is_non_edge(graph, node, trials[i]))
                return trials[i];
    }
    return half_edge_count < graph->node_count ? scan_half_edges(network, node)
                                               : scan_nodes(network, node);
}

/*
 * The weight of a pair is a sum of three terms, in which 0, 1 or 2 nodes are drawn by degree. This
 * draws that number in proportion to each term's sum over all non-edges.
 */
static size_t draw_pair_component(Network *network, const Mixture *mixture)
{
    const DynamicGraph *graph = &network->graph;
    const uint64_t half_edge_count = mixture_count_half_edges(mixture);
    Uint128 product_sum = (Uint128)half_edge_count * half_edge_count, degree_sum = 0;
    for (uint64_t i = 0; i < half_edge_count; i++) {
        const uint32_t node = mixture_get_endpoint(mixture, i);
        const Uint128 degree = network_get_degree(network, node);
        product_sum -= degree;
        if (i < mixture->stored_count)
            product_sum -= degree * network_get_degree(network, graph->endpoints[i ^ 1]);
        degree_sum += graph->node_count - 1 - graph->degrees[node];
    }
    const double pair_count = 2 * (double)(count_pairs(graph->node_count) - graph->edge_count);
    const double q = network->degree_weight, p = network->node_weight;
    const double weights[] = {pair_count * p * p, 2 * (double)degree_sum * q * p,
                              (double)product_sum * q * q};
    return rng_draw_weighted(&network->rng, weights, COUNT_OF(weights));
}

Edge network_draw_non_edge(Network *network)
{
    const DynamicGraph *graph = &network->graph;
    const Mixture mixture = network_get_mixture(network);
    const uint64_t half_edge_count = mixture_count_half_edges(&mixture);
    if (half_edge_count == 0 && (network->node_weight == 0 || graph->node_count < 2))
        return (Edge){NO_NODE, NO_NODE};
    SampleBuffer *buffer = &network->pair_samples;
    Edge pair;
    for (uint64_t trial = 0; trial < half_edge_count; trial++) {
        if (sample_buffer_is_exhausted(buffer, half_edge_count, mixture.node_count)) {
            sample_buffer_fill_weighted(buffer, &mixture);
            prefetch_pairs(buffer, graph);
        }
        pair.u = network_resolve_sample(
            network, sample_buffer_read(buffer, buffer->position++, graph->endpoints));
        pair.v = network_resolve_sample(
            network, sample_buffer_read(buffer, buffer->position++, graph->endpoints));
        if (is_non_edge(graph, pair.u, pair.v))
            return pair;
        if (trial == 0 && is_complete(network))
            return (Edge){NO_NODE, NO_NODE};
    }
    const size_t by_degree_count = draw_pair_component(network, &mixture);
    do {
        pair.u = mixture_draw_from_component(&mixture, &network->rng, by_degree_count > 0);
        pair.v = mixture_draw_from_component(&mixture, &network->rng, by_degree_count > 1);
    } while (!is_non_edge(graph, pair.u, pair.v));
    return pair;
}
