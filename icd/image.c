/* Making images, and what they say about themselves. */
#include "memory_object.h"

/* `size` is as in a box. `buffer` is only for an image on one. */
static clcuda_image *create_inner(clcuda_context *context, cl_mem_object_type type,
                                  cl_image_format format, const size_t *size,
                                  clcuda_buffer *buffer) {
    const clcuda_channel_order order = (clcuda_channel_order)format.image_channel_order;
    const clcuda_channel_type channel = (clcuda_channel_type)format.image_channel_data_type;
    const unsigned flags = CLCUDA_BUFFER_READ_WRITE;
    switch (type) {
    case CL_MEM_OBJECT_IMAGE1D:
        return clcuda_image_create_1d(context, order, channel, size[0], flags);
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
        return clcuda_image_create_on_buffer(buffer, order, channel, size[0]);
    case CL_MEM_OBJECT_IMAGE1D_ARRAY:
        return clcuda_image_create_1d_array(context, order, channel, size[0], size[1], flags);
    case CL_MEM_OBJECT_IMAGE2D:
        return clcuda_image_create_2d(context, order, channel, size[0], size[1], flags);
    case CL_MEM_OBJECT_IMAGE2D_ARRAY:
        return clcuda_image_create_2d_array(context, order, channel, size[0], size[1], size[2],
                                            flags);
    default:
        return clcuda_image_create_3d(context, order, channel, size[0], size[1], size[2], flags);
    }
}

static void try_format(clcuda_context *context, cl_mem_object_type type, cl_image_format format) {
    static const size_t size[] = {2, 2, 2};
    clcuda_buffer *buffer = type == CL_MEM_OBJECT_IMAGE1D_BUFFER
                                ? clcuda_buffer_create(context, size[0] * ICD_MAX_PIXEL_BYTES, 0)
                                : NULL;
    clcuda_image_release(create_inner(context, type, format, size, buffer));
    clcuda_buffer_release(buffer);
}

/* An OpenCL driver underneath may lack some of the library's formats, and only trying tells. */
bool icd_has_format(cl_context context, cl_mem_object_type type, cl_image_format format) {
    for (cl_uint slot = 0; slot < context->device_count; slot++)
        if (ICD_CALL(NULL, try_format(context->inner[slot], type, format)))
            return false;
    return true;
}

cl_int icd_allocate_image(cl_mem image, cl_uint slot) {
    cl_context context = image->object.context;
    clcuda_buffer *buffer = image->parent ? image->parent->buffers[slot] : NULL;
    const cl_int code =
        ICD_CALL_AS(context, CL_INVALID_IMAGE_SIZE,
                    image->images[slot] = create_inner(context->inner[slot], image->type,
                                                       image->format, image->whole.size, buffer));
    /* The library has no status of its own for a format. */
    const bool may_be_format = (code == CL_INVALID_IMAGE_SIZE || code == CL_INVALID_OPERATION) &&
                               context->devices[slot]->info->max_image_2d[0];
    if (may_be_format && !icd_has_format(context, image->type, image->format))
        return CL_IMAGE_FORMAT_NOT_SUPPORTED;
    return code == CL_INVALID_VALUE ? CL_INVALID_IMAGE_DESCRIPTOR
                                    : code; /* past the buffer's end */
}

static clcuda_box extent_of(const cl_image_desc *shape) {
    const size_t width = shape->image_width;
    const size_t height = shape->image_height;
    const size_t layers = shape->image_array_size;
    switch (shape->image_type) {
    case CL_MEM_OBJECT_IMAGE1D_BUFFER:
    case CL_MEM_OBJECT_IMAGE1D: return (clcuda_box){.size = {width, 1, 1}};
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: return (clcuda_box){.size = {width, layers, 1}};
    case CL_MEM_OBJECT_IMAGE2D: return (clcuda_box){.size = {width, height, 1}};
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: return (clcuda_box){.size = {width, height, layers}};
    default: return (clcuda_box){.size = {width, height, shape->image_depth}};
    }
}

