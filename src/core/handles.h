/* The objects behind the public handles, and what the files of the core call in each other.
 *
 * The order of the locks. A thread that holds one takes only those that come later:
 *
 *   1. a kernel's or a graph's, then a program's, then that of its second build
 *   2. a hold on a context's images (image.h); a queue's, then that of the backlogs; the bridges'
 *   3. the registry's, and after it those of a compiler, of a fingerprint and of a worker
 *   4. the primitives' library; a context's timelines; the list of fault logs, then one of them
 *   5. the trace's: its switch, then its list of tracks, then a track, then its report
 *   6. in the OpenCL back end: a kernel's lane, then the samplers or the shared memory;
 *      the queues that an exit awaits
 *   7. the list of contexts
 *   8. those under which no other is taken: a context's, a pool's, the list of host buffers,
 *      an image's textures', the cache's, the exit hooks', the error handler's
 *
 * Nothing waits for earlier work on a device while it holds a lock. A blocking transfer alone keeps
 * other threads off its queue, once that is idle, for as long as its own bytes take. */
#ifndef CLC_HANDLES_H
#define CLC_HANDLES_H

#include "backend.h"
#include "core/error.h"
#include "core/fault_log.h"
#include "core/pool.h"

typedef atomic_size_t clc_references;

static inline void clc_retain(clc_references *references) {
    atomic_fetch_add_explicit(references, 1, memory_order_relaxed);
}

