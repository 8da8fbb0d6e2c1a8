/* Tests the other models against an exhaustive enumeration of their definitions in sfmodel(7). */
#include "lib/base/portable_math.h"
#include "lib/generate/generator.h"
#include "lib/generate/registry.h"
#include "unit/support.h"

/* The state of a model during growth. */
typedef struct {
    SmallGraph graph;
    uint32_t targets[SMALL_GRAPH_MAX_NODES][3]; /* of each node, in creation order */
    uint32_t prototype;
    uint32_t active_mask, removed_mask; /* sets of nodes */
} State;

/* The parameters of all models. */
typedef struct {
    int64_t nodes, m0, m;
    double p, alpha, beta, delta, mu, copy, redirect, remove;
    double fitness[SMALL_GRAPH_MAX_NODES];
} Settings;

typedef struct {
    const Model *model;
    Settings settings;
    Distribution distribution;
} Reference;

// NOLINTBEGIN(misc-no-recursion): each function enumerates all outcomes of one draw
static void enumerate_step(Reference *reference, State state, double probability);

static State add_target(State state, uint32_t target)
{
    const uint32_t node = state.graph.node_count - 1;
    state.targets[node][small_graph_get_degree(&state.graph, node) % 3] = target;
    state.graph = small_graph_toggle_edge(state.graph, node, target);
    return state;
}

/* Returns the attachment weight of an old node u that is not a target of the new node yet. */
static double get_weight(const Reference *reference, const State *state, uint32_t u)
{
    const Settings *settings = &reference->settings;
    const uint32_t node = state->graph.node_count - 1;
    const double degree = small_graph_get_degree(&state->graph, u);
    if (reference->model == &NONLINEAR)
        return pow(degree, settings->alpha);
    if (reference->model == &FITNESS)
        return degree * settings->fitness[u];
    if (reference->model == &AGING)
        return degree * pow(node - u, -settings->alpha);
    if (reference->model == &REDIRECT) {
        double descendant_count = 0;
        for (uint32_t i = 0; i < node * settings->m; i++)
            descendant_count += state->targets[i / settings->m][i % settings->m] == u;
        return 1 - settings->redirect + settings->redirect * descendant_count / (double)settings->m;
    }
    if (reference->model != &COPY)
        return degree;
    const uint32_t count = small_graph_get_degree(&state->graph, node);
    const uint32_t copied_target = state->targets[state->prototype][count];
    const double direct_probability =
        (1 - settings->copy) / node + (u == copied_target ? settings->copy : 0);
    const double duplicate_probability =
        (1 - settings->copy) * count / node +
        (small_graph_has_edge(&state->graph, node, copied_target) ? settings->copy : 0);
    return direct_probability + duplicate_probability / (node - count);
}

static void enumerate_deactivation(Reference *reference, State state, double probability)
{
    const uint32_t active_mask = state.active_mask | 1U << (state.graph.node_count - 1);
    double total_weight = 0;
    for (uint32_t u = 0; u < state.graph.node_count; u++)
        total_weight += active_mask >> u & 1 ? 1.0 / small_graph_get_degree(&state.graph, u) : 0;
    for (uint32_t u = 0; u < state.graph.node_count; u++) {
        state.active_mask = active_mask & ~(1U << u);
        if (active_mask >> u & 1)
            enumerate_step(reference, state,
                           probability / small_graph_get_degree(&state.graph, u) / total_weight);
    }
}

static void enumerate_removal(Reference *reference, State state, double probability)
{
    const uint32_t old_count = state.graph.node_count - 1;
    enumerate_step(reference, state, probability * (1 - reference->settings.remove));
    for (uint32_t u = 0; u < old_count; u++) {
        State result = state;
        result.removed_mask |= 1U << u;
        for (uint32_t v = 0; v <= old_count; v++)
            if (small_graph_has_edge(&result.graph, u, v))
                result.graph = small_graph_toggle_edge(result.graph, u, v);
        if (result.removed_mask != state.removed_mask)
            enumerate_step(reference, result,
                           probability * reference->settings.remove /
                               (old_count - __builtin_popcount(state.removed_mask)));
    }
}

