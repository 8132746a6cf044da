/* Memory that the host reaches on CUDA and HIP: page-locked, and shared. */
#include "stream/stream.h"

static clcuda_status allocate_on_host(const clc_stream_context *context, size_t bytes,
                                      unsigned flags, void **data) {
    int code = 0;
    CLC_IN_CONTEXT(context, code, context->driver->calls.host_allocate(data, bytes, flags));
    return clc_stream_check(context->driver, code, "allocating host memory");
}

static clcuda_status pinned_create(void *native, size_t bytes, void **pinned, void **data) {
    CLC_TRY(allocate_on_host(native, bytes, CLC_HOST_PORTABLE, data));
    *pinned = *data;
    return CLCUDA_OK;
}

static void pinned_destroy(void *native, void *pinned, void *data) {
    (void)pinned;
    const clc_stream_context *context = native;
    CLC_DESTROY_IN_CONTEXT(context, context->driver->calls.host_deallocate(data));
}

static clcuda_status pin(void *native, void *host, size_t bytes, void **pinned) {
    const clc_stream_context *context = native;
    int code = 0;
    CLC_IN_CONTEXT(context, code,
                   context->driver->calls.host_register(host, bytes, CLC_HOST_PORTABLE));
    *pinned = host;
    const clcuda_status status = clc_stream_check(context->driver, code, "locking host memory");
    return code == CLC_RESULT_ALREADY_REGISTERED || code == CLC_RESULT_INVALID_VALUE
               ? CLCUDA_ERROR_INVALID_VALUE
               : status;
}

static void unpin(void *native, void *pinned, void *host) {
    (void)pinned;
    const clc_stream_context *context = native;
    CLC_DESTROY_IN_CONTEXT(context, context->driver->calls.host_unregister(host));
}

static clcuda_status allocate_managed(const clc_stream_context *context, size_t bytes,
                                      void **data) {
    uintptr_t address = 0;
    int code = 0;
    CLC_IN_CONTEXT(context, code,
                   context->driver->calls.allocate_managed(&address, bytes, CLC_MANAGED_GLOBAL));
    *data = (void *)address; /* NOLINT(performance-no-int-to-ptr): the host has it too */
    CLC_TRY(clc_stream_check(context->driver, code, "allocating managed memory"));
    if (context->driver->coarsen)
        code = context->driver->coarsen(*data, bytes, context->ordinal);
    const clcuda_status status = clc_stream_check(context->driver, code, "advising managed memory");
    if (status)
        CLC_DESTROY_IN_CONTEXT(context, context->driver->calls.deallocate(address));
    return status;
}

/* On Windows, on Tegra and before Pascal, a host that touches managed memory while any kernel runs
 * crashes. There kernels reach into the host's memory instead, at the same address. */
static clcuda_status shared_create(void *native, size_t bytes, unsigned flags, clc_shared *shared) {
    (void)flags;
    const clc_stream_context *context = native;
    CLC_TRY(context->spec->has_managed_memory
                ? allocate_managed(context, bytes, &shared->address)
                : allocate_on_host(context, bytes,
                                   CLC_HOST_PORTABLE | CLC_HOST_MAPPED |
                                       context->driver->coarse_host_flag,
                                   &shared->address));
    shared->memory = (clc_memory)shared->address;
    shared->is_managed = context->spec->has_managed_memory;
    return CLCUDA_OK;
}

static void shared_destroy(void *native, const clc_shared *shared) {
    const clc_stream_context *context = native;
    if (context->spec->has_managed_memory)
        CLC_DESTROY_IN_CONTEXT(context, context->driver->calls.deallocate(shared->memory));
    else
        pinned_destroy(native, NULL, shared->address);
}

static int find_ends(const clc_stream_calls *calls, char *host, size_t bytes, uintptr_t ends[2]) {
    const int code = calls->host_address(&ends[0], host, 0);
    return code ? code : calls->host_address(&ends[1], host + bytes - 1, 0);
}

static clcuda_status pinned_locate(void *native, void *host, size_t bytes, clc_located *located) {
    const clc_stream_context *context = native;
    uintptr_t ends[2] = {0};
    int code = CLC_RESULT_INVALID_VALUE;
    if (context->driver->calls.host_address && bytes <= UINTPTR_MAX - (uintptr_t)host)
        CLC_IN_CONTEXT(context, code, find_ends(&context->driver->calls, host, bytes, ends));
    const clcuda_status status = clc_stream_check(context->driver, code, "looking at the pointer");
    if (code == CLC_RESULT_INVALID_VALUE || (!code && ends[1] - ends[0] != bytes - 1))
        return CLC_FAIL_NATIVE(
            CLCUDA_ERROR_WRONG_CONTEXT, code,
            "the %zu bytes at %p are on the host, and not all page-locked for %s", bytes, host,
            context->spec->info.selector);
    *located = clc_stream_located(context, ends[0]);
    return status;
}

void clc_stream_fill_host_memory(clc_backend *backend) {
    backend->pinned_locate = pinned_locate;
    backend->pinned_create = pinned_create;
    backend->pinned_destroy = pinned_destroy;
    backend->pin = pin;
    backend->unpin = unpin;
    backend->shared_create = shared_create;
    backend->shared_destroy = shared_destroy;
}
