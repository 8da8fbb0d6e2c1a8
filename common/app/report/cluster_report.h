/* Writes the tables of sfcluster. Only TABLE_CLUSTERING can be tracked incrementally. */
#pragma once

#include "app/report/report.h"

[[nodiscard]] bool cluster_report_write(TableKind kind, const ReportOptions *common,
                                        const Invocation *invocation, Error *error);
