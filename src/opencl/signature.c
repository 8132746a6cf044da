/* A program's kernels. Signatures come from our front end where it is sure of them, and otherwise
 * from the driver, which names a typedef without resolving it. */
#include "opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

static void classify_value(const char *type, clcuda_parameter *parameter) {
    static const struct {
        const char *name;
        uint32_t bytes;
        clcuda_parameter_kind kind;
    } scalars[] = {
        {"char", 1, CLCUDA_PARAMETER_INTEGER},    {"short", 2, CLCUDA_PARAMETER_INTEGER},
        {"int", 4, CLCUDA_PARAMETER_INTEGER},     {"long", 8, CLCUDA_PARAMETER_INTEGER},
        {"half", 2, CLCUDA_PARAMETER_FLOATING},   {"float", 4, CLCUDA_PARAMETER_FLOATING},
        {"double", 8, CLCUDA_PARAMETER_FLOATING},
    };
    if (clc_starts_with(type, "struct ") || clc_starts_with(type, "union "))
        parameter->kind = CLCUDA_PARAMETER_AGGREGATE;
    type += clc_starts_with(type, "unsigned ") ? strlen("unsigned ") : type[0] == 'u';
    for (size_t i = 0; i < CLC_COUNT(scalars); i++) {
        if (!clc_starts_with(type, scalars[i].name))
            continue;
        const char *lanes = type + strlen(scalars[i].name);
        if (!*lanes) {
            parameter->kind = scalars[i].kind;
            parameter->bytes = scalars[i].bytes;
        } else if (clc_has_word("2 3 4 8 16", lanes)) {
            parameter->kind = CLCUDA_PARAMETER_AGGREGATE;
            parameter->bytes =
                scalars[i].bytes * (*lanes == '3' ? 4 : (uint32_t)strtoul(lanes, NULL, 10));
        }
    }
}

/* For a binary that has no descriptions. Only local memory takes any size with no value, and only
 * it and a buffer take no value at all. */
static clcuda_status try_parameter(cl_kernel kernel, cl_uint index, clcuda_parameter *parameter) {
    static const struct {
        size_t bytes;
        clcuda_parameter meaning;
    } trials[] = {{3 * sizeof(cl_mem), {"", "__local void *", .kind = CLCUDA_PARAMETER_LOCAL}},
                  {sizeof(cl_mem), {"", "__global void *", .kind = CLCUDA_PARAMETER_BUFFER}}};
    *parameter = (clcuda_parameter){"", .type = "unknown"};
    for (size_t i = 0; i < CLC_COUNT(trials) && !parameter->kind; i++) {
        const cl_int code = clc_cl.SetKernelArg(kernel, index, trials[i].bytes, NULL);
        if (!code)
            *parameter = trials[i].meaning;
        else if (code != CL_INVALID_ARG_VALUE && code != CL_INVALID_ARG_SIZE &&
                 code != CL_INVALID_MEM_OBJECT && code != CL_INVALID_SAMPLER)
            return clc_cl_check(code, "clSetKernelArg");
    }
    return CLCUDA_OK;
}

/* No handle fits the other kinds of image, and the driver will say so. */
static clcuda_parameter_kind image_kind(const char *type) {
    const bool is_array = strstr(type, "d_array");
    if (strstr(type, "1d_buffer"))
        return CLCUDA_PARAMETER_IMAGE_1D_BUFFER;
    if (strstr(type, "1d"))
        return is_array ? CLCUDA_PARAMETER_IMAGE_1D_ARRAY : CLCUDA_PARAMETER_IMAGE_1D;
    if (strstr(type, "3d"))
        return CLCUDA_PARAMETER_IMAGE_3D;
    return is_array ? CLCUDA_PARAMETER_IMAGE_2D_ARRAY : CLCUDA_PARAMETER_IMAGE_2D;
}

