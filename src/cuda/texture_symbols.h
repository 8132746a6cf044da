/* What clcuda declares of CUDA's arrays, textures and surfaces, in the manner of symbols.h. */
#ifndef CLC_CUDA_TEXTURE_SYMBOLS_H
#define CLC_CUDA_TEXTURE_SYMBOLS_H

#include "stream/texture_calls.h"

#define CLC_CUDA_TEXTURE_CALLS(X)                                                                  \
    X(array_create, cuArray3DCreate_v2)                                                            \
    X(array_destroy, cuArrayDestroy)                                                               \
    X(array_copy, cuMemcpy3DAsync_v2)                                                              \
    X(texture_create, cuTexObjectCreate)                                                           \
    X(texture_destroy, cuTexObjectDestroy)                                                         \
    X(surface_create, cuSurfObjectCreate)                                                          \
    X(surface_destroy, cuSurfObjectDestroy)

enum { CLC_CUDA_ARRAY_MEMORY = 3 };

/* One end of a CUDA_MEMCPY3D. */
typedef struct clc_cuda_volume {
    size_t x_bytes, y, z, level;
    int memory_type;
    const void *host;
    uintptr_t device;
    void *array, *reserved;
    size_t pitch, height;
} clc_cuda_volume;

typedef struct clc_cuda_volume_copy {
    clc_cuda_volume from, to;
    size_t width_bytes, height, depth;
} clc_cuda_volume_copy;

#endif
