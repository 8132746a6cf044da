/* Device memory from the driver. */
#include "core/handles.h"

#include <inttypes.h>
#include <stdlib.h>

static void dispose(clcuda_context *context, clc_resource *resource) {
    clc_block *block = (clc_block *)resource;
    context->backend->memory_destroy(context->native, block->memory);
    atomic_fetch_sub(&context->allocated, block->bytes);
    free(block);
}

/* OpenCL drivers allocate on first use, and would accept any total until then. */
static clcuda_status allocate(clcuda_context *context, unsigned flags,
                              const clcuda_image_info *image, clc_block *block) {
    const uint64_t before = atomic_fetch_add(&context->allocated, block->bytes);
    const clcuda_status status =
        before + block->bytes > clc_info(context)->global_memory
            ? CLC_FAIL(CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY, "they do not fit")
            : context->backend->memory_create(context->native, block->bytes, flags, image,
                                              &block->memory);
    if (status)
        atomic_fetch_sub(&context->allocated, block->bytes);
    if (status != CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY)
        return clc_watch(context, status);
    const clc_fault *fault = clc_pending_fault();
    return CLC_FAIL_NATIVE(status, fault->native_code,
                           "cannot allocate %zu bytes on '%s', where this context holds %" PRIu64
                           " of %" PRIu64 " bytes: %s",
                           block->bytes, clc_info(context)->name, before,
                           clc_info(context)->global_memory, fault->message);
}

clcuda_status clc_block_create(clcuda_context *context, size_t bytes, unsigned flags,
                               const clcuda_image_info *image, clc_block **block) {
    const clcuda_device_info *info = clc_info(context);
    if (bytes > info->max_allocation)
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY,
                        "cannot allocate %zu bytes: the largest buffer on '%s' has %" PRIu64
                        " bytes",
                        bytes, info->name, info->max_allocation);
    clc_block *made = calloc(1, sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    made->resource.dispose = dispose;
    made->bytes = bytes;
    clc_collect(context);
    clcuda_status status = allocate(context, flags, image, made);
    if (status == CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY) {
        clc_drain(context);
        status = allocate(context, flags, image, made);
    }
    if (status)
        free(made);
    else
        *block = made;
    return status;
}
