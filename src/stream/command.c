/* Enqueues commands on a stream. The static functions need the context current, and return the
 * driver's code. */
#include "stream/stream.h"

#include <string.h>

static int copy_row(const clc_stream_queue *queue, const clc_copy *copy, size_t row) {
    const clc_stream_calls *calls = &queue->context->driver->calls;
    const size_t from = copy->from.offset + row * copy->from.pitch;
    const size_t to = copy->to.offset + row * copy->to.pitch;
    if (copy->from.host)
        return calls->copy_in(copy->to.memory + to, (const char *)copy->from.host + from,
                              copy->width, queue->stream);
    if (copy->to.host)
        return calls->copy_out((char *)copy->to.host + to, copy->from.memory + from, copy->width,
                               queue->stream);
    return calls->copy_within(copy->to.memory + to, copy->from.memory + from, copy->width,
                              queue->stream);
}

int clc_stream_copy(const clc_stream_queue *queue, const clc_copy *copy) {
    if (copy->peer)
        return clc_stream_copy_peer(queue, copy);
    /* A 2D copy takes no pitch of 2 GiB or more, and may refuse one that the driver did not choose.
     * Those go row by row. */
    if (copy->height > 1 && copy->from.pitch < INT32_MAX && copy->to.pitch < INT32_MAX) {
        const int code = queue->context->driver->copy_2d(copy, queue->stream);
        if (code != CLC_RESULT_INVALID_VALUE)
            return code;
    }
    int code = 0;
    for (size_t row = 0; !code && row < copy->height; row++)
        code = copy_row(queue, copy, row);
    return code;
}

static int enqueue_fill(const clc_stream_queue *queue, const clc_fill *fill) {
    const clc_stream_calls *calls = &queue->context->driver->calls;
    const clc_memory start = fill->memory + fill->offset;
    uint32_t words[CLC_MAX_PATTERN / 4] = {0};
    memcpy(words, fill->pattern, fill->pattern_bytes);
    if (fill->pattern_bytes == 1)
        return calls->set_8(start, fill->pattern[0], fill->bytes, queue->stream);
    if (fill->pattern_bytes == 2)
        return calls->set_16(start, (unsigned short)words[0], fill->bytes / 2, queue->stream);
    if (fill->pattern_bytes == 4)
        return calls->set_32(start, words[0], fill->bytes / 4, queue->stream);
    /* The driver has no wider fill: write the pattern once, then keep doubling what is there. */
    int code = 0;
    for (size_t i = 0; !code && i < fill->pattern_bytes / 4; i++)
        code = calls->set_32(start + 4 * i, words[i], 1, queue->stream);
    for (size_t done = fill->pattern_bytes; !code && done < fill->bytes; done *= 2) {
        const size_t left = fill->bytes - done;
        code = calls->copy_within(start + done, start, left < done ? left : done, queue->stream);
    }
    return code;
}

int clc_stream_enqueue(const clc_stream_queue *queue, const clc_command *command) {
    switch (command->kind) {
    case CLC_COMMAND_LAUNCH: return clc_stream_launch(queue, &command->launch);
    case CLC_COMMAND_COPY: return clc_stream_copy(queue, &command->copy);
    case CLC_COMMAND_FILL: return enqueue_fill(queue, &command->fill);
    case CLC_COMMAND_IMAGE_COPY: return clc_stream_copy_image(queue, &command->image_copy);
    case CLC_COMMAND_HANDOVER: return clc_stream_hand_over(queue, &command->handover);
    case CLC_COMMAND_GRAPH:
        return queue->context->driver->calls.graph_launch(clc_stream_graph_handle(command->graph),
                                                          queue->stream);
    case CLC_COMMAND_WAIT:
        return queue->context->driver->calls.stream_wait(queue->stream, command->wait->end, 0);
    }
    return 0;
}

static int destroy_events(const clc_stream_calls *calls, const clc_native_event *event) {
    if (event->begin && event->begin != event->end)
        calls->event_destroy(event->begin);
    return event->end ? calls->event_destroy(event->end) : 0;
}

static int enqueue_all(const clc_stream_queue *queue, const clc_command *commands, size_t count) {
    int code = 0;
    for (size_t i = 0; !code && i < count; i++)
        code = clc_stream_enqueue(queue, &commands[i]);
    return code;
}

static int enqueue_between_events(const clc_stream_queue *queue, const clc_command *commands,
                                  size_t count, clc_native_event *event) {
    const clc_stream_calls *calls = &queue->context->driver->calls;
    *event = (clc_native_event){0};
    int code = calls->event_create(&event->end, queue->timing ? 0 : CLC_EVENT_DISABLE_TIMING);
    if (!code && queue->timing && count) {
        code = calls->event_create(&event->begin, 0);
        if (!code)
            code = calls->event_record(event->begin, queue->stream);
    } else {
        event->begin = event->end;
    }
    if (!code)
        code = enqueue_all(queue, commands, count);
    if (!code)
        code = calls->event_record(event->end, queue->stream);
    if (code)
        destroy_events(calls, event);
    return code;
}

/* `code` is that of an attempt without the context. It is kept apart, so that a plain launch does
 * not pay for its variables. */
CLC_NEVER_INLINED static clcuda_status submit_in_context(const clc_stream_queue *queue,
                                                         const clc_command *commands, size_t count,
                                                         clc_native_event *event, int code) {
    static const char *const actions[] = {
        [CLC_COMMAND_LAUNCH] = "launching a kernel",  [CLC_COMMAND_COPY] = "copying memory",
        [CLC_COMMAND_FILL] = "filling memory",        [CLC_COMMAND_IMAGE_COPY] = "copying an image",
        [CLC_COMMAND_HANDOVER] = "using a semaphore", [CLC_COMMAND_GRAPH] = "launching a graph",
        [CLC_COMMAND_WAIT] = "making a queue wait",
    };
    if (code == CLC_RESULT_INVALID_CONTEXT)
        CLC_IN_CONTEXT(queue->context, code,
                       event ? enqueue_between_events(queue, commands, count, event)
                             : enqueue_all(queue, commands, count));
    return clc_stream_check(queue->context->driver, code,
                            count ? actions[commands->kind] : "recording an event");
}

clcuda_status clc_stream_submit(void *native, const clc_command *commands, size_t count,
                                clc_native_event *event) {
    const clc_stream_queue *queue = native;
    if (count != 1 || event || commands->kind != CLC_COMMAND_LAUNCH ||
        commands->launch.is_cooperative || !queue->launches_anywhere)
        return submit_in_context(queue, commands, count, event, CLC_RESULT_INVALID_CONTEXT);
    const int code = clc_stream_launch(queue, &commands->launch);
    return code ? submit_in_context(queue, commands, 1, NULL, code) : CLCUDA_OK;
}

void clc_stream_event_destroy(void *native, const clc_native_event *event) {
    const clc_stream_context *context = native;
    CLC_DESTROY_IN_CONTEXT(context, destroy_events(&context->driver->calls, event));
}
