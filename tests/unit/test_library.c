/*
 * Generates, replays and measures a network through lib/ alone. The network is the pseudofractal
 * web of Dorogovtsev, Goltsev and Mendes: it starts as a triangle, and each generation joins a new
 * node to both endpoints of every edge. The expected values follow from that construction.
 */
#include "unit/support.h"

#include "lib/base/parallel.h"
#include "lib/generate/ensemble.h"
#include "lib/generate/registry.h"
#include "lib/measure/clustering/local_clustering.h"
#include "lib/measure/clustering/triangle_tracker.h"
#include "lib/measure/component/sizes.h"
#include "lib/measure/degree/cores.h"
#include "lib/measure/degree/correlations.h"
#include "lib/measure/distance/distances.h"
#include "lib/replay/replay.h"

#include <unistd.h>

static constexpr int64_t NODE_COUNT = 366; /* generation g has (3^(g+1) + 3) / 2 nodes */
static char log_path[] = "/tmp/sfnet-test-library-XXXXXX";

typedef struct {
    Analyzer analyzer;
    const char *at;
    TriangleTracker tracker;
    uint32_t tracked_count;
    Output output;
} TestAnalyzer;

static int generate_log(void **)
{
    assert_int_equal(close(mkstemp(log_path)), 0);
    CLEANUP(header_free) RunHeader settings = {};
    header_add_integer(&settings, "nodes", NODE_COUNT);
    AUTO_FREE Parameters *parameters =
        parameters_read(&PSEUDOFRACTAL, &settings, nullptr, &test_error);
    assert_ok(parameters);
    const Ensemble ensemble = {
        .parameters = parameters, .seed = 1, .run_count = 1, .encoding = ENCODING_TEXT};
    CLEANUP(output_close) Output output;
    assert_ok(output_open(&output, log_path, &test_error));
    assert_ok(ensemble_write(&ensemble, &output, &test_error));
    assert_ok(output_commit(&output, &test_error));
    return 0;
}

static int remove_log(void **)
{
    return unlink(log_path);
}

[[nodiscard]] static bool replay_log(void *context, Error *error)
{
    TestAnalyzer *test = context;
    const ReplayOptions options = {
        .paths = (const char *[]){log_path}, .path_count = 1, .at = test->at};
    return replay_inputs(&options, &test->analyzer, &test->output, error);
}

/* Replays on several threads. The callbacks only write text, because cmocka is not thread-safe. */
static void assert_replay_output(TestAnalyzer *test, const char *expected)
{
    assert_ok(parallel_run_team(3, replay_log, test, &test_error));
    assert_string_equal(buffer_get_string(&test->output.pending), expected);
    output_close(&test->output);
}

[[nodiscard]] static bool write_structure(Analyzer *, const Checkpoint *checkpoint, Error *error)
{
    const Graph *graph = checkpoint->graph;
    size_t class_count = 0;
    AUTO_FREE DegreeClass *classes = compute_degree_classes(graph, &class_count, error);
    AUTO_FREE CoreSize *cores = compute_core_sizes(graph, error);
    CLEANUP(component_sizes_free) ComponentSizes sizes = {};
    TRY(classes && cores && component_sizes_add_graph(&sizes, graph, false, error));
    buffer_printf(&checkpoint->output->pending,
                  "time=%" PRId64 " edges=%" PRIu64 " degree2=%u max_degree=%zu core2=%" PRIu64
                  " core3=%" PRIu64 " components=%u\n",
                  checkpoint->labels->time, graph_count_edges(graph), classes[2].node_count,
                  class_count - 1, cores[2].node_count, cores[3].node_count, sizes.component_count);
    return true;
}

