#include "core/handles.h"

#include <stdlib.h>

static size_t channel_count(clcuda_channel_order order) {
    switch (order) {
    case CLCUDA_CHANNELS_R:
    case CLCUDA_CHANNELS_A:
    case CLCUDA_CHANNELS_INTENSITY:
    case CLCUDA_CHANNELS_LUMINANCE: return 1;
    case CLCUDA_CHANNELS_RG: return 2;
    case CLCUDA_CHANNELS_RGBA:
    case CLCUDA_CHANNELS_BGRA: return 4;
    default: return 0;
    }
}

static size_t channel_bytes(clcuda_channel_type type) {
    switch (type) {
    case CLCUDA_CHANNEL_SNORM8:
    case CLCUDA_CHANNEL_UNORM8:
    case CLCUDA_CHANNEL_INT8:
    case CLCUDA_CHANNEL_UINT8: return 1;
    case CLCUDA_CHANNEL_SNORM16:
    case CLCUDA_CHANNEL_UNORM16:
    case CLCUDA_CHANNEL_INT16:
    case CLCUDA_CHANNEL_UINT16:
    case CLCUDA_CHANNEL_HALF: return 2;
    case CLCUDA_CHANNEL_INT32:
    case CLCUDA_CHANNEL_UINT32:
    case CLCUDA_CHANNEL_FLOAT: return 4;
    default: return 0;
    }
}

/* Completes `info`, and gives the image's size. */
static clcuda_status measure(const clcuda_device_info *device, clcuda_image_info *info,
                             size_t *bytes) {
    const bool is_integer =
        info->type >= CLCUDA_CHANNEL_INT8 && info->type <= CLCUDA_CHANNEL_UINT32;
    *bytes = info->pixel_bytes = channel_count(info->order) * channel_bytes(info->type);
    if (!*bytes || (info->order == CLCUDA_CHANNELS_BGRA && *bytes != 4) ||
        (info->order >= CLCUDA_CHANNELS_INTENSITY && is_integer))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "channel order 0x%x with channel type 0x%x is not an image format",
                        (unsigned)info->order, (unsigned)info->type);
    const size_t *limits = info->dimensions == 2 ? device->max_image_2d : device->max_image_3d;
    if (!limits[0])
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "'%s' has no images", device->name);
    for (uint32_t d = 0; d < info->dimensions; d++) {
        if (!info->size[d] || info->size[d] > limits[d])
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                            "the image has %zu pixels in dimension %u; '%s' takes 1 to %zu",
                            info->size[d], d, device->name, limits[d]);
        if (__builtin_mul_overflow(*bytes, info->size[d], bytes))
            *bytes = SIZE_MAX;
    }
    return CLCUDA_OK;
}

static clcuda_status create(clcuda_context *context, clcuda_image_info info,
                            clcuda_image **result) {
    CLC_TRY(clc_require(context, "context"));
    size_t bytes = 0;
    CLC_TRY(measure(clc_info(context), &info, &bytes));
    clcuda_image *image = calloc(1, sizeof *image);
    if (!image)
        return CLC_NO_MEMORY();
    const clcuda_status status =
        clc_buffer_create(context, bytes, info.flags, &info, &image->storage);
    if (status) {
        free(image);
        return status;
    }
    atomic_init(&image->references, 1);
    image->info = info;
    image->parameter =
        (clc_image_parameter){image->storage->argument,
                              {(int32_t)info.size[0], (int32_t)info.size[1], (int32_t)info.size[2]},
                              (int32_t)info.order,
                              (int32_t)info.type,
                              (int32_t)info.pixel_bytes};
    *result = image;
    return CLCUDA_OK;
}

clcuda_image *clcuda_image_create_2d(clcuda_context *context, clcuda_channel_order order,
                                     clcuda_channel_type type, size_t width, size_t height,
                                     unsigned flags) {
    clcuda_image *image = NULL;
    CLC_REPORT(
        create(context, (clcuda_image_info){order, type, 2, flags, {width, height, 1}, 0}, &image));
    return image;
}