/* For an object that was found in a list, which its last release may be about to leave. */
static inline bool clc_retain_if_alive(clc_references *references) {
    size_t count = atomic_load(references);
    while (count && !atomic_compare_exchange_weak(references, &count, count + 1))
        continue;
    return count;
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

/* See image.h. It is under the context's lock. */
typedef struct clc_image_gate {
    size_t holders;
    bool is_closed;
    clc_condition changed;
    atomic_size_t moves; /* so far; may be read without the lock */
} clc_image_gate;

struct clcuda_context {
    clc_references references;
    atomic_size_t handles; /* see clc_context_hold */
    clcuda_device *device;
    const clc_backend *backend;
    void *native; /* NULL for a compile-only target */
    clc_timelines timelines;
    clc_pool pool;
    struct clc_staging *staging; /* NULL until needed; for whoever set staging_busy */
    atomic_bool staging_busy;
    clc_fault_log fault_log;
    bool is_traced;
    bool is_checked;         /* by $CLCUDA_CHECK */
    bool has_passing_builds; /* which the cache keeps in memory only */
    bool stages;             /* whether transfers may go through it */
    clc_mutex lock;          /* guards the two lists, and buffers' mappings */
    clc_list host_buffers;
    clc_list upload_queues; /* those that are not in use; they hold no reference to the context */
    clc_image_gate image_gate;
    _Atomic(clc_attachment *) primitives; /* NULL until needed */
};

/* See clc_batch_workspace. */
typedef struct clc_workspace {
    clcuda_buffer *buffer;
    size_t bytes; /* of the buffer, that have been cleared */
    uint32_t last_tag;
} clc_workspace;

struct clcuda_queue {
    clc_references references;
    clcuda_context *context;
    unsigned flags;
    bool is_borrowed;      /* the driver's queue may go as soon as this one has */
    atomic_bool is_shared; /* other code has the driver's queue, to put work on or to capture */
    atomic_bool follows_foreign; /* it has waited for other code's work, if only through others */
    _Atomic(struct clc_backlog *) backlog; /* NULL until needed */
    atomic_bool is_held;                   /* that has tasks; it changes under the lock */
    clc_timeline *timeline;
    clc_link among_upload_queues;
    /* Keeps one call's commands, and its serial, together, and guards the rest. */
    clc_mutex lock;
    _Atomic(clcuda_graph *) recording; /* may be read without the lock */
    uintptr_t reserved_for;            /* a thread, or 0; see clc_queue_reserve */
    clc_condition reservation_ended;
    struct clc_replay_end *open_replay; /* the latest submission's, if it has no marker yet */
    clc_workspace workspace;            /* empty while a batch has it */
};

/* A fault that waits for a call to tell it. */
typedef struct clc_failure {
    clcuda_status status;
    int native_code;
    char message[400];
} clc_failure;

struct clcuda_event {
    clc_references references;
    clcuda_context *context;
    clcuda_queue
        *queue; /* NULL if it is wrapped or the host's; it holds this, or else the context */
    /* Its command is held back, or the host has yet to signal it. The next three come afterwards.
     */
    atomic_bool is_pending;
    clc_native_event native; /* empty if it is the host's, or its command has failed */
    uint64_t serial;
    clc_failure *failure; /* NULL unless it was held back */
    bool is_borrowed, is_host;
    atomic_bool may_cancel; /* cleared by its held command's start, or by the cancelling */
    atomic_size_t handles;  /* if it has no queue: the references that are the user's */
};

struct clcuda_buffer {
    clc_references references;
    atomic_size_t handles; /* see clc_buffer_hold */
    clcuda_context *context;
    clcuda_buffer *root; /* itself, unless it is a view */
    /* The root that users see. Wrapped memory that starts off an alignment is a view of more than
     * was lent, and passes for a root. A view holds this, or if it is itself, its root. */
    clcuda_buffer *shown_root;
    clc_block *block; /* NULL if the root is empty */
    size_t offset, bytes;
    unsigned flags;
    bool aligned;        /* to buffer_alignment */
    clc_memory argument; /* what kernels are given */
    clc_list mappings;   /* of a root and its views, under the context's lock */
};

struct clcuda_host_buffer {
    clc_resource resource;
    clc_references references;
    atomic_size_t handles; /* as a buffer's */
    clcuda_context *context;
    void *native, *data;
    size_t bytes;
    clc_link among_host_buffers; /* until just after its last reference has gone */
    bool is_wrapped;
    clc_link among_all; /* until its memory is no longer locked */
};

typedef enum clc_image_layout {
    CLC_IMAGE_PLAIN, /* or as an OpenCL driver likes */
    CLC_IMAGE_TEXTURE,
    CLC_IMAGE_PINNED_TEXTURE /* a C++ kernel has had its objects */
} clc_image_layout;

struct clcuda_image {
    clc_references references;
    clcuda_context *context;
    _Atomic(clc_image_layout) layout;
    /* These change when it moves, but for the info: see image.h. */
    clcuda_buffer *storage;
    size_t moved_at; /* the context's count of moves, with its own; 0 if it never has */
    clc_image native;
    clc_image_parameter for_reading, for_writing;
};

typedef enum clc_program_state { CLC_UNBUILT, CLC_BUILD_FAILED, CLC_BUILT } clc_program_state;

typedef struct clc_module {
    clc_resource resource;
    void *native;
} clc_module;

struct clcuda_program {
    clc_references references;
    clcuda_context *context;
    bool borrows_context;    /* an attachment of the context holds the program */
    clc_mutex lock;          /* guards the rest */
    clc_program_state state; /* once built, the sources and kernels never change */
    clc_sources sources;
    clc_code code;
    clc_text log;
    const char *compiled_source; /* in the arena of `code` */
    clc_module *module;          /* NULL for a compile-only target */
    clc_bytes binary, stripped_binary, native_code;
    const clcuda_kernel_info **resources; /* NULL, or for each kernel NULL until it is asked for */
    clc_declarations declarations;        /* its arena is NULL until they are asked for */
    size_t group_bound;                   /* from here to `general`, see narrow.h */
    bool takes_only_textures, had_texture_build, is_second_build;
    clcuda_program *sparing, *general;
    clcuda_program *shifting;           /* see shift.h */
    clc_checks *checks;                 /* NULL unless it is checked */
    _Atomic(clcuda_buffer *) variables; /* see variables.h; not under the lock */
};

/* What plain_launch.c holds a range against. */
typedef struct clc_plain_limits {
    const clcuda_context *context; /* NULL if no launch of the kernel is plain */
    size_t least_local[3], most_local[3], most_groups[3], most_items;
    uint32_t least_dimensions;
} clc_plain_limits;

struct clcuda_kernel {
    clc_references references;
    clcuda_program *program;
    const clc_kernel_info *info;
    const char *checked_name; /* in the program's checks; NULL if it has none */
    void *native;
    const clcuda_buffer *variables; /* the program's, if the kernel takes them */
    clc_kernel_limits limits;
    clc_plain_limits plain;
    bool takes_images;
    size_t group_bound; /* the largest group that `native` takes; see narrow.h */
    _Atomic(clcuda_kernel *) general, sparing, shifting;
    clc_mutex lock;      /* guards `stored` */
    clcuda_arg stored[]; /* from clcuda_kernel_set_arg; owns its buffers and bytes */
};

static inline const clcuda_device_info *clc_info(const clcuda_context *context) {
    return &context->device->spec.info;
}

/* feature.c */

static inline bool clc_has_feature(const clcuda_context *context, clcuda_feature feature) {
    return clc_offers_feature(clc_info(context), feature);
}

/* Adds those that follow from the rest of the description. */
void clc_infer_features(const clc_backend *backend, clcuda_device_info *info);
/* `what` is the thing that needs it: "a cooperative launch". */
clcuda_status clc_require_feature(const clcuda_context *context, clcuda_feature feature,
                                  const char *what);

/* context.c */

/* Here and for a queue, `foreign` is NULL or what to wrap. */
clcuda_status clc_context_create(clcuda_device *device, const clc_foreign *foreign,
                                 clcuda_context **result);
/* The references of the library's own objects. The user's, which include one for each of theirs to
 * a queue or a host event, are counted as `handles` too. Tasks keep the context alive, so the last
 * of those waits for them in place of the last reference. */
clcuda_context *clc_context_hold(clcuda_context *context);
void clc_context_drop(clcuda_context *context);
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
/* As for a context. */
clcuda_queue *clc_queue_hold(clcuda_queue *queue);
void clc_queue_drop(clcuda_queue *queue);
/* Ends a queue, and leaves its reference to the context to the caller. */
void clc_queue_destroy(clcuda_queue *queue);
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
    const clcuda_range *range;     /* of a user's own launch; else NULL */
    struct clc_replay_end *replay; /* of a graph's replay; else NULL */
    bool blocking;
    bool must_run;    /* even if it is held: others count on it, so it cannot be cancelled */
    bool has_checks;  /* some launch among them has */
    bool has_images;  /* so they are held while it is offered; a replay sees to that itself */
    const void *host; /* the user's memory, if this is a transfer */
} clc_submission;

