/* Mappings. The host gets a buffer's own memory where it can reach that, and else a page-locked
 * copy. */
#include "core/handles.h"

#include <stdlib.h>

typedef struct {
    clc_link link;
    void *data;
    size_t offset, bytes; /* in the root */
    unsigned access;
    bool is_drivers;
    clcuda_host_buffer *copy; /* NULL if `data` is the buffer's own memory */
} mapping;

static clcuda_status open_region(clcuda_buffer *root, clcuda_queue *queue, mapping *m) {
    clcuda_context *context = root->context;
    const clc_backend *backend = context->backend;
    const clcuda_device_info *info = clc_info(context);
    if (!m->bytes) {
        m->data = m; /* so that NULL always means failure, and each has its own address */
        return CLCUDA_OK;
    }
    const clc_shared *shared = root->block->shared;
    m->is_drivers =
        backend->map && (shared || info->has_unified_memory || info->type == CLCUDA_DEVICE_CPU);
    if (m->is_drivers)
        return clc_watch(context, backend->map(context->native, root->block->memory, m->offset,
                                               m->bytes, m->access, &m->data));
    if (shared) {
        m->data = (char *)shared->address + m->offset;
        return CLCUDA_OK;
    }
    CLC_TRY(clc_host_buffer_create(context, m->bytes, &m->copy));
    m->data = m->copy->data;
    /* Even if it is only for writing: the host need not write all of it. */
    return clc_buffer_read(root, queue, m->offset, m->bytes, m->data, true, NULL);
}

static void discard(mapping *m) {
    clcuda_host_buffer_release(m->copy);
    free(m);
}

static void add(clcuda_buffer *root, mapping *m) {
    clc_lock(&root->context->lock);
    clc_list_append(&root->mappings, &m->link);
    clc_unlock(&root->context->lock);
}

static clcuda_status map(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset, size_t bytes,
                         unsigned access, void **data) {
    CLC_TRY(clc_require_queue(queue, NULL));
    CLC_TRY(clc_require_buffer(buffer, "buffer", queue));
    CLC_TRY(clc_require_flags(access, CLCUDA_MAP_READ | CLCUDA_MAP_WRITE, "map"));
    if (!access)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the access is 0; pass CLCUDA_MAP_READ, CLCUDA_MAP_WRITE or both");
    CLC_TRY(clc_require_region(buffer, "mapping", offset, bytes));
    CLC_TRY(clc_queue_run(queue, &(clc_submission){.blocking = true}));
    mapping *m = malloc(sizeof *m);
    if (!m)
        return CLC_NO_MEMORY();
    *m = (mapping){.offset = buffer->offset + offset, .bytes = bytes, .access = access};
    const clcuda_status status = open_region(buffer->root, queue, m);
    if (status) {
        const clc_fault cause = *clc_pending_fault();
        discard(m);
        *clc_pending_fault() = cause;
        return status;
    }
    *data = m->data;
    add(buffer->root, m);
    return CLCUDA_OK;
}

void *clcuda_buffer_map(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset, size_t bytes,
                        unsigned access) {
    void *data = NULL;
    CLC_REPORT(map(buffer, queue, offset, bytes, access, &data));
    return data;
}

/* Takes the latest mapping at that address off the list. NULL if there is none. */
static mapping *take(clcuda_buffer *root, const void *data) {
    clc_lock(&root->context->lock);
    clc_link *link = root->mappings.last;
    while (link && CLC_MEMBER(link, mapping, link)->data != data)
        link = link->previous;
    if (link)
        clc_list_remove(&root->mappings, link);
    clc_unlock(&root->context->lock);
    return CLC_MEMBER(link, mapping, link);
}

static clcuda_status give_back(const clcuda_buffer *root, const mapping *m) {
    const clcuda_context *context = root->context;
    if (!m->is_drivers)
        return CLCUDA_OK;
    return clc_watch(context,
                     context->backend->unmap(context->native, root->block->memory, m->data));
}

/* With an event, since it would otherwise block. */
static clcuda_status write_back(clcuda_buffer *root, clcuda_queue *queue, const mapping *m,
                                clcuda_event **event) {
    clcuda_event *unasked = NULL;
    const clcuda_status status =
        clc_move_pinned(queue, root, m->offset, m->bytes, m->data, true, event ? event : &unasked);
    clcuda_event_release(unasked);
    return status;
}

static clcuda_status unmap(clcuda_buffer *buffer, clcuda_queue *queue, void *data,
                           clcuda_event **event) {
    CLC_TRY(clc_require_queue(queue, event));
    CLC_TRY(clc_require_buffer(buffer, "buffer", queue));
    CLC_TRY(clc_require_pointer(data, "the mapped pointer"));
    CLC_TRY(clc_require_not_recording(queue, "unmapping"));
    clcuda_buffer *root = buffer->root;
    mapping *m = take(root, data);
    if (!m)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "no mapping of the buffer starts at %p; it may be unmapped already", data);
    const bool writes_back = m->copy && (m->access & CLCUDA_MAP_WRITE);
    const clcuda_status status =
        writes_back ? write_back(root, queue, m, event) : give_back(root, m);
    if (status && writes_back) { /* what the host wrote is not lost */
        add(root, m);
        return status;
    }
    discard(m);
    return status || writes_back
               ? status
               : clc_queue_submit(queue, &(clc_submission){.event = event, .must_run = true});
}

clcuda_status clcuda_buffer_unmap(clcuda_buffer *buffer, clcuda_queue *queue, void *mapped,
                                  clcuda_event **event) {
    return CLC_REPORT(unmap(buffer, queue, mapped, event));
}

void clc_end_mappings(clcuda_buffer *root) {
    for (clc_link *link = root->mappings.first; link;) {
        mapping *m = CLC_MEMBER(link, mapping, link);
        link = link->next;
        (void)give_back(root, m);
        discard(m);
    }
}
