/*
 * The mean degree of one node over time, from the time-dependent master equation in sfmodel(7).
 * Degrees are binned and time steps grow geometrically, so reaching time t takes O(log t) steps.
 */
#pragma once

#include "lib/generate/models/shi_zhu_liu.h"

typedef struct GrowthCurve GrowthCurve;

/* For node number `birth` - 1, which is in the initial clique if `birth` <= m0. Release the result
 * with free(). Returns nullptr if memory runs out. */
[[nodiscard]] GrowthCurve *growth_curve_create(const ShiZhuLiu *model, int64_t birth, Error *error);

/* `time` must be at least `birth`, m0 and the `time` of every earlier call. */
double growth_curve_get_degree(GrowthCurve *curve, double time);
