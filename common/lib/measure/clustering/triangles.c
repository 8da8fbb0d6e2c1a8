#include "lib/measure/clustering/triangles.h"

#include "lib/base/bitset.h"
#include "lib/base/diagnostics.h"
#include "lib/base/parallel.h"
#include "lib/base/simd.h"

static constexpr size_t PREFETCH_DISTANCE = 16;
static constexpr uint64_t EDGES_PER_CHUNK = 1 << 15;
static constexpr double RENUMBERING_COST = 24; /* in probes per edge */

typedef struct {
    const Graph *graph;
    const uint64_t *matrix; /* nullptr for a sparse graph */
    uint64_t *triangles;
    WorkRange nodes;
    Progress progress;
} CountJob;

typedef struct {
    const CountJob *job;
    uint32_t begin, end;
    uint64_t *marked, *mutual; /* bitsets: lower neighbours of the current node, all and mutual */
    uint32_t *pending;         /* by node: triangles not yet added to job->triangles */
} Worker;

ALWAYS_INLINE void add_triangles(const Worker *worker, uint32_t node, uint64_t count)
{
    if (count > 0)
        __atomic_fetch_add(&worker->job->triangles[node], count, __ATOMIC_RELAXED);
}

/* Returns the triangles on the edge from the current node to `v`, weighted by mutual pairs. */
static uint32_t count_with_mutual_pairs(const Worker *worker, uint32_t v)
{
    const Graph *graph = worker->job->graph;
    uint32_t total = 0;
    for (uint64_t e = graph->offsets[v]; e < graph->offsets[v + 1]; e++) {
        const uint32_t w = graph->neighbours[e];
        const int mutual = bitset_contains(worker->mutual, w) + bitset_contains(worker->mutual, v) +
                           (graph->directions[e] == ARC_BOTH);
        const uint32_t count = (uint32_t)bitset_contains(worker->marked, w) << mutual;
        worker->pending[w] += count;
        total += count;
    }
    return total;
}

ALWAYS_INLINE void count_sparse_kernel(Worker *worker)
{
    const uint64_t *offsets = worker->job->graph->offsets;
    const uint32_t *neighbours = worker->job->graph->neighbours;
    uint64_t *marked = worker->marked;
    uint32_t *pending = worker->pending;
    for (uint32_t u = worker->begin; u < worker->end; u++) {
        const uint32_t *row = neighbours + offsets[u];
        const uint32_t *row_end = neighbours + offsets[u + 1];
        for (const uint32_t *v = row; v < row_end; v++)
            bitset_add(marked, *v);
        for (uint64_t e = offsets[u]; worker->mutual && e < offsets[u + 1]; e++)
            if (worker->job->graph->directions[e] == ARC_BOTH)
                bitset_add(worker->mutual, neighbours[e]);
        uint64_t node_triangles = 0;
        for (const uint32_t *v = row; v < row_end; v++) {
            prefetch(&offsets[v[2 * PREFETCH_DISTANCE]]);
            prefetch(&neighbours[offsets[v[PREFETCH_DISTANCE]]]);
            prefetch(&neighbours[offsets[v[PREFETCH_DISTANCE] + 1]]);
            const uint32_t *candidates = neighbours + offsets[*v];
            const uint32_t *candidates_end = neighbours + offsets[*v + 1];
            uint32_t edge_triangles = 0;
            for (const uint32_t *w = candidates; w < candidates_end; w++)
                edge_triangles += bitset_contains(marked, *w);
            if (edge_triangles == 0)
                continue;
            if (worker->mutual)
                edge_triangles = count_with_mutual_pairs(worker, *v);
            else
                for (const uint32_t *w = candidates; w < candidates_end; w++)
                    pending[*w] += bitset_contains(marked, *w);
            pending[*v] += edge_triangles;
            node_triangles += edge_triangles;
        }
        for (const uint32_t *v = row; v < row_end; v++)
            marked[*v / 64] = 0;
        for (const uint32_t *v = row; worker->mutual && v < row_end; v++)
            worker->mutual[*v / 64] = 0;
        for (const uint32_t *v = row; node_triangles > 0 && v < row_end; v++) {
            add_triangles(worker, *v, pending[*v]);
            pending[*v] = 0;
        }
        add_triangles(worker, u, node_triangles);
    }
}
SIMD_DISPATCH(count_sparse, Worker)

/* The triangles at u are the adjacent pairs w < v of its neighbours. */
ALWAYS_INLINE void count_dense_kernel(Worker *worker)
{
    const CountJob *job = worker->job;
    const size_t word_count = bitset_count_words(job->graph->node_count);
    for (uint32_t u = worker->begin; u < worker->end; u++) {
        const uint64_t *u_row = job->matrix + u * word_count;
        uint64_t count = 0;
        for (size_t word = 0; word < word_count; word++) {
            for (uint64_t bits = u_row[word]; bits; bits &= bits - 1) {
                const size_t bit = (size_t)__builtin_ctzll(bits);
                const uint64_t *v_row = job->matrix + (word * 64 + bit) * word_count;
                count += count_bits(u_row[word] & v_row[word] & (bitset_get_mask(bit) - 1));
                for (size_t i = 0; i < word; i++)
                    count += count_bits(u_row[i] & v_row[i]);
            }
        }
        job->triangles[u] = count;
    }
}
SIMD_DISPATCH(count_dense, Worker)

