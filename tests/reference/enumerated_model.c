#include "reference/enumerated_model.h"

/* The node with the highest index is the new node of the step. */
static uint32_t count_old_nodes(const SmallGraph *graph)
{
    return graph->node_count - 1;
}

static uint32_t get_old_degree(const SmallGraph *graph, uint32_t u)
{
    return small_graph_get_degree(graph, u) -
           small_graph_has_edge(graph, u, count_old_nodes(graph));
}

static double get_weight(const ShiZhuLiu *model, const SmallGraph *graph, uint32_t u)
{
    return fmax(0, (1 - model->p) * small_graph_get_degree(graph, u) +
                       (model->p + model->attractiveness));
}

static double get_complement_probability(const ShiZhuLiu *model, const SmallGraph *graph,
                                         uint32_t u)
{
    double total_weight = 0;
    for (uint32_t v = 0; v < graph->node_count; v++)
        total_weight += get_weight(model, graph, v);
    return total_weight > 0 ? 1 - get_weight(model, graph, u) / total_weight : 1;
}

static void add_skipped_outcome(SmallGraph graph, double probability, Distribution *result)
{
    graph.skipped_count++;
    distribution_add(result, graph, probability);
}

/* Adds `candidates` in proportion to their weights, or a skip if there are none. Frees them. */
static void add_normalized(Distribution *candidates, SmallGraph graph, double probability,
                           Distribution *result)
{
    double total_weight = 0;
    for (size_t i = 0; i < candidates->count; i++)
        total_weight += candidates->outcomes[i].probability;
    for (size_t i = 0; i < candidates->count; i++)
        distribution_add(result, candidates->outcomes[i].graph,
                         probability * (candidates->outcomes[i].probability / total_weight));
    if (candidates->count == 0)
        add_skipped_outcome(graph, probability, result);
    distribution_free(candidates);
}

/* `old_graph` precedes the step, and `anchor` is the last target that was drawn by weight. */
// NOLINTNEXTLINE(misc-no-recursion): one level per edge
static void attach_remaining(const ShiZhuLiu *model, const SmallGraph *old_graph, SmallGraph graph,
                             uint32_t anchor, double probability, Distribution *result)
{
    const uint32_t node = old_graph->node_count;
    if (small_graph_get_degree(&graph, node) == model->m || probability == 0) {
        distribution_add(result, graph, probability);
        return;
    }
    double total_weight = 0;
    uint32_t neighbour_count = 0;
    for (uint32_t u = 0; u < node; u++) {
        total_weight += small_graph_has_edge(&graph, node, u) ? 0 : get_weight(model, old_graph, u);
        neighbour_count += anchor != NO_NODE && !small_graph_has_edge(&graph, node, u) &&
                           small_graph_has_edge(old_graph, anchor, u);
    }
    const double triad = neighbour_count > 0 ? model->triad : 0;
    for (uint32_t u = 0; u < node; u++) {
        if (small_graph_has_edge(&graph, node, u))
            continue;
        const double fraction = total_weight > 0
                                    ? get_weight(model, old_graph, u) / total_weight
                                    : 1.0 / (node - small_graph_get_degree(&graph, node));
        attach_remaining(model, old_graph, small_graph_toggle_edge(graph, node, u), u,
                         probability * (1 - triad) * fraction, result);
        if (triad > 0 && small_graph_has_edge(old_graph, anchor, u))
            attach_remaining(model, old_graph, small_graph_toggle_edge(graph, node, u), anchor,
                             probability * triad / neighbour_count, result);
    }
}

static void attach_node(const void *model, SmallGraph graph, double probability,
                        Distribution *result)
{
    SmallGraph grown = graph;
    grown.node_count++;
    ShiZhuLiu rounded = *(const ShiZhuLiu *)model;
    const double fraction = modf(rounded.m, &rounded.m);
    attach_remaining(&rounded, &graph, grown, NO_NODE, probability * (1 - fraction), result);
    rounded.m++;
    attach_remaining(&rounded, &graph, grown, NO_NODE, probability * fraction, result);
}

