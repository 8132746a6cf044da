/* A vendor's texture units, as it presents them to texture.c and image_copy.c. */
#ifndef CLC_STREAM_TEXTURE_H
#define CLC_STREAM_TEXTURE_H

#include "backend.h"
#include "stream/texture_calls.h"

/* An array from `origin` on, which counts pixels and has layers last. With no array, it is rows. */
typedef struct clc_array_side {
    void *array;
    size_t origin[3];
    clc_copy_side rows;
    size_t slice_pitch;
} clc_array_side;

/* At least one end is an array. Row pitches are below 2 GiB, and divide the slice pitches. */
typedef struct clc_array_copy {
    clc_array_side from, to;
    size_t size[3], pixel_bytes;
} clc_array_copy;

typedef struct clc_texture_units {
    clc_texture_calls calls;
    int (*copy)(const clc_texture_calls *calls, const clc_array_copy *copy, void *stream);
    size_t max_side[3];       /* of a 1D, a 2D and a 3D array */
    size_t max_layer_side[2]; /* of a layer in 1D and in 2D; 0 if such arrays are not to be used */
    int support_attribute;    /* says whether a device has them; 0 if all do */
    bool ignores_device_pitch;
} clc_texture_units;

#endif
