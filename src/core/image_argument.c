/* Images, samplers, textures and surfaces as the arguments of kernels. */
#include "core/image.h"

clcuda_arg clcuda_arg_sampler(unsigned flags) {
    return (clcuda_arg){CLCUDA_ARG_SAMPLER, 0, {.bits = flags}};
}

clcuda_arg clcuda_arg_texture(clcuda_image *image, unsigned sampler) {
    return (clcuda_arg){CLCUDA_ARG_TEXTURE, sampler, {.pointer = image}};
}

clcuda_arg clcuda_arg_surface(clcuda_image *image) {
    return (clcuda_arg){CLCUDA_ARG_SURFACE, 0, {.pointer = image}};
}

clcuda_status clc_check_sampler(unsigned flags) {
    const unsigned repeating = CLCUDA_SAMPLER_REPEAT | CLCUDA_SAMPLER_MIRRORED_REPEAT;
    const unsigned modes = CLCUDA_SAMPLER_CLAMP_TO_EDGE | CLCUDA_SAMPLER_CLAMP | repeating;
    CLC_TRY(clc_require_flags(flags, modes | CLCUDA_SAMPLER_NORMALIZED | CLCUDA_SAMPLER_LINEAR,
                              "sampler"));
    if ((flags & modes) & ((flags & modes) - 1))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the sampler has two ways to clamp or repeat");
    if ((flags & repeating) && !(flags & CLCUDA_SAMPLER_NORMALIZED))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "a sampler that repeats needs CLCUDA_SAMPLER_NORMALIZED");
    return CLCUDA_OK;
}

static clcuda_parameter_kind kind_of(const clcuda_image_info *image) {
    if (image->is_on_buffer)
        return CLCUDA_PARAMETER_IMAGE_1D_BUFFER;
    if (image->dimensions == 1)
        return image->is_array ? CLCUDA_PARAMETER_IMAGE_1D_ARRAY : CLCUDA_PARAMETER_IMAGE_1D;
    if (image->dimensions == 2)
        return image->is_array ? CLCUDA_PARAMETER_IMAGE_2D_ARRAY : CLCUDA_PARAMETER_IMAGE_2D;
    return CLCUDA_PARAMETER_IMAGE_3D;
}

static clcuda_status check_access(const clcuda_image_info *image, bool reads, bool writes) {
    if (reads && (image->flags & CLCUDA_BUFFER_WRITE_ONLY))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT,
                        "the kernel reads it, but the image is write-only");
    if (writes && (image->flags & CLCUDA_BUFFER_READ_ONLY))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT,
                        "the kernel writes it, but the image is read-only");
    return CLCUDA_OK;
}

clcuda_status clc_resolve_image(const clcuda_kernel *kernel, const clcuda_parameter *parameter,
                                clcuda_image *image, clc_value *value) {
    CLC_TRY(clc_require_image(image, "image", kernel->program->context));
    const clcuda_image_info *info = &image->native.info;
    if (kind_of(info) != parameter->kind)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT,
                        info->is_on_buffer ? "the image is %uD, on a buffer"
                        : info->is_array   ? "the image is a %uD array"
                                           : "the image is %uD",
                        info->dimensions);
    const bool reads =
        parameter->is_const || clc_starts_with(parameter->type, CLC_READ_WRITE_PREFIX);
    CLC_TRY(check_access(info, reads, !parameter->is_const));
    if (!kernel->info->takes_textures)
        CLC_TRY(clc_image_move_to_plain(image));
    *value = (clc_value){parameter->is_const ? &image->for_reading : &image->for_writing,
                         sizeof(clc_image_parameter)};
    return CLCUDA_OK;
}

/* CUDA's objects are integers, and HIP's are pointers to a struct. */
bool clc_may_be_texture_object(const clcuda_kernel *kernel, const clcuda_parameter *parameter) {
    const bool is_word =
        parameter->bytes == sizeof(uint64_t) && parameter->kind == CLCUDA_PARAMETER_INTEGER;
    if (clc_has_textures_as_images(kernel))
        return is_word || clc_is_image_parameter(parameter->kind);
    if (kernel->info->is_translated || !kernel->program->context->backend->image_texture)
        return false;
    if (parameter->kind == CLCUDA_PARAMETER_BUFFER)
        return clc_info(kernel->program->context)->vendor == CLCUDA_VENDOR_AMD;
    return is_word || parameter->kind == CLCUDA_PARAMETER_BUFFER_OR_VALUE;
}

static clcuda_status check_texture(const clcuda_image_info *image, unsigned sampler) {
    CLC_TRY(clc_check_sampler(sampler));
    if ((sampler & CLCUDA_SAMPLER_LINEAR) && clc_holds_integers(image))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_ARGUMENT,
                        "the sampler has CLCUDA_SAMPLER_LINEAR, but the image holds integers");
    return check_access(image, true, false);
}

clcuda_status clc_resolve_texture_as_image(const clcuda_kernel *kernel,
                                           const clcuda_parameter *parameter, const clcuda_arg *arg,
                                           clc_value *value) {
    static const uint64_t not_null = 1;
    clcuda_image *image = clc_argument_image(arg);
    CLC_TRY(clc_require_image(image, "image", kernel->program->context));
    const clcuda_image_info *info = &image->native.info;
    CLC_TRY(check_texture(info, arg->bytes));
    if (!clc_has_channels_in_order(info))
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "on OpenCL a texture's image must have the channels R, RG or RGBA");
    if (clc_is_image_parameter(parameter->kind))
        return clc_resolve_image(kernel, parameter, image, value);
    *value = (clc_value){&not_null, sizeof not_null}; /* the kernel never samples it */
    return CLCUDA_OK;
}

clcuda_status clc_resolve_texture_object(const clcuda_context *context, const clcuda_arg *arg,
                                         clc_value *value) {
    clcuda_image *image = clc_argument_image(arg);
    CLC_TRY(clc_require_image(image, "image", context));
    const clcuda_image_info *info = &image->native.info;
    const bool is_texture = arg->kind == CLCUDA_ARG_TEXTURE;
    CLC_TRY(is_texture ? check_texture(info, arg->bytes) : check_access(info, false, true));
    if (!clc_image_pin(image))
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "the image is not on the texture units: %s",
                        info->flags & CLCUDA_IMAGE_EXACT
                            ? "it has CLCUDA_IMAGE_EXACT"
                            : "its shape does not suit them, CLCUDA_TEXTURES is off, or "
                              "clcuda_image_native or a kernel from release 1.0.0 has moved it");
    const uint64_t *object = &image->for_writing.surface;
    if (is_texture)
        CLC_TRY(clc_watch(context,
                          context->backend->image_texture(context->native, image->native.memory,
                                                          arg->bytes, &object)));
    *value = (clc_value){object, sizeof *object};
    return CLCUDA_OK;
}
