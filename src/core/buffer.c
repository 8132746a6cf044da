#include "core/backlog.h"

#include <stdlib.h>

clcuda_status clc_require_buffer(const clcuda_buffer *buffer, const char *what,
                                 const clcuda_queue *queue) {
    CLC_TRY(clc_require(buffer, what));
    if (buffer->context != queue->context)
        return clc_wrong_context(buffer->context, what, queue->context);
    return CLCUDA_OK;
}

clcuda_status clc_require_region(const clcuda_buffer *buffer, const char *action, size_t offset,
                                 size_t bytes) {
    if (offset <= buffer->bytes && bytes <= buffer->bytes - offset)
        return CLCUDA_OK;
    return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                    "%s %zu bytes at offset %zu goes past the end of a %s of %zu bytes", action,
                    bytes, offset, buffer->shown_root == buffer ? "buffer" : "view", buffer->bytes);
}

clcuda_status clc_refuse_overlap(size_t offset, size_t to_offset, size_t bytes) {
    return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                    "the source at offset %zu and the destination at offset %zu overlap in one "
                    "buffer (copying %zu bytes)",
                    offset, to_offset, bytes);
}

clcuda_status clc_require_apart(const clcuda_buffer *from, size_t offset, const clcuda_buffer *to,
                                size_t to_offset, size_t bytes) {
    const clc_position p = clc_position_of(from->root, from->offset + offset);
    const clc_position q = clc_position_of(to->root, to->offset + to_offset);
    if (from->context->backend->id != to->context->backend->id || p.space != q.space ||
        p.at >= q.at + bytes || q.at >= p.at + bytes)
        return CLCUDA_OK;
    return clc_refuse_overlap(offset, to_offset, bytes);
}

clcuda_status clc_buffer_adopt(clcuda_context *context, clc_block *block, size_t bytes,
                               unsigned flags, clcuda_buffer **result) {
    clcuda_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return CLC_NO_MEMORY();
    *buffer = (clcuda_buffer){
        .references = 1,
        .handles = 1,
        .context = clc_context_hold(context),
        .root = buffer,
        .shown_root = buffer,
        .block = block,
        .bytes = bytes,
        .flags = flags,
        .aligned = true,
        .argument = block ? block->memory : 0,
    };
    *result = buffer;
    return CLCUDA_OK;
}

static clcuda_status adopt_or_release(clcuda_context *context, clc_block *block, size_t bytes,
                                      unsigned flags, clcuda_buffer **result) {
    const clcuda_status status = clc_buffer_adopt(context, block, bytes, flags, result);
    if (status && block)
        clc_block_release(context, block);
    return status;
}

clcuda_status clc_require_access_flags(unsigned flags) {
    const unsigned both = CLCUDA_BUFFER_READ_ONLY | CLCUDA_BUFFER_WRITE_ONLY;
    CLC_TRY(clc_require_flags(flags, both, "buffer"));
    if (flags == both)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "a buffer cannot be both read-only and write-only; for both kinds of "
                        "access pass CLCUDA_BUFFER_READ_WRITE");
    return CLCUDA_OK;
}

clcuda_status clc_buffer_create(clcuda_context *context, size_t bytes, unsigned flags,
                                const clcuda_image_info *image, clcuda_buffer **result) {
    CLC_TRY(clc_require(context, "context"));
    CLC_TRY(clc_require_access_flags(flags));
    CLC_TRY(clc_require_device(context));
    clc_block *block = NULL;
    if (bytes)
        CLC_TRY(clc_block_create(context, bytes, flags, image, &block));
    return adopt_or_release(context, block, bytes, flags, result);
}

clcuda_status clc_buffer_create_scratch(clcuda_context *context, size_t bytes,
                                        clc_timeline *only_on, clcuda_buffer **result) {
    clc_block *block = bytes && only_on ? clc_block_reclaim(context, bytes, only_on) : NULL;
    return block ? adopt_or_release(context, block, bytes, CLCUDA_BUFFER_READ_WRITE, result)
                 : clc_buffer_create(context, bytes, CLCUDA_BUFFER_READ_WRITE, NULL, result);
}

clcuda_status clc_buffer_poison_if_checked(clcuda_buffer **buffer) {
    const clcuda_status status =
        (*buffer)->context->is_checked && (*buffer)->bytes ? clc_buffer_poison(*buffer) : CLCUDA_OK;
    if (status) {
        const clc_fault cause = *clc_pending_fault();
        clcuda_buffer_release(*buffer);
        *buffer = NULL;
        *clc_pending_fault() = cause;
    }
    return status;
}

clcuda_buffer *clcuda_buffer_create(clcuda_context *context, size_t bytes, unsigned flags) {
    clcuda_buffer *buffer = NULL;
    if (!CLC_REPORT(clc_buffer_create(context, bytes, flags, NULL, &buffer)))
        CLC_REPORT(clc_buffer_poison_if_checked(&buffer));
    return buffer;
}

clcuda_buffer *clcuda_buffer_create_from_host(clcuda_context *context, size_t bytes, unsigned flags,
                                              const void *host) {
    clcuda_buffer *buffer = NULL;
    if (CLC_REPORT(clc_buffer_create(context, bytes, flags, NULL, &buffer)))
        return NULL;
    if (!CLC_REPORT(clc_buffer_upload(buffer, host)))
        return buffer;
    clcuda_buffer_release(buffer);
    return NULL;
}

