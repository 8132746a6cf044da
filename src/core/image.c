#include "core/image.h"

#include <stdlib.h>
#include <string.h>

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

static clcuda_status check_sizes(const clcuda_device_info *device, const clcuda_image_info *info) {
    const size_t *limits = info->is_on_buffer      ? &device->max_image_buffer
                           : info->dimensions == 3 ? device->max_image_3d
                                                   : device->max_image_2d;
    if (!limits[0])
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "'%s' has no images", device->name);
    for (uint32_t d = 0; d < info->dimensions; d++)
        if (!info->size[d] || info->size[d] > limits[d])
            return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                            "the image has %zu pixels in dimension %u; '%s' takes 1 to %zu",
                            info->size[d], d, device->name, limits[d]);
    const size_t layers = info->is_array ? info->size[info->dimensions] : 0;
    if (info->is_array && (!layers || layers > device->max_image_layers))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the image has %zu layers; '%s' takes 1 to %zu",
                        layers, device->name, device->max_image_layers);
    return CLCUDA_OK;
}

/* Completes `info`, and gives the image's size. */
static clcuda_status measure(const clcuda_device_info *device, clcuda_image_info *info,
                             size_t *bytes) {
    *bytes = info->pixel_bytes = channel_count(info->order) * channel_bytes(info->type);
    if (!*bytes || (info->order == CLCUDA_CHANNELS_BGRA && *bytes != 4) ||
        (info->order >= CLCUDA_CHANNELS_INTENSITY && clc_holds_integers(info)))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "channel order 0x%x with channel type 0x%x is not an image format",
                        (unsigned)info->order, (unsigned)info->type);
    CLC_TRY(check_sizes(device, info));
    for (int d = 0; d < 3; d++)
        if (clc_product_overflows(*bytes, info->size[d], bytes))
            *bytes = SIZE_MAX;
    return CLCUDA_OK;
}

/* `memory` is what commands and kernels take. */
static void settle(clcuda_image *image, clcuda_buffer *storage, clc_memory memory) {
    const clcuda_image_info *info = &image->native.info;
    const clc_backend *backend = image->context->backend;
    clc_image_parameter parameter = {
        memory,
        {(int32_t)info->size[0], (int32_t)info->size[1], (int32_t)info->size[2]},
        (int32_t)info->order,
        (int32_t)info->type,
        .pixel_bytes = (int32_t)info->pixel_bytes};
    if (backend->image_describe)
        backend->image_describe(memory, &parameter);
    image->storage = storage;
    image->native.memory = memory;
    image->for_reading = image->for_writing = parameter;
    memset(image->for_writing.textures, 0, sizeof parameter.textures);
    atomic_store(&image->layout, parameter.memory ? CLC_IMAGE_PLAIN : CLC_IMAGE_TEXTURE);
}

void clc_image_settle(clcuda_image *image, clcuda_buffer *storage) {
    settle(image, storage, storage->argument);
}

static clcuda_status create(clcuda_context *context, clcuda_image_info info,
                            clcuda_image **result) {
    CLC_TRY(clc_require(context, "context"));
    size_t bytes = 0;
    CLC_TRY(measure(clc_info(context), &info, &bytes));
    if (info.flags & CLCUDA_IMAGE_EXACT)
        CLC_TRY(clc_require_feature(context, CLCUDA_FEATURE_EXACT_IMAGES, "CLCUDA_IMAGE_EXACT"));
    clcuda_image *image = calloc(1, sizeof *image);
    if (!image)
        return CLC_NO_MEMORY();
    image->native.info = info;
    info.flags |= clc_switched_off("CLCUDA_TEXTURES") ? CLCUDA_IMAGE_EXACT : 0;
    clcuda_buffer *storage = NULL;
    const clcuda_status status =
        clc_buffer_create(context, bytes, info.flags & ~CLCUDA_IMAGE_EXACT, &info, &storage);
    if (status) {
        free(image);
        return status;
    }
    atomic_init(&image->references, 1);
    image->context = context;
    clc_image_settle(image, storage);
    *result = image;
    return CLCUDA_OK;
}

#define SHAPE(dimensions, array, ...)                                                              \
    (clcuda_image_info) {                                                                          \
        order, type, dimensions, flags, {__VA_ARGS__}, .is_array = (array)                         \
    }

