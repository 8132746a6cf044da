#include "core/backlog.h"
#include "core/checked_launch.h"
#include "core/image.h"
#include "core/narrow.h"
#include "core/sleep.h"

#include <stdlib.h>

static clcuda_status require_queue_flags(const clcuda_context *context, bool is_wrapped,
                                         unsigned flags) {
    const unsigned priorities = CLCUDA_QUEUE_HIGH_PRIORITY | CLCUDA_QUEUE_LOW_PRIORITY;
    CLC_TRY(clc_require_flags(flags, CLCUDA_QUEUE_NO_TIMING | CLCUDA_QUEUE_SLEEP | priorities,
                              "queue"));
    CLC_TRY(clc_require_device(context));
    if (!(flags & priorities))
        return CLCUDA_OK;
    if (is_wrapped || (flags & priorities) == priorities)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        is_wrapped ? "a wrapped queue has the priority that it was made with"
                                   : "a queue cannot have both a high and a low priority");
    return clc_require_feature(context, CLCUDA_FEATURE_QUEUE_PRIORITIES, "a queue's priority");
}

clcuda_status clc_queue_create(clcuda_context *context, const clc_foreign *foreign, unsigned flags,
                               clcuda_queue **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(require_queue_flags(context, foreign, flags));
    clcuda_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return CLC_NO_MEMORY();
    bool timing = !(flags & CLCUDA_QUEUE_NO_TIMING) || context->is_traced;
    const clcuda_status status =
        clc_timeline_create(context, foreign, flags, &timing, &queue->timeline);
    if (status) {
        free(queue);
        return status;
    }
    atomic_init(&queue->references, 1);
    queue->context = clc_context_hold(clcuda_context_retain(context));
    queue->flags = flags | (timing ? 0 : CLCUDA_QUEUE_NO_TIMING);
    queue->is_borrowed = foreign && !foreign->is_owned;
    atomic_init(&queue->is_shared, foreign != NULL);
    clc_mutex_init(&queue->lock);
    queue->reservation_ended = (clc_condition)CLC_CONDITION_INIT;
    *result = queue;
    return CLCUDA_OK;
}

clcuda_queue *clcuda_queue_create(clcuda_context *context, unsigned flags) {
    clcuda_queue *queue = NULL;
    CLC_REPORT(clc_queue_create(context, NULL, flags, &queue));
    return queue;
}

clcuda_queue *clc_queue_hold(clcuda_queue *queue) {
    clc_retain(&queue->references);
    return queue;
}

clcuda_queue *clcuda_queue_retain(clcuda_queue *queue) {
    if (!queue)
        return NULL;
    clcuda_context_retain(queue->context);
    return clc_queue_hold(queue);
}

void clc_queue_destroy(clcuda_queue *queue) {
    clc_backlog_close(queue);
    clcuda_graph_release(queue->recording);
    clcuda_buffer_release(queue->workspace.buffer);
    clc_timeline_retire(queue->context, queue->timeline, queue->is_borrowed);
    clc_mutex_destroy(&queue->lock);
    free(queue);
}

void clc_queue_drop(clcuda_queue *queue) {
    if (!queue || !clc_drop(&queue->references))
        return;
    clcuda_context *context = queue->context;
    clc_queue_destroy(queue);
    clc_context_drop(context);
}

