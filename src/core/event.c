#include "core/backlog.h"
#include "core/sleep.h"

#include <stdlib.h>

void clc_event_start(clcuda_event *event, clcuda_queue *queue) {
    atomic_init(&event->references, 1);
    event->context = queue->context;
    event->queue = clc_queue_hold(queue);
}

clcuda_event *clc_event_hold(clcuda_event *event) {
    if (event)
        clc_retain(&event->references);
    return event;
}

void clc_event_drop(clcuda_event *event) {
    if (!event || !clc_drop(&event->references))
        return;
    if (!event->is_borrowed && event->native.end)
        event->context->backend->event_destroy(event->context->native, &event->native);
    if (event->queue)
        clc_queue_drop(event->queue);
    else
        clc_context_drop(event->context);
    free(event);
}

clcuda_event *clcuda_event_retain(clcuda_event *event) {
    if (event && !event->queue)
        clc_retain(&event->handles);
    return clc_event_hold(event);
}

void clcuda_event_release(clcuda_event *event) {
    clcuda_context *left = NULL;
    const bool is_last = event && !event->queue && clc_drop(&event->handles);
    if (is_last && event->is_host) {
        clc_event_give_up(event);
        left = event->context;
    } else if (is_last && event->is_borrowed) {
        clc_backlogs_await_sole(&event->references);
    }
    clc_event_drop(event);
    clcuda_context_release(left);
}

static clcuda_status create(clcuda_context *context, clcuda_event **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_device(context));
    clcuda_event *event = malloc(sizeof *event);
    if (!event)
        return CLC_NO_MEMORY();
    *event = (clcuda_event){.references = 1,
                            .context = clc_context_hold(clcuda_context_retain(context)),
                            .is_pending = true,
                            .is_host = true,
                            .handles = 1};
    *result = event;
    return CLCUDA_OK;
}

clcuda_event *clcuda_event_create(clcuda_context *context) {
    clcuda_event *event = NULL;
    CLC_REPORT(create(context, &event));
    return event;
}

/* It works on a lost device too, so that whoever waits for it finds that out. */
static clcuda_status give_signal(clcuda_event *event) {
    CLC_TRY(clc_require(event, "event"));
    if (!event->is_host)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the event is a command's; only one from clcuda_event_create is signalled");
    if (!clc_event_end_pending(event))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE, "the event has been signalled already");
    return CLCUDA_OK;
}

clcuda_status clcuda_event_signal(clcuda_event *event) {
    return CLC_REPORT(give_signal(event));
}

static clcuda_status cancel(clcuda_event *event) {
    CLC_TRY(clc_require(event, "event"));
    if (!atomic_exchange(&event->may_cancel, false))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "the event is not of a launch, transfer, copy, fill or marker that is "
                        "still held on the host");
    return CLCUDA_OK;
}

clcuda_status clcuda_event_cancel(clcuda_event *event) {
    return CLC_REPORT(cancel(event));
}

static clcuda_status require_event(const clcuda_event *event) {
    CLC_TRY(clc_require(event, "event"));
    return clc_require_device(event->context);
}

static void note_complete(const clcuda_event *event) {
    if (event->queue)
        clc_timeline_reach(event->queue->timeline, event->serial);
    clc_collect(event->context);
}

static clcuda_status wait_for(const clcuda_event *event, bool sleeps) {
    CLC_TRY(require_event(event));
    CLC_TRY(clc_event_await_issue(event));
    if (!event->native.end)
        return clc_event_outcome(event);
    CLC_TRY(clc_wait_for_event(event->context, &event->native,
                               sleeps || (event->queue && event->queue->timeline->sleeps)));
    note_complete(event);
    return CLCUDA_OK;
}

clcuda_status clc_event_wait(const clcuda_event *event) {
    return wait_for(event, false);
}

clcuda_status clc_event_sleep(const clcuda_event *event) {
    return wait_for(event, true);
}

clcuda_status clc_event_poll(const clcuda_event *event, bool *complete) {
    const clcuda_context *context = event->context;
    if (event->is_pending)
        return CLCUDA_OK;
    if (!event->native.end) {
        *complete = true;
        return clc_event_outcome(event);
    }
    CLC_TRY(clc_watch(context,
                      context->backend->event_poll(context->native, &event->native, complete)));
    if (*complete)
        note_complete(event);
    return CLCUDA_OK;
}

clcuda_status clc_queue_close_span(clcuda_queue *queue, clcuda_status status, clcuda_event *start,
                                   clcuda_event **event) {
    if (!status && event)
        status = clc_queue_submit(queue, &(clc_submission){.event = event});
    if (!status && event) {
        (*event)->native.begin = start->native.begin;
        start->is_borrowed = true;
    }
    clc_event_drop(start);
    return status;
}

/* What went wrong before either of two complete events of one context. */
static clcuda_status report_faults(const clcuda_event *first, const clcuda_event *second) {
    const clc_mark marks[] = {clc_event_mark(first), clc_event_mark(second)};
    if (first->queue)
        CLC_TRY(clc_backlog_report(first->queue));
    if (second->queue && second->queue != first->queue)
        CLC_TRY(clc_backlog_report(second->queue));
    return clc_fault_log_report(first->context, marks, CLC_COUNT(marks));
}

static clcuda_status poll_event(const clcuda_event *event, int *complete) {
    if (complete)
        *complete = 0;
    CLC_TRY(require_event(event));
    CLC_TRY(clc_require_pointer(complete, "the place for the answer"));
    bool done = false;
    CLC_TRY(clc_event_poll(event, &done));
    *complete = done;
    return done ? report_faults(event, event) : CLCUDA_OK;
}

/* Of a wrapped event, only the driver knows. */
static bool lacks_times(const clcuda_event *event) {
    return event->queue && (event->queue->flags & CLCUDA_QUEUE_NO_TIMING);
}

static clcuda_status measure(const clcuda_event *from, const clcuda_event *to, double *ms) {
    if (ms)
        *ms = 0;
    CLC_TRY(require_event(from));
    CLC_TRY(require_event(to));
    CLC_TRY(clc_require_pointer(ms, "the place for the time"));
    const clcuda_context *context = from->context;
    if (to->context != context)
        return clc_wrong_context(to->context, "second event", context);
    if (from->is_host || to->is_host)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE, "the event has no times: it is the host's");
    if (lacks_times(from) || lacks_times(to))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "the event has no times: its queue was made with CLCUDA_QUEUE_NO_TIMING, "
                        "or wraps one without profiling");
    CLC_TRY(clc_event_wait(from));
    if (to != from)
        CLC_TRY(clc_event_wait(to));
    CLC_TRY(clc_watch(context, context->backend->event_interval(context->native, &from->native,
                                                                &to->native, ms)));
    return report_faults(from, to);
}

clcuda_status clcuda_event_wait(clcuda_event *event) {
    CLC_TRY(CLC_REPORT(clc_event_wait(event)));
    return CLC_REPORT(report_faults(event, event));
}

clcuda_status clcuda_event_poll(clcuda_event *event, int *complete) {
    return CLC_REPORT(poll_event(event, complete));
}

clcuda_status clcuda_event_elapsed_ms(clcuda_event *event, double *ms) {
    return CLC_REPORT(measure(event, event, ms));
}

clcuda_status clcuda_event_between_ms(clcuda_event *from, clcuda_event *to, double *ms) {
    return CLC_REPORT(measure(from, to, ms));
}
