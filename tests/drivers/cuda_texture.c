/* The arrays, textures and surfaces of the stand-in for libcuda. */
#include "machine_texture.h"

#include <cuda.h>

#define RESULT CUresult

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr) */

CUresult cuArray3DCreate(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *shape) {
    CALL(code = machine_array((void **)array, (size_t[]){shape->Width, shape->Height, shape->Depth},
                              (int)shape->Format, shape->NumChannels, shape->Flags));
}
CUresult cuArrayDestroy(CUarray array) {
    DESTROYING_CALL(machine_destroy_array(array));
}

#define VOLUME(end)                                                                                \
    (volume) {                                                                                     \
        copy->end##MemoryType == CU_MEMORYTYPE_ARRAY ? copy->end##Array : NULL,                    \
            {copy->end##XInBytes, copy->end##Y, copy->end##Z},                                     \
            {copy->end##MemoryType == CU_MEMORYTYPE_HOST ? copy->end##Host                         \
                                                         : (void *)copy->end##Device,              \
             copy->end##Pitch, copy->end##MemoryType == CU_MEMORYTYPE_HOST},                       \
            copy->end##Height                                                                      \
    }

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *copy, CUstream stream) {
    CALL(REQUIRE(!copy->srcLOD && !copy->dstLOD && !copy->reserved0 && !copy->reserved1,
                 "a copy has fields that must be zero");
         machine_copy_volume(VOLUME(dst), VOLUME(src),
                             (size_t[]){copy->WidthInBytes, copy->Height, copy->Depth}, stream));
}

static int make_view(void *handle, const CUDA_RESOURCE_DESC *resource, stand_in_view view) {
    REQUIRE(resource->resType == CU_RESOURCE_TYPE_ARRAY && !resource->flags, "an unknown resource");
    return machine_view(handle, resource->res.array.hArray, view);
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *mode, const CUDA_RESOURCE_VIEW_DESC *other) {
    const stand_in_view view = {.addressing = (int)mode->addressMode[0],
                                .is_linear = mode->filterMode == CU_TR_FILTER_MODE_LINEAR,
                                .is_normalized =
                                    (mode->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
                                .keeps_integers = (mode->flags & CU_TRSF_READ_AS_INTEGER) != 0};
    const stand_in_array *array = (const stand_in_array *)resource->res.array.hArray;
    CALL(REQUIRE(!other &&
                     (mode->addressMode[1] == mode->addressMode[0] ||
                      (array && array->dimensions == 1)) &&
                     mode->addressMode[2] == mode->addressMode[0],
                 "the stand-in lacks such textures");
         code = make_view(texture, resource, view));
}
CUresult cuTexObjectDestroy(CUtexObject texture) {
    DESTROYING_CALL(machine_destroy_view((void *)texture, false));
}
CUresult cuSurfObjectCreate(CUsurfObject *surface, const CUDA_RESOURCE_DESC *resource) {
    CALL(code = make_view(surface, resource, (stand_in_view){.is_surface = true}));
}
CUresult cuSurfObjectDestroy(CUsurfObject surface) {
    DESTROYING_CALL(machine_destroy_view((void *)surface, true));
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr) */
