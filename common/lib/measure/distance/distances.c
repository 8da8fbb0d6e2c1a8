#include "lib/measure/distance/distances.h"

#include "lib/base/diagnostics.h"
#include "lib/base/parallel.h"
#include "lib/measure/component/labels.h"
#include "lib/measure/distance/multi_bfs.h"
#include "lib/measure/distance/sample.h"

/* Four multi-source searches cost no more than the landmarks and pilot samples of an estimate. */
static constexpr uint32_t MAX_SIZE_ALWAYS_EXACT = 4 * MULTI_BFS_WIDTH;

/* Sums over the ordered pairs of a group of components. */
typedef struct {
    SearchPlan plan; /* for the components that are measured exactly */
    Uint128 exact_sum;
    double estimated_sum, pair_count;
} ComponentGroup;

typedef struct {
    ComponentGroup largest, others; /* the components of the largest size, and all others */
    Distances *distances;
    SamplingOptions sampling;
    Rng rng;
    NodeRanking ranking;
    SearchPlan sample_plan;
    double multiplicity; /* ordered pairs per reported pair: 2 if undirected */
    double variance, bin_variance_floor;
    double count_moments[3]; /* sums over samples of pair_count_variance * mean^i */
} Measurement;

static void free_measurement(Measurement *measurement)
{
    ranking_free(&measurement->ranking);
    search_plan_free(&measurement->sample_plan);
    search_plan_free(&measurement->others.plan);
    search_plan_free(&measurement->largest.plan);
}

static void warn_if_slow(const SearchPlan *plan)
{
    static _Atomic bool has_warned;
    const double minutes = plan->cost / 1e9 / parallel_count_threads() / 60;
    if (minutes > 1 && !has_warned) {
        has_warned = true;
        log_note("the exact answer will take about %.0f %s; --error 0.001 gives an estimate to "
                 "0.1%% much sooner",
                 minutes < 120 ? ceil(minutes) : minutes / 60, minutes < 120 ? "minutes" : "hours");
    }
}

[[nodiscard]] static bool run_exact_searches(Measurement *measurement, ComponentGroup *group,
                                             Error *error)
{
    Distances *distances = measurement->distances;
    CLEANUP(distance_histogram_free) DistanceHistogram histogram = {};
    warn_if_slow(&group->plan);
    TRY(search_plan_run(&group->plan, nullptr, &histogram, error));
    TRY(EXTEND_ZEROED(distances->bins, distances->bin_count, distances->bin_capacity,
                      histogram.size, error));
    for (size_t distance = 1; distance < histogram.size; distance++)
        distances->bins[distance].pair_count +=
            (double)histogram.levels[distance].pair_count / measurement->multiplicity;
    group->pair_count += (double)distance_histogram_count(&histogram);
    group->exact_sum = distance_histogram_sum(&histogram);
    return true;
}

[[nodiscard]] static bool add_sample(Measurement *measurement, const DistanceSample *sample,
                                     ComponentGroup *group, Error *error)
{
    Distances *distances = measurement->distances;
    const double multiplicity = measurement->multiplicity;
    for (size_t stratum = 0; stratum < sample->stratum_count; stratum++) {
        const size_t size = sample->histograms[stratum].size;
        TRY(EXTEND_ZEROED(distances->bins, distances->bin_count, distances->bin_capacity, size,
                          error));
        for (size_t distance = 1; distance < size; distance++) {
            const DistanceBin ordered = distance_sample_get_bin(sample, stratum, distance);
            distances->bins[distance].pair_count += ordered.pair_count / multiplicity;
            distances->bins[distance].variance += ordered.variance / (multiplicity * multiplicity);
        }
    }
    measurement->bin_variance_floor +=
        distance_sample_get_bin_floor(sample) / (multiplicity * multiplicity);
    group->pair_count += sample->is_directed
                             ? sample->pair_count
                             : component_count_ordered_pairs(measurement->ranking.component);
    for (size_t power = 0; power < COUNT_OF(measurement->count_moments); power++)
        measurement->count_moments[power] +=
            sample->pair_count_variance *
            pow(sample->distance_sum / sample->pair_count, (double)power);
    group->estimated_sum += sample->distance_sum;
    measurement->variance += sample->observed_variance + sample->outlier_variance;
    if (distances->is_exact) /* the first sampled component is the largest */
        distances->sample_size = sample->size;
    distances->is_exact = false;
    return true;
}

