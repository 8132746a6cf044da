#include "core/backlog.h"

#include <stdlib.h>

static clc_mutex all_lock = CLC_MUTEX_INIT; /* guards the list */
static clc_list all;                        /* the host buffers of every context */

static void forget(clcuda_host_buffer *buffer) {
    clc_lock(&all_lock);
    clc_list_remove(&all, &buffer->among_all);
    clc_unlock(&all_lock);
}

static void dispose(clcuda_context *context, clc_resource *resource) {
    clcuda_host_buffer *buffer = (clcuda_host_buffer *)resource;
    if (!buffer->is_wrapped) {
        forget(buffer); /* first, since its address may be anyone's next */
        context->backend->pinned_destroy(context->native, buffer->native, buffer->data);
    } else if (buffer->bytes) {
        context->backend->unpin(context->native, buffer->native, buffer->data);
        forget(buffer);
    }
    free(buffer);
}

static clcuda_status explain(const clcuda_context *context, clcuda_status status, const char *verb,
                             size_t bytes) {
    if (status == CLCUDA_ERROR_DEVICE_LOST)
        return clc_watch(context, status);
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(
        status == CLCUDA_ERROR_INVALID_VALUE ? status : CLCUDA_ERROR_OUT_OF_HOST_MEMORY,
        fault->native_code, "cannot %s %zu bytes of page-locked memory for '%s': %s", verb, bytes,
        clc_info(context)->name, fault->message);
}

static clcuda_host_buffer *hand_out(clcuda_host_buffer *buffer) {
    clcuda_context *context = clc_context_hold(buffer->context);
    /* Transfers see only an address, so any queue may be using it. */
    atomic_init(&buffer->resource.users, CLC_EVERY_TIMELINE);
    buffer->resource.dispose = dispose;
    atomic_init(&buffer->references, 1);
    atomic_init(&buffer->handles, 1);
    clc_lock(&context->lock);
    clc_list_append(&context->host_buffers, &buffer->among_host_buffers);
    clc_unlock(&context->lock);
    return buffer;
}

/* An empty buffer still gets an address, so that NULL always means failure. */
static clcuda_status pin(const clcuda_context *context, clcuda_host_buffer *buffer) {
    return context->backend->pinned_create(context->native, buffer->bytes ? buffer->bytes : 1,
                                           &buffer->native, &buffer->data);
}

clcuda_status clc_host_buffer_create(clcuda_context *context, size_t bytes,
                                     clcuda_host_buffer **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_device(context));
    clcuda_host_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return CLC_NO_MEMORY();
    buffer->context = context;
    buffer->bytes = bytes;
    clc_collect(context);
    clcuda_status status = pin(context, buffer);
    if (status) {
        clc_drain(context);
        status = pin(context, buffer);
    }
    if (status) {
        free(buffer);
        return explain(context, status, "get", bytes);
    }
    clc_lock(&all_lock);
    clc_list_append(&all, &buffer->among_all);
    clc_unlock(&all_lock);
    *result = hand_out(buffer);
    return CLCUDA_OK;
}

clcuda_host_buffer *clcuda_host_buffer_create(clcuda_context *context, size_t bytes) {
    clcuda_host_buffer *buffer = NULL;
    CLC_REPORT(clc_host_buffer_create(context, bytes, &buffer));
    return buffer;
}

/* A driver's locks hold for the whole process. CUDA refuses a second one on the same bytes, and
 * ROCm gets confused by it. */
static clcuda_status claim(clcuda_host_buffer *buffer) {
    const uintptr_t start = (uintptr_t)buffer->data;
    clcuda_status status = CLCUDA_OK;
    clc_lock(&all_lock);
    for (clc_link *link = all.first; link && !status; link = link->next) {
        const clcuda_host_buffer *other = CLC_MEMBER(link, clcuda_host_buffer, among_all);
        const uintptr_t other_start = (uintptr_t)other->data;
        if (other->context->backend->id == buffer->context->backend->id &&
            start < other_start + other->bytes && other_start < start + buffer->bytes)
            status = CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                              "the %zu bytes at %p overlap the host buffer of %zu bytes at %p",
                              buffer->bytes, buffer->data, other->bytes, other->data);
    }
    if (!status)
        clc_list_append(&all, &buffer->among_all);
    clc_unlock(&all_lock);
    return status;
}

static clcuda_status lock_in_place(clcuda_host_buffer *buffer) {
    const clcuda_context *context = buffer->context;
    CLC_TRY(claim(buffer));
    const clcuda_status status =
        context->backend->pin(context->native, buffer->data, buffer->bytes, &buffer->native);
    if (!status)
        return CLCUDA_OK;
    forget(buffer);
    return explain(context, status, "turn the caller's memory into", buffer->bytes);
}

static clcuda_status wrap(clcuda_context *context, void *host, size_t bytes,
                          clcuda_host_buffer **result) {
    CLC_TRY(clc_require(context, "context"));
    if (bytes)
        CLC_TRY(clc_require_pointer(host, "the host pointer"));
    if (bytes > UINTPTR_MAX - (uintptr_t)host)
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                        "%zu bytes at %p go past the end of the address space", bytes, host);
    CLC_TRY(clc_require_device(context));
    clcuda_host_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return CLC_NO_MEMORY();
    *buffer =
        (clcuda_host_buffer){.context = context, .data = host, .bytes = bytes, .is_wrapped = true};
    const clcuda_status status = bytes ? lock_in_place(buffer) : CLCUDA_OK;
    if (status)
        free(buffer);
    else
        *result = hand_out(buffer);
    return status;
}

clcuda_host_buffer *clcuda_host_buffer_wrap(clcuda_context *context, void *host, size_t bytes) {
    clcuda_host_buffer *buffer = NULL;
    CLC_REPORT(wrap(context, host, bytes, &buffer));
    return buffer;
}

clcuda_host_buffer *clc_host_buffer_hold(clcuda_host_buffer *buffer) {
    if (buffer)
        clc_retain(&buffer->references);
    return buffer;
}

clcuda_host_buffer *clcuda_host_buffer_retain(clcuda_host_buffer *buffer) {
    if (buffer)
        clc_retain(&buffer->handles);
    return clc_host_buffer_hold(buffer);
}

void clc_host_buffer_drop(clcuda_host_buffer *buffer) {
    if (!buffer || !clc_drop(&buffer->references))
        return;
    clcuda_context *context = buffer->context;
    clc_lock(&context->lock);
    clc_list_remove(&context->host_buffers, &buffer->among_host_buffers);
    clc_unlock(&context->lock);
    if (buffer->is_wrapped) {
        clc_await(context, &buffer->resource);
        dispose(context, &buffer->resource);
    } else {
        clc_retire(context, &buffer->resource);
    }
    clc_context_drop(context);
}

void clcuda_host_buffer_release(clcuda_host_buffer *buffer) {
    if (buffer && clc_drop(&buffer->handles) && buffer->is_wrapped)
        clc_backlogs_await_sole(&buffer->references);
    clc_host_buffer_drop(buffer);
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
