/* The drivers' handles behind ours. */
#include "core/backlog.h"
#include "core/image.h"
#include "interop/interop.h"

static clcuda_status refuse_held(const char *what) {
    return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                    "the %s is held on the host, behind a host event or the running host call",
                    what);
}

void *clcuda_platform_native(clcuda_platform *platform) {
    return CLC_PRESENT(platform) ? platform->spec.handle : NULL;
}

intptr_t clcuda_device_native(clcuda_device *device) {
    return CLC_PRESENT(device) && !CLC_REPORT(clc_require_hardware(device)) ? device->spec.handle
                                                                            : -1;
}

void *clcuda_context_native(clcuda_context *context) {
    if (!CLC_PRESENT(context) || CLC_REPORT(clc_require_hardware(context->device)))
        return NULL;
    return context->backend->handle_of(CLC_CONTEXT, context->native);
}

void *clcuda_queue_native(clcuda_queue *queue) {
    if (!CLC_PRESENT(queue) ||
        CLC_REPORT(clc_require_not_recording(queue, "other code's work on the native queue")))
        return NULL;
    if (!clc_backlog_settle(queue)) {
        CLC_REPORT(refuse_held("queue's work"));
        return NULL;
    }
    if (!atomic_exchange(&queue->is_shared, true)) {
        clc_lock(&queue->lock);
        clc_queue_close_replay(queue);
        clc_unlock(&queue->lock);
    }
    return queue->context->backend->handle_of(CLC_QUEUE, queue->timeline->native);
}

static clcuda_status hand_over_event(const clcuda_event *event) {
    CLC_TRY(clc_require(event, "event"));
    if (event->is_host)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "a host event has no native handle");
    if (event->is_pending)
        (void)clc_backlog_settle(event->queue);
    if (event->is_pending)
        return refuse_held("event's command");
    CLC_TRY(clc_event_outcome(event));
    /* Other code cannot know that an OpenCL queue needs a flush before another waits for it. */
    return event->queue ? clc_queue_flush(event->queue) : CLCUDA_OK;
}

void *clcuda_event_native(clcuda_event *event) {
    return CLC_REPORT(hand_over_event(event)) ? NULL : event->native.end;
}

void *clc_buffer_share(const clcuda_buffer *buffer, size_t *offset) {
    *offset = 0;
    if (!buffer->bytes)
        return NULL;
    atomic_store(&buffer->block->is_shared, true);
    const clc_position start = clc_position_of(buffer->root, buffer->offset);
    *offset = start.space ? start.at : 0;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a cl_mem, or an address */
    return (void *)(start.space ? start.space : start.at);
}

void *clcuda_buffer_native(clcuda_buffer *buffer, size_t *offset) {
    size_t start = 0;
    void *native = CLC_PRESENT(buffer) ? clc_buffer_share(buffer, &start) : NULL;
    if (offset)
        *offset = start;
    if (offset || !start)
        return native;
    CLC_REPORT(CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the view starts %zu bytes into its cl_mem, and `offset` is NULL", start));
    return NULL;
}

void *clcuda_host_buffer_native(clcuda_host_buffer *buffer) {
    return CLC_PRESENT(buffer) ? clc_host_buffer_handle(buffer) : NULL;
}

void *clcuda_image_native(clcuda_image *image) {
    size_t offset = 0;
    if (!CLC_PRESENT(image) || CLC_REPORT(clc_image_move_to_plain(image)))
        return NULL;
    void *storage = clc_buffer_share(image->storage, &offset);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer */
    return clc_has_own_handle(image) ? (void *)image->native.memory : storage;
}

void *clcuda_program_native(clcuda_program *program) {
    if (CLC_REPORT(clc_require_built(program)) ||
        CLC_REPORT(clc_require_hardware(program->context->device)))
        return NULL;
    return program->module->native;
}

void *clcuda_kernel_native(clcuda_kernel *kernel) {
    if (!CLC_PRESENT(kernel))
        return NULL;
    return kernel->program->context->backend->handle_of(CLC_KERNEL, kernel->native);
}

void *clcuda_graph_native(clcuda_graph *graph) {
    void *native = NULL;
    if (CLC_PRESENT(graph))
        CLC_REPORT(clc_graph_handle(graph, &native));
    return native;
}