clcuda_image *clcuda_image_create_1d(clcuda_context *context, clcuda_channel_order order,
                                     clcuda_channel_type type, size_t width, unsigned flags) {
    clcuda_image *image = NULL;
    CLC_REPORT(create(context, SHAPE(1, false, width, 1, 1), &image));
    return image;
}

clcuda_image *clcuda_image_create_2d(clcuda_context *context, clcuda_channel_order order,
                                     clcuda_channel_type type, size_t width, size_t height,
                                     unsigned flags) {
    clcuda_image *image = NULL;
    CLC_REPORT(create(context, SHAPE(2, false, width, height, 1), &image));
    return image;
}

clcuda_image *clcuda_image_create_3d(clcuda_context *context, clcuda_channel_order order,
                                     clcuda_channel_type type, size_t width, size_t height,
                                     size_t depth, unsigned flags) {
    clcuda_image *image = NULL;
    CLC_REPORT(create(context, SHAPE(3, false, width, height, depth), &image));
    return image;
}

clcuda_image *clcuda_image_create_1d_array(clcuda_context *context, clcuda_channel_order order,
                                           clcuda_channel_type type, size_t width, size_t layers,
                                           unsigned flags) {
    clcuda_image *image = NULL;
    CLC_REPORT(create(context, SHAPE(1, true, width, layers, 1), &image));
    return image;
}

clcuda_image *clcuda_image_create_2d_array(clcuda_context *context, clcuda_channel_order order,
                                           clcuda_channel_type type, size_t width, size_t height,
                                           size_t layers, unsigned flags) {
    clcuda_image *image = NULL;
    CLC_REPORT(create(context, SHAPE(2, true, width, height, layers), &image));
    return image;
}

/* Its storage is the buffer, so the commands that use it count as using that. */
static clcuda_status create_on_buffer(clcuda_buffer *buffer, clcuda_image_info info,
                                      clcuda_image **result) {
    CLC_TRY(clc_require(buffer, "buffer"));
    clcuda_context *context = buffer->context;
    const clc_backend *backend = context->backend;
    size_t bytes = 0;
    CLC_TRY(clc_require_device(context));
    CLC_TRY(measure(clc_info(context), &info, &bytes));
    CLC_TRY(clc_require_region(buffer, "an image of", 0, bytes));
    if (backend->image_on_buffer ? buffer->offset : !buffer->aligned)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "'%s' has no images on a view that starts at offset %zu",
                        clc_info(context)->name, buffer->offset);
    clcuda_image *image = malloc(sizeof *image);
    if (!image)
        return CLC_NO_MEMORY();
    info.flags = buffer->flags;
    *image = (clcuda_image){.references = 1, .context = context, .native.info = info};
    clc_memory memory = buffer->argument;
    const clcuda_status status =
        backend->image_on_buffer
            ? backend->image_on_buffer(context->native, buffer->block->memory, &info, &memory)
            : CLCUDA_OK;
    if (status) {
        free(image);
        return clc_watch(context, status);
    }
    settle(image, clcuda_buffer_retain(buffer), memory);
    *result = image;
    return CLCUDA_OK;
}

clcuda_image *clcuda_image_create_on_buffer(clcuda_buffer *buffer, clcuda_channel_order order,
                                            clcuda_channel_type type, size_t width) {
    const clcuda_image_info info = {order, type, 1, 0, {width, 1, 1}, .is_on_buffer = true};
    clcuda_image *image = NULL;
    CLC_REPORT(create_on_buffer(buffer, info, &image));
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
    if (clc_has_own_handle(image))
        image->context->backend->memory_destroy(image->context->native, image->native.memory);
    clcuda_buffer_release(image->storage);
    free(image);
}

const clcuda_image_info *clcuda_image_get_info(clcuda_image *image) {
    static const clcuda_image_info unknown;
    return CLC_PRESENT(image) ? &image->native.info : &unknown;
}

int clcuda_image_uses_texture_units(clcuda_image *image) {
    if (!CLC_PRESENT(image))
        return 0;
    return image->context->backend->image_describe
               ? atomic_load(&image->layout) != CLC_IMAGE_PLAIN
               : clc_has_feature(image->context, CLCUDA_FEATURE_TEXTURE_UNITS);
}

clcuda_status clc_require_image(const clcuda_image *image, const char *what,
                                const clcuda_context *context) {
    CLC_TRY(clc_require(image, what));
    return image->context == context ? CLCUDA_OK : clc_wrong_context(image->context, what, context);
}
