#include "lib/generate/samplers/prefetch.h"

/* A graph with fewer edges fits in the cache. */
static constexpr uint32_t MIN_EDGE_COUNT = 1 << 16;

ALWAYS_INLINE void prefetch_node(const DynamicGraph *graph, uint32_t node)
{
    prefetch(&graph->degrees[node]);
    if (graph->has_incidence)
        prefetch(&graph->incidence.blocks[node]);
}

/* Returns node 0 for a sample that is not stored. */
ALWAYS_INLINE uint32_t predict_node(const DynamicGraph *graph, WeightedSample sample)
{
    const bool is_stored = sample_is_stored(sample, 2 * graph->edge_count, graph->node_count);
    return is_stored ? sample_get_node(sample, graph->endpoints) : 0;
}

static void predict_nodes(const SampleBuffer *buffer, const DynamicGraph *graph, uint32_t *nodes)
{
    const DynamicGraph copy = *graph; /* stores to `nodes` cannot alias a local copy */
    for (size_t i = 0; i < SAMPLE_BLOCK_SIZE; i++)
        prefetch_node(&copy, nodes[i] = predict_node(&copy, sample_buffer_peek(buffer, i)));
}

static void prefetch_lists(const DynamicGraph *graph, const uint32_t *nodes, size_t count)
{
    for (size_t i = 0; graph->has_incidence && i < count; i++)
        dynamic_graph_prefetch_list(graph, nodes[i]);
}

/* Returns the address of a uniform entry in the incidence list of `node`. */
static const uint32_t *predict_entry(const DynamicGraph *graph, uint32_t node, Rng *rng)
{
    const uint32_t *entry =
        incidence_get_list(&graph->incidence, node) + rng_draw_below(rng, graph->degrees[node]);
    prefetch(entry);
    return entry;
}

void prefetch_targets(const SampleBuffer *buffer, const DynamicGraph *graph, double triad)
{
    if (graph->edge_count < MIN_EDGE_COUNT)
        return;
    uint32_t nodes[SAMPLE_BLOCK_SIZE];
    predict_nodes(buffer, graph, nodes);
    prefetch_lists(graph, nodes, SAMPLE_BLOCK_SIZE);
    if (triad == 0)
        return;
    constexpr size_t MAX_NEIGHBOURS = 6;
    const uint32_t *entries[MAX_NEIGHBOURS * SAMPLE_BLOCK_SIZE];
    uint32_t neighbours[MAX_NEIGHBOURS * SAMPLE_BLOCK_SIZE];
    size_t count = 0;
    for (size_t i = 0; i < SAMPLE_BLOCK_SIZE; i++) {
        Rng rng = sample_buffer_get_substream(buffer, i);
        const size_t limit = graph->degrees[nodes[i]] > 0 ? MAX_NEIGHBOURS : 0;
        for (size_t j = 0; j < limit && rng_draw_bernoulli(&rng, triad, 1); j++)
            entries[count++] = predict_entry(graph, nodes[i], &rng);
    }
    for (size_t i = 0; i < count; i++)
        prefetch(&graph->endpoints[*entries[i]]);
    for (size_t i = 0; i < count; i++)
        prefetch_node(graph, neighbours[i] = dynamic_graph_get_opposite(graph, *entries[i]));
    prefetch_lists(graph, neighbours, count);
}

/* Prefetches for dynamic_graph_find_edge on each consecutive pair of `nodes`. */
static void prefetch_adjacency(const DynamicGraph *graph, const uint32_t *nodes, size_t count)
{
    for (size_t i = 0; i < count; i += 2) {
        prefetch(&graph->first_edge_index[MAX(nodes[i], nodes[i + 1])]);
        edge_table_prefetch(&graph->edge_table, nodes[i], nodes[i + 1]);
    }
    for (size_t i = 0; i < count; i += 2) {
        const size_t first_edge = graph->first_edge_index[MAX(nodes[i], nodes[i + 1])];
        prefetch(graph->endpoints + 2 * first_edge);
        prefetch(graph->endpoints + 2 * (first_edge + ARRIVAL_EDGES_MAX) - 1);
    }
}

