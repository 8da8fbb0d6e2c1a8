/*
 * The state of the Shi-Zhu-Liu model during one step, and exact samplers of its nodes by the weight
 * max(0, degree_weight * k + node_weight). `graph` holds only the old nodes and edges. The new
 * node's edges are pending until the step ends: they count in degrees and weights, but no operation
 * may select them. evolution.c owns the memory. A sampler returns NO_NODE if no node is eligible.
 * Samplers use rejection, and fall back to a linear scan once rejection has cost as much.
 */
#pragma once

#include "lib/generate/samplers/prefetch.h"
#include "lib/graph/graph.h"

/* A light node has the lowest degree whose weight is positive, so its weight may be almost 0. */
typedef enum : uint8_t { HEAVY, LIGHT, WEIGHTLESS } WeightClass;

typedef struct {
    uint32_t *nodes;
    size_t count, capacity;
    uint64_t degree_sum;
} WeightGroup;

/* The old nodes with positive weight. clipped.c maintains this index if weights are clipped. */
typedef struct {
    WeightGroup groups[WEIGHTLESS];
    struct {
        uint32_t position, degree;
    } *entries; /* by node */
    size_t entry_count, entry_capacity;
} WeightIndex;

typedef struct {
    DynamicGraph graph;
    uint32_t *targets;      /* of the new node */
    uint32_t pending_count; /* the length of `targets`; 0 while they are being drawn */
    TargetSet target_set;
    double degree_weight, node_weight, triad;
    WeightIndex weight_index;
    Rng rng;
    SampleBuffer target_samples, pair_samples, deletion_trials, rewiring_trials, node_samples;
    /* Counts rejection trials. Below 0, the incidence index and InverseSampler are cheaper. */
    int64_t trial_budget;
} Network;

static inline Mixture network_get_mixture(const Network *network)
{
    return (Mixture){.endpoints = network->graph.endpoints,
                     .stored_count = 2 * (uint64_t)network->graph.edge_count,
                     .extra_count = network->pending_count,
                     .extra_nodes = network->targets,
                     .node_count = network->graph.node_count,
                     .degree_weight = network->degree_weight,
                     .node_weight = network->node_weight};
}

/* With a negative constant term the weights are no mixture, and some are clipped to zero. */
static inline bool network_is_clipped(const Network *network)
{
    return network->node_weight < 0;
}

static inline double network_get_weight(const Network *network, double degree)
{
    const double weight = network->degree_weight * degree + network->node_weight;
    return MAX(weight, 0);
}

/* Includes the pending edge, if `node` has one. */
static inline uint32_t network_get_degree(const Network *network, uint32_t node)
{
    return network->graph.degrees[node] + target_set_contains(&network->target_set, node);
}

/* True if u and v are distinct and not adjacent. Requires the edge table. */
static inline bool is_non_edge(const DynamicGraph *graph, uint32_t u, uint32_t v)
{
    return u != v && dynamic_graph_find_edge(graph, u, v) == NO_EDGE;
}

/* The slow paths of the next two functions. */
uint32_t network_resolve_unstored(Network *network, WeightedSample sample);
void network_refill_targets(Network *network);

/* Returns the node of `sample`, or draws a replacement if `sample` is rejected. */
ALWAYS_INLINE uint32_t network_resolve_sample(Network *network, WeightedSample sample)
{
    const DynamicGraph *graph = &network->graph;
    if (UNLIKELY(!sample_is_stored(sample, 2 * graph->edge_count, graph->node_count)))
        return network_resolve_unstored(network, sample);
    return sample_get_node(sample, graph->endpoints);
}

/* Draws an old node by weight: by degree if weights are clipped, uniformly if all are zero. */
ALWAYS_INLINE uint32_t network_draw_node(Network *network)
{
    SampleBuffer *buffer = &network->target_samples;
    const DynamicGraph *graph = &network->graph;
    const uint64_t half_edge_count = 2 * (uint64_t)graph->edge_count + network->pending_count;
    if (sample_buffer_is_exhausted(buffer, half_edge_count, graph->node_count))
        network_refill_targets(network);
    return network_resolve_sample(network,
                                  sample_buffer_read(buffer, buffer->position++, graph->endpoints));
}

/* Draws a uniform neighbour of `node` outside the `count` targets, and adds it to `target_set`. */
uint32_t network_draw_neighbour(Network *network, Rng *rng, uint32_t node, uint32_t count);

/* A constant-time sufficient test that `node`, of degree >= 1, has no weighted non-neighbour. */
bool network_is_saturated(const Network *network, uint32_t node);

/* Draws a non-neighbour of `node` by weight. `candidate` is the first draw by weight. */
uint32_t network_draw_non_neighbour(Network *network, uint32_t node, uint32_t candidate);

/* Draws a non-edge by the product of its weights. Both nodes are NO_NODE if there is none. */
Edge network_draw_non_edge(Network *network);