static void enumerate_attachment(Reference *reference, State state, double probability)
{
    const uint32_t node = state.graph.node_count - 1;
    if (small_graph_get_degree(&state.graph, node) == reference->settings.m) {
        if (reference->model == &KLEMM_EGUILUZ)
            enumerate_deactivation(reference, state, probability);
        else if (reference->model == &TURNOVER)
            enumerate_removal(reference, state, probability);
        else
            enumerate_step(reference, state, probability);
        return;
    }
    const uint32_t candidate_count =
        node - __builtin_popcount(state.removed_mask) - small_graph_get_degree(&state.graph, node);
    double total_weight = 0;
    for (uint32_t u = 0; u < node; u++)
        total_weight +=
            small_graph_has_edge(&state.graph, node, u) ? 0 : get_weight(reference, &state, u);
    for (uint32_t u = 0; u < node; u++) {
        if (small_graph_has_edge(&state.graph, node, u) || state.removed_mask >> u & 1)
            continue;
        const double fraction = total_weight > 0 ? get_weight(reference, &state, u) / total_weight
                                                 : 1.0 / candidate_count;
        enumerate_attachment(reference, add_target(state, u), probability * fraction);
    }
}

/* The probability of an edge from the new node to u, in models with independent edges. */
static double get_edge_probability(const Reference *reference, const State *state, uint32_t u)
{
    const Settings *settings = &reference->settings;
    if (reference->model == &ERDOS_RENYI)
        return settings->p;
    if (reference->model == &KLEMM_EGUILUZ)
        return state->active_mask >> u & 1 ? 1 - settings->mu : 0;
    const double keep_probability =
        small_graph_has_edge(&state->graph, state->prototype, u) ? 1 - settings->delta : 0;
    return keep_probability +
           (1 - keep_probability) * settings->beta / (state->graph.node_count - 1);
}

static void enumerate_edges(Reference *reference, State state, uint32_t u, double probability)
{
    if (probability == 0)
        return;
    if (u == state.graph.node_count - 1) {
        if (reference->model == &KLEMM_EGUILUZ)
            enumerate_attachment(reference, state, probability);
        else
            enumerate_step(reference, state, probability);
        return;
    }
    enumerate_edges(reference, add_target(state, u), u + 1,
                    probability * get_edge_probability(reference, &state, u));
    enumerate_edges(reference, state, u + 1,
                    probability * (1 - get_edge_probability(reference, &state, u)));
}

static void enumerate_step(Reference *reference, State state, double probability)
{
    if (state.graph.node_count == reference->settings.nodes) {
        distribution_add(&reference->distribution, state.graph, probability);
        return;
    }
    const uint32_t prototype_count =
        reference->model == &COPY || reference->model == &DUPLICATION ? state.graph.node_count : 1;
    state.graph.node_count++;
    for (state.prototype = 0; state.prototype < prototype_count; state.prototype++) {
        if (reference->model == &ERDOS_RENYI || reference->model == &DUPLICATION ||
            reference->model == &KLEMM_EGUILUZ)
            enumerate_edges(reference, state, 0, probability / prototype_count);
        else
            enumerate_attachment(reference, state, probability / prototype_count);
    }
}

static void enumerate_rewiring(Reference *reference, SmallGraph graph, uint32_t edge,
                               double probability)
{
    const Settings *settings = &reference->settings;
    const uint32_t u = edge % graph.node_count;
    if (edge == graph.node_count * settings->m) {
        distribution_add(&reference->distribution, graph, probability);
        return;
    }
    enumerate_rewiring(reference, graph, edge + 1, probability * (1 - settings->p));
    const uint32_t non_neighbour_count = graph.node_count - 1 - small_graph_get_degree(&graph, u);
    const SmallGraph without_edge =
        small_graph_toggle_edge(graph, u, (u + 1 + edge / graph.node_count) % graph.node_count);
    for (uint32_t v = 0; v < graph.node_count; v++)
        if (v != u && !small_graph_has_edge(&graph, u, v))
            enumerate_rewiring(reference, small_graph_toggle_edge(without_edge, u, v), edge + 1,
                               probability * settings->p / non_neighbour_count);
    graph.skipped_count++;
    if (non_neighbour_count == 0)
        enumerate_rewiring(reference, graph, edge + 1, probability * settings->p);
}
// NOLINTEND(misc-no-recursion)

