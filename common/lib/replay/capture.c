#include "lib/replay/capture.h"

typedef struct {
    Analyzer analyzer;
    const char *remedy;
    Graph *graph;
    Buffer *network;
    bool has_graph;
} Capture;

[[nodiscard]] static bool move_snapshot(Analyzer *self, const Checkpoint *checkpoint, Error *error)
{
    Capture *capture = (Capture *)self;
    if (capture->has_graph)
        return fail_usage(error, "the input has several snapshots, but %s", capture->remedy);
    capture->has_graph = true;
    *capture->graph = *checkpoint->graph;
    *checkpoint->graph = (Graph){};
    if (!capture->network)
        return true;
    buffer_append_view(capture->network, checkpoint->labels->network);
    return buffer_check(capture->network, error);
}

bool capture_graph(const ReplayOptions *options, const char *remedy, Graph *graph, Buffer *network,
                   Error *error)
{
    Capture capture = {.remedy = remedy, .graph = graph, .network = network};
    capture.analyzer = (Analyzer){.report = move_snapshot,
                                  .is_serial = true,
                                  .needs_names = true,
                                  .bytes_per_node = 12,
                                  .bytes_per_edge = 12};
    TRY(replay_inputs(options, &capture.analyzer, &(Output){}, error));
    return capture.has_graph || fail_no_network(error);
}
