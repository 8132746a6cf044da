/* Kernels' parameters and arguments. OpenCL passes bytes, so the signature says what they are. */
#include "kernel.h"
#include "memory_object.h"
#include "sampler.h"

/* How the library's name for a parameter's type may start. */
static const char read_write[] = "read_write ";
static const char constant[] = "__constant ";

/* 0 for a parameter that takes none. */
static cl_mem_object_type memory_type_of(const clcuda_parameter *parameter) {
    switch (parameter->kind) {
    case CLCUDA_PARAMETER_BUFFER: return CL_MEM_OBJECT_BUFFER;
    case CLCUDA_PARAMETER_IMAGE_1D: return CL_MEM_OBJECT_IMAGE1D;
    case CLCUDA_PARAMETER_IMAGE_1D_BUFFER: return CL_MEM_OBJECT_IMAGE1D_BUFFER;
    case CLCUDA_PARAMETER_IMAGE_1D_ARRAY: return CL_MEM_OBJECT_IMAGE1D_ARRAY;
    case CLCUDA_PARAMETER_IMAGE_2D: return CL_MEM_OBJECT_IMAGE2D;
    case CLCUDA_PARAMETER_IMAGE_2D_ARRAY: return CL_MEM_OBJECT_IMAGE2D_ARRAY;
    case CLCUDA_PARAMETER_IMAGE_3D: return CL_MEM_OBJECT_IMAGE3D;
    default: return 0;
    }
}

static cl_kernel_arg_access_qualifier access_of(const clcuda_parameter *parameter) {
    if (!icd_is_image_type(memory_type_of(parameter)))
        return CL_KERNEL_ARG_ACCESS_NONE;
    if (icd_starts_with(parameter->type, read_write))
        return CL_KERNEL_ARG_ACCESS_READ_WRITE;
    return parameter->is_const ? CL_KERNEL_ARG_ACCESS_READ_ONLY : CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
}

void icd_argument_clear(icd_argument *argument) {
    free(argument->bytes);
    *argument = (icd_argument){0};
}

static cl_int copy_bytes(const void *value, size_t bytes, icd_argument *result) {
    result->bytes = malloc(bytes);
    if (!result->bytes)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(result->bytes, value, bytes);
    result->value = clcuda_arg_bytes(result->bytes, bytes);
    return CL_SUCCESS;
}

cl_int icd_argument_copy(const icd_argument *from, icd_argument *to) {
    if (from->bytes)
        return copy_bytes(from->bytes, from->value.bytes, to);
    *to = *from;
    return CL_SUCCESS;
}

cl_ulong icd_local_memory(cl_kernel kernel, cl_uint slot) {
    cl_ulong bytes = clcuda_kernel_local_memory(kernel->inner[slot]);
    for (size_t i = 0; i < kernel->signature->parameter_count; i++) {
        const clcuda_arg *arg = &kernel->arguments[i].value;
        if (arg->kind == CLCUDA_ARG_LOCAL && __builtin_add_overflow(bytes, arg->value.bits, &bytes))
            return CL_ULONG_MAX;
    }
    return bytes;
}

static cl_int take_memory(cl_context context, const clcuda_parameter *parameter, size_t bytes,
                          const void *value, icd_argument *result) {
    const cl_mem_object_type type = memory_type_of(parameter);
    if (bytes != sizeof(cl_mem))
        return CL_INVALID_ARG_SIZE;
    if (value)
        memcpy(&result->memory, value, sizeof(cl_mem));
    cl_mem memory = result->memory;
    if (!memory && type == CL_MEM_OBJECT_BUFFER) {
        result->value = clcuda_arg_null();
        return CL_SUCCESS;
    }
    if (!value)
        return CL_INVALID_ARG_VALUE;
    if (icd_require(memory, ICD_MEMORY) || memory->object.context != context ||
        memory->type != type)
        return CL_INVALID_MEM_OBJECT;
    const cl_kernel_arg_access_qualifier access = access_of(parameter);
    if ((access == CL_KERNEL_ARG_ACCESS_READ_ONLY && (memory->flags & CL_MEM_WRITE_ONLY)) ||
        (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY && (memory->flags & CL_MEM_READ_ONLY)))
        return CL_INVALID_ARG_VALUE;
    return CL_SUCCESS;
}

static cl_int take_sampler(size_t bytes, const void *value, icd_argument *result) {
    cl_sampler sampler = NULL;
    if (bytes != sizeof(cl_sampler))
        return CL_INVALID_ARG_SIZE;
    if (value)
        memcpy(&sampler, value, sizeof(cl_sampler));
    ICD_TRY(icd_require(sampler, ICD_SAMPLER));
    result->value = icd_sampler_argument(sampler);
    return CL_SUCCESS;
}