/* Enqueues the commands, or records them. Blocking work that has none does not wait for what is
 * held back; clc_queue_mark_for_wait does. */
clcuda_status clc_queue_submit(clcuda_queue *queue, const clc_submission *work);
/* The same for all the work of a user's call. If that blocks, it reports kernels' faults. */
clcuda_status clc_queue_run(clcuda_queue *queue, const clc_submission *work);
/* As clc_queue_submit, for a caller that holds a lock, and work that is not blocking. It never
 * waits, and must be followed by clc_queue_recover once the lock is released. */
clcuda_status clc_queue_offer(clcuda_queue *queue, const clc_submission *work, bool *may_repeat);
/* Lets a trace, the fault log and a shared queue's backlog catch up. With `to_repeat`, also makes
 * room for a second offer. */
void clc_queue_recover(clcuda_queue *queue, bool to_repeat);
/* Makes other threads' commands wait until clc_queue_unreserve, so that several submissions are as
 * one. False, and nothing is reserved, unless the queue is idle and records no graph. */
bool clc_queue_reserve(clcuda_queue *queue);
void clc_queue_unreserve(clcuda_queue *queue);
/* Takes the queue's lock, once no other thread has reserved the queue. */
void clc_queue_lock(clcuda_queue *queue);
/* Where the queue stands, for a call that is about to wait for it: after what is held back. */
clcuda_status clc_queue_mark_for_wait(clcuda_queue *queue, clc_mark *mark);
/* Waits for what the driver has, and keeps the pending fault, which is the cause. */
void clc_finish_after_failure(const clcuda_queue *queue);
clcuda_status clc_queue_flush(const clcuda_queue *queue);
/* Makes `queue` wait for an event of `other`, which stands at `serial`. NULL: of other code's. */
clcuda_status clc_queue_follow(clcuda_queue *queue, const clc_native_event *event,
                               const clcuda_queue *other, uint64_t serial);

/* host_call.c */

/* Makes later commands wait for an event of any context, and keeps `used`, which may be NULL, until
 * then. It never waits, and clc_queue_recover must follow. */
