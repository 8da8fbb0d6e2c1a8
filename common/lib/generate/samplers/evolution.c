/*
 * The general generator of the Shi-Zhu-Liu model. Each step attaches a new node, and then adds
 * internal edges, rewires edges and deletes edges among the old nodes. Once an operation has no
 * eligible node or edge, its remaining repetitions in that step count as skipped too.
 */
#include "lib/generate/models/shi_zhu_liu.h"
#include "lib/generate/samplers/clipped.h"
#include "lib/generate/samplers/inverse_sampler.h"
#include "lib/generate/samplers/removal.h"

/* The cost of adding one edge to the incidence index, in the unit of Network.trial_budget. */
static constexpr int64_t INCIDENCE_INSERT_COST = 6;

typedef struct {
    Run *run;
    Network network;
    InverseSampler inverse; /* active once its `graph` is set */
    int64_t time;
} Evolution;

static void free_evolution(Evolution *state)
{
    dynamic_graph_free(&state->network.graph);
    free(state->network.targets);
    target_set_free(&state->network.target_set);
    clipped_free_index(&state->network.weight_index);
    inverse_sampler_free(&state->inverse);
}

static bool needs_edge_table(const ShiZhuLiu *model)
{
    return model->internal > 0 || model->rewire > 0;
}

/* Must follow every change to the degrees of the old nodes u and v. */
[[nodiscard]] static bool update_weights(Network *network, uint32_t u, uint32_t v, Error *error)
{
    return !network_is_clipped(network) ||
           (clipped_update_index(network, u, network_get_degree(network, u), error) &&
            clipped_update_index(network, v, network_get_degree(network, v), error));
}

[[nodiscard]] static bool add_edge(Evolution *state, uint32_t u, uint32_t v, Error *error)
{
    TRY(dynamic_graph_add_edge(&state->network.graph, u, v, error));
    TRY(update_weights(&state->network, u, v, error));
    return run_emit(state->run, ADD_EDGE, state->time, u, v, error);
}

[[nodiscard]] ALWAYS_INLINE bool delete_edge(Evolution *state, uint32_t half_edge, Error *error)
{
    DynamicGraph *graph = &state->network.graph;
    const uint32_t u = graph->endpoints[half_edge];
    const uint32_t v = dynamic_graph_get_opposite(graph, half_edge);
    if (graph->has_arrival_index)
        TRY(edge_table_reserve(&graph->edge_table, graph->table_edge_count + 1, error));
    if (state->inverse.graph)
        TRY(inverse_sampler_remove(&state->inverse, half_edge / 2, error));
    else
        dynamic_graph_remove_edge(graph, half_edge / 2);
    TRY(update_weights(&state->network, u, v, error));
    return run_emit(state->run, DELETE_EDGE, state->time, u, v, error);
}

[[nodiscard]] static bool move_endpoint(Evolution *state, uint32_t half_edge, uint32_t node,
                                        Error *error)
{
    DynamicGraph *graph = &state->network.graph;
    const uint32_t previous = graph->endpoints[half_edge];
    const uint32_t opposite = dynamic_graph_get_opposite(graph, half_edge);
    if (state->inverse.graph)
        return delete_edge(state, half_edge, error) && add_edge(state, node, opposite, error);
    TRY(dynamic_graph_move_endpoint(graph, half_edge, node, error));
    TRY(update_weights(&state->network, previous, node, error));
    TRY(run_emit(state->run, DELETE_EDGE, state->time, previous, opposite, error));
    return run_emit(state->run, ADD_EDGE, state->time, node, opposite, error);
}

/* Draws an old node outside the `count` current targets, and adds it to the target set. */
ALWAYS_INLINE uint32_t draw_target(Network *network, uint32_t count)
{
    if (network_is_clipped(network))
        return clipped_draw_target(network);
    const uint32_t target = network_draw_node(network);
    if (UNLIKELY(!target_set_insert(&network->target_set, target))) {
        const Mixture mixture = network_get_mixture(network);
        return mixture_draw_target(&mixture, &network->rng, &network->target_set, count);
    }
    return target;
}

