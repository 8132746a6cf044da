/* Images in the layout of the texture units: an array, with its surface and its textures. */
#include "stream/stream.h"

#include "os/os.h"

#include <stdlib.h>

enum { MAX_LAYERS = 2048 };

typedef struct {
    void *array;
    bool holds_integers, is_line;
    uint64_t surface;
    clc_mutex lock;                              /* guards the making of textures */
    _Atomic uint64_t made;                       /* a bit for each */
    uint64_t objects[2 * CLCUDA_SAMPLER_LINEAR]; /* by their samplers */
} texture;

/* No allocation has an odd address. */
#define TAG ((clc_memory)1)

static texture *texture_of(clc_memory memory) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer */
    return memory & TAG ? (texture *)(memory ^ TAG) : NULL;
}

void *clc_stream_array(clc_memory memory) {
    return texture_of(memory) ? texture_of(memory)->array : NULL;
}

/* The sampler of a texture of clc_image_parameter. Drivers refuse to blend integers. */
static unsigned usual_sampler(const texture *t, size_t index) {
    static const unsigned samplers[CLC_IMAGE_TEXTURES] = {
        0, CLCUDA_SAMPLER_CLAMP, CLCUDA_SAMPLER_LINEAR,
        CLCUDA_SAMPLER_LINEAR | CLCUDA_SAMPLER_CLAMP,
        CLCUDA_SAMPLER_LINEAR | CLCUDA_SAMPLER_NORMALIZED | CLCUDA_SAMPLER_REPEAT};
    return t->holds_integers ? samplers[index] & CLCUDA_SAMPLER_CLAMP : samplers[index];
}

