/* Enqueues commands. */
#include "opencl/submission.h"

#include "base/size.h"

/* A call that blocks also reports what became of earlier work. */
static clcuda_status waited(cl_bool blocks, clcuda_status status) {
    return blocks ? clc_cl_outcome(status) : status;
}

static clcuda_status copy_row(clc_cl_submission *s, const clc_copy *copy, size_t row) {
    const size_t from = copy->from.offset + row * copy->from.pitch;
    const size_t to = copy->to.offset + row * copy->to.pitch;
    const cl_bool blocks = copy->blocks;
    if (copy->from.host)
        return waited(blocks,
                      CLC_CL_ENQUEUE(s, EnqueueWriteBuffer, clc_cl_mem(copy->to.memory), blocks, to,
                                     copy->width, (const char *)copy->from.host + from, 0, NULL));
    if (copy->to.host)
        return waited(blocks,
                      CLC_CL_ENQUEUE(s, EnqueueReadBuffer, clc_cl_mem(copy->from.memory), blocks,
                                     from, copy->width, (char *)copy->to.host + to, 0, NULL));
    return CLC_CL_ENQUEUE(s, EnqueueCopyBuffer, clc_cl_mem(copy->from.memory),
                          clc_cl_mem(copy->to.memory), from, to, copy->width, 0, NULL);
}

static clcuda_status copy_rectangle(clc_cl_submission *s, const clc_copy *copy) {
    const clc_copy_side *from = &copy->from;
    const clc_copy_side *to = &copy->to;
    const size_t from_origin[3] = {from->offset % from->pitch, from->offset / from->pitch, 0};
    const size_t to_origin[3] = {to->offset % to->pitch, to->offset / to->pitch, 0};
    const size_t start[3] = {0, 0, 0};
    const size_t region[3] = {copy->width, copy->height, 1};
    if (from->host)
        return CLC_CL_ENQUEUE(s, EnqueueWriteBufferRect, clc_cl_mem(to->memory), CL_FALSE,
                              to_origin, start, region, to->pitch, 0, from->pitch, 0,
                              (const char *)from->host + from->offset, 0, NULL);
    if (to->host)
        return CLC_CL_ENQUEUE(s, EnqueueReadBufferRect, clc_cl_mem(from->memory), CL_FALSE,
                              from_origin, start, region, from->pitch, 0, to->pitch, 0,
                              (char *)to->host + to->offset, 0, NULL);
    return CLC_CL_ENQUEUE(s, EnqueueCopyBufferRect, clc_cl_mem(from->memory),
                          clc_cl_mem(to->memory), from_origin, to_origin, region, from->pitch, 0,
                          to->pitch, 0, 0, NULL);
}

static clcuda_status enqueue_copy(clc_cl_submission *s, const clc_copy *copy) {
    if (copy->height > 1) {
        /* Drivers refuse some valid rectangles: two pitches in one buffer, or a last row that ends
         * before its pitch does. Those go row by row. */
        const clcuda_status status = copy_rectangle(s, copy);
        const int code = clc_pending_fault()->native_code;
        if (!status || (code != CL_INVALID_VALUE && code != CL_MEM_COPY_OVERLAP))
            return status;
    }
    for (size_t row = 0; row < copy->height; row++)
        CLC_TRY(copy_row(s, copy, row));
    return CLCUDA_OK;
}

static clcuda_status fill_at(clc_cl_submission *s, const clc_fill *fill, cl_mem memory,
                             size_t offset, size_t bytes) {
    return CLC_CL_ENQUEUE(s, EnqueueFillBuffer, memory, fill->pattern, fill->pattern_bytes, offset,
                          bytes, 0, NULL);
}

/* NVIDIA's driver counts a fill's bytes in 32 bits: past that it stops short, or faults. There a
 * piece is filled apart, and copied. */
