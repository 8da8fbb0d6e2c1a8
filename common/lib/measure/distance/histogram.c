#include "lib/measure/distance/histogram.h"

#include "lib/base/parallel.h"

#include <pthread.h>

typedef struct {
    DistanceHistogram *totals;
    size_t count;
    DistanceWorker *worker;
    void *context;
} FillJob;

[[nodiscard]] static bool merge_histogram(DistanceHistogram *total, const DistanceHistogram *part,
                                          Error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const bool succeeded =
        EXTEND_ZEROED(total->levels, total->size, total->capacity, part->size, error);
    for (size_t distance = 0; succeeded && distance < part->size; distance++) {
        total->levels[distance].pair_count += part->levels[distance].pair_count;
        total->levels[distance].square_sum += part->levels[distance].square_sum;
    }
    for (size_t node = 0; node < part->node_count; node++) {
        const NodeDistances addend = part->by_node[node];
        NodeDistances *sum = &total->by_node[node];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `total` has by_node if `part` has
        *sum = (NodeDistances){sum->distance_sum + addend.distance_sum,
                               sum->reached_count + addend.reached_count,
                               MAX(sum->max_distance, addend.max_distance)};
    }
    total->sum_squares += part->sum_squares;
    total->count_squares += part->count_squares;
    total->products += part->products;
    total->source_count += part->source_count;
    pthread_mutex_unlock(&lock);
    return succeeded;
}

[[nodiscard]] static bool run_worker(void *context, Error *error)
{
    const FillJob *job = context;
    DistanceHistogram parts[MAX_HISTOGRAMS] = {{.node_count = job->totals->node_count}};
    if (job->totals->by_node)
        TRY(ALLOCATE_ZEROED(parts->by_node, parts->node_count, error));
    bool succeeded = job->worker(job->context, parts, error);
    for (size_t i = 0; i < job->count; i++) {
        succeeded = succeeded && merge_histogram(&job->totals[i], &parts[i], error);
        distance_histogram_free(&parts[i]);
    }
    return succeeded;
}

bool distance_histograms_fill(DistanceHistogram *totals, size_t count, uint64_t max_workers,
                              DistanceWorker *worker, void *context, Error *error)
{
    return parallel_run_workers(max_workers, run_worker, &(FillJob){totals, count, worker, context},
                                error);
}

Uint128 distance_histogram_sum(const DistanceHistogram *histogram)
{
    Uint128 total = 0;
    for (size_t distance = 0; distance < histogram->size; distance++)
        total += (Uint128)distance * histogram->levels[distance].pair_count;
    return total;
}

void distance_histogram_free(DistanceHistogram *histogram)
{
    free(histogram->levels);
    free(histogram->by_node);
    *histogram = (DistanceHistogram){};
}

uint64_t distance_histogram_count(const DistanceHistogram *histogram)
{
    uint64_t pair_count = 0;
    for (size_t distance = 1; distance < histogram->size; distance++)
        pair_count += histogram->levels[distance].pair_count;
    return pair_count;
}
