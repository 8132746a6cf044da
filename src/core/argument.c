#include "core/image.h"
#include "core/launch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* MSVC has no such macro, and no big-endian target. */
#if defined __BYTE_ORDER__ && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "scalar arguments are read from the low bytes of a 64-bit value"
#endif

clcuda_arg clcuda_arg_local(size_t bytes) {
    return (clcuda_arg){CLCUDA_ARG_LOCAL, 0, {.bits = bytes}};
}

clcuda_arg clcuda_arg_bytes(const void *data, size_t bytes) {
    /* No parameter is that large, so the saturated size fails the check that the true one would. */
    const uint32_t size = bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX;
    return (clcuda_arg){CLCUDA_ARG_BYTES, size, {.pointer = data}};
}

clcuda_arg clcuda_arg_null(void) {
    return (clcuda_arg){CLCUDA_ARG_NULL, 0, {0}};
}

typedef struct {
    char text[64];
} phrase;

static phrase describe_argument(const clcuda_arg *arg) {
    static const char *const integers[] = {"char", "short", "", "int", "", "", "", "long"};
    phrase p = {"unset or not made by clcuda"};
    const bool scalar_size = arg->bytes - 1 < CLC_COUNT(integers) && *integers[arg->bytes - 1];
    if ((arg->kind == CLCUDA_ARG_SIGNED || arg->kind == CLCUDA_ARG_UNSIGNED) && scalar_size)
        (void)snprintf(
            p.text, sizeof p.text, "%s%s%s (%u bytes)",
            arg->kind == CLCUDA_ARG_UNSIGNED ? "unsigned " : "", integers[arg->bytes - 1],
            arg->kind == CLCUDA_ARG_UNSIGNED && arg->bytes == sizeof(size_t) ? " or size_t" : "",
            arg->bytes);
    else if (arg->kind == CLCUDA_ARG_FLOATING && scalar_size)
        (void)snprintf(p.text, sizeof p.text, "%s (%u bytes)",
                       arg->bytes == sizeof(double) ? "double" : "float", arg->bytes);
    else if (arg->kind == CLCUDA_ARG_BYTES)
        (void)snprintf(p.text, sizeof p.text, "a value of %u bytes", arg->bytes);
    else if (arg->kind == CLCUDA_ARG_BUFFER)
        p = (phrase){"a buffer"};
    else if (arg->kind == CLCUDA_ARG_LOCAL)
        p = (phrase){"local memory"};
    else if (arg->kind == CLCUDA_ARG_NULL)
        p = (phrase){"a null pointer"};
    else if (arg->kind == CLCUDA_ARG_IMAGE)
        p = (phrase){"an image"};
    else if (arg->kind == CLCUDA_ARG_TEXTURE)
        p = (phrase){"a texture object"};
    else if (arg->kind == CLCUDA_ARG_SURFACE)
        p = (phrase){"a surface object"};
    else if (arg->kind == CLCUDA_ARG_SAMPLER)
        p = (phrase){"a sampler"};
    return p;
}

static phrase describe_parameter(const clcuda_parameter *parameter) {
    static const char *const kinds[] = {
        [CLCUDA_PARAMETER_UNKNOWN] = "a value",
        [CLCUDA_PARAMETER_BUFFER] = "a buffer",
        [CLCUDA_PARAMETER_LOCAL] = "clcuda_arg_local",
        [CLCUDA_PARAMETER_INTEGER] = "an integer",
        [CLCUDA_PARAMETER_FLOATING] = "a floating-point number",
        [CLCUDA_PARAMETER_AGGREGATE] = "clcuda_arg_bytes",
        [CLCUDA_PARAMETER_IMAGE_1D] = "a 1D image",
        [CLCUDA_PARAMETER_IMAGE_1D_BUFFER] = "an image on a buffer",
        [CLCUDA_PARAMETER_IMAGE_1D_ARRAY] = "a 1D image array",
        [CLCUDA_PARAMETER_IMAGE_2D] = "a 2D image",
        [CLCUDA_PARAMETER_IMAGE_2D_ARRAY] = "a 2D image array",
        [CLCUDA_PARAMETER_IMAGE_3D] = "a 3D image",
        [CLCUDA_PARAMETER_SAMPLER] = "clcuda_arg_sampler",
        [CLCUDA_PARAMETER_BUFFER_OR_VALUE] = "a buffer, or a value",
    };
    phrase p;
    (void)snprintf(p.text, sizeof p.text, parameter->bytes ? "%s of %u bytes" : "%s",
                   kinds[parameter->kind], parameter->bytes);
    return p;
}

