#include "lib/measure/degree/top_nodes.h"

typedef struct {
    const uint32_t *degrees,
        *extra_degrees; /* a node's degree is their sum; the second is optional */
    uint32_t node_count;
    const NodeNames *names;
} Ranking;

static Ranking create_ranking(const DegreeProfile *profile, DegreeMode mode, const NodeNames *names)
{
    const bool is_sum = profile->is_directed && mode == DEGREE_TOTAL;
    const DegreeTracker *tracker = &profile->by_mode[is_sum ? DEGREE_IN : mode];
    return (Ranking){tracker->degrees, is_sum ? profile->by_mode[DEGREE_OUT].degrees : nullptr,
                     tracker->node_count, names};
}

/* Returns the degree plus one, or 0 for a removed node. */
static uint64_t get_score(const Ranking *ranking, uint32_t node)
{
    const uint64_t degree = ranking->degrees[node];
    if (degree == REMOVED_NODE_DEGREE)
        return 0;
    return 1 + degree + (ranking->extra_degrees ? ranking->extra_degrees[node] : 0);
}

[[nodiscard]] static bool add_if_candidate(TopDegreeNodes *top, const Ranking *ranking,
                                           uint32_t node, Error *error)
{
    if (get_score(ranking, node) < MAX(top->threshold_score, 1))
        return true;
    TRY(RESERVE(top->nodes, top->capacity, top->count + 1, error));
    top->nodes[top->count++] = node;
    return true;
}

bool top_nodes_apply(TopDegreeNodes *top, const DegreeProfile *profile, const Event *events,
                     size_t count, Error *error)
{
    const Ranking ranking = create_ranking(profile, top->mode, nullptr);
    for (const Event *event = events; top->is_valid && event < events + count; event++) {
        TRY(add_if_candidate(top, &ranking, event->u, error));
        TRY(add_if_candidate(top, &ranking, event->v, error));
        /* With more candidates, a rescan is cheaper. */
        top->is_valid = top->count < 2 * (size_t)ranking.node_count;
    }
    return true;
}

static int compare_names(const NodeNames *names, uint32_t u, uint32_t v)
{
    if (u == v || names_are_numbers(names))
        return (u > v) - (u < v);
    const int32_t order = compare_node_names(names_get(names, u, &(NameBuffer){}),
                                             names_get(names, v, &(NameBuffer){}));
    return order ? order : (u > v) - (u < v);
}

static int compare_nodes(const void *a, const void *b, void *context)
{
    const Ranking *ranking = context;
    const uint32_t u = *(const uint32_t *)a;
    const uint32_t v = *(const uint32_t *)b;
    const uint64_t u_score = get_score(ranking, u);
    const uint64_t v_score = get_score(ranking, v);
    if (u_score != v_score)
        return u_score > v_score ? -1 : 1;
    return compare_names(ranking->names, u, v);
}

/* Sorts and deduplicates the candidates, and raises the threshold to keep at most `max_count`. */
static void prune_candidates(TopDegreeNodes *top, Ranking *ranking, size_t max_count)
{
    if (top->count > 0)
        qsort_r(top->nodes, top->count, sizeof *top->nodes, compare_nodes, ranking);
    size_t kept_count = 0;
    for (size_t i = 0; i < top->count && kept_count < max_count; i++) {
        const uint32_t node = top->nodes[i];
        const uint64_t score = get_score(ranking, node);
        if (score < MAX(top->threshold_score, 1) ||
            (score == top->threshold_score &&
             compare_names(ranking->names, node, top->threshold_node) > 0))
            break;
        if (kept_count == 0 || top->nodes[kept_count - 1] != node)
            top->nodes[kept_count++] = node;
    }
    top->count = kept_count;
    if (kept_count == max_count) {
        top->threshold_node = top->nodes[kept_count - 1];
        top->threshold_score = get_score(ranking, top->threshold_node);
    }
}

bool top_nodes_sort(TopDegreeNodes *top, const DegreeProfile *profile, const NodeNames *names,
                    size_t k, Error *error)
{
    Ranking ranking = create_ranking(profile, top->mode, names);
    const size_t max_count = 2 * k + 8;
    if (top->is_valid)
        prune_candidates(top, &ranking, max_count);
    if (!top->is_valid || (top->count < k && top->threshold_score > 0)) {
        top->count = top->threshold_score = 0;
        top->is_valid = true;
        for (uint32_t node = 0; node < ranking.node_count; node++) {
            TRY(add_if_candidate(top, &ranking, node, error));
            if (top->count == 4 * max_count)
                prune_candidates(top, &ranking, max_count);
        }
        prune_candidates(top, &ranking, max_count);
    }
    return true;
}
