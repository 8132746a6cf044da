#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

/* What a parameter of up to 8 bytes was last set to. */
typedef struct {
    uint64_t bits;
    bool is_known;
} scalar;

typedef struct {
    clc_mutex lock; /* guards the lane, from the first clSetKernelArg to the enqueue */
    cl_kernel kernel;
    cl_mem *parts; /* the sub-buffers of the launch in hand, with room for one per parameter */
    size_t part_count;
    scalar *scalars;        /* for each parameter */
    uint64_t known_changes; /* of the context's reachable memory */
    char padding[64];       /* keeps lanes off each other's cache lines */
} lane;

typedef struct {
    cl_program program;
    const clc_kernel_info *info;
    atomic_bool is_shared; /* other code has a lane's kernel, and may set its arguments */
    lane lanes[CLC_CL_LANES];
} kernel_set;

static clcuda_status open_lane(const kernel_set *set, lane *l) {
    if (!l->parts)
        l->parts = calloc(set->info->signature.parameter_count + 1, sizeof(cl_mem));
    if (!l->scalars)
        l->scalars = calloc(set->info->signature.parameter_count + 1, sizeof(scalar));
    if (!l->parts || !l->scalars)
        return CLC_NO_MEMORY();
    cl_int code = CL_SUCCESS;
    l->kernel = clc_cl.CreateKernel(set->program, set->info->symbol, &code);
    return clc_cl_check(code, "clCreateKernel");
}

/* NVIDIA's driver counts a little more local memory than a kernel declares, 4 bytes for an array of
 * ints, and runs it even where that passes the limit. The padding is taken to be at most one unit
 * of alignment, which divides the total. Where that is too generous, the driver refuses the launch.
 */
static uint64_t possible_padding(uint64_t reported) {
    const uint64_t alignment = reported & -reported;
    return alignment < sizeof(cl_double16) ? alignment : sizeof(cl_double16);
}

static clcuda_status read_limits(const clc_cl_context *context, cl_kernel kernel,
                                 clc_kernel_limits *limits) {
    cl_ulong local_memory = 0;
    CLC_TRY(CLC_CL(GetKernelWorkGroupInfo, kernel, context->device, CL_KERNEL_WORK_GROUP_SIZE,
                   sizeof limits->max_group_size, &limits->max_group_size, NULL));
    CLC_TRY(CLC_CL(GetKernelWorkGroupInfo, kernel, context->device,
                   CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof limits->group_multiple,
                   &limits->group_multiple, NULL));
    CLC_TRY(CLC_CL(GetKernelWorkGroupInfo, kernel, context->device, CL_KERNEL_LOCAL_MEM_SIZE,
                   sizeof local_memory, &local_memory, NULL));
    limits->local_memory = local_memory;
    const clcuda_device_info *info = &context->spec->info;
    if (info->vendor == CLCUDA_VENDOR_NVIDIA)
        limits->local_surplus = possible_padding(local_memory);
    /* NVIDIA's driver says 256 for every kernel, and runs groups of 1024 if the registers fit. */
    limits->refuse_above =
        info->vendor == CLCUDA_VENDOR_NVIDIA ? info->max_group_size : limits->max_group_size;
    return CLCUDA_OK;
}

clcuda_status clc_cl_kernel_create(void *context, void *module, const clc_kernel_info *info,
                                   void **kernel, clc_kernel_limits *limits) {
    kernel_set *set = calloc(1, sizeof *set);
    if (!set)
        return CLC_NO_MEMORY();
    set->program = module;
    set->info = info;
    for (size_t i = 0; i < CLC_CL_LANES; i++)
        clc_mutex_init(&set->lanes[i].lock);
    clcuda_status status = open_lane(set, &set->lanes[0]);
    if (!status)
        status = read_limits(context, set->lanes[0].kernel, limits);
    if (status)
        clc_cl_kernel_destroy(set);
    else
        *kernel = set;
    return status;
}

clcuda_status clc_cl_kernel_describe(void *context, void *kernel, clcuda_kernel_info *info) {
    if (info->registers)
        return CLCUDA_OK;
    return CLC_CL(GetKernelWorkGroupInfo, ((const kernel_set *)kernel)->lanes[0].kernel,
                  ((const clc_cl_context *)context)->device, CL_KERNEL_PRIVATE_MEM_SIZE,
                  sizeof info->private_memory, &info->private_memory, NULL);
}

void clc_cl_kernel_destroy(void *kernel) {
    kernel_set *set = kernel;
    for (size_t i = 0; i < CLC_CL_LANES; i++) {
        if (set->lanes[i].kernel)
            clc_cl.ReleaseKernel(set->lanes[i].kernel);
        free(set->lanes[i].parts);
        free(set->lanes[i].scalars);
        clc_mutex_destroy(&set->lanes[i].lock);
    }
    free(set);
}

cl_kernel clc_cl_kernel_share(void *kernel) {
    kernel_set *set = kernel;
    set->is_shared = true;
    return set->lanes[0].kernel;
}

static const clc_cl_view *view_in(const clc_value *value) {
    clc_memory memory = 0;
    memcpy(&memory, value->data, sizeof memory);
    return clc_cl_view_of(memory);
}

/* How far into its sub-buffer a view starts. */
static cl_uint shift_of(const clc_cl_queue *queue, const clc_cl_view *view) {
    return view ? (cl_uint)(view->region.origin % queue->context->spec->info.buffer_alignment) : 0;
}