void clcuda_queue_release(clcuda_queue *queue) {
    if (!queue)
        return;
    clcuda_context *context = queue->context;
    if (queue->is_borrowed && !clc_in_forked_child())
        (void)clc_backlog_settle(queue);
    clc_queue_drop(queue);
    clcuda_context_release(context);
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

void clc_finish_after_failure(const clcuda_queue *queue) {
    const clc_fault cause = *clc_pending_fault();
    (void)clc_wait_for_timeline(queue->context, queue->timeline);
    *clc_pending_fault() = cause;
}

/* A wait that tells of a task's failure has still waited for everything. */
clcuda_status clc_queue_mark_for_wait(clcuda_queue *queue, clc_mark *mark) {
    const clcuda_status status =
        queue->backlog && !queue->recording ? clc_backlog_wait(queue) : CLCUDA_OK;
    if (status)
        clc_finish_after_failure(queue);
    *mark = clc_mark_now(queue->timeline);
    return status;
}

/* Waits for what the driver has. */
static clcuda_status finish(clcuda_queue *queue) {
    clcuda_context *context = queue->context;
    const uint64_t serial = atomic_load(&queue->timeline->submitted);
    CLC_TRY(clc_wait_for_timeline(context, queue->timeline));
    clc_timeline_reach(queue->timeline, serial);
    if (queue->timeline->track)
        clc_track_collect(queue->timeline->track);
    clc_collect(context);
    return CLCUDA_OK;
}

/* Other code's work is not counted. */
static bool is_idle(const clcuda_queue *queue) {
    return !queue->is_shared && !clc_timeline_is_busy(queue->timeline);
}

/* A copy is cheapest if it blocks in the driver. It does so under the queue's lock, and
 * therefore only with no work ahead of it. */
static bool can_block_in_driver(const clcuda_queue *queue, const clc_submission *work) {
    if (!work->blocking || work->count != 1 || work->commands->kind != CLC_COMMAND_COPY)
        return false;
    const clc_copy *copy = &work->commands->copy;
    return queue->context->backend->has_blocking_copies && (copy->from.host || copy->to.host) &&
           copy->height == 1 && is_idle(queue);
}

/* The caller holds the queue's lock. */
static clcuda_status enqueue(clcuda_queue *queue, const clc_submission *work, clcuda_event *event,
                             bool *is_complete) {
    if (!work->count && !event)
        return CLCUDA_OK;
    if (queue->open_replay != work->replay)
        clc_queue_close_replay(queue);
    for (size_t i = 0; i < work->arg_count; i++)
        if (clc_argument_buffer(&work->args[i]))
            clc_buffer_use(clc_argument_buffer(&work->args[i]), queue);
    const clc_command *commands = work->commands;
    clc_command blocking;
    if (can_block_in_driver(queue, work)) {
        blocking = *commands;
        blocking.copy.blocks = true;
        commands = &blocking;
    }
    clc_timeline *timeline = queue->timeline;
    clc_native_event *span = event ? &event->native : NULL;
    const clcuda_status status =
        work->has_checks
            ? clc_submit_checked(queue, commands, work->count, span)
            : clc_timeline_submit(queue->context->backend, timeline, commands, work->count, span);
    const uint64_t serial = clc_timeline_count(timeline);
    if (event)
        event->serial = serial;
    if (work->replay)
        clc_queue_open_replay(queue, work->replay);
    *is_complete =
        !status && commands == &blocking &&
        (blocking.copy.to.host || queue->context->device->spec.completes_blocking_writes);
    if (*is_complete)
        clc_timeline_reach(timeline, serial);
    return status;
}

/* A driver may allocate when a command first needs the memory. The command is then tried again, if
 * the failure cannot have come after it, or a part of it, was enqueued. */
static bool can_repeat(const clcuda_queue *queue, const clc_submission *work) {
    const bool is_apart = queue->context->backend->records_events_apart;
    const bool has_later_calls =
        queue->timeline->track ? work->event || is_apart : work->event && is_apart;
    if (work->count != 1 || work->replay || work->has_checks || has_later_calls ||
        work->commands->kind == CLC_COMMAND_HANDOVER)
        return false;
    return work->commands->kind != CLC_COMMAND_LAUNCH || !work->commands->launch.is_split;
}

void clc_queue_lock(clcuda_queue *queue) {
    clc_lock(&queue->lock);
    while (queue->reserved_for && queue->reserved_for != clc_thread_id())
        clc_condition_wait(&queue->reservation_ended, &queue->lock);
}

/* The caller holds the queue's lock. */
static clcuda_status enqueue_with_event(clcuda_queue *queue, const clc_submission *work,
                                        bool *is_complete) {
    clcuda_event *event = calloc(1, sizeof *event);
    if (!event)
        return CLC_NO_MEMORY();
    const clcuda_status status = enqueue(queue, work, event, is_complete);
    if (status) {
        free(event);
        return status;
    }
    clc_event_start(event, queue);
    *work->event = event;
    return CLCUDA_OK;
}

/* How far the commands of a blocking call have got. */
typedef struct {
    bool is_complete;
    clcuda_event *held; /* if they have come behind a task */
} receipt;

static clcuda_status hold_back(clcuda_queue *queue, clc_submission work, receipt *got) {
    if (work.blocking && work.count)
        work.event = &got->held;
    return clc_backlog_add_commands(queue, &work);
}

/* If the wait is refused they must not run later, when the caller's memory may be gone. */
static clcuda_status await_held(clcuda_event *held) {
    clcuda_status status = clc_event_await_issue(held);
    if (status)
        held->may_cancel = false;
    else
        status = clc_event_wait(held);
    const clcuda_status earlier = clc_backlog_report(held->queue);
    clc_event_drop(held);
    return earlier ? earlier : status;
}

/* A task's commands were given before any recording began. A driver's wait may go ahead of what is
 * held back: it is for work that the driver has, and none of that waits for the host. */
static clcuda_status place(clcuda_queue *queue, const clc_submission *work, receipt *got) {
    clc_queue_lock(queue);
    clcuda_graph *recording = atomic_load_explicit(&queue->recording, memory_order_relaxed);
    clcuda_status status;
    if (recording && !clc_backlog_is_ours(queue))
        status = clc_graph_record(recording, work);
    else if (clc_queue_holds_back(queue) &&
             !(work->count && work->commands->kind == CLC_COMMAND_WAIT))
        status = hold_back(queue, *work, got);
    else if (work->event)
        status = enqueue_with_event(queue, work, &got->is_complete);
    else
        status = enqueue(queue, work, NULL, &got->is_complete);
    clc_unlock(&queue->lock);
    return status;
}

/* Another thread may have moved a launch's images since its kernel was chosen. */
static clcuda_status place_with_images(clcuda_queue *queue, clc_submission work, receipt *got) {
    clc_command command;
    clcuda_status status = CLCUDA_OK;
    clc_hold_images(queue->context);
    if (work.range) {
        command = *work.commands;
        work.commands = &command;
        status = clc_widen_if_needed(*work.kernels, work.args, &command.launch);
    }
    if (!status)
        status = place(queue, &work, got);
    clc_let_go_of_images(queue->context);
    return status;
}

static clcuda_status offer(clcuda_queue *queue, const clc_submission *work, receipt *got) {
    const clcuda_status status =
        work->has_images ? place_with_images(queue, *work, got) : place(queue, work, got);
    return status ? clc_watch(queue->context, status) : CLCUDA_OK;
}

clcuda_status clc_queue_offer(clcuda_queue *queue, const clc_submission *work, bool *may_repeat) {
    const clcuda_status status = offer(queue, work, &(receipt){0});
    *may_repeat = status == CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY && can_repeat(queue, work);
    return status;
}

void clc_queue_recover(clcuda_queue *queue, bool to_repeat) {
    if (to_repeat)
        clc_pool_make_room(queue->context);
    if (queue->is_shared && queue->is_held) /* other code's work must not overtake it */
        (void)clc_backlog_settle(queue);
    if (queue->timeline->track)
        clc_track_catch_up(queue->timeline->track);
    if (queue->timeline->checked_launches)
        clc_fault_log_catch_up(queue->context, queue->timeline);
}

clcuda_status clc_queue_submit(clcuda_queue *queue, const clc_submission *work) {
    /* The driver would do this waiting under the queue's lock. */
    if (work->blocking && work->host && queue->context->backend->waits_in_pageable_copies &&
        !is_idle(queue) && !queue->recording && !clc_is_in_host_buffer(queue->context, work->host))
        CLC_TRY(finish(queue));
    receipt got = {0};
    clcuda_status status = offer(queue, work, &got);
    if (status == CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY && can_repeat(queue, work)) {
        clc_queue_recover(queue, true);
        status = offer(queue, work, &got);
    }
    CLC_TRY(status);
    clc_queue_recover(queue, false);
    if (got.held)
        return await_held(got.held);
    if (!got.is_complete)
        return work->blocking ? finish(queue) : CLCUDA_OK;
    clc_collect(queue->context);
    return CLCUDA_OK;
}

clcuda_status clc_queue_run(clcuda_queue *queue, const clc_submission *work) {
    clc_mark earlier = {0};
    if (work->blocking)
        CLC_TRY(clc_queue_mark_for_wait(queue, &earlier));
    CLC_TRY(clc_queue_submit(queue, work));
    return work->blocking ? clc_fault_log_report(queue->context, &earlier, 1) : CLCUDA_OK;
}

bool clc_queue_reserve(clcuda_queue *queue) {
    clc_lock(&queue->lock);
    const bool is_free = !queue->recording && !queue->reserved_for &&
                         !clc_queue_holds_back(queue) && !clc_timeline_is_busy(queue->timeline);
    if (is_free)
        queue->reserved_for = clc_thread_id();
    clc_unlock(&queue->lock);
    return is_free;
}

void clc_queue_unreserve(clcuda_queue *queue) {
    clc_lock(&queue->lock);
    queue->reserved_for = 0;
    clc_condition_wake_all(&queue->reservation_ended);
    clc_unlock(&queue->lock);
}

clcuda_status clc_queue_follow(clcuda_queue *queue, const clc_native_event *event,
                               const clcuda_queue *other, uint64_t serial) {
    if (!other || other->is_shared || other->follows_foreign)
        queue->follows_foreign = true;
    const clc_mark mark = {other ? other->timeline : NULL, serial};
    const clc_command command = {CLC_COMMAND_WAIT, .wait = event};
    CLC_TRY(offer(queue, &(clc_submission){.commands = &command, .count = 1}, &(receipt){0}));
    return clc_fault_log_order(queue->context, mark, clc_mark_now(queue->timeline));
}

clcuda_status clcuda_queue_marker(clcuda_queue *queue, clcuda_event **event) {
    CLC_TRY(CLC_REPORT(clc_require_queue(queue, event)));
    return CLC_REPORT(clc_queue_submit(queue, &(clc_submission){.event = event}));
}

clcuda_status clc_queue_flush(const clcuda_queue *queue) {
    CLC_TRY(clc_require_queue(queue, NULL));
    const clc_backend *backend = queue->context->backend;
    /* Such a flush is a query, which would spoil a capture that the other code has begun. */
    if (queue->is_shared && !backend->needs_flushes)
        return CLCUDA_OK;
    return clc_watch(queue->context, backend->flush(queue->timeline->native));
}

clcuda_status clcuda_queue_flush(clcuda_queue *queue) {
    return CLC_REPORT(clc_queue_flush(queue));
}

clcuda_status clcuda_queue_finish(clcuda_queue *queue) {
    CLC_TRY(CLC_REPORT(clc_require_queue(queue, NULL)));
    return CLC_REPORT(clc_queue_run(queue, &(clc_submission){.blocking = true}));
}
