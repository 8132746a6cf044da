/* Formats of images: which there are, which a context has, and how a colour is stored in each. */
#include "memory_object.h"

#include <CL/cl_half.h>
#include <math.h>

enum { RED, GREEN, BLUE, ALPHA };

typedef struct {
    cl_channel_order order;
    size_t count;
    int channels[4]; /* in the order of memory */
} order_layout;

/* The library's enumerators have OpenCL's values, and these are all that it has. */
static const order_layout orders[] = {
    {CL_R, 1, {RED}},
    {CL_A, 1, {ALPHA}},
    {CL_RG, 2, {RED, GREEN}},
    {CL_RGBA, 4, {RED, GREEN, BLUE, ALPHA}},
    {CL_BGRA, 4, {BLUE, GREEN, RED, ALPHA}},
    {CL_INTENSITY, 1, {RED}},
    {CL_LUMINANCE, 1, {RED}},
};

typedef enum { NORMALISED, SIGNED, UNSIGNED, HALF, FLOAT } encoding;

typedef struct {
    cl_channel_type type;
    encoding encoding;
    size_t bytes;
    int64_t least, most;
} type_layout;

static const type_layout types[] = {
    {CL_SNORM_INT8, NORMALISED, 1, INT8_MIN, INT8_MAX},
    {CL_SNORM_INT16, NORMALISED, 2, INT16_MIN, INT16_MAX},
    {CL_UNORM_INT8, NORMALISED, 1, 0, UINT8_MAX},
    {CL_UNORM_INT16, NORMALISED, 2, 0, UINT16_MAX},
    {CL_SIGNED_INT8, SIGNED, 1, INT8_MIN, INT8_MAX},
    {CL_SIGNED_INT16, SIGNED, 2, INT16_MIN, INT16_MAX},
    {CL_SIGNED_INT32, SIGNED, 4, INT32_MIN, INT32_MAX},
    {CL_UNSIGNED_INT8, UNSIGNED, 1, 0, UINT8_MAX},
    {CL_UNSIGNED_INT16, UNSIGNED, 2, 0, UINT16_MAX},
    {CL_UNSIGNED_INT32, UNSIGNED, 4, 0, UINT32_MAX},
    {CL_HALF_FLOAT, HALF, 2, 0, 0},
    {CL_FLOAT, FLOAT, 4, 0, 0},
};

/* These two give NULL for what the library lacks. */
static const order_layout *order_of(cl_image_format format) {
    for (size_t i = 0; i < ICD_COUNT(orders); i++)
        if (orders[i].order == format.image_channel_order)
            return &orders[i];
    return NULL;
}

static const type_layout *type_of(cl_image_format format) {
    for (size_t i = 0; i < ICD_COUNT(types); i++)
        if (types[i].type == format.image_channel_data_type)
            return &types[i];
    return NULL;
}

size_t icd_pixel_bytes(cl_image_format format) {
    const order_layout *order = order_of(format);
    const type_layout *type = type_of(format);
    return order && type ? order->count * type->bytes : 0;
}

cl_int icd_require_format(cl_context context, const cl_image_format *format) {
    if (!format || format->image_channel_order < CL_R || format->image_channel_order > CL_ABGR ||
        format->image_channel_data_type < CL_SNORM_INT8 ||
        format->image_channel_data_type > CL_UNORM_INT_101010_2)
        return CL_INVALID_IMAGE_FORMAT_DESCRIPTOR;
    if (!icd_pixel_bytes(*format))
        return ICD_REFUSE(context, CL_IMAGE_FORMAT_NOT_SUPPORTED,
                          "there are no images of channel order 0x%x and type 0x%x",
                          format->image_channel_order, format->image_channel_data_type);
    return CL_SUCCESS;
}

static bool takes_access(cl_context context, cl_mem_flags flags, cl_mem_object_type type) {
    const bool writes_3d = type == CL_MEM_OBJECT_IMAGE3D && !(flags & CL_MEM_READ_ONLY);
    for (cl_uint slot = 0; slot < context->device_count; slot++) {
        cl_device_id device = context->devices[slot];
        if (((flags & CL_MEM_KERNEL_READ_AND_WRITE) &&
             !icd_has_c_feature(device, "__opencl_c_read_write_images")) ||
            (writes_3d && !clcuda_device_has_extension(device->device, "cl_khr_3d_image_writes")))
            return false;
    }
    return true;
}

cl_int clGetSupportedImageFormats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                                  cl_uint capacity, cl_image_format *list, cl_uint *count) {
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    /* That flag is for this query alone. */
    ICD_TRY(icd_check_memory_flags(context, flags & ~(cl_mem_flags)CL_MEM_KERNEL_READ_AND_WRITE));
    if (!icd_is_image_type(type) || (list && !capacity))
        return CL_INVALID_VALUE;
    const bool has_any = takes_access(context, flags, type);
    cl_uint found = 0;
    for (size_t i = 0; has_any && i < ICD_COUNT(orders) * ICD_COUNT(types); i++) {
        const cl_image_format format = {orders[i / ICD_COUNT(types)].order,
                                        types[i % ICD_COUNT(types)].type};
        if (!icd_has_format(context, type, format))
            continue;
        if (list && found < capacity)
            list[found] = format;
        found++;
    }
    if (count)
        *count = found;
    return CL_SUCCESS;
}

typedef union {
    cl_float real;
    cl_int with_sign;
    cl_uint bits;
} component;

static int64_t saturate(double value, const type_layout *type) {
    return isnan(value) ? 0 : llrint(fmax((double)type->least, fmin(value, (double)type->most)));
}

static int64_t encode(component value, const type_layout *type) {
    switch (type->encoding) {
    case NORMALISED: return saturate(value.real * (float)type->most, type);
    case SIGNED: return saturate(value.with_sign, type);
    case UNSIGNED: return saturate(value.bits, type);
    case HALF: return cl_half_from_float(value.real, CL_HALF_RTE);
    default: return value.bits;
    }
}

void icd_encode_pixel(cl_image_format format, const void *colour, unsigned char *pixel) {
    const order_layout *order = order_of(format);
    const type_layout *type = type_of(format);
    component components[4];
    memcpy(components, colour, sizeof components);
    for (size_t i = 0; order && type && i < order->count; i++) {
        const int64_t stored = encode(components[order->channels[i]], type);
        memcpy(pixel + i * type->bytes, &stored, type->bytes); /* the low bytes come first */
    }
}
