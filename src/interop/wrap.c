/* Our handles around other code's objects. */
#include "core/registry.h"
#include "interop/interop.h"

#include <inttypes.h>
#include <stdlib.h>

#define FOREIGN(native, flags) (&(clc_foreign){native, (flags)&CLCUDA_WRAP_OWNED})

static clcuda_status find_device(clcuda_backend backend, intptr_t native, clcuda_device **device) {
    CLC_TRY(clc_require_own_process());
    const char *absence = clcuda_backend_absence(backend);
    if (absence)
        return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE, "back end %s has no device: %s",
                        clcuda_backend_name(backend), absence);
    const clc_driver *driver = clc_driver_load(backend);
    for (size_t i = 0; i < driver->device_count; i++) {
        if (driver->devices[i].spec.handle == native) {
            *device = &driver->devices[i];
            return CLCUDA_OK;
        }
    }
    return CLC_FAIL(CLCUDA_ERROR_NO_DEVICE,
                    "none of the %zu devices of %s has the native handle %" PRIdPTR,
                    driver->device_count, clcuda_backend_name(backend), native);
}

clcuda_device *clcuda_device_wrap(clcuda_backend backend, intptr_t native) {
    clcuda_device *device = NULL;
    CLC_REPORT(find_device(backend, native, &device));
    return device;
}

clcuda_context *clcuda_context_wrap(clcuda_device *device, void *native, unsigned flags) {
    clcuda_context *context = NULL;
    if (CLC_PRESENT(device) && !CLC_REPORT(clc_require_hardware(device)) &&
        !CLC_REPORT(clc_require_flags(flags, CLCUDA_WRAP_OWNED, "context")))
        CLC_REPORT(clc_context_create(device, FOREIGN(native, flags), &context));
    return context;
}

clcuda_queue *clcuda_queue_wrap(clcuda_context *context, void *native, unsigned flags) {
    clcuda_queue *queue = NULL;
    CLC_REPORT(
        clc_queue_create(context, FOREIGN(native, flags), flags & ~CLCUDA_WRAP_OWNED, &queue));
    return queue;
}

static clcuda_status wrap_event(clcuda_context *context, void *native, unsigned flags,
                                clcuda_event **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_flags(flags, CLCUDA_WRAP_OWNED, "event"));
    CLC_TRY(clc_require_pointer(native, "the native event"));
    CLC_TRY(clc_require_device(context));
    if (context->backend->event_admit)
        CLC_TRY(clc_watch(context, context->backend->event_admit(context->native, native)));
    clcuda_event *event = malloc(sizeof *event);
    if (!event)
        return CLC_NO_MEMORY();
    *event = (clcuda_event){.references = 1,
                            .context = clc_context_hold(context),
                            .native = {native, native, NULL},
                            .is_borrowed = !(flags & CLCUDA_WRAP_OWNED),
                            .handles = 1};
    *result = event;
    return CLCUDA_OK;
}

clcuda_event *clcuda_event_wrap(clcuda_context *context, void *native, unsigned flags) {
    clcuda_event *event = NULL;
    CLC_REPORT(wrap_event(context, native, flags, &event));
    return event;
}

typedef struct {
    clc_block block;
    clc_shared shared;
    clc_loan loan; /* empty until the wrap has succeeded */
} foreign_block;

static void dispose(clcuda_context *context, clc_resource *resource) {
    const clc_loan *loan = &((foreign_block *)resource)->loan;
    if (loan->memory.is_owned)
        context->backend->memory_destroy(context->native, (clc_memory)loan->memory.handle);
    if (loan->give_back)
        loan->give_back(loan->lender);
    free(resource);
}

/* A lender's code runs here and now, and not in some later call that may hold our locks. */
static void release_block(clcuda_context *context, clc_block *block) {
    if (((foreign_block *)block)->loan.memory.is_owned) {
        clc_retire(context, &block->resource);
        return;
    }
    clc_await(context, &block->resource);
    dispose(context, &block->resource);
}

static clcuda_status locate(const clcuda_context *context, const clc_loan *loan,
                            clc_located *located) {
    size_t end = 0;
    if (!loan->bytes && !loan->memory.is_owned)
        return CLCUDA_OK;
    CLC_TRY(clc_require_pointer(loan->memory.handle, "the native memory"));
    if (clc_sum_overflows(loan->offset, loan->bytes, &end))
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS, "%zu bytes at offset %zu overflow", loan->bytes,
                        loan->offset);
    const clc_backend *backend = context->backend;
    CLC_TRY(clc_watch(
        context,
        loan->kind == CLC_LOAN_PINNED
            ? backend->pinned_locate(context->native, loan->memory.handle, end, located)
            : backend->memory_locate(context->native, &loan->memory, end ? end : 1, located)));
    located->offset += loan->offset;
    return CLCUDA_OK;
}

/* The host may use it in place, if it has the same address there and running kernels do not mind.
 */
static void share_with_host(const clcuda_context *context, const clc_loan *loan, size_t offset,
                            foreign_block *made) {
    char *start = (char *)loan->memory.handle + loan->offset - offset;
    const bool is_managed = loan->kind == CLC_LOAN_MANAGED;
    made->shared = (clc_shared){made->block.memory, start, is_managed};
    if (is_managed ? context->device->spec.has_managed_memory
                   : (clc_memory)start == made->block.memory)
        made->block.shared = &made->shared;
}

clcuda_status clc_buffer_wrap(clcuda_context *context, const clc_loan *loan, unsigned flags,
                              clcuda_buffer **result) {
    CLC_TRY(clc_require_access_flags(flags));
    CLC_TRY(clc_require_device(context));
    clc_located located = {0};
    CLC_TRY(locate(context, loan, &located));
    flags |= located.flags;
    CLC_TRY(clc_require_access_flags(flags));
    foreign_block *made = malloc(sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    *made = (foreign_block){.block = {.resource.dispose = dispose,
                                      .memory = located.memory,
                                      .is_lent = !loan->memory.is_owned,
                                      .release_foreign = release_block}};
    if (loan->kind != CLC_LOAN_ON_DEVICE && loan->bytes)
        share_with_host(context, loan, located.offset, made);
    CLC_TRY(
        clc_buffer_adopt_part(context, &made->block, located.offset, loan->bytes, flags, result));
    made->loan = *loan;
    return CLCUDA_OK;
}

clcuda_buffer *clcuda_buffer_wrap(clcuda_context *context, void *native, size_t bytes,
                                  unsigned flags) {
    const clc_loan loan = {*FOREIGN(native, flags), .bytes = bytes};
    clcuda_buffer *buffer = NULL;
    if (CLC_PRESENT(context))
        CLC_REPORT(clc_buffer_wrap(context, &loan, flags & ~CLCUDA_WRAP_OWNED, &buffer));
    return buffer;
}
