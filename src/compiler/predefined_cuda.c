/* Puts together the prelude of CUDA C, from device/cuda_*.cu. */
#include "compiler/predefined.h"

#include "embedded.h"

const char *clc_predefine_cuda(const clc_capabilities *device, clc_unit *unit) {
    static const char *const parts[] = {
        clc_embedded_cuda_base_cu,
        clc_embedded_cuda_warp_cu,
    };
    clc_text text = {0};
    if (clc_has_word(device->extensions, "cl_khr_fp64"))
        clc_text_add(&text, "#define __CLCUDA_FP64__ 1\n");
    for (size_t i = 0; i < CLC_COUNT(parts); i++)
        clc_text_add(&text, parts[i]);
    return clc_text_finish(&text, &unit->arena);
}