/* Puts the kernel and the parameter in front of the pending fault. */
static clcuda_status blame(const clcuda_kernel *kernel, size_t index, clcuda_status status) {
    const clcuda_signature *signature = &kernel->info->signature;
    const clcuda_parameter *parameter = &signature->parameters[index];
    clc_fault *fault = clc_pending_fault();
    const bool follows_earlier = fault->follows_earlier;
    clc_describe_fault(fault->native_code, "kernel '%s', parameter %zu '%s' of type %s: %s",
                       signature->name, index, parameter->name, parameter->type, fault->message);
    fault->follows_earlier = follows_earlier;
    return status;
}

static clcuda_status check_buffer(const clcuda_context *context, const clcuda_parameter *parameter,
                                  const clcuda_buffer *buffer) {
    if (!buffer)
        return CLC_FAIL_FOLLOW_ON(CLCUDA_ERROR_INVALID_HANDLE,
                                  "the buffer is NULL; for a null pointer pass clcuda_arg_null()");
    if (buffer->context != context)
        return clc_wrong_context(buffer->context, "buffer", context);
    const uint32_t alignment =
        parameter->alignment ? parameter->alignment : clc_info(context)->buffer_alignment;
    if (!buffer->aligned && buffer->offset % alignment)
        return CLC_FAIL(
            CLCUDA_ERROR_INVALID_ARGUMENT,
            "the view starts at offset %zu, which is not a multiple of %s of %u bytes%s",
            buffer->offset,
            parameter->alignment ? "the type's alignment" : "the device's buffer alignment",
            alignment, parameter->alignment ? "" : ", and the type's is not known");
    if (parameter->is_const && (buffer->flags & CLCUDA_BUFFER_WRITE_ONLY))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT,
                        "the kernel only reads it, but the buffer is write-only");
    return CLCUDA_OK;
}

static bool takes_buffer(const clcuda_parameter *parameter) {
    return parameter->kind == CLCUDA_PARAMETER_BUFFER ||
           parameter->kind == CLCUDA_PARAMETER_BUFFER_OR_VALUE;
}

static bool takes_value(const clcuda_parameter *parameter, const clcuda_arg *arg) {
    const bool unknown = parameter->kind == CLCUDA_PARAMETER_UNKNOWN ||
                         parameter->kind == CLCUDA_PARAMETER_BUFFER_OR_VALUE;
    if (!arg->bytes || (parameter->bytes && parameter->bytes != arg->bytes))
        return false;
    if (arg->kind == CLCUDA_ARG_BYTES)
        return unknown || parameter->kind == CLCUDA_PARAMETER_INTEGER ||
               parameter->kind == CLCUDA_PARAMETER_FLOATING ||
               parameter->kind == CLCUDA_PARAMETER_AGGREGATE;
    const clcuda_parameter_kind given =
        arg->kind == CLCUDA_ARG_FLOATING ? CLCUDA_PARAMETER_FLOATING : CLCUDA_PARAMETER_INTEGER;
    return arg->bytes <= sizeof arg->value.bits && (unknown || parameter->kind == given);
}

