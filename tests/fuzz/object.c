/* libFuzzer target: any bytes as native code. */
#include "object/object.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *copy = calloc(size + 1, 1); /* of its own size, so that a read past it shows */
    if (!copy)
        abort();
    const clc_bytes object = {memcpy(copy, data, size), size};
    clc_arena arena = {0};
    clc_kernel_list kernels = {0};
    clc_strings variables = {0};
    (void)clc_object_require_whole(object);
    (void)clc_bundle_member(object, "gfx90a", &(clc_bytes){0});
    (void)clc_object_signatures(object, size % 2, &arena, &kernels);
    (void)clc_object_variables(object, &arena, &variables);
    for (size_t i = 0; i < kernels.count; i++) {
        clcuda_kernel_info info = {0};
        clc_object_resources(object, kernels.items[i].symbol, &info);
        if (clc_occupancy_percent("sm_90", info.registers) > 100)
            abort();
    }
    for (size_t i = 0; i < variables.count; i++)
        (void)clc_source_name(&arena, variables.items[i]);
    clc_arena_free(&arena);
    free(copy);
    return 0;
}
