/* Functions that run on the host in a queue's order, and waits that may need the host. */
#include "core/backlog.h"

#include <stdlib.h>

/* ---- Host calls ---- */

clcuda_status clc_queue_open_span(clcuda_queue *queue, clcuda_event **start) {
    CLC_TRY(clc_queue_submit(queue, &(clc_submission){.event = start}));
    return clc_event_sleep(*start);
}

typedef struct {
    clc_task task;
    void (*function)(void *user);
    void *user;
} host_call;

static clcuda_status run_call(clc_task *task, clcuda_queue *queue, clcuda_event **event) {
    const host_call *call = (const host_call *)task;
    clcuda_event *start = NULL;
    const clcuda_status status = clc_queue_open_span(queue, &start);
    if (!status) {
        const double begin = clc_seconds();
        clc_backlog_call_user(call->function, call->user);
        if (queue->context->is_traced)
            clc_trace_host("host call", "call", begin, 0);
    }
    return clc_queue_close_span(queue, status, start, event);
}

static clcuda_status add_call(clcuda_queue *queue, void (*function)(void *user), void *user,
                              clcuda_event **event) {
    CLC_TRY(clc_require_queue(queue, event));
    if (!function)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the function is NULL");
    host_call *call = malloc(sizeof *call);
    if (!call)
        return CLC_NO_MEMORY();
    *call = (host_call){{.run = run_call}, function, user};
    const clcuda_status status = clc_queue_add_task(queue, &call->task, "a host call", event);
    if (status)
        free(call);
    else
        clc_queue_recover(queue, false);
    return status;
}

clcuda_status clcuda_queue_call(clcuda_queue *queue, void (*function)(void *user), void *user,
                                clcuda_event **event) {
    return CLC_REPORT(add_call(queue, function, user, event));
}

/* ---- Waits ---- */

/* For an event that is not pending. */
static bool driver_can_wait(const clcuda_queue *queue, const clcuda_event *event) {
    const clc_backend *backend = queue->context->backend;
    return event->native.end &&
           (event->context == queue->context ||
            (backend->waits_across && backend->id == event->context->backend->id));
}

static clcuda_status leave_to_driver(clcuda_queue *queue, const clcuda_event *event,
                                     const clcuda_buffer *used) {
    if (used)
        clc_buffer_use(used, queue);
    /* Windows would hold the event's work back, and nothing else may come to start it. */
    if (event->queue && event->context != queue->context)
        CLC_TRY(clc_queue_flush(event->queue));
    return clc_queue_follow(queue, &event->native, event->queue, event->serial);
}

typedef struct {
    clc_task task;
    clcuda_buffer *used;
} host_wait;

/* NOLINTNEXTLINE(readability-non-const-parameter): a task's prototype */
static clcuda_status run_wait(clc_task *task, clcuda_queue *queue, clcuda_event **event) {
    (void)event;
    const clcuda_event *awaited = task->awaited;
    if (driver_can_wait(queue, awaited))
        return leave_to_driver(queue, awaited, ((host_wait *)task)->used);
    return clc_event_sleep(awaited);
}

static void drop_wait(clc_task *task) {
    clc_buffer_drop(((host_wait *)task)->used);
}

clcuda_status clc_queue_wait_for(clcuda_queue *queue, clcuda_event *event, clcuda_buffer *used) {
    if (event->queue == queue)
        return CLCUDA_OK;
    if (!event->is_pending && event->is_host)
        return CLCUDA_OK;
    if (!event->is_pending && !clc_queue_holds_back(queue) && driver_can_wait(queue, event))
        return leave_to_driver(queue, event, used);
    host_wait *wait = malloc(sizeof *wait);
    if (!wait)
        return CLC_NO_MEMORY();
    *wait = (host_wait){{run_wait, drop_wait, .awaited = event}, clc_buffer_hold(used)};
    const clcuda_status status =
        clc_queue_add_task(queue, &wait->task, "waiting for an event", NULL);
    if (status) {
        drop_wait(&wait->task);
        free(wait);
    }
    return status;
}

static clcuda_status wait_all(clcuda_queue *queue, clcuda_event *const *events, size_t count,
                              bool may_cross) {
    CLC_TRY(clc_require_queue(queue, NULL));
    if (count)
        CLC_TRY(clc_require_pointer(events, "the list of events"));
    for (size_t i = 0; i < count; i++) {
        CLC_TRY(clc_require(events[i], "event"));
        if (events[i]->context != queue->context && !may_cross) {
            const clcuda_status status =
                clc_wrong_context(events[i]->context, "event", queue->context);
            return CLC_FAIL(status, "%s; see clcuda_queue_wait_across",
                            clc_pending_fault()->message);
        }
        CLC_TRY(clc_require_device(events[i]->context));
    }
    CLC_TRY(clc_require_not_recording(queue, "waiting for an event"));
    for (size_t i = 0; i < count; i++)
        CLC_TRY(clc_queue_wait_for(queue, events[i], NULL));
    clc_queue_recover(queue, false);
    return CLCUDA_OK;
}

clcuda_status clcuda_queue_wait(clcuda_queue *queue, clcuda_event *event) {
    return CLC_REPORT(wait_all(queue, &event, 1, false));
}

clcuda_status clcuda_queue_wait_all(clcuda_queue *queue, clcuda_event *const *events,
                                    size_t count) {
    return CLC_REPORT(wait_all(queue, events, count, false));
}

clcuda_status clcuda_queue_wait_across(clcuda_queue *queue, clcuda_event *event) {
    return CLC_REPORT(wait_all(queue, &event, 1, true));
}
