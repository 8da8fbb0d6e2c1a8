#include "lib/generate/samplers/clipped.h"

static WeightClass classify_degree(const Network *network, uint32_t degree)
{
    if (network_get_weight(network, degree) == 0)
        return WEIGHTLESS;
    return network_get_weight(network, (double)degree - 1) == 0 ? LIGHT : HEAVY;
}

bool clipped_update_index(Network *network, uint32_t node, uint32_t degree, Error *error)
{
    WeightIndex *index = &network->weight_index;
    TRY(RESERVE(index->entries, index->entry_capacity, (size_t)node + 1, error));
    while (index->entry_count <= node)
        index->entries[index->entry_count++].degree = 0;
    const uint32_t old_degree = index->entries[node].degree;
    const WeightClass old_class = classify_degree(network, old_degree);
    const WeightClass new_class = classify_degree(network, degree);
    index->entries[node].degree = degree;
    if (old_class != WEIGHTLESS) {
        WeightGroup *group = &index->groups[old_class];
        group->degree_sum -= old_degree;
        if (new_class != old_class) {
            const uint32_t last = group->nodes[--group->count];
            group->nodes[index->entries[last].position = index->entries[node].position] = last;
        }
    }
    if (new_class != WEIGHTLESS) {
        WeightGroup *group = &index->groups[new_class];
        group->degree_sum += degree;
        if (new_class != old_class) {
            TRY(RESERVE(group->nodes, group->capacity, group->count + 1, error));
            index->entries[node].position = (uint32_t)group->count;
            group->nodes[group->count++] = node;
        }
    }
    return true;
}

void clipped_free_index(WeightIndex *index)
{
    free(index->groups[HEAVY].nodes);
    free(index->groups[LIGHT].nodes);
    free(index->entries);
}

/* Uses the mean degree, so that rounding does not cancel the weight of the light nodes. */
double clipped_sum_weights(const Network *network, WeightClass weight_class)
{
    const WeightGroup *group = &network->weight_index.groups[weight_class];
    const double mean_degree = (double)group->degree_sum / (double)MAX(group->count, 1);
    return network_get_weight(network, mean_degree) * (double)group->count;
}

static double get_node_weight(const Network *network, uint32_t node)
{
    return network_get_weight(network, network->weight_index.entries[node].degree);
}

typedef enum : uint8_t { ANY_NODE, NON_TARGET, NON_NEIGHBOUR } FilterKind;

typedef struct {
    FilterKind kind;
    uint32_t node; /* for NON_NEIGHBOUR */
} NodeFilter;

static bool is_eligible(const Network *network, uint32_t node, NodeFilter filter)
{
    if (filter.kind == NON_TARGET)
        return !target_set_contains(&network->target_set, node);
    return filter.kind == ANY_NODE || is_non_edge(&network->graph, node, filter.node);
}

/* Makes one rejection trial. Returns NO_NODE if the trial is rejected. */
static uint32_t try_node(Network *network)
{
    const uint32_t node = network_draw_node(network);
    const uint32_t degree = network->pending_count > 0 ? network_get_degree(network, node)
                                                       : network->graph.degrees[node];
    const double weight = network_get_weight(network, degree);
    return rng_draw_bernoulli(&network->rng, weight, network->degree_weight * degree) ? node
                                                                                      : NO_NODE;
}

static uint32_t draw_light_node(Network *network)
{
    const WeightGroup *light = &network->weight_index.groups[LIGHT];
    return light->nodes[rng_draw_below(&network->rng, light->count)];
}

/* A weighted reservoir sample of size one. For a sample of nodes, only `selected.u` is used. */
typedef struct {
    Edge selected;
    double total_weight;
} Reservoir;

static void add_candidate(Network *network, Reservoir *reservoir, Edge candidate, double weight)
{
    reservoir->total_weight += weight;
    if (rng_draw_bernoulli(&network->rng, weight, reservoir->total_weight))
        reservoir->selected = candidate;
}

