/* Compares the measures with igraph, on graphs that exercise each code path. */
#include "lib/events/snapshot_builder.h"
#include "lib/measure/clustering/local_clustering.h"
#include "lib/measure/clustering/triangle_tracker.h"
#include "lib/measure/degree/correlations.h"
#include "lib/measure/degree/degrees.h"
#include "lib/measure/distance/distances.h"
#include "unit/support.h"

#include <igraph.h>

static constexpr uint32_t GRAPH_COUNT = 14;

/* igraph 1.0 has renamed one function, and changed the arguments that select a simple graph. */
#if IGRAPH_VERSION_MAJOR >= 1
#define SIMPLE IGRAPH_SIMPLE_SW
#define UNDIRECTED_SIMPLE false, IGRAPH_SIMPLE_SW, false
#define igraph_adjacent_triangles igraph_count_adjacent_triangles
#else
#define SIMPLE false, false
#define UNDIRECTED_SIMPLE false, false
#endif

static void create_test_graph(igraph_t *graph, uint32_t index)
{
    igraph_rng_seed(igraph_rng_default(), index);
    igraph_vector_int_t dimensions;
    igraph_vector_int_init_int(&dimensions, 2, 40, 45);
    const igraph_integer_t random_sizes[][2] = {
        {1, 0}, {5, 0}, {30, 40}, {1500, 700}, {1500, 1000}, {1100, 6000}, {300, 20000}};
    if (index < COUNT_OF(random_sizes))
        igraph_erdos_renyi_game_gnm(graph, random_sizes[index][0], random_sizes[index][1],
                                    UNDIRECTED_SIMPLE);
    else if (index == 7)
        igraph_ring(graph, 1300, false, false, true);
    else if (index == 8)
        igraph_square_lattice(graph, &dimensions, 1, false, false, nullptr);
    else if (index == 9)
        igraph_star(graph, 1200, IGRAPH_STAR_UNDIRECTED, 600);
    else if (index == 10)
        igraph_watts_strogatz_game(graph, 1, 1500, 4, 0.005, SIMPLE);
    else if (index == 11)
        igraph_static_power_law_game(graph, 3000, 12000, 2.1, -1, SIMPLE, false);
    else if (index == 12)
        igraph_full(graph, 130, false, false);
    else
        igraph_kary_tree(graph, 1400, 2, IGRAPH_TREE_UNDIRECTED);
    igraph_vector_int_destroy(&dimensions);
}

static Graph convert_from_igraph(const igraph_t *source)
{
    const size_t count = (size_t)igraph_ecount(source);
    AUTO_FREE Edge *pairs = nullptr;
    assert_ok(ALLOCATE(pairs, count, &test_error));
    for (size_t i = 0; i < count; i++)
        pairs[i] = (Edge){(uint32_t)IGRAPH_FROM(source, i), (uint32_t)IGRAPH_TO(source, i)};
    Graph graph = {.is_directed = igraph_is_directed(source)};
    assert_ok(graph_add_edges(&graph, (uint32_t)igraph_vcount(source), pairs, count,
                              DUPLICATES_MERGE, &test_error));
    return graph;
}

static void for_each_test_graph(void (*check)(const igraph_t *, const Graph *))
{
    for (uint32_t index = 0; index < GRAPH_COUNT; index++) {
        igraph_t oracle;
        create_test_graph(&oracle, index);
        CLEANUP(graph_free) Graph graph = convert_from_igraph(&oracle);
        check(&oracle, &graph);
        igraph_destroy(&oracle);
    }
}

static ClusteringSums compute_clustering_sums(const Graph *graph, const igraph_vector_t *expected)
{
    CLEANUP(local_clustering_free) LocalClustering local;
    assert_ok(local_clustering_compute(&local, graph, &test_error));
    for (uint32_t u = 0; expected && u < graph->node_count; u++)
        assert_int_equal(local.triangles[u], VECTOR(*expected)[u]);
    return local_clustering_sum(&local);
}

static void check_clustering(const igraph_t *oracle, const Graph *graph)
{
    igraph_vector_t triangles;
    igraph_vector_init(&triangles, 0);
    igraph_adjacent_triangles(oracle, &triangles, igraph_vss_all());
    const ClusteringSums sums = compute_clustering_sums(graph, &triangles);
    igraph_vector_destroy(&triangles);
    double expected = 0;
    igraph_transitivity_avglocal_undirected(oracle, &expected, IGRAPH_TRANSITIVITY_ZERO);
    assert_close(clustering_get_mean(&sums, sums.node_count), expected, 1e-12);
    igraph_transitivity_avglocal_undirected(oracle, &expected, IGRAPH_TRANSITIVITY_NAN);
    assert_close(clustering_get_mean(&sums, sums.wedge_center_count), expected, 1e-12);
    igraph_transitivity_undirected(oracle, &expected, IGRAPH_TRANSITIVITY_NAN);
    assert_close(clustering_get_transitivity(&sums), expected, 1e-12);
    igraph_assortativity_degree(oracle, &expected, false);
    AUTO_FREE uint32_t *degrees = graph_count_neighbours(graph, &test_error);
    assert_close(compute_assortativity(graph, degrees, degrees), expected, 1e-9);
}

static void test_clustering_and_assortativity_agree_with_igraph(void **)
{
    for_each_test_graph(check_clustering);
}

