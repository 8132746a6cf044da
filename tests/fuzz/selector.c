/* libFuzzer target: any bytes as a selector, a target and $CLCUDA_TUNING. */
#include "primitives/tuning.h"
#include "text.h"

#include <stdio.h>

static void require_device_or_reason(const clcuda_device *device) {
    if (device ? clcuda_last_error() != NULL
               : !clcuda_last_error() || !*clcuda_last_error()->message)
        abort();
    clcuda_clear_error();
}

static void require_shapes_that_fit(const char *text) {
    const clc_device_spec gpu = {.info = {.name = "fuzz",
                                          .max_group_size = 1024,
                                          .max_local_size = {1024},
                                          .local_memory = 65536},
                                 .capabilities.shuffle_lanes = 64,
                                 .groups_can_wait = true};
    clc_tuning tuning;
    static char variable[1024]; /* setenv would keep each value for ever */
    (void)snprintf(variable, sizeof variable, "CLCUDA_TUNING=%s", text);
    putenv(variable);
    if (clc_choose_tuning(&gpu, NULL, &tuning))
        return;
    for (size_t i = 0; i < (size_t)CLC_ALGORITHM_COUNT * CLC_SIZE_CLASS_COUNT; i++) {
        const clc_algorithm algorithm = (clc_algorithm)(i / CLC_SIZE_CLASS_COUNT);
        const clc_size_class size = (clc_size_class)(i % CLC_SIZE_CLASS_COUNT);
        const clc_needs needs = {.loaded = 2, .held = 8, .staged = 8, .lane = 80};
        const clc_shape shape =
            clc_fit_shape(&tuning, algorithm, size, &needs, gpu.info.max_group_size);
        if (!shape.rows || !shape.run || !shape.spans || !shape.group || shape.group % 64 ||
            shape.group > 1024 ||
            shape.group * (shape.rows * shape.run * 8 + 80) > gpu.info.local_memory)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = as_string(data, size);
    clcuda_set_error_handler(NULL, NULL);
    clcuda_device *device = clcuda_device_open(text);
    if (!device != !clcuda_device_available(text))
        abort();
    require_device_or_reason(device);
    require_device_or_reason(clcuda_device_open_target(text));
    require_shapes_that_fit(text);
    free(text);
    return 0;
}
