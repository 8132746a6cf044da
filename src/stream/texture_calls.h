/* The calls, structs and constants for arrays, textures and surfaces that CUDA and HIP share. Plain
 * enough to include from C++. */
#ifndef CLC_TEXTURE_CALLS_H
#define CLC_TEXTURE_CALLS_H

#include <stddef.h>
#include <stdint.h>

enum {
    CLC_ARRAY_UINT8 = 0x01,
    CLC_ARRAY_UINT16 = 0x02,
    CLC_ARRAY_UINT32 = 0x03,
    CLC_ARRAY_INT8 = 0x08,
    CLC_ARRAY_INT16 = 0x09,
    CLC_ARRAY_INT32 = 0x0a,
    CLC_ARRAY_HALF = 0x10,
    CLC_ARRAY_FLOAT = 0x20,
    CLC_ARRAY_LAYERED = 1,
    CLC_ARRAY_WITH_SURFACE = 2,
    CLC_RESOURCE_ARRAY = 0,
    CLC_ADDRESS_WRAP = 0,
    CLC_ADDRESS_CLAMP = 1,
    CLC_ADDRESS_MIRROR = 2,
    CLC_ADDRESS_BORDER = 3,
    CLC_FILTER_POINT = 0,
    CLC_FILTER_LINEAR = 1,
    CLC_TEXTURE_KEEPS_INTEGERS = 1,
    CLC_TEXTURE_NORMALIZED = 2,
    CLC_RESULT_NOT_SUPPORTED = 801,
};

/* CUDA_ARRAY3D_DESCRIPTOR */
typedef struct clc_array_shape {
    size_t width, height, depth; /* 0 where it has none; layers are the depth */
    int format;
    unsigned channels, flags;
} clc_array_shape;

/* CUDA_RESOURCE_DESC, which starts as hipResourceDesc does. */
typedef struct clc_array_resource {
    int type;
    void *array;
    uint64_t zeros[16];
} clc_array_resource;

/* CUDA_TEXTURE_DESC */
typedef struct clc_texture_mode {
    int addressing[3], filter;
    unsigned flags;
    int zeros[21];
} clc_texture_mode;

typedef struct clc_texture_calls {
    int (*array_create)(void **array, const clc_array_shape *shape);
    int (*array_destroy)(void *array);
    int (*array_copy)(const void *copy, void *stream); /* each vendor has its own struct */
    int (*texture_create)(uint64_t *texture, const clc_array_resource *resource,
                          const clc_texture_mode *mode, const void *view);
    int (*texture_destroy)(uint64_t texture);
    int (*surface_create)(uint64_t *surface, const clc_array_resource *resource);
    int (*surface_destroy)(uint64_t surface);
} clc_texture_calls;

#endif