/* The fast path of draw_target, up to a rejected or duplicate sample. Returns the target count. */
static uint32_t read_buffered_targets(Network *network, uint32_t m)
{
    SampleBuffer *buffer = &network->target_samples;
    const uint32_t stored_count = 2 * network->graph.edge_count;
    const uint32_t node_count = network->graph.node_count;
    if (network_is_clipped(network) || sample_buffer_is_exhausted(buffer, stored_count, node_count))
        return 0;
    const uint32_t *const endpoints = network->graph.endpoints;
    uint32_t *const targets = network->targets;
    const TargetSet set = network->target_set;
    const size_t first = buffer->position, max_count = MIN(m, SAMPLE_BLOCK_SIZE - first);
    size_t count = 0;
    for (; count < max_count; count++) {
        const WeightedSample sample = sample_buffer_read(buffer, first + count, endpoints);
        if (UNLIKELY(!sample_is_stored(sample, stored_count, node_count)) ||
            UNLIKELY(!target_set_insert(&set, targets[count] = sample_get_node(sample, endpoints))))
            break;
    }
    buffer->position = first + count;
    return (uint32_t)count;
}

/* A triad step selects a neighbour of the last target drawn by weight (Holme and Kim 2002). */
static void draw_targets_with_triads(Network *network, uint32_t m)
{
    const SampleBuffer *buffer = &network->target_samples;
    for (uint32_t i = 0; i < m;) {
        const uint32_t anchor = network->targets[i] = draw_target(network, i);
        Rng rng = network_is_clipped(network)
                      ? rng_split(&network->rng)
                      : sample_buffer_get_substream(buffer, buffer->position - 1);
        for (i++; i < m && rng_draw_bernoulli(&rng, network->triad, 1); i++)
            if ((network->targets[i] = network_draw_neighbour(network, &rng, anchor, i)) == NO_NODE)
                break;
    }
}

[[nodiscard]] static bool attach_node(Evolution *state, uint32_t node, uint32_t m, Error *error)
{
    Network *network = &state->network;
    uint32_t *const targets = network->targets;
    target_set_clear(&network->target_set);
    if (network->triad > 0)
        draw_targets_with_triads(network, m);
    else
        for (uint32_t i = read_buffered_targets(network, m); i < m; i++)
            targets[i] = draw_target(network, i);
    network->pending_count = m;
    /* The last edge enters the edge table too, if a deletion moves it. */
    for (uint32_t i = MIN(ARRIVAL_EDGES_MAX, m - 1); network->graph.has_edge_table && i < m; i++)
        edge_table_prefetch(&network->graph.edge_table, node, targets[i]);
    for (uint32_t i = 0; network_is_clipped(network) && i < m; i++)
        TRY(clipped_update_index(network, targets[i], network_get_degree(network, targets[i]),
                                 error));
    return run_emit_arrival(state->run, node, targets, m, error);
}

[[nodiscard]] static bool add_internal_edges(Evolution *state, uint64_t count, Error *error)
{
    Network *network = &state->network;
    for (; count > 0; count--) {
        const Edge edge = network_is_clipped(network) ? clipped_draw_non_edge(network)
                                                      : network_draw_non_edge(network);
        if (edge.u == NO_NODE)
            break;
        TRY(add_edge(state, edge.u, edge.v, error));
    }
    state->run->skipped_count += count;
    return true;
}

[[nodiscard]] static bool rewire_edges(Evolution *state, uint64_t count, Error *error)
{
    Network *network = &state->network;
    const DynamicGraph *graph = &network->graph;
    const bool is_possible =
        graph->edge_count > 0 && graph->edge_count < count_pairs(graph->node_count);
    for (; count > 0 && is_possible; count--) {
        uint32_t node;
        const uint32_t half_edge = removal_draw_rewired(network, &node);
        const uint32_t opposite = dynamic_graph_get_opposite(graph, half_edge);
        node = network_is_clipped(network) ? clipped_draw_non_neighbour(network, opposite)
                                           : network_draw_non_neighbour(network, opposite, node);
        if (node == NO_NODE)
            state->run->skipped_count++;
        else
            TRY(move_endpoint(state, half_edge, node, error));
    }
    state->run->skipped_count += count;
    return true;
}