/* parameters_read ignores the settings that are not parameters of `model`. */
static Parameters *read_settings(const Model *model, const Settings *settings)
{
    CLEANUP(header_free) RunHeader arguments = {};
    buffer_printf(&arguments.lines, "#nodes %" PRId64 "\n#m0 %" PRId64 "\n#p %g\n#alpha %g\n",
                  settings->nodes, settings->m0, settings->p, settings->alpha);
    buffer_printf(&arguments.lines, "#beta %g\n#delta %g\n#mu %g\n", settings->beta,
                  settings->delta, settings->mu);
    buffer_printf(&arguments.lines, "#copy %g\n#redirect %g\n#remove %g\n", settings->copy,
                  settings->redirect, settings->remove);
    if (settings->m > 0)
        header_add_integer(&arguments, "m", settings->m);
    assert_ok(buffer_check(&arguments.lines, &test_error));
    return parameters_read(model, &arguments, nullptr, &test_error);
}

static void check_model(const Model *model, Settings settings)
{
    AUTO_FREE Parameters *parameters = read_settings(model, &settings);
    assert_ok(parameters != nullptr);
    Reference reference = {.model = model, .settings = settings};
    State state = {.graph = small_graph_create_clique(settings.m0),
                   .active_mask = (1U << settings.m0) - 1};
    for (uint32_t i = 0; i < 3 * settings.m0; i++)
        state.targets[i / 3][i % 3] = (i / 3 + 1 + i % 3) % settings.m0;
    if (model == &WATTS_STROGATZ) {
        state.graph.node_count = settings.nodes;
        for (uint32_t edge = 0; edge < settings.nodes * settings.m; edge++)
            state.graph =
                small_graph_toggle_edge(state.graph, edge % settings.nodes,
                                        (edge + 1 + edge / settings.nodes) % settings.nodes);
        enumerate_rewiring(&reference, state.graph, 0, 1);
    } else if (model == &FITNESS) {
        /* The midpoint rule, over the fitness of each node that can be chosen. */
        constexpr uint32_t POINT_COUNT = 12;
        const uint32_t cell_count = (uint32_t)pow(POINT_COUNT, (double)settings.nodes - 1);
        for (uint32_t cell = 0; cell < cell_count; cell++) {
            for (uint32_t u = 0, rest = cell; u < settings.nodes; u++, rest /= POINT_COUNT)
                reference.settings.fitness[u] = (rest % POINT_COUNT + 0.5) / POINT_COUNT;
            enumerate_step(&reference, state, 1.0 / cell_count);
        }
    } else {
        enumerate_step(&reference, state, 1);
    }
    distribution_merge(&reference.distribution);
    const double z_score =
        measure_generator_z_score(model->grow, parameters, &reference.distribution, 40000);
    distribution_free(&reference.distribution);
    if (z_score > Z_SCORE_LIMIT)
        fail_msg("%s, m=%d: z-score %g", model->name, (int)settings.m, z_score);
}

static void weighted_models_are_exact(void **)
{
    const double alphas[] = {-1.5, 0, 0.5, 3};
    for (size_t i = 0; i < COUNT_OF(alphas); i++) {
        for (int64_t m = 1; m <= 2; m++) {
            const Settings settings = {.m0 = 2 * m, .m = m, .alpha = alphas[i], .nodes = 7};
            check_model(&NONLINEAR, settings);
            check_model(&AGING, settings);
        }
    }
}

/* Returns one of 25 classes, by the age of `target` modulo 5 and the quintile of its index. */
static uint32_t classify_target(uint32_t node, uint32_t target)
{
    return (node - target) % 5 + target * 5 / node * 5;
}

/*
 * Small graphs never reach the shared age bins, so this tests the first edge of each step of long
 * runs against its exact distribution.
 */
