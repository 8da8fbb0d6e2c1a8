/*
 * Exact samplers of the edge (i, j) that is deleted or rewired. Each requires an old edge, returns
 * the half-edge at i, and cannot fail. Without the incidence index they use rejection, and charge
 * the trials to Network.trial_budget.
 */
#pragma once

#include "lib/generate/samplers/network.h"

/*
 * Draws i uniformly among the nodes with an old edge, and then a uniform edge of i. Unless weights
 * are clipped, `candidate` receives the first draw of the node that replaces i.
 */
uint32_t removal_draw_rewired(Network *network, uint32_t *candidate);

uint32_t removal_draw_uniform(Network *network);

/* Draws with weight 1 / (k_i k_j). Use InverseSampler once the trial budget is negative. */
uint32_t removal_draw_inverse(Network *network);

/* Draws by equation 2 of Shi, Zhu and Liu. */
uint32_t removal_draw_paper(Network *network);
