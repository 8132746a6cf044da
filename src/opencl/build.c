/* From source to a cl_program: one text is built, and several are compiled and then linked. */
#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

/* `text` is the source that the log's line numbers count in. */
static void append_log(const clc_cl_context *context, cl_program program, const char *text,
                       clc_text *log) {
    clc_arena scratch = {0};
    const char *driver_log = NULL;
    const clc_fault cause = *clc_pending_fault();
    clcuda_status asked = CLCUDA_OK;
    CLC_CL_STRING(asked, driver_log, &scratch, GetProgramBuildInfo, program, context->device,
                  CL_PROGRAM_BUILD_LOG);
    *clc_pending_fault() = cause; /* a build does not fail for want of its log */
    clc_cl_append_log(log, driver_log + strspn(driver_log, " \n"), text);
    if (log->length && log->data[log->length - 1] != '\n')
        clc_text_add(log, "\n");
    clc_arena_free(&scratch);
}

/* Here and in `link_objects`, `*program` may be set even after a failure. */
static clcuda_status compile(const clc_cl_context *context, const clc_build_input *input,
                             size_t index, clc_text *log, cl_program *program) {
    const char *text = input->texts.items[index];
    cl_int error = CL_SUCCESS;
    *program = clc_cl.CreateProgramWithSource(context->context, 1, &text, NULL, &error);
    CLC_TRY(clc_cl_check(error, "clCreateProgramWithSource"));
    const cl_device_id *device = &context->device;
    const clcuda_status status =
        input->texts.count == 1
            ? CLC_CL(BuildProgram, *program, 1, device, input->options, NULL, NULL)
            : CLC_CL(CompileProgram, *program, 1, device, input->options, 0, NULL, NULL, NULL,
                     NULL);
    append_log(context, *program, text, log);
    return status;
}

typedef struct {
    const clc_cl_context *context;
    const cl_program *objects;
    cl_uint count;
    clc_text *log;
} linking;

static void CL_CALLBACK append_link_log(cl_program program, void *state) {
    const linking *job = state;
    if (program)
        append_log(job->context, program, "", job->log);
}

static clcuda_status link_objects(linking *job, const char *unit_options, cl_program *program) {
    const clc_cl_context *context = job->context;
    /* PoCL links before it returns, and shows a program that has failed only to the callback. It
     * also forgets the parameters unless it is asked again, by an option that is not a linker's. */
    const bool is_pocl = context->spec->keeps_own_cache;
    const char *options =
        is_pocl && strstr(unit_options, CLC_CL_ASK_PARAMETERS) ? CLC_CL_ASK_PARAMETERS : "";
    cl_int error = CL_SUCCESS;
    *program =
        clc_cl.LinkProgram(context->context, 1, &context->device, options, job->count, job->objects,
                           is_pocl ? append_link_log : NULL, is_pocl ? job : NULL, &error);
    if (!is_pocl)
        append_link_log(*program, job);
    return clc_cl_check(error, "clLinkProgram");
}

/* It goes on past a unit with errors, so that the log has those of all. */
static clcuda_status compile_and_link(const clc_cl_context *context, const clc_build_input *input,
                                      clc_text *log, cl_program *program) {
    const size_t count = input->texts.count;
    cl_program *objects = calloc(count, sizeof(cl_program));
    if (!objects)
        return CLC_NO_MEMORY();
    clcuda_status status = CLCUDA_OK;
    for (size_t i = 0; i < count && (!status || status == CLCUDA_ERROR_BUILD); i++) {
        const clcuda_status own = compile(context, input, i, log, &objects[i]);
        status = own ? own : status;
    }
    if (!status)
        status = link_objects(&(linking){context, objects, (cl_uint)count, log}, input->options,
                              program);
    for (size_t i = 0; i < count && objects[i]; i++)
        clc_cl.ReleaseProgram(objects[i]);
    free(objects);
    return status;
}

clcuda_status clc_cl_build(const clc_cl_context *context, const clc_build_input *input,
                           clc_text *log, cl_program *result) {
    cl_program program = NULL;
    const clcuda_status status = input->texts.count == 1
                                     ? compile(context, input, 0, log, &program)
                                     : compile_and_link(context, input, log, &program);
    if (!status)
        *result = program;
    else if (program)
        clc_cl.ReleaseProgram(program);
    return status;
}
