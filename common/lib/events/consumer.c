#include "lib/events/consumer.h"

bool event_queue_flush(EventQueue *queue, Error *error)
{
    const size_t count = queue->count;
    queue->delivered_count += count;
    queue->count = 0;
    return count == 0 ||
           queue->consumer->consume_events(queue->consumer, queue->events, count, error);
}

bool event_queue_push_arrivals(EventQueue *queue, ArrivalBatch arrivals, Error *error)
{
    if (queue->consumer->consume_arrivals && arrivals.m < ARRIVAL_BATCH_M_LIMIT) {
        queue->delivered_count += (uint64_t)arrivals.node_count * (arrivals.m + 1);
        return event_queue_flush(queue, error) &&
               queue->consumer->consume_arrivals(queue->consumer, arrivals, error);
    }
    const uint32_t end = arrivals.first_node + arrivals.node_count;
    for (uint32_t node = arrivals.first_node; node < end; node++) {
        const int64_t time = arrivals.is_timed ? node + 1 : 0;
        TRY(event_queue_push(queue, (Event){time, node, node, ADD_NODE}, error));
        for (uint32_t i = 0; i < arrivals.m; i++)
            TRY(event_queue_push(queue, (Event){time, node, *arrivals.targets++, ADD_EDGE}, error));
    }
    return true;
}

bool emit_graph_events(EventConsumer *consumer, const Graph *graph, int64_t time, Error *error)
{
    EventQueue queue = {.consumer = consumer};
    for (uint32_t u = 0; u < graph->node_count; u++) {
        TRY(event_queue_push(&queue, (Event){time, u, u, ADD_NODE}, error));
        for (uint64_t index = graph->offsets[u]; index < graph->offsets[u + 1]; index++) {
            const uint32_t v = graph->neighbours[index];
            if (graph_get_directions(graph, index) & ARC_TO_LOWER)
                TRY(event_queue_push(&queue, (Event){time, u, v, ADD_EDGE}, error));
            if (graph_get_directions(graph, index) & ARC_TO_HIGHER)
                TRY(event_queue_push(&queue, (Event){time, v, u, ADD_EDGE}, error));
        }
    }
    return event_queue_flush(&queue, error);
}

bool emit_graph_as_run(EventConsumer *consumer, const RunHeader *header, Graph *graph, Error *error)
{
    int64_t time = 0;
    CLEANUP(header_free) RunHeader run_header = {};
    header_copy_with_direction(&run_header, header, graph->is_directed);
    if (!header_get_time(header, &time))
        header_add(&run_header, "clock", view_from_string("none"));
    TRY(buffer_check(&run_header.lines, error));
    TRY(consumer->begin_run(consumer, &run_header, &graph->names, error));
    TRY(emit_graph_events(consumer, graph, time, error));
    const RunTotals totals = {.event_count = graph->node_count + graph_count_edges(graph)};
    return consumer->end_run(consumer, totals, error);
}

bool event_list_append(EventList *list, const Event *events, size_t count, Error *error)
{
    TRY(RESERVE(list->events, list->capacity, list->count + count + 1, error));
    memcpy(list->events + list->count, events, count * sizeof *events);
    list->count += count;
    return true;
}

bool event_list_drain(EventList *list, size_t count, EventConsumer *consumer, Error *error)
{
    for (size_t index = 0; index < count; index += EVENT_BATCH_SIZE)
        TRY(consumer->consume_events(consumer, list->events + index,
                                     MIN(count - index, EVENT_BATCH_SIZE), error));
    list->count -= count;
    if (list->count > 0)
        memmove(list->events, list->events + count, list->count * sizeof(Event));
    return true;
}

[[nodiscard]] static bool store_events(EventConsumer *self, const Event *events, size_t count,
                                       Error *error)
{
    return event_list_append((EventList *)self, events, count, error);
}

EventList event_list_create(void)
{
    return (EventList){.consumer = consumer_create(nullptr, store_events, nullptr)};
}

void event_list_free(EventList *list)
{
    free(list->events);
}
