#include "core/handles.h"

#include <stdlib.h>

static void dispose(clcuda_context *context, clc_resource *resource) {
    clcuda_host_buffer *buffer = (clcuda_host_buffer *)resource;
    context->backend->pinned_destroy(context->native, buffer->native, buffer->data);
    free(buffer);
}

/* An empty buffer still gets an address, so that NULL always means failure. */
static clcuda_status pin(const clcuda_context *context, clcuda_host_buffer *buffer) {
    return context->backend->pinned_create(context->native, buffer->bytes ? buffer->bytes : 1,
                                           &buffer->native, &buffer->data);
}

static clcuda_status create(clcuda_context *context, size_t bytes, clcuda_host_buffer **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_device(context));
    clcuda_host_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return CLC_NO_MEMORY();
    buffer->bytes = bytes;
    clc_collect(context);
    clcuda_status status = pin(context, buffer);
    if (status) {
        clc_drain(context);
        status = pin(context, buffer);
    }
    if (status) {
        free(buffer);
        if (status == CLCUDA_ERROR_DEVICE_LOST)
            return clc_watch(context, status);
        const clc_fault *fault = clc_pending_fault();
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_OUT_OF_HOST_MEMORY, fault->native_code,
                               "cannot get %zu bytes of page-locked memory for '%s': %s", bytes,
                               clc_info(context)->name, fault->message);
    }
    /* Transfers see only an address, so any queue may be using it. */
    atomic_init(&buffer->resource.users, CLC_EVERY_TIMELINE);
    buffer->resource.dispose = dispose;
    atomic_init(&buffer->references, 1);
    buffer->context = clcuda_context_retain(context);
    clc_lock(&context->lock);
    clc_list_append(&context->host_buffers, &buffer->among_host_buffers);
    clc_unlock(&context->lock);
    *result = buffer;
    return CLCUDA_OK;
}

clcuda_host_buffer *clcuda_host_buffer_create(clcuda_context *context, size_t bytes) {
    clcuda_host_buffer *buffer = NULL;
    CLC_REPORT(create(context, bytes, &buffer));
    return buffer;
}

clcuda_host_buffer *clcuda_host_buffer_retain(clcuda_host_buffer *buffer) {
    if (buffer)
        clc_retain(&buffer->references);
    return buffer;
}

void clcuda_host_buffer_release(clcuda_host_buffer *buffer) {
    if (!buffer || !clc_drop(&buffer->references))
        return;
    clcuda_context *context = buffer->context;
    clc_lock(&context->lock);
    clc_list_remove(&context->host_buffers, &buffer->among_host_buffers);
    clc_unlock(&context->lock);
    clc_retire(context, &buffer->resource);
    clcuda_context_release(context);
}

void *clcuda_host_buffer_data(clcuda_host_buffer *buffer) {
    return CLC_PRESENT(buffer) ? buffer->data : NULL;
}

size_t clcuda_host_buffer_size(clcuda_host_buffer *buffer) {
    return CLC_PRESENT(buffer) ? buffer->bytes : 0;
}

void *clc_host_buffer_handle(const clcuda_host_buffer *buffer) {
    return buffer->native;
}

/* The caller holds the context's lock. */
static clcuda_host_buffer *find(const clcuda_context *context, const void *start, size_t bytes) {
    for (clc_link *link = context->host_buffers.last; link; link = link->previous) {
        clcuda_host_buffer *buffer = CLC_MEMBER(link, clcuda_host_buffer, among_host_buffers);
        if (bytes <= buffer->bytes &&
            (uintptr_t)start - (uintptr_t)buffer->data <= buffer->bytes - bytes)
            return buffer;
    }
    return NULL;
}

clcuda_host_buffer *clc_host_buffer_find(clcuda_context *context, const void *start, size_t bytes) {
    clc_lock(&context->lock);
    clcuda_host_buffer *buffer = find(context, start, bytes);
    const bool is_alive = buffer && clc_retain_if_alive(&buffer->references);
    clc_unlock(&context->lock);
    return is_alive ? buffer : NULL;
}

bool clc_is_in_host_buffer(clcuda_context *context, const void *address) {
    clc_lock(&context->lock);
    const bool is_found = find(context, address, 1);
    clc_unlock(&context->lock);
    return is_found;
}
