#include "compiler/preparation.h"

#include "base/size.h"
#include "compiler/cuda_library.h"
#include "compiler/device/library.h"
#include "compiler/parse/parse.h"
#include "compiler/predefined.h"
#include "compiler/source/depth.h"
#include "compiler/translation.h"
#include "embedded.h"

typedef struct {
    clc_reader *reader;
    clc_sources *sources;
    clc_unit *unit;
    clc_finder finder;
    clc_preprocess_job job;
    const char *cuda_prelude; /* NULL for OpenCL C */
    clc_file main;
    clc_inputs inputs;
} preparation;

static void start_reading(void *state) {
    preparation *work = state;
    work->finder = clc_finder_start(work->reader, work->sources, &work->unit->options.folders);
    work->finder.own = work->cuda_prelude ? &clc_cuda_headers : NULL;
    work->finder.is_cxx = work->cuda_prelude != NULL;
    work->inputs.count = work->unit->is_checked + 1 + work->sources->units.count;
    work->inputs.items = CLC_NEW_ARRAY(work->reader, clc_preprocessed, work->inputs.count);
}

static clcuda_status start(preparation *work, const clc_capabilities *device, bool for_driver) {
    clc_unit *unit = work->unit;
    CLC_TRY(clt_library_open());
    CLC_TRY(clc_define_back_end(device, unit));
    work->job = (clc_preprocess_job){
        .finder = &work->finder,
        .predefined = clc_predefine(device, for_driver, unit),
        .definitions = unit->options.definitions,
        .value_of =
            for_driver && !unit->is_checked && !unit->shifts_buffers ? NULL : clc_undefined_value,
        .merges_twins = unit->merges_twins};
    return work->job.predefined ? clc_reader_run(work->reader, start_reading, work)
                                : CLC_NO_MEMORY();
}

static unsigned value_in_cxx(const char *name) {
    return strcmp(name, "true") == 0;
}

static clcuda_status preprocess(preparation *work, size_t index, clc_text *spliced) {
    clc_preprocessed *result = &work->inputs.items[index];
    const size_t first = work->unit->is_checked; /* of the user's */
    clc_preprocess_job job = work->job;
    job.unit = index + 1;
    job.main = index < first    ? (clc_file){CLC_BUILT_IN_FILE, clc_embedded_check_cl}
               : index == first ? work->main
                                : work->sources->units.items[index - first - 1];
    job.definitions = index < first ? "" : job.definitions;
    job.spliced = spliced;
    work->reader->lexes_cxx = work->cuda_prelude && index >= first;
    if (work->reader->lexes_cxx) {
        job.predefined = work->cuda_prelude;
        job.value_of = value_in_cxx;
    }
    const clcuda_status status = clc_preprocess(work->reader, &job, result);
    work->reader->lexes_cxx = false;
    work->unit->has_twins |= result->has_twins;
    return status;
}

static clcuda_status measure(const preparation *work, size_t index, bool for_driver) {
    size_t bytes = 0;
    CLC_TRY(clc_measure_stack(work->reader, &work->inputs.items[index].tokens, for_driver, &bytes));
    work->unit->stack_bytes = clc_larger(work->unit->stack_bytes, bytes);
    return CLCUDA_OK;
}

/* The driver has the last word on errors. */
static void forget_errors(clc_reader *reader) {
    clc_text_free(&reader->log);
    reader->error_count = 0;
}

/* `is_whole` turns false after an error in lines that the driver may not see. */
static clcuda_status splice(preparation *work, size_t index, bool *is_whole) {
    clc_unit *unit = work->unit;
    const clc_preprocessed *result = &work->inputs.items[index];
    clc_text spliced = {0};
    const clcuda_status status = preprocess(work, index, &spliced);
    const char *text = clc_text_finish(&spliced, &unit->arena);
    if (!index)
        unit->text = text;
    if (status && !(status == CLCUDA_ERROR_BUILD && result->driver_may_differ))
        return status;
    if (!text)
        return CLC_NO_MEMORY();
    if (index)
        unit->further[unit->further_count++] =
            (clc_further_unit){work->sources->units.items[index - 1].name, .text = text};
    forget_errors(work->reader);
    *is_whole &= !status;
    unit->reads_more |= status || result->leaves_includes;
    unit->kernels_are_certain &= !status && !result->driver_may_differ;
    return measure(work, index, true);
}

clcuda_status clc_prepare_for_driver(clc_reader *reader, clc_sources *sources,
                                     const clc_capabilities *device, clc_unit *unit) {
    preparation work = {reader, sources, unit, .main = sources->main};
    reader->is_quiet = true; /* the driver gives its own warnings */
    CLC_TRY(start(&work, device, true));
    bool is_whole = unit->kernels_are_certain = true;
    for (size_t i = 0; i < work.inputs.count; i++)
        CLC_TRY(splice(&work, i, &is_whole));
    const clcuda_status status =
        is_whole ? clc_translate(reader, work.inputs, NULL, unit) : CLCUDA_OK;
    unit->kernels_are_certain &= !status;
    if (status != CLCUDA_ERROR_BUILD || unit->is_parsed)
        return status;
    /* What our front end cannot read may be a vendor's extension. */
    forget_errors(reader);
    return CLCUDA_OK;
}

