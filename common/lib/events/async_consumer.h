/*
 * A double-buffered consumer: a background task delivers one buffer of events to `next` while the
 * producer fills the other. A failure of `next` is reported by a later call.
 */
#pragma once

#include "lib/events/consumer.h"

typedef struct {
    EventConsumer consumer; /* implements only consume_events: begin and end the run on `next` */
    EventConsumer *next;
    EventList filling, draining;
    bool succeeded; /* the result of the last background task */
} AsyncConsumer;

/* Borrows `next`. The calling task must have no other child tasks while the consumer is in use. */
AsyncConsumer async_consumer_create(EventConsumer *next);
void async_consumer_free(AsyncConsumer *async);

/* Waits until `next` has received every event. */
[[nodiscard]] bool async_consumer_finish(AsyncConsumer *async, Error *error);
