/* Memory and semaphores that Vulkan has exported. Each is a block, so that it lasts while work uses
 * it; a semaphore's belongs to a buffer of no bytes. */
#include "interop/interop.h"
#include "os/handle.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    clc_block block;
    clc_import import;
} imported_block;

struct clcuda_semaphore {
    clc_references references;
    clcuda_buffer *token;
};

static void dispose(clcuda_context *context, clc_resource *resource) {
    context->backend->import_close(context->native, &((imported_block *)resource)->import);
    free(resource);
}

static void release_block(clcuda_context *context, clc_block *block) {
    clc_retire(context, &block->resource);
}

/* NULL unless the buffer is, or is a view of, an import. */
static const clc_import *import_of(const clcuda_buffer *buffer) {
    const clc_block *block = buffer->block;
    return block && block->resource.dispose == dispose ? &((const imported_block *)block)->import
                                                       : NULL;
}

/* ---- Importing ---- */

static clcuda_status open_import(const clcuda_context *context, intptr_t handle,
                                 clc_import *import) {
    CLC_TRY(clc_handle_for_driver(handle, &import->handle));
    const clcuda_status status = context->backend->import_open(context->native, import);
    if (!import->has_taken_handle)
        clc_handle_take_back(import->handle);
    if (status != CLCUDA_ERROR_DRIVER)
        return clc_watch(context, status);
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(CLCUDA_ERROR_INVALID_VALUE, fault->native_code,
                           "%s does not take handle %" PRIdPTR ", which Vulkan must have exported "
                           "as opaque, on the same GPU, and with this size and these flags: %s",
                           clc_info(context)->selector, handle, fault->message);
}

static clcuda_status import(clcuda_context *context, intptr_t handle, clc_import wanted,
                            unsigned access, clcuda_buffer **result) {
    imported_block *made = malloc(sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    const clcuda_status status = open_import(context, handle, &wanted);
    if (status) {
        free(made);
        return status;
    }
    *made = (imported_block){{.resource.dispose = dispose,
                              .memory = wanted.memory,
                              .takes_views = true,
                              .release_foreign = release_block},
                             wanted};
    return clc_buffer_adopt_part(context, &made->block, 0, wanted.bytes, access, result);
}

static clcuda_status import_memory(clcuda_context *context, intptr_t handle, size_t bytes,
                                   unsigned flags, clcuda_buffer **result) {
    const unsigned access = flags & ~CLCUDA_VULKAN_DEDICATED;
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_access_flags(access));
    CLC_TRY(clc_require_device(context));
    CLC_TRY(
        clc_require_feature(context, CLCUDA_FEATURE_VULKAN_MEMORY, "importing Vulkan's memory"));
    if (!bytes)
        return clc_buffer_adopt(context, NULL, 0, access, result);
    const clc_import wanted = {CLC_IMPORT_MEMORY, .bytes = bytes, .is_dedicated = flags != access};
    return import(context, handle, wanted, access, result);
}

clcuda_buffer *clcuda_buffer_import_vulkan(clcuda_context *context, intptr_t handle, size_t bytes,
                                           unsigned flags) {
    clcuda_buffer *buffer = NULL;
    CLC_REPORT(import_memory(context, handle, bytes, flags, &buffer));
    return buffer;
}

static clcuda_status import_semaphore(clcuda_context *context, intptr_t handle, unsigned flags,
                                      clcuda_semaphore **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_flags(flags, CLCUDA_VULKAN_TIMELINE, "semaphore"));
    CLC_TRY(clc_require_device(context));
    CLC_TRY(clc_require_feature(
        context, flags ? CLCUDA_FEATURE_VULKAN_TIMELINES : CLCUDA_FEATURE_VULKAN_SEMAPHORES,
        "importing this kind of semaphore"));
    clcuda_semaphore *semaphore = malloc(sizeof *semaphore);
    if (!semaphore)
        return CLC_NO_MEMORY();
    atomic_init(&semaphore->references, 1);
    const clc_import wanted = {.kind = flags ? CLC_IMPORT_TIMELINE : CLC_IMPORT_SEMAPHORE};
    const clcuda_status status = import(context, handle, wanted, 0, &semaphore->token);
    if (status)
        free(semaphore);
    else
        *result = semaphore;
    return status;
}

