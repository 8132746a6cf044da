/* libFuzzer target: any bytes as OpenCL C or C++, through everything that precedes a compiler. */
#include "compiler/source/encoding.h"
#include "device.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A form feed starts a second unit. */
static clcuda_status split_units(clc_sources *sources) {
    const char *text = sources->main.text;
    const char *feed = strchr(text, '\f');
    if (!feed)
        return CLCUDA_OK;
    sources->main.text = clc_arena_format(&sources->arena, "%.*s\n", (int)(feed - text), text);
    return sources->main.text
               ? clc_files_add(&sources->arena, &sources->units, (clc_file){"second", feed + 1})
               : CLC_NO_MEMORY();
}

static const char *version_of(const clc_sources *sources, size_t size) {
    if (strstr(sources->main.text, "__global__"))
        return "-std=c++17";
    return size % 3 ? "-cl-std=CL3.0" : "-cl-std=CL1.2";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const clc_capabilities device =
        fuzzed_device(size % 2 ? CLCUDA_LANGUAGE_CUDA_CXX : CLCUDA_LANGUAGE_OPENCL_C);
    clc_sources sources = {.main.name = "fuzz", .sealed = true}; /* so that no file is read */
    sources.checking = size % 5 < 2 ? CLC_CHECK_ALWAYS : CLC_CHECK_NEVER;
    clc_unit unit = {0};
    clc_text log = {0};
    if (!clc_decode_source(&sources.arena, "fuzz", data, size, &sources.main.text) &&
        !split_units(&sources) &&
        !clc_strings_add(&sources.arena, &sources.options, version_of(&sources, size)) &&
        !clc_sources_add_header(&sources, "check.cl",
                                "#define TEST(name) kernel void name(global int *out, int one)\n"
                                "#define CHECK(...) *out += !(__VA_ARGS__)\n#define NEAR SAME\n"
                                "#define SAME(a, ...) CHECK(all((a) == (__VA_ARGS__)))")) {
        const clcuda_status status = clc_unit_prepare(&sources, &device, &unit, &log);
        /* Either there is text for the compiler, or the user is told why not. */
        if (status ? !*clc_pending_fault()->message : !unit.text)
            abort();
    }
    clc_text_free(&log);
    clc_arena_free(&unit.arena);
    clc_arena_free(&sources.arena);
    return 0;
}
