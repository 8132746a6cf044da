/* Kernels on CUDA and HIP. */
#include "stream/stream.h"

#include "base/size.h"

#include <stdlib.h>

typedef struct {
    void *function;
    const clc_kernel_info *info;
    bool takes_local; /* some value of a launch is local memory */
} kernel;

static int open_function(const clc_stream_context *context, void *module, kernel *k,
                         clc_kernel_limits *limits) {
    const clc_stream_driver *driver = context->driver;
    const clcuda_device_info *device = &context->spec->info;
    int threads = 0;
    int shared = 0;
    int code = driver->calls.module_function(&k->function, module, k->info->symbol);
    if (!code)
        code = driver->calls.function_attribute(&threads, CLC_FUNCTION_MAX_THREADS, k->function);
    if (!code)
        code = driver->calls.function_attribute(&shared, CLC_FUNCTION_SHARED_BYTES, k->function);
    /* Opting in costs nothing until a launch asks, and keeps that step out of the launch. */
    if (!code && driver->allow_shared)
        code = driver->allow_shared(k->function, (int)device->local_memory - shared);
    limits->max_group_size = limits->refuse_above = (size_t)threads;
    limits->group_multiple = device->sub_group_size;
    limits->local_memory = (uint64_t)shared + k->info->reserved_local;
    return code;
}

clcuda_status clc_stream_kernel_create(void *native, void *module, const clc_kernel_info *info,
                                       void **result, clc_kernel_limits *limits) {
    const clc_stream_context *context = native;
    kernel *k = malloc(sizeof *k);
    if (!k)
        return CLC_NO_MEMORY();
    *k = (kernel){.info = info, .takes_local = info->takes_shared};
    for (size_t i = 0; i < info->signature.parameter_count; i++)
        k->takes_local |= info->signature.parameters[i].kind == CLCUDA_PARAMETER_LOCAL;
    int code = 0;
    CLC_IN_CONTEXT(context, code, open_function(context, module, k, limits));
    if (code)
        free(k);
    else
        *result = k;
    return clc_stream_check(context->driver, code, "loading a kernel");
}

void clc_stream_kernel_destroy(void *native) {
    free(native); /* its module owns the function */
}

void *clc_stream_kernel_handle(const void *native) {
    return ((const kernel *)native)->function;
}

clcuda_status clc_stream_kernel_describe(void *native, void *handle, clcuda_kernel_info *info) {
    const clc_stream_context *context = native;
    const clc_stream_calls *calls = &context->driver->calls;
    void *function = clc_stream_kernel_handle(handle);
    if (info->registers)
        return CLCUDA_OK;
    int registers = 0;
    int bytes = 0;
    int code = 0;
    CLC_IN_CONTEXT(context, code,
                   calls->function_attribute(&registers, CLC_FUNCTION_REGISTERS, function));
    if (!code)
        CLC_IN_CONTEXT(context, code,
                       calls->function_attribute(&bytes, CLC_FUNCTION_PRIVATE_BYTES, function));
    info->registers = (uint32_t)registers;
    info->private_memory = (uint64_t)bytes;
    return clc_stream_check(context->driver, code, "asking about a kernel");
}

clcuda_status clc_stream_kernel_groups_per_unit(void *native, void *handle, size_t group_size,
                                                size_t local_bytes, size_t *groups) {
    const clc_stream_context *context = native;
    const clc_stream_calls *calls = &context->driver->calls;
    const kernel *k = handle;
    int count = 1;
    int code = 0;
    if (calls->occupancy)
        CLC_IN_CONTEXT(context, code,
                       calls->occupancy(&count, k->function, (int)group_size,
                                        local_bytes + k->info->reserved_local));
    *groups = (size_t)count;
    return clc_stream_check(context->driver, code, "asking for a kernel's occupancy");
}

int clc_stream_launch_grid(const clc_stream_queue *queue, const clc_grid *grid) {
    return queue->context->driver->calls.launch(
        grid->function, grid->groups[0], grid->groups[1], grid->groups[2], grid->local[0],
        grid->local[1], grid->local[2], grid->shared_bytes, queue->stream, grid->parameters, NULL);
}

