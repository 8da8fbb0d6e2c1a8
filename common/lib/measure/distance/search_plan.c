#include "lib/measure/distance/search_plan.h"

#include "lib/base/diagnostics.h"
#include "lib/base/parallel.h"
#include "lib/measure/distance/multi_bfs.h"

/* In a component of at most this depth, any sources are close enough to share a batch. */
static constexpr uint32_t SHALLOW_DEPTH = 12;
/* In plain visits. Multi-source BFS visits a node once for each distinct distance from its sources,
 * and clears the sets of every node however few it reaches. */
static constexpr uint64_t SET_VISIT_COST = 3;
static constexpr uint64_t SET_CLEAR_COST = 8;
static constexpr uint64_t PROBE_COUNT = 32;
static constexpr double MIN_COST_PER_THREAD = 1e5;

/* `radius` bounds the distance of the `count` sources from a common center. */
[[nodiscard]] static bool add_batch(SearchPlan *plan, Component component, uint32_t count,
                                    uint32_t radius, Error *error)
{
    const uint64_t multi_source_cost = SET_VISIT_COST * (uint64_t)MIN(radius + 1, count);
    const bool is_multi_source = multi_source_cost < count && plan->short_search_cost == 0;
    TRY(RESERVE(plan->batches, plan->batch_capacity, plan->batch_count + 1, error));
    plan->batches[plan->batch_count++] =
        (SourceBatch){component, (uint32_t)plan->source_count, count, is_multi_source};
    plan->source_count += count;
    const double visits =
        plan->short_search_cost > 0
            ? plan->short_search_cost
            : (double)(component_sum_degrees(component, plan->view.out) + component.size);
    const double cache_penalty = component.size < 200000 ? 1 : 3;
    plan->cost += cache_penalty * visits *
                  (is_multi_source ? (double)multi_source_cost / SET_VISIT_COST : count);
    return true;
}

/* Splits the next `count` entries of plan->sources into batches of equal size. */
[[nodiscard]] static bool add_batches(SearchPlan *plan, Component component, uint32_t count,
                                      uint32_t radius, Error *error)
{
    for (uint32_t remaining = count, batches = (count - 1) / MULTI_BFS_WIDTH + 1; batches > 0;
         batches--) {
        const uint32_t size = remaining / batches;
        TRY(add_batch(plan, component, size, radius, error));
        remaining -= size;
    }
    return true;
}

/* Probes whether searches are short, as they can be in a directed graph such as citations. */
static void probe_search_cost(SearchPlan *plan, Component component, const uint32_t *sources,
                              uint32_t count)
{
    if (!graph_view_is_directed(plan->view))
        return;
    Bfs *bfs = &plan->bfs;
    const double budget = (double)component.size * SET_CLEAR_COST / MULTI_BFS_WIDTH * PROBE_COUNT;
    double visits = 0;
    bfs->adjacency = plan->view.out;
    for (uint64_t probe = 0; probe < PROBE_COUNT && visits < budget; probe++) {
        const uint32_t index = (uint32_t)((2 * probe + 1) * count / 2 / PROBE_COUNT);
        bfs_restart(bfs, sources ? sources[index] : component.first + index);
        for (uint32_t next = 0; next < bfs->count && visits < budget; next++) {
            visits += 1 + adjacency_get_degree(bfs->adjacency, bfs->queue[next]);
            if (next + 1 == bfs->count)
                bfs_expand(bfs);
        }
    }
    bfs->adjacency = plan->view.all;
    plan->short_search_cost = visits < budget ? visits / PROBE_COUNT : 0;
}

/* Finds the eccentricity of the highest-degree node; for a `sample`, at most MULTI_BFS_WIDTH. */
[[nodiscard]] static bool measure_depth(SearchPlan *plan, Component component,
                                        const uint32_t *sample, uint32_t count, uint32_t *depth,
                                        Error *error)
{
    Bfs *bfs = &plan->bfs;
    TRY(bfs->queue || bfs_init(bfs, plan->view.all, error));
    TRY(RESERVE(plan->sources, plan->source_capacity, plan->source_count + component.size, error));
    const uint32_t max_depth = sample ? MULTI_BFS_WIDTH : UINT32_MAX;
    probe_search_cost(plan, component, sample, count);
    bfs_restart(bfs, component.first);
    while (bfs->count < component.size && bfs->depth < max_depth)
        bfs_expand(bfs);
    *depth = bfs->depth;
    return true;
}

/* Each batch holds the unassigned nodes nearest to the first unassigned node in BFS order. */
[[nodiscard]] static bool add_nearby_batches(SearchPlan *plan, Component component, Error *error)
{
    Bfs *bfs = &plan->bfs;
    AUTO_FREE uint32_t *centers = nullptr;
    AUTO_FREE bool *is_assigned = nullptr;
    TRY(ALLOCATE(centers, component.size, error) &&
        ALLOCATE_ZEROED(is_assigned, component.size, error));
    memcpy(centers, bfs->queue, component.size * sizeof *centers);
    for (uint32_t i = 0, remaining = component.size; remaining > 0; i++) {
        if (is_assigned[centers[i] - component.first])
            continue;
        const uint32_t count = MIN(remaining, MULTI_BFS_WIDTH);
        uint32_t *sources = plan->sources + plan->source_count;
        bfs_restart(bfs, centers[i]);
        for (uint32_t found_count = 0, next = 0; found_count < count; next++) {
            if (next == bfs->count)
                bfs_expand(bfs);
            sources[found_count] = bfs->queue[next];
            found_count += !is_assigned[bfs->queue[next] - component.first];
            is_assigned[bfs->queue[next] - component.first] = true;
        }
        TRY(add_batch(plan, component, count, bfs->depth, error));
        remaining -= count;
    }
    return true;
}

