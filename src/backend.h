/* What a back end provides. The core has validated everything that arrives here; a back end only
 * talks to its driver, and describes a failure with CLC_FAIL. Every `void *` handle is the back
 * end's own, and every function may be called from any thread. */
#ifndef CLC_BACKEND_H
#define CLC_BACKEND_H

#include "compiler/compiler.h"

typedef struct clc_device_spec {
    clcuda_device_info info; /* the core adds selector, backend and execution_units */
    clc_capabilities capabilities;
    void *native;         /* NULL for a compile-only target */
    intptr_t handle;      /* as other code knows the device */
    void *platform;       /* likewise its platform */
    const char *target;   /* code made for one device runs on another with an equal target */
    size_t max_groups[3]; /* in one native launch; translated kernels take several */
    size_t max_items[3];  /* likewise */
    size_t group_bound;   /* see core/narrow.h; 0 where the compiler needs none */
    /* Its driver caches the code that it builds, and asking for that costs more than it saves. */
    bool keeps_own_cache;
    bool completes_blocking_writes; /* though OpenCL does not promise it */
    bool has_managed_memory;        /* that the host may touch while kernels run */
    bool groups_can_wait;           /* for each other, and those that they wait for still run */
} clc_device_spec;

static inline void clc_offer_feature(clcuda_device_info *info, clcuda_feature feature, bool has) {
    info->features |= has ? UINT64_C(1) << feature : 0;
}

static inline bool clc_offers_feature(const clcuda_device_info *info, clcuda_feature feature) {
    return info->features >> feature & 1;
}

/* A limit of 0 would later be blamed on the user's sizes. */
static inline clcuda_status clc_require_limits(const clc_device_spec *device) {
    const clcuda_device_info *info = &device->info;
    bool is_known = info->max_group_size && info->global_memory && info->max_allocation;
    for (int d = 0; d < 3; d++)
        is_known &= info->max_local_size[d] && device->max_groups[d];
    return is_known ? CLCUDA_OK
                    : CLC_FAIL(CLCUDA_ERROR_NO_DEVICE,
                               "the driver does not tell the limits of '%s'", info->name);
}

typedef struct clc_platform_spec {
    const char *name, *vendor, *version;
    clc_device_spec *devices;
    size_t device_count;
    void *handle;
} clc_platform_spec;

/* Device memory as a kernel parameter takes it: a cl_mem or an address. 0 is the null pointer. */
typedef uintptr_t clc_memory;

/* The first and the last driver event of a span of commands. */
typedef struct clc_native_event {
    void *begin, *end;
    void *queue; /* for a back end that must flush it; NULL if that is not ours to do */
} clc_native_event;

/* A driver's object that other code made. A call that fails leaves it theirs. */
typedef struct clc_foreign {
    void *handle;
    bool is_owned; /* to be destroyed as if the back end had made it */
} clc_foreign;

/* Where other code's memory lies, in memory that is aligned for kernels and can have views. */
typedef struct clc_located {
    clc_memory memory;
    size_t offset;
    unsigned flags; /* the CLCUDA_BUFFER_* bits that the driver holds it to */
} clc_located;

/* Memory that the host and kernels both address. */
typedef struct clc_shared {
    clc_memory memory;
    void *address;   /* the same for both; NULL where kernels see another */
    bool is_managed; /* by CUDA or HIP, and not pinned on the host */
} clc_shared;

/* Memory or a semaphore that Vulkan has exported. */
typedef struct clc_import {
    enum { CLC_IMPORT_MEMORY, CLC_IMPORT_SEMAPHORE, CLC_IMPORT_TIMELINE } kind;
    intptr_t handle; /* see os/handle.h */
    size_t bytes;
    bool is_dedicated;
    /* The back end's. The first may be set even by a failure. */
    bool has_taken_handle;
    void *native;
    clc_memory memory;
} clc_import;

/* Waits for a semaphore or begins to use memory; with `gives`, signals or ends the use. */
typedef struct clc_handover {
    const clc_import *import;
    bool gives;
    uint64_t value;
} clc_handover;

typedef enum clc_object { CLC_CONTEXT, CLC_QUEUE, CLC_KERNEL, CLC_GRAPH } clc_object;

/* One end of a copy: host memory if `host` is set, else device memory. */
typedef struct clc_copy_side {
    void *host;
    clc_memory memory;
    size_t offset, pitch;
} clc_copy_side;

