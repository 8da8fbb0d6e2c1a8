/*
 * An EventConsumer that validates each event against the current graph, which readers of packed
 * logs do not, and forwards it to `next`. An error names the run and the time of the invalid
 * event. The validator owns an EventBuilder and has its costs; `next` is borrowed.
 */
#pragma once

#include "lib/events/event_builder.h"

typedef struct {
    EventConsumer consumer;
    EventConsumer *next;
    const NodeNames *names;
    int64_t run;
    EventBuilder builder;
} Validator;

Validator validator_create(EventConsumer *next);
void validator_free(Validator *validator);
