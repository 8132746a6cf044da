/* NVIDIA's texture units, under CUDA and under HIP's NVIDIA platform. */
#include "cuda/nvidia.h"

static clc_cuda_volume volume_of(const clc_array_side *side, size_t pixel_bytes) {
    if (side->array)
        return (clc_cuda_volume){side->origin[0] * pixel_bytes, side->origin[1], side->origin[2],
                                 .memory_type = CLC_CUDA_ARRAY_MEMORY, .array = side->array};
    const clc_copy_side *rows = &side->rows;
    return (clc_cuda_volume){
        .memory_type = rows->host ? CLC_CUDA_HOST_MEMORY : CLC_CUDA_DEVICE_MEMORY,
        .host = rows->host ? (const char *)rows->host + rows->offset : NULL,
        .device = rows->host ? 0 : rows->memory + rows->offset,
        .pitch = rows->pitch,
        .height = side->slice_pitch / rows->pitch,
    };
}

static int copy_volume(const clc_texture_calls *calls, const clc_array_copy *copy, void *stream) {
    const clc_cuda_volume_copy native = {
        volume_of(&copy->from, copy->pixel_bytes), volume_of(&copy->to, copy->pixel_bytes),
        copy->size[0] * copy->pixel_bytes, copy->size[1], copy->size[2]};
    return calls->array_copy(&native, stream);
}

/* The limits are those that surfaces have from sm_60 on. */
clc_texture_units clc_nvidia_texture_units = {
    .copy = copy_volume,
    .max_side = {32768, 65536, 16384},
    .max_layer_side = {32768, 32768},
};