bool search_plan_add_all(SearchPlan *plan, Component component, Error *error)
{
    uint32_t depth = 0;
    if (component.size < 2)
        return true;
    TRY(measure_depth(plan, component, nullptr, component.size, &depth, error));
    if (depth > SHALLOW_DEPTH && plan->short_search_cost == 0 && component.size > MULTI_BFS_WIDTH)
        return add_nearby_batches(plan, component, error);
    for (uint32_t i = 0; i < component.size; i++)
        plan->sources[plan->source_count + i] = component.first + i;
    return add_batches(plan, component, component.size, depth, error);
}

bool search_plan_add_sources(SearchPlan *plan, Component component, const uint32_t *sources,
                             uint32_t count, Error *error)
{
    uint32_t depth = 0;
    TRY(measure_depth(plan, component, sources, count, &depth, error));
    memcpy(plan->sources + plan->source_count, sources, count * sizeof *sources);
    return add_batches(plan, component, count, depth, error);
}

typedef struct {
    const SearchPlan *plan;
    const uint8_t *strata;
    WorkRange batches;
    Progress progress;
} SearchJob;

[[nodiscard]] static bool search_separately(Bfs *shared, const uint32_t *sources, uint32_t count,
                                            const uint8_t *strata, DistanceHistogram *histograms,
                                            Error *error)
{
    for (uint32_t i = 0; i < count; i++) {
        DistanceHistogram *histogram = &histograms[strata ? strata[i] : 0];
        bfs_restart(shared, sources[i]);
        Bfs bfs = *shared; /* a local copy stays in registers */
        uint64_t distance_sum = 0;
        for (uint32_t level_size; (level_size = bfs_expand(&bfs)) > 0;
             distance_sum += (uint64_t)level_size * bfs.depth) {
            TRY(distance_histogram_add(histogram, bfs.depth, level_size, error));
            for (uint32_t index = bfs.level_begin; histogram->by_node && index < bfs.count; index++)
                node_distances_add(&histogram->by_node[bfs.queue[index]], bfs.depth, 1);
        }
        *shared = bfs;
        distance_histogram_end_source(histogram, distance_sum, bfs.count - 1);
    }
    return true;
}

[[nodiscard]] static bool run_batches(void *context, DistanceHistogram *histograms, Error *error)
{
    SearchJob *job = context;
    const SearchPlan *plan = job->plan;
    CLEANUP(multi_bfs_free) MultiBfs buffers = {};
    CLEANUP(bfs_free) Bfs bfs = {};
    for (uint64_t begin, end; work_range_take_chunk(&job->batches, &begin, &end);) {
        for (const SourceBatch *batch = plan->batches + begin; batch < plan->batches + end;
             batch++) {
            const uint32_t *sources = plan->sources + batch->first_source;
            const uint8_t *strata = job->strata ? job->strata + batch->first_source : nullptr;
            if (batch->is_multi_source)
                TRY(multi_bfs_run(&buffers, plan->view, batch->component, sources, batch->count,
                                  strata, histograms, error));
            else
                TRY((bfs.queue || bfs_init(&bfs, plan->view.out, error)) &&
                    search_separately(&bfs, sources, batch->count, strata, histograms, error));
            progress_add(&job->progress, (uint64_t)batch->count * batch->component.size);
        }
    }
    return true;
}

bool search_plan_run(SearchPlan *plan, const uint8_t *strata, DistanceHistogram *histograms,
                     Error *error)
{
    if (plan->batch_count == 0)
        return true;
    double pair_count = 0;
    FOR_EACH (const SourceBatch, batch, plan->batches, plan->batch_count)
        pair_count += (double)batch->count * batch->component.size;
    const uint32_t largest_size = plan->batches[0].component.size;
    SearchJob job = {
        .plan = plan,
        .strata = strata,
        .batches = {.count = plan->batch_count, .chunk_size = largest_size < 64 ? 256 : 1},
        .progress = progress_start("searching", pair_count)};
    double max_workers =
        fmin(plan->cost / MIN_COST_PER_THREAD, (double)work_range_count_chunks(&job.batches));
    const double bytes_per_thread =
        (double)largest_size * MULTI_BFS_BYTES_PER_NODE * (strata ? 1.5 : 1);
    if (bytes_per_thread >= 1e7) /* small searches skip the system calls */
        max_workers = fmin(max_workers, memory_get_limit() / 2 / bytes_per_thread);
    TRY(distance_histograms_fill(histograms, strata ? MAX_STRATA : 1, (uint64_t)max_workers,
                                 run_batches, &job, error));
    plan->source_count = plan->batch_count = 0;
    plan->cost = 0;
    return true;
}

void search_plan_free(SearchPlan *plan)
{
    free(plan->sources);
    free(plan->batches);
    bfs_free(&plan->bfs);
}