static clcuda_status read_parameter(clc_arena *scratch, cl_kernel kernel, cl_uint index,
                                    clcuda_parameter *parameter) {
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    CLC_TRY(CLC_CL(GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                   &space, NULL));
    CLC_TRY(CLC_CL(GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                   &qualifiers, NULL));
    const char *name = NULL;
    const char *type = NULL;
    clcuda_status status = CLCUDA_OK;
    CLC_CL_STRING(status, name, scratch, GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME);
    CLC_CL_STRING(status, type, scratch, GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    CLC_TRY(status);
    *parameter = (clcuda_parameter){.name = name, .type = type};
    if (strcmp(type, "sampler_t") == 0) {
        parameter->kind = CLCUDA_PARAMETER_SAMPLER;
        return CLCUDA_OK;
    }
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    CLC_TRY(CLC_CL(GetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
                   &access, NULL));
    if (access != CL_KERNEL_ARG_ACCESS_NONE && !strchr(type, '*') &&
        space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        parameter->kind = image_kind(type);
        parameter->is_const = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
        if (access == CL_KERNEL_ARG_ACCESS_READ_WRITE)
            parameter->type = clc_arena_format(scratch, CLC_READ_WRITE_PREFIX "%s", type);
        return parameter->type ? CLCUDA_OK : CLC_NO_MEMORY();
    }
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        classify_value(type, parameter);
        return CLCUDA_OK;
    }
    const bool local = space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    const bool constant = space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    parameter->kind = local ? CLCUDA_PARAMETER_LOCAL : CLCUDA_PARAMETER_BUFFER;
    parameter->is_const = constant || (qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    const size_t pointee = strcspn(type, "*");
    parameter->type = clc_arena_format(scratch, "%s%s%.*s%s",
                                       local      ? "__local "
                                       : constant ? ""
                                                  : "__global ",
                                       constant              ? "__constant "
                                       : parameter->is_const ? "const "
                                                             : "",
                                       (int)pointee, type, type[pointee] ? " *" : "");
    return parameter->type ? CLCUDA_OK : CLC_NO_MEMORY();
}

static clcuda_status read_kernel(const clc_cl_context *context, clc_arena *scratch,
                                 cl_kernel kernel, const clc_kernel_list *known,
                                 clcuda_signature *signature) {
    cl_uint count = 0;
    CLC_TRY(CLC_CL(GetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    const clc_kernel_info *ours = known ? clc_kernel_list_find(known, signature->name) : NULL;
    if (ours && ours->signature.parameter_count == count) {
        *signature = ours->signature;
        return CLCUDA_OK;
    }
    if (known && count)
        return CLC_FAIL(CLCUDA_ERROR_NO_KERNEL, "the parameters of kernel '%s' cannot be found out",
                        signature->name);
    CLC_TRY(CLC_CL(GetKernelWorkGroupInfo, kernel, context->device,
                   CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof signature->required_local,
                   signature->required_local, NULL));
    clcuda_parameter *parameters = clc_arena_alloc(scratch, count * sizeof *parameters);
    if (!parameters)
        return CLC_NO_MEMORY();
    for (cl_uint i = 0; i < count; i++) {
        const clcuda_status status = read_parameter(scratch, kernel, i, &parameters[i]);
        const bool is_hidden =
            status && clc_pending_fault()->native_code == CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
        CLC_TRY(is_hidden ? try_parameter(kernel, i, &parameters[i]) : status);
    }
    signature->parameters = parameters;
    signature->parameter_count = count;
    return CLCUDA_OK;
}

static clcuda_status list(const clc_cl_context *context, clc_arena *scratch, cl_program program,
                          const clc_unit *unit, bool ask_driver, clc_code *code) {
    const clc_kernel_list *known = ask_driver ? NULL : &unit->kernels;
    size_t count = 0;
    CLC_TRY(CLC_CL(GetProgramInfo, program, CL_PROGRAM_NUM_KERNELS, sizeof count, &count, NULL));
    if (!count)
        return CLCUDA_OK;
    char *names = NULL;
    clcuda_status status = CLCUDA_OK;
    CLC_CL_STRING(status, names, scratch, GetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    CLC_TRY(status);
    while (*(names += strspn(names, ";"))) {
        const char *name = names;
        names += strcspn(names, ";");
        if (*names)
            *names++ = '\0';
        cl_int error = CL_SUCCESS;
        cl_kernel kernel = clc_cl.CreateKernel(program, name, &error);
        CLC_TRY(clc_cl_check(error, "clCreateKernel"));
        clc_kernel_info info = {.signature.name = name,
                                .symbol = name,
                                .takes_ragged_range =
                                    clc_options_allow_ragged_groups(&unit->options)};
        status = read_kernel(context, scratch, kernel, known, &info.signature);
        clc_cl.ReleaseKernel(kernel);
        CLC_TRY(status);
        CLC_TRY(clc_kernel_list_add(&code->arena, &code->kernels, &info));
    }
    return CLCUDA_OK;
}

clcuda_status clc_cl_list_kernels(const clc_cl_context *context, cl_program program,
                                  const clc_unit *unit, bool ask_driver, clc_code *code) {
    if (unit->is_printed) /* the driver would count the hidden parameters */
        return clc_kernel_list_add_all(&code->arena, &code->kernels, &unit->kernels);
    clc_arena scratch = {0};
    const clcuda_status status = list(context, &scratch, program, unit, ask_driver, code);
    clc_arena_free(&scratch);
    return status;
}
