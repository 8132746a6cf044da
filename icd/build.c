/* Building, compiling and linking. Each is complete, and has called its callback, on return. */
#include "options.h"
#include "program.h"

#include <stdio.h>

typedef void(CL_CALLBACK *build_callback)(cl_program program, void *user);

typedef struct job {
    /* Makes one device's build. */
    cl_int (*run)(const struct job *job, cl_uint slot, const char *const *options,
                  icd_build *result);
    cl_program program;
    const char *options;
    cl_uint input_count; /* of headers, or of programs to link */
    const cl_program *inputs;
    const char *const *header_names;
    bool makes_library;
    bool is_chosen[ICD_MAX_DEVICES]; /* by slot */
} job;

/* ---- One device ---- */

static cl_int open_source(const job *work, cl_uint slot, const char *source,
                          clcuda_program **inner) {
    cl_context context = work->program->object.context;
    return ICD_CALL(context, (*inner = clcuda_program_create(context->inner[slot], source),
                              clcuda_program_set_language(*inner, CLCUDA_LANGUAGE_OPENCL_C)));
}

/* The driver's own come first, so that the program's prevail. */
static cl_int list_options(const job *work, cl_uint slot, const char ***list) {
    cl_context context = work->program->object.context;
    char *own = icd_macro_options(context->devices[slot]);
    char *all = NULL;
    const bool has_text = own && asprintf(&all, "%s %s", own, work->options) >= 0;
    const cl_int code = has_text ? icd_compiler_options(all, list) : CL_OUT_OF_HOST_MEMORY;
    free(has_text ? all : NULL);
    free(own);
    return code;
}

/* Few programs have a callback, and all read the log. */
static void refuse_option(cl_context context, const char *option, icd_build *result) {
    if (asprintf(&result->log, "'%s' is not an option of OpenCL's compiler", option) < 0)
        result->log = NULL;
    else
        icd_tell(context, "%s", result->log);
}

static void keep_log(clcuda_program *inner, icd_build *result) {
    result->log = inner ? strdup(clcuda_program_build_log(inner)) : NULL;
}

/* Takes `inner` over, and builds it unless `code` is a failure. */
static cl_int finish_executable(const job *work, cl_int code, clcuda_program *inner,
                                const char *const *options, icd_build *result) {
    if (!code)
        code = ICD_CALL_AS(work->program->object.context, CL_INVALID_BUILD_OPTIONS,
                           clcuda_program_build(inner, options));
    keep_log(inner, result);
    if (code)
        clcuda_program_release(inner);
    else
        result->executable = inner;
    return code;
}

static cl_int link_archive(const job *work, cl_uint slot, const icd_archive *archive,
                           icd_build *result) {
    const char **unit_options = calloc(archive->unit_count, sizeof *unit_options);
    if (!unit_options)
        return CL_OUT_OF_HOST_MEMORY;
    clcuda_program *inner = NULL;
    cl_int code = CL_SUCCESS;
    const char *next = archive->strings;
    for (size_t i = 0; i < archive->unit_count && !code; i++) {
        char name[32];
        snprintf(name, sizeof name, "unit %zu", i + 1);
        unit_options[i] = next;
        const char *text = icd_next_string(next);
        next = icd_next_string(text);
        code =
            i ? ICD_CALL(work->program->object.context, clcuda_program_add_unit(inner, name, text))
              : open_source(work, slot, text, &inner);
    }
    const char **options = NULL;
    if (!code)
        code = icd_shared_options(unit_options, archive->unit_count, &options);
    code = finish_executable(work, code, inner, options, result);
    free(options);
    free(unit_options);
    return code;
}

static cl_int build_one(const job *work, cl_uint slot, const char *const *options,
                        icd_build *result) {
    const icd_build *loaded = &work->program->builds[slot];
    if (work->program->source) {
        clcuda_program *inner = NULL;
        const cl_int code = open_source(work, slot, work->program->source, &inner);
        return finish_executable(work, code, inner, options, result);
    }
    if (loaded->archive)
        return link_archive(work, slot, loaded->archive, result);
    result->executable = clcuda_program_retain(loaded->executable);
    return result->executable ? CL_SUCCESS : CL_INVALID_BINARY;
}