[[nodiscard]] static bool run_worker(void *context, Error *error)
{
    CountJob *job = context;
    const Graph *graph = job->graph;
    const size_t word_count = bitset_count_words(graph->node_count);
    AUTO_FREE uint64_t *marked = nullptr;
    AUTO_FREE uint64_t *mutual = nullptr;
    AUTO_FREE uint32_t *pending = nullptr;
    TRY(graph->mutual_count == 0 || ALLOCATE_ZEROED(mutual, word_count, error));
    TRY(ALLOCATE_ZEROED(marked, word_count, error) &&
        ALLOCATE_ZEROED(pending, graph->node_count, error));
    for (uint64_t begin, end; work_range_take_chunk(&job->nodes, &begin, &end);) {
        Worker worker = {job, (uint32_t)begin, (uint32_t)end, marked, mutual, pending};
        if (job->matrix)
            count_dense(&worker);
        else
            count_sparse(&worker);
        progress_add(&job->progress, graph->offsets[end] - graph->offsets[begin]);
    }
    return true;
}

[[nodiscard]] static uint64_t *count_in_parallel(const Graph *graph, const uint64_t *matrix,
                                                 Error *error)
{
    const uint64_t chunk_size =
        matrix ? 64 : graph->node_count * EDGES_PER_CHUNK / (graph->pair_count + 1) + 1;
    CountJob job = {.graph = graph,
                    .matrix = matrix,
                    .nodes = {.count = graph->node_count, .chunk_size = chunk_size},
                    .progress = progress_start("counting triangles", (double)graph->pair_count)};
    if (ALLOCATE_ZEROED(job.triangles, graph->node_count, error) &&
        parallel_run_workers(work_range_count_chunks(&job.nodes), run_worker, &job, error))
        return job.triangles;
    free(job.triangles);
    return nullptr;
}

[[nodiscard]] static uint64_t *count_on_matrix(const Graph *graph, Error *error)
{
    const size_t word_count = bitset_count_words(graph->node_count);
    AUTO_FREE uint64_t *matrix = nullptr;
    if (!ALLOCATE_ZEROED(matrix, graph->node_count * word_count, error))
        return nullptr;
    for (uint32_t u = 0; u < graph->node_count; u++) {
        for (uint64_t e = graph->offsets[u]; e < graph->offsets[u + 1]; e++) {
            bitset_add(matrix + u * word_count, graph->neighbours[e]);
            bitset_add(matrix + graph->neighbours[e] * word_count, u);
        }
    }
    return count_in_parallel(graph, matrix, error);
}

[[nodiscard]] static uint64_t *count_renumbered(const Graph *graph, const uint32_t *degrees,
                                                Error *error)
{
    const uint32_t node_count = graph->node_count;
    AUTO_FREE uint32_t *order = sort_nodes_by_degree(degrees, node_count, error);
    AUTO_FREE uint32_t *ranks =
        order ? invert_permutation(order, node_count, node_count, error) : nullptr;
    CLEANUP(graph_free) Graph renumbered = {};
    if (!ranks || !graph_copy_renumbered(&renumbered, graph, ranks, node_count, error))
        return nullptr;
    AUTO_FREE uint64_t *by_rank = count_in_parallel(&renumbered, nullptr, error);
    uint64_t *triangles = nullptr;
    if (by_rank && ALLOCATE(triangles, node_count, error))
        for (uint32_t u = 0; u < node_count; u++)
            triangles[u] = by_rank[ranks[u]];
    return triangles;
}

uint64_t *count_triangles(const Graph *graph, const uint32_t *degrees, Error *error)
{
    double probe_count = 0; /* of the sparse kernel, without renumbering */
    for (uint32_t u = 0; u < graph->node_count; u++) {
        const uint64_t lower_count = graph->offsets[u + 1] - graph->offsets[u];
        probe_count += (double)(int64_t)(lower_count * (degrees[u] - lower_count));
    }
    const double edge_count = (double)graph->pair_count;
    const double word_count = (double)bitset_count_words(graph->node_count);
    const bool is_matrix_faster = edge_count * word_count < 2 * probe_count;
    const bool is_matrix_small = graph->node_count * word_count < 2 * edge_count;
    if (graph->mutual_count == 0 && is_matrix_faster && is_matrix_small)
        return count_on_matrix(graph, error);
    if (probe_count > edge_count * MAX(RENUMBERING_COST, 1.5 * edge_count / graph->node_count))
        return count_renumbered(graph, degrees, error);
    return count_in_parallel(graph, nullptr, error);
}
