/* Building and loading programs on OpenCL. A module is a cl_program. */
#include "opencl/opencl.h"

#include "base/size.h"
#include "object/object.h"

#include <string.h>

/* Our front end has seen to these for a printed unit. Its text has doubles that must stay so, and
 * needs OpenCL C 1.2. */
static bool is_applied(const clc_options *options, const char *option) {
    return strcmp(option, "-Werror") == 0 || strcmp(option, "-cl-single-precision-constant") == 0 ||
           (clc_starts_with(option, "-cl-std=") && clc_options_version(options) < 120);
}

/* NVIDIA's driver has only uniform groups, and refuses the option that promises them. */
static bool is_needless(const clc_cl_context *context, const clc_unit *unit, const char *option) {
    if (unit->is_printed && is_applied(&unit->options, option))
        return true;
    return !context->spec->info.has_non_uniform_groups &&
           strcmp(option, "-cl-uniform-work-group-size") == 0;
}

static const char *join_options(const clc_cl_context *context, clc_arena *arena,
                                const clc_unit *unit, bool ask_driver) {
    const clc_options *options = &unit->options;
    clc_text text = {0};
    clc_text_add(&text, ask_driver ? CLC_CL_ASK_PARAMETERS : "");
    clc_text_add(&text, unit->is_printed ? " -w" : "");
    clc_text_add(&text, options->flags & CLC_BUILD_LINE_INFO ? " -g" : "");
    for (size_t i = 0; i < options->standard.count; i++)
        if (!is_needless(context, unit, options->standard.items[i]))
            clc_text_format(&text, " %s", options->standard.items[i]);
    for (size_t i = 0; i < options->other.count; i++)
        clc_text_format(&text, " %s", options->other.items[i]);
    return clc_text_finish(&text, arena);
}

static clcuda_status keep_input(const clc_cl_context *context, const clc_unit *unit,
                                bool ask_driver, clc_code *code) {
    clc_arena *arena = &code->arena;
    code->input = (clc_build_input){.options = join_options(context, arena, unit, ask_driver)};
    for (size_t i = 0; i <= unit->further_count; i++)
        CLC_TRY(clc_strings_add(arena, &code->input.texts,
                                clc_arena_string(arena, clc_unit_at(unit, i).text)));
    return code->input.options ? CLCUDA_OK : CLC_NO_MEMORY();
}

/* `ask_driver`: for the signatures, in place of our front end. */
static clcuda_status compile(const clc_cl_context *context, const clc_unit *unit, bool ask_driver,
                             clc_code *code, clc_text *log, void **module) {
    CLC_TRY(keep_input(context, unit, ask_driver, code));
    cl_program program = NULL;
    const clc_lock_file turn = clc_cl_take_turn_to_build(context, &code->input, &unit->kernels);
    clcuda_status status = clc_cl_build(context, &code->input, log, &program);
    clc_lock_file_close(turn);
    /* Drivers seldom say which option they dislike. */
    const int cause = status ? clc_pending_fault()->native_code : CL_SUCCESS;
    if (status && (unit->options.other.count || cause == CL_INVALID_BUILD_OPTIONS ||
                   cause == CL_INVALID_COMPILER_OPTIONS))
        clc_text_format(log, "note: the driver's options were %s\n", code->input.options);
    CLC_TRY(status);
    status = clc_cl_list_kernels(context, program, unit, ask_driver, code);
    if (status)
        clc_cl.ReleaseProgram(program);
    else
        *module = program;
    return status;
}

static clcuda_status compile_either_way(const clc_cl_context *context, const clc_unit *unit,
                                        clc_code *code, clc_text *log, void **module) {
    const bool ask_driver = !unit->kernels_are_certain;
    const clcuda_status status = compile(context, unit, ask_driver, code, log, module);
    /* Asked for signatures, NVIDIA's compiler writes bad PTX for a kernel with no parameters. */
    const bool other_way = ask_driver ? status == CLCUDA_ERROR_BUILD &&
                                            strstr(clc_text_string(log), "Parsing error near '}'")
                                      : status == CLCUDA_ERROR_NO_KERNEL;
    if (!other_way)
        return status;
    clc_text_free(log);
    code->kernels = (clc_kernel_list){0};
    return compile(context, unit, !ask_driver, code, log, module);
}

static void cut_log(clc_text *log, size_t length) {
    log->length = clc_smaller(log->length, length);
    clc_text_add(log, "");
}