static cl_int compile_one(const job *work, cl_uint slot, const char *const *options,
                          icd_build *result) {
    cl_context context = work->program->object.context;
    clcuda_program *inner = NULL;
    cl_int code = open_source(work, slot, work->program->source, &inner);
    /* Of headers with one name OpenCL takes the first, and the library the last. */
    for (cl_uint i = work->input_count; i-- && !code;)
        code = ICD_CALL(context, clcuda_program_add_header(inner, work->header_names[i],
                                                           work->inputs[i]->source));
    const char *text = NULL;
    if (!code)
        code = ICD_CALL_AS(context, CL_INVALID_BUILD_OPTIONS,
                           text = clcuda_program_make_unit(inner, options));
    if (!code)
        code = icd_archive_add(&result->archive, CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT,
                               work->options, text);
    keep_log(inner, result);
    clcuda_program_release(inner);
    return code;
}

static cl_int link_one(const job *work, cl_uint slot, const char *const *options,
                       icd_build *result) {
    (void)options; /* each unit has its own */
    icd_archive *all = NULL;
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < work->input_count && !code; i++) {
        icd_lock(work->inputs[i]);
        const icd_archive *input = work->inputs[i]->builds[slot].archive;
        code = input ? icd_archive_add_all(&all, CL_PROGRAM_BINARY_TYPE_LIBRARY, input)
                     : CL_INVALID_OPERATION;
        icd_unlock(work->inputs[i]);
    }
    if (!code && work->makes_library) {
        result->archive = all;
        return CL_SUCCESS;
    }
    if (!code && all)
        code = link_archive(work, slot, all, result);
    free(all);
    return code;
}

/* ---- All the chosen devices ---- */

static cl_int check_call(cl_uint device_count, const cl_device_id *devices, build_callback notify,
                         const void *user) {
    return !device_count != !devices || (user && !notify) ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int choose_devices(job *work, cl_uint count, const cl_device_id *devices) {
    for (cl_uint i = 0; i < count; i++) {
        cl_uint slot = 0;
        ICD_TRY(icd_program_slot(work->program, devices[i], &slot));
        work->is_chosen[slot] = true;
    }
    for (cl_uint i = 0; !count && i < work->program->slot_count; i++)
        work->is_chosen[work->program->slots[i]] = true;
    return CL_SUCCESS;
}

static cl_int mark_in_progress(const job *work) {
    cl_program program = work->program;
    icd_lock(program);
    bool is_free = !program->kernel_count;
    for (cl_uint slot = 0; slot < ICD_MAX_DEVICES; slot++)
        is_free &= !work->is_chosen[slot] || program->builds[slot].status != CL_BUILD_IN_PROGRESS;
    for (cl_uint slot = 0; slot < ICD_MAX_DEVICES && is_free; slot++)
        if (work->is_chosen[slot])
            program->builds[slot].status = CL_BUILD_IN_PROGRESS;
    icd_unlock(program);
    return is_free ? CL_SUCCESS
                   : ICD_REFUSE(program->object.context, CL_INVALID_OPERATION,
                                "the program has kernels, or is being built");
}

static cl_int run_on(const job *work, cl_uint slot) {
    icd_build result = {.options = strdup(work->options)};
    const char **options = NULL;
    cl_int code = result.options ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    if (!code && work->run != link_one)
        code = list_options(work, slot, &options);
    if (code == CL_INVALID_BUILD_OPTIONS)
        refuse_option(work->program->object.context, options[0], &result);
    code = code ? code : work->run(work, slot, options, &result);
    free(options);
    result.status = code ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    icd_lock(work->program);
    icd_build *build = &work->program->builds[slot];
    icd_build replaced = *build;
    if (code && !work->program->source) { /* a binary is all that such a program has */
        result.executable = replaced.executable;
        result.archive = replaced.archive;
        replaced.executable = NULL;
        replaced.archive = NULL;
    }
    *build = result;
    icd_unlock(work->program);
    icd_build_clear(&replaced);
    return code;
}

static cl_int run(job *work, build_callback notify, void *user) {
    ICD_TRY(mark_in_progress(work));
    work->options = work->options ? work->options : "";
    cl_int first_failure = CL_SUCCESS;
    for (cl_uint slot = 0; slot < ICD_MAX_DEVICES; slot++) {
        const cl_int code = work->is_chosen[slot] ? run_on(work, slot) : CL_SUCCESS;
        first_failure = first_failure ? first_failure : code;
    }
    if (notify)
        notify(work->program, user);
    return first_failure;
}

cl_int clBuildProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                      const char *options, build_callback notify, void *user) {
    job work = {build_one, program, .options = options};
    ICD_TRY(icd_require(program, ICD_PROGRAM));
    ICD_TRY(check_call(device_count, devices, notify, user));
    ICD_TRY(choose_devices(&work, device_count, devices));
    if (program->is_linked)
        return ICD_REFUSE(program->object.context, CL_INVALID_OPERATION,
                          "a program that the linker has made cannot be built");
    return run(&work, notify, user);
}

