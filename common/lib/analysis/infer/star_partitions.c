#include "lib/analysis/infer/star_partitions.h"

#include "lib/base/bitset.h"

/* A partition of the targets that have been assigned so far. */
typedef struct {
    double weight;    /* with anchors drawn by degree, so that resampling keeps likely particles */
    double lookahead; /* an estimate of the factor that the unassigned targets will contribute */
    uint32_t anchors, followers;
    float role_weights[TARGETS_MAX];      /* by target: its factor in `lookahead` */
    uint8_t follower_counts[TARGETS_MAX]; /* by anchor */
} Particle;

/* A particle in which the next target becomes an anchor or follows `anchor`. */
typedef struct {
    double weight, lookahead; /* `weight` includes `lookahead`. */
    const Particle *parent;
    uint32_t anchor;
} Extension;

typedef struct {
    uint32_t degrees[TARGETS_MAX]; /* total degrees */
    const uint32_t *adjacency;     /* by target: the bitset of adjacent targets */

    double anchor_weights[TARGETS_MAX];
    uint32_t unassigned;                               /* excludes the next target */
    double follower_factors[TARGETS_MAX][TARGETS_MAX]; /* by anchor and follower count */
    /* By the parity of the number of assigned targets, and then by star count. */
    Particle particles[2][TARGETS_MAX + 1][PARTICLE_COUNT];
    uint32_t counts[2][TARGETS_MAX + 1];
    Rng *rng;
} Sampler;

static bool has_target(uint32_t set, uint32_t target)
{
    return set >> target & 1;
}

/* The followers of `anchor` arrive in any order, each drawn from the remaining neighbours. A
 * neighbour in another star precedes the anchor with probability 1/2. */
static void compute_follower_factors(Sampler *sampler, uint32_t anchor)
{
    const uint32_t adjacent_count = count_bits(sampler->adjacency[anchor]);
    double previous = 1;

    for (uint32_t size = 1; size <= adjacent_count; size++) {
        double orders = 1;
        double draws = 1;
        for (uint32_t i = 0; i < size; i++) {
            orders *= i + 1;
            draws *= sampler->degrees[anchor] - (adjacent_count - size) / 2.0 - i;
        }
        sampler->follower_factors[anchor][size - 1] = orders / draws / previous;
        previous = orders / draws;
    }
}

static float get_follower_weight(const Sampler *sampler, uint32_t anchor)
{
    return 2 / (float)sampler->degrees[anchor];
}

static Extension extend_particle(const Sampler *sampler, const Particle *parent, uint32_t target,
                                 uint32_t anchor)
{
    Extension extension = {parent->weight, parent->lookahead, parent, anchor};
    if (anchor != target) {
        extension.weight *= sampler->follower_factors[anchor][parent->follower_counts[anchor]];
        extension.lookahead /= parent->role_weights[target];
    }
    if (!has_target(parent->anchors, anchor)) {
        double before = parent->role_weights[anchor];
        for (uint32_t set = sampler->adjacency[anchor] & sampler->unassigned & ~parent->anchors;
             set; set &= set - 1) {
            const float role_weight = parent->role_weights[__builtin_ctz(set)];
            before *= role_weight;
            extension.lookahead *= role_weight + get_follower_weight(sampler, anchor);
        }
        extension.weight *= sampler->anchor_weights[anchor];
        extension.lookahead /= before;
    }
    extension.weight *= extension.lookahead;
    return extension;
}

/* Lists the extensions that result in `star_count` stars, and returns their number. */
static size_t list_extensions(const Sampler *sampler, size_t parity, uint32_t star_count,
                              uint32_t target, Extension *extensions)
{
    Extension *next = extensions;
    for (uint32_t added = 0; added <= MIN(star_count, 1); added++) {
        const Particle *parents = sampler->particles[parity][star_count - added];
        const uint32_t count = sampler->counts[parity][star_count - added];
        FOR_EACH (const Particle, parent, parents, count) {
            const uint32_t self = UINT32_C(1) << target;
            const uint32_t possible =
                parent->anchors & self ? self : self | sampler->adjacency[target];
            const uint32_t allowed =
                added ? ~(parent->anchors | parent->followers) : parent->anchors;
            for (uint32_t set = possible & allowed; set; set &= set - 1)
                *next++ = extend_particle(sampler, parent, target, (uint32_t)__builtin_ctz(set));
        }
    }
    return (size_t)(next - extensions);
}

