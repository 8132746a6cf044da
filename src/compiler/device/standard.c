#include "compiler/device/standard.h"

#include "embedded.h"

#include <string.h>

static const struct {
    const char *names, *text;
} headers[] = {
    {"float.h cfloat", clc_embedded_float_h},
    {"limits.h climits", clc_embedded_limits_h},
    {"math.h cmath", clc_embedded_math_h},
    {"math_constants.h", clc_embedded_math_constants_h},
    {"stddef.h cstddef stdio.h cstdio stdlib.h cstdlib string.h cstring", clc_embedded_stddef_h},
    {"stdint.h cstdint inttypes.h cinttypes", clc_embedded_stdint_h},
    {"assert.h cassert stdbool.h time.h ctime memory.h sys/types.h", ""},
    {"cuda.h cuda_runtime.h cuda_runtime_api.h builtin_types.h device_launch_parameters.h "
     "device_functions.h device_atomic_functions.h device_types.h driver_types.h host_defines.h "
     "math_functions.h vector_types.h vector_functions.h texture_types.h "
     "texture_fetch_functions.h texture_indirect_functions.h sm_20_atomic_functions.h "
     "sm_30_intrinsics.h sm_32_intrinsics.h sm_35_intrinsics.h sm_60_atomic_functions.h",
     ""},
    {"hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_common.h hip/hip_vector_types.h "
     "hip/device_functions.h hip/math_functions.h",
     ""},
};

const char *clc_standard_header(const char *name) {
    for (size_t i = 0; i < CLC_COUNT(headers); i++)
        if (clc_has_word(headers[i].names, name))
            return headers[i].text;
    return NULL;
}

const char *clc_standard_namespace(const char *name) {
    return clc_has_word("cmath", name)                            ? clc_embedded_std_math_cuh
           : clc_has_word("cstddef cstdio cstdlib cstring", name) ? clc_embedded_std_library_cuh
           : clc_has_word("cstdint cinttypes", name)              ? clc_embedded_std_integers_cuh
                                                                  : "";
}

void clc_add_yielding_macros(clc_text *out, const char *file) {
    static const char directive[] = "#define ";
    for (const char *line = file, *end; *line; line = end + (*end != '\0')) {
        end = line + strcspn(line, "\n");
        const char *name = clc_starts_with(line, directive) ? line + strlen(directive) : NULL;
        if (name)
            clc_text_format(out, "#ifndef %.*s\n", (int)strcspn(name, " (\n"), name);
        clc_text_format(out, "%.*s\n%s", (int)(end - line), line, name ? "#endif\n" : "");
    }
}
