/* The arrays, textures and surfaces of the stand-in for libamdhip64. */
#include "machine_texture.h"

#define __HIP_PLATFORM_AMD__ /* NOLINT(bugprone-reserved-identifier): HIP's own switch */
#include <hip/hip_runtime_api.h>

#define RESULT hipError_t

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#if HIP_VERSION_MAJOR >= 6 /* ROCm 5.2 exports only some of them */

hipError_t hipArray3DCreate(hipArray_t *array, const HIP_ARRAY3D_DESCRIPTOR *shape) {
    CALL(code = machine_array((void **)array, (size_t[]){shape->Width, shape->Height, shape->Depth},
                              (int)shape->Format, shape->NumChannels, shape->Flags));
}
hipError_t hipArrayDestroy(hipArray_t array) {
    DESTROYING_CALL(machine_destroy_array(array));
}

/* Some versions take a device's rows to be packed, whatever the pitch says. */
static volume volume_of(hipArray_t array, hipPos at, hipPitchedPtr rows, bool is_host,
                        const size_t size[3]) {
    REQUIRE(!array != !rows.ptr, "an end of a copy is either an array or rows");
    REQUIRE(array || is_host || (rows.pitch == size[0] && rows.ysize == size[1]),
            "a device's rows are not packed");
    return (volume){array,
                    {array ? at.x * machine_pixel_bytes(array) : at.x, at.y, at.z},
                    {rows.ptr, rows.pitch, is_host},
                    rows.ysize};
}

static void copy_volume(const hipMemcpy3DParms *copy, hipStream_t stream) {
    const size_t pixel = machine_pixel_bytes(copy->srcArray ? copy->srcArray : copy->dstArray);
    const size_t size[] = {copy->extent.width * pixel, copy->extent.height, copy->extent.depth};
    machine_copy_volume(volume_of(copy->dstArray, copy->dstPos, copy->dstPtr,
                                  copy->kind == hipMemcpyDeviceToHost, size),
                        volume_of(copy->srcArray, copy->srcPos, copy->srcPtr,
                                  copy->kind == hipMemcpyHostToDevice, size),
                        size, stream);
}

hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *copy, hipStream_t stream) {
    CALL(copy_volume(copy, stream));
}

hipError_t hipTexObjectCreate(hipTextureObject_t *texture, const HIP_RESOURCE_DESC *resource,
                              const HIP_TEXTURE_DESC *mode, const HIP_RESOURCE_VIEW_DESC *other) {
    const stand_in_view view = {.addressing = (int)mode->addressMode[0],
                                .is_linear = mode->filterMode == HIP_TR_FILTER_MODE_LINEAR,
                                .is_normalized =
                                    (mode->flags & HIP_TRSF_NORMALIZED_COORDINATES) != 0,
                                .keeps_integers = (mode->flags & HIP_TRSF_READ_AS_INTEGER) != 0};
    CALL(REQUIRE(!other && resource->resType == HIP_RESOURCE_TYPE_ARRAY, "an unknown resource");
         code = machine_view((void **)texture, resource->res.array.hArray, view));
}
hipError_t hipTexObjectDestroy(hipTextureObject_t texture) {
    DESTROYING_CALL(machine_destroy_view(texture, false));
}
hipError_t hipCreateSurfaceObject(hipSurfaceObject_t *surface, const hipResourceDesc *resource) {
    CALL(REQUIRE(resource->resType == hipResourceTypeArray, "an unknown resource");
         code = machine_view((void **)surface, resource->res.array.array,
                             (stand_in_view){.is_surface = true}));
}
hipError_t hipDestroySurfaceObject(hipSurfaceObject_t surface) {
    DESTROYING_CALL(machine_destroy_view(surface, true));
}

#endif

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