static void aging_is_exact_at_large_ages(void **)
{
    constexpr uint32_t NODE_COUNT = 400;
    constexpr uint32_t RUN_COUNT = 150;
    constexpr uint32_t CLASS_COUNT = 25;
    const double alphas[] = {-3, 0.5, 1.5};
    for (size_t i = 0; i < COUNT_OF(alphas); i++) {
        const struct {
            Parameters common;
            double alpha;
        } aging = {{.m0 = 20, .m = 2, .nodes = NODE_COUNT}, alphas[i]};
        double factors[NODE_COUNT], observed[CLASS_COUNT] = {}, expected[CLASS_COUNT] = {};
        for (uint32_t age = 1; age < NODE_COUNT; age++)
            factors[age] = pow(age, -alphas[i]);
        for (uint64_t run_number = 0; run_number < RUN_COUNT; run_number++) {
            CLEANUP(event_list_free) EventList list = event_list_create();
            Run run = {.parameters = &aging.common,
                       .rng = rng_create_stream(i, run_number),
                       .queue.consumer = &list.consumer};
            assert_ok(AGING.grow(&run, &test_error) && event_queue_flush(&run.queue, &test_error));
            double degree[NODE_COUNT] = {};
            FOR_EACH (const Event, event, list.events, list.count) {
                const uint32_t node = event->u;
                if (event->kind == ADD_EDGE) {
                    degree[node]++;
                    degree[event->v]++;
                } else if (node >= aging.common.m0) {
                    double total_weight = 0;
                    for (uint32_t u = 0; u < node; u++)
                        total_weight += degree[u] * factors[node - u];
                    for (uint32_t u = 0; u < node; u++)
                        expected[classify_target(node, u)] +=
                            degree[u] * factors[node - u] / total_weight;
                    observed[classify_target(node, event[1].v)]++;
                }
            }
        }
        assert_counts_match(observed, expected, CLASS_COUNT);
    }
}

static void inheriting_models_are_exact(void **)
{
    for (int64_t m = 1; m <= 2; m++) {
        check_model(&COPY, (Settings){.m0 = m + 1, .m = m, .copy = 0.7, .nodes = 6});
        check_model(&REDIRECT, (Settings){.m0 = m + 1, .m = m, .redirect = 0.7, .nodes = 6});
    }
    check_model(&DUPLICATION, (Settings){.m0 = 2, .delta = 0.4, .beta = 0.5, .nodes = 5});
    check_model(&KLEMM_EGUILUZ, (Settings){.m0 = 2, .m = 2, .mu = 0.3, .nodes = 6});
}

static void fitness_and_turnover_are_exact(void **)
{
    for (int64_t m = 1; m <= 2; m++) {
        check_model(&FITNESS, (Settings){.m0 = m + 1, .m = m, .nodes = 5});
        check_model(&TURNOVER, (Settings){.m0 = m + 1, .m = m, .remove = 0.7, .nodes = 6});
    }
}

static void baselines_are_exact(void **)
{
    check_model(&ERDOS_RENYI, (Settings){.m0 = 1, .m = PARAMETER_UNSET, .p = 0.3, .nodes = 5});
    check_model(&WATTS_STROGATZ, (Settings){.m = 1, .p = 0.4, .nodes = 5});
    check_model(&WATTS_STROGATZ, (Settings){.m = 2, .p = 0.15, .nodes = 6});
}

static void portable_functions_agree_with_libm(void **)
{
    Rng rng = rng_create_stream(1, 0);
    for (uint32_t i = 0; i < 10000; i++) {
        const double x = exp(60 * rng_draw_unit(&rng) - 37);
        const double y = 16 * rng_draw_unit(&rng) - 8;
        assert_close(portable_log(x), log(x), 1e-15 * (1 + fabs(log(x))));
        assert_close(portable_pow(x, y) / pow(x, y), 1, 2e-13);
        assert_close(geometric_create(x / (1 + x) / 2).scale * log1p(-x / (1 + x) / 2), 1, 1e-14);
    }
}

static void models_and_parameters_are_selected_by_name(void **)
{
    CLEANUP(event_list_free) EventList list = event_list_create();
    const ModelArgument arguments[] = {{"nodes", "100"}, {"m0", "3"}, {"m", "2"}, {}};
    assert_ok(generate_network("fitness", arguments, 1, &list.consumer, &test_error));
    assert_int_equal(list.count, 100 + 3 + 97 * 2);
    const char *const invalid[][3] = {{"unknown", "m", "2"},
                                      {"fitness", "alpha", "1"},
                                      {"fitness", "m", "0"},
                                      {"hierarchical", "m0", "5"}};
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        Error error = {};
        const ModelArgument argument[] = {{invalid[i][1], invalid[i][2]}, {}};
        assert_false(generate_network(invalid[i][0], argument, 1, &list.consumer, &error));
        assert_int_equal(error.kind, ERROR_USAGE);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_and_parameters_are_selected_by_name),
        cmocka_unit_test(weighted_models_are_exact),
        cmocka_unit_test(aging_is_exact_at_large_ages),
        cmocka_unit_test(inheriting_models_are_exact),
        cmocka_unit_test(fitness_and_turnover_are_exact),
        cmocka_unit_test(baselines_are_exact),
        cmocka_unit_test(portable_functions_agree_with_libm),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
