/* Building and loading programs on OpenCL. A module is a cl_program. */
#include "opencl/opencl.h"

#include <string.h>

static clcuda_status join_options(const clc_options *options, bool ask_driver, clc_text *text) {
    clc_text_add(text, ask_driver ? "-cl-kernel-arg-info" : "");
    for (size_t i = 0; i < options->standard.count; i++)
        clc_text_format(text, " %s", options->standard.items[i]);
    for (size_t i = 0; i < options->other.count; i++)
        clc_text_format(text, " %s", options->other.items[i]);
    return text->failed ? CLC_NO_MEMORY() : CLCUDA_OK;
}

static clcuda_status build(const clc_cl_context *context, cl_program program, const clc_unit *unit,
                           bool ask_driver, clc_text *log) {
    clc_text options = {0};
    clcuda_status status = join_options(&unit->options, ask_driver, &options);
    if (!status) {
        const clc_lock_file turn = clc_cl_take_turn_to_build(context, unit, options.data);
        status = CLC_CL(BuildProgram, program, 1, &context->device, options.data, NULL, NULL);
        clc_lock_file_close(turn);
    }
    /* Drivers seldom say which option they dislike. */
    if (status &&
        (unit->options.other.count || clc_pending_fault()->native_code == CL_INVALID_BUILD_OPTIONS))
        clc_text_format(log, "note: the driver's options were %s\n", clc_text_string(&options));
    clc_text_free(&options);

    clc_arena scratch = {0};
    const char *driver_log = NULL;
    const clc_fault cause = *clc_pending_fault();
    clcuda_status asked = CLCUDA_OK;
    CLC_CL_STRING(asked, driver_log, &scratch, GetProgramBuildInfo, program, context->device,
                  CL_PROGRAM_BUILD_LOG);
    *clc_pending_fault() = cause; /* a build does not fail for want of its log */
    clc_cl_append_log(log, driver_log + strspn(driver_log, " \n"), unit->text);
    clc_arena_free(&scratch);
    return status;
}

/* `ask_driver`: for the signatures, in place of our front end. */
static clcuda_status compile(const clc_cl_context *context, const clc_unit *unit, bool ask_driver,
                             clc_code *code, clc_text *log, void **module) {
    const char *text = unit->text;
    cl_int error = CL_SUCCESS;
    cl_program program = clc_cl.CreateProgramWithSource(context->context, 1, &text, NULL, &error);
    CLC_TRY(clc_cl_check(error, "clCreateProgramWithSource"));
    clcuda_status status = build(context, program, unit, ask_driver, log);
    if (!status)
        status = clc_cl_list_kernels(context, program, unit, ask_driver, code);
    if (status)
        clc_cl.ReleaseProgram(program);
    else
        *module = program;
    return status;
}

clcuda_status clc_cl_compile(void *context, const clc_device_spec *device, const clc_unit *unit,
                             clc_code *code, clc_text *log, void **module) {
    (void)device;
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

static clcuda_status load(const clc_cl_context *context, const clc_code *code, void **module) {
    const unsigned char *image = code->image.data;
    cl_int error = CL_SUCCESS;
    cl_program program = clc_cl.CreateProgramWithBinary(context->context, 1, &context->device,
                                                        &code->image.size, &image, NULL, &error);
    CLC_TRY(clc_cl_check(error, "clCreateProgramWithBinary"));
    const clcuda_status status = CLC_CL(BuildProgram, program, 1, &context->device, "", NULL, NULL);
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
static clcuda_status read_image_of_twin(const clc_cl_context *context, cl_program program,
                                        clc_arena *scratch, clc_code *code) {
    const char *source = NULL;
    const char *options = NULL;
    clcuda_status status = CLCUDA_OK;
    CLC_CL_STRING(status, source, scratch, GetProgramInfo, program, CL_PROGRAM_SOURCE);
    CLC_CL_STRING(status, options, scratch, GetProgramBuildInfo, program, context->device,
                  CL_PROGRAM_BUILD_OPTIONS);
    CLC_TRY(status);
    options = clc_arena_format(scratch, "%s -DCLC_FOR_A_BINARY", options);
    if (!options)
        return CLC_NO_MEMORY();
    cl_int error = CL_SUCCESS;
    cl_program twin = clc_cl.CreateProgramWithSource(context->context, 1, &source, NULL, &error);
    CLC_TRY(clc_cl_check(error, "clCreateProgramWithSource"));
    const clc_lock_file turn = clc_cl_take_turn(context, &code->kernels);
    status = CLC_CL(BuildProgram, twin, 1, &context->device, options, NULL, NULL);
    if (!status)
        status = read_image(twin, &code->arena, &code->image);
    clc_lock_file_close(turn);
    clc_cl.ReleaseProgram(twin);
    return status;
}

clcuda_status clc_cl_module_image(void *native_context, void *module, clc_code *code) {
    const clc_cl_context *context = native_context;
    if (!context->spec->keeps_own_cache)
        return read_image(module, &code->arena, &code->image);
    clc_arena scratch = {0};
    const clcuda_status status = read_image_of_twin(context, module, &scratch, code);
    clc_arena_free(&scratch);
    return status;
}

void clc_cl_module_destroy(void *context, void *module) {
    (void)context;
    clc_cl.ReleaseProgram(module);
}
