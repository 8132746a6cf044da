/* What clcuda declares of HIP's arrays, textures and surfaces, in the manner of symbols.h. */
#ifndef CLC_HIP_TEXTURE_SYMBOLS_H
#define CLC_HIP_TEXTURE_SYMBOLS_H

#include "stream/texture_calls.h"

#define CLC_HIP_TEXTURE_CALLS(X)                                                                   \
    X(array_create, hipArray3DCreate)                                                              \
    X(array_destroy, hipArrayDestroy)                                                              \
    X(array_copy, hipMemcpy3DAsync)                                                                \
    X(texture_create, hipTexObjectCreate)                                                          \
    X(texture_destroy, hipTexObjectDestroy)                                                        \
    X(surface_create, hipCreateSurfaceObject)                                                      \
    X(surface_destroy, hipDestroySurfaceObject)

enum { CLC_HIP_IMAGE_SUPPORT = 10014 };

/* One end of a hipMemcpy3DParms. With an array at either end, widths count pixels. */
typedef struct clc_hip_volume {
    void *array;
    size_t origin[3];
    uintptr_t address;
    size_t pitch, width, height;
} clc_hip_volume;

typedef struct clc_hip_volume_copy {
    clc_hip_volume from, to;
    size_t size[3];
    int direction;
} clc_hip_volume_copy;

#endif
