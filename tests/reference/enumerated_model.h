/* The Shi-Zhu-Liu model as sfmodel(7) defines it, by exhaustive enumeration of all draws. */
#pragma once

#include "lib/generate/models/shi_zhu_liu.h"
#include "reference/distribution.h"

/* Returns the distribution of the final graph. The caller frees it. */
Distribution enumerate_model(const ShiZhuLiu *model, SmallGraph initial_graph);
