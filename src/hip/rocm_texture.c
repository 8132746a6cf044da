/* AMD's texture units. */
#include "hip/hip.h"
#include "hip/texture_symbols.h"

static clc_hip_volume volume_of(const clc_array_side *side, size_t width) {
    if (side->array)
        return (clc_hip_volume){side->array,
                                .origin = {side->origin[0], side->origin[1], side->origin[2]}};
    return (clc_hip_volume){.address = clc_hip_address(&side->rows),
                            .pitch = side->rows.pitch,
                            .width = width,
                            .height = side->slice_pitch / side->rows.pitch};
}

static int copy_volume(const clc_texture_calls *calls, const clc_array_copy *copy, void *stream) {
    const size_t *size = copy->size;
    const clc_hip_volume_copy native = {volume_of(&copy->from, size[0]),
                                        volume_of(&copy->to, size[0]),
                                        {size[0], size[1], size[2]},
                                        clc_hip_direction(&copy->from.rows, &copy->to.rows)};
    return calls->array_copy(&native, stream);
}

/* ROCm's versions differ on which axis of a copy has a 1D array's layers, and on whether a copy
 * between an array and device memory heeds the pitch. Neither is relied on. */
const clc_texture_units *clc_rocm_texture_units(void *library) {
#define TEXTURE(field, name) {#name, offsetof(clc_texture_calls, field)},
    static const clc_symbol symbols[] = {CLC_HIP_TEXTURE_CALLS(TEXTURE)};
    static clc_texture_units units = {
        .copy = copy_volume,
        .max_side = {16384, 16384, 2048},
        .max_layer_side = {0, 16384},
        .support_attribute = CLC_HIP_IMAGE_SUPPORT,
        .ignores_device_pitch = true,
    };
    /* ROCm 5.2 exports no call for surfaces. */
    return clc_library_symbol(library, CLC_HIP_SYMBOL_OF_6) &&
                   clc_library_bind(library, "libamdhip64", symbols, CLC_COUNT(symbols),
                                    &units.calls)
               ? &units
               : NULL;
}
