#include "opencl/opencl.h"

clcuda_status clc_cl_image_create(const clc_cl_context *context, cl_mem_flags access,
                                  const clcuda_image_info *image, cl_mem buffer, cl_mem *memory) {
    const cl_image_format format = {image->order, image->type};
    static const cl_mem_object_type types[][2] = {
        {CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE1D_ARRAY},
        {CL_MEM_OBJECT_IMAGE2D, CL_MEM_OBJECT_IMAGE2D_ARRAY},
        {CL_MEM_OBJECT_IMAGE3D}};
    const cl_image_desc description = {
        .image_type =
            buffer ? CL_MEM_OBJECT_IMAGE1D_BUFFER : types[image->dimensions - 1][image->is_array],
        .image_width = image->size[0],
        .image_height = image->dimensions > 1 ? image->size[1] : 0,
        .image_depth = image->dimensions > 2 ? image->size[2] : 1,
        .image_array_size = image->is_array ? image->size[image->dimensions] : 0,
        .buffer = buffer,
    };
    cl_int code = CL_SUCCESS;
    *memory = clc_cl.CreateImage(context->context, access, &format, &description, NULL, &code);
    /* The last is PoCL's way of saying so. */
    if (code == CL_IMAGE_FORMAT_NOT_SUPPORTED || code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR ||
        code == CL_INVALID_OPERATION)
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_UNSUPPORTED, code,
                               "'%s' has no images of channel order 0x%x with channel type 0x%x; "
                               "every device has CLCUDA_CHANNELS_RGBA",
                               context->spec->info.name, (unsigned)image->order,
                               (unsigned)image->type);
    return clc_cl_check(code, "clCreateImage");
}

clcuda_status clc_cl_sampler(clc_cl_context *context, unsigned flags, cl_sampler *sampler) {
    const cl_addressing_mode mode = flags & CLCUDA_SAMPLER_CLAMP_TO_EDGE ? CL_ADDRESS_CLAMP_TO_EDGE
                                    : flags & CLCUDA_SAMPLER_CLAMP       ? CL_ADDRESS_CLAMP
                                    : flags & CLCUDA_SAMPLER_REPEAT      ? CL_ADDRESS_REPEAT
                                    : flags & CLCUDA_SAMPLER_MIRRORED_REPEAT
                                        ? CL_ADDRESS_MIRRORED_REPEAT
                                        : CL_ADDRESS_NONE;
    const cl_filter_mode filter =
        flags & CLCUDA_SAMPLER_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST;
    cl_int code = CL_SUCCESS;
    clc_lock(&context->lock);
    if (!context->samplers[flags])
        context->samplers[flags] = clc_cl.CreateSampler(
            context->context, flags & CLCUDA_SAMPLER_NORMALIZED, mode, filter, &code);
    *sampler = context->samplers[flags];
    clc_unlock(&context->lock);
    return clc_cl_check(code, "clCreateSampler");
}
