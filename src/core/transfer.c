/* Reads, writes and copies. Each is a rectangle; most have one row. */
#include "core/handles.h"
#include "core/staging.h"

typedef enum { WRITE, READ, COPY } direction;

typedef struct {
    direction direction;
    clcuda_buffer *from, *to;
    void *host;
    bool blocking;
    clcuda_event **event;
} transfer;

/* Checks one side, which arrives with the user's offset and pitch, and completes it. */
static clcuda_status resolve_side(const clc_copy *copy, const clcuda_buffer *buffer, void *host,
                                  const char *action, clc_copy_side *side) {
    if (!side->pitch)
        side->pitch = copy->width;
    if (side->pitch < copy->width)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "%s rows of %zu bytes with a pitch of only %zu bytes", action, copy->width,
                        side->pitch);
    size_t span = 0;
    size_t end = 0;
    if (copy->width && copy->height &&
        (clc_product_overflows(side->pitch, copy->height - 1, &span) ||
         clc_sum_overflows(span, copy->width, &span) ||
         (!buffer && clc_sum_overflows(span, side->offset, &end))))
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                        "%s %zu rows with a pitch of %zu bytes at offset %zu goes past the end of "
                        "the address space",
                        action, copy->height, side->pitch, side->offset);
    if (!buffer) {
        side->host = host;
        return span ? clc_require_pointer(host, "the host pointer") : CLCUDA_OK;
    }
    CLC_TRY(clc_require_region(buffer, action, side->offset, span));
    side->memory = buffer->block ? buffer->block->memory : 0;
    side->offset += buffer->offset;
    return CLCUDA_OK;
}

/* Rectangles side by side in one image interleave without sharing a byte, so rows are compared. */
static bool overlaps(const transfer *t, const clc_copy *copy) {
    const clc_position source = clc_position_of(t->from->root, copy->from.offset);
    const clc_position target = clc_position_of(t->to->root, copy->to.offset);
    if (source.space != target.space)
        return false;
    for (size_t i = 0, j = 0; i < copy->height && j < copy->height;) {
        const size_t from = source.at + i * copy->from.pitch;
        const size_t to = target.at + j * copy->to.pitch;
        if (from + copy->width <= to)
            i += (to - from - copy->width) / copy->from.pitch + 1;
        else if (to + copy->width <= from)
            j += (from - to - copy->width) / copy->to.pitch + 1;
        else
            return true;
    }
    return false;
}

static clcuda_status resolve(const transfer *t, const clcuda_queue *queue, const clcuda_rect *rect,
                             clc_copy *copy) {
    const bool on_device = t->direction == COPY;
    if (t->direction != WRITE)
        CLC_TRY(clc_require_buffer(t->from, on_device ? "source buffer" : "buffer", queue));
    if (t->direction != READ)
        CLC_TRY(clc_require_buffer(t->to, on_device ? "destination buffer" : "buffer", queue));
    CLC_TRY(clc_require_pointer(rect, "the rectangle"));
    *copy = (clc_copy){
        .from = {.offset = rect->from_offset, .pitch = rect->from_pitch},
        .to = {.offset = rect->to_offset, .pitch = rect->to_pitch},
        .width = rect->width,
        .height = rect->height,
    };
    CLC_TRY(resolve_side(copy, t->from, t->host, "reading", &copy->from));
    CLC_TRY(resolve_side(copy, t->to, t->host, "writing", &copy->to));
    if (copy->height <= 1 || (copy->from.pitch == copy->width && copy->to.pitch == copy->width)) {
        copy->from.pitch = copy->to.pitch = copy->width *= copy->height;
        copy->height = 1;
    }
    if (on_device && copy->width && overlaps(t, copy))
        return clc_refuse_overlap(copy->from.offset, copy->to.offset, copy->width * copy->height);
    return CLCUDA_OK;
}

