/* Reduces a graph in place to a k-core, to its largest component, or to both, in linear time. */
#pragma once

#include "lib/graph/graph.h"

typedef struct {
    int64_t core; /* if positive, keep the k-core for this k */
    bool largest; /* then keep the largest component; ties go by the first node name */
    bool strong;  /* use strong components in place of weak ones */
} SubgraphOptions;

/* Fails if memory runs out. */
[[nodiscard]] bool graph_keep_subgraph(Graph *graph, const SubgraphOptions *options, Error *error);
