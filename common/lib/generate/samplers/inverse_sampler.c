#include "lib/generate/samplers/inverse_sampler.h"

/* Trials are made in groups, so that their cache misses overlap. */
static constexpr size_t GROUP_SIZE = 6;

static void update_weight(InverseSampler *sampler, uint32_t bucket)
{
    const uint64_t min_product = UINT64_C(1) << bucket % INVERSE_BUCKET_COUNT;
    sampler->weights[bucket] = (double)sampler->buckets[bucket].count / (double)min_product;
}

/* Raises the bounds of both endpoints of `edge` to half their degrees, and returns its bucket. */
static uint32_t select_bucket(InverseSampler *sampler, uint32_t edge)
{
    uint64_t product = 1;
    for (uint32_t half_edge = 2 * edge; half_edge < 2 * edge + 2; half_edge++) {
        const uint32_t node = sampler->graph->endpoints[half_edge];
        sampler->bounds[node] = MAX(sampler->bounds[node], (sampler->graph->degrees[node] + 1) / 2);
        product *= sampler->bounds[node];
    }
    return get_bit_width(product / 2);
}

[[nodiscard]] static bool insert_edge(InverseSampler *sampler, uint32_t edge, uint32_t index,
                                      Error *error)
{
    EdgeBucket *bucket = &sampler->buckets[index];
    TRY(RESERVE(bucket->edges, bucket->capacity, bucket->count + 1, error));
    sampler->locations[edge] = (EdgeLocation){index, (uint32_t)bucket->count};
    bucket->edges[bucket->count++] = edge;
    sampler->bucket_count = MAX(sampler->bucket_count, index + 1);
    update_weight(sampler, index);
    return true;
}

static void erase_edge(InverseSampler *sampler, uint32_t edge)
{
    const EdgeLocation location = sampler->locations[edge];
    EdgeBucket *bucket = &sampler->buckets[location.bucket];
    const uint32_t last = bucket->edges[--bucket->count];
    bucket->edges[location.position] = last;
    sampler->locations[last].position = location.position;
    update_weight(sampler, location.bucket);
}

[[nodiscard]] static bool rebucket_edge(InverseSampler *sampler, uint32_t edge, Error *error)
{
    const uint32_t bucket = select_bucket(sampler, edge);
    if (bucket == sampler->locations[edge].bucket)
        return true;
    erase_edge(sampler, edge);
    return insert_edge(sampler, edge, bucket, error);
}

[[nodiscard]] static bool insert_new_edges(InverseSampler *sampler, Error *error)
{
    const DynamicGraph *graph = sampler->graph;
    TRY(RESERVE(sampler->bounds, sampler->bound_capacity, graph->node_count, error));
    TRY(RESERVE(sampler->locations, sampler->location_capacity, graph->edge_count, error));
    while (sampler->bound_count < graph->node_count)
        sampler->bounds[sampler->bound_count++] = 0;
    for (uint32_t edge = sampler->edge_count; edge < graph->edge_count; edge++)
        TRY(insert_edge(sampler, edge, select_bucket(sampler, edge), error));
    sampler->edge_count = graph->edge_count;
    return true;
}

bool inverse_sampler_draw(InverseSampler *sampler, Rng *rng, const TargetSet *pending,
                          uint32_t *edge, Error *error)
{
    TRY(insert_new_edges(sampler, error));
    const DynamicGraph *graph = sampler->graph;
    for (;;) {
        const uint32_t *entries[GROUP_SIZE];
        size_t edges[GROUP_SIZE], buckets[GROUP_SIZE];
        for (size_t i = 0; i < GROUP_SIZE; i++) {
            buckets[i] = rng_draw_weighted(rng, sampler->weights, sampler->bucket_count);
            const EdgeBucket *bucket = &sampler->buckets[buckets[i]];
            prefetch(entries[i] = &bucket->edges[rng_draw_below(rng, bucket->count)]);
        }
        for (size_t i = 0; i < GROUP_SIZE; i++) {
            edges[i] = *entries[i];
            prefetch(&graph->endpoints[2 * edges[i]]);
            prefetch(&sampler->locations[edges[i]]);
            prefetch(&graph->incidence.positions[2 * edges[i]]);
        }
        for (size_t i = 0; i < 2 * GROUP_SIZE; i++) {
            const uint32_t node = graph->endpoints[2 * edges[i / 2] + i % 2];
            prefetch(&graph->degrees[node]);
            prefetch(&graph->incidence.blocks[node]);
            prefetch(&sampler->bounds[node]);
        }
        for (size_t i = 0; i < GROUP_SIZE; i++) {
            const uint32_t u = graph->endpoints[2 * edges[i]],
                           v = graph->endpoints[2 * edges[i] + 1];
            const uint64_t product =
                (uint64_t)(graph->degrees[u] + target_set_contains(pending, u)) *
                (graph->degrees[v] + target_set_contains(pending, v));
            *edge = (uint32_t)edges[i];
            if (rng_draw_below(rng, product) >> buckets[i] == 0)
                return true;
            TRY(rebucket_edge(sampler, *edge, error));
        }
    }
}

/* Restores the invariant bounds[node] <= degrees[node]. */
[[nodiscard]] static bool repair_bound(InverseSampler *sampler, uint32_t node, Error *error)
{
    const DynamicGraph *graph = sampler->graph;
    if (sampler->bounds[node] <= graph->degrees[node])
        return true;
    sampler->bounds[node] = (graph->degrees[node] + 1) / 2;
    for (uint32_t i = 0; i < graph->degrees[node]; i++)
        TRY(rebucket_edge(sampler, dynamic_graph_get_half_edge(graph, node, i) / 2, error));
    return true;
}

bool inverse_sampler_remove(InverseSampler *sampler, uint32_t edge, Error *error)
{
    TRY(insert_new_edges(sampler, error));
    const uint32_t u = sampler->graph->endpoints[2 * (size_t)edge];
    const uint32_t v = sampler->graph->endpoints[2 * (size_t)edge + 1];
    dynamic_graph_prefetch_list(sampler->graph, u);
    dynamic_graph_prefetch_list(sampler->graph, v);
    erase_edge(sampler, edge);
    const uint32_t last = --sampler->edge_count;
    if (last != edge) { /* the graph gives the last edge the index of the removed edge */
        const EdgeLocation location = sampler->locations[edge] = sampler->locations[last];
        sampler->buckets[location.bucket].edges[location.position] = edge;
    }
    dynamic_graph_remove_edge(sampler->graph, edge);
    return repair_bound(sampler, u, error) && repair_bound(sampler, v, error);
}

void inverse_sampler_free(InverseSampler *sampler)
{
    for (size_t i = 0; i < INVERSE_BUCKET_COUNT; i++)
        free(sampler->buckets[i].edges);
    free(sampler->bounds);
    free(sampler->locations);
}
