/* From the library's failures to OpenCL's codes, and their messages to the context's callback. */
#include "context.h"

#include <stdarg.h>
#include <stdio.h>

/* A loader that the library calls may call this driver again. */
static _Thread_local unsigned depth;
static _Thread_local int was_muted;

/* The callback may ask about the object that has failed, so it never runs under a lock. */
static _Thread_local struct {
    unsigned depth;
    cl_context context; /* the locked object holds it */
    char *message;
} postponed;

void icd_start_postponing(void) {
    postponed.depth++;
}

void icd_end_postponing(void) {
    if (--postponed.depth || !postponed.message)
        return;
    char *message = postponed.message;
    postponed.message = NULL;
    postponed.context->notify(message, NULL, 0, postponed.context->user);
    free(message);
}

void icd_tell(cl_context context, const char *format, ...) {
    if (!context || !context->notify)
        return;
    char *message = NULL;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&message, format, values);
    va_end(values);
    if (length < 0)
        return;
    icd_start_postponing();
    free(postponed.message);
    postponed.message = message;
    postponed.context = context;
    icd_end_postponing();
}

static cl_int code_of(const clcuda_error *error, cl_int invalid_value) {
    switch (error->status) {
    case CLCUDA_ERROR_INVALID_VALUE: return invalid_value;
    case CLCUDA_ERROR_INVALID_HANDLE:
    case CLCUDA_ERROR_OUT_OF_BOUNDS: return CL_INVALID_VALUE;
    case CLCUDA_ERROR_INVALID_STATE:
    case CLCUDA_ERROR_UNSUPPORTED: return CL_INVALID_OPERATION;
    case CLCUDA_ERROR_INVALID_RANGE: return CL_INVALID_WORK_GROUP_SIZE;
    case CLCUDA_ERROR_INVALID_ARGUMENT: return CL_INVALID_KERNEL_ARGS;
    case CLCUDA_ERROR_WRONG_CONTEXT: return CL_INVALID_CONTEXT;
    case CLCUDA_ERROR_NO_DEVICE:
    case CLCUDA_ERROR_FORKED: return CL_DEVICE_NOT_AVAILABLE;
    case CLCUDA_ERROR_NO_COMPILER: return CL_COMPILER_NOT_AVAILABLE;
    case CLCUDA_ERROR_NO_KERNEL: return CL_INVALID_KERNEL_NAME;
    case CLCUDA_ERROR_BUILD:
        return error->native_code == CL_INVALID_BUILD_OPTIONS ? CL_INVALID_BUILD_OPTIONS
                                                              : CL_BUILD_PROGRAM_FAILURE;
    case CLCUDA_ERROR_INVALID_BINARY: return CL_INVALID_BINARY;
    case CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY: return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    case CLCUDA_ERROR_OUT_OF_HOST_MEMORY: return CL_OUT_OF_HOST_MEMORY;
    default: return CL_OUT_OF_RESOURCES;
    }
}

/* The program may use the library itself, so its handler stays as it is. */
void icd_enter_library(void) {
    if (!depth++)
        was_muted = clcuda_mute_errors(1);
    clcuda_clear_error();
}

cl_int icd_leave_library(cl_context context, cl_int invalid_value) {
    if (!--depth)
        clcuda_mute_errors(was_muted);
    const clcuda_error *error = clcuda_last_error();
    if (!error)
        return CL_SUCCESS;
    const cl_int code = code_of(error, invalid_value);
    /* Whoever asked for checks wants their findings, and few programs have a callback. */
    if (error->status == CLCUDA_ERROR_KERNEL_FAULT && !(context && context->notify))
        fprintf(stderr, "clcuda: %s\n", error->message);
    icd_tell(context, "%s", error->message);
    clcuda_clear_error();
    return code;
}
