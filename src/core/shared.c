/* Shared buffers, and the addresses of buffers. */
#include "core/handles.h"

#include <stdlib.h>

typedef struct {
    clc_block block;
    clc_shared shared;
} shared_block;

static void dispose(clcuda_context *context, clc_resource *resource) {
    shared_block *made = (shared_block *)resource;
    context->backend->shared_destroy(context->native, &made->shared);
    context->pool.shared_bytes -= made->block.bytes;
    free(made);
}

static void release_block(clcuda_context *context, clc_block *block) {
    if (context->backend->shared_withdraw)
        context->backend->shared_withdraw(context->native, block->shared);
    clc_retire(context, &block->resource);
}

static clcuda_status allocate(clcuda_context *context, size_t bytes, unsigned flags,
                              clc_shared *shared) {
    clc_collect(context);
    clcuda_status status = context->backend->shared_create(context->native, bytes, flags, shared);
    if (status == CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY) {
        clc_pool_make_room(context);
        status = context->backend->shared_create(context->native, bytes, flags, shared);
    }
    if (status != CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY)
        return clc_watch(context, status);
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(status, fault->native_code,
                           "cannot allocate %zu bytes of shared memory for '%s': %s", bytes,
                           clc_info(context)->name, fault->message);
}

static clcuda_status create(clcuda_context *context, size_t bytes, unsigned flags,
                            clcuda_buffer **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_access_flags(flags));
    CLC_TRY(clc_require_device(context));
    if (!bytes)
        return clc_buffer_adopt(context, NULL, 0, flags, result);
    CLC_TRY(clc_require_allocatable(context, bytes));
    shared_block *made = calloc(1, sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    clcuda_status status = allocate(context, bytes, flags, &made->shared);
    if (status) {
        free(made);
        return status;
    }
    context->pool.shared_bytes += bytes;
    /* Any kernel may follow a pointer into it. */
    made->block = (clc_block){.resource = {.users = CLC_EVERY_TIMELINE, .dispose = dispose},
                              .memory = made->shared.memory,
                              .bytes = bytes,
                              .shared = &made->shared,
                              .release_foreign = release_block};
    status = clc_buffer_adopt(context, &made->block, bytes, flags, result);
    if (!status)
        return clc_buffer_poison_if_checked(result);
    release_block(context, &made->block);
    return status;
}

clcuda_buffer *clcuda_buffer_create_shared(clcuda_context *context, size_t bytes, unsigned flags) {
    clcuda_buffer *buffer = NULL;
    CLC_REPORT(create(context, bytes, flags, &buffer));
    return buffer;
}

static clcuda_status find_address(const clcuda_buffer *buffer, uint64_t *address) {
    CLC_TRY(clc_require(buffer, "buffer"));
    if (!buffer->bytes)
        return CLCUDA_OK;
    clc_block *block = buffer->block;
    CLC_TRY(block->shared ? clc_require_feature(buffer->context, CLCUDA_FEATURE_SHARED_ADDRESSES,
                                                "the address of a shared buffer")
                          : clc_require_feature(buffer->context, CLCUDA_FEATURE_BUFFER_ADDRESSES,
                                                "the address of a buffer that is not shared"));
    /* The pool no longer learns from the arguments which queues use it. */
    atomic_store(&block->resource.users, CLC_EVERY_TIMELINE);
    *address = (block->shared ? (uintptr_t)block->shared->address : block->memory) + buffer->offset;
    return CLCUDA_OK;
}

uint64_t clcuda_buffer_address(clcuda_buffer *buffer) {
    uint64_t address = 0;
    CLC_REPORT(find_address(buffer, &address));
    return address;
}
