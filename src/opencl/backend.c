/* Contexts, queues, events and memory on OpenCL, and the back end's table. */
#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

static void context_destroy(void *native) {
    clc_cl_context *context = native;
    if (context->chores) {
        clc_cl.Finish(context->chores);
        clc_cl.ReleaseCommandQueue(context->chores);
    }
    for (size_t i = 0; i < CLC_COUNT(context->samplers); i++)
        if (context->samplers[i])
            clc_cl.ReleaseSampler(context->samplers[i]);
    clc_cl_close_reachable(context);
    clc_mutex_destroy(&context->lock);
    if (context->context && !context->is_borrowed)
        clc_cl.ReleaseContext(context->context);
    free(context);
}

static clcuda_status context_create(const clc_device_spec *device, const clc_foreign *foreign,
                                    void **native) {
    clc_cl_context *context = calloc(1, sizeof *context);
    if (!context)
        return CLC_NO_MEMORY();
    context->spec = device;
    context->finishes_early = strstr(device->target, ", rusticl ");
    clc_mutex_init(&context->lock);
    clc_mutex_init(&context->reachable.lock);
    context->device = device->native;
    cl_int code = CL_SUCCESS;
    context->is_borrowed = foreign;
    context->context = foreign ? foreign->handle
                               : clc_cl.CreateContext(NULL, 1, &context->device, NULL, NULL, &code);
    clcuda_status status = foreign ? clc_cl_admit_context(context, foreign->handle)
                                   : clc_cl_check(code, "clCreateContext");
    if (!status) {
        context->chores = clc_cl.CreateCommandQueue(context->context, context->device, 0, &code);
        status = clc_cl_check(code, "clCreateCommandQueue");
    }
    if (status) {
        context_destroy(context);
        return status;
    }
    context->is_borrowed = foreign && !foreign->is_owned;
    *native = context;
    return CLCUDA_OK;
}

static cl_command_queue open_queue(const clc_cl_context *context, int priority, bool timing,
                                   cl_int *code) {
    enum { PRIORITY = 0x1096, HIGH = 1, LOW = 4 }; /* of cl_khr_priority_hints */
    const cl_command_queue_properties profiling = timing ? CL_QUEUE_PROFILING_ENABLE : 0;
    if (!priority)
        return clc_cl.CreateCommandQueue(context->context, context->device, profiling, code);
    const cl_ulong properties[] = {CL_QUEUE_PROPERTIES, profiling, PRIORITY,
                                   priority > 0 ? HIGH : LOW, 0};
    return clc_cl_2.CreateCommandQueueWithProperties(context->context, context->device, properties,
                                                     code);
}

static clcuda_status queue_create(void *native_context, const clc_foreign *foreign, int priority,
                                  bool *timing, void **native) {
    clc_cl_context *context = native_context;
    if (foreign)
        CLC_TRY(clc_cl_admit_queue(context, foreign->handle, timing));
    clc_cl_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return CLC_NO_MEMORY();
    cl_int code = CL_SUCCESS;
    queue->queue = foreign ? foreign->handle : open_queue(context, priority, *timing, &code);
    queue->context = context;
    queue->unprofiled = NULL;
    queue->has_profiling = *timing && !priority; /* the second queue would have none */
    /* An exit still uses the queue, and by then Python has released all that PyOpenCL had. */
    if (foreign && !foreign->is_owned)
        code = clc_cl.RetainCommandQueue(queue->queue);
    queue->lane = atomic_fetch_add(&context->queues_made, 1) % CLC_CL_LANES;
    if (code != CL_SUCCESS) {
        free(queue);
        return clc_cl_check(code, foreign ? "clRetainCommandQueue" : "clCreateCommandQueue");
    }
    clc_cl_watch_for_exit(queue);
    *native = queue;
    return CLCUDA_OK;
}

static void queue_destroy(void *native) {
    clc_cl_queue *queue = native;
    clc_cl_stop_watching(queue);
    if (queue->unprofiled)
        clc_cl.ReleaseCommandQueue(queue->unprofiled);
    clc_cl.ReleaseCommandQueue(queue->queue);
    free(queue);
}

static clcuda_status flush(void *native) {
    const clc_cl_queue *queue = native;
    return CLC_CL(Flush, queue->queue);
}

static clcuda_status event_poll(void *context, const clc_native_event *event, bool *complete) {
    (void)context;
    cl_int state = CL_QUEUED;
    CLC_TRY(CLC_CL(GetEventInfo, event->end, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                   &state, NULL));
    /* Other code may cancel its own event. If the device is lost too, our next command will tell.
     */
    if (state < 0 && !event->queue)
        return CLC_FAIL_NATIVE(
            CLCUDA_ERROR_DRIVER, state,
            "the command of a wrapped event has failed or was cancelled, with %d", state);
    if (state < 0)
        return clc_cl_outcome(clc_cl_check(state, "a command's event"));
    *complete = state == CL_COMPLETE;
    return state == CL_QUEUED ? clc_cl_start(event) : CLCUDA_OK;
}

static clcuda_status event_wait(void *context, const clc_native_event *event) {
    cl_event end = event->end;
    CLC_TRY(clc_cl_start(event));
    const cl_int code = clc_cl.WaitForEvents(1, &end);
    /* NVIDIA's driver reports success for an event that was cancelled. */
    if (!event->queue)
        CLC_TRY(event_poll(context, event, &(bool){false}));
    return clc_cl_outcome(clc_cl_check(code, "clWaitForEvents"));
}

