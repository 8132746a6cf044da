/* Copies between any two contexts. The source's queue gets a marker, the destination's waits for
 * that and copies, and the source's then waits for the copy. Each step waits only for an earlier
 * one, so copies in opposite directions cannot wait for each other. */
#include "core/backlog.h"
#include "core/bridge.h"

#include <stdlib.h>

typedef struct {
    clc_task task;
    clc_bridge_end from, to;
    size_t bytes;
} crossing;

static clcuda_status carry_over(const crossing *c, clcuda_queue *queue) {
    const double start = clc_seconds();
    clc_bridge_end from = c->from;
    CLC_TRY(clc_borrow_upload_queue(from.buffer->context, &from.queue));
    CLC_TRY(clc_return_upload_queue(from.queue, clc_bridge_copy(from, c->to, c->bytes)));
    if (queue->context->is_traced)
        clc_trace_host("staging", "copy across", start, c->bytes);
    return CLCUDA_OK;
}

static clcuda_status run(clc_task *task, clcuda_queue *queue, clcuda_event **event) {
    clcuda_event *start = NULL;
    clcuda_status status = clc_event_sleep(task->awaited);
    if (!status)
        status = clc_queue_open_span(queue, &start);
    if (!status)
        status = carry_over((crossing *)task, queue);
    return clc_queue_close_span(queue, status, start, event);
}

static void drop(clc_task *task) {
    clc_buffer_drop(((crossing *)task)->from.buffer);
    clc_buffer_drop(((crossing *)task)->to.buffer);
}

static clcuda_status copy_through_host(const crossing *c, clcuda_event *ready,
                                       clcuda_event **done) {
    crossing *held = malloc(sizeof *held);
    if (!held)
        return CLC_NO_MEMORY();
    *held = *c;
    held->task = (clc_task){run, drop, .awaited = ready};
    clc_buffer_hold(c->from.buffer);
    clc_buffer_hold(c->to.buffer);
    const clcuda_status status =
        clc_queue_add_task(c->to.queue, &held->task, "a copy across contexts", done);
    if (status) {
        drop(&held->task);
        free(held);
    }
    return status;
}

static clc_copy_side side_of(const clc_bridge_end *end, size_t bytes) {
    return (clc_copy_side){NULL, bytes ? end->buffer->block->memory : 0,
                           end->buffer->offset + end->offset, bytes};
}

static clcuda_status copy_on_device(const crossing *c, clcuda_event *ready, clcuda_event **done) {
    const clcuda_context *source = c->from.buffer->context;
    const clc_command command = {
        CLC_COMMAND_COPY,
        .copy = {side_of(&c->from, c->bytes), side_of(&c->to, c->bytes), c->bytes, 1,
                 .peer = source == c->to.buffer->context ? NULL : source->native},
    };
    const clcuda_arg buffers[] = {CLCUDA_ARG(c->from.buffer), CLCUDA_ARG(c->to.buffer)};
    CLC_TRY(clc_queue_wait_for(c->to.queue, ready, NULL));
    return clc_queue_submit(c->to.queue, &(clc_submission){&command, c->bytes != 0, buffers, 2,
                                                           .event = done, .must_run = true});
}

/* Shared memory is on neither device. */
static bool is_within_reach(const crossing *c) {
    const clcuda_context *source = c->from.buffer->context;
    const clcuda_context *target = c->to.buffer->context;
    if (source == target || !c->bytes)
        return true;
    const bool is_shared = c->from.buffer->block->shared || c->to.buffer->block->shared;
    return source->backend->id == target->backend->id && target->backend->reach_peer &&
           !is_shared && target->backend->reach_peer(target->native, source->native);
}

static clcuda_status require_end(const clc_bridge_end *end, const char *what, const char *action,
                                 size_t bytes) {
    CLC_TRY(clc_require_queue(end->queue, NULL));
    CLC_TRY(clc_require_buffer(end->buffer, what, end->queue));
    CLC_TRY(clc_require_region(end->buffer, action, end->offset, bytes));
    return clc_require_not_recording(end->queue, "a copy across contexts");
}

/* The source's queue is left unaware of a copy that may be under way, so that is waited for. */
static clcuda_status give_up(const crossing *c, clcuda_status status) {
    clc_finish_after_failure(c->to.queue);
    return status;
}

/* `ready` marks the source's queue as it stands. The caller releases `*done`, whatever happens. */
static clcuda_status copy_after(const crossing *c, clcuda_event *ready, clcuda_event **done) {
    clcuda_status status =
        is_within_reach(c) ? copy_on_device(c, ready, done) : copy_through_host(c, ready, done);
    if (!status)
        status = clc_queue_wait_for(c->from.queue, *done, c->from.buffer);
    if (status)
        return give_up(c, status);
    clc_queue_recover(c->to.queue, false);
    clc_queue_recover(c->from.queue, false);
    return CLCUDA_OK;
}

static clcuda_status copy_across(const crossing *c, clcuda_event **event) {
    if (event)
        *event = NULL;
    CLC_TRY(require_end(&c->from, "source buffer", "reading", c->bytes));
    CLC_TRY(require_end(&c->to, "destination buffer", "writing", c->bytes));
    CLC_TRY(
        clc_require_apart(c->from.buffer, c->from.offset, c->to.buffer, c->to.offset, c->bytes));
    clcuda_event *ready = NULL;
    clcuda_event *done = NULL;
    clcuda_status status = clc_queue_submit(c->from.queue, &(clc_submission){.event = &ready});
    if (!status)
        status = copy_after(c, ready, &done);
    if (!status && event)
        *event = clcuda_event_retain(done);
    clcuda_event_release(done);
    clcuda_event_release(ready);
    return status;
}

clcuda_status clcuda_buffer_copy_across(clcuda_buffer *from, clcuda_queue *queue, size_t offset,
                                        size_t bytes, clcuda_buffer *to, clcuda_queue *to_queue,
                                        size_t to_offset, clcuda_event **event) {
    const crossing c = {.from = {from, queue, offset}, .to = {to, to_queue, to_offset}, bytes};
    return CLC_REPORT(copy_across(&c, event));
}
