/*
 * Appends a plan to a buffer as a bash script that builds the same outputs. Fails only if memory
 * runs out.
 */
#pragma once

#include "app/pipeline/plan.h"

[[nodiscard]] bool plan_append_script(const Plan *plan, Buffer *script, Error *error);
