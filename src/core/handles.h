/* The objects behind the public handles, and what the files of the core call in each other. */
#ifndef CLC_HANDLES_H
#define CLC_HANDLES_H

#include "backend.h"
#include "core/error.h"
#include "core/pool.h"

typedef atomic_size_t clc_references;

static inline void clc_retain(clc_references *references) {
    atomic_fetch_add_explicit(references, 1, memory_order_relaxed);
}

/* True if that was the last reference. A forked child must not touch the driver, so there it never
 * is. */
static inline bool clc_drop(clc_references *references) {
    return !clc_in_forked_child() &&
           atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}

struct clcuda_platform {
    const clc_backend *backend;
    clc_platform_spec spec;
    clcuda_device *devices;
};

struct clcuda_device {
    clcuda_platform *platform;
    clc_device_spec spec;
    atomic_bool lost;
};

/* What a layer above the core keeps with a context. It holds no reference to the context. */
typedef struct clc_attachment {
    void (*destroy)(struct clc_attachment *attachment);
} clc_attachment;

struct clcuda_context {
    clc_references references;
    clcuda_device *device;
    const clc_backend *backend;
    void *native; /* NULL for a compile-only target */
    clc_timelines timelines;
    clc_pool pool;
    struct clc_staging *staging; /* NULL until needed; for whoever set staging_busy */
    atomic_bool staging_busy;
    bool is_traced;
    bool stages; /* whether transfers may go through it */
    clc_mutex host_buffers_lock;
    clcuda_host_buffer *host_buffers;
    _Atomic(clc_attachment *) primitives; /* NULL until needed */
};

/* See clc_batch_workspace. */
typedef struct clc_workspace {
    clc_mutex lock;
    clcuda_buffer *buffer;
    uint32_t last_tag;
} clc_workspace;

struct clcuda_queue {
    clc_references references;
    clcuda_context *context;
    unsigned flags;
    bool is_borrowed; /* the driver's queue may go as soon as this one has */
    clc_mutex lock;   /* keeps one call's commands, and its serial, together */
    clc_timeline *timeline;
    _Atomic(clcuda_graph *) recording; /* changes under the lock */
    clc_workspace workspace;
};

struct clcuda_event {
    clc_references references;
    clcuda_context *context;
    clcuda_queue *queue; /* NULL if it is wrapped; the event holds this, or else the context */
    clc_native_event native;
    uint64_t serial;
    bool is_borrowed;
};

struct clcuda_buffer {
    clc_references references;
    clcuda_context *context;
    clcuda_buffer *root; /* itself, unless it is a view */
    /* The root that users see. Wrapped memory that starts off an alignment is a view of more than
     * was lent, and passes for a root. A view holds this, or if it is itself, its root. */
    clcuda_buffer *shown_root;
    clc_block *block; /* NULL if the root is empty */
    size_t offset, bytes;
    unsigned flags;
    bool aligned;        /* kernels may take it */
    clc_memory argument; /* what they are given */
};

struct clcuda_image {
    clc_references references;
    clcuda_buffer *storage;
    clcuda_image_info info;
    clc_image_parameter parameter;
};

typedef enum clc_program_state { CLC_UNBUILT, CLC_BUILD_FAILED, CLC_BUILT } clc_program_state;

typedef struct clc_module {
    clc_resource resource;
    void *native;
} clc_module;

struct clcuda_program {
    clc_references references;
    clcuda_context *context;
    bool borrows_context; /* an attachment of the context holds the program */
    clc_mutex lock;
    clc_program_state state; /* once built, the sources and kernels never change */
    clc_sources sources;
    clc_code code;
    clc_text log;
    const char *compiled_source; /* in the arena of `code` */
    clc_module *module;          /* NULL for a compile-only target */
    clc_bytes binary, stripped_binary;
};

struct clcuda_kernel {
    clc_references references;
    clcuda_program *program;
    const clc_kernel_info *info;
    void *native;
    clc_kernel_limits limits;
    clc_mutex lock;      /* guards `stored` */
    clcuda_arg stored[]; /* from clcuda_kernel_set_arg; owns its buffers and bytes */
};

static inline const clcuda_device_info *clc_info(const clcuda_context *context) {
    return &context->device->spec.info;
}

/* context.c */

/* Here and for a queue, `foreign` is NULL or what to wrap. */
clcuda_status clc_context_create(clcuda_device *device, const clc_foreign *foreign,
                                 clcuda_context **result);
clcuda_status clc_require_hardware(const clcuda_device *device);
/* Fails unless the context has a device that can still do work. */
clcuda_status clc_require_device(const clcuda_context *context);
/* Passes on the status of a driver call, and remembers if it says that the device is lost. */
clcuda_status clc_watch(const clcuda_context *context, clcuda_status status);
clcuda_status clc_wrong_context(const clcuda_context *own, const char *what,
                                const clcuda_context *other);

