/* Writes the tables of sfcomponent: component sizes, memberships and robustness curves. */
#pragma once

#include "app/report/report.h"
#include "lib/measure/component/robustness.h"

extern const char *const REMOVALS[];

typedef struct {
    bool histogram, per_node, strong;
    int32_t removal; /* a Removal, or UNSET */
    int64_t points, seed;
} ComponentOptions;

[[nodiscard]] bool component_report_write(const ComponentOptions *options,
                                          const ReportOptions *common, const Invocation *invocation,
                                          Error *error);
