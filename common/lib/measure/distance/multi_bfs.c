#include "lib/measure/distance/multi_bfs.h"

#include "lib/base/bitset.h"
#include "lib/base/simd.h"

static constexpr size_t WORDS_PER_SET = MULTI_BFS_WIDTH / 64;
static constexpr uint64_t PUSH_COST = 2;      /* per edge, relative to a pull */
static constexpr uint32_t CHECK_INTERVAL = 4; /* groups of four neighbours between early exits */
static constexpr uint32_t GROUP_SIZE = 4;     /* nodes of equal degree that pull in one loop */
static constexpr uint64_t MAX_GROUP_DEGREE = 24;
static constexpr uint32_t BLOCK_SIZE = 64; /* nodes whose sets are counted while in the cache */
static constexpr uint32_t MAX_STALE_LEVELS = 3;

typedef uint64_t FullVector __attribute__((vector_size(MULTI_BFS_WIDTH / 8)));
typedef uint64_t HalfVector __attribute__((vector_size(MULTI_BFS_WIDTH / 16)));

/* Without 512-bit registers, compilers generate much better code for two explicit halves. */
struct SourceSet {
    union {
        FullVector full;
        HalfVector half[2];
        uint64_t word[WORDS_PER_SET];
    };
};

ALWAYS_INLINE void merge_set(SourceSet *set, const SourceSet *other, SimdLevel level)
{
    if (level == SIMD_AVX512) {
        set->full |= other->full;
    } else {
        set->half[0] |= other->half[0];
        set->half[1] |= other->half[1];
    }
}

ALWAYS_INLINE void copy_set(SourceSet *set, const SourceSet *other, SimdLevel level)
{
    if (level == SIMD_AVX512) {
        set->full = other->full;
    } else {
        set->half[0] = other->half[0];
        set->half[1] = other->half[1];
    }
}

ALWAYS_INLINE uint32_t count_sources(const SourceSet *set)
{
    uint32_t size = 0;
    for (size_t i = 0; i < WORDS_PER_SET; i++)
        size += count_bits(set->word[i]);
    return size;
}

ALWAYS_INLINE bool is_equal_set(const SourceSet *a, const SourceSet *b)
{
    const HalfVector difference = (a->half[0] ^ b->half[0]) | (a->half[1] ^ b->half[1]);
    return (difference[0] | difference[1] | difference[2] | difference[3]) == 0;
}

/* The state of one search. Per-node arrays are indexed by node ID minus `base`. */
typedef struct {
    SourceSet all_sources;
    MultiBfs buffers;
    const uint64_t *offsets, *in_offsets;
    const uint32_t *neighbours, *in_neighbours; /* successors and predecessors */
    uint32_t base, node_count, source_count;
    bool needs_gains; /* `gains` must be filled in for every level */
    /* All nodes count as incomplete until they are first listed. */
    uint32_t frontier_size, incomplete_count;
    uint64_t frontier_edges, incomplete_edges;
    uint32_t stale_levels;               /* since the set sizes and both lists were last updated */
    uint64_t pair_count, recorded_count; /* the sum of the set sizes: actual, and in set_sizes */
} Search;

/* Records the `size` of the set of `node`. It is branch-free, because gains are unpredictable. */
ALWAYS_INLINE void record_size(Search *search, uint32_t node, uint32_t size)
{
    const uint32_t gain = size - search->buffers.set_sizes[node];
    search->buffers.set_sizes[node] = (uint16_t)size;
    search->buffers.frontier[search->frontier_size] = node;
    search->buffers.gains[search->frontier_size] = (uint16_t)gain;
    search->frontier_size += gain > 0;
    search->recorded_count += gain;
}

ALWAYS_INLINE void record_node(Search *search, uint32_t node)
{
    const uint32_t size = count_sources(&search->buffers.reached[node]);
    record_size(search, node, size);
    search->buffers.incomplete[search->incomplete_count] = node;
    search->incomplete_count +=
        (size < search->source_count) & (search->in_offsets[node + 1] > search->in_offsets[node]);
}

/* Exact for a short list of `nodes`, and sampled for a long one. */
static uint64_t estimate_degree_sum(const uint64_t *offsets, const uint32_t *nodes, uint32_t count)
{
    const uint32_t stride = count / 256 + 1;
    uint64_t sum = 0;
    for (uint32_t i = stride / 2; i < count; i += stride)
        sum += offsets[nodes[i] + 1] - offsets[nodes[i]];
    return sum * stride;
}