/* The library checks the device's own limits. */
static cl_int check_extent(cl_mem image) {
    for (int d = 0; d < 3 && !image->parent; d++) {
        const bool is_layers = (d == 1 && image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY) ||
                               (d == 2 && image->type == CL_MEM_OBJECT_IMAGE2D_ARRAY);
        const size_t most = is_layers                              ? ICD_MAX_IMAGE_LAYERS
                            : image->type == CL_MEM_OBJECT_IMAGE3D ? ICD_MAX_IMAGE_3D_SIDE
                                                                   : ICD_MAX_IMAGE_SIDE;
        if (image->whole.size[d] > most)
            return ICD_REFUSE(image->object.context, CL_INVALID_IMAGE_SIZE,
                              "the image's size is %zu in dimension %d; the limit is %zu",
                              image->whole.size[d], d, most);
    }
    return CL_SUCCESS;
}

/* Fills in the pitches that are 0, and the image's size. */
static void pack(cl_mem image) {
    clcuda_box *whole = &image->whole;
    whole->row_pitch = whole->row_pitch ? whole->row_pitch : whole->size[0] * image->pixel_bytes;
    whole->slice_pitch =
        whole->slice_pitch ? whole->slice_pitch : whole->size[1] * whole->row_pitch;
    image->bytes = whole->size[2] * whole->slice_pitch;
}

static void upload(cl_mem image, const void *host) {
    clcuda_queue *queue =
        clcuda_queue_create(image->object.context->inner[0], CLCUDA_QUEUE_NO_TIMING);
    clcuda_image_write(image->images[0], queue, &image->whole, host);
    clcuda_queue_release(queue);
}

static cl_int take_contents(cl_mem image, const cl_image_desc *shape, const void *host) {
    cl_context context = image->object.context;
    if (shape->image_row_pitch % image->pixel_bytes)
        return ICD_REFUSE(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "the row pitch %zu is no whole number of pixels", shape->image_row_pitch);
    icd_set_pitches(image, &image->whole, shape->image_row_pitch, shape->image_slice_pitch);
    return ICD_CALL_AS(context, CL_INVALID_IMAGE_DESCRIPTOR, upload(image, host));
}

static cl_int check_shape(cl_context context, const cl_image_desc *shape, const void *host) {
    if (!shape || !icd_is_image_type(shape->image_type) || shape->num_mip_levels ||
        shape->num_samples)
        return CL_INVALID_IMAGE_DESCRIPTOR;
    if (shape->buffer && shape->image_type == CL_MEM_OBJECT_IMAGE2D)
        return ICD_REFUSE(context, CL_INVALID_OPERATION, "there are no 2D images on other memory");
    const bool has_buffer = shape->buffer && !icd_require_in(context, shape->buffer, ICD_MEMORY) &&
                            icd_is_buffer(shape->buffer);
    if (shape->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? !has_buffer : shape->buffer != NULL)
        return ICD_REFUSE(context, CL_INVALID_IMAGE_DESCRIPTOR,
                          "a buffer goes with CL_MEM_OBJECT_IMAGE1D_BUFFER");
    if (!host && !has_buffer && (shape->image_row_pitch || shape->image_slice_pitch))
        return ICD_REFUSE(context, CL_INVALID_IMAGE_DESCRIPTOR, "pitches need a host pointer");
    return CL_SUCCESS;
}

