/*
 * The RNG look-ahead buffer. It draws samples with SIMD one block before their use, so that the
 * memory they select can be prefetched. The graph changes in the meantime, so samples come from
 * slightly larger ranges and those outside the graph are rejected; the rest are exact as long as
 * the graph fits the ranges. A SampleBuffer owns no heap memory, and nothing here fails.
 */
#pragma once

#include "lib/generate/samplers/lookahead.h"
#include "lib/generate/samplers/mixture.h"

static constexpr size_t SAMPLE_BLOCK_SIZE = 128;

/* One sample from a Mixture. The mask replaces an unpredictable branch. */
typedef struct {
    uint32_t index;          /* a half-edge or a node; UINT32_MAX if rejected for modulo bias */
    uint32_t half_edge_mask; /* all ones for a half-edge, zero for a node */
} WeightedSample;

typedef struct {
    uint32_t size;
    uint32_t threshold; /* 2^64 mod size: the rejection threshold (Lemire 2019) */
} SampleRange;

typedef struct {
    SampleRange half_edges, nodes;
    uint64_t half_edge_probability; /* in units of 2^-53 */
} SampleSpace;

typedef struct {
    SampleSpace space;
    uint32_t indices[SAMPLE_BLOCK_SIZE];
    union {
        uint32_t half_edge_masks[SAMPLE_BLOCK_SIZE]; /* for weighted samples */
        uint64_t acceptance_bits[SAMPLE_BLOCK_SIZE]; /* for trials; see is_accepted */
    };
} SampleBlock;

/* Reading a sample of `current` prefetches the endpoint for the same position of `next`. */
typedef struct {
    Rng rng, substreams;
    size_t position; /* of the first unused sample in `current` */
    SampleBlock current, next;
} SampleBuffer;

/* The buffer starts exhausted. */
void sample_buffer_init(SampleBuffer *buffer, Rng *parent);

/* Refills with weighted samples. A negative Mixture.node_weight counts as 0. */
void sample_buffer_fill_weighted(SampleBuffer *buffer, const Mixture *mixture);

/* Refills with rejection trials: a uniform half-edge and 64 random bits each. */
void sample_buffer_fill_trials(SampleBuffer *buffer, const Mixture *mixture);

static inline bool sample_buffer_is_exhausted(const SampleBuffer *buffer, uint64_t half_edge_count,
                                              uint32_t node_count)
{
    return UNLIKELY(buffer->position == SAMPLE_BLOCK_SIZE ||
                    half_edge_count > buffer->current.space.half_edges.size ||
                    node_count > buffer->current.space.nodes.size);
}

static inline WeightedSample sample_buffer_peek(const SampleBuffer *buffer, size_t i)
{
    return (WeightedSample){buffer->current.indices[i], buffer->current.half_edge_masks[i]};
}

ALWAYS_INLINE WeightedSample sample_buffer_read(const SampleBuffer *buffer, size_t i,
                                                const uint32_t *endpoints)
{
    prefetch(endpoints + (buffer->next.indices[i] & buffer->next.half_edge_masks[i]));
    return sample_buffer_peek(buffer, i);
}

/* Returns the RNG for the draws that depend on sample `i`, which can be predicted too. */
static inline Rng sample_buffer_get_substream(const SampleBuffer *buffer, size_t i)
{
    return lookahead_skip(buffer->substreams, (uint64_t)i << 32);
}

/* Returns the first weighted sample of substream `i`. */
WeightedSample sample_buffer_draw_dependent(const SampleBuffer *buffer, size_t i);

/* False if `sample` is rejected or is one of the mixture's extra half-edges. */
static inline bool sample_is_stored(WeightedSample sample, uint32_t stored_count,
                                    uint32_t node_count)
{
    return sample.index < node_count + ((stored_count - node_count) & sample.half_edge_mask);
}

static inline uint32_t sample_get_node(WeightedSample sample, const uint32_t *endpoints)
{
    const uint32_t mask = sample.half_edge_mask;
    return (endpoints[sample.index & mask] & mask) | (sample.index & ~mask);
}

/* True with probability 1 / `denominator` if `bits` is uniform. */
static inline bool is_accepted(uint64_t bits, uint64_t denominator)
{
    return !ckd_mul(&bits, bits, denominator);
}