cl_int clCompileProgram(cl_program program, cl_uint device_count, const cl_device_id *devices,
                        const char *options, cl_uint header_count, const cl_program *headers,
                        const char **header_names, build_callback notify, void *user) {
    job work = {compile_one,       program,
                options,           .input_count = header_count,
                .inputs = headers, .header_names = header_names};
    ICD_TRY(icd_require(program, ICD_PROGRAM));
    ICD_TRY(check_call(device_count, devices, notify, user));
    if (!header_count != !headers || !header_count != !header_names)
        return CL_INVALID_VALUE;
    ICD_TRY(choose_devices(&work, device_count, devices));
    bool has_sources = program->source;
    for (cl_uint i = 0; i < header_count; i++) {
        ICD_TRY(icd_require(headers[i], ICD_PROGRAM));
        has_sources &= headers[i]->source != NULL;
    }
    if (!has_sources)
        return ICD_REFUSE(program->object.context, CL_INVALID_OPERATION,
                          "the program or one of its headers has no source");
    const cl_int code = run(&work, notify, user);
    return code == CL_BUILD_PROGRAM_FAILURE   ? CL_COMPILE_PROGRAM_FAILURE
           : code == CL_INVALID_BUILD_OPTIONS ? CL_INVALID_COMPILER_OPTIONS
                                              : code;
}

/* A device is left out if none of the inputs is compiled for it. */
static cl_int choose_linkable(job *work) {
    bool has_any = false;
    for (cl_uint slot = 0; slot < ICD_MAX_DEVICES; slot++) {
        cl_uint compiled = 0;
        for (cl_uint i = 0; i < work->input_count && work->is_chosen[slot]; i++) {
            icd_lock(work->inputs[i]);
            compiled += work->inputs[i]->builds[slot].archive != NULL;
            icd_unlock(work->inputs[i]);
        }
        if (compiled && compiled < work->input_count) {
            has_any = false;
            break;
        }
        work->is_chosen[slot] = compiled;
        has_any |= work->is_chosen[slot];
    }
    return has_any ? CL_SUCCESS
                   : ICD_REFUSE(work->program->object.context, CL_INVALID_OPERATION,
                                "each input of a link must be a compiled object or a library");
}

static cl_int prepare_link(job *work, cl_context context, cl_uint device_count,
                           const cl_device_id *devices) {
    if (!work->input_count || !work->inputs)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < work->input_count; i++)
        ICD_TRY(icd_require_in(context, work->inputs[i], ICD_PROGRAM));
    ICD_TRY(icd_linker_options(context, work->options, &work->makes_library));
    ICD_TRY(icd_program_create(context, device_count, devices, &work->program));
    work->program->is_linked = true;
    ICD_TRY(choose_devices(work, 0, NULL));
    return choose_linkable(work);
}

cl_program clLinkProgram(cl_context context, cl_uint device_count, const cl_device_id *devices,
                         const char *options, cl_uint input_count, const cl_program *inputs,
                         build_callback notify, void *user, cl_int *errcode_ret) {
    job work = {link_one, .options = options, .input_count = input_count, .inputs = inputs};
    cl_int code = icd_require(context, ICD_CONTEXT);
    code = code ? code : check_call(device_count, devices, notify, user);
    code = code ? code : prepare_link(&work, context, device_count, devices);
    code = code ? code : run(&work, notify, user);
    if (code != CL_BUILD_PROGRAM_FAILURE)
        return icd_hand_over(work.program, code, errcode_ret);
    if (errcode_ret)
        *errcode_ret = CL_LINK_PROGRAM_FAILURE;
    return work.program; /* for its log */
}
