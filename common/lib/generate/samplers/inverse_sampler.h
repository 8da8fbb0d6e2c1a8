/*
 * Samples an edge (i, j) with weight 1 / (k_i k_j), in constant amortized time for any degrees.
 *
 * Each node has a lower bound on its degree, about half the degree. An edge belongs to a bucket b
 * with 2^b <= bound_i bound_j, so 2^-b bounds its weight: the sampler draws by 2^-b and accepts by
 * the true weight. Increasing degrees keep the bounds valid, and an edge changes bucket when it is
 * rejected. The edges of a node are visited only when its degree falls below its bound. The sampler
 * owns its arrays, borrows the graph, and fails only if memory runs out.
 */
#pragma once

#include "lib/base/rng.h"
#include "lib/generate/samplers/target_set.h"
#include "lib/graph/dynamic_graph.h"

static constexpr uint32_t INVERSE_BUCKET_COUNT = 64;

typedef struct {
    uint32_t *edges;
    size_t count, capacity;
} EdgeBucket;

typedef struct {
    uint32_t bucket, position;
} EdgeLocation;

/* To initialize, set `graph`, which must have the incidence index, and zero the other fields. */
typedef struct {
    DynamicGraph *graph;
    uint32_t *bounds; /* by node */
    size_t bound_count, bound_capacity;
    EdgeLocation *locations; /* by edge */
    size_t location_capacity;
    uint32_t edge_count; /* edges with higher indices are inserted by the next call */
    EdgeBucket buckets[INVERSE_BUCKET_COUNT];
    double weights[INVERSE_BUCKET_COUNT];
    size_t bucket_count;
} InverseSampler;

/* Requires an edge. Each node in `pending` has one more edge than the graph shows. */
[[nodiscard]] bool inverse_sampler_draw(InverseSampler *sampler, Rng *rng, const TargetSet *pending,
                                        uint32_t *edge, Error *error);

/* Must be called instead of dynamic_graph_remove_edge. Added edges are detected automatically. */
[[nodiscard]] bool inverse_sampler_remove(InverseSampler *sampler, uint32_t edge, Error *error);

void inverse_sampler_free(InverseSampler *sampler);
