/* Making programs, and what they say about themselves. */
#include "program.h"

void icd_build_clear(icd_build *build) {
    free(build->options);
    free(build->log);
    free(build->archive);
    clcuda_program_release(build->executable);
    *build = (icd_build){.status = CL_BUILD_NONE};
}

static void dispose(void *handle) {
    cl_program program = handle;
    for (cl_uint i = 0; i < program->slot_count; i++)
        icd_build_clear(&program->builds[program->slots[i]]);
    free(program->source);
}

cl_int icd_program_slot(cl_program program, cl_device_id device, cl_uint *slot) {
    ICD_TRY(icd_find_slot(program->object.context, device, slot));
    for (cl_uint i = 0; i < program->slot_count; i++)
        if (program->slots[i] == *slot)
            return CL_SUCCESS;
    return CL_INVALID_DEVICE;
}

cl_int icd_program_create(cl_context context, cl_uint count, const cl_device_id *devices,
                          cl_program *result) {
    if (!devices) {
        count = context->device_count;
        devices = context->devices;
    }
    cl_program program = *result = icd_create(ICD_PROGRAM, sizeof *program, context, dispose);
    if (!program)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < count; i++) {
        cl_uint slot = 0;
        if (!icd_program_slot(program, devices[i], &slot))
            continue; /* it is listed twice */
        ICD_TRY(icd_find_slot(context, devices[i], &slot));
        program->slots[program->slot_count++] = slot;
        program->builds[slot].status = CL_BUILD_NONE;
    }
    return CL_SUCCESS;
}

clcuda_program *icd_executable(cl_program program, cl_uint slot) {
    const icd_build *build = &program->builds[slot];
    return build->status == CL_BUILD_SUCCESS ? build->executable : NULL;
}

clcuda_program *icd_any_executable(cl_program program) {
    clcuda_program *found = NULL;
    for (cl_uint i = 0; i < program->slot_count && !found; i++)
        found = icd_executable(program, program->slots[i]);
    return found;
}

/* Some programs count a string's NUL in its length. */
static size_t length_of(const char **strings, const size_t *lengths, cl_uint index) {
    return lengths && lengths[index] ? strnlen(strings[index], lengths[index])
                                     : strlen(strings[index]);
}

static cl_int create_from_source(cl_context context, cl_uint count, const char **strings,
                                 const size_t *lengths, cl_program *result) {
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    if (!count || !strings)
        return CL_INVALID_VALUE;
    size_t total = 0;
    for (cl_uint i = 0; i < count; i++) {
        if (!strings[i])
            return CL_INVALID_VALUE;
        total += length_of(strings, lengths, i);
    }
    ICD_TRY(icd_program_create(context, 0, NULL, result));
    char *end = (*result)->source = calloc(1, total + 1);
    if (!end)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < count; i++)
        end = mempcpy(end, strings[i], length_of(strings, lengths, i));
    return CL_SUCCESS;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    cl_program program = NULL;
    const cl_int code = create_from_source(context, count, strings, lengths, &program);
    return icd_hand_over(program, code, errcode_ret);
}

static cl_int load(cl_program program, cl_device_id device, const void *binary, size_t bytes) {
    cl_context context = program->object.context;
    cl_uint slot = 0;
    if (!binary || !bytes)
        return CL_INVALID_VALUE;
    ICD_TRY(icd_program_slot(program, device, &slot));
    icd_build *build = &program->builds[slot];
    icd_build_clear(build);
    if (icd_is_archive(binary, bytes))
        return icd_archive_load(binary, bytes, &build->archive);
    const cl_int code = ICD_CALL(context, build->executable = clcuda_program_create_from_binary(
                                              context->inner[slot], binary, bytes));
    /* One for another device is built again from its source, which can fail. */
    return code == CL_BUILD_PROGRAM_FAILURE ? CL_INVALID_BINARY : code;
}

static cl_int create_from_binaries(cl_context context, cl_uint count, const cl_device_id *devices,
                                   const size_t *sizes, const unsigned char **binaries,
                                   cl_int *codes, cl_program *result) {
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    if (!count || !devices || !sizes || !binaries)
        return CL_INVALID_VALUE;
    ICD_TRY(icd_program_create(context, count, devices, result));
    cl_int first_failure = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        const cl_int code = load(*result, devices[i], binaries[i], sizes[i]);
        if (codes)
            codes[i] = code;
        first_failure = first_failure ? first_failure : code;
    }
    return first_failure;
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *codes, cl_int *errcode_ret) {
    cl_program program = NULL;
    const cl_int code =
        create_from_binaries(context, count, devices, sizes, binaries, codes, &program);
    return icd_hand_over(program, code, errcode_ret);
}

cl_int clRetainProgram(cl_program program) {
    return icd_retain(program, ICD_PROGRAM);
}

cl_int clReleaseProgram(cl_program program) {
    return icd_release(program, ICD_PROGRAM);
}

/* ---- Queries. All but the entry points run under the program's lock. ---- */

static cl_int binary_of(cl_program program, cl_uint index, const void **binary, size_t *bytes) {
    const icd_build *build = &program->builds[program->slots[index]];
    *binary = build->archive;
    *bytes = build->archive ? build->archive->bytes : 0;
    return build->executable ? ICD_CALL(program->object.context,
                                        *binary = clcuda_program_binary(build->executable, bytes))
                             : CL_SUCCESS;
}

