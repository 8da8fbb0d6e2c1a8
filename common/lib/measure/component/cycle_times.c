#include "lib/measure/component/cycle_times.h"

#include "lib/measure/component/labels.h"
#include "lib/measure/component/union_find.h"

typedef struct {
    uint32_t *parents;        /* union-find of the contracted components */
    Adjacency subgraph;       /* of the arcs being partitioned, on contracted nodes */
    uint32_t *local_ids;      /* by root: its node in `subgraph`, or NO_NODE */
    uint32_t *roots, *labels; /* by node of `subgraph` */
    TimedArc *scratch;
} Workspace;

static void free_workspace(Workspace *work)
{
    free(work->parents);
    adjacency_free(&work->subgraph);
    free(work->local_ids);
    free(work->roots);
    free(work->labels);
    free(work->scratch);
}

/* Returns the root of `node`, after adding that root to work->subgraph if it is absent. */
static uint32_t add_contracted_node(Workspace *work, uint32_t node)
{
    const uint32_t root = find_root(work->parents, node);
    if (work->local_ids[root] == NO_NODE) {
        const uint32_t id = work->local_ids[root] = work->subgraph.node_count++;
        work->subgraph.offsets[id] = 0;
        work->roots[id] = root;
    }
    return root;
}

/* Stable partition: the *cyclic_count arcs that lie on a cycle at `time` move to the front. */
[[nodiscard]] static bool partition_arcs(Workspace *work, TimedArc *arcs, size_t count,
                                         uint32_t time, size_t *cyclic_count, Error *error)
{
    Adjacency *out = &work->subgraph;
    const uint32_t *ids = work->local_ids;
    size_t added_count = 0;
    for (out->node_count = 0; added_count < count && arcs[added_count].time <= time;
         added_count++) {
        Edge *arc = &arcs[added_count].edge;
        arc->u = add_contracted_node(work, arc->u);
        arc->v = add_contracted_node(work, arc->v);
        out->offsets[ids[arc->u]]++;
    }
    for (uint32_t u = 1; u < out->node_count; u++)
        out->offsets[u] += out->offsets[u - 1];
    out->offsets[out->node_count] = added_count;
    for (size_t i = 0; i < added_count; i++)
        out->neighbours[--out->offsets[ids[arcs[i].edge.u]]] = ids[arcs[i].edge.v];
    TRY(label_strong_components(out, work->labels, &(uint32_t){}, error));
    *cyclic_count = 0;
    for (size_t i = 0, acyclic_count = 0; i < added_count; i++) {
        const bool is_cyclic =
            work->labels[ids[arcs[i].edge.u]] == work->labels[ids[arcs[i].edge.v]];
        TimedArc *destination =
            is_cyclic ? &arcs[(*cyclic_count)++] : &work->scratch[acyclic_count++];
        *destination = arcs[i];
    }
    memcpy(arcs + *cyclic_count, work->scratch, (added_count - *cyclic_count) * sizeof *arcs);
    for (uint32_t u = 0; u < out->node_count; u++)
        work->local_ids[work->roots[u]] = NO_NODE;
    return true;
}

/* Each of `arcs` first lies on a cycle at a time in [first, last]. */
// NOLINTNEXTLINE(misc-no-recursion): each call halves the range
[[nodiscard]] static bool bisect_times(Workspace *work, TimedArc *arcs, size_t count,
                                       uint32_t first, uint32_t last, Error *error)
{
    if (count > 0 && first < last) {
        const uint32_t middle = first + (last - first) / 2;
        size_t early_count = 0;
        TRY(partition_arcs(work, arcs, count, middle, &early_count, error));
        TRY(bisect_times(work, arcs, early_count, first, middle, error));
        return bisect_times(work, arcs + early_count, count - early_count, middle + 1, last, error);
    }
    FOR_EACH (TimedArc, arc, arcs, count) {
        merge_sets(work->parents, find_root(work->parents, arc->edge.u), arc->edge.v);
        arc->time = first;
    }
    return true;
}

bool find_cycle_times(TimedArc *arcs, size_t *count, uint32_t node_count, uint32_t time_count,
                      Error *error)
{
    CLEANUP(free_workspace) Workspace work = {};
    TRY(ALLOCATE(work.parents, node_count, error) && ALLOCATE(work.local_ids, node_count, error) &&
        ALLOCATE(work.roots, node_count, error) && ALLOCATE(work.labels, node_count, error) &&
        ALLOCATE(work.subgraph.offsets, (size_t)node_count + 1, error) &&
        ALLOCATE(work.subgraph.neighbours, *count, error) && ALLOCATE(work.scratch, *count, error));
    for (uint32_t u = 0; u < node_count; u++) {
        work.parents[u] = u;
        work.local_ids[u] = NO_NODE;
    }
    TRY(partition_arcs(&work, arcs, *count, time_count - 1, count, error));
    return bisect_times(&work, arcs, *count, 0, time_count - 1, error);
}