/* Decides between the scanned candidates and unscanned ones of total weight `other_weight`. */
static bool accept_reservoir(Network *network, const Reservoir *reservoir, double other_weight)
{
    const double weight = reservoir->total_weight;
    return rng_draw_bernoulli(&network->rng, weight, weight + other_weight);
}

static void scan_nodes(Network *network, Reservoir *reservoir, const WeightGroup *group,
                       NodeFilter filter)
{
    FOR_EACH (const uint32_t, node, group->nodes, group->count)
        if (is_eligible(network, *node, filter))
            add_candidate(network, reservoir, (Edge){.u = *node}, get_node_weight(network, *node));
}

static uint32_t draw_node(Network *network, NodeFilter filter)
{
    const WeightGroup *groups = network->weight_index.groups;
    for (size_t trial = 0; trial < groups[HEAVY].count; trial++) {
        const uint32_t node = try_node(network);
        if (node != NO_NODE && is_eligible(network, node, filter))
            return node;
    }
    Reservoir reservoir = {.selected.u = NO_NODE};
    scan_nodes(network, &reservoir, &groups[HEAVY], filter);
    for (size_t trial = 0; trial < groups[LIGHT].count; trial++) {
        if (accept_reservoir(network, &reservoir, clipped_sum_weights(network, LIGHT)))
            return reservoir.selected.u;
        const uint32_t node = draw_light_node(network);
        if (is_eligible(network, node, filter))
            return node;
    }
    scan_nodes(network, &reservoir, &groups[LIGHT], filter);
    return reservoir.selected.u;
}

/* If no eligible node has any weight, the target is uniform. */
uint32_t clipped_draw_target(Network *network)
{
    uint32_t node = draw_node(network, (NodeFilter){.kind = NON_TARGET});
    while (node == NO_NODE || !target_set_insert(&network->target_set, node))
        node = (uint32_t)rng_draw_below(&network->rng, network->graph.node_count);
    return node;
}

uint32_t clipped_draw_non_neighbour(Network *network, uint32_t node)
{
    if (network_is_saturated(network, node))
        return NO_NODE;
    return draw_node(network, (NodeFilter){NON_NEIGHBOUR, node});
}

static void scan_pairs(Network *network, Reservoir *reservoir, const WeightGroup *first,
                       const WeightGroup *second)
{
    for (size_t i = 0; i < first->count; i++) {
        const uint32_t u = first->nodes[i];
        FOR_EACH (const uint32_t, v, second->nodes, first == second ? i : second->count)
            if (is_non_edge(&network->graph, u, *v))
                add_candidate(network, reservoir, (Edge){u, *v},
                              get_node_weight(network, u) * get_node_weight(network, *v));
    }
}

Edge clipped_draw_non_edge(Network *network)
{
    const WeightIndex *index = &network->weight_index;
    const WeightGroup *heavy = &index->groups[HEAVY], *light = &index->groups[LIGHT];
    for (uint64_t trial = 0; trial < count_pairs(heavy->count); trial++) {
        const uint32_t u = try_node(network);
        const uint32_t v = try_node(network);
        if (u != NO_NODE && v != NO_NODE && is_non_edge(&network->graph, u, v))
            return (Edge){u, v};
    }
    Reservoir reservoir = {.selected = {NO_NODE, NO_NODE}};
    scan_pairs(network, &reservoir, heavy, heavy);
    const double light_weight = clipped_sum_weights(network, LIGHT);
    const double pair_weight = light_weight * (light_weight + clipped_sum_weights(network, HEAVY));
    for (uint64_t trial = 0; trial < light->count; trial++) {
        if (accept_reservoir(network, &reservoir, pair_weight))
            return reservoir.selected;
        const uint32_t u = draw_light_node(network);
        const uint32_t v = draw_node(network, (NodeFilter){.kind = ANY_NODE});
        /* A pair of light nodes is drawn in both orders, so only one order is accepted. */
        if ((u < v || classify_degree(network, index->entries[v].degree) == HEAVY) &&
            is_non_edge(&network->graph, u, v))
            return (Edge){u, v};
    }
    scan_pairs(network, &reservoir, light, heavy);
    scan_pairs(network, &reservoir, light, light);
    return reservoir.selected;
}
