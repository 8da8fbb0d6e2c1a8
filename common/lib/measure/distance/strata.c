#include "lib/measure/distance/strata.h"

#include "lib/base/bitset.h"
#include "lib/base/parallel.h"
#include "lib/measure/distance/reachability.h"

/* Direction-optimizing multi-source BFS with one-byte sets. Arrays start at node `base`. */
typedef struct {
    const uint64_t *offsets, *in_offsets;
    const uint32_t *neighbours, *in_neighbours; /* successors and predecessors */
    uint32_t base, depth;
    uint8_t *reached, *next; /* by node: a bit for each landmark, before and after this level */
    uint32_t *frontier, *next_frontier;
    uint32_t frontier_size, next_frontier_size;
    uint32_t *farness;
    WorkRange nodes;
} LandmarkSearch;

static void free_search(LandmarkSearch *search)
{
    free(search->reached);
    free(search->next);
    free(search->frontier);
    free(search->next_frontier);
    free(search->farness);
}

static void push_landmarks(LandmarkSearch *search, uint32_t node, uint8_t landmarks)
{
    search->next_frontier[search->next_frontier_size] = node;
    search->next_frontier_size +=
        search->next[node] == search->reached[node] && (landmarks & ~search->next[node]);
    search->next[node] |= landmarks;
}

[[nodiscard]] static bool pull_landmarks(void *context, Error *)
{
    LandmarkSearch *search = context;
    const uint64_t *offsets = search->in_offsets;
    const uint32_t *neighbours = search->in_neighbours;
    const uint8_t *reached = search->reached;
    const uint32_t base = search->base;
    for (uint64_t node, end; work_range_take_chunk(&search->nodes, &node, &end);) {
        for (uint8_t *next = search->next; node < end; node++) {
            uint8_t landmarks = reached[node];
            for (uint64_t e = offsets[node]; e < offsets[node + 1] && landmarks != UINT8_MAX; e++) {
                prefetch(&reached[MAX(neighbours[e + GRAPH_PADDING - 1], base) - base]);
                landmarks |= reached[neighbours[e] - base];
            }
            next[node] = landmarks;
        }
    }
    return true;
}

/* Makes the next frontier current, and returns the sum of its degrees. */
static uint64_t finish_level(LandmarkSearch *search)
{
    uint64_t degree_sum = 0;
    uint32_t *frontier = search->next_frontier;
    FOR_EACH (const uint32_t, node, frontier, search->next_frontier_size) {
        search->farness[*node] +=
            search->depth * count_bits(search->next[*node] ^ search->reached[*node]);
        search->reached[*node] = search->next[*node];
        degree_sum += search->offsets[*node + 1] - search->offsets[*node];
    }
    search->next_frontier = search->frontier;
    search->frontier = frontier;
    search->frontier_size = search->next_frontier_size;
    search->next_frontier_size = 0;
    search->depth++;
    return degree_sum;
}

[[nodiscard]] static bool search_from_landmarks(LandmarkSearch *search, const Adjacency *out,
                                                const Adjacency *in, Component component, Rng *rng,
                                                Error *error)
{
    const size_t size = component.size;
    *search = (LandmarkSearch){.offsets = out->offsets + component.first,
                               .in_offsets = in->offsets + component.first,
                               .neighbours = out->neighbours,
                               .in_neighbours = in->neighbours,
                               .base = component.first};
    TRY(ALLOCATE_ZEROED(search->reached, size, error) &&
        ALLOCATE_ZEROED(search->next, size, error) && ALLOCATE(search->frontier, size + 1, error) &&
        ALLOCATE(search->next_frontier, size + 1, error) &&
        ALLOCATE_ZEROED(search->farness, size, error));
    for (uint32_t i = 0; i < LANDMARK_COUNT; i++)
        push_landmarks(search, (uint32_t)rng_draw_below(rng, size), (uint8_t)(1 << i));
    for (uint64_t degree_sum; (degree_sum = finish_level(search)) > 0;) {
        /* A node changes at most once for each landmark, so at most 64 levels are this large. */
        if (degree_sum > component_sum_degrees(component, out) / 8) {
            search->nodes = (WorkRange){.count = size, .chunk_size = 1 << 14};
            TRY(parallel_run_workers(work_range_count_chunks(&search->nodes), pull_landmarks,
                                     search, error));
            for (uint32_t node = 0; node < size; node++) {
                search->next_frontier[search->next_frontier_size] = node;
                search->next_frontier_size += search->next[node] != search->reached[node];
            }
            continue;
        }
        FOR_EACH (const uint32_t, node, search->frontier, search->frontier_size)
            for (uint64_t e = search->offsets[*node]; e < search->offsets[*node + 1]; e++)
                push_landmarks(search, search->neighbours[e] - search->base,
                               search->reached[*node]);
    }
    return true;
}

