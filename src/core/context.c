#include "core/handles.h"

#include "core/backlog.h"
#include "core/bridge.h"
#include "core/staging.h"

#include <stdlib.h>

static clcuda_status require_not_lost(const clcuda_device *device) {
    if (!atomic_load_explicit(&device->lost, memory_order_relaxed))
        return CLCUDA_OK;
    return CLC_FAIL_FOLLOW_ON(CLCUDA_ERROR_DEVICE_LOST,
                              "device '%s' is lost: a kernel faulted, for example by writing out "
                              "of bounds, and this process cannot use the device again",
                              device->spec.info.name);
}

clcuda_status clc_require_hardware(const clcuda_device *device) {
    if (device->spec.native)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                    "'%s' is a compile-only target: it builds programs and runs nothing",
                    device->spec.info.selector);
}

clcuda_status clc_require_device(const clcuda_context *context) {
    CLC_TRY(clc_require_hardware(context->device));
    return require_not_lost(context->device);
}

clcuda_status clc_watch(const clcuda_context *context, clcuda_status status) {
    if (status != CLCUDA_ERROR_DEVICE_LOST)
        return status;
    atomic_store(&context->device->lost, true);
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(
        status, fault->native_code,
        "device '%s' is lost, most likely because an earlier kernel faulted (%s)",
        clc_info(context)->name, fault->message);
}

clcuda_status clc_wrong_context(const clcuda_context *own, const char *what,
                                const clcuda_context *other) {
    return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT,
                    "the %s belongs to another context (on %s) than this call's (on %s)", what,
                    clc_info(own)->selector, clc_info(other)->selector);
}

clcuda_status clc_context_create(clcuda_device *device, const clc_foreign *foreign,
                                 clcuda_context **result) {
    CLC_TRY(clc_require(device, "device"));
    CLC_TRY(require_not_lost(device));
    clcuda_context *context = calloc(1, sizeof *context);
    if (!context)
        return CLC_NO_MEMORY();
    context->device = device;
    context->stages =
        device->spec.info.type != CLCUDA_DEVICE_CPU && !clc_switched_off("CLCUDA_STAGING");
    context->backend = device->platform->backend;
    const clcuda_status status =
        device->spec.native
            ? clc_watch(context,
                        context->backend->context_create(&device->spec, foreign, &context->native))
            : CLCUDA_OK;
    if (status) {
        free(context);
        return status;
    }
    context->is_traced = clc_trace_is_on();
    context->is_checked = clc_switched_on("CLCUDA_CHECK");
    clc_mutex_init(&context->fault_log.lock);
    atomic_init(&context->references, 1);
    atomic_init(&context->handles, 1);
    clc_mutex_init(&context->timelines.lock);
    clc_mutex_init(&context->lock);
    context->image_gate.changed = (clc_condition)CLC_CONDITION_INIT;
    clc_pool_open(context);
    *result = context;
    return CLCUDA_OK;
}

clcuda_context *clcuda_context_create(clcuda_device *device) {
    clcuda_context *context = NULL;
    CLC_REPORT(clc_context_create(device, NULL, &context));
    return context;
}

clcuda_context *clc_context_hold(clcuda_context *context) {
    clc_retain(&context->references);
    return context;
}

clcuda_context *clcuda_context_retain(clcuda_context *context) {
    if (!context)
        return NULL;
    clc_retain(&context->handles);
    return clc_context_hold(context);
}

void clcuda_context_release(clcuda_context *context) {
    if (!context)
        return;
    if (clc_drop(&context->handles))
        clc_backlogs_settle(context);
    clc_context_drop(context);
}

void clc_context_drop(clcuda_context *context) {
    if (!clc_drop(&context->references))
        return;
    clc_attachment *primitives = context->primitives;
    if (primitives)
        primitives->destroy(primitives);
    clc_close_upload_queues(context);
    clc_drain(context);
    clc_fault_log_close(context);
    clc_pool_close(context);
    clc_staging_destroy(context);
    clc_close_bridges(context);
    if (context->native)
        context->backend->context_destroy(context->native);
    clc_mutex_destroy(&context->timelines.lock);
    clc_mutex_destroy(&context->lock);
    free(context);
}

clcuda_device *clcuda_context_device(clcuda_context *context) {
    return CLC_PRESENT(context) ? context->device : NULL;
}