clcuda_semaphore *clcuda_semaphore_import_vulkan(clcuda_context *context, intptr_t handle,
                                                 unsigned flags) {
    clcuda_semaphore *semaphore = NULL;
    CLC_REPORT(import_semaphore(context, handle, flags, &semaphore));
    return semaphore;
}

clcuda_semaphore *clcuda_semaphore_retain(clcuda_semaphore *semaphore) {
    if (semaphore)
        clc_retain(&semaphore->references);
    return semaphore;
}

void clcuda_semaphore_release(clcuda_semaphore *semaphore) {
    if (!semaphore || !clc_drop(&semaphore->references))
        return;
    clcuda_buffer_release(semaphore->token);
    free(semaphore);
}

/* ---- Commands ---- */

static clcuda_status submit(clcuda_buffer *buffer, clcuda_queue *queue, clc_handover handover,
                            clcuda_event **event) {
    CLC_TRY(clc_require_not_recording(queue, "a hand-over to or from Vulkan"));
    handover.import = import_of(buffer);
    const clc_command command = {CLC_COMMAND_HANDOVER, .handover = handover};
    const clcuda_arg used = CLCUDA_ARG(buffer);
    return clc_queue_submit(queue, &(clc_submission){&command, handover.import != NULL, &used, 1,
                                                     .event = event, .must_run = true});
}

static clcuda_status use_semaphore(const clcuda_semaphore *semaphore, clcuda_queue *queue,
                                   clc_handover handover, clcuda_event **event) {
    CLC_TRY(clc_require_queue(queue, event));
    CLC_TRY(clc_require(semaphore, "semaphore"));
    CLC_TRY(clc_require_buffer(semaphore->token, "semaphore", queue));
    if (handover.value && import_of(semaphore->token)->kind != CLC_IMPORT_TIMELINE)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the value is %" PRIu64 ", and a binary semaphore takes 0; see "
                        "CLCUDA_VULKAN_TIMELINE",
                        handover.value);
    if (!handover.gives)
        queue->follows_foreign = true;
    return submit(semaphore->token, queue, handover, event);
}

clcuda_status clcuda_semaphore_wait(clcuda_semaphore *semaphore, clcuda_queue *queue,
                                    uint64_t value, clcuda_event **event) {
    return CLC_REPORT(use_semaphore(semaphore, queue, (clc_handover){.value = value}, event));
}

clcuda_status clcuda_semaphore_signal(clcuda_semaphore *semaphore, clcuda_queue *queue,
                                      uint64_t value, clcuda_event **event) {
    return CLC_REPORT(
        use_semaphore(semaphore, queue, (clc_handover){.gives = true, .value = value}, event));
}

static clcuda_status pass_memory(clcuda_buffer *buffer, clcuda_queue *queue, bool gives,
                                 clcuda_event **event) {
    CLC_TRY(clc_require_queue(queue, event));
    CLC_TRY(clc_require_buffer(buffer, "buffer", queue));
    if (buffer->bytes && !import_of(buffer))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the buffer of %zu bytes is not from clcuda_buffer_import_vulkan",
                        buffer->bytes);
    return submit(buffer, queue, (clc_handover){.gives = gives}, event);
}

clcuda_status clcuda_buffer_begin_use(clcuda_buffer *buffer, clcuda_queue *queue,
                                      clcuda_event **event) {
    return CLC_REPORT(pass_memory(buffer, queue, false, event));
}

clcuda_status clcuda_buffer_end_use(clcuda_buffer *buffer, clcuda_queue *queue,
                                    clcuda_event **event) {
    return CLC_REPORT(pass_memory(buffer, queue, true, event));
}