/* Never empty, never overlapping. With one row, the pitches equal the width. */
typedef struct clc_copy {
    clc_copy_side from, to;
    size_t width, height;
    /* The host's memory is free again when `submit` returns. So a read is complete, with all before
     * it, but a write may be in a buffer of the driver's, where no other queue sees it. */
    bool blocks;
    void *peer; /* NULL, or the context of `from`, which reach_peer has allowed; then one row */
} clc_copy;

enum { CLC_MAX_PATTERN = 128 };

/* Never empty. The offset and the size are multiples of the pattern's size. */
typedef struct clc_fill {
    clc_memory memory;
    size_t offset, bytes, pattern_bytes;
    const unsigned char *pattern;
} clc_fill;

/* An image, and where it lies now. That may change between one submission and the next. */
typedef struct clc_image {
    clcuda_image_info info;
    clc_memory memory;
} clc_image;

static inline bool clc_holds_integers(const clcuda_image_info *image) {
    return image->type >= CLCUDA_CHANNEL_INT8 && image->type <= CLCUDA_CHANNEL_UINT32;
}

/* One end of a copy of pixels: part of an image, or with no image, rows. A buffer's rows are
 * tightly packed, and start at a multiple of a pixel's size. */
typedef struct clc_image_side {
    const clc_image *image;
    union {
        size_t origin[3];
        struct {
            clc_copy_side rows;
            size_t slice_pitch;
        };
    };
} clc_image_side;

/* Never empty, never overlapping. At least one end is an image. */
typedef struct clc_image_copy {
    clc_image_side from, to;
    size_t size[3], pixel_bytes;
    bool is_fill; /* as the user sees it */
} clc_image_copy;

/* An image's value is a clc_image_parameter, and a sampler's its flags in 32 bits. */
typedef struct clc_value {
    const void *data; /* NULL: that many bytes of local memory */
    size_t bytes;
} clc_value;

enum { CLC_MAX_VALUES = 2 * CLC_MAX_ARGUMENTS + 1 }; /* of a checked launch */

/* Never empty. Unused dimensions have one group of one item. */
typedef struct clc_launch {
    void *kernel;
    const char *name;
    uint32_t dimensions;
    bool is_cooperative;
    bool is_split; /* a translated kernel that takes several native launches */
    /* In a ragged dimension `global` is less than groups * local, and the last group is smaller. */
    size_t global[3], groups[3], local[3], offset[3];
    size_t shared_bytes;
    const clc_value *values;
    size_t value_count;
    struct clc_checks *checks; /* the core's; if set, the values go on as fault_table.h says */
} clc_launch;

typedef enum clc_command_kind {
    CLC_COMMAND_LAUNCH,
    CLC_COMMAND_COPY,
    CLC_COMMAND_FILL,
    CLC_COMMAND_IMAGE_COPY,
    CLC_COMMAND_HANDOVER,
    CLC_COMMAND_GRAPH,
    CLC_COMMAND_WAIT
} clc_command_kind;

typedef struct clc_command {
    clc_command_kind kind;
    bool is_for_checks; /* a copy or a fill that the user has not asked for */
    union {
        clc_launch launch;
        clc_copy copy;
        clc_fill fill;
        clc_image_copy image_copy;
        clc_handover handover;
        void *graph;
        const clc_native_event *wait;
    };
} clc_command;

typedef struct clc_bytes {
    const void *data; /* a NUL follows the bytes */
    size_t size;
} clc_bytes;

/* What a driver is given to build a program. */
typedef struct clc_build_input {
    clc_strings texts; /* one for each unit */
    const char *options;
} clc_build_input;

/* A compiled program. All that it points to lies in its arena. */
typedef struct clc_code {
    clc_arena arena;
    clc_bytes image;   /* what the driver loads; a back end may leave it to module_image */
    clc_bytes listing; /* PTX, where the image is machine code made from it */
    clc_kernel_list kernels;
    clc_variable_block variables;
    clc_build_input input; /* for a module_image that builds again; never saved */
    const char *log;       /* kept with the code only in the cache; may be NULL */
} clc_code;

typedef struct clc_kernel_limits {
    size_t max_group_size, group_multiple;
    size_t refuse_above; /* max_group_size, or more where the driver understates that */
    uint64_t local_memory;
    uint64_t local_surplus; /* the part of local_memory that the driver may have added of its own */
} clc_kernel_limits;