static clcuda_status open_for_kernels(clcuda_buffer *view) {
    const clc_backend *backend = view->context->backend;
    clc_block *block = view->block;
    if (backend->prepare_for_views && !atomic_load(&block->takes_views)) {
        CLC_TRY(backend->prepare_for_views(view->context->native, block->memory));
        atomic_store(&block->takes_views, true);
    }
    return backend->view_create(block->memory, view->offset, view->bytes, &view->argument);
}

clcuda_status clc_buffer_create_view(clcuda_buffer *parent, size_t offset, size_t bytes,
                                     clcuda_buffer **result) {
    CLC_TRY(clc_require(parent, "buffer"));
    CLC_TRY(clc_require_region(parent, "a view of", offset, bytes));
    clcuda_context *context = parent->context;
    clcuda_buffer *view = malloc(sizeof *view);
    if (!view)
        return CLC_NO_MEMORY();
    *view = (clcuda_buffer){
        .references = 1,
        .handles = 1,
        .context = context,
        .root = parent->root,
        .shown_root = parent->shown_root,
        .block = parent->block,
        .offset = parent->offset + offset,
        .bytes = bytes,
        .flags = parent->flags,
    };
    view->aligned = !bytes || view->offset % clc_info(context)->buffer_alignment == 0;
    const clcuda_status status = view->block && bytes ? open_for_kernels(view) : CLCUDA_OK;
    if (status) {
        free(view);
        return clc_watch(context, status);
    }
    clcuda_buffer_retain(view->shown_root);
    *result = view;
    return CLCUDA_OK;
}

clcuda_status clc_buffer_adopt_part(clcuda_context *context, clc_block *block, size_t offset,
                                    size_t bytes, unsigned flags, clcuda_buffer **result) {
    clcuda_buffer *root = NULL;
    clcuda_status status = clc_buffer_adopt(context, block, offset + bytes, flags, &root);
    if (status) {
        block->release_foreign(context, block);
        return status;
    }
    if (offset)
        status = clc_buffer_create_view(root, offset, bytes, result);
    else
        *result = clcuda_buffer_retain(root);
    if (!status)
        (*result)->shown_root = *result;
    clcuda_buffer_release(root);
    return status;
}

clcuda_buffer *clcuda_buffer_create_view(clcuda_buffer *buffer, size_t offset, size_t bytes) {
    clcuda_buffer *view = NULL;
    CLC_REPORT(clc_buffer_create_view(buffer, offset, bytes, &view));
    return view;
}

clcuda_buffer *clc_buffer_hold(clcuda_buffer *buffer) {
    if (buffer)
        clc_retain(&buffer->references);
    return buffer;
}

clcuda_buffer *clcuda_buffer_retain(clcuda_buffer *buffer) {
    if (buffer)
        clc_retain(&buffer->handles);
    return clc_buffer_hold(buffer);
}

static clcuda_buffer *parent_of(const clcuda_buffer *view) {
    return view->shown_root == view ? view->root : view->shown_root;
}

void clc_buffer_drop(clcuda_buffer *buffer) {
    if (!buffer || !clc_drop(&buffer->references))
        return;
    clcuda_context *context = buffer->context;
    if (buffer->root != buffer) {
        if (buffer->argument)
            context->backend->view_destroy(buffer->argument);
        clc_buffer_drop(parent_of(buffer));
    } else {
        clc_block *block = buffer->block;
        if (buffer->mappings.first)
            clc_end_mappings(buffer);
        if (block)
            (block->release_foreign ? block->release_foreign : clc_block_release)(context, block);
        clc_context_drop(context);
    }
    free(buffer);
}

/* True if that was the last handle to the root too. */
static bool give_up_handle(clcuda_buffer *buffer) {
    return clc_drop(&buffer->handles) &&
           (buffer->root == buffer || give_up_handle(parent_of(buffer)));
}

void clcuda_buffer_release(clcuda_buffer *buffer) {
    clcuda_buffer *lent = NULL;
    if (buffer && give_up_handle(buffer) && buffer->block && buffer->block->is_lent)
        lent = clc_buffer_hold(buffer->root);
    clc_buffer_drop(buffer);
    if (lent)
        clc_backlogs_await_sole(&lent->references);
    clc_buffer_drop(lent);
}

clcuda_context *clcuda_buffer_context(clcuda_buffer *buffer) {
    return CLC_PRESENT(buffer) ? buffer->context : NULL;
}

size_t clcuda_buffer_size(clcuda_buffer *buffer) {
    return CLC_PRESENT(buffer) ? buffer->bytes : 0;
}

unsigned clcuda_buffer_flags(clcuda_buffer *buffer) {
    return CLC_PRESENT(buffer) ? buffer->flags : 0;
}

clcuda_buffer *clcuda_buffer_root(clcuda_buffer *buffer, size_t *offset) {
    if (offset)
        *offset = buffer ? buffer->offset - buffer->shown_root->offset : 0;
    return CLC_PRESENT(buffer) ? buffer->shown_root : NULL;
}
