#include "core/handles.h"

#include <stdlib.h>

clcuda_event *clcuda_event_retain(clcuda_event *event) {
    if (event)
        clc_retain(&event->references);
    return event;
}

void clcuda_event_release(clcuda_event *event) {
    if (!event || !clc_drop(&event->references))
        return;
    if (!event->is_borrowed)
        event->context->backend->event_destroy(event->context->native, &event->native);
    if (event->queue)
        clcuda_queue_release(event->queue);
    else
        clcuda_context_release(event->context);
    free(event);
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

static clcuda_status wait_for(const clcuda_event *event) {
    CLC_TRY(require_event(event));
    const clcuda_context *context = event->context;
    CLC_TRY(clc_watch(context, context->backend->event_wait(context->native, &event->native)));
    note_complete(event);
    return CLCUDA_OK;
}

clcuda_status clc_event_poll(const clcuda_event *event, bool *complete) {
    const clcuda_context *context = event->context;
    CLC_TRY(clc_watch(context,
                      context->backend->event_poll(context->native, &event->native, complete)));
    if (*complete)
        note_complete(event);
    return CLCUDA_OK;
}

clcuda_status clc_queue_close_span(clcuda_queue *queue, clcuda_event *start, clcuda_event **event) {
    if (!start)
        return CLCUDA_OK;
    const clcuda_status status = clc_queue_submit(queue, &(clc_submission){.event = event});
    if (!status) {
        (*event)->native.begin = start->native.begin;
        start->is_borrowed = true;
    }
    clcuda_event_release(start);
    return status;
}

static clcuda_status report_faults(const clcuda_event *event) {
    const clc_mark mark = clc_event_mark(event);
    return clc_fault_log_report(event->context, &mark, 1);
}

static clcuda_status poll_event(const clcuda_event *event, int *complete) {
    if (complete)
        *complete = 0;
    CLC_TRY(require_event(event));
    CLC_TRY(clc_require_pointer(complete, "the place for the answer"));
    bool done = false;
    CLC_TRY(clc_event_poll(event, &done));
    *complete = done;
    return done ? report_faults(event) : CLCUDA_OK;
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
    if (lacks_times(from) || lacks_times(to))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "the event has no times: its queue was made with CLCUDA_QUEUE_NO_TIMING, "
                        "or wraps one without profiling");
    CLC_TRY(wait_for(from));
    if (to != from)
        CLC_TRY(wait_for(to));
    CLC_TRY(clc_watch(context, context->backend->event_interval(context->native, &from->native,
                                                                &to->native, ms)));
    const clc_mark marks[] = {clc_event_mark(from), clc_event_mark(to)};
    return clc_fault_log_report(from->context, marks, CLC_COUNT(marks));
}

clcuda_status clcuda_event_wait(clcuda_event *event) {
    CLC_TRY(CLC_REPORT(wait_for(event)));
    return CLC_REPORT(report_faults(event));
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
