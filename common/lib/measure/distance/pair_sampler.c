#include "lib/measure/distance/pair_sampler.h"

#include "lib/base/bitset.h"
#include "lib/base/diagnostics.h"
#include "lib/base/parallel.h"

static constexpr uint32_t PREFETCH_DISTANCE = 8;

/* `visited` is a bitset, because random reads of a byte array would miss the cache. */
typedef struct {
    uint64_t *visited;
    uint32_t *queue;
    uint32_t level_begin, count;
    uint64_t frontier_edges; /* the sum of the degrees of queue[level_begin, count) */
} HalfSearch;

typedef struct {
    HalfSearch halves[2];
    uint64_t cost;
} BidirectionalSearch;

static void free_search(BidirectionalSearch *search)
{
    for (size_t i = 0; i < 2; i++) {
        free(search->halves[i].visited);
        free(search->halves[i].queue);
    }
}

static void restart_half_search(HalfSearch *half, const Adjacency *adjacency, uint32_t source)
{
    for (uint32_t i = 0; i < half->count; i++)
        half->visited[half->queue[i] / 64] = 0;
    *half = (HalfSearch){half->visited, half->queue, 0, 1, adjacency_get_degree(adjacency, source)};
    half->queue[0] = source;
    bitset_add(half->visited, source);
}

/* Tests whether `other` has visited a neighbour of the frontier, without the cost of expanding. */
static bool is_adjacent(const HalfSearch *half, const Adjacency *adjacency, const HalfSearch *other)
{
    const uint64_t *offsets = adjacency->offsets;
    for (uint32_t i = half->level_begin; i < half->count; i++) {
        const uint32_t upcoming = half->queue[MIN(i + PREFETCH_DISTANCE, half->count - 1)];
        prefetch(&adjacency->neighbours[offsets[upcoming]]);
        bool has_common_node = false;
        for (uint64_t e = offsets[half->queue[i]]; e < offsets[half->queue[i] + 1]; e++)
            has_common_node |= bitset_contains(other->visited, adjacency->neighbours[e]);
        if (has_common_node)
            return true;
    }
    return false;
}

static void expand_frontier(HalfSearch *half, const Adjacency *adjacency)
{
    const uint32_t level_end = half->count;
    uint32_t count = level_end;
    for (uint32_t i = half->level_begin; i < level_end; i++) {
        for (uint64_t e = adjacency->offsets[half->queue[i]];
             e < adjacency->offsets[half->queue[i] + 1]; e++) {
            const uint32_t node = half->queue[count] = adjacency->neighbours[e];
            count += !bitset_contains(half->visited, node);
            bitset_add(half->visited, node);
        }
    }
    *half = (HalfSearch){half->visited, half->queue, level_end, count, 0};
    for (uint32_t i = level_end; i < count; i++)
        half->frontier_edges += adjacency_get_degree(adjacency, half->queue[i]);
}

/* Returns 0 if there is no path from `u` to `v`. */
static uint32_t find_distance(BidirectionalSearch *search, GraphView view, uint32_t u, uint32_t v)
{
    const Adjacency *const lists[] = {view.out, view.in};
    HalfSearch *halves = search->halves;
    restart_half_search(&halves[0], lists[0], u);
    restart_half_search(&halves[1], lists[1], v);
    for (uint32_t distance = 1;; distance++) {
        const size_t cheaper = halves[1].frontier_edges < halves[0].frontier_edges;
        search->cost += 2 * halves[cheaper].frontier_edges;
        if (halves[cheaper].frontier_edges == 0)
            return 0;
        if (is_adjacent(&halves[cheaper], lists[cheaper], &halves[!cheaper]))
            return distance;
        expand_frontier(&halves[cheaper], lists[cheaper]);
    }
}

typedef struct {
    const NodeRanking *ranking;
    const PairClass *classes;
    uint64_t seed;
    uint64_t end_offsets[MAX_PAIR_CLASSES]; /* of each class among the new pairs */
    WorkRange pairs;
    _Atomic uint64_t cost;
    Progress progress;
} PairJob;

static Edge draw_pair(const PairClass *class, bool is_ordered, Rng rng)
{
    const Stratum *const *strata = class->strata;
    const uint64_t u = rng_draw_below(&rng, strata[0]->size);
    const uint64_t v = strata[0] == strata[1]
                           ? (u + 1 + rng_draw_below(&rng, strata[1]->size - 1)) % strata[1]->size
                           : rng_draw_below(&rng, strata[1]->size);
    return is_ordered && rng_draw_below(&rng, 2) ? (Edge){strata[1]->nodes[v], strata[0]->nodes[u]}
                                                 : (Edge){strata[0]->nodes[u], strata[1]->nodes[v]};
}

[[nodiscard]] static bool search_pairs(void *context, DistanceHistogram *histograms, Error *error)
{
    PairJob *job = context;
    const GraphView view = job->ranking->view;
    CLEANUP(free_search) BidirectionalSearch search = {};
    for (size_t i = 0; i < 2; i++)
        TRY(ALLOCATE_ZEROED(search.halves[i].visited, bitset_count_words(view.all->node_count),
                            error) &&
            ALLOCATE(search.halves[i].queue, (size_t)job->ranking->component.size + 1, error));
    size_t k = 0; /* the class of pair i */
    for (uint64_t begin, end; work_range_take_chunk(&job->pairs, &begin, &end);
         progress_add(&job->progress, end - begin)) {
        for (uint64_t i = begin; i < end; i++) {
            while (i >= job->end_offsets[k])
                k++;
            const uint64_t pair_index = job->classes[k].target_count - (job->end_offsets[k] - i);
            const Rng rng = rng_create_stream(job->seed, pair_index * MAX_PAIR_CLASSES + k);
            const Edge pair = draw_pair(&job->classes[k], graph_view_is_directed(view), rng);
            const uint32_t distance = find_distance(&search, view, pair.u, pair.v);
            TRY(distance == 0 || distance_histogram_add(&histograms[k], distance, 1, error));
            distance_histogram_end_source(&histograms[k], distance, distance > 0);
        }
    }
    job->cost += search.cost;
    return true;
}

bool sample_pair_classes(const NodeRanking *ranking, const PairClass *classes,
                         DistanceHistogram *histograms, size_t count, uint64_t seed, double *cost,
                         Error *error)
{
    PairJob job = {.ranking = ranking, .classes = classes, .seed = seed, .pairs.chunk_size = 8};
    for (size_t i = 0; i < count; i++) {
        job.pairs.count += classes[i].target_count - histograms[i].source_count;
        job.end_offsets[i] = job.pairs.count;
    }
    job.progress = progress_start("sampling pairs", (double)job.pairs.count);
    TRY(distance_histograms_fill(histograms, count, work_range_count_chunks(&job.pairs),
                                 search_pairs, &job, error));
    *cost += (double)job.cost;
    return true;
}