void prefetch_pairs(const SampleBuffer *buffer, const DynamicGraph *graph)
{
    if (graph->edge_count < MIN_EDGE_COUNT)
        return;
    uint32_t nodes[SAMPLE_BLOCK_SIZE];
    predict_nodes(buffer, graph, nodes);
    prefetch_adjacency(graph, nodes, SAMPLE_BLOCK_SIZE);
    prefetch_lists(graph, nodes, SAMPLE_BLOCK_SIZE);
}

static void prefetch_removals(const DynamicGraph *graph, const uint32_t *half_edges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint32_t u = graph->endpoints[half_edges[i]];
        const uint32_t v = dynamic_graph_get_opposite(graph, half_edges[i]);
        prefetch_node(graph, u);
        prefetch_node(graph, v);
        if (graph->has_incidence)
            prefetch(&graph->incidence.positions[half_edges[i]]);
        if (graph->has_arrival_index) {
            prefetch(&graph->first_edge_index[MAX(u, v)]);
            edge_table_prefetch(&graph->edge_table, u, v);
        }
    }
    for (size_t i = 0; graph->has_incidence && i < 2 * count; i++) {
        const uint32_t half_edge = half_edges[i / 2] ^ i % 2;
        dynamic_graph_prefetch_list(graph, graph->endpoints[half_edge]);
        dynamic_graph_prefetch_entry(graph, half_edge);
    }
}

void prefetch_incident_removals(const SampleBuffer *buffer, const DynamicGraph *graph)
{
    if (graph->edge_count < MIN_EDGE_COUNT)
        return;
    uint32_t nodes[SAMPLE_BLOCK_SIZE], half_edges[SAMPLE_BLOCK_SIZE];
    const uint32_t *entries[SAMPLE_BLOCK_SIZE];
    size_t count = 0;
    predict_nodes(buffer, graph, nodes);
    for (size_t i = 0; i < SAMPLE_BLOCK_SIZE; i++) {
        Rng rng = sample_buffer_get_substream(buffer, i);
        if (graph->degrees[nodes[i]] > 0)
            entries[count++] = predict_entry(graph, nodes[i], &rng);
    }
    for (size_t i = 0; i < count; i++)
        prefetch(&graph->endpoints[half_edges[i] = *entries[i]]);
    prefetch_removals(graph, half_edges, count);
}

void prefetch_trials(const SampleBuffer *buffer, const DynamicGraph *graph, AcceptanceRule rule,
                     bool is_rewiring)
{
    if (graph->edge_count < MIN_EDGE_COUNT)
        return;
    const uint32_t last_half_edge = 2 * graph->edge_count - 1;
    const uint32_t *const degrees = graph->degrees, *const endpoints = graph->endpoints;
    const SampleBlock *block = &buffer->current;
    uint32_t nodes[SAMPLE_BLOCK_SIZE];
    for (size_t i = 0; i < SAMPLE_BLOCK_SIZE; i++)
        prefetch(&degrees[nodes[i] = endpoints[MIN(block->indices[i], last_half_edge)]]);
    if (rule == ACCEPT_BY_DEGREE && !is_rewiring)
        return; /* only the opposite endpoint's degree remains, and its load seldom stalls */

    uint32_t accepted[SAMPLE_BLOCK_SIZE], half_edges[SAMPLE_BLOCK_SIZE] = {};
    size_t count = 0;
    for (uint32_t i = 0; i < SAMPLE_BLOCK_SIZE; i++) {
        accepted[count] = i;
        count += is_accepted(block->acceptance_bits[i], rule == ACCEPT_ALL ? 1 : degrees[nodes[i]]);
    }
    for (size_t i = 0; i < count; i++)
        half_edges[i] = MIN(block->indices[accepted[i]], last_half_edge);
    prefetch_removals(graph, half_edges, count);
    if (!is_rewiring)
        return;

    WeightedSample replacements[SAMPLE_BLOCK_SIZE];
    uint32_t pairs[2 * SAMPLE_BLOCK_SIZE];
    for (size_t i = 0; i < count; i++) {
        replacements[i] = sample_buffer_draw_dependent(buffer, accepted[i]);
        prefetch(endpoints + (replacements[i].index & replacements[i].half_edge_mask));
    }
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = dynamic_graph_get_opposite(graph, half_edges[i]);
        prefetch_node(graph, pairs[2 * i + 1] = predict_node(graph, replacements[i]));
    }
    prefetch_adjacency(graph, pairs, 2 * count);
}