static cl_int create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                     const cl_image_format *format, const cl_image_desc *shape, void *host,
                     cl_mem *result) {
    ICD_TRY(
        icd_memory_create(context, properties, shape ? shape->image_type : 0, flags, host, result));
    ICD_TRY(check_shape(context, shape, host));
    cl_mem image = *result;
    ICD_TRY(icd_require_format(context, format));
    if (shape->buffer)
        ICD_TRY(icd_adopt(shape->buffer, image, flags, 0));
    image->format = *format;
    image->pixel_bytes = icd_pixel_bytes(*format);
    image->whole = extent_of(shape);
    ICD_TRY(check_extent(image));
    ICD_TRY(icd_ensure_allocated(image, 0));
    if (host)
        ICD_TRY(take_contents(image, shape, host));
    pack(image);
    image->row_pitch = host && shape->image_row_pitch ? shape->image_row_pitch
                                                      : image->whole.size[0] * image->pixel_bytes;
    return CL_SUCCESS;
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties *properties,
                                   cl_mem_flags flags, const cl_image_format *format,
                                   const cl_image_desc *shape, void *host, cl_int *errcode_ret) {
    cl_mem image = NULL;
    const cl_int code = create(context, properties, flags, format, shape, host, &image);
    return icd_hand_over(image, code, errcode_ret);
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                     const cl_image_desc *shape, void *host, cl_int *errcode_ret) {
    return clCreateImageWithProperties(context, NULL, flags, format, shape, host, errcode_ret);
}

/* OpenCL 1.1 has no code for a bad descriptor. */
static cl_mem create_as_in_1_1(cl_context context, cl_mem_flags flags,
                               const cl_image_format *format, cl_image_desc shape, void *host,
                               cl_int *errcode_ret) {
    cl_mem image = NULL;
    const cl_int code = create(context, NULL, flags, format, &shape, host, &image);
    return icd_hand_over(image, code == CL_INVALID_IMAGE_DESCRIPTOR ? CL_INVALID_IMAGE_SIZE : code,
                         errcode_ret);
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t row_pitch, void *host,
                       cl_int *errcode_ret) {
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, width, height,
                                 .image_row_pitch = row_pitch};
    return create_as_in_1_1(context, flags, format, shape, host, errcode_ret);
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format *format,
                       size_t width, size_t height, size_t depth, size_t row_pitch,
                       size_t slice_pitch, void *host, cl_int *errcode_ret) {
    const cl_image_desc shape = {
        CL_MEM_OBJECT_IMAGE3D,           width, height, depth, .image_row_pitch = row_pitch,
        .image_slice_pitch = slice_pitch};
    return create_as_in_1_1(context, flags, format, shape, host, errcode_ret);
}

cl_int clGetImageInfo(cl_mem image, cl_image_info name, size_t capacity, void *value,
                      size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(image, ICD_MEMORY));
    if (icd_is_buffer(image))
        return CL_INVALID_MEM_OBJECT;
    const clcuda_image_info *info = clcuda_image_get_info(image->images[0]);
    switch (name) {
    case CL_IMAGE_FORMAT: return icd_reply_bytes(reply, &image->format, sizeof image->format);
    case CL_IMAGE_ELEMENT_SIZE: return ICD_REPLY(reply, size_t, image->pixel_bytes);
    case CL_IMAGE_ROW_PITCH: return ICD_REPLY(reply, size_t, image->row_pitch);
    case CL_IMAGE_SLICE_PITCH:
        return ICD_REPLY(reply, size_t, icd_slice_pitch(image, &image->whole));
    case CL_IMAGE_WIDTH: return ICD_REPLY(reply, size_t, info->size[0]);
    case CL_IMAGE_HEIGHT: return ICD_REPLY(reply, size_t, info->dimensions > 1 ? info->size[1] : 0);
    case CL_IMAGE_DEPTH: return ICD_REPLY(reply, size_t, info->dimensions > 2 ? info->size[2] : 0);
    case CL_IMAGE_ARRAY_SIZE:
        return ICD_REPLY(reply, size_t, info->is_array ? info->size[info->dimensions] : 0);
    case CL_IMAGE_BUFFER: return ICD_REPLY(reply, cl_mem, image->parent);
    case CL_IMAGE_NUM_MIP_LEVELS:
    case CL_IMAGE_NUM_SAMPLES: return ICD_REPLY(reply, cl_uint, 0);
    default: return CL_INVALID_VALUE;
    }
}
