/* An EventConsumer that forwards only the runs numbered `selected_run` to `next`. */
#pragma once

#include "lib/events/consumer.h"

typedef struct {
    EventConsumer consumer;
    EventConsumer *next;
    int64_t selected_run;
    bool is_forwarding; /* the current run is selected */
    bool has_found;     /* any run so far was selected */
} RunFilter;

RunFilter run_filter_create(EventConsumer *next, int64_t selected_run);
