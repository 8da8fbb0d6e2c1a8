/*
 * Exact node samplers for weights that a negative attractiveness clips at zero. A uniform half-edge
 * is accepted with probability weight / degree. If that keeps failing, the heavy nodes are few or
 * mostly ineligible, and they are scanned. The light nodes, which may be many, are then sampled by
 * rejection, and scanned last. Only clipped_update_index allocates.
 */
#pragma once

#include "lib/generate/samplers/network.h"

[[nodiscard]] bool clipped_update_index(Network *network, uint32_t node, uint32_t degree,
                                        Error *error);
void clipped_free_index(WeightIndex *index);

/* Returns the total weight of the old nodes in `weight_class`. */
double clipped_sum_weights(const Network *network, WeightClass weight_class);

/* Draws the new node's next target and adds it to `target_set`. */
uint32_t clipped_draw_target(Network *network);

/* These have the contracts of network_draw_non_neighbour and network_draw_non_edge. */
uint32_t clipped_draw_non_neighbour(Network *network, uint32_t node);
Edge clipped_draw_non_edge(Network *network);