/* queue.c */

clcuda_status clc_queue_create(clcuda_context *context, const clc_foreign *foreign, unsigned flags,
                               clcuda_queue **result);
/* Fails unless `queue` can take work. Sets `*event` to NULL, so call it before other checks. */
clcuda_status clc_require_queue(const clcuda_queue *queue, clcuda_event **event);

/* The commands of one call. */
typedef struct clc_submission {
    const clc_command *commands;
    size_t count;
    const clcuda_arg *args; /* name the buffers and images that they use, among other things */
    size_t arg_count;
    clcuda_kernel *const *kernels;
    size_t kernel_count;
    clcuda_event **event;
    bool blocking, is_replay;
} clc_submission;

/* Enqueues the commands, or records them. */
clcuda_status clc_queue_submit(clcuda_queue *queue, const clc_submission *work);
clcuda_status clc_queue_flush(const clcuda_queue *queue);
/* Makes `queue` wait for an event of another native queue. */
clcuda_status clc_queue_follow(clcuda_queue *queue, const clc_native_event *event);

/* graph.c */

clcuda_status clc_graph_record(clcuda_graph *graph, const clc_submission *work);
clcuda_status clc_cannot_record(const char *what);
void *clc_graph_handle(const clcuda_graph *graph);

static inline clcuda_status clc_require_not_recording(const clcuda_queue *queue, const char *what) {
    return queue->recording ? clc_cannot_record(what) : CLCUDA_OK;
}

/* event.c */

clcuda_status clc_event_poll(const clcuda_event *event, bool *complete);

/* host_buffer.c */

/* A reference to the host buffer that holds all of these bytes, or NULL. */
clcuda_host_buffer *clc_host_buffer_find(clcuda_context *context, const void *start, size_t bytes);
void *clc_host_buffer_handle(const clcuda_host_buffer *buffer);

/* transfer.c */

clcuda_status clc_buffer_upload(clcuda_buffer *buffer, const void *host);

/* buffer.c */

clcuda_status clc_require_access_flags(unsigned flags);
/* A buffer that takes over the block, which may be NULL, if this succeeds. */
clcuda_status clc_buffer_adopt(clcuda_context *context, clc_block *block, size_t bytes,
                               unsigned flags, clcuda_buffer **result);
clcuda_status clc_buffer_create_view(clcuda_buffer *parent, size_t offset, size_t bytes,
                                     clcuda_buffer **result);
clcuda_status clc_buffer_create(clcuda_context *context, size_t bytes, unsigned flags,
                                const clcuda_image_info *image, clcuda_buffer **result);
/* With `only_on`, no other queue may use it, and it may take over memory that work there still has.
 */
clcuda_status clc_buffer_create_scratch(clcuda_context *context, size_t bytes,
                                        const clc_timeline *only_on, clcuda_buffer **result);
clcuda_status clc_require_buffer(const clcuda_buffer *buffer, const char *what,
                                 const clcuda_queue *queue);
clcuda_status clc_require_region(const clcuda_buffer *buffer, const char *action, size_t offset,
                                 size_t bytes);

/* Where a byte is, however it is reached: wrapping can give one memory several roots. */
typedef struct clc_position {
    uintptr_t space, at;
} clc_position;

static inline clc_position clc_position_of(const clcuda_buffer *root, size_t offset) {
    if (!root->block)
        return (clc_position){(uintptr_t)root, offset};
    return root->context->backend->has_addresses ? (clc_position){0, root->block->memory + offset}
                                                 : (clc_position){root->block->memory, offset};
}

/* Notes that work on `queue` is about to touch the buffer. */
static inline void clc_buffer_use(const clcuda_buffer *buffer, const clcuda_queue *queue) {
    if (buffer->block)
        clc_resource_use(&buffer->block->resource, queue->timeline);
}

/* The buffer behind a checked argument, or NULL. */
static inline clcuda_buffer *clc_argument_buffer(const clcuda_arg *arg) {
    if (arg->kind == CLCUDA_ARG_BUFFER)
        return (clcuda_buffer *)arg->value.pointer;
    return arg->kind == CLCUDA_ARG_IMAGE ? ((const clcuda_image *)arg->value.pointer)->storage
                                         : NULL;
}

/* program.c */

/* An empty one. */
clcuda_status clc_program_create(clcuda_context *context, bool borrows_context,
                                 clcuda_program **result);
clcuda_status clc_require_built(clcuda_program *program);

/* kernel.c */

clcuda_status clc_kernel_create(clcuda_program *program, const char *name, clcuda_kernel **result);

#endif