clcuda_status clc_cl_compile(void *context, const clc_device_spec *device, const clc_unit *unit,
                             clc_code *code, clc_text *log, void **module) {
    (void)device;
    const size_t earlier_log = log->length;
    clcuda_status status = compile_either_way(context, unit, code, log, module);
    /* Some drivers do not know -g, and they fail on it as on an error in the source. */
    if (status == CLCUDA_ERROR_BUILD && (unit->options.flags & CLC_BUILD_LINE_INFO)) {
        clc_unit plain = *unit;
        plain.options.flags &= ~(unsigned)CLC_BUILD_LINE_INFO;
        cut_log(log, earlier_log);
        status = compile_either_way(context, &plain, code, log, module);
    }
    if (!status && unit->is_printed) /* Oclgrind warns in spite of -w */
        cut_log(log, earlier_log);
    return status;
}

static clcuda_status load(const clc_cl_context *context, const clc_code *code, void **module) {
    const unsigned char *image = code->image.data;
    const bool is_spirv =
        clc_object_format(code->image) == CLC_FORMAT_SPIRV && clc_cl_optional.CreateProgramWithIL;
    cl_int error = CL_SUCCESS;
    cl_program program =
        is_spirv
            ? clc_cl_optional.CreateProgramWithIL(context->context, image, code->image.size, &error)
            : clc_cl.CreateProgramWithBinary(context->context, 1, &context->device,
                                             &code->image.size, &image, NULL, &error);
    CLC_TRY(clc_cl_check(error, is_spirv ? "clCreateProgramWithIL" : "clCreateProgramWithBinary"));
    const clcuda_status status = CLC_CL(BuildProgram, program, 1, &context->device,
                                        is_spirv ? CLC_CL_ASK_PARAMETERS : "", NULL, NULL);
    if (status)
        clc_cl.ReleaseProgram(program);
    else
        *module = program;
    return status;
}

clcuda_status clc_cl_module_load(void *context, const clc_code *code, void **module) {
    const clc_lock_file turn = clc_cl_take_turn(context, &code->kernels);
    const clcuda_status status = load(context, code, module);
    clc_lock_file_close(turn);
    return status;
}

/* A wrapped context may have several devices. Each has a slot, and only ours was built for. */
static clcuda_status read_image(cl_program module, clc_arena *arena, clc_bytes *image) {
    cl_uint slots = 0;
    CLC_TRY(CLC_CL(GetProgramInfo, module, CL_PROGRAM_NUM_DEVICES, sizeof slots, &slots, NULL));
    size_t *sizes = clc_arena_alloc(arena, (slots + 1) * sizeof *sizes);
    unsigned char **data = clc_arena_alloc(arena, (slots + 1) * sizeof *data);
    if (!sizes || !data)
        return CLC_NO_MEMORY();
    CLC_TRY(CLC_CL(GetProgramInfo, module, CL_PROGRAM_BINARY_SIZES, slots * sizeof *sizes, sizes,
                   NULL));
    cl_uint ours = 0;
    while (ours + 1 < slots && !sizes[ours])
        ours++;
    data[ours] = clc_arena_alloc(arena, sizes[ours] + 1);
    if (!data[ours])
        return CLC_NO_MEMORY();
    CLC_TRY(CLC_CL(GetProgramInfo, module, CL_PROGRAM_BINARIES, slots * sizeof *data, data, NULL));
    *image = (clc_bytes){data[ours], sizes[ours]};
    return CLCUDA_OK;
}

/* Asked for its binary, a program of PoCL 7.1 loses the values of its variables, and PoCL packs up
 * a folder that other processes' launches are writing to. So the binary comes from a twin that
 * never runs, to which one more option gives a folder of its own. */
static clcuda_status read_image_of_twin(const clc_cl_context *context, clc_code *code) {
    clc_build_input input = code->input;
    input.options = clc_arena_format(&code->arena, "%s -DCLC_FOR_A_BINARY", input.options);
    if (!input.options)
        return CLC_NO_MEMORY();
    cl_program twin = NULL;
    clc_text log = {0};
    const clc_lock_file turn = clc_cl_take_turn(context, &code->kernels);
    clcuda_status status = clc_cl_build(context, &input, &log, &twin);
    if (!status)
        status = read_image(twin, &code->arena, &code->image);
    clc_lock_file_close(turn);
    if (twin)
        clc_cl.ReleaseProgram(twin);
    clc_text_free(&log);
    return status;
}

clcuda_status clc_cl_module_image(void *native_context, void *module, clc_code *code) {
    const clc_cl_context *context = native_context;
    return context->spec->keeps_own_cache ? read_image_of_twin(context, code)
                                          : read_image(module, &code->arena, &code->image);
}

void clc_cl_module_destroy(void *context, void *module) {
    (void)context;
    clc_cl.ReleaseProgram(module);
}