ALWAYS_INLINE void finish_level(Search *search, bool has_new_incomplete_list)
{
    search->pair_count = search->recorded_count;
    search->stale_levels = 0;
    search->frontier_edges =
        estimate_degree_sum(search->offsets, search->buffers.frontier, search->frontier_size);
    if (has_new_incomplete_list)
        search->incomplete_edges = estimate_degree_sum(
            search->in_offsets, search->buffers.incomplete, search->incomplete_count);
}

ALWAYS_INLINE void record_all_kernel(Search *shared)
{
    Search search = *shared;
    search.frontier_size = search.incomplete_count = 0;
    for (uint32_t node = 0; node < search.node_count; node++)
        record_node(&search, node);
    finish_level(&search, true);
    *shared = search;
}
SIMD_DISPATCH(record_all, Search)

/* If `lists_targets`, fills buffers.touched and returns its length. */
ALWAYS_INLINE uint32_t push_sets(const Search *search, bool lists_targets, SimdLevel level)
{
    const MultiBfs buffers = search->buffers;
    const uint32_t *neighbours = search->neighbours;
    const uint32_t base = search->base;
    const uint32_t frontier_size = search->frontier_size;
    uint32_t touched_count = 0;
    for (uint32_t i = 0; i < frontier_size; i++)
        copy_set(&buffers.scratch[i], &buffers.reached[buffers.frontier[i]], level);
    for (uint32_t i = 0; i < frontier_size; i++) {
        SourceSet set;
        copy_set(&set, &buffers.scratch[i], level);
        const uint64_t end = search->offsets[buffers.frontier[i] + 1];
        for (uint64_t e = search->offsets[buffers.frontier[i]]; e < end; e++) {
            const uint32_t node = neighbours[e] - base;
            merge_set(&buffers.reached[node], &set, level);
            if (lists_targets) {
                buffers.touched[touched_count] = node;
                touched_count += !buffers.is_touched[node];
                buffers.is_touched[node] = 1;
            }
        }
    }
    return touched_count;
}

ALWAYS_INLINE void push_kernel(Search *shared, SimdLevel level)
{
    Search search = *shared;
    const MultiBfs buffers = search.buffers;
    if (search.frontier_edges >= search.node_count / 2) {
        push_sets(&search, false, level);
        record_all(shared);
        return;
    }
    const uint32_t touched_count = push_sets(&search, true, level);
    search.frontier_size = 0;
    for (uint32_t i = 0; i < touched_count; i++) {
        buffers.is_touched[buffers.touched[i]] = 0;
        record_size(&search, buffers.touched[i],
                    count_sources(&buffers.reached[buffers.touched[i]]));
    }
    finish_level(&search, false);
    *shared = search;
}
SIMD_DISPATCH_WITH_LEVEL(push, Search)

/* Exits once the set is complete, which for a hub is usually long before its last neighbour. */
ALWAYS_INLINE void pull_node(const Search *search, uint32_t node, SourceSet *result,
                             SimdLevel level)
{
    const SourceSet *reached = search->buffers.reached;
    const uint32_t base = search->base;
    const uint32_t *neighbour = search->in_neighbours + search->in_offsets[node];
    const uint32_t *end = search->in_neighbours + search->in_offsets[node + 1];
    SourceSet set;
    copy_set(&set, &reached[node], level);
    for (uint32_t group_count = 1; end - neighbour >= 4; neighbour += 4, group_count++) {
        for (size_t i = 0; i < 4; i++)
            merge_set(&set, &reached[neighbour[i] - base], level);
        if (group_count % CHECK_INTERVAL == 0 && is_equal_set(&set, &search->all_sources))
            end = neighbour + 4;
    }
    for (; neighbour < end; neighbour++)
        merge_set(&set, &reached[*neighbour - base], level);
    copy_set(result, &set, level);
}