clcuda_image *clcuda_image_create_3d(clcuda_context *context, clcuda_channel_order order,
                                     clcuda_channel_type type, size_t width, size_t height,
                                     size_t depth, unsigned flags) {
    clcuda_image *image = NULL;
    CLC_REPORT(create(
        context, (clcuda_image_info){order, type, 3, flags, {width, height, depth}, 0}, &image));
    return image;
}

clcuda_image *clcuda_image_retain(clcuda_image *image) {
    if (image)
        clc_retain(&image->references);
    return image;
}

void clcuda_image_release(clcuda_image *image) {
    if (!image || !clc_drop(&image->references))
        return;
    clcuda_buffer_release(image->storage);
    free(image);
}

const clcuda_image_info *clcuda_image_get_info(clcuda_image *image) {
    static const clcuda_image_info unknown;
    return CLC_PRESENT(image) ? &image->info : &unknown;
}

static clcuda_status resolve_box(const clcuda_image_info *image, clcuda_box *box) {
    if (image->dimensions == 2 && !box->size[2])
        box->size[2] = 1;
    for (int d = 0; d < 3; d++)
        if (box->origin[d] > image->size[d] || box->size[d] > image->size[d] - box->origin[d])
            return CLC_FAIL(
                CLCUDA_ERROR_OUT_OF_BOUNDS,
                "%zu pixels from %zu in dimension %d go past the end of an image of %zu",
                box->size[d], box->origin[d], d, image->size[d]);
    const size_t row = box->size[0] * image->pixel_bytes;
    size_t slice = 0;
    size_t all = 0;
    box->row_pitch = box->row_pitch ? box->row_pitch : row;
    const bool overflows = __builtin_mul_overflow(box->row_pitch, box->size[1], &slice);
    box->slice_pitch = box->slice_pitch ? box->slice_pitch : slice;
    if (overflows || box->row_pitch < row || box->slice_pitch < slice ||
        __builtin_mul_overflow(box->slice_pitch, box->size[2], &all))
        return CLC_FAIL(
            CLCUDA_ERROR_INVALID_VALUE,
            "a row pitch of %zu and a slice pitch of %zu bytes do not suit %zu rows of %zu bytes",
            box->row_pitch, box->slice_pitch, box->size[1], row);
    return CLCUDA_OK;
}

static clcuda_status transfer(clcuda_image *image, clcuda_queue *queue, const clcuda_box *box,
                              const void *host, bool to_host, bool blocking, clcuda_event **event) {
    CLC_TRY(clc_require_queue(queue, event));
    CLC_TRY(clc_require_buffer(image ? image->storage : NULL, "image", queue));
    const size_t *whole = image->info.size;
    clc_command command = {
        CLC_COMMAND_IMAGE_COPY,
        .image_copy = {image->storage->argument, &image->info,
                       box ? *box : (clcuda_box){.size = {whole[0], whole[1], whole[2]}},
                       (void *)host, to_host},
    };
    CLC_TRY(resolve_box(&image->info, &command.image_copy.box));
    const size_t *size = command.image_copy.box.size;
    const bool any = size[0] && size[1] && size[2];
    if (any)
        CLC_TRY(clc_require_pointer(host, "the host pointer"));
    const clcuda_arg used = CLCUDA_ARG(image);
    return clc_queue_run(queue, &(clc_submission){&command, any, &used, 1, .event = event,
                                                  .blocking = blocking, .host = host});
}

clcuda_status clcuda_image_write(clcuda_image *image, clcuda_queue *queue, const clcuda_box *box,
                                 const void *host) {
    return CLC_REPORT(transfer(image, queue, box, host, false, true, NULL));
}

clcuda_status clcuda_image_write_async(clcuda_image *image, clcuda_queue *queue,
                                       const clcuda_box *box, const void *host,
                                       clcuda_event **event) {
    return CLC_REPORT(transfer(image, queue, box, host, false, false, event));
}

clcuda_status clcuda_image_read(clcuda_image *image, clcuda_queue *queue, const clcuda_box *box,
                                void *host) {
    return CLC_REPORT(transfer(image, queue, box, host, true, true, NULL));
}

clcuda_status clcuda_image_read_async(clcuda_image *image, clcuda_queue *queue,
                                      const clcuda_box *box, void *host, clcuda_event **event) {
    return CLC_REPORT(transfer(image, queue, box, host, true, false, event));
}
