/* Checks objects that other code made, before the back end takes them. */
#include "stream/stream.h"

clcuda_status clc_stream_admit_context(clc_stream_context *context, const clc_foreign *foreign) {
    const clc_stream_driver *driver = context->driver;
    if (driver->adopt)
        return driver->adopt(context, foreign);
    if (foreign->handle)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "%s has no contexts of its own to wrap; pass NULL", driver->title);
    return clc_stream_check(driver, driver->open(context), "opening the device");
}

clcuda_status clc_stream_admit_queue(const clc_stream_context *context, void *stream) {
    if ((uintptr_t)stream == CLC_STREAM_PER_THREAD)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "the per-thread default stream is another one on each thread, so it cannot "
                        "be a queue; create a stream");
    if (clc_is_default_stream(stream) || !context->driver->stream_context)
        return CLCUDA_OK;
    void *owner = NULL;
    int code = 0;
    CLC_IN_CONTEXT(context, code, context->driver->stream_context(stream, &owner));
    CLC_TRY(clc_stream_check(context->driver, code, "looking at the stream"));
    if (owner == context->handle)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT,
                    "the stream belongs to another context than this call's (on %s); see "
                    "clcuda_context_wrap",
                    context->spec->info.selector);
}

/* Counts the mapped bytes from `address` on, until there are enough. Memory from the virtual memory
 * calls, as PyTorch's may be, is several allocations end to end. */
static int measure(const clc_stream_calls *calls, uintptr_t address, size_t wanted,
                   uintptr_t *first_start, size_t *found) {
    int code = 0;
    while (!code && *found < wanted) {
        uintptr_t start = 0;
        size_t bytes = 0;
        code = calls->address_range(&start, &bytes, address + *found);
        if (!code && start + bytes <= address + *found)
            code = CLC_RESULT_INVALID_VALUE;
        if (!*found)
            *first_start = start;
        if (!code)
            *found = start + bytes - address;
    }
    return code;
}

clcuda_status clc_stream_locate(void *native, const clc_foreign *foreign, size_t bytes,
                                clc_located *located) {
    const clc_stream_context *context = native;
    const uintptr_t address = (uintptr_t)foreign->handle;
    uintptr_t start = 0;
    size_t found = 0;
    int code = 0;
    CLC_IN_CONTEXT(
        context, code,
        measure(&context->driver->calls, address, foreign->is_owned ? 1 : bytes, &start, &found));
    const clcuda_status status = clc_stream_check(context->driver, code, "looking at the pointer");
    if (status && code != CLC_RESULT_INVALID_VALUE && code != CLC_RESULT_NOT_FOUND)
        return status;
    if (!found)
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_INVALID_VALUE, code,
                               "%p is not in device memory that %s knows", foreign->handle,
                               context->spec->info.selector);
    if (found < bytes)
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                        "the device memory at %p has %zu bytes, and not %zu", foreign->handle,
                        found, bytes);
    if (foreign->is_owned && start != address)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "%p cannot be owned: it is %zu bytes into its allocation", foreign->handle,
                        (size_t)(address - start));
    int ordinal = context->ordinal;
    if (context->driver->memory_ordinal)
        CLC_TRY(clc_stream_check(context->driver,
                                 context->driver->memory_ordinal(address, &ordinal),
                                 "looking at the pointer"));
    if (ordinal != context->ordinal)
        return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT, "%p is on device %d, and the context is on %s",
                        foreign->handle, ordinal, context->spec->info.selector);
    *located = clc_stream_located(context, address);
    return CLCUDA_OK;
}
