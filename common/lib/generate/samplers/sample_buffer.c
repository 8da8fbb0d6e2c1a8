#include "lib/generate/samplers/sample_buffer.h"

#include "lib/base/simd.h"

void sample_buffer_init(SampleBuffer *buffer, Rng *parent)
{
    buffer->rng = rng_split(parent);
    buffer->position = SAMPLE_BLOCK_SIZE;
    buffer->next.space = (SampleSpace){};
}

/* The margin covers the typical growth during one block, and causes few rejections at any size. */
static SampleRange create_range(uint64_t size)
{
    const uint64_t margin = MIN(size + 8, 5 * SAMPLE_BLOCK_SIZE + size / 1024);
    const uint64_t range = MIN(size + margin, UINT32_MAX);
    return (SampleRange){(uint32_t)range, (uint32_t)(-range % range)};
}

static SampleSpace create_space(const Mixture *mixture)
{
    SampleSpace space = {create_range(mixture_count_half_edges(mixture)),
                         create_range(mixture->node_count), UINT64_C(1) << 53};
    const double by_degree = mixture->degree_weight * space.half_edges.size;
    const double uniform = mixture->node_weight * space.nodes.size;
    if (uniform > 0)
        space.half_edge_probability = (uint64_t)(by_degree / (by_degree + uniform) * 0x1p53);
    return space;
}

/* Computes rng_scale_bits from 32-bit halves, because vector units have no wider product. */
ALWAYS_INLINE uint32_t scale_bits(uint64_t bits, SampleRange range)
{
    const uint64_t low = (uint64_t)(uint32_t)bits * range.size;
    const uint64_t high = (bits >> 32) * range.size + (low >> 32);
    return (high << 32 | (uint32_t)low) < range.threshold ? UINT32_MAX : (uint32_t)(high >> 32);
}

ALWAYS_INLINE WeightedSample draw_sample(SampleSpace space, Rng *rng)
{
    const uint32_t mask =
        -(uint32_t)((int64_t)(rng_next(rng) >> 11) < (int64_t)space.half_edge_probability);
    SampleRange range = space.nodes;
    range.size += (space.half_edges.size - range.size) & mask;
    range.threshold += (space.half_edges.threshold - range.threshold) & mask;
    return (WeightedSample){scale_bits(rng_next(rng), range), mask};
}

ALWAYS_INLINE void draw_samples_kernel(SampleBuffer *buffer)
{
    Rng rng = buffer->rng;
    const SampleSpace space = buffer->next.space;
    for (size_t i = 0; i < SAMPLE_BLOCK_SIZE; i++) {
        const WeightedSample sample = draw_sample(space, &rng);
        buffer->next.indices[i] = sample.index;
        buffer->next.half_edge_masks[i] = sample.half_edge_mask;
    }
    buffer->rng = rng;
}
SIMD_DISPATCH(draw_samples, SampleBuffer)

ALWAYS_INLINE void draw_trials_kernel(SampleBuffer *buffer)
{
    Rng rng = buffer->rng;
    const SampleRange range = buffer->next.space.half_edges;
    for (size_t i = 0; i < SAMPLE_BLOCK_SIZE; i++) {
        buffer->next.indices[i] = scale_bits(rng_next(&rng), range);
        buffer->next.acceptance_bits[i] = rng_next(&rng);
    }
    buffer->rng = rng;
}
SIMD_DISPATCH(draw_trials, SampleBuffer)

static void advance_block(SampleBuffer *buffer, const Mixture *mixture,
                          void (*draw_block)(SampleBuffer *))
{
    const SampleSpace space = create_space(mixture);
    if (mixture_count_half_edges(mixture) > buffer->next.space.half_edges.size ||
        mixture->node_count > buffer->next.space.nodes.size) {
        buffer->next.space = space; /* the graph has outgrown the pending block */
        draw_block(buffer);
    }
    buffer->current = buffer->next;
    buffer->next.space = space;
    draw_block(buffer);
    buffer->substreams = rng_split(&buffer->rng);
    buffer->position = 0;
}

void sample_buffer_fill_weighted(SampleBuffer *buffer, const Mixture *mixture)
{
    advance_block(buffer, mixture, draw_samples);
}

void sample_buffer_fill_trials(SampleBuffer *buffer, const Mixture *mixture)
{
    advance_block(buffer, mixture, draw_trials);
}

WeightedSample sample_buffer_draw_dependent(const SampleBuffer *buffer, size_t i)
{
    Rng substream = sample_buffer_get_substream(buffer, i);
    return draw_sample(buffer->current.space, &substream);
}