CLC_NEVER_INLINED static int launch_grid(const clc_stream_queue *queue, const clc_launch *launch,
                                         const size_t *groups, const size_t *local,
                                         size_t shared_bytes, void **parameters) {
    const clc_grid grid = {((const kernel *)launch->kernel)->function,
                           {(unsigned)groups[0], (unsigned)groups[1], (unsigned)groups[2]},
                           {(unsigned)local[0], (unsigned)local[1], (unsigned)local[2]},
                           (unsigned)shared_bytes,
                           parameters,
                           NULL};
    if (launch->is_cooperative)
        return queue->context->driver->calls.launch_together(
            grid.function, grid.groups[0], grid.groups[1], grid.groups[2], grid.local[0],
            grid.local[1], grid.local[2], grid.shared_bytes, queue->stream, parameters);
    return queue->diversion ? queue->diversion->take(queue, &grid)
                            : clc_stream_launch_grid(queue, &grid);
}

/* Covers a range that is ragged, or too large for one grid, with several: see
 * compiler/parameters.h. */
CLC_NEVER_INLINED static int launch_in_pieces(const clc_stream_queue *queue,
                                              const clc_launch *launch, size_t shared_bytes,
                                              void **parameters, uint32_t *first_group) {
    const clc_device_spec *device = queue->context->spec;
    size_t step[3];
    for (int d = 0; d < 3; d++)
        step[d] = clc_smaller(device->max_items[d] / launch->local[d], device->max_groups[d]);
    int code = 0;
    for (int carry = 0; !code && carry < 3;) {
        size_t groups[3];
        size_t local[3];
        for (int d = 0; d < 3; d++) {
            const size_t items_left = launch->global[d] - first_group[d] * launch->local[d];
            local[d] = clc_smaller(items_left, launch->local[d]);
            groups[d] = clc_smaller(items_left / local[d], step[d]);
        }
        code = launch_grid(queue, launch, groups, local, shared_bytes, parameters);
        for (carry = 0; carry < 3 && first_group[carry] + groups[carry] == launch->groups[carry];
             carry++)
            first_group[carry] = 0;
        if (carry < 3)
            first_group[carry] += (uint32_t)groups[carry];
    }
    return code;
}

/* Gives each local argument its offset, and returns the size of all dynamic shared memory. */
static size_t place_locals(const clc_launch *launch, size_t used, uint32_t *offsets,
                           void **parameters) {
    for (size_t i = 0; i < launch->value_count; i++) {
        if (parameters[i])
            continue;
        offsets[i] = (uint32_t)clc_place_local(used, launch->values[i].bytes);
        used = offsets[i] + launch->values[i].bytes;
        parameters[i] = &offsets[i];
    }
    return used;
}

int clc_stream_launch(const clc_stream_queue *queue, const clc_launch *launch) {
    const kernel *k = launch->kernel;
    const clc_kernel_info *info = k->info;
    void *parameters[CLC_MAX_VALUES + 1];
    uint32_t offsets[CLC_MAX_ARGUMENTS];
    size_t shared_bytes = (info->takes_shared ? 0 : launch->shared_bytes) + info->reserved_local;
    for (size_t i = 0; i < launch->value_count; i++)
        parameters[i] = (void *)launch->values[i].data;
    if (k->takes_local)
        shared_bytes = place_locals(launch, shared_bytes, offsets, parameters);
    const size_t *groups = launch->groups;
    clc_launch_parameter hidden; /* set field by field, since most kernels take only its start */
    hidden.dimensions = launch->dimensions;
    for (int d = 0; d < 3; d++) {
        hidden.offset[d] = launch->offset[d];
        hidden.first_group[d] = 0;
        hidden.groups[d] = (uint32_t)groups[d];
    }
    for (int d = 0; info->takes_ragged_range && d < 3; d++) {
        hidden.enqueued[d] = (uint32_t)launch->local[d];
        hidden.global[d] = launch->global[d];
    }
    parameters[launch->value_count] = &hidden; /* only a translated kernel reads it */
    if (launch->is_split)
        return launch_in_pieces(queue, launch, shared_bytes, parameters, hidden.first_group);
    const size_t *local = launch->local;
    if (launch->is_cooperative || queue->diversion)
        return launch_grid(queue, launch, groups, local, shared_bytes, parameters);
    return queue->context->driver->calls.launch(
        k->function, (unsigned)groups[0], (unsigned)groups[1], (unsigned)groups[2],
        (unsigned)local[0], (unsigned)local[1], (unsigned)local[2], (unsigned)shared_bytes,
        queue->stream, parameters, NULL);
}
