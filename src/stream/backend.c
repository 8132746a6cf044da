/* Contexts, queues, events, memory and modules on CUDA and HIP. */
#include "stream/stream.h"

#include <stdlib.h>

clcuda_status clc_stream_status(int code) {
    /* After these a process cannot use the device again. 714 to 718 are CUDA's finer faults. */
    if (code == CLC_RESULT_ILLEGAL_ADDRESS || code == CLC_RESULT_LAUNCH_TIMEOUT ||
        code == CLC_RESULT_ASSERT || (code >= 714 && code <= CLC_RESULT_LAUNCH_FAILED))
        return CLCUDA_ERROR_DEVICE_LOST;
    if (code == CLC_RESULT_LAUNCH_OUT_OF_RESOURCES || code == CLC_RESULT_TOO_MANY_TO_COOPERATE)
        return CLCUDA_ERROR_INVALID_RANGE;
    return code == CLC_RESULT_OUT_OF_MEMORY ? CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY
                                            : CLCUDA_ERROR_DRIVER;
}

/* Makes one call with the context current, and returns its status. */
#define RETURN_CALL(context, action, call)                                                         \
    do {                                                                                           \
        int code_;                                                                                 \
        CLC_IN_CONTEXT(context, code_, (context)->driver->calls.call);                             \
        return clc_stream_check((context)->driver, code_, action);                                 \
    } while (0)

#define DESTROY(context, call) CLC_DESTROY_IN_CONTEXT(context, (context)->driver->calls.call)

static clcuda_status context_create(const clc_device_spec *spec, const clc_foreign *foreign,
                                    void **native) {
    const clc_stream_device *device = spec->native;
    clc_stream_context *context = malloc(sizeof *context);
    if (!context)
        return CLC_NO_MEMORY();
    const clc_stream_driver *driver = device->driver;
    *context =
        (clc_stream_context){driver, spec, device->ordinal, device->device, .tenure = CLC_PRIMARY};
    const clcuda_status status =
        foreign ? clc_stream_admit_context(context, foreign)
                : clc_stream_check(driver, driver->open(context), "opening the device");
    if (status)
        free(context);
    else
        *native = context;
    return status;
}

static void context_destroy(void *native) {
    clc_stream_context *context = native;
    context->driver->close(context);
    free(context);
}

static int open_stream(const clc_stream_calls *calls, int priority, void **stream) {
    if (!priority)
        return calls->stream_create(stream, CLC_STREAM_NON_BLOCKING);
    int least = 0;
    int greatest = 0;
    const int code = calls->priority_range(&least, &greatest);
    return code ? code
                : calls->stream_create_ranked(stream, CLC_STREAM_NON_BLOCKING,
                                              priority > 0 ? greatest : least);
}

/* NOLINTBEGIN(readability-non-const-parameter): the table's prototype */
static clcuda_status queue_create(void *native_context, const clc_foreign *foreign, int priority,
                                  bool *timing, void **native) {
    const clc_stream_context *context = native_context;
    if (foreign)
        CLC_TRY(clc_stream_admit_queue(context, foreign->handle));
    clc_stream_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return CLC_NO_MEMORY();
    *queue = (clc_stream_queue){
        context, foreign ? foreign->handle : NULL, *timing,
        foreign && (!foreign->is_owned || clc_is_default_stream(foreign->handle)),
        .launches_anywhere = context->driver->launches_anywhere &&
                             !(foreign && clc_is_default_stream(foreign->handle))};
    int code = 0;
    if (!foreign)
        CLC_IN_CONTEXT(context, code,
                       open_stream(&context->driver->calls, priority, &queue->stream));
    if (code)
        free(queue);
    else
        *native = queue;
    return clc_stream_check(context->driver, code, "creating a stream");
}
/* NOLINTEND(readability-non-const-parameter) */

static void queue_destroy(void *native) {
    clc_stream_queue *queue = native;
    if (!queue->is_borrowed)
        DESTROY(queue->context, stream_destroy(queue->stream));
    free(queue);
}

/* Windows, and WSL on it, holds commands back until something asks about them. */
static clcuda_status flush(void *native) {
    const clc_stream_queue *queue = native;
    const clc_stream_driver *driver = queue->context->driver;
    int code = 0;
    if (driver->calls.stream_query)
        CLC_IN_CONTEXT(queue->context, code, driver->calls.stream_query(queue->stream));
    return clc_stream_check(driver, code == CLC_RESULT_NOT_READY ? 0 : code, "flushing a queue");
}

static clcuda_status finish(void *native) {
    const clc_stream_queue *queue = native;
    RETURN_CALL(queue->context, "waiting for a queue", stream_synchronize(queue->stream));
}

static clcuda_status event_wait(void *native, const clc_native_event *event) {
    const clc_stream_context *context = native;
    RETURN_CALL(context, "waiting for an event", event_synchronize(event->end));
}