/* Puts a sub-buffer in the place of `value`, if that is a view. */
static clcuda_status open_view(const clc_cl_queue *queue, lane *l, clc_value *value) {
    const clc_cl_view *view = view_in(value);
    if (!view)
        return CLCUDA_OK;
    const cl_uint shift = shift_of(queue, view);
    const cl_buffer_region region = {view->region.origin - shift, view->region.size + shift};
    cl_int code = CL_SUCCESS;
    cl_mem *part = &l->parts[l->part_count];
    *part = clc_cl.CreateSubBuffer(view->parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    CLC_TRY(clc_cl_check(code, "clCreateSubBuffer"));
    l->part_count++;
    value->data = part;
    return CLCUDA_OK;
}

static clcuda_status set_argument(const clc_cl_queue *queue, lane *l, cl_uint index,
                                  clcuda_parameter_kind kind, clc_value value) {
    cl_sampler sampler = NULL;
    if (kind == CLCUDA_PARAMETER_SAMPLER) {
        CLC_TRY(clc_cl_sampler(queue->context, *(const unsigned char *)value.data, &sampler));
        value = (clc_value){&sampler, sizeof sampler};
    } else if (clc_is_image_parameter(kind)) {
        value.bytes = sizeof(cl_mem); /* its first member */
    } else if (kind == CLCUDA_PARAMETER_BUFFER) {
        CLC_TRY(open_view(queue, l, &value));
    }
    return CLC_CL(SetKernelArg, l->kernel, index, value.bytes, value.data);
}

/* A kernel keeps its arguments, so a number that stays the same needs no call. Not so a buffer:
 * its handle may be a new one's by now. */
static clcuda_status set_number(lane *l, cl_uint index, const clc_value *value) {
    uint64_t bits = 0;
    if (value->bytes == sizeof(uint32_t)) /* a copy of a known size is no call */
        memcpy(&bits, value->data, sizeof(uint32_t));
    else
        memcpy(&bits, value->data, value->bytes);
    scalar *last = &l->scalars[index];
    if (last->is_known && last->bits == bits)
        return CLCUDA_OK;
    const clcuda_status status = CLC_CL(SetKernelArg, l->kernel, index, value->bytes, value->data);
    *last = (scalar){bits, !status};
    return status;
}

static bool is_number(const clcuda_parameter *parameter) {
    return (parameter->kind == CLCUDA_PARAMETER_INTEGER ||
            parameter->kind == CLCUDA_PARAMETER_FLOATING) &&
           parameter->bytes - 1 < sizeof(uint64_t);
}

static clcuda_status set_shifts(const clc_cl_queue *queue, const lane *l,
                                const clcuda_signature *signature, const clc_launch *launch) {
    cl_uint index = (cl_uint)launch->value_count;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i].kind != CLCUDA_PARAMETER_BUFFER)
            continue;
        const cl_uint shift = shift_of(queue, view_in(&launch->values[i]));
        CLC_TRY(CLC_CL(SetKernelArg, l->kernel, index++, sizeof shift, &shift));
    }
    return CLCUDA_OK;
}

static clcuda_status set_and_enqueue(const kernel_set *set, lane *l, const clc_cl_queue *queue,
                                     const clc_launch *launch, cl_event *event) {
    if (!l->kernel)
        CLC_TRY(open_lane(set, l));
    if (l->known_changes != atomic_load(&queue->context->reachable.changes))
        CLC_TRY(clc_cl_tell_reachable(queue->context, l->kernel, &l->known_changes));
    const clcuda_signature *signature = &set->info->signature;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const clc_value *value = &launch->values[i];
        const clcuda_status status =
            is_number(&signature->parameters[i]) && !set->is_shared
                ? set_number(l, (cl_uint)i, value)
                : set_argument(queue, l, (cl_uint)i, signature->parameters[i].kind, *value);
        if (status)
            return CLC_FAIL_NATIVE(status, clc_pending_fault()->native_code,
                                   "kernel '%s', parameter %zu '%s' of type %s: for %zu bytes, %s",
                                   signature->name, i, signature->parameters[i].name,
                                   signature->parameters[i].type, value->bytes,
                                   clc_pending_fault()->message);
    }
    const size_t after_samplers = signature->parameter_count + set->info->sampler_count;
    for (size_t i = signature->parameter_count; i < after_samplers; i++)
        CLC_TRY(set_argument(queue, l, (cl_uint)i, CLCUDA_PARAMETER_SAMPLER, launch->values[i]));
    for (size_t i = after_samplers; i < launch->value_count; i++)
        CLC_TRY(CLC_CL(SetKernelArg, l->kernel, (cl_uint)i, launch->values[i].bytes,
                       launch->values[i].data));
    if (set->info->takes_shifts)
        CLC_TRY(set_shifts(queue, l, signature, launch));
    const size_t *local = launch->local;
    const bool shifted = launch->offset[0] | launch->offset[1] | launch->offset[2];
    const clcuda_status status =
        CLC_CL(EnqueueNDRangeKernel, queue->queue, l->kernel, launch->dimensions,
               shifted ? launch->offset : NULL, launch->global, local, 0, NULL, event);
    if (!status)
        return CLCUDA_OK;
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(
        fault->native_code == CL_OUT_OF_RESOURCES ? CLCUDA_ERROR_INVALID_RANGE : status,
        fault->native_code, "kernel '%s' does not launch in groups of %zu x %zu x %zu: %s",
        signature->name, local[0], local[1], local[2], fault->message);
}

clcuda_status clc_cl_launch(const clc_cl_queue *queue, const clc_launch *launch, cl_event *event) {
    kernel_set *set = launch->kernel;
    lane *l = &set->lanes[queue->lane];
    clc_lock(&l->lock);
    const clcuda_status status = set_and_enqueue(set, l, queue, launch, event);
    while (l->part_count)
        clc_cl.ReleaseMemObject(l->parts[--l->part_count]);
    clc_unlock(&l->lock);
    return status;
}
