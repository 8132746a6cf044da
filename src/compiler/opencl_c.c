#include "compiler/opencl_c.h"

#include "compiler/source/depth.h"
#include "embedded.h"
#include "os/stack.h"
#include "translator/translate.h"

/* What tells a kernel who compiles it. These go to an OpenCL driver too, ahead of the user's. */
static clcuda_status define_back_end(const clc_capabilities *device, clc_unit *unit) {
    clc_text text = {0};
    clc_text_format(&text, "#define __CLCUDA__ 1\n#define %s 1\n", device->family_macro);
    if (device->shuffle_lanes)
        clc_text_format(&text, "#define __CLCUDA_SHUFFLE_WIDTH__ %u\n", device->shuffle_lanes);
    const unsigned version = unit->options.language_version ? unit->options.language_version : 120;
    if (device->sub_groups_since && version >= device->sub_groups_since)
        clc_text_format(&text, "#define __CLCUDA_DRIVER_SUB_GROUPS__ %u\n",
                        device->sub_groups_since);
    /* For the library's own functions. If one that is handed a __local variable is not inlined,
     * PoCL 3 may give it other memory. */
    clc_text_format(&text, "#define __CLCUDA_INLINE__ static inline %s\n",
                    device->cannot_inline_structs ? "" : "__attribute__((always_inline))");
    clc_text_add(&text, unit->options.definitions);
    unit->options.definitions = clc_text_finish(&text, &unit->arena);
    return unit->options.definitions ? CLCUDA_OK : CLC_NO_MEMORY();
}

/* The macros that the specification has every compiler define. Which version of the language a
 * driver takes by default is its own affair. */
static const char *predefine(const clc_capabilities *device, bool for_driver, clc_unit *unit) {
    const clc_options *options = &unit->options;
    clc_text text = {0};
    clc_text_add(&text, clc_embedded_predefined_cl);
    for (const char *at = device->extensions; *(at += strspn(at, " ")); at += strcspn(at, " "))
        clc_text_format(&text, "#define %.*s 1\n", (int)strcspn(at, " "), at);
    clc_text_format(&text, "#define __OPENCL_VERSION__ %u\n", device->opencl_version);
    if (options->language_version || !for_driver)
        clc_text_format(&text, "#define __OPENCL_C_VERSION__ %u\n",
                        options->language_version ? options->language_version : 120);
    if (device->has_images)
        clc_text_add(&text, "#define __IMAGE_SUPPORT__ 1\n");
    if (options->flags & CLC_BUILD_FAST_MATH)
        clc_text_add(&text, "#define __FAST_RELAXED_MATH__ 1\n");
    return clc_text_finish(&text, &unit->arena);
}

static clcuda_status preprocess(clc_reader *reader, clc_sources *sources,
                                const clc_capabilities *device, clc_unit *unit, clc_text *spliced,
                                clc_preprocessed *result) {
    CLC_TRY(define_back_end(device, unit));
    const clc_preprocess_job job = {sources, &unit->options, predefine(device, spliced, unit),
                                    spliced, unit->merges_twins};
    const clcuda_status status =
        job.predefined ? clc_preprocess(reader, &job, result) : CLC_NO_MEMORY();
    unit->has_twins = result->has_twins;
    return status;
}

typedef struct {
    clc_reader *reader;
    clc_translation job;
} translation;

static clcuda_status run_translation(void *state) {
    translation *t = state;
    return clc_translate(t->reader, &t->job);
}

/* `text` is NULL if only the signatures are wanted. */
static clcuda_status translate(clc_reader *reader, const clc_preprocessed *input, clc_unit *unit,
                               const char **text) {
    translation t = {reader, {input, unit->options.flags, &unit->arena, &unit->kernels, text}};
    return clc_call_with_stack(unit->stack_bytes, run_translation, &t);
}

/* Most pragmas are hints. These two change what a program computes. */
static clcuda_status obey_pragmas(const clc_reader *reader, const clc_preprocessed *input,
                                  clc_unit *unit) {
    for (size_t i = 0; i < input->pragmas.count; i++) {
        const clc_tokens *words = &input->pragmas.items[i].words;
        if (clc_is(words->items, "pack"))
            return CLC_FAIL(
                CLCUDA_ERROR_BUILD,
                "%s:%u: error: #pragma pack is not supported; use __attribute__((packed))",
                reader->files.items[words->items->file], words->items->line);
        if (words->count == 3 && clc_is(&words->items[1], "FP_CONTRACT") &&
            clc_is(&words->items[2], "OFF"))
            unit->options.flags |= CLC_BUILD_NO_CONTRACTION;
    }
    return CLCUDA_OK;
}

clcuda_status clc_prepare_for_driver(clc_reader *reader, clc_sources *sources,
                                     const clc_capabilities *device, clc_unit *unit) {
    clc_text spliced = {0};
    clc_preprocessed result = {0};
    clcuda_status status = preprocess(reader, sources, device, unit, &spliced, &result);
    unit->text = clc_text_finish(&spliced, &unit->arena);
    /* Where the driver may see other lines than we do, it has the last word on errors. */
    if (status && !(status == CLCUDA_ERROR_BUILD && result.driver_may_differ))
        return status;
    if (!unit->text)
        return CLC_NO_MEMORY();
    unit->reads_more |= status || result.leaves_includes;
    CLC_TRY(clc_measure_stack(reader, &result.tokens, true, &unit->stack_bytes));
    if (!status)
        status = translate(reader, &result, unit, NULL);
    unit->kernels_are_certain =
        !status && !result.driver_may_differ && !obey_pragmas(reader, &result, unit);
    /* What our front end cannot read may be a vendor's extension. */
    return status == CLCUDA_ERROR_BUILD ? CLCUDA_OK : status;
}

clcuda_status clc_prepare_translation(clc_reader *reader, clc_sources *sources,
                                      const clc_capabilities *device, clc_unit *unit) {
    const clc_options *options = &unit->options;
    if (options->language_version > 120)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "-cl-std=CL%u.%u is not supported: '%s' takes OpenCL C up to 1.2",
                        options->language_version / 100, options->language_version / 10 % 10,
                        device->device_name);
    clc_preprocessed result = {0};
    CLC_TRY(preprocess(reader, sources, device, unit, NULL, &result));
    CLC_TRY(obey_pragmas(reader, &result, unit));
    CLC_TRY(clc_measure_stack(reader, &result.tokens, false, &unit->stack_bytes));
    CLC_TRY(translate(reader, &result, unit, &unit->text));
    unit->is_translated = unit->kernels_are_certain = true;
    if (options->flags & CLC_BUILD_NO_WARNINGS)
        clc_text_free(&reader->warnings);
    if (reader->has_warned && reader->warnings.length && (options->flags & CLC_BUILD_WARNINGS_FAIL))
        return CLC_FAIL(CLCUDA_ERROR_BUILD, "error: -Werror makes these warnings errors");
    return CLCUDA_OK;
}