/* Nodes are sorted by degree, so most can share a loop. Returns false if the degrees differ. */
ALWAYS_INLINE bool try_pull_group(const Search *search, uint32_t base, uint32_t node,
                                  SimdLevel level)
{
    const uint64_t *offsets = search->in_offsets + node;
    const uint64_t degree = offsets[1] - offsets[0];
    if (search->node_count - node < GROUP_SIZE || degree > MAX_GROUP_DEGREE)
        return false;
    for (size_t i = 2; i <= GROUP_SIZE; i++)
        if (offsets[i] != offsets[0] + i * degree)
            return false;
    const SourceSet *reached = search->buffers.reached;
    const uint32_t *neighbours = search->in_neighbours + offsets[0];
    SourceSet sets[GROUP_SIZE];
    for (size_t i = 0; i < GROUP_SIZE; i++)
        copy_set(&sets[i], &reached[node + i], level);
    for (const uint32_t *end = neighbours + degree; neighbours < end; neighbours++)
        for (size_t i = 0; i < GROUP_SIZE; i++)
            merge_set(&sets[i], &reached[neighbours[i * degree] - base], level);
    for (size_t i = 0; i < GROUP_SIZE; i++)
        copy_set(&search->buffers.scratch[node + i], &sets[i], level);
    return true;
}

/* The middle levels dominate the run time, so they compute only the sum of the set sizes. */
ALWAYS_INLINE void pull_all_kernel(Search *shared, SimdLevel level)
{
    const Search search = *shared;
    uint64_t pair_count = 0;
    for (uint32_t node = 0; node < search.node_count;) {
        const uint32_t block_begin = node;
        while (node < search.node_count && node - block_begin < BLOCK_SIZE) {
            if (search.base == 0 ? try_pull_group(&search, 0, node, level)
                                 : try_pull_group(&search, search.base, node, level)) {
                node += GROUP_SIZE;
            } else {
                pull_node(&search, node, &search.buffers.scratch[node], level);
                node++;
            }
        }
        const uint64_t *words = (const uint64_t *)(search.buffers.scratch + block_begin);
        const size_t word_count = search.needs_gains ? 0 : (node - block_begin) * WORDS_PER_SET;
        for (size_t i = 0; i < word_count; i++)
            pair_count += (uint64_t)__builtin_popcountll(words[i]);
    }
    shared->buffers.reached = search.buffers.scratch;
    shared->buffers.scratch = search.buffers.reached;
    shared->pair_count = pair_count;
    shared->stale_levels++;
}
SIMD_DISPATCH_WITH_LEVEL(pull_all, Search)

ALWAYS_INLINE void pull_incomplete_kernel(Search *shared, SimdLevel level)
{
    Search search = *shared;
    const MultiBfs buffers = search.buffers;
    const uint32_t count = search.incomplete_count;
    for (uint32_t i = 0; i < count; i++)
        pull_node(&search, buffers.incomplete[i], &buffers.scratch[i], level);
    search.frontier_size = search.incomplete_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        copy_set(&buffers.reached[buffers.incomplete[i]], &buffers.scratch[i], level);
        record_node(&search, buffers.incomplete[i]);
    }
    finish_level(&search, true);
    *shared = search;
}
SIMD_DISPATCH_WITH_LEVEL(pull_incomplete, Search)

static void expand_level(Search *search, uint64_t max_pair_count)
{
    if (search->stale_levels == 0 &&
        PUSH_COST * search->frontier_edges < search->incomplete_edges) {
        push(search);
    } else if (search->incomplete_count <= search->node_count / 2) {
        pull_incomplete(search);
    } else {
        const uint64_t previous_count = search->pair_count;
        pull_all(search);
        const uint64_t missing = max_pair_count - search->pair_count;
        const bool is_frontier_small = MIN(missing, (search->pair_count - previous_count) / 8) <
                                       2 * (uint64_t)search->node_count;
        if (search->needs_gains ||
            (missing > 0 && (is_frontier_small || search->stale_levels > MAX_STALE_LEVELS)))
            record_all(search);
    }
}

typedef struct {
    uint64_t distance_sum, reached_count;
} SourceSums;

/* Counts the nodes at `distance` from each source in bit-sliced counters; planes[i] holds bit i. */
[[nodiscard]] static bool count_by_source(Search *search, uint32_t distance, SourceSums *sums,
                                          const uint8_t *strata, DistanceHistogram *histograms,
                                          Error *error)
{
    const MultiBfs *buffers = &search->buffers;
    SourceSet planes[32];
    const uint32_t plane_count = get_bit_width(search->frontier_size);
    memset(planes, 0, plane_count * sizeof *planes);
    for (uint32_t i = 0; i < search->frontier_size; i++) {
        const uint32_t node = buffers->frontier[i];
        for (size_t w = 0; w < WORDS_PER_SET; w++) {
            uint64_t carry = buffers->reached[node].word[w] ^ buffers->counted[node].word[w];
            for (SourceSet *plane = planes; carry; plane++) {
                plane->word[w] ^= carry;
                carry &= ~plane->word[w];
            }
        }
        buffers->counted[node] = buffers->reached[node];
    }
    for (uint32_t source = 0; source < search->source_count && distance > 0; source++) {
        uint64_t node_count = 0;
        for (uint32_t plane = 0; plane < plane_count; plane++)
            node_count |= (uint64_t)bitset_contains(planes[plane].word, source) << plane;
        sums[source].distance_sum += node_count * distance;
        sums[source].reached_count += node_count;
        TRY(distance_histogram_add(&histograms[strata[source]], distance, node_count, error));
    }
    return true;
}