static clcuda_status judge_warnings(const clc_reader *reader, const clc_options *options) {
    if (reader->has_warned && (options->flags & CLC_BUILD_WARNINGS_FAIL))
        return CLC_FAIL(CLCUDA_ERROR_BUILD, "error: -Werror makes these warnings errors");
    return CLCUDA_OK;
}

clcuda_status clc_prepare_in_isolation(clc_reader *reader, clc_sources *sources,
                                       const clc_capabilities *device, clc_unit *unit) {
    preparation work = {reader, sources, unit, .main = sources->main};
    const char *users_definitions = unit->options.definitions;
    reader->is_quiet = unit->options.flags & CLC_BUILD_NO_WARNINGS;
    CLC_TRY(start(&work, device, device->language == CLCUDA_LANGUAGE_OPENCL_C));
    /* The back end's macros stay out of the text: the build that links it brings its own. */
    work.job.predefined =
        clc_arena_format(&unit->arena, "%s%s", work.job.predefined, work.job.definitions);
    work.job.definitions = users_definitions;
    if (!work.job.predefined)
        return CLC_NO_MEMORY();
    work.inputs.count = 1;
    clc_text spliced = {0};
    const clcuda_status status = preprocess(&work, 0, &spliced);
    unit->text = clc_text_finish(&spliced, &unit->arena);
    if (status || !unit->text)
        return status ? status : CLC_NO_MEMORY();
    CLC_TRY(measure(&work, 0, false));
    unit->is_only_parsed = true;
    CLC_TRY(clc_translate(reader, work.inputs, device, unit));
    return judge_warnings(reader, &unit->options);
}

static clcuda_status translate(preparation *work, const clc_capabilities *device) {
    clc_reader *reader = work->reader;
    clc_unit *unit = work->unit;
    const clc_options *options = &unit->options;
    reader->is_quiet = options->flags & CLC_BUILD_NO_WARNINGS;
    CLC_TRY(start(work, device, device->language == CLCUDA_LANGUAGE_OPENCL_C));
    for (size_t i = 0; i < work->inputs.count; i++) {
        CLC_TRY(preprocess(work, i, NULL));
        CLC_TRY(measure(work, i, false));
    }
    CLC_TRY(clc_translate(reader, work->inputs, device, unit));
    unit->is_translated = device->language == CLCUDA_LANGUAGE_CUDA_CXX;
    unit->kernels_are_certain = true;
    return judge_warnings(reader, options);
}

clcuda_status clc_prepare_translation(clc_reader *reader, clc_sources *sources,
                                      const clc_capabilities *device, clc_unit *unit) {
    const unsigned version = clc_options_version(&unit->options);
    if (version > 120 && version != 200 && version != 300)
        return CLC_FAIL(
            CLCUDA_ERROR_UNSUPPORTED,
            "-cl-std=CL%u.%u is not supported: '%s' takes OpenCL C up to 1.2, 2.0 and 3.0",
            version / 100, version / 10 % 10, device->device_name);
    return translate(&(preparation){reader, sources, unit, .main = sources->main}, device);
}

/* The names of instances may use the source's macros and types, so they follow it. */
static const char *with_instances(const clc_sources *sources, clc_arena *arena) {
    clc_text text = {0};
    clc_text_add(&text, sources->main.text);
    for (size_t i = 0; i < sources->instances.count; i++)
        clc_text_format(&text, "\n\n#line 1 \"<instance>\"\n" CLT_INSTANCE_WORD " %zu %s;\n", i,
                        sources->instances.items[i]);
    return clc_text_finish(&text, arena);
}

clcuda_status clc_prepare_cuda_c(clc_reader *reader, clc_sources *sources,
                                 const clc_capabilities *device, clc_unit *unit) {
    enum { STACK_PER_LEVEL = 4 << 10 };
    preparation work = {reader, sources, unit,
                        .main = {sources->main.name, with_instances(sources, &unit->arena)}};
    CLC_TRY(clc_predefine_cuda(device, unit, &work.cuda_prelude));
    if (!work.main.text)
        return CLC_NO_MEMORY();
    unit->is_cuda_c = true;
    /* In C++ its pointers stay generic, and so the checks need that version's support. */
    unit->options.language_version = device->language == CLCUDA_LANGUAGE_CUDA_CXX ? 200 : 0;
    unit->stack_bytes = (size_t)CLC_MAX_INSTANCE_NESTING * STACK_PER_LEVEL;
    CLC_TRY(translate(&work, device));
    unit->instances = (clc_strings){0}; /* they are plain kernels now */
    return CLCUDA_OK;
}
