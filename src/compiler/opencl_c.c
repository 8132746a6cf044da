#include "compiler/opencl_c.h"

#include "base/size.h"
#include "compiler/device/library.h"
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
    clc_inputs inputs;
} preparation;

static void start_reading(void *state) {
    preparation *work = state;
    work->finder = clc_finder_start(work->reader, work->sources, &work->unit->options.folders);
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
        .value_of = for_driver && !unit->is_checked ? NULL : clc_undefined_value,
        .merges_twins = unit->merges_twins};
    return work->job.predefined ? clc_reader_run(work->reader, start_reading, work)
                                : CLC_NO_MEMORY();
}

static clcuda_status preprocess(preparation *work, size_t index, clc_text *spliced) {
    clc_preprocessed *result = &work->inputs.items[index];
    const size_t first = work->unit->is_checked; /* of the user's */
    clc_preprocess_job job = work->job;
    job.unit = index + 1;
    job.main = index < first    ? (clc_file){CLC_BUILT_IN_FILE, clc_embedded_check_cl}
               : index == first ? work->sources->main
                                : work->sources->units.items[index - first - 1];
    job.definitions = index < first ? "" : job.definitions;
    job.spliced = spliced;
    const clcuda_status status = clc_preprocess(work->reader, &job, result);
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
    preparation work = {reader, sources, unit, .inputs = {0}};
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

clcuda_status clc_prepare_translation(clc_reader *reader, clc_sources *sources,
                                      const clc_capabilities *device, clc_unit *unit) {
    const clc_options *options = &unit->options;
    const unsigned version = clc_options_version(options);
    if (version > 120 && version != 200 && version != 300)
        return CLC_FAIL(
            CLCUDA_ERROR_UNSUPPORTED,
            "-cl-std=CL%u.%u is not supported: '%s' takes OpenCL C up to 1.2, 2.0 and 3.0",
            version / 100, version / 10 % 10, device->device_name);
    preparation work = {reader, sources, unit, .inputs = {0}};
    reader->is_quiet = options->flags & CLC_BUILD_NO_WARNINGS;
    CLC_TRY(start(&work, device, device->language == CLCUDA_LANGUAGE_OPENCL_C));
    for (size_t i = 0; i < work.inputs.count; i++) {
        CLC_TRY(preprocess(&work, i, NULL));
        CLC_TRY(measure(&work, i, false));
    }
    CLC_TRY(clc_translate(reader, work.inputs, device, unit));
    unit->is_translated = device->language == CLCUDA_LANGUAGE_CUDA_CXX;
    unit->kernels_are_certain = true;
    if (reader->has_warned && (options->flags & CLC_BUILD_WARNINGS_FAIL))
        return CLC_FAIL(CLCUDA_ERROR_BUILD, "error: -Werror makes these warnings errors");
    return CLCUDA_OK;
}