/* Keeps at most PARTICLE_COUNT extensions, preserving the expectation of each weight. */
static size_t resample(Extension *extensions, size_t count, Rng *rng)
{
    if (count <= PARTICLE_COUNT)
        return count;
    double threshold = INFINITY; /* An extension of at least this weight is always kept. */
    for (size_t heavy_count = 0; heavy_count < PARTICLE_COUNT;) {
        const size_t before = heavy_count;
        double light_weight = 0;
        for (size_t i = 0; i < count; i++)
            light_weight += extensions[i].weight < threshold ? extensions[i].weight : 0;
        threshold = light_weight / (double)(PARTICLE_COUNT - heavy_count);
        heavy_count = 0;
        for (size_t i = 0; i < count; i++)
            heavy_count += extensions[i].weight >= threshold;
        if (heavy_count <= before)
            break;
    }
    size_t kept = 0;
    double offset = rng_draw_unit(rng) * threshold;
    for (size_t i = 0; i < count && kept < PARTICLE_COUNT; i++) {
        if (extensions[i].weight < threshold) {
            if ((offset -= extensions[i].weight) >= 0)
                continue;
            offset += extensions[i].weight = threshold;
        }
        extensions[kept++] = extensions[i];
    }
    return kept;
}

static void apply_extension(const Sampler *sampler, const Extension *extension, uint32_t target,
                            Particle *particle)
{
    const uint32_t anchor = extension->anchor;
    *particle = *extension->parent;
    particle->lookahead = extension->lookahead;
    particle->weight = extension->weight / extension->lookahead;
    if (!has_target(particle->anchors, anchor))
        for (uint32_t set = sampler->adjacency[anchor]; set; set &= set - 1)
            particle->role_weights[__builtin_ctz(set)] += get_follower_weight(sampler, anchor);
    particle->anchors |= UINT32_C(1) << anchor;
    if (anchor != target) {
        particle->followers |= UINT32_C(1) << target;
        particle->follower_counts[anchor]++;
    }
}

static void assign_target(Sampler *sampler, uint32_t assigned, uint32_t target)
{
    const size_t parity = assigned % 2;
    sampler->unassigned &= ~(UINT32_C(1) << target);
    sampler->counts[parity][assigned + 1] = sampler->counts[!parity][0] = 0;
    for (uint32_t star_count = 1; star_count <= assigned + 1; star_count++) {
        Extension extensions[2 * PARTICLE_COUNT * TARGETS_MAX];
        const size_t count =
            resample(extensions, list_extensions(sampler, parity, star_count, target, extensions),
                     sampler->rng);
        sampler->counts[!parity][star_count] = (uint32_t)count;
        for (size_t i = 0; i < count; i++)
            apply_extension(sampler, &extensions[i], target,
                            &sampler->particles[!parity][star_count][i]);
    }
}

/* Appends `particles`, which have equal star counts, merging the equivalent ones. */
[[nodiscard]] static bool append_partitions(StarPartitions *out, const Sampler *sampler,
                                            const Particle *particles, size_t count,
                                            uint32_t target_count, Error *error)
{
    TRY(RESERVE(out->items, out->capacity, out->count + count, error) &&
        RESERVE(out->exhausted, out->exhausted_capacity, out->count + count, error));
    StarPartition *items = out->items + out->count;
    uint8_t *exhausted = out->exhausted + out->count;
    double multiplicities[PARTICLE_COUNT];
    size_t distinct_count = 0;
    FOR_EACH (const Particle, particle, particles, count) {
        double divisor = 1;
        uint32_t star_count = target_count;
        items[distinct_count].followers = particle->followers;
        exhausted[distinct_count] = 0;
        multiplicities[distinct_count] = 0;
        for (uint32_t i = 0; i < target_count; i++) {
            if (has_target(particle->followers, i)) {
                divisor *= star_count--;
                continue;
            }
            if (has_target(particle->anchors, i))
                divisor *= sampler->anchor_weights[i];
            if (particle->follower_counts[i] == sampler->degrees[i])
                exhausted[distinct_count]++;
        }
        size_t match = 0;
        while (items[match].followers != particle->followers ||
               exhausted[match] != exhausted[distinct_count])
            match++;
        multiplicities[match] += particle->weight / divisor;
        distinct_count += match == distinct_count;
    }
    for (size_t i = 0; i < distinct_count; i++)
        items[i].log_multiplicity = (float)log(multiplicities[i]);
    out->count += distinct_count;
    return true;
}

