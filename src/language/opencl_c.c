#include "language/opencl_c.h"

#include "language/preprocess.h"

/* The macros that the specification has every compiler define, as far as they vary. */
static const char *predefine(clc_arena *arena, const clcuda_device_info *device,
                             const clc_options *options) {
    clc_text text = {0};
    for (const char *at = device->extensions; *(at += strspn(at, " ")); at += strcspn(at, " "))
        clc_text_format(&text, "#define %.*s 1\n", (int)strcspn(at, " "), at);
    if (options->flags & CLC_BUILD_FAST_MATH)
        clc_text_add(&text, "#define __FAST_RELAXED_MATH__ 1\n");
    return clc_text_finish(&text, arena);
}

clcuda_status clc_prepare_for_driver(clc_reader *reader, clc_sources *sources,
                                     const clcuda_device_info *device, clc_unit *unit) {
    clc_text spliced = {0};
    const clc_preprocess_job job = {sources, &unit->options,
                                    predefine(&unit->arena, device, &unit->options), &spliced};
    if (!job.predefined)
        return CLC_NO_MEMORY();
    clc_preprocessed result;
    const clcuda_status status = clc_preprocess(reader, &job, &result);
    unit->text = clc_text_finish(&spliced, &unit->arena);
    /* Where the driver may see other lines than we do, it has the last word on errors. */
    if (status && !(status == CLCUDA_ERROR_BUILD && result.driver_may_differ))
        return status;
    return unit->text ? CLCUDA_OK : CLC_NO_MEMORY();
}
