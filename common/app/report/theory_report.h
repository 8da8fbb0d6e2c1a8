/* Writes the tables of sftheory(1). A value whose formula does not apply is nan, with a note. */
#pragma once

#include "app/table/table_writer.h"
#include "lib/events/run_header.h"

typedef struct {
    bool degree, growth, link, clustering;
    int64_t kmax;
    int64_t birth; /* of the node to follow, or 0 */
    const char *at;
    TableStyle style;
} TheoryOptions;

/* Fails with a usage error if `options` conflict. */
[[nodiscard]] bool theory_validate_options(const TheoryOptions *options, Error *error);

/* Writes rows for each distinct model in `logs`, or for `header` if `log_count` is 0. */
[[nodiscard]] bool theory_report_write(const TheoryOptions *options, const RunHeader *header,
                                       const char *const *logs, size_t log_count,
                                       const char *output, Error *error);