static clcuda_status enqueue_fill(clc_cl_submission *s, const clc_fill *fill) {
    const clc_cl_context *context = s->queue->context;
    cl_mem memory = clc_cl_mem(fill->memory);
    if (fill->offset + fill->bytes <= INT32_MAX ||
        context->spec->info.vendor != CLCUDA_VENDOR_NVIDIA)
        return fill_at(s, fill, memory, fill->offset, fill->bytes);
    const size_t piece_bytes = clc_smaller(fill->bytes, 16 << 20);
    cl_int code = CL_SUCCESS;
    cl_mem piece =
        clc_cl.CreateBuffer(context->context, CL_MEM_READ_WRITE, piece_bytes, NULL, &code);
    CLC_TRY(clc_cl_check(code, "clCreateBuffer"));
    clcuda_status status = fill_at(s, fill, piece, 0, piece_bytes);
    for (size_t done = 0; !status && done < fill->bytes; done += piece_bytes)
        status = CLC_CL_ENQUEUE(s, EnqueueCopyBuffer, piece, memory, 0, fill->offset + done,
                                clc_smaller(piece_bytes, fill->bytes - done), 0, NULL);
    clc_cl.ReleaseMemObject(piece);
    return status;
}

clcuda_status clc_cl_start(const clc_native_event *event) {
    return event->queue ? CLC_CL(Flush, event->queue) : CLCUDA_OK;
}

static clcuda_status enqueue(clc_cl_submission *s, const clc_command *command) {
    switch (command->kind) {
    case CLC_COMMAND_LAUNCH:
        return clc_cl_note(s, clc_cl_launch(s->queue, &command->launch, clc_cl_slot(s)));
    case CLC_COMMAND_COPY: return enqueue_copy(s, &command->copy);
    case CLC_COMMAND_FILL: return enqueue_fill(s, &command->fill);
    case CLC_COMMAND_IMAGE_COPY: return clc_cl_copy_image(s, &command->image_copy);
    case CLC_COMMAND_HANDOVER:
        CLC_TRY(clc_cl_note(s, clc_cl_hand_over(s->queue, &command->handover, clc_cl_slot(s))));
        return command->handover.gives ? CLC_CL(Flush, s->queue->queue)
                                       : CLCUDA_OK; /* Vulkan may wait for it */
    case CLC_COMMAND_GRAPH: break;                  /* there are no native ones */
    case CLC_COMMAND_WAIT: {
        cl_event awaited = command->wait->end;
        CLC_TRY(clc_cl_start(command->wait));
        return CLC_CL_ENQUEUE(s, EnqueueBarrierWithWaitList, 1, &awaited);
    }
    }
    return CLCUDA_OK;
}

/* The core lets a copy block only on an idle queue, and holds the queue's lock meanwhile. */
static bool can_leave_profiling(clc_cl_queue *queue, const clc_command *command) {
    if (command->kind != CLC_COMMAND_COPY || !command->copy.blocks || !queue->has_profiling)
        return false;
    const clc_cl_context *context = queue->context;
    if (command->copy.from.host && !context->spec->completes_blocking_writes)
        return false;
    if (!queue->unprofiled)
        queue->unprofiled =
            clc_cl.CreateCommandQueue(context->context, context->device, 0, &(cl_int){0});
    return queue->unprofiled;
}

static clcuda_status copy_unprofiled(const clc_cl_queue *queue, const clc_copy *copy) {
    const clc_cl_queue second = {queue->context, .queue = queue->unprofiled};
    return copy_row(&(clc_cl_submission){.queue = &second}, copy, 0);
}

clcuda_status clc_cl_submit(void *queue, const clc_command *commands, size_t count,
                            clc_native_event *event) {
    if (count == 1 && !event && can_leave_profiling(queue, commands))
        return copy_unprofiled(queue, &commands->copy);
    clc_cl_submission s = {queue, event, NULL};
    if (event)
        *event = (clc_native_event){.queue = s.queue->queue};
    clcuda_status status =
        count ? CLCUDA_OK : CLC_CL_ENQUEUE(&s, EnqueueMarkerWithWaitList, 0, NULL);
    for (size_t i = 0; !status && i < count; i++)
        status = enqueue(&s, &commands[i]);
    if (status && event && event->begin)
        clc_cl_event_destroy(s.queue->context, event);
    return status;
}

void clc_cl_event_destroy(void *context, const clc_native_event *event) {
    (void)context;
    if (event->end != event->begin)
        clc_cl.ReleaseEvent(event->end);
    clc_cl.ReleaseEvent(event->begin);
}
