/* Making kernels, and what they say about themselves. */
#include "kernel.h"

static void dispose(void *handle) {
    cl_kernel kernel = handle;
    for (size_t i = 0; i < kernel->signature->parameter_count; i++)
        icd_argument_clear(&kernel->arguments[i]);
    for (cl_uint slot = 0; slot < ICD_MAX_DEVICES; slot++)
        clcuda_kernel_release(kernel->inner[slot]);
    kernel->program->kernel_count--;
    icd_drop(kernel->program);
}

/* It has none of the library's kernels yet. NULL: out of memory. */
static cl_kernel allocate(cl_program program, const clcuda_signature *signature) {
    cl_kernel kernel =
        icd_create(ICD_KERNEL, sizeof *kernel + signature->parameter_count * sizeof(icd_argument),
                   program->object.context, dispose);
    if (kernel) {
        kernel->program = icd_hold(program);
        kernel->signature = signature;
        program->kernel_count++;
    }
    return kernel;
}

static bool have_same_parameters(const clcuda_signature *one, const clcuda_signature *other) {
    if (one->parameter_count != other->parameter_count)
        return false;
    for (size_t i = 0; i < one->parameter_count; i++)
        if (one->parameters[i].kind != other->parameters[i].kind ||
            one->parameters[i].bytes != other->parameters[i].bytes)
            return false;
    return true;
}

/* Takes `inner` over. */
static cl_int add_device(cl_program program, cl_uint slot, clcuda_kernel *inner,
                         cl_kernel *kernel) {
    const clcuda_signature *signature = clcuda_kernel_signature(inner);
    if (!*kernel && (*kernel = allocate(program, signature)) == NULL) {
        clcuda_kernel_release(inner);
        return CL_OUT_OF_HOST_MEMORY;
    }
    (*kernel)->inner[slot] = inner;
    return have_same_parameters((*kernel)->signature, signature) ? CL_SUCCESS
                                                                 : CL_INVALID_KERNEL_DEFINITION;
}

/* The caller holds the program's lock. */
static cl_int create(cl_program program, const char *name, cl_kernel *kernel) {
    if (!icd_any_executable(program))
        return ICD_REFUSE(program->object.context, CL_INVALID_PROGRAM_EXECUTABLE,
                          "the program has not been built");
    for (cl_uint i = 0; i < program->slot_count; i++) {
        clcuda_program *executable = icd_executable(program, program->slots[i]);
        clcuda_kernel *inner = NULL;
        if (!executable)
            continue;
        const cl_int code =
            ICD_CALL(program->object.context, inner = clcuda_kernel_create(executable, name));
        ICD_TRY(*kernel && code == CL_INVALID_KERNEL_NAME ? CL_INVALID_KERNEL_DEFINITION : code);
        ICD_TRY(add_device(program, program->slots[i], inner, kernel));
    }
    return CL_SUCCESS;
}

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *errcode_ret) {
    cl_kernel kernel = NULL;
    cl_int code = icd_require(program, ICD_PROGRAM);
    if (!code) {
        icd_lock(program);
        code = create(program, name, &kernel);
        icd_unlock(program);
    }
    return icd_hand_over(kernel, code, errcode_ret);
}

/* The caller holds the program's lock. A kernel that differs between devices is left out. After a
 * failure the list is as it was. */
static cl_int create_all(cl_program program, cl_uint capacity, cl_kernel *list, cl_uint *count) {
    clcuda_program *executable = icd_any_executable(program);
    if (!executable)
        return CL_INVALID_PROGRAM_EXECUTABLE;
    const size_t most = clcuda_program_kernel_count(executable);
    cl_kernel *kernels = calloc(most + 1, sizeof(cl_kernel));
    if (!kernels)
        return CL_OUT_OF_HOST_MEMORY;
    cl_uint made = 0;
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < most && !code; i++) {
        cl_kernel kernel = NULL;
        code = create(program, clcuda_program_kernel_signature(executable, i)->name, &kernel);
        kernels[made] = icd_hand_over(kernel, code, NULL);
        made += !code;
        code = code == CL_INVALID_KERNEL_DEFINITION ? CL_SUCCESS : code;
    }
    if (!code && list && capacity < made)
        code = CL_INVALID_VALUE;
    for (cl_uint i = 0; i < made; i++) {
        if (!code && list)
            list[i] = kernels[i];
        else
            icd_drop(kernels[i]);
    }
    if (!code && count)
        *count = made;
    free(kernels);
    return code;
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint capacity, cl_kernel *list,
                                cl_uint *count) {
    ICD_TRY(icd_require(program, ICD_PROGRAM));
    icd_lock(program);
    const cl_int code = create_all(program, capacity, list, count);
    icd_unlock(program);
    return code;
}

static cl_int copy(cl_kernel original, cl_kernel *result) {
    ICD_TRY(icd_require(original, ICD_KERNEL));
    cl_kernel kernel = *result = allocate(original->program, original->signature);
    if (!kernel)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint slot = 0; slot < ICD_MAX_DEVICES; slot++)
        kernel->inner[slot] = clcuda_kernel_retain(original->inner[slot]);
    for (size_t i = 0; i < original->signature->parameter_count; i++)
        ICD_TRY(icd_argument_copy(&original->arguments[i], &kernel->arguments[i]));
    return CL_SUCCESS;
}