static clcuda_status run(clcuda_queue *queue, const clcuda_rect *rect, transfer t) {
    CLC_TRY(clc_require_queue(queue, t.event));
    clc_command command = {.kind = CLC_COMMAND_COPY};
    CLC_TRY(resolve(&t, queue, rect, &command.copy));
    clc_mark earlier = {0};
    if (t.blocking)
        CLC_TRY(clc_queue_mark_for_wait(queue, &earlier));
    bool staged = false;
    if (t.direction != COPY)
        CLC_TRY(clc_staged_copy(queue, t.from ? t.from : t.to, &command.copy, t.blocking, t.event,
                                &staged));
    if (staged)
        return t.blocking ? clc_fault_log_report(queue->context, &earlier, 1) : CLCUDA_OK;
    const clcuda_arg buffers[] = {CLCUDA_ARG(t.from), CLCUDA_ARG(t.to)};
    return clc_queue_run(queue, &(clc_submission){&command, command.copy.width != 0, buffers, 2,
                                                  .event = t.event, .blocking = t.blocking,
                                                  .host = t.host});
}

static transfer writing(clcuda_buffer *buffer, const void *host, bool blocking,
                        clcuda_event **event) {
    return (transfer){WRITE, NULL, buffer, (void *)host, blocking, event};
}

static transfer reading(clcuda_buffer *buffer, void *host, bool blocking, clcuda_event **event) {
    return (transfer){READ, buffer, NULL, host, blocking, event};
}

static transfer copying(clcuda_buffer *from, clcuda_buffer *to, bool blocking,
                        clcuda_event **event) {
    return (transfer){COPY, from, to, NULL, blocking, event};
}

#define ROW(bytes, from_offset, to_offset) (&(clcuda_rect){bytes, 1, from_offset, 0, to_offset, 0})

clcuda_status clc_buffer_write(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                               size_t bytes, const void *host, bool blocking,
                               clcuda_event **event) {
    return run(queue, ROW(bytes, 0, offset), writing(buffer, host, blocking, event));
}

clcuda_status clc_buffer_read(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                              size_t bytes, void *host, bool blocking, clcuda_event **event) {
    return run(queue, ROW(bytes, offset, 0), reading(buffer, host, blocking, event));
}

clcuda_status clcuda_buffer_write(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                                  size_t bytes, const void *host) {
    return CLC_REPORT(clc_buffer_write(buffer, queue, offset, bytes, host, true, NULL));
}

clcuda_status clcuda_buffer_write_async(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                                        size_t bytes, const void *host, clcuda_event **event) {
    return CLC_REPORT(clc_buffer_write(buffer, queue, offset, bytes, host, false, event));
}

clcuda_status clcuda_buffer_read(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                                 size_t bytes, void *host) {
    return CLC_REPORT(clc_buffer_read(buffer, queue, offset, bytes, host, true, NULL));
}

clcuda_status clcuda_buffer_read_async(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                                       size_t bytes, void *host, clcuda_event **event) {
    return CLC_REPORT(clc_buffer_read(buffer, queue, offset, bytes, host, false, event));
}

clcuda_status clcuda_buffer_copy(clcuda_buffer *from, clcuda_queue *queue, size_t offset,
                                 size_t bytes, clcuda_buffer *to, size_t to_offset) {
    return CLC_REPORT(run(queue, ROW(bytes, offset, to_offset), copying(from, to, true, NULL)));
}

clcuda_status clcuda_buffer_copy_async(clcuda_buffer *from, clcuda_queue *queue, size_t offset,
                                       size_t bytes, clcuda_buffer *to, size_t to_offset,
                                       clcuda_event **event) {
    return CLC_REPORT(run(queue, ROW(bytes, offset, to_offset), copying(from, to, false, event)));
}

clcuda_status clcuda_buffer_write_2d(clcuda_buffer *buffer, clcuda_queue *queue,
                                     const clcuda_rect *rect, const void *host) {
    return CLC_REPORT(run(queue, rect, writing(buffer, host, true, NULL)));
}

clcuda_status clcuda_buffer_write_2d_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                           const clcuda_rect *rect, const void *host,
                                           clcuda_event **event) {
    return CLC_REPORT(run(queue, rect, writing(buffer, host, false, event)));
}