static void check_distances(const igraph_t *oracle, const Graph *graph)
{
    CLEANUP(distances_free) Distances distances = {};
    assert_ok(distances_compute(&distances, graph, (SamplingOptions){}, &test_error));
    igraph_vector_t histogram;
    igraph_vector_init(&histogram, 0);
    double unconnected_count = 0;
    igraph_path_length_hist(oracle, &histogram, &unconnected_count, graph->is_directed);
    assert_int_equal(MAX(distances.bin_count, 1) - 1, igraph_vector_size(&histogram));
    double total = 0;
    for (size_t d = 1; d < distances.bin_count; d++) {
        assert_close(distances.bins[d].pair_count, VECTOR(histogram)[d - 1], 0);
        total += (double)d * VECTOR(histogram)[d - 1];
    }
    assert_close(distances.mean, total / igraph_vector_sum(&histogram), 1e-12);
    assert_int_equal(distances.pair_count,
                     (double)count_pairs(graph->node_count) * (1 + graph->is_directed) -
                         unconnected_count);
    igraph_vector_destroy(&histogram);
    igraph_integer_t components = 0;
    igraph_connected_components(oracle, nullptr, nullptr, &components, IGRAPH_WEAK);
    assert_int_equal(distances.component_count, components);
    igraph_vector_int_t sizes;
    igraph_vector_int_init(&sizes, 0);
    igraph_connected_components(oracle, nullptr, &sizes, nullptr, IGRAPH_STRONG);
    assert_int_equal(distances.largest_strong_size, igraph_vector_int_max(&sizes));
    igraph_vector_int_destroy(&sizes);
}

static void test_distances_agree_with_igraph(void **)
{
    for_each_test_graph(check_distances);
}

static void test_directed_distances_agree_with_igraph(void **)
{
    const igraph_to_directed_t modes[] = {IGRAPH_TO_DIRECTED_RANDOM, IGRAPH_TO_DIRECTED_ACYCLIC,
                                          IGRAPH_TO_DIRECTED_MUTUAL};
    for (uint32_t i = 0; i < GRAPH_COUNT * COUNT_OF(modes); i++) {
        igraph_t oracle;
        create_test_graph(&oracle, i % GRAPH_COUNT);
        igraph_to_directed(&oracle, modes[i / GRAPH_COUNT]);
        for (igraph_integer_t edge = igraph_ecount(&oracle) - 1; i / GRAPH_COUNT == 2 && edge > 0;
             edge -= 1 + edge / 40)
            igraph_delete_edges(&oracle, igraph_ess_1(edge));
        CLEANUP(graph_free) Graph graph = convert_from_igraph(&oracle);
        check_distances(&oracle, &graph);
        igraph_destroy(&oracle);
    }
}

static void test_trackers_agree_with_recounting_at_every_event(void **)
{
    constexpr size_t EVENT_COUNT = 3000;
    AUTO_FREE Event *events = generate_random_events(7, EVENT_COUNT, 30);
    CLEANUP(triangle_tracker_free) TriangleTracker tracker = {};
    CLEANUP(degree_tracker_free) DegreeTracker tracked = {};
    CLEANUP(snapshot_builder_free) SnapshotBuilder builder = {};
    for (size_t i = 0; i < EVENT_COUNT; i++) {
        CLEANUP(graph_free) Graph graph = {};
        CLEANUP(degree_tracker_free) DegreeTracker recounted = {};
        assert_ok(triangle_tracker_apply(&tracker, &events[i], 1, EVENT_COUNT - i, &test_error) &&
                  degree_tracker_apply(&tracked, &events[i], 1, &test_error) &&
                  snapshot_builder_apply(&builder, &events[i], 1, &test_error) &&
                  snapshot_builder_build(&builder, nullptr, false, &graph, &test_error) &&
                  degree_tracker_init(&recounted, &graph, DEGREE_TOTAL, &test_error) &&
                  degree_tracker_update_histogram(&recounted, &test_error) &&
                  degree_tracker_update_histogram(&tracked, &test_error));
        const ClusteringSums sums = compute_clustering_sums(&graph, nullptr);
        assert_memory_equal(&sums, &tracker.sums, sizeof sums);
        assert_int_equal(tracked.edge_count, graph.pair_count);
        assert_int_equal(tracked.histogram.size, recounted.histogram.size);
        assert_memory_equal(tracked.histogram.counts, recounted.histogram.counts,
                            recounted.histogram.size * sizeof(uint64_t));
    }
    assert_true(tracked.is_incremental && tracker.sums.closed_wedge_count > 0 &&
                builder.dropped_count > 0);
}

static void test_sums_do_not_overflow_on_the_largest_graphs(void **)
{
    ClusteringSums sums = {};
    for (uint32_t i = 0; i < 10; i++)
        clustering_add_node(&sums, 1, NODES_MAX, count_pairs(NODES_MAX),
                            count_pairs(NODES_MAX) / 16);
    assert_close(clustering_get_mean(&sums, sums.node_count), 1.0 / 16, 1e-15);
    assert_close(clustering_get_transitivity(&sums), 1.0 / 16, 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_clustering_and_assortativity_agree_with_igraph),
        cmocka_unit_test(test_distances_agree_with_igraph),
        cmocka_unit_test(test_directed_distances_agree_with_igraph),
        cmocka_unit_test(test_trackers_agree_with_recounting_at_every_event),
        cmocka_unit_test(test_sums_do_not_overflow_on_the_largest_graphs),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
