#include "core/handles.h"

#include <stdlib.h>

clcuda_status clc_queue_create(clcuda_context *context, unsigned flags, clcuda_queue **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_flags(flags, CLCUDA_QUEUE_NO_TIMING, "queue"));
    CLC_TRY(clc_require_device(context));
    clcuda_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return CLC_NO_MEMORY();
    const clcuda_status status =
        clc_timeline_create(context, !(flags & CLCUDA_QUEUE_NO_TIMING), &queue->timeline);
    if (status) {
        free(queue);
        return status;
    }
    atomic_init(&queue->references, 1);
    queue->context = clcuda_context_retain(context);
    queue->flags = flags;
    clc_mutex_init(&queue->lock);
    *result = queue;
    return CLCUDA_OK;
}

clcuda_queue *clcuda_queue_create(clcuda_context *context, unsigned flags) {
    clcuda_queue *queue = NULL;
    CLC_REPORT(clc_queue_create(context, flags, &queue));
    return queue;
}

clcuda_queue *clcuda_queue_retain(clcuda_queue *queue) {
    if (queue)
        clc_retain(&queue->references);
    return queue;
}

void clcuda_queue_release(clcuda_queue *queue) {
    if (!queue || !clc_drop(&queue->references))
        return;
    clc_timeline_retire(queue->context, queue->timeline);
    clcuda_context_release(queue->context);
    clc_mutex_destroy(&queue->lock);
    free(queue);
}

clcuda_context *clcuda_queue_context(clcuda_queue *queue) {
    return CLC_PRESENT(queue) ? queue->context : NULL;
}

clcuda_device *clcuda_queue_device(clcuda_queue *queue) {
    return CLC_PRESENT(queue) ? queue->context->device : NULL;
}

clcuda_status clc_require_queue(const clcuda_queue *queue, clcuda_event **event) {
    if (event)
        *event = NULL;
    CLC_TRY(clc_require(queue, "queue"));
    return clc_require_device(queue->context);
}

clcuda_status clc_queue_submit(clcuda_queue *queue, const clc_command *commands, size_t count,
                               clcuda_event **event) {
    if (!count && !event)
        return CLCUDA_OK;
    clcuda_event *made = event ? calloc(1, sizeof *made) : NULL;
    if (event && !made)
        return CLC_NO_MEMORY();
    clc_timeline *timeline = queue->timeline;
    clc_lock(&queue->lock);
    const clcuda_status status = queue->context->backend->submit(timeline->native, commands, count,
                                                                 made ? &made->native : NULL);
    /* Counted after the driver has it, so that a fence never claims work that it does not follow;
     * and counted on failure too, when some commands may be in flight. */
    const uint64_t serial = atomic_load_explicit(&timeline->submitted, memory_order_relaxed) + 1;
    atomic_store_explicit(&timeline->submitted, serial, memory_order_release);
    clc_unlock(&queue->lock);
    if (status) {
        free(made);
        return clc_watch(queue->context, status);
    }
    if (made) {
        atomic_init(&made->references, 1);
        made->queue = clcuda_queue_retain(queue);
        made->serial = serial;
        *event = made;
    }
    return CLCUDA_OK;
}

clcuda_status clc_queue_finish(clcuda_queue *queue) {
    clcuda_context *context = queue->context;
    const uint64_t serial = atomic_load(&queue->timeline->submitted);
    CLC_TRY(clc_watch(context, context->backend->finish(queue->timeline->native)));
    clc_timeline_reach(queue->timeline, serial);
    clc_collect(context);
    return CLCUDA_OK;
}

static clcuda_status wait_all(clcuda_queue *queue, clcuda_event *const *events, size_t count) {
    CLC_TRY(clc_require_queue(queue, NULL));
    if (count)
        CLC_TRY(clc_require_pointer(events, "the list of events"));
    for (size_t i = 0; i < count; i++) {
        CLC_TRY(clc_require(events[i], "event"));
        if (events[i]->queue->context != queue->context)
            return clc_wrong_context(events[i]->queue->context, "event", queue->context);
    }
    for (size_t i = 0; i < count; i++) {
        if (events[i]->queue == queue)
            continue;
        /* An OpenCL driver may hold back the other queue's work for ever until it is flushed. */
        void *other = events[i]->queue->timeline->native;
        CLC_TRY(clc_watch(queue->context, queue->context->backend->flush(other)));
        const clc_command command = {CLC_COMMAND_WAIT, .wait = &events[i]->native};
        CLC_TRY(clc_queue_submit(queue, &command, 1, NULL));
    }
    return CLCUDA_OK;
}

clcuda_status clcuda_queue_wait(clcuda_queue *queue, clcuda_event *event) {
    return CLC_REPORT(wait_all(queue, &event, 1));
}

clcuda_status clcuda_queue_wait_all(clcuda_queue *queue, clcuda_event *const *events,
                                    size_t count) {
    return CLC_REPORT(wait_all(queue, events, count));
}

clcuda_status clcuda_queue_marker(clcuda_queue *queue, clcuda_event **event) {
    CLC_TRY(CLC_REPORT(clc_require_queue(queue, event)));
    return CLC_REPORT(clc_queue_submit(queue, NULL, 0, event));
}

clcuda_status clcuda_queue_flush(clcuda_queue *queue) {
    CLC_TRY(CLC_REPORT(clc_require_queue(queue, NULL)));
    const clcuda_context *context = queue->context;
    return CLC_REPORT(clc_watch(context, context->backend->flush(queue->timeline->native)));
}

clcuda_status clcuda_queue_finish(clcuda_queue *queue) {
    CLC_TRY(CLC_REPORT(clc_require_queue(queue, NULL)));
    return CLC_REPORT(clc_queue_finish(queue));
}