clcuda_status clcuda_buffer_read_2d(clcuda_buffer *buffer, clcuda_queue *queue,
                                    const clcuda_rect *rect, void *host) {
    return CLC_REPORT(run(queue, rect, reading(buffer, host, true, NULL)));
}

clcuda_status clcuda_buffer_read_2d_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                          const clcuda_rect *rect, void *host,
                                          clcuda_event **event) {
    return CLC_REPORT(run(queue, rect, reading(buffer, host, false, event)));
}

clcuda_status clcuda_buffer_copy_2d(clcuda_buffer *from, clcuda_queue *queue,
                                    const clcuda_rect *rect, clcuda_buffer *to) {
    return CLC_REPORT(run(queue, rect, copying(from, to, true, NULL)));
}

clcuda_status clcuda_buffer_copy_2d_async(clcuda_buffer *from, clcuda_queue *queue,
                                          const clcuda_rect *rect, clcuda_buffer *to,
                                          clcuda_event **event) {
    return CLC_REPORT(run(queue, rect, copying(from, to, false, event)));
}

clcuda_status clc_move_pinned(clcuda_queue *queue, clcuda_buffer *buffer, size_t offset,
                              size_t bytes, void *pinned, bool writes, clcuda_event **event) {
    const clc_copy_side device = {NULL, buffer->block->memory, offset, bytes};
    const clc_copy_side host = {pinned, 0, 0, bytes};
    const clc_command command = {
        CLC_COMMAND_COPY,
        .copy = {writes ? host : device, writes ? device : host, bytes, .height = 1}};
    const clcuda_arg used = CLCUDA_ARG(buffer);
    return clc_queue_submit(queue,
                            &(clc_submission){&command, 1, &used, 1, .event = event,
                                              .blocking = !event, .must_run = event != NULL});
}

/* A new stream costs about 7 ms on an MI300X, so the context keeps these: one for each thread that
 * has been uploading at the same time. */
static clcuda_queue *take_upload_queue(clcuda_context *context) {
    clc_lock(&context->lock);
    clc_link *spare = context->upload_queues.last;
    if (spare)
        clc_list_remove(&context->upload_queues, spare);
    clc_unlock(&context->lock);
    return CLC_MEMBER(spare, clcuda_queue, among_upload_queues);
}

clcuda_status clc_borrow_upload_queue(clcuda_context *context, clcuda_queue **queue) {
    *queue = take_upload_queue(context);
    if (!*queue) {
        CLC_TRY(clc_queue_create(context, NULL, CLCUDA_QUEUE_NO_TIMING, queue));
        atomic_fetch_sub(&context->handles, 1);
        atomic_fetch_sub(&context->references, 2); /* the handle's, and the queue's own */
    }
    return CLCUDA_OK;
}

clcuda_status clc_return_upload_queue(clcuda_queue *queue, clcuda_status status) {
    clcuda_context *context = queue->context;
    clc_lock(&context->lock);
    clc_list_append(&context->upload_queues, &queue->among_upload_queues);
    clc_unlock(&context->lock);
    return status;
}

clcuda_status clc_buffer_upload(clcuda_buffer *buffer, const void *host) {
    clcuda_queue *queue = NULL;
    CLC_TRY(clc_borrow_upload_queue(buffer->context, &queue));
    return clc_return_upload_queue(
        queue, clc_buffer_write(buffer, queue, 0, buffer->bytes, host, true, NULL));
}

clcuda_status clc_submit_aside(clcuda_context *context, const clc_submission *work) {
    clcuda_queue *queue = NULL;
    CLC_TRY(clc_borrow_upload_queue(context, &queue));
    return clc_return_upload_queue(queue, clc_queue_submit(queue, work));
}

clcuda_status clc_buffer_poison(clcuda_buffer *buffer) {
    const clc_command command = clc_poison_command(buffer);
    const clcuda_arg filled = CLCUDA_ARG(buffer);
    return clc_submit_aside(buffer->context,
                            &(clc_submission){&command, 1, &filled, 1, .blocking = true});
}

void clc_close_upload_queues(clcuda_context *context) {
    for (clcuda_queue *queue; (queue = take_upload_queue(context)) != NULL;)
        clc_queue_destroy(queue);
}
