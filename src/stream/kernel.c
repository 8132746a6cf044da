/* Kernels on CUDA and HIP. A kernel's handle is the driver's function. */
#include "stream/stream.h"

static int open_function(const clc_stream_context *context, void *module, const char *symbol,
                         void **function, clc_kernel_limits *limits) {
    const clc_stream_driver *driver = context->driver;
    const clcuda_device_info *device = &context->spec->info;
    int threads = 0;
    int shared = 0;
    int code = driver->calls.module_function(function, module, symbol);
    if (!code)
        code = driver->calls.function_attribute(&threads, CLC_FUNCTION_MAX_THREADS, *function);
    if (!code)
        code = driver->calls.function_attribute(&shared, CLC_FUNCTION_SHARED_BYTES, *function);
    /* Opting in costs nothing until a launch asks, and keeps that step out of the launch. */
    if (!code && driver->allow_shared)
        code = driver->allow_shared(*function, (int)device->local_memory - shared);
    limits->max_group_size = limits->refuse_above = (size_t)threads;
    limits->group_multiple = device->sub_group_size;
    limits->local_memory = (uint64_t)shared;
    return code;
}

clcuda_status clc_stream_kernel_create(void *native, void *module, const clc_kernel_info *info,
                                       void **kernel, clc_kernel_limits *limits) {
    const clc_stream_context *context = native;
    int code = 0;
    CLC_IN_CONTEXT(context, code, open_function(context, module, info->symbol, kernel, limits));
    return clc_stream_check(context->driver, code, "loading a kernel");
}

void clc_stream_kernel_destroy(void *kernel) {
    (void)kernel; /* its module owns it */
}

int clc_stream_launch(const clc_stream_queue *queue, const clc_launch *launch) {
    void *parameters[CLC_MAX_PARAMETERS];
    for (size_t i = 0; i < launch->value_count; i++)
        parameters[i] = (void *)launch->values[i].data;
    const size_t *groups = launch->groups;
    const size_t *local = launch->local;
    return queue->context->driver->calls.launch(
        launch->kernel, (unsigned)groups[0], (unsigned)groups[1], (unsigned)groups[2],
        (unsigned)local[0], (unsigned)local[1], (unsigned)local[2], (unsigned)launch->shared_bytes,
        queue->stream, parameters, NULL);
}
