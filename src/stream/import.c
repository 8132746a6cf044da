/* Vulkan's memory and semaphores on CUDA and HIP. The static functions that return an int need the
 * context current, and give the driver's code. */
#include "os/handle.h"
#include "stream/stream.h"

static clc_external_handle describe(const clc_import *import) {
    clc_external_handle handle = {
        .type = (import->kind == CLC_IMPORT_TIMELINE ? CLC_EXTERNAL_TIMELINE_FD : CLC_EXTERNAL_FD) +
                !CLC_HANDLES_ARE_FILES};
    if (CLC_HANDLES_ARE_FILES)
        handle.file = (int)import->handle;
    else
        handle.windows[0] = import->handle;
    return handle;
}

static int open_memory(const clc_stream_calls *calls, clc_import *import) {
    const clc_external_memory memory = {describe(import), import->bytes,
                                        .flags = import->is_dedicated ? CLC_EXTERNAL_DEDICATED : 0};
    int code = calls->import_memory(&import->native, &memory);
    if (code)
        return code;
    import->has_taken_handle = true;
    code = calls->import_map(&import->memory, import->native,
                             &(clc_external_part){.bytes = import->bytes});
    if (code)
        calls->import_destroy(import->native);
    return code;
}

static int open_semaphore(const clc_stream_calls *calls, clc_import *import) {
    const int code = calls->import_semaphore(&import->native,
                                             &(clc_external_semaphore){.handle = describe(import)});
    import->has_taken_handle = !code;
    return code;
}

clcuda_status clc_stream_import_open(void *native, clc_import *import) {
    const clc_stream_context *context = native;
    const clc_stream_calls *calls = &context->driver->calls;
    int code = 0;
    CLC_IN_CONTEXT(context, code,
                   import->kind == CLC_IMPORT_MEMORY ? open_memory(calls, import)
                                                     : open_semaphore(calls, import));
    /* A bad handle is an unknown error, which HIP's NVIDIA platform takes for a lost device. */
    return clc_stream_check(context->driver, code, "importing") ? clc_stream_status(code)
                                                                : CLCUDA_OK;
}

static int close_import(const clc_stream_calls *calls, const clc_import *import) {
    if (import->kind != CLC_IMPORT_MEMORY)
        return calls->semaphore_destroy(import->native);
    calls->deallocate(import->memory);
    return calls->import_destroy(import->native);
}

void clc_stream_import_close(void *native, const clc_import *import) {
    const clc_stream_context *context = native;
    CLC_DESTROY_IN_CONTEXT(context, close_import(&context->driver->calls, import));
}

/* Memory needs no hand-over here. */
int clc_stream_hand_over(const clc_stream_queue *queue, const clc_handover *handover) {
    const clc_stream_calls *calls = &queue->context->driver->calls;
    if (handover->import->kind == CLC_IMPORT_MEMORY)
        return 0;
    const clc_semaphore_value value = {.value = handover->value};
    return (handover->gives ? calls->semaphore_signal : calls->semaphore_wait)(
        &handover->import->native, &value, 1, queue->stream);
}

/* ROCm has the calls for semaphores, but they work only on Windows, and for binary ones. */
void clc_stream_offer_imports(const clc_stream_calls *calls, clcuda_device_info *info) {
    const bool is_amd = info->vendor == CLCUDA_VENDOR_AMD;
    const bool has_semaphores = calls->import_semaphore && calls->semaphore_wait &&
                                calls->semaphore_signal && calls->semaphore_destroy;
    clc_offer_feature(info, CLCUDA_FEATURE_VULKAN_MEMORY,
                      calls->import_memory && calls->import_map && calls->import_destroy);
    clc_offer_feature(info, CLCUDA_FEATURE_VULKAN_SEMAPHORES,
                      has_semaphores && !(is_amd && CLC_HANDLES_ARE_FILES));
    clc_offer_feature(info, CLCUDA_FEATURE_VULKAN_TIMELINES, has_semaphores && !is_amd);
}