/* Normalised channels are stored as integers, which a texture scales unless it is told not to. */
static clc_array_shape shape_of(const clcuda_image_info *image) {
    static const struct {
        int format;
        size_t bytes;
    } channels[] = {
#define CHANNEL(type, format, bytes)                                                               \
    [CLCUDA_CHANNEL_##type - CLCUDA_CHANNEL_SNORM8] = {CLC_ARRAY_##format, bytes}
        CHANNEL(SNORM8, INT8, 1),    CHANNEL(SNORM16, INT16, 2), CHANNEL(UNORM8, UINT8, 1),
        CHANNEL(UNORM16, UINT16, 2), CHANNEL(INT8, INT8, 1),     CHANNEL(INT16, INT16, 2),
        CHANNEL(INT32, INT32, 4),    CHANNEL(UINT8, UINT8, 1),   CHANNEL(UINT16, UINT16, 2),
        CHANNEL(UINT32, UINT32, 4),  CHANNEL(HALF, HALF, 2),     CHANNEL(FLOAT, FLOAT, 4),
#undef CHANNEL
    };
    const size_t type = image->type - CLCUDA_CHANNEL_SNORM8;
    return (clc_array_shape){
        .width = image->size[0],
        .height = image->dimensions > 1 ? image->size[1] : 0,
        .depth = image->is_array         ? image->size[image->dimensions]
                 : image->dimensions > 2 ? image->size[2]
                                         : 0,
        .format = channels[type].format,
        .channels = (unsigned)(image->pixel_bytes / channels[type].bytes),
        .flags = (image->is_array ? CLC_ARRAY_LAYERED : 0U) |
                 (image->flags & CLCUDA_BUFFER_READ_ONLY ? 0U : CLC_ARRAY_WITH_SURFACE),
    };
}

static bool suits(const clc_stream_context *context, const clcuda_image_info *image) {
    if (!clc_offers_feature(&context->spec->info, CLCUDA_FEATURE_TEXTURE_UNITS) ||
        (image->flags & CLCUDA_IMAGE_EXACT))
        return false;
    const clc_texture_units *units = context->driver->textures;
    const size_t limit =
        (image->is_array ? units->max_layer_side : units->max_side)[image->dimensions - 1];
    for (uint32_t d = 0; d < image->dimensions; d++)
        if (image->size[d] > limit)
            return false;
    return !image->is_array || image->size[image->dimensions] <= MAX_LAYERS;
}

/* ---- These need the context current, and return the driver's code. ---- */

static int make_object(const clc_texture_calls *calls, texture *t, unsigned sampler) {
    if (t->made >> sampler & 1)
        return 0;
    const int addressing = sampler & CLCUDA_SAMPLER_CLAMP             ? CLC_ADDRESS_BORDER
                           : sampler & CLCUDA_SAMPLER_REPEAT          ? CLC_ADDRESS_WRAP
                           : sampler & CLCUDA_SAMPLER_MIRRORED_REPEAT ? CLC_ADDRESS_MIRROR
                                                                      : CLC_ADDRESS_CLAMP;
    /* NVIDIA samples a 1D image as one row, and would blend that with the border above it. */
    const clc_texture_mode mode = {
        {addressing, t->is_line ? CLC_ADDRESS_CLAMP : addressing, addressing},
        sampler & CLCUDA_SAMPLER_LINEAR ? CLC_FILTER_LINEAR : CLC_FILTER_POINT,
        .flags = (sampler & CLCUDA_SAMPLER_NORMALIZED ? CLC_TEXTURE_NORMALIZED : 0U) |
                 (t->holds_integers ? CLC_TEXTURE_KEEPS_INTEGERS : 0U),
    };
    const clc_array_resource resource = {CLC_RESOURCE_ARRAY, .array = t->array};
    uint64_t object = 0;
    const int code = calls->texture_create(&object, &resource, &mode, NULL);
    if (!code) {
        t->objects[sampler] = object;
        t->made |= (uint64_t)1 << sampler;
    }
    return code;
}

static int unmake(const clc_texture_calls *calls, const texture *t) {
    for (size_t i = 0; i < CLC_COUNT(t->objects); i++)
        if (t->made >> i & 1)
            calls->texture_destroy(t->objects[i]);
    if (t->surface)
        calls->surface_destroy(t->surface);
    return calls->array_destroy(t->array);
}

static int make(const clc_texture_calls *calls, const clcuda_image_info *image, texture *t) {
    const clc_array_shape shape = shape_of(image);
    int code = calls->array_create(&t->array, &shape);
    if (code)
        return code;
    const clc_array_resource resource = {CLC_RESOURCE_ARRAY, .array = t->array};
    uint64_t surface = 0;
    if (shape.flags & CLC_ARRAY_WITH_SURFACE)
        code = calls->surface_create(&surface, &resource);
    t->surface = code ? 0 : surface;
    const bool is_sampled = !(image->flags & CLCUDA_BUFFER_WRITE_ONLY);
    for (size_t i = 0; !code && is_sampled && i < CLC_IMAGE_TEXTURES; i++)
        code = make_object(calls, t, usual_sampler(t, i));
    if (code)
        unmake(calls, t);
    return code;
}

/* ---- The back end's side ---- */

clcuda_status clc_stream_texture_create(const clc_stream_context *context,
                                        const clcuda_image_info *image, clc_memory *memory) {
    *memory = 0;
    if (!suits(context, image))
        return CLCUDA_OK;
    texture *t = calloc(1, sizeof *t);
    if (!t)
        return CLC_NO_MEMORY();
    t->holds_integers = clc_holds_integers(image);
    t->is_line = image->dimensions == 1;
    int code = 0;
    CLC_IN_CONTEXT(context, code, make(&context->driver->textures->calls, image, t));
    if (!code) {
        clc_mutex_init(&t->lock);
        *memory = (clc_memory)t | TAG;
        return CLCUDA_OK;
    }
    free(t);
    /* Older GPUs have lower limits, and some cannot blend. */
    const clcuda_status status = clc_stream_check(context->driver, code, "making a texture");
    return code == CLC_RESULT_INVALID_VALUE || code == CLC_RESULT_NOT_SUPPORTED ? CLCUDA_OK
                                                                                : status;
}

void clc_stream_texture_destroy(const clc_stream_context *context, clc_memory memory) {
    texture *t = texture_of(memory);
    CLC_DESTROY_IN_CONTEXT(context, unmake(&context->driver->textures->calls, t));
    clc_mutex_destroy(&t->lock);
    free(t);
}

void clc_stream_image_describe(clc_memory memory, clc_image_parameter *parameter) {
    const texture *t = texture_of(memory);
    if (!t)
        return;
    parameter->memory = 0;
    parameter->surface = t->surface;
    for (size_t i = 0; i < CLC_IMAGE_TEXTURES; i++)
        parameter->textures[i] = t->objects[usual_sampler(t, i)];
}

clcuda_status clc_stream_image_texture(void *native, clc_memory memory, unsigned sampler,
                                       const uint64_t **object) {
    const clc_stream_context *context = native;
    texture *t = texture_of(memory);
    sampler &= ~CLCUDA_SAMPLER_CLAMP_TO_EDGE; /* as a texture does unless it is told otherwise */
    *object = &t->objects[sampler];
    if (t->made >> sampler & 1)
        return CLCUDA_OK;
    int code = 0;
    clc_lock(&t->lock);
    CLC_IN_CONTEXT(context, code, make_object(&context->driver->textures->calls, t, sampler));
    clc_unlock(&t->lock);
    return clc_stream_check(context->driver, code, "making a texture object");
}
