#include "lib/measure/distance/reachability.h"

#include "lib/base/bitset.h"
#include "lib/base/parallel.h"

static constexpr uint64_t ROUND_COUNT = 8;

typedef struct {
    const Adjacency *in;
    Component component;
    uint64_t seed;
    _Atomic uint64_t *rank_sums;
    WorkRange rounds;
} ReachJob;

/* Draws a random order, and adds to each node the rank of the first node that it reaches. */
static void add_min_ranks(const ReachJob *job, Rng rng, uint32_t *order, uint32_t *queue,
                          uint64_t *visited)
{
    const Adjacency *in = job->in;
    const uint32_t base = job->component.first;
    const uint32_t size = job->component.size;
    memset(visited, 0, bitset_count_words(size) * sizeof *visited);
    for (uint32_t node = 0; node < size; node++)
        order[node] = node;
    for (uint32_t rank = 0, count = 0, next = 0; count < size; rank++) {
        uint32_t *drawn = &order[rank + rng_draw_below(&rng, size - rank)];
        const uint32_t target = queue[count] = *drawn;
        *drawn = order[rank];
        count += !bitset_contains(visited, target);
        for (bitset_add(visited, target); next < count; next++) {
            job->rank_sums[queue[next]] += rank + 1;
            for (uint64_t e = in->offsets[base + queue[next]];
                 e < in->offsets[base + queue[next] + 1]; e++) {
                const uint32_t source = queue[count] = in->neighbours[e] - base;
                count += !bitset_contains(visited, source);
                bitset_add(visited, source);
            }
        }
    }
}

[[nodiscard]] static bool run_worker(void *context, Error *error)
{
    ReachJob *job = context;
    const size_t size = job->component.size;
    AUTO_FREE uint32_t *order = nullptr;
    AUTO_FREE uint32_t *queue = nullptr;
    AUTO_FREE uint64_t *visited = nullptr;
    TRY(ALLOCATE(order, size, error) && ALLOCATE(queue, size + 1, error) &&
        ALLOCATE(visited, bitset_count_words(size), error));
    for (uint64_t round, end; work_range_take_chunk(&job->rounds, &round, &end);)
        add_min_ranks(job, rng_create_stream(job->seed, round), order, queue, visited);
    return true;
}

bool estimate_reachable_counts(GraphView view, Component component, Rng *rng, float *counts,
                               Error *error)
{
    AUTO_FREE _Atomic uint64_t *rank_sums = nullptr;
    TRY(ALLOCATE_ZEROED(rank_sums, component.size, error));
    ReachJob job = {
        view.in, component, rng_next(rng), rank_sums, {.count = ROUND_COUNT, .chunk_size = 1}};
    TRY(parallel_run_workers(component.size > 1 << 14 ? ROUND_COUNT : 1, run_worker, &job, error));
    for (uint32_t node = 0; node < component.size; node++) {
        const double out_degree = adjacency_get_degree(view.out, component.first + node);
        const double including_self =
            (ROUND_COUNT - 1.0) * component.size / (double)rank_sums[node];
        counts[node] = out_degree == 0 ? 0 : (float)fmax(out_degree, including_self - 1);
    }
    return true;
}