/*
 * In a directed graph, the contribution of a source grows with the number of nodes that it reaches
 * and with their directed distances: the root of a tree dominates the mean although it is central.
 */
[[nodiscard]] static bool weight_by_reachable_count(GraphView view, Component component, Rng *rng,
                                                    uint32_t *farness, Error *error)
{
    AUTO_FREE float *counts = nullptr;
    CLEANUP(free_search) LandmarkSearch backward;
    TRY(search_from_landmarks(&backward, view.in, view.out, component, rng, error) &&
        ALLOCATE(counts, component.size, error) &&
        estimate_reachable_counts(view, component, rng, counts, error));
    double mean = 0;
    uint32_t min_farness = UINT32_MAX;
    for (uint32_t node = 0; node < component.size; node++) {
        mean += counts[node] / (double)component.size;
        min_farness = MIN(min_farness, farness[node]);
    }
    for (uint32_t node = 0; node < component.size; node++) {
        const double distance =
            2.0 * LANDMARK_COUNT + (farness[node] - min_farness) + backward.farness[node];
        farness[node] = (uint32_t)fmin(distance * counts[node] / mean, 1 << 24);
    }
    return true;
}

bool ranking_compute(NodeRanking *ranking, Component component, Rng *rng, Error *error)
{
    CLEANUP(free_search) LandmarkSearch search;
    TRY(search_from_landmarks(&search, ranking->view.all, ranking->view.all, component, rng,
                              error));
    uint32_t *farness = search.farness;
    TRY(!graph_view_is_directed(ranking->view) ||
        weight_by_reachable_count(ranking->view, component, rng, farness, error));
    ranking->component = component;
    free(ranking->order);
    TRY(ranking->order = sort_nodes_by_degree(farness, component.size, error));
    ranking->rank_count = 0;
    for (uint32_t i = 0; i < component.size; i++) {
        const uint32_t value = farness[ranking->order[i]];
        TRY(RESERVE(ranking->ranks, ranking->rank_capacity, ranking->rank_count + 2, error));
        if (i == 0 || value != ranking->ranks[ranking->rank_count - 1].farness)
            ranking->ranks[ranking->rank_count++] = (Rank){i, value};
        ranking->order[i] += component.first;
    }
    ranking->ranks[ranking->rank_count] = (Rank){.first = component.size}; /* a sentinel */
    return true;
}

/* Size times range bounds what a sample of these ranks can miss, however rare the extremes. */
static double get_error_bound(const Rank *begin, const Rank *end)
{
    return (double)(end->first - begin->first) * (begin->farness - end[-1].farness);
}

static Stratum create_stratum(const NodeRanking *ranking, const Rank *begin, const Rank *end)
{
    const uint32_t size = end->first - begin->first;
    double mean = 0;
    double mean_square = 0;
    for (const Rank *rank = begin; rank < end; rank++) {
        const double fraction = (double)(rank[1].first - rank->first) / size;
        const double distance = (double)(begin->farness - rank->farness) / LANDMARK_COUNT;
        mean += fraction * distance;
        mean_square += fraction * distance * distance;
    }
    return (Stratum){ranking->order + begin->first, size, mean_square - mean * mean,
                     1 + get_error_bound(begin, end) / size / LANDMARK_COUNT};
}

/* Greedily adds the cut that reduces the sum of the error bounds the most. */
size_t ranking_stratify(const NodeRanking *ranking, size_t max_count, Stratum *strata)
{
    const Rank *bounds[MAX_STRATA + 1] = {ranking->ranks, ranking->ranks + ranking->rank_count};
    size_t count = 1;
    for (; count < MIN(max_count, MIN(ranking->rank_count, MAX_STRATA)); count++) {
        const Rank *best = nullptr;
        double max_gain = 0;
        for (size_t i = 0; i < count; i++) {
            for (const Rank *cut = bounds[i] + 1; cut < bounds[i + 1]; cut++) {
                const double gain = get_error_bound(bounds[i], bounds[i + 1]) -
                                    get_error_bound(bounds[i], cut) -
                                    get_error_bound(cut, bounds[i + 1]);
                best = gain >= max_gain ? cut : best;
                max_gain = MAX(max_gain, gain);
            }
        }
        if (!best)
            break;
        size_t index = count + 1;
        for (; bounds[index - 1] > best; index--)
            bounds[index] = bounds[index - 1];
        bounds[index] = best;
    }
    for (size_t i = 0; i < count; i++)
        strata[i] = create_stratum(ranking, bounds[i], bounds[i + 1]);
    return count;
}

void ranking_free(NodeRanking *ranking)
{
    free(ranking->order);
    free(ranking->ranks);
}