clcuda_status clc_queue_wait_for(clcuda_queue *queue, clcuda_event *event, clcuda_buffer *used);
/* For a task that works on the host: enqueues a marker, and waits for it. */
clcuda_status clc_queue_open_span(clcuda_queue *queue, clcuda_event **start);

/* graph.c */

clcuda_status clc_graph_record(clcuda_graph *graph, const clc_submission *work);
clcuda_status clc_cannot_record(const char *what);
/* The `index`th scratch buffer of a batch that `queue` is recording, with at least that many bytes.
 * A graph's commands run one after another, so all its batches share these. */
clcuda_status clc_graph_scratch(clcuda_queue *queue, size_t index, size_t bytes,
                                clcuda_buffer **result);
clcuda_status clc_graph_handle(clcuda_graph *graph, void **handle); /* sets it if there is one */
/* Under the queue's lock: before anything else follows a replay, and after a replay. */
void clc_queue_close_replay(clcuda_queue *queue);
void clc_queue_open_replay(clcuda_queue *queue, struct clc_replay_end *end);

static inline clcuda_status clc_require_not_recording(const clcuda_queue *queue, const char *what) {
    return queue->recording ? clc_cannot_record(what) : CLCUDA_OK;
}

/* event.c */

static inline clc_mark clc_event_mark(const clcuda_event *event) {
    return (clc_mark){event->queue ? event->queue->timeline : NULL, event->serial};
}

clcuda_status clc_event_poll(const clcuda_event *event, bool *complete);
/* Gives a zeroed event its queue and its first reference. */
void clc_event_start(clcuda_event *event, clcuda_queue *queue);
/* The library's own references, whose end does not signal a host event. Either takes NULL. */
clcuda_event *clc_event_hold(clcuda_event *event);
void clc_event_drop(clcuda_event *event);
/* Neither tells of faults in other commands. The second sleeps whatever the event's queue does. */
clcuda_status clc_event_wait(const clcuda_event *event);
clcuda_status clc_event_sleep(const clcuda_event *event);
/* Unless `status` is a failure or `event` NULL, enqueues a marker whose event starts at the earlier
 * marker `start`. In any case it releases `start`. */
clcuda_status clc_queue_close_span(clcuda_queue *queue, clcuda_status status, clcuda_event *start,
                                   clcuda_event **event);

/* host_buffer.c */

clcuda_status clc_host_buffer_create(clcuda_context *context, size_t bytes,
                                     clcuda_host_buffer **result);
/* As for a buffer. */
clcuda_host_buffer *clc_host_buffer_hold(clcuda_host_buffer *buffer);
void clc_host_buffer_drop(clcuda_host_buffer *buffer);
/* Such a reference to the host buffer that has all of these bytes, or NULL. */
clcuda_host_buffer *clc_host_buffer_find(clcuda_context *context, const void *start, size_t bytes);
bool clc_is_in_host_buffer(clcuda_context *context, const void *address);
void *clc_host_buffer_handle(const clcuda_host_buffer *buffer);

/* fill.c */

/* Fills a root that is not empty with bytes that read as NaN and as -1. */
clc_command clc_poison_command(const clcuda_buffer *root);

/* map.c */

/* For a root that is about to go. */
void clc_end_mappings(clcuda_buffer *root);

/* transfer.c */

clcuda_status clc_buffer_write(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                               size_t bytes, const void *host, bool blocking, clcuda_event **event);
clcuda_status clc_buffer_read(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                              size_t bytes, void *host, bool blocking, clcuda_event **event);
clcuda_status clc_buffer_upload(clcuda_buffer *buffer, const void *host);
/* Complete on return, like an upload, so that it comes before the first use on any queue. */
clcuda_status clc_buffer_poison(clcuda_buffer *buffer);
/* A queue of the context's own, for this thread until it is returned. That passes on `status`. */
clcuda_status clc_borrow_upload_queue(clcuda_context *context, clcuda_queue **queue);
clcuda_status clc_return_upload_queue(clcuda_queue *queue, clcuda_status status);
/* Has the DMA engine move page-locked memory to or from `offset` in the buffer's block. Without
 * `event` it blocks. The event cannot be cancelled. */
clcuda_status clc_move_pinned(clcuda_queue *queue, clcuda_buffer *buffer, size_t offset,
                              size_t bytes, void *pinned, bool writes, clcuda_event **event);
