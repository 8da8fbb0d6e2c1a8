#include "lib/analysis/infer/pair_sums.h"
#include "lib/base/log_bins.h"

/* There is one class for each degree below 16, and then eight for each doubling. */
static constexpr size_t CLASS_COUNT = 232;

static uint8_t get_degree_class(uint32_t degree)
{
    return (uint8_t)get_log_bin(degree, 3);
}

/* Compact per-node arrays, so that the scan over the edges misses the cache less often. */
typedef struct {
    float *inverse;           /* 1 / degree */
    uint8_t *target, *source; /* class indices */
    size_t class_count;
    uint64_t *excluded; /* by source class and target class, or nullptr */
} EdgeScan;

static void edge_scan_free(EdgeScan *scan)
{
    free(scan->inverse);
    free(scan->target);
    free(scan->source);
    free(scan->excluded);
}

[[nodiscard]] static bool classify_nodes(PairSums *sums, EdgeScan *scan, const DynamicGraph *graph,
                                         const uint32_t *in_degrees, Error *error)
{
    uint64_t degree_sums[CLASS_COUNT] = {};
    TRY(ALLOCATE(scan->target, graph->node_count, error) &&
        ALLOCATE(scan->source, graph->node_count, error) &&
        ALLOCATE_ZEROED(sums->targets, CLASS_COUNT, error) &&
        ALLOCATE_ZEROED(sums->sources, CLASS_COUNT, error));
    for (uint32_t u = 0; u < graph->node_count; u++) {
        const uint32_t degree = in_degrees ? in_degrees[u] : graph->degrees[u];
        const bool is_present = !graph->rows[u].is_removed;
        const uint8_t target = scan->target[u] = get_degree_class(degree);
        const uint8_t source = scan->source[u] =
            in_degrees ? get_degree_class(graph->degrees[u] - degree) : target;
        sums->targets[target].node_count += is_present;
        sums->sources[source].node_count += is_present;
        degree_sums[target] += degree;
        scan->class_count = MAX(scan->class_count, (size_t)MAX(target, source) + 1);
    }
    for (size_t i = 0; i < scan->class_count; i++)
        sums->targets[i].degree = (uint32_t)((degree_sums[i] + sums->targets[i].node_count / 2) /
                                             MAX(sums->targets[i].node_count, 1));
    return ALLOCATE_ZEROED(scan->excluded, scan->class_count * scan->class_count, error);
}

ALWAYS_INLINE double visit_edge(const EdgeScan *scan, uint32_t u, uint32_t v)
{
    if (scan->excluded)
        scan->excluded[scan->source[u] * scan->class_count + scan->target[v]]++;
    return scan->inverse[u] * scan->inverse[v];
}

static double visit_edges(EdgeScan scan, const DynamicGraph *graph)
{
    double sum = 0;
    for (uint32_t u = 0; u < graph->node_count; u++) {
        const uint32_t *row = dynamic_graph_get_row(graph, u);
        double row_sum = 0;
        for (size_t i = 0; i < graph->rows[u].size; i++)
            row_sum += visit_edge(&scan, u, row[i]);
        sum += row_sum;
    }
    for (size_t edge = 0; edge < graph->edge_count; edge++)
        sum += visit_edge(&scan, graph->endpoints[2 * edge], graph->endpoints[2 * edge + 1]);
    return sum;
}

[[nodiscard]] static bool list_excluded_pairs(PairSums *sums, const EdgeScan *scan,
                                              const DynamicGraph *graph, Error *error)
{
    const size_t classes = scan->class_count;
    uint64_t *counts = scan->excluded;
    if (!dynamic_graph_is_directed(graph)) /* An undirected edge excludes both orders. */
        for (size_t i = 0; i < classes; i++)
            for (size_t j = 0; j <= i; j++)
                counts[j * classes + i] = counts[i * classes + j] += counts[j * classes + i];
    for (uint32_t u = 0; u < graph->node_count; u++)
        counts[scan->source[u] * classes + scan->target[u]] += !graph->rows[u].is_removed;
    size_t capacity = 0;
    for (size_t cell = 0; cell < classes * classes; cell++) {
        if (counts[cell] == 0)
            continue;
        TRY(RESERVE(sums->excluded, capacity, sums->excluded_count + 1, error));
        sums->excluded[sums->excluded_count++] = (ExcludedPairs){
            (uint8_t)(cell / classes), (uint8_t)(cell % classes), (float)counts[cell]};
    }
    const double total = sum_shifted_degrees(graph);
    FOR_EACH (const ExcludedPairs, pair, sums->excluded, sums->excluded_count) {
        SourceClass *source = &sums->sources[pair->source];
        source->excluded_fraction +=
            (float)(pair->count * (sums->targets[pair->target].degree + 1.0) /
                    (total * source->node_count));
    }
    return true;
}

