/* Puts together the prelude of CUDA C, from device/cuda_*.cu. */
#include "compiler/predefined.h"

#include "compiler/cuda_options.h"
#include "compiler/device/standard.h"
#include "embedded.h"

#include <string.h>

/* Each may use what those before it declare. */
static const char *const parts[] = {
    clc_embedded_portable_names_cuh, clc_embedded_cuda_base_cu,    clc_embedded_cuda_special_cu,
    clc_embedded_cuda_bessel_cu,     clc_embedded_cuda_math_cu,    clc_embedded_cuda_promotions_cu,
    clc_embedded_cuda_rounding_cu,   clc_embedded_cuda_integer_cu, clc_embedded_cuda_packed_cu,
    clc_embedded_cuda_memory_cu,     clc_embedded_cuda_atomic_cu,  clc_embedded_cuda_texture_cu,
    clc_embedded_cuda_warp_cu,       clc_embedded_cuda_ptx_cu,
};

/* cuda_base.cu says what these mean. */
static void define_facts(const clc_capabilities *device, const clc_unit *unit,
                         const clc_cuda_settings *settings, clc_text *text) {
    const bool is_for_driver = device->language == CLCUDA_LANGUAGE_OPENCL_C;
    const struct {
        const char *name;
        bool holds;
    } facts[] = {
        {"VENDOR", !is_for_driver},
        {"CHECKED", unit->is_checked},
        {"PTX", device->takes_ptx},
        {"FP64", clc_has_word(device->extensions, "cl_khr_fp64")},
        {"ATOMIC64", clc_has_word(device->extensions, "cl_khr_int64_base_atomics")},
        {"IMAGES", is_for_driver && device->has_images},
        {"NATIVE_MATH", device->has_close_natives},
        {"EXACT_DIVIDE", settings->divides_exactly},
        {"FAST_MATH", settings->is_fast},
    };
    for (size_t i = 0; i < CLC_COUNT(facts); i++)
        if (facts[i].holds)
            clc_text_format(text, "#define __CLCUDA_%s__ 1\n", facts[i].name);
    if (is_for_driver && !settings->contracts)
        clc_text_add(text, "#pragma OPENCL FP_CONTRACT OFF\n");
}

static void define_compiler_macros(const clc_capabilities *device,
                                   const clc_cuda_settings *settings, clc_text *text) {
    clc_define_words(text, device->cxx_macros);
    clc_text_format(text, "#define __cplusplus %luL\n", settings->standard);
    if (settings->architecture)
        clc_text_format(
            text,
            "#ifdef __CUDA_ARCH__\n#undef __CUDA_ARCH__\n#define __CUDA_ARCH__ %lu0\n#endif\n",
            settings->architecture);
}

/* A header's macros for numbers become constants, which give way to whatever a source declares or
 * defines by those names. */
static void imply_header(const char *header, clc_text *text) {
    static const char directive[] = "#define ";
    for (const char *line = header, *end; *line; line = end + (*end != '\0')) {
        end = line + strcspn(line, "\n");
        const char *name = clc_starts_with(line, directive) ? line + strlen(directive) : end;
        const char *value = name + strcspn(name, " (\n");
        /* The functions that make numbers of bits are not constant. */
        if (*value == ' ' && !clc_starts_with(name, "NULL ") && !clc_starts_with(value, " __int") &&
            !clc_starts_with(value, " __long"))
            clc_text_format(text, "constexpr auto %.*s =%.*s;\n", (int)(value - name), name,
                            (int)(end - value), value);
        else
            clc_text_format(text, "%.*s\n", (int)(end - line), line);
    }
}

clcuda_status clc_predefine_cuda(const clc_capabilities *device, clc_unit *unit,
                                 const char **prelude) {
    clc_cuda_settings settings;
    CLC_TRY(clc_take_cuda_options(device, unit, &settings));
    clc_text text = {0};
    define_facts(device, unit, &settings, &text);
    define_compiler_macros(device, &settings, &text);
    for (size_t i = 0; i < CLC_COUNT(parts); i++)
        clc_text_add(&text, parts[i]);
    for (const char *const *name = clc_implied_headers; *name; name++)
        imply_header(clc_standard_header(*name), &text);
    *prelude = clc_text_finish(&text, &unit->arena);
    return *prelude ? CLCUDA_OK : CLC_NO_MEMORY();
}