static clcuda_status finish(void *native) {
    const clc_cl_queue *queue = native;
    if (!queue->context->finishes_early)
        return clc_cl_outcome(CLC_CL(Finish, queue->queue));
    clc_native_event marker;
    CLC_TRY(clc_cl_submit(native, NULL, 0, &marker));
    const clcuda_status status = event_wait(queue->context, &marker);
    clc_cl_event_destroy(queue->context, &marker);
    return status;
}

static clcuda_status event_interval(void *context, const clc_native_event *from,
                                    const clc_native_event *to, double *ms) {
    (void)context;
    cl_ulong start = 0;
    cl_ulong end = 0;
    CLC_TRY(CLC_CL(GetEventProfilingInfo, from->begin, CL_PROFILING_COMMAND_START, sizeof start,
                   &start, NULL));
    CLC_TRY(
        CLC_CL(GetEventProfilingInfo, to->end, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    *ms = (double)(int64_t)(end - start) * 1e-6;
    return CLCUDA_OK;
}

static clcuda_status memory_create(void *context, size_t bytes, unsigned flags,
                                   const clcuda_image_info *image, clc_memory *memory) {
    const cl_mem_flags access = clc_cl_access(flags);
    cl_mem buffer = NULL;
    CLC_TRY(image ? clc_cl_image_create(context, access, image, NULL, &buffer)
                  : clc_cl_buffer_create(context, access, bytes, NULL, &buffer));
    *memory = (clc_memory)buffer;
    return CLCUDA_OK;
}

static clcuda_status image_on_buffer(void *context, clc_memory buffer,
                                     const clcuda_image_info *image, clc_memory *memory) {
    cl_mem made = NULL;
    CLC_TRY(clc_cl_image_create(context, clc_cl_access(image->flags), image, clc_cl_mem(buffer),
                                &made));
    *memory = (clc_memory)made;
    return CLCUDA_OK;
}

static void memory_destroy(void *context, clc_memory memory) {
    (void)context;
    clc_cl.ReleaseMemObject(clc_cl_mem(memory));
}

/* NVIDIA's driver (580) loses what a kernel writes to a sub-buffer whose parent it has yet to
 * place. Migrations that are left in flight on several threads' queues crash it, so this one waits.
 */
static clcuda_status prepare_for_views(void *native, clc_memory memory) {
    const clc_cl_context *context = native;
    cl_mem parent = clc_cl_mem(memory);
    if (context->spec->info.vendor != CLCUDA_VENDOR_NVIDIA)
        return CLCUDA_OK;
    CLC_TRY(CLC_CL(EnqueueMigrateMemObjects, context->chores, 1, &parent, 0, 0, NULL, NULL));
    return CLC_CL(Finish, context->chores);
}

static clcuda_status view_create(clc_memory memory, size_t offset, size_t bytes, clc_memory *view) {
    clc_cl_view *made = malloc(sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    *made = (clc_cl_view){clc_cl_mem(memory), {offset, bytes}};
    *view = (clc_memory)made | CLC_CL_VIEW_TAG;
    return CLCUDA_OK;
}

static void view_destroy(clc_memory view) {
    free(clc_cl_view_of(view));
}

static void *handle_of(clc_object kind, void *object) {
    switch (kind) {
    case CLC_CONTEXT: return ((clc_cl_context *)object)->context;
    case CLC_QUEUE: return ((clc_cl_queue *)object)->queue;
    case CLC_KERNEL: return clc_cl_kernel_share(object);
    case CLC_GRAPH: break;
    }
    return NULL;
}

const clc_backend *clc_opencl_backend(void) {
    static const clc_backend backend = {
        .id = CLCUDA_BACKEND_OPENCL,
        .has_blocking_copies = true,
        .needs_flushes = true,
        .start = clc_cl_start_drivers,
        .discover = clc_cl_discover,
        .handle_of = handle_of,
        .context_create = context_create,
        .context_destroy = context_destroy,
        .queue_create = queue_create,
        .queue_destroy = queue_destroy,
        .submit = clc_cl_submit,
        .flush = flush,
        .finish = finish,
        .event_admit = clc_cl_admit_event,
        .event_wait = event_wait,
        .event_poll = event_poll,
        .event_interval = event_interval,
        .event_destroy = clc_cl_event_destroy,
        .memory_create = memory_create,
        .image_on_buffer = image_on_buffer,
        .memory_destroy = memory_destroy,
        .memory_locate = clc_cl_locate,
        .prepare_for_views = prepare_for_views,
        .view_create = view_create,
        .view_destroy = view_destroy,
        .pinned_create = clc_cl_pinned_create,
        .pinned_destroy = clc_cl_pinned_destroy,
        .pin = clc_cl_pin,
        .unpin = clc_cl_unpin,
        .shared_create = clc_cl_shared_create,
        .shared_withdraw = clc_cl_shared_withdraw,
        .shared_destroy = clc_cl_shared_destroy,
        .map = clc_cl_map,
        .unmap = clc_cl_unmap,
        .compile = clc_cl_compile,
        .module_load = clc_cl_module_load,
        .module_image = clc_cl_module_image,
        .import_open = clc_cl_import_open,
        .import_close = clc_cl_import_close,
        .module_open = clc_cl_module_open,
        .kernel_describe = clc_cl_kernel_describe,
        .module_destroy = clc_cl_module_destroy,
        .kernel_create = clc_cl_kernel_create,
        .kernel_destroy = clc_cl_kernel_destroy,
    };
    return &backend;
}