cl_kernel clCloneKernel(cl_kernel original, cl_int *errcode_ret) {
    cl_kernel kernel = NULL;
    const cl_int code = copy(original, &kernel);
    return icd_hand_over(kernel, code, errcode_ret);
}

cl_int clRetainKernel(cl_kernel kernel) {
    return icd_retain(kernel, ICD_KERNEL);
}

cl_int clReleaseKernel(cl_kernel kernel) {
    return icd_release(kernel, ICD_KERNEL);
}

/* ---- Queries ---- */

cl_int icd_find_declaration(cl_kernel kernel, const clcuda_declaration **declaration) {
    clcuda_kernel *const *inner = kernel->inner;
    while (!*inner)
        inner++;
    return ICD_CALL(kernel->object.context, *declaration = clcuda_kernel_declaration(*inner));
}

static cl_int reply_attributes(icd_reply reply, cl_kernel kernel) {
    const clcuda_declaration *declaration = NULL;
    if (!kernel->program->source && !kernel->program->is_linked)
        return icd_reply_text(reply, "");
    ICD_TRY(icd_find_declaration(kernel, &declaration));
    return icd_reply_text(reply, declaration->attributes);
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value,
                       size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(kernel, ICD_KERNEL));
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return icd_reply_text(reply, kernel->signature->name);
    case CL_KERNEL_NUM_ARGS:
        return ICD_REPLY(reply, cl_uint, (cl_uint)kernel->signature->parameter_count);
    case CL_KERNEL_REFERENCE_COUNT: return ICD_REPLY(reply, cl_uint, kernel->object.references);
    case CL_KERNEL_CONTEXT: return ICD_REPLY(reply, cl_context, kernel->object.context);
    case CL_KERNEL_PROGRAM: return ICD_REPLY(reply, cl_program, kernel->program);
    case CL_KERNEL_ATTRIBUTES: return reply_attributes(reply, kernel);
    default: return CL_INVALID_VALUE;
    }
}

/* No device stands for the kernel's only one. */
static cl_int find_slot(cl_kernel kernel, cl_device_id device, cl_uint *slot) {
    ICD_TRY(icd_require(kernel, ICD_KERNEL));
    cl_context context = kernel->object.context;
    cl_uint matches = 0;
    for (cl_uint i = 0; i < context->device_count; i++) {
        if (kernel->inner[i] && (!device || context->devices[i] == device)) {
            *slot = i;
            matches++;
        }
    }
    return matches == 1 ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info name, size_t capacity, void *value,
                                size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    cl_uint slot = 0;
    ICD_TRY(find_slot(kernel, device, &slot));
    cl_context context = kernel->object.context;
    clcuda_kernel *inner = kernel->inner[slot];
    const size_t *required = clcuda_kernel_signature(inner)->required_local;
    cl_ulong private_bytes = 0;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ICD_REPLY(reply, size_t, clcuda_kernel_max_group_size(inner));
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE:
        return icd_reply_bytes(reply, required, sizeof kernel->signature->required_local);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ICD_REPLY(reply, cl_ulong, icd_local_memory(kernel, slot));
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ICD_REPLY(reply, size_t, icd_group_multiple(context->devices[slot]));
    case CL_KERNEL_PRIVATE_MEM_SIZE:
        ICD_TRY(ICD_CALL(context, private_bytes = clcuda_kernel_get_info(inner)->private_memory));
        return ICD_REPLY(reply, cl_ulong, private_bytes);
    default: return CL_INVALID_VALUE;
    }
}

static bool is_range(const void *input, size_t bytes) {
    return input && bytes && bytes <= 3 * sizeof(size_t) && bytes % sizeof(size_t) == 0;
}

static size_t items_in(const size_t *local, size_t bytes) {
    size_t items = 1;
    for (size_t d = 0; d < bytes / sizeof *local; d++)
        items *= local[d];
    return items;
}

/* A group is cut into sub-groups of the device's size, and the last has the remainder. */
cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_bytes, const void *input, size_t capacity, void *value,
                               size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    cl_uint slot = 0;
    ICD_TRY(find_slot(kernel, device, &slot));
    device = kernel->object.context->devices[slot];
    if (!icd_has_sub_groups(device))
        return CL_INVALID_OPERATION;
    const size_t lanes = device->info->sub_group_size;
    const size_t most = clcuda_kernel_max_group_size(kernel->inner[slot]);
    const bool has_range = is_range(input, input_bytes);
    size_t local[3] = {0};
    switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
        return has_range ? ICD_REPLY(reply, size_t, lanes) : CL_INVALID_VALUE;
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return has_range
                   ? ICD_REPLY(reply, size_t, (items_in(input, input_bytes) + lanes - 1) / lanes)
                   : CL_INVALID_VALUE;
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        if (!has_range || input_bytes != sizeof(size_t) || (value && !is_range(value, capacity)))
            return CL_INVALID_VALUE;
        if (*(const size_t *)input && *(const size_t *)input <= most / lanes) {
            local[0] = *(const size_t *)input * lanes;
            local[1] = local[2] = 1;
        }
        return icd_reply_bytes(reply, local, value ? capacity : sizeof local);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS: return ICD_REPLY(reply, size_t, (most + lanes - 1) / lanes);
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return ICD_REPLY(reply, size_t, 0);
    default: return CL_INVALID_VALUE;
    }
}