static cl_int reply_binary_sizes(icd_reply reply, cl_program program) {
    size_t sizes[ICD_MAX_DEVICES] = {0};
    const void *binary = NULL;
    for (cl_uint i = 0; i < program->slot_count && reply.value; i++)
        ICD_TRY(binary_of(program, i, &binary, &sizes[i]));
    return icd_reply_bytes(reply, sizes, program->slot_count * sizeof *sizes);
}

/* Here the value is the program's list of where to put them. */
static cl_int reply_binaries(icd_reply reply, cl_program program) {
    void *const *places = reply.value;
    const size_t list_bytes = program->slot_count * sizeof *places;
    if (places && reply.capacity < list_bytes)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < program->slot_count && places; i++) {
        const void *binary = NULL;
        size_t bytes = 0;
        if (places[i])
            ICD_TRY(binary_of(program, i, &binary, &bytes));
        if (binary)
            memcpy(places[i], binary, bytes);
    }
    if (reply.size)
        *reply.size = list_bytes;
    return CL_SUCCESS;
}

static cl_int reply_devices(icd_reply reply, cl_program program) {
    cl_device_id devices[ICD_MAX_DEVICES];
    for (cl_uint i = 0; i < program->slot_count; i++)
        devices[i] = program->object.context->devices[program->slots[i]];
    return icd_reply_bytes(reply, devices, program->slot_count * sizeof(cl_device_id));
}

static cl_int reply_kernel_names(icd_reply reply, clcuda_program *executable) {
    const size_t count = clcuda_program_kernel_count(executable);
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += strlen(clcuda_program_kernel_signature(executable, i)->name) + 1;
    char *names = calloc(1, bytes);
    if (!names)
        return CL_OUT_OF_HOST_MEMORY;
    char *end = names;
    for (size_t i = 0; i < count; i++)
        end =
            stpcpy(stpcpy(end, i ? ";" : ""), clcuda_program_kernel_signature(executable, i)->name);
    const cl_int code = icd_reply_text(reply, names);
    free(names);
    return code;
}

static cl_int reply_about_program(icd_reply reply, cl_program program, cl_program_info name) {
    clcuda_program *executable = icd_any_executable(program);
    switch (name) {
    case CL_PROGRAM_REFERENCE_COUNT: return ICD_REPLY(reply, cl_uint, program->object.references);
    case CL_PROGRAM_CONTEXT: return ICD_REPLY(reply, cl_context, program->object.context);
    case CL_PROGRAM_NUM_DEVICES: return ICD_REPLY(reply, cl_uint, program->slot_count);
    case CL_PROGRAM_DEVICES: return reply_devices(reply, program);
    case CL_PROGRAM_SOURCE: return icd_reply_text(reply, program->source ? program->source : "");
    case CL_PROGRAM_IL: return icd_reply_bytes(reply, NULL, 0);
    case CL_PROGRAM_BINARY_SIZES: return reply_binary_sizes(reply, program);
    case CL_PROGRAM_BINARIES: return reply_binaries(reply, program);
    case CL_PROGRAM_NUM_KERNELS:
        return executable ? ICD_REPLY(reply, size_t, clcuda_program_kernel_count(executable))
                          : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_KERNEL_NAMES:
        return executable ? reply_kernel_names(reply, executable) : CL_INVALID_PROGRAM_EXECUTABLE;
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT: return ICD_REPLY(reply, cl_bool, CL_FALSE);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, size_t capacity, void *value,
                        size_t *size) {
    ICD_TRY(icd_require(program, ICD_PROGRAM));
    icd_lock(program);
    const cl_int code = reply_about_program(icd_reply_to(capacity, value, size), program, name);
    icd_unlock(program);
    return code;
}

static cl_program_binary_type type_of(const icd_build *build) {
    if (build->archive)
        return (cl_program_binary_type)build->archive->type;
    return build->executable ? CL_PROGRAM_BINARY_TYPE_EXECUTABLE : CL_PROGRAM_BINARY_TYPE_NONE;
}

static cl_int reply_variable_bytes(icd_reply reply, cl_context context,
                                   clcuda_program *executable) {
    size_t bytes = 0;
    if (executable)
        ICD_TRY(ICD_CALL(context, bytes = clcuda_program_variable_bytes(executable)));
    return ICD_REPLY(reply, size_t, bytes);
}

static cl_int reply_about_build(icd_reply reply, cl_context context, const icd_build *build,
                                cl_program_build_info name) {
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS: return ICD_REPLY(reply, cl_build_status, build->status);
    case CL_PROGRAM_BUILD_OPTIONS:
        return icd_reply_text(reply, build->options ? build->options : "");
    case CL_PROGRAM_BUILD_LOG: return icd_reply_text(reply, build->log ? build->log : "");
    case CL_PROGRAM_BINARY_TYPE: return ICD_REPLY(reply, cl_program_binary_type, type_of(build));
    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE:
        return reply_variable_bytes(reply, context, build->executable);
    default: return CL_INVALID_VALUE;
    }
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info name,
                             size_t capacity, void *value, size_t *size) {
    cl_uint slot = 0;
    ICD_TRY(icd_require(program, ICD_PROGRAM));
    ICD_TRY(icd_program_slot(program, device, &slot));
    icd_lock(program);
    const cl_int code = reply_about_build(icd_reply_to(capacity, value, size),
                                          program->object.context, &program->builds[slot], name);
    icd_unlock(program);
    return code;
}