[[nodiscard]] static bool delete_edges(Evolution *state, DeletionRule rule, uint64_t count,
                                       Error *error)
{
    Network *network = &state->network;
    for (; count > 0 && network->graph.edge_count > 0; count--) {
        uint32_t half_edge, edge;
        if (rule != DELETION_INVERSE) {
            half_edge = rule == DELETION_PAPER ? removal_draw_paper(network)
                                               : removal_draw_uniform(network);
        } else if (network->trial_budget >= 0 && !state->inverse.graph) {
            half_edge = removal_draw_inverse(network);
        } else {
            state->inverse.graph = &network->graph;
            TRY(dynamic_graph_index_incidence(&network->graph, error));
            TRY(inverse_sampler_draw(&state->inverse, &network->rng, &network->target_set, &edge,
                                     error));
            half_edge = 2 * edge;
        }
        TRY(delete_edge(state, half_edge, error));
    }
    state->run->skipped_count += count;
    return true;
}

/* Moves the new `node` and its pending edges into the graph. */
[[nodiscard]] static bool commit_node(Network *network, uint32_t node, Error *error)
{
    TRY(dynamic_graph_add_arrival(&network->graph, network->targets, network->pending_count,
                                  error));
    network->trial_budget += INCIDENCE_INSERT_COST * network->pending_count;
    if (network_is_clipped(network))
        TRY(clipped_update_index(network, node, network->pending_count, error));
    network->pending_count = 0;
    return network->trial_budget >= 0 || dynamic_graph_index_incidence(&network->graph, error);
}

[[nodiscard]] static bool init_network(Network *network, Run *run, bool force_incidence,
                                       Error *error)
{
    const ShiZhuLiu *model = (const ShiZhuLiu *)run->parameters;
    const int64_t budget =
        INCIDENCE_INSERT_COST * (int64_t)count_initial_edges(&model->common) + 10000;
    *network = (Network){.degree_weight = 1 - model->p,
                         .node_weight = shi_zhu_liu_get_node_weight(model),
                         .triad = model->triad,
                         .rng = rng_split(&run->rng),
                         .trial_budget = force_incidence ? INT32_MIN : budget};
    SampleBuffer *const buffers[] = {&network->target_samples, &network->pair_samples,
                                     &network->deletion_trials, &network->rewiring_trials,
                                     &network->node_samples};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        sample_buffer_init(buffers[i], &run->rng);
    TRY(ALLOCATE(network->targets, (size_t)model->common.m, error));
    TRY(target_set_init(&network->target_set, (uint32_t)model->common.m, error));
    DynamicGraph *graph = &network->graph;
    graph->has_arrival_index = needs_edge_table(model);
    if (needs_edge_table(model))
        TRY(dynamic_graph_index_edges(graph, error));
    if (force_incidence || model->triad > 0)
        TRY(dynamic_graph_index_incidence(graph, error));
    TRY(run_init_graph(run, graph, (size_t)shi_zhu_liu_estimate_edges(model), error));
    for (uint32_t node = 0; network_is_clipped(network) && node < graph->node_count; node++)
        TRY(clipped_update_index(network, node, graph->degrees[node], error));
    return true;
}

bool evolution_run(Run *run, bool force_incidence, Error *error)
{
    const ShiZhuLiu model = *(const ShiZhuLiu *)run->parameters;
    CLEANUP(free_evolution) Evolution state = {.run = run};
    TRY(init_network(&state.network, run, force_incidence, error));
    Rng count_rng = rng_split(&run->rng);
    for (uint32_t node = (uint32_t)model.common.m0; node < model.common.nodes; node++) {
        state.time = (int64_t)node + 1;
        TRY(attach_node(&state, node, (uint32_t)rng_round(&count_rng, model.m), error));
        if (needs_edge_table(&model)) {
            TRY(add_internal_edges(&state, rng_round(&count_rng, model.internal), error));
            TRY(rewire_edges(&state, rng_round(&count_rng, model.rewire), error));
        }
        TRY(delete_edges(&state, (DeletionRule)model.deletion, rng_round(&count_rng, model.c),
                         error));
        TRY(commit_node(&state.network, node, error));
    }
    return true;
}

double evolution_estimate_bytes(const ShiZhuLiu *model)
{
    const bool has_lists =
        (model->c > 0 && model->deletion == DELETION_INVERSE) || model->triad > 0;
    const double per_edge = 8 + (needs_edge_table(model) ? 27 : 0) + (has_lists ? 32 : 0);
    const double per_node =
        4 + (has_lists ? 28 : 0) + (shi_zhu_liu_get_node_weight(model) < 0 ? 12 : 0);
    return per_edge * shi_zhu_liu_estimate_edges(model) + per_node * (double)model->common.nodes;
}
