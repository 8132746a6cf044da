/* libFuzzer target: any bytes as build options, with a NUL between each two. */
#include "device.h"
#include "text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const clc_capabilities device = fuzzed_device(CLCUDA_LANGUAGE_CUDA_CXX);
    char *text = as_string(data, size);
    clc_sources sources = {.main = {"fuzz", "kernel void k(global int *p) { *p = N; }"},
                           .sealed = true};
    for (const char *at = text; at < text + size; at += strlen(at) + 1)
        if (clc_strings_add(&sources.arena, &sources.options, at))
            abort();
    /* An option stays one definition: it can add no line of its own to the source. */
    clc_options options;
    const bool is_parsed = !clc_options_parse(&sources.arena, &sources.options, false, &options);
    for (const char *line = is_parsed ? options.definitions : ""; *line;
         line = strchr(line, '\n') + 1)
        if (strncmp(line, "#define ", 8) != 0 && strncmp(line, "#undef ", 7) != 0)
            abort();
    clc_unit unit = {0};
    clc_text log = {0};
    const clcuda_status status = clc_unit_prepare(&sources, &device, &unit, &log);
    if (status ? !*clc_pending_fault()->message : !unit.text)
        abort();
    clc_text_free(&log);
    clc_arena_free(&unit.arena);
    clc_arena_free(&sources.arena);
    free(text);
    return 0;
}