bool pair_sums_compute(PairSums *sums, const DynamicGraph *graph, const uint32_t *in_degrees,
                       bool counts_pairs, Error *error)
{
    *sums = (PairSums){.is_complete = count_free_pairs(graph) == 0};
    CLEANUP(edge_scan_free) EdgeScan scan = {};
    TRY(ALLOCATE(scan.inverse, graph->node_count, error));
    for (uint32_t u = 0; u < graph->node_count; u++)
        scan.inverse[u] = 1 / (float)MAX(graph->degrees[u], 1);
    TRY(!counts_pairs || classify_nodes(sums, &scan, graph, in_degrees, error));
    sums->class_count = scan.class_count;
    sums->mean_inverse = visit_edges(scan, graph) / (double)dynamic_graph_count_edges(graph);
    return !counts_pairs || list_excluded_pairs(sums, &scan, graph, error);
}

/* If the class of `degree` was empty when `sums` was computed, the next lower non-empty class is
 * used. */
bool pair_sums_count_source(PairSums *sums, uint32_t degree, double max_fraction)
{
    size_t class_index = get_degree_class(degree);
    while (class_index > 0 && sums->sources[class_index].node_count == 0)
        class_index--;
    SourceClass *source = &sums->sources[class_index];
    if (source->excluded_fraction > max_fraction)
        return false;
    source->choices += source->node_count > 0;
    sums->endpoints++;
    return true;
}

void pair_sums_reset_choices(PairSums *sums)
{
    sums->pairs = 0;
    sums->endpoints = 0;
    for (size_t i = 0; i < sums->class_count; i++)
        sums->sources[i].choices = 0;
}

static double evaluate_endpoint_choices(const PairSums *sums, const double *weights, double total,
                                        double *slopes)
{
    double excluded[CLASS_COUNT] = {};
    double choices_per_weight[CLASS_COUNT] = {};
    double sum = 0;
    double total_slope = 0;
    FOR_EACH (const ExcludedPairs, pair, sums->excluded, sums->excluded_count)
        excluded[pair->source] += pair->count * weights[sums->targets[pair->target].degree];
    for (size_t i = 0; i < sums->class_count; i++) {
        const SourceClass *source = &sums->sources[i];
        if (source->choices == 0)
            continue;
        const double free_weight = fmax(source->node_count * total - excluded[i], 1e-12 * total);
        sum += source->choices * log(free_weight / (source->node_count * total));
        choices_per_weight[i] = source->choices / free_weight;
        total_slope += choices_per_weight[i] * excluded[i] / total;
    }
    FOR_EACH (const ExcludedPairs, pair, sums->excluded, sums->excluded_count)
        slopes[sums->targets[pair->target].degree] -=
            pair->count * choices_per_weight[pair->source];
    for (size_t i = 0; i < sums->class_count; i++)
        slopes[sums->targets[i].degree] += total_slope * sums->targets[i].node_count;
    return sum;
}

double pair_sums_evaluate(const PairSums *sums, const double *weights, double *slopes)
{
    const DegreeClass *classes = sums->targets;
    double total = 0;
    for (size_t i = 0; i < sums->class_count; i++)
        total += weights[classes[i].degree] * classes[i].node_count;
    const double endpoint_term =
        sums->endpoints > 0 ? evaluate_endpoint_choices(sums, weights, total, slopes) : 0;
    if (!(sums->pairs > 0))
        return endpoint_term;
    double excluded = 0;
    double class_slopes[CLASS_COUNT] = {}; /* derivatives of `excluded` */
    FOR_EACH (const ExcludedPairs, pair, sums->excluded, sums->excluded_count) {
        const double source_weight = pair->count * weights[classes[pair->source].degree];
        excluded += source_weight * weights[classes[pair->target].degree];
        class_slopes[pair->target] += 2 * source_weight; /* the counts are symmetric */
    }
    const double free_weight = fmax(total * total - excluded, 1e-12 * total * total);
    for (size_t i = 0; i < sums->class_count; i++)
        slopes[classes[i].degree] +=
            sums->pairs * (2 * excluded * classes[i].node_count / total - class_slopes[i]) /
            free_weight;
    return endpoint_term + sums->pairs * log(free_weight / (total * total));
}

void pair_sums_free(PairSums *sums)
{
    free(sums->targets);
    free(sums->sources);
    free(sums->excluded);
    *sums = (PairSums){};
}