[[nodiscard]] static bool reset_buffers(MultiBfs *buffers, size_t node_count, bool by_source,
                                        Error *error)
{
    if (node_count > buffers->capacity) {
        multi_bfs_free(buffers);
        TRY(ALLOCATE(buffers->reached, node_count, error) &&
            ALLOCATE(buffers->scratch, node_count, error) &&
            ALLOCATE(buffers->set_sizes, node_count, error) &&
            ALLOCATE(buffers->frontier, node_count + 1, error) &&
            ALLOCATE(buffers->gains, node_count + 1, error) &&
            ALLOCATE(buffers->incomplete, node_count + 1, error) &&
            ALLOCATE(buffers->touched, node_count + 1, error) &&
            ALLOCATE_ZEROED(buffers->is_touched, node_count, error));
        buffers->capacity = node_count;
    }
    TRY(!by_source || buffers->counted || ALLOCATE(buffers->counted, buffers->capacity, error));
    memset(buffers->reached, 0, node_count * sizeof *buffers->reached);
    memset(buffers->set_sizes, 0, node_count * sizeof *buffers->set_sizes);
    if (by_source)
        memset(buffers->counted, 0, node_count * sizeof *buffers->counted);
    return true;
}

bool multi_bfs_run(MultiBfs *buffers, GraphView view, Component component, const uint32_t *sources,
                   uint32_t source_count, const uint8_t *strata, DistanceHistogram *histograms,
                   Error *error)
{
    const bool by_source = strata != nullptr;
    TRY(reset_buffers(buffers, component.size, by_source, error));
    Search search = {.buffers = *buffers,
                     .offsets = view.out->offsets + component.first,
                     .in_offsets = view.in->offsets + component.first,
                     .neighbours = view.out->neighbours,
                     .in_neighbours = view.in->neighbours,
                     .base = component.first,
                     .node_count = component.size,
                     .source_count = source_count,
                     .needs_gains = by_source || histograms->by_node,
                     .incomplete_count = component.size,
                     .incomplete_edges = component_sum_degrees(component, view.out)};
    SourceSums sums[MULTI_BFS_WIDTH];
    for (uint32_t i = 0; i < source_count; i++) {
        sums[i] = (SourceSums){};
        bitset_add(search.all_sources.word, i);
        bitset_add(buffers->reached[sources[i] - search.base].word, i);
        record_size(&search, sources[i] - search.base, 1);
    }
    finish_level(&search, false);
    TRY(!by_source || count_by_source(&search, 0, sums, strata, histograms, error));
    const uint64_t max_pair_count = (uint64_t)source_count * component.size;
    for (uint32_t distance = 1; search.pair_count < max_pair_count; distance++) {
        const uint64_t previous_count = search.pair_count;
        expand_level(&search, max_pair_count);
        if (search.pair_count == previous_count)
            break;
        TRY(by_source ? count_by_source(&search, distance, sums, strata, histograms, error)
                      : distance_histogram_add(histograms, distance,
                                               search.pair_count - previous_count, error));
        for (uint32_t i = 0; histograms->by_node && i < search.frontier_size; i++)
            node_distances_add(&histograms->by_node[search.base + buffers->frontier[i]], distance,
                               buffers->gains[i]);
    }
    for (uint32_t i = 0; i < source_count; i++)
        distance_histogram_end_source(&histograms[by_source ? strata[i] : 0], sums[i].distance_sum,
                                      sums[i].reached_count);
    return true;
}

void multi_bfs_free(MultiBfs *buffers)
{
    free(buffers->reached);
    free(buffers->scratch);
    free(buffers->counted);
    free(buffers->set_sizes);
    free(buffers->frontier);
    free(buffers->gains);
    free(buffers->incomplete);
    free(buffers->touched);
    free(buffers->is_touched);
    *buffers = (MultiBfs){};
}
