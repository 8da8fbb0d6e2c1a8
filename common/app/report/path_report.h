/* Writes the tables of sfpath, with a breadth-first analysis of each snapshot. */
#pragma once

#include "app/report/report.h"
#include "lib/measure/distance/distances.h"

[[nodiscard]] bool path_report_write(bool histogram, bool per_node, SamplingOptions sampling,
                                     const ReportOptions *common, const Invocation *invocation,
                                     Error *error);
