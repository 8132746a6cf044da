/* The five shapes of image, for tests that go through them all. */
#ifndef IMAGE_SHAPES_H
#define IMAGE_SHAPES_H

#include "support.h"

typedef struct image_shape {
    const char *name; /* as in the type: "1d_array" */
    int dimensions, is_array;
    size_t size[3];
} image_shape;

enum { SHAPE_1D, SHAPE_1D_ARRAY, SHAPE_2D, SHAPE_2D_ARRAY, SHAPE_3D, SHAPE_COUNT };
enum { MOST_PIXELS = 7 * 5 * 3 };
extern const image_shape image_shapes[SHAPE_COUNT];

clcuda_image *image_of(const image_shape *shape, clcuda_channel_order order,
                       clcuda_channel_type type, unsigned flags);

static inline size_t pixel_count(const size_t *size) {
    return size[0] * size[1] * size[2];
}

/* Whether there is a choice between the texture units and plain memory. */
bool has_texture_objects(void);
/* False, with a skip, if the device has no images to test. */
bool has_images(const char *what);

#endif
