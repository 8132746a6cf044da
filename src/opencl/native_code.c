/* A user's binary or SPIR-V, and what can be found out about its kernels. */
#include "object/elf.h"
#include "object/object.h"
#include "opencl/opencl.h"

#include <string.h>

/* It starts with its own size, two sizes of its parts, and the kernel's name with its length. */
static bool is_kernel_record(clc_bytes record) {
    enum { LENGTH_AT = 20, NAME_AT = 24 };
    if (clc_number_at(record, 0, 8) != record.size)
        return false;
    const clc_bytes name = clc_bytes_at(record, NAME_AT, clc_number_at(record, LENGTH_AT, 4));
    for (size_t i = 0; i < name.size; i++)
        if (((const unsigned char *)name.data)[i] <= ' ')
            return false;
    return name.size;
}

/* PoCL trusts the sizes in its binary, and crashes on one that is cut short. The file ends with a
 * record for each kernel. */
static clcuda_status require_whole_pocl_binary(clc_bytes image) {
    enum { VERSION_AT = 16, KERNELS_AT = 20, HEADER_BYTES = 64, LATEST_KNOWN = 11 };
    if (!clc_starts_with(image.data, "poclbin") ||
        clc_number_at(image, VERSION_AT, 4) > LATEST_KNOWN)
        return CLCUDA_OK;
    uint64_t missing = clc_number_at(image, KERNELS_AT, 4);
    for (size_t end = image.size, at = end; missing && at > HEADER_BYTES; at--) {
        if (is_kernel_record(clc_bytes_at(image, at, end - at))) {
            end = at;
            missing--;
        }
    }
    if (!missing && image.size > HEADER_BYTES)
        return CLCUDA_OK;
    return CLC_FAIL(
        CLCUDA_ERROR_INVALID_BINARY,
        "PoCL's binary is truncated or damaged: its %zu bytes do not end with its kernels",
        image.size);
}

/* Early versions end the process on any other bytes than a 1, a size, a type and that much SPIR-V.
 */
static clcuda_status require_rusticl_binary(clc_bytes image) {
    enum { HEADER_BYTES = 12 };
    if (clc_starts_with(image.data, "rusticl") ||
        (clc_number_at(image, 0, 4) == 1 &&
         HEADER_BYTES + clc_number_at(image, 4, 4) == image.size))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "these %zu bytes are no whole binary of rusticl's",
                    image.size);
}

/* Most likely a source. */
static bool is_text(clc_bytes image) {
    for (size_t i = 0; i < image.size; i++) {
        const unsigned char c = ((const unsigned char *)image.data)[i];
        if (c < '\t' && (c || i + 1 < image.size))
            return false;
    }
    return !clc_starts_with(image.data, "poclbin");
}

/* Drivers crash on each other's code. */
static clcuda_status admit(const clc_device_spec *device, clc_bytes image) {
    const clc_format format = clc_object_format(image);
    const clcuda_device_info *info = &device->info;
    const bool takes_spirv = clc_offers_feature(info, CLCUDA_FEATURE_SPIRV);
    if (format == CLC_FORMAT_SPIRV && !takes_spirv)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "SPIR-V needs the feature 'spirv', which %s (%s) lacks", info->selector,
                        info->name);
    if (format == CLC_FORMAT_OTHER && !is_text(image))
        return strstr(device->target, "rusticl") ? require_rusticl_binary(image)
                                                 : require_whole_pocl_binary(image);
    if (format == CLC_FORMAT_SPIRV ||
        (format == CLC_FORMAT_PTX && device->capabilities.takes_ptx) ||
        (format == CLC_FORMAT_CODE_OBJECT && info->vendor == CLCUDA_VENDOR_AMD &&
         info->type == CLCUDA_DEVICE_GPU))
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY,
                    "the code is %s, and %s (%s) takes only its own driver's binaries%s",
                    clc_format_name(format), info->selector, info->name,
                    takes_spirv ? " and SPIR-V" : "");
}

clcuda_status clc_cl_module_open(void *context, const clc_device_spec *device, clc_code *code,
                                 void **module) {
    CLC_TRY(admit(device, code->image));
    void *program = NULL;
    clcuda_status status = clc_cl_module_load(context, code, &program);
    if (status == CLCUDA_ERROR_BUILD || status == CLCUDA_ERROR_INVALID_BINARY ||
        status == CLCUDA_ERROR_DRIVER)
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_INVALID_BINARY, clc_pending_fault()->native_code,
                               "%s (%s) does not take the code: %s", device->info.selector,
                               device->info.name, clc_pending_fault()->message);
    CLC_TRY(status);
    status = clc_object_format(code->image) == CLC_FORMAT_PTX
                 ? clc_object_signatures(code->image, true, &code->arena, &code->kernels)
                 : clc_cl_list_kernels(context, program, &(clc_unit){0}, true, code);
    if (status)
        clc_cl.ReleaseProgram(program);
    else
        *module = program;
    return status;
}