/* Not inlined, because the stack frame is large and most arrivals have no adjacent targets. */
[[nodiscard, gnu::noinline]] static bool
sample_partitions(StarPartitions *out, const DynamicGraph *graph, const uint32_t *nodes,
                  const uint32_t *adjacency, uint32_t target_count, Error *error)
{
    Sampler sampler; /* A complete initialization would take longer than the sampling. */
    for (uint32_t i = 0; i < target_count; i++)
        sampler.degrees[i] = graph->degrees[nodes[i]];

    sampler.adjacency = adjacency;
    sampler.rng = &out->rng;
    sampler.unassigned = UINT32_MAX;
    sampler.particles[0][0][0] = (Particle){.weight = 1, .lookahead = 1};
    sampler.counts[0][0] = 1;
    /* The likeliest anchors go first. A target with no adjacent target is always an anchor. */
    uint32_t adjacent_count = 0;
    uint32_t order[TARGETS_MAX];
    for (uint32_t i = 0; i < target_count; i++) {
        if (!adjacency[i])
            continue;
        uint32_t position = adjacent_count++;
        for (;
             position > 0 && count_bits(adjacency[order[position - 1]]) < count_bits(adjacency[i]);
             position--)
            order[position] = order[position - 1];
        order[position] = i;
        compute_follower_factors(&sampler, i);
        sampler.anchor_weights[i] = (sampler.degrees[i] + 2.0) * target_count /
                                    (4 * (double)dynamic_graph_count_edges(graph));
        sampler.particles[0][0][0].role_weights[i] = (float)sampler.anchor_weights[i];
    }
    for (uint32_t assigned = 0; assigned < adjacent_count; assigned++)
        assign_target(&sampler, assigned, order[assigned]);
    for (uint32_t star_count = 1; star_count < adjacent_count; star_count++)
        TRY(append_partitions(out, &sampler, sampler.particles[adjacent_count % 2][star_count],
                              sampler.counts[adjacent_count % 2][star_count], target_count, error));
    return true;
}

static void mark_adjacent(uint32_t *adjacency, uint32_t i, uint32_t j)
{
    adjacency[i] |= UINT32_C(1) << j;
    adjacency[j] |= UINT32_C(1) << i;
}

/* Looks up each pair of the `nodes` in the bitset `subset`. Pass 0 prefetches for pass 1. */
static void find_numbered_edges(const DynamicGraph *graph, const uint32_t *nodes, uint32_t subset,
                                uint32_t *adjacency)
{
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t first = subset; first; first &= first - 1) {
            for (uint32_t second = first & (first - 1); second; second &= second - 1) {
                const uint32_t i = (uint32_t)__builtin_ctz(first);
                const uint32_t j = (uint32_t)__builtin_ctz(second);
                if (pass == 0)
                    edge_table_prefetch(&graph->edge_table, nodes[i], nodes[j]);
                else if (dynamic_graph_find_edge(graph, nodes[i], nodes[j]) != NO_EDGE ||
                         (dynamic_graph_is_directed(graph) &&
                          dynamic_graph_find_edge(graph, nodes[j], nodes[i]) != NO_EDGE))
                    mark_adjacent(adjacency, i, j);
            }
        }
    }
}

bool star_partitions_append(StarPartitions *out, const DynamicGraph *graph, const uint32_t *nodes,
                            uint32_t target_count, Error *error)
{
    /* Targets are rarely adjacent, so a filter on the low bits rejects nearly every neighbour. */
    static constexpr uint32_t FILTER_BITS = 1024;
    uint64_t filter[FILTER_BITS / 64] = {};
    uint32_t adjacency[TARGETS_MAX] = {};
    uint32_t with_numbered_edges = 0;
    for (uint32_t i = 0; i < target_count; i++)
        bitset_add(filter, nodes[i] % FILTER_BITS);
    for (uint32_t i = 0; i < target_count; i++) {
        const NodeRow row = graph->rows[nodes[i]];
        with_numbered_edges |= (uint32_t)row.has_numbered_edges << i;
        FOR_EACH (const uint32_t, neighbour, graph->row_neighbours + row.offset, row.size)
            if (UNLIKELY(bitset_contains(filter, *neighbour % FILTER_BITS)))
                for (uint32_t j = 0; j < target_count; j++)
                    if (nodes[j] == *neighbour)
                        mark_adjacent(adjacency, i, j);
    }
    find_numbered_edges(graph, nodes, with_numbered_edges, adjacency);
    for (uint32_t i = 0; i < target_count; i++)
        if (adjacency[i])
            return sample_partitions(out, graph, nodes, adjacency, target_count, error);
    return true;
}
