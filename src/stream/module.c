/* A user's native code on CUDA and HIP, and a module's variables. */
#include "object/object.h"
#include "stream/stream.h"

#include <string.h>

static clcuda_status unbundle(const char *architecture, clc_code *code) {
    clc_bytes member = {0};
    CLC_TRY(clc_bundle_member(code->image, architecture, &member));
    code->image = (clc_bytes){clc_arena_copy(&code->arena, member.data, member.size), member.size};
    return code->image.data ? clc_object_require_whole(code->image) : CLC_NO_MEMORY();
}

static clcuda_status admit(const clcuda_device_info *device, clc_code *code) {
    const bool is_amd = device->vendor == CLCUDA_VENDOR_AMD;
    if (is_amd && clc_object_format(code->image) == CLC_FORMAT_BUNDLE)
        CLC_TRY(unbundle(device->architecture, code));
    const clc_format format = clc_object_format(code->image);
    if (format == CLC_FORMAT_PTX)
        code->image.size = strlen(code->image.data);
    if (is_amd ? format == CLC_FORMAT_CODE_OBJECT
               : format == CLC_FORMAT_PTX || format == CLC_FORMAT_CUBIN)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_INVALID_BINARY, "the code is %s, and %s takes %s",
                    clc_format_name(format), device->selector,
                    is_amd ? "a code object, or a bundle that is not compressed"
                           : "PTX or a cubin (nvcc --ptx or --cubin)");
}

static int load_with_log(const clc_stream_calls *calls, const void *image, char *log, size_t room,
                         void **module) {
    if (!calls->module_load_with)
        return calls->module_load(module, image);
    int options[] = {CLC_JIT_LOG, CLC_JIT_LOG_BYTES};
    void *values[] = {log, (void *)room}; /* NOLINT(performance-no-int-to-ptr): the driver's way */
    return calls->module_load_with(module, image, CLC_COUNT(options), options, values);
}

clcuda_status clc_stream_module_open(void *native, const clc_device_spec *device, clc_code *code,
                                     void **module) {
    const clc_stream_context *context = native;
    CLC_TRY(admit(&device->info, code));
    CLC_TRY(clc_object_signatures(code->image, false, &code->arena, &code->kernels));
    if (!context)
        return CLCUDA_OK;
    char log[CLC_MESSAGE_BYTES / 2] = "";
    int result = 0;
    CLC_IN_CONTEXT(
        context, result,
        load_with_log(&context->driver->calls, code->image.data, log, sizeof log - 1, module));
    const clcuda_status status = clc_stream_check(context->driver, result, "loading it");
    if (!status || clc_stream_status(result) != CLCUDA_ERROR_DRIVER)
        return status;
    return CLC_FAIL_NATIVE(CLCUDA_ERROR_INVALID_BINARY, result,
                           "%s (%s) does not take the code, %s: %s%s%s", device->info.selector,
                           device->info.architecture,
                           clc_format_name(clc_object_format(code->image)),
                           clc_pending_fault()->message, *log ? "\n" : "", log);
}

clcuda_status clc_stream_module_variable(void *native, void *module, const char *symbol,
                                         clc_located *located, size_t *bytes) {
    const clc_stream_context *context = native;
    uintptr_t address = 0;
    int code = 0;
    CLC_IN_CONTEXT(context, code,
                   context->driver->calls.module_global(&address, bytes, module, symbol));
    *located = clc_stream_located(context, address);
    return clc_stream_check(context->driver, code, "finding a variable");
}
