#include "compiler/device/standard.h"

#include "embedded.h"

#include <string.h>

typedef struct {
    const char *names, *text;
} header;

static const header headers[] = {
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
     "sm_30_intrinsics.h sm_32_intrinsics.h sm_35_intrinsics.h sm_60_atomic_functions.h "
     "sm_20_intrinsics.h sm_61_intrinsics.h device_double_functions.h cuda_profiler_api.h",
     ""},
    {"hip/hip_runtime.h hip/hip_runtime_api.h hip/hip_common.h hip/hip_vector_types.h "
     "hip/device_functions.h hip/math_functions.h",
     ""},
};

static const header additions[] = {
    {"assert.h cassert", clc_embedded_std_assert_cuh},
    {"cmath", clc_embedded_std_math_cuh},
    {"cstddef cstdio cstdlib cstring", clc_embedded_std_library_cuh},
    {"cstdint cinttypes", clc_embedded_std_integers_cuh},
    {"cuda.h cuda_runtime.h cuda_runtime_api.h", clc_embedded_cuda_version_cuh},
};

const char *const clc_implied_headers[] = {"float.h",  "limits.h", "math.h", "math_constants.h",
                                           "stddef.h", "stdint.h", NULL};

static const char *find(const header *list, size_t count, const char *name, const char *otherwise) {
    for (size_t i = 0; i < count; i++)
        if (clc_has_word(list[i].names, name))
            return list[i].text;
    return otherwise;
}

const char *clc_standard_header(const char *name) {
    return find(headers, CLC_COUNT(headers), name, NULL);
}

const char *clc_standard_addition(const char *name) {
    return find(additions, CLC_COUNT(additions), name, "");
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