static void add_internal_edge(const void *model, SmallGraph graph, double probability,
                              Distribution *result)
{
    Distribution candidates = {};
    for (uint32_t i = 0; i < count_old_nodes(&graph); i++)
        for (uint32_t j = 0; j < count_old_nodes(&graph); j++)
            if (i != j && !small_graph_has_edge(&graph, i, j))
                distribution_add(&candidates, small_graph_toggle_edge(graph, i, j),
                                 get_weight(model, &graph, i) * get_weight(model, &graph, j));
    add_normalized(&candidates, graph, probability, result);
}

static void rewire_edge(const void *model, SmallGraph graph, double probability,
                        Distribution *result)
{
    uint32_t non_isolated_count = 0;
    for (uint32_t i = 0; i < count_old_nodes(&graph); i++)
        non_isolated_count += get_old_degree(&graph, i) > 0;
    if (non_isolated_count == 0)
        add_skipped_outcome(graph, probability, result);
    for (uint32_t i = 0; i < count_old_nodes(&graph); i++) {
        for (uint32_t j = 0; j < count_old_nodes(&graph); j++) {
            if (!small_graph_has_edge(&graph, i, j))
                continue;
            Distribution candidates = {};
            for (uint32_t other = 0; other < count_old_nodes(&graph); other++)
                if (other != j && !small_graph_has_edge(&graph, other, j))
                    distribution_add(
                        &candidates,
                        small_graph_toggle_edge(small_graph_toggle_edge(graph, i, j), other, j),
                        get_weight(model, &graph, other));
            add_normalized(&candidates, graph,
                           probability / non_isolated_count / get_old_degree(&graph, i), result);
        }
    }
}

static void delete_edge(const void *context, SmallGraph graph, double probability,
                        Distribution *result)
{
    const ShiZhuLiu *model = context;
    Distribution candidates = {};
    for (uint32_t i = 0; i < count_old_nodes(&graph); i++) {
        double neighbour_sum = 0;
        for (uint32_t j = 0; j < count_old_nodes(&graph); j++)
            neighbour_sum += small_graph_has_edge(&graph, i, j)
                                 ? get_complement_probability(model, &graph, j)
                                 : 0;
        for (uint32_t j = 0; j < count_old_nodes(&graph); j++) {
            if (!small_graph_has_edge(&graph, i, j))
                continue;
            const double weight_by_rule[] = {
                [DELETION_PAPER] =
                    get_complement_probability(model, &graph, i) *
                    (neighbour_sum > 0
                         ? get_complement_probability(model, &graph, j) / neighbour_sum
                         : 1),
                [DELETION_INVERSE] =
                    1.0 / (small_graph_get_degree(&graph, i) * small_graph_get_degree(&graph, j)),
                [DELETION_RANDOM] = 1,
            };
            distribution_add(&candidates, small_graph_toggle_edge(graph, i, j),
                             weight_by_rule[model->deletion]);
        }
    }
    add_normalized(&candidates, graph, probability, result);
}

typedef struct {
    const ShiZhuLiu *model;
    Operation operation;
    double probability;
} OptionalOperation;

static void apply_optionally(const void *context, SmallGraph graph, double probability,
                             Distribution *result)
{
    const OptionalOperation *optional = context;
    distribution_add(result, graph, probability * (1 - optional->probability));
    optional->operation(optional->model, graph, probability * optional->probability, result);
}

static void repeat_operation(Distribution *distribution, Operation operation,
                             const ShiZhuLiu *model, double mean_count)
{
    for (int64_t i = 0; i < (int64_t)mean_count; i++)
        distribution_apply(distribution, operation, model);
    if (mean_count != floor(mean_count))
        distribution_apply(distribution, apply_optionally,
                           &(OptionalOperation){model, operation, mean_count - floor(mean_count)});
}

Distribution enumerate_model(const ShiZhuLiu *model, SmallGraph initial_graph)
{
    Distribution distribution = {};
    distribution_add(&distribution, initial_graph, 1);
    for (int64_t node_count = initial_graph.node_count; node_count < model->common.nodes;
         node_count++) {
        distribution_apply(&distribution, attach_node, model);
        repeat_operation(&distribution, add_internal_edge, model, model->internal);
        repeat_operation(&distribution, rewire_edge, model, model->rewire);
        repeat_operation(&distribution, delete_edge, model, model->c);
    }
    return distribution;
}
