#include "image_shapes.h"

const image_shape image_shapes[SHAPE_COUNT] = {
    {"1d", 1, false, {7, 1, 1}},      {"1d_array", 1, true, {7, 4, 1}}, {"2d", 2, false, {7, 5, 1}},
    {"2d_array", 2, true, {7, 5, 3}}, {"3d", 3, false, {7, 5, 3}},
};

clcuda_image *image_of(const image_shape *shape, clcuda_channel_order order,
                       clcuda_channel_type type, unsigned flags) {
    const size_t *size = shape->size;
    if (shape->dimensions == 3)
        return clcuda_image_create_3d(context, order, type, size[0], size[1], size[2], flags);
    if (shape->dimensions == 2 && shape->is_array)
        return clcuda_image_create_2d_array(context, order, type, size[0], size[1], size[2], flags);
    if (shape->dimensions == 2)
        return clcuda_image_create_2d(context, order, type, size[0], size[1], flags);
    return shape->is_array
               ? clcuda_image_create_1d_array(context, order, type, size[0], size[1], flags)
               : clcuda_image_create_1d(context, order, type, size[0], flags);
}

bool has_texture_objects(void) {
    return clcuda_device_has_feature(device, CLCUDA_FEATURE_TEXTURE_OBJECTS);
}

bool has_images(const char *what) {
    if (info->max_image_2d[0] && !is_rusticl())
        return true;
    skip(what, is_rusticl() ? "rusticl 22 aborts on their kernels" : "the device has none");
    return false;
}