/* Runs work that is `blocking` on a queue of the context's own. */
clcuda_status clc_submit_aside(clcuda_context *context, const clc_submission *work);
void clc_close_upload_queues(clcuda_context *context);

/* buffer.c */

/* A task's references. All others are counted as `handles` too, and a view that has some is one of
 * its parent's. The last handle to lent memory waits for the tasks. Either takes NULL. */
clcuda_buffer *clc_buffer_hold(clcuda_buffer *buffer);
void clc_buffer_drop(clcuda_buffer *buffer);
clcuda_status clc_require_access_flags(unsigned flags);
/* A buffer that takes over the block, which may be NULL, if this succeeds. */
clcuda_status clc_buffer_adopt(clcuda_context *context, clc_block *block, size_t bytes,
                               unsigned flags, clcuda_buffer **result);
/* For a new buffer of the user's. On failure it is released, and NULL. */
clcuda_status clc_buffer_poison_if_checked(clcuda_buffer **buffer);
/* A buffer that passes for a root, on part of a block with `release_foreign`. A failure calls that.
 */
clcuda_status clc_buffer_adopt_part(clcuda_context *context, clc_block *block, size_t offset,
                                    size_t bytes, unsigned flags, clcuda_buffer **result);
clcuda_status clc_buffer_create_view(clcuda_buffer *parent, size_t offset, size_t bytes,
                                     clcuda_buffer **result);
clcuda_status clc_buffer_create(clcuda_context *context, size_t bytes, unsigned flags,
                                const clcuda_image_info *image, clcuda_buffer **result);
/* With `only_on`, no other queue may use it, and it may take over memory that work there still has.
 */
clcuda_status clc_buffer_create_scratch(clcuda_context *context, size_t bytes,
                                        clc_timeline *only_on, clcuda_buffer **result);
/* The `index`th scratch buffer of one submission to `queue`, with at least that many bytes. */
static inline clcuda_status clc_queue_scratch(clcuda_queue *queue, size_t index, size_t bytes,
                                              clcuda_buffer **result) {
    return queue->recording
               ? clc_graph_scratch(queue, index, bytes, result)
               : clc_buffer_create_scratch(queue->context, bytes, queue->timeline, result);
}

clcuda_status clc_require_buffer(const clcuda_buffer *buffer, const char *what,
                                 const clcuda_queue *queue);
clcuda_status clc_require_region(const clcuda_buffer *buffer, const char *action, size_t offset,
                                 size_t bytes);
clcuda_status clc_refuse_overlap(size_t offset, size_t to_offset, size_t bytes);
/* Fails if two regions, which lie inside their buffers, share a byte. */
clcuda_status clc_require_apart(const clcuda_buffer *from, size_t offset, const clcuda_buffer *to,
                                size_t to_offset, size_t bytes);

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

/* The image behind a checked argument, or NULL. */
static inline clcuda_image *clc_argument_image(const clcuda_arg *arg) {
    const bool is_image = arg->kind == CLCUDA_ARG_IMAGE || arg->kind == CLCUDA_ARG_TEXTURE ||
                          arg->kind == CLCUDA_ARG_SURFACE;
    return is_image ? (clcuda_image *)arg->value.pointer : NULL;
}

/* The buffer likewise. */
static inline clcuda_buffer *clc_argument_buffer(const clcuda_arg *arg) {
    if (arg->kind == CLCUDA_ARG_BUFFER)
        return (clcuda_buffer *)arg->value.pointer;
    return clc_argument_image(arg) ? clc_argument_image(arg)->storage : NULL;
}

/* program.c */

/* An empty one. */
clcuda_status clc_program_create(clcuda_context *context, bool borrows_context,
                                 clcuda_program **result);
clcuda_status clc_program_build(clcuda_program *program, const char *const *options);
/* A new program with all that was added to this one, and nothing of any build. */
clcuda_status clc_program_copy_unbuilt(clcuda_program *program, clcuda_program **result);
clcuda_status clc_require_unbuilt(clcuda_program *program);
clcuda_status clc_require_built(clcuda_program *program);
clcuda_status clc_require_kernel_index(clcuda_program *program, size_t index);

/* kernel.c */

clcuda_status clc_kernel_create(clcuda_program *program, const char *name, clcuda_kernel **result);

#endif