static clcuda_status resolve(const clcuda_kernel *kernel, const clcuda_parameter *parameter,
                             const clcuda_arg *arg, clc_value *value) {
    const clcuda_context *context = kernel->program->context;
    static const clc_memory null_pointer = 0;
    switch (arg->kind) {
    case CLCUDA_ARG_SIGNED:
    case CLCUDA_ARG_UNSIGNED:
    case CLCUDA_ARG_FLOATING:
        if (!takes_value(parameter, arg))
            break;
        *value = (clc_value){&arg->value.bits, arg->bytes};
        return CLCUDA_OK;
    case CLCUDA_ARG_BYTES:
        if (!takes_value(parameter, arg))
            break;
        *value = (clc_value){arg->value.pointer, arg->bytes};
        return clc_require_pointer(arg->value.pointer, "the pointer to its bytes");
    case CLCUDA_ARG_BUFFER: {
        const clcuda_buffer *buffer = arg->value.pointer;
        if (!takes_buffer(parameter))
            break;
        CLC_TRY(check_buffer(context, parameter, buffer));
        *value = (clc_value){&buffer->argument, sizeof buffer->argument};
        return CLCUDA_OK;
    }
    case CLCUDA_ARG_NULL:
        if (!takes_buffer(parameter))
            break;
        *value = (clc_value){&null_pointer, sizeof null_pointer};
        return CLCUDA_OK;
    case CLCUDA_ARG_LOCAL:
        if (parameter->kind != CLCUDA_PARAMETER_LOCAL)
            break;
        /* OpenCL refuses a size of zero. */
        *value = (clc_value){NULL, arg->value.bits ? arg->value.bits : 1};
        return CLCUDA_OK;
    case CLCUDA_ARG_IMAGE:
        if (clc_is_image_parameter(parameter->kind) && !kernel->info->is_cuda_c)
            return clc_resolve_image(kernel, parameter, clc_argument_image(arg), value);
        if (!clc_may_be_texture_object(kernel, parameter))
            break;
        return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT,
                        "the argument is an image, which a C++ kernel takes only through "
                        "clcuda_arg_texture or clcuda_arg_surface");
    case CLCUDA_ARG_TEXTURE:
    case CLCUDA_ARG_SURFACE:
        if (arg->kind == CLCUDA_ARG_TEXTURE && clc_has_textures_as_images(kernel)) {
            if (!clc_may_be_texture_object(kernel, parameter))
                break;
            return clc_resolve_texture_as_image(kernel, parameter, arg, value);
        }
        CLC_TRY(clc_require_feature(context, CLCUDA_FEATURE_TEXTURE_OBJECTS,
                                    describe_argument(arg).text));
        if (!clc_may_be_texture_object(kernel, parameter))
            break;
        return clc_resolve_texture_object(context, arg, value);
    case CLCUDA_ARG_SAMPLER:
        if (parameter->kind != CLCUDA_PARAMETER_SAMPLER)
            break;
        *value = (clc_value){&arg->value.bits, sizeof(uint32_t)};
        return clc_check_sampler((unsigned)arg->value.bits);
    default: break;
    }
    return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT, "it takes %s, but the argument is %s",
                    describe_parameter(parameter).text, describe_argument(arg).text);
}

clcuda_status clc_resolve_argument(const clcuda_kernel *kernel, size_t index, const clcuda_arg *arg,
                                   clc_value *value) {
    const clcuda_status status =
        resolve(kernel, &kernel->info->signature.parameters[index], arg, value);
    return status ? blame(kernel, index, status) : CLCUDA_OK;
}

clcuda_status clc_argument_keep(clcuda_arg *arg) {
    if (arg->kind == CLCUDA_ARG_BUFFER)
        clcuda_buffer_retain((clcuda_buffer *)arg->value.pointer);
    clcuda_image_retain(clc_argument_image(arg));
    if (arg->kind != CLCUDA_ARG_BYTES)
        return CLCUDA_OK;
    void *copy = malloc(arg->bytes);
    if (!copy)
        return CLC_NO_MEMORY();
    arg->value.pointer = memcpy(copy, arg->value.pointer, arg->bytes);
    return CLCUDA_OK;
}

void clc_argument_drop(const clcuda_arg *arg) {
    if (arg->kind == CLCUDA_ARG_BUFFER)
        clcuda_buffer_release((clcuda_buffer *)arg->value.pointer);
    else if (clc_argument_image(arg))
        clcuda_image_release(clc_argument_image(arg));
    else if (arg->kind == CLCUDA_ARG_BYTES)
        free((void *)arg->value.pointer);
}