static clcuda_status event_poll(void *native, const clc_native_event *event, bool *complete) {
    const clc_stream_context *context = native;
    int code = 0;
    CLC_IN_CONTEXT(context, code, context->driver->calls.event_query(event->end));
    *complete = !code;
    return clc_stream_check(context->driver, code == CLC_RESULT_NOT_READY ? 0 : code,
                            "polling an event");
}

static clcuda_status event_interval(void *native, const clc_native_event *from,
                                    const clc_native_event *to, double *ms) {
    const clc_stream_context *context = native;
    float elapsed = 0;
    int code = 0;
    CLC_IN_CONTEXT(context, code,
                   context->driver->calls.event_elapsed(&elapsed, from->begin, to->end));
    *ms = elapsed;
    return clc_stream_check(context->driver, code, "timing an event");
}

static clcuda_status memory_create(void *native, size_t bytes, unsigned flags,
                                   const clcuda_image_info *image, clc_memory *memory) {
    (void)flags;
    const clc_stream_context *context = native;
    if (image)
        CLC_TRY(clc_stream_texture_create(context, image, memory));
    if (image && *memory)
        return CLCUDA_OK;
    RETURN_CALL(context, "allocating memory", allocate(memory, bytes));
}

static void memory_destroy(void *native, clc_memory memory) {
    const clc_stream_context *context = native;
    if (clc_stream_array(memory))
        clc_stream_texture_destroy(context, memory);
    else
        DESTROY(context, deallocate(memory));
}

static clcuda_status view_create(clc_memory memory, size_t offset, size_t bytes, clc_memory *view) {
    (void)bytes;
    *view = memory + offset;
    return CLCUDA_OK;
}

static void view_destroy(clc_memory view) {
    (void)view;
}

static clcuda_status count_free_memory(void *native, uint64_t *bytes) {
    const clc_stream_context *context = native;
    size_t found = 0;
    size_t total = 0;
    int code = 0;
    CLC_IN_CONTEXT(context, code, context->driver->calls.memory_info(&found, &total));
    *bytes = found;
    return clc_stream_check(context->driver, code, "asking for the free memory");
}

static clcuda_status module_load(void *native, const clc_code *code, void **module) {
    const clc_stream_context *context = native;
    RETURN_CALL(context, "loading compiled code", module_load(module, code->image.data));
}

static void module_destroy(void *native, void *module) {
    const clc_stream_context *context = native;
    DESTROY(context, module_unload(module));
}

static void *handle_of(clc_object kind, void *object) {
    const clc_stream_context *context = object;
    switch (kind) {
    case CLC_CONTEXT: return context->driver->adopt ? context->handle : NULL;
    case CLC_QUEUE: return ((clc_stream_queue *)object)->stream;
    case CLC_KERNEL: return clc_stream_kernel_handle(object);
    case CLC_GRAPH: return clc_stream_graph_handle(object);
    }
    return NULL;
}

void clc_stream_fill_backend(clc_backend *backend) {
    backend->bounces_tiny_copies = true;
    backend->records_events_apart = true;
    backend->waits_in_pageable_copies = true;
    backend->has_addresses = true;
    backend->waits_across = true;
    backend->locks_any_memory = true;
    backend->reach_peer = clc_stream_reach_peer;
    backend->handle_of = handle_of;
    backend->context_create = context_create;
    backend->context_destroy = context_destroy;
    backend->queue_create = queue_create;
    backend->queue_destroy = queue_destroy;
    backend->submit = clc_stream_submit;
    backend->flush = flush;
    backend->finish = finish;
    backend->event_wait = event_wait;
    backend->event_poll = event_poll;
    backend->event_interval = event_interval;
    backend->event_destroy = clc_stream_event_destroy;
    backend->memory_create = memory_create;
    backend->memory_destroy = memory_destroy;
    backend->image_describe = clc_stream_image_describe;
    backend->image_texture = clc_stream_image_texture;
    backend->memory_locate = clc_stream_locate;
    backend->view_create = view_create;
    backend->view_destroy = view_destroy;
    backend->count_free_memory = count_free_memory;
    clc_stream_fill_host_memory(backend);
    backend->graph_create = clc_stream_graph_create;
    backend->graph_change = clc_stream_graph_change;
    backend->graph_destroy = clc_stream_graph_destroy;
    backend->module_load = module_load;
    backend->import_open = clc_stream_import_open;
    backend->import_close = clc_stream_import_close;
    backend->module_open = clc_stream_module_open;
    backend->module_variable = clc_stream_module_variable;
    backend->kernel_describe = clc_stream_kernel_describe;
    backend->kernel_groups_per_unit = clc_stream_kernel_groups_per_unit;
    backend->module_destroy = module_destroy;
    backend->kernel_create = clc_stream_kernel_create;
    backend->kernel_destroy = clc_stream_kernel_destroy;
}
