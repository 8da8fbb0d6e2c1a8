/*
 * Estimates how many nodes each node of a directed graph reaches, by the minimum-rank method of
 * Cohen (1997): in a random order, the first reachable node comes earlier the more nodes are
 * reachable. Eight O(N + E) rounds give a relative error of about 40%. Fails if memory runs out.
 */
#pragma once

#include "lib/base/rng.h"
#include "lib/measure/component/layout.h"

/* counts[i] receives the estimate for node component.first + i. */
[[nodiscard]] bool estimate_reachable_counts(GraphView view, Component component, Rng *rng,
                                             float *counts, Error *error);