/* Each component is sampled separately, so that none can be missed. */
[[nodiscard]] static bool measure_component(Measurement *measurement, Component component,
                                            Error *error)
{
    const SamplingOptions sampling = measurement->sampling;
    const bool is_largest = component.size == measurement->distances->largest_size;
    ComponentGroup *group = is_largest ? &measurement->largest : &measurement->others;
    uint64_t max_exact_size = sampling.relative_error > 0 ? MAX_SIZE_ALWAYS_EXACT : NODES_MAX;
    if (sampling.source_count > 0)
        max_exact_size =
            is_largest ? sampling.source_count : MAX(sampling.source_count, MULTI_BFS_WIDTH);
    if (component.size > max_exact_size) {
        CLEANUP(distance_sample_free) DistanceSample sample = {};
        NodeRanking *ranking = &measurement->ranking;
        SearchPlan *plan = &measurement->sample_plan;
        Rng *rng = &measurement->rng;
        TRY(ranking_compute(ranking, component, rng, error));
        if (sampling.relative_error > 0)
            TRY(distance_sample_draw_to_error(&sample, ranking, plan, sampling.relative_error, rng,
                                              error));
        else
            TRY(distance_sample_draw_sources(&sample, ranking, plan,
                                             (uint32_t)sampling.source_count, rng, error));
        if (sample.pair_count > 0)
            return add_sample(measurement, &sample, group, error);
    }
    return search_plan_add_all(&group->plan, component, error);
}

/* Transposition preserves the histogram, and searches toward hubs have a lower variance. */
static GraphView orient_toward_hubs(GraphView view)
{
    double excess = 0;
    for (uint32_t node = 0; graph_view_is_directed(view) && node < view.all->node_count; node++) {
        const double out = adjacency_get_degree(view.out, node);
        const double in = adjacency_get_degree(view.in, node);
        excess += out * out - in * in;
    }
    return excess > 0 ? graph_view_transpose(view) : view;
}

bool distances_compute(Distances *distances, const Graph *graph, SamplingOptions sampling,
                       Error *error)
{
    *distances = (Distances){.mean = NAN, .mean_error = NAN, .mean_largest = NAN, .is_exact = true};
    CLEANUP(component_layout_free) ComponentLayout layout;
    TRY(component_layout_build(&layout, graph, error));
    distances->component_count = layout.component_count;
    distances->largest_size = layout.component_count > 0 ? layout.components[0].size : 0;
    distances->largest_strong_size = distances->largest_size;
    TRY(!graph->is_directed ||
        find_largest_strong_size(layout.view.out, &distances->largest_strong_size, error));
    if (distances->largest_size < 2)
        return true;
    distances->sample_size = distances->largest_size;
    CLEANUP(free_measurement) Measurement measurement = {.distances = distances,
                                                         .sampling = sampling};
    ComponentGroup *largest = &measurement.largest;
    ComponentGroup *others = &measurement.others;
    measurement.multiplicity = graph->is_directed ? 1 : 2;
    largest->plan.view = others->plan.view = measurement.sample_plan.view =
        measurement.ranking.view = orient_toward_hubs(layout.view);
    measurement.rng = rng_create_stream(sampling.seed, 0);
    for (uint32_t i = 0; i < layout.component_count; i++)
        TRY(measure_component(&measurement, layout.components[i], error));
    TRY(run_exact_searches(&measurement, largest, error));
    TRY(run_exact_searches(&measurement, others, error));
    const double pair_count = others->pair_count + largest->pair_count;
    const double *moments = measurement.count_moments;
    const double exact_sum = (double)(others->exact_sum + largest->exact_sum);
    const double mean = (exact_sum + others->estimated_sum + largest->estimated_sum) / pair_count;
    distances->mean = mean;
    distances->pair_count = pair_count / measurement.multiplicity;
    distances->mean_largest =
        ((double)largest->exact_sum + largest->estimated_sum) / largest->pair_count;
    /* An uncertain pair count also makes the weight of its component in the mean uncertain. */
    const double weight_variance =
        fabs(moments[2] - 2 * mean * moments[1] + mean * mean * moments[0]);
    distances->mean_error = sqrt(measurement.variance + weight_variance) / pair_count;
    for (size_t distance = 1; !distances->is_exact && distance < distances->bin_count; distance++) {
        DistanceBin *bin = &distances->bins[distance];
        bin->variance += measurement.bin_variance_floor +
                         moments[0] * pow(bin->pair_count / distances->pair_count, 2);
    }
    return true;
}

void distances_free(Distances *distances)
{
    free(distances->bins);
}

/* Searches of the transposed graph reach a node from every node that it reaches in `graph`. */
bool compute_node_distances(NodeDistances *by_node, const Graph *graph, Error *error)
{
    CLEANUP(component_layout_free) ComponentLayout layout;
    CLEANUP(search_plan_free) SearchPlan plan = {};
    CLEANUP(distance_histogram_free) DistanceHistogram histogram = {};
    histogram.node_count = graph->node_count;
    TRY(component_layout_build(&layout, graph, error) &&
        ALLOCATE_ZEROED(histogram.by_node, graph->node_count, error));
    plan.view = graph_view_transpose(layout.view);
    for (uint32_t i = 0; i < layout.component_count; i++)
        TRY(search_plan_add_all(&plan, layout.components[i], error));
    warn_if_slow(&plan);
    TRY(search_plan_run(&plan, nullptr, &histogram, error));
    for (uint32_t node = 0; node < graph->node_count; node++)
        by_node[node] = histogram.by_node[layout.new_ids[node]];
    return true;
}