static cl_int take_value(const clcuda_parameter *parameter, size_t bytes, const void *value,
                         icd_argument *result) {
    if (!value)
        return CL_INVALID_ARG_VALUE;
    if (!bytes || bytes > UINT32_MAX || (parameter->bytes && bytes != parameter->bytes))
        return CL_INVALID_ARG_SIZE;
    const bool is_floating = parameter->kind == CLCUDA_PARAMETER_FLOATING;
    if ((!is_floating && parameter->kind != CLCUDA_PARAMETER_INTEGER) || bytes > sizeof(uint64_t))
        return copy_bytes(value, bytes, result);
    result->value.kind = is_floating ? CLCUDA_ARG_FLOATING : CLCUDA_ARG_UNSIGNED;
    result->value.bytes = (uint32_t)bytes;
    memcpy(&result->value.value.bits, value, bytes);
    return CL_SUCCESS;
}

static cl_int take(cl_context context, const clcuda_parameter *parameter, size_t bytes,
                   const void *value, icd_argument *result) {
    if (memory_type_of(parameter))
        return take_memory(context, parameter, bytes, value, result);
    if (parameter->kind == CLCUDA_PARAMETER_SAMPLER)
        return take_sampler(bytes, value, result);
    if (parameter->kind != CLCUDA_PARAMETER_LOCAL)
        return take_value(parameter, bytes, value, result);
    result->value = clcuda_arg_local(bytes);
    return value ? CL_INVALID_ARG_VALUE : bytes ? CL_SUCCESS : CL_INVALID_ARG_SIZE;
}

static cl_int require_parameter(cl_kernel kernel, cl_uint index) {
    ICD_TRY(icd_require(kernel, ICD_KERNEL));
    if (index >= kernel->signature->parameter_count)
        return ICD_REFUSE(kernel->object.context, CL_INVALID_ARG_INDEX,
                          "kernel %s has no parameter %u", kernel->signature->text, index);
    return CL_SUCCESS;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    ICD_TRY(require_parameter(kernel, index));
    cl_context context = kernel->object.context;
    const clcuda_parameter *parameter = &kernel->signature->parameters[index];
    icd_argument taken = {0};
    const cl_int code = take(context, parameter, bytes, value, &taken);
    if (code == CL_INVALID_MEM_OBJECT)
        return ICD_REFUSE(context, code,
                          "kernel '%s', parameter %u '%s' of type %s: the argument is no memory "
                          "object of that kind in this context",
                          kernel->signature->name, index, parameter->name, parameter->type);
    if (code)
        return ICD_REFUSE(context, code,
                          "kernel '%s', parameter %u '%s' of type %s: it does not take this %s of "
                          "%zu bytes",
                          kernel->signature->name, index, parameter->name, parameter->type,
                          value ? "argument" : "null argument", bytes);
    icd_argument_clear(&kernel->arguments[index]);
    kernel->arguments[index] = taken;
    return CL_SUCCESS;
}

/* ---- Queries ---- */

static cl_kernel_arg_address_qualifier space_of(const clcuda_parameter *parameter) {
    if (parameter->kind == CLCUDA_PARAMETER_LOCAL)
        return CL_KERNEL_ARG_ADDRESS_LOCAL;
    if (icd_starts_with(parameter->type, constant))
        return CL_KERNEL_ARG_ADDRESS_CONSTANT;
    return memory_type_of(parameter) ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE;
}

static cl_int reply_about_type(icd_reply reply, cl_kernel kernel, cl_uint index,
                               cl_kernel_arg_info name) {
    const clcuda_declaration *declaration = NULL;
    if (icd_find_declaration(kernel, &declaration))
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const clcuda_declared_parameter *declared = &declaration->parameters[index];
    if (name == CL_KERNEL_ARG_TYPE_NAME)
        return icd_reply_text(reply, declared->type_name);
    const clcuda_parameter *parameter = &kernel->signature->parameters[index];
    const bool is_const = parameter->is_const && access_of(parameter) == CL_KERNEL_ARG_ACCESS_NONE;
    return ICD_REPLY(reply, cl_kernel_arg_type_qualifier,
                     (is_const ? CL_KERNEL_ARG_TYPE_CONST : 0U) |
                         (declared->is_volatile ? CL_KERNEL_ARG_TYPE_VOLATILE : 0U) |
                         (declared->is_restrict ? CL_KERNEL_ARG_TYPE_RESTRICT : 0U));
}

/* The library always knows, but the specification says when to tell. */
static bool describes_parameters(cl_program program) {
    bool was_asked = false;
    icd_lock(program);
    for (cl_uint i = 0; i < program->slot_count; i++) {
        const char *options = program->builds[program->slots[i]].options;
        was_asked |= options && strstr(options, "-cl-kernel-arg-info");
    }
    icd_unlock(program);
    return program->is_linked || (program->source && was_asked);
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t capacity,
                          void *value, size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(require_parameter(kernel, index));
    if (!describes_parameters(kernel->program))
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    const clcuda_parameter *parameter = &kernel->signature->parameters[index];
    switch (name) {
    case CL_KERNEL_ARG_NAME: return icd_reply_text(reply, parameter->name);
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ICD_REPLY(reply, cl_kernel_arg_address_qualifier, space_of(parameter));
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
        return ICD_REPLY(reply, cl_kernel_arg_access_qualifier, access_of(parameter));
    case CL_KERNEL_ARG_TYPE_NAME:
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return reply_about_type(reply, kernel, index, name);
    default: return CL_INVALID_VALUE;
    }
}