/* Generation g has 3^(g+1) edges, 3^g nodes of degree 2, and maximum degree 2^(g+1). */
static void test_snapshots_have_the_structure_of_each_generation(void **)
{
    assert_replay_output(
        &(TestAnalyzer){.analyzer.report = write_structure, .at = "6,15,42,123,end"},
        "time=6 edges=9 degree2=3 max_degree=4 core2=6 core3=0 components=1\n"
        "time=15 edges=27 degree2=9 max_degree=8 core2=15 core3=0 components=1\n"
        "time=42 edges=81 degree2=27 max_degree=16 core2=42 core3=0 components=1\n"
        "time=123 edges=243 degree2=81 max_degree=32 core2=123 core3=0 components=1\n"
        "time=366 edges=729 degree2=243 max_degree=64 core2=366 core3=0 components=1\n");
}

[[nodiscard]] static bool write_mean_distance(Analyzer *, const Checkpoint *checkpoint,
                                              Error *error)
{
    CLEANUP(distances_free) Distances distances = {};
    TRY(distances_compute(&distances, checkpoint->graph, (SamplingOptions){}, error));
    buffer_printf(&checkpoint->output->pending, "%.4f\n", distances.mean);
    return true;
}

/* Up to 6 nodes, every non-adjacent pair is at distance 2: 0 of 3, 1 of 6, 3 of 10, 6 of 15. */
static void test_snapshots_have_the_expected_mean_distance(void **)
{
    assert_replay_output(&(TestAnalyzer){.analyzer.report = write_mean_distance, .at = "3,4,5,6"},
                         "1.0000\n1.1667\n1.3000\n1.4000\n");
}

[[nodiscard]] static bool apply_events(Analyzer *self, const Event *events, size_t count,
                                       size_t visible_count, Error *error)
{
    return triangle_tracker_apply(&((TestAnalyzer *)self)->tracker, events, count, visible_count,
                                  error);
}

[[nodiscard]] static bool write_triangle_count(Analyzer *self, const Checkpoint *checkpoint,
                                               Error *error)
{
    TestAnalyzer *test = (TestAnalyzer *)self;
    CLEANUP(local_clustering_free) LocalClustering local = {};
    if (checkpoint->graph)
        TRY(local_clustering_compute(&local, checkpoint->graph, error));
    else
        test->tracked_count++;
    const ClusteringSums sums =
        checkpoint->graph ? local_clustering_sum(&local) : test->tracker.sums;
    buffer_printf(&checkpoint->output->pending, "%" PRIu64 "\n", sums.closed_wedge_count / 3);
    return true;
}

static bool end_run(Analyzer *self, Output *, Error *)
{
    triangle_tracker_free(&((TestAnalyzer *)self)->tracker);
    return true;
}

/* Each new node closes exactly one triangle, so n nodes form n - 2 triangles. */
static void test_tracking_continues_where_snapshots_stop(void **)
{
    TestAnalyzer test = {.analyzer = {.apply_events = apply_events,
                                      .report = write_triangle_count,
                                      .end_run = end_run,
                                      .event_cost = 8},
                         .at = "every"};
    CLEANUP(buffer_free) Buffer expected = {};
    for (int64_t node_count = 3; node_count <= NODE_COUNT; node_count++)
        buffer_printf(&expected, "%" PRId64 "\n", node_count - 2);
    assert_replay_output(&test, buffer_get_string(&expected));
    const int64_t checkpoint_count = NODE_COUNT - 2;
    assert_true(test.tracked_count > 0 && test.tracked_count < checkpoint_count);
}

static void test_checkpoint_after_the_run_is_an_error(void **)
{
    Error error = {};
    assert_false(
        replay_log(&(TestAnalyzer){.analyzer.report = write_structure, .at = "367"}, &error));
    assert_int_equal(error.kind, ERROR_FAILURE);
    assert_non_null(strstr(error.message, "--at 367 is outside run 0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_snapshots_have_the_structure_of_each_generation),
        cmocka_unit_test(test_snapshots_have_the_expected_mean_distance),
        cmocka_unit_test(test_tracking_continues_where_snapshots_stop),
        cmocka_unit_test(test_checkpoint_after_the_run_is_an_error),
    };
    return cmocka_run_group_tests(tests, generate_log, remove_log);
}