typedef struct clc_backend {
    clcuda_backend id;
    bool bounces_tiny_copies;      /* they are faster through pinned memory, even with a memcpy */
    bool has_blocking_copies;      /* of one row to or from the host; cheaper than `finish` */
    bool waits_in_pageable_copies; /* `submit` does, for the queue's earlier work */
    bool needs_flushes; /* work may not start without one; otherwise it is only ever late */
    bool has_addresses; /* a clc_memory is one, so two may overlap */
    bool waits_across;  /* a queue can wait for the events of its other contexts */
    bool
        locks_any_memory; /* `pin` makes transfers fast, and like `pinned_create` on every device */
    bool records_events_apart; /* from their commands, by calls that can fail by themselves */

    /* Starts the drivers before `discover`, under no lock, since one of them may be our own OpenCL
     * driver, which then calls the library. It may be called again, even meanwhile. May be NULL. */
    void (*start)(void);
    /* Each is called under one lock, and what it puts in the arena lasts for the process.
     * `discover` is called once; on failure its fault says why the back end is absent. */
    clcuda_status (*discover)(clc_arena *arena, clc_platform_spec **platforms, size_t *count);
    clcuda_status (*describe_target)(clc_arena *arena, const char *name, clc_device_spec *device);
    /* Fails if no source can be compiled for the device. NULL where the driver is the compiler. */
    clcuda_status (*find_compiler)(const clc_device_spec *device);
    /* Appends what tells this compiler from any other, without loading it. NULL likewise. */
    void (*identify_compiler)(clc_text *identity);

    /* The driver's handle behind one of these. Pinned memory and modules are the driver's own. */
    void *(*handle_of)(clc_object kind, void *object);

    /* Here and for a queue, `foreign` is NULL or what to use in place of a new one. */
    clcuda_status (*context_create)(const clc_device_spec *device, const clc_foreign *foreign,
                                    void **context);
    void (*context_destroy)(void *context);

    /* Clears `*timing` if a foreign queue has none. `priority` is -1, 0 or 1, from low to high. */
    clcuda_status (*queue_create)(void *context, const clc_foreign *foreign, int priority,
                                  bool *timing, void **queue);
    void (*queue_destroy)(void *queue);
    /* Enqueues the commands. `event`, if not NULL, spans them; with none it is a marker. */
    clcuda_status (*submit)(void *queue, const clc_command *commands, size_t count,
                            clc_native_event *event);
    clcuda_status (*flush)(void *queue);
    clcuda_status (*finish)(void *queue);

    /* Checks other code's event, and sees that it will complete. NULL where there is no way to. */
    clcuda_status (*event_admit)(void *context, void *handle);
    clcuda_status (*event_wait)(void *context, const clc_native_event *event);
    clcuda_status (*event_poll)(void *context, const clc_native_event *event, bool *complete);
    clcuda_status (*event_interval)(void *context, const clc_native_event *from,
                                    const clc_native_event *to, double *ms);
    void (*event_destroy)(void *context, const clc_native_event *event);

    /* `image` is NULL for a buffer. */
    clcuda_status (*memory_create)(void *context, size_t bytes, unsigned flags,
                                   const clcuda_image_info *image, clc_memory *memory);
    /* An image of the buffer's bytes, for memory_destroy. NULL where the buffer itself serves. */
    clcuda_status (*image_on_buffer)(void *context, clc_memory buffer,
                                     const clcuda_image_info *image, clc_memory *memory);
    void (*memory_destroy)(void *context, clc_memory memory);
    /* These two are NULL where kernels take every image by its clc_memory. Otherwise an image with
     * CLCUDA_IMAGE_EXACT is plain memory, and any other may lie in the layout of the texture units.
     * For such a one, the first replaces the parameter's memory with its objects. */
    void (*image_describe)(clc_memory memory, clc_image_parameter *parameter);
    /* Points to its texture object with that sampler, which lasts as long as the memory. */
    clcuda_status (*image_texture)(void *context, clc_memory memory, unsigned sampler,
                                   const uint64_t **object);
    /* Fails unless `foreign` is that many bytes of memory which the context can use. */
    clcuda_status (*memory_locate)(void *context, const clc_foreign *foreign, size_t bytes,
                                   clc_located *located);
    /* The same for page-locked host memory. NULL where kernels cannot reach that. */
    clcuda_status (*pinned_locate)(void *context, void *host, size_t bytes, clc_located *located);
    /* Only for a kind that the device has the feature for. */
    clcuda_status (*import_open)(void *context, clc_import *import);
    void (*import_close)(void *context, const clc_import *import);
    /* Lets the context copy from another's memory, if it can. NULL where none can. */
    bool (*reach_peer)(void *context, void *peer);
    /* Comes before the first view of `memory`. NULL where there is nothing to do. */
    clcuda_status (*prepare_for_views)(void *context, clc_memory memory);
    /* A part of `memory`, for kernels; for one that is not aligned, see core/shift.h. Destroying
     * one does not disturb work in flight. */
    clcuda_status (*view_create)(clc_memory memory, size_t offset, size_t bytes, clc_memory *view);
    void (*view_destroy)(clc_memory view);
    clcuda_status (*pinned_create)(void *context, size_t bytes, void **pinned, void **data);
    void (*pinned_destroy)(void *context, void *pinned, void *data);
    /* For memory that someone else has page-locked. NULL where that cannot be asked. */
    bool (*is_pinned)(void *context, const void *host);
    /* Page-locks memory that is there already. `unpin` leaves no work behind that touches it. */
    clcuda_status (*pin)(void *context, void *host, size_t bytes, void **pinned);
    void (*unpin)(void *context, void *pinned, void *host);
    /* NULL where the driver cannot tell. */
    clcuda_status (*count_free_memory)(void *context, uint64_t *bytes);

    clcuda_status (*shared_create)(void *context, size_t bytes, unsigned flags, clc_shared *shared);
    /* Launches from now on will not follow pointers into it. NULL where there is nothing to do. */
    void (*shared_withdraw)(void *context, const clc_shared *shared);
    void (*shared_destroy)(void *context, const clc_shared *shared);
    /* Both are complete on return, and wait for no queue's work. NULL where only shared memory can
     * be reached in place, and that by its address. `access` has CLCUDA_MAP_* bits. */
    clcuda_status (*map)(void *context, clc_memory memory, size_t offset, size_t bytes,
                         unsigned access, void **data);
    clcuda_status (*unmap)(void *context, clc_memory memory, void *data);

    /* NULL where there are no native graphs. The commands outlive the graph. */
    clcuda_status (*graph_create)(void *context, const clc_command *commands, size_t count,
                                  void **graph);
    /* Gives the launch at that position other values, in later replays. After a failure the graph
     * is only destroyed. */
    clcuda_status (*graph_change)(void *context, void *graph, size_t position,
                                  const clc_command *launch);
    void (*graph_destroy)(void *context, void *graph);

    /* Fills in `code` and appends to `log`. `context` is NULL for a compile-only target. A back end
     * whose compiler yields a loaded module sets `*module`. */
    clcuda_status (*compile)(void *context, const clc_device_spec *device, const clc_unit *unit,
                             clc_code *code, clc_text *log, void **module);
    clcuda_status (*module_load)(void *context, const clc_code *code, void **module);
    /* Fills in the image that `compile` has left out. */
    clcuda_status (*module_image)(void *context, void *module, clc_code *code);
    /* As `compile`, for a user's native code in the image. It may put a part in the whole's place.
     */
    clcuda_status (*module_open)(void *context, const clc_device_spec *device, clc_code *code,
                                 void **module);
    /* Only on a device with CLCUDA_FEATURE_SYMBOLS. */
    clcuda_status (*module_variable)(void *context, void *module, const char *symbol,
                                     clc_located *located, size_t *bytes);
    void (*module_destroy)(void *context, void *module);

    clcuda_status (*kernel_create)(void *context, void *module, const clc_kernel_info *info,
                                   void **kernel, clc_kernel_limits *limits);
    /* Adds the registers and private memory that the driver knows of, and the code did not tell. */
    clcuda_status (*kernel_describe)(void *context, void *kernel, clcuda_kernel_info *info);
    /* NULL where the driver does not tell. */
    clcuda_status (*kernel_groups_per_unit)(void *context, void *kernel, size_t group_size,
                                            size_t local_bytes, size_t *groups);
    void (*kernel_destroy)(void *kernel);
} clc_backend;

/* Called under the same lock as `discover`. */
const clc_backend *clc_opencl_backend(void);
const clc_backend *clc_cuda_backend(void);
const clc_backend *clc_hip_backend(void);

#endif
