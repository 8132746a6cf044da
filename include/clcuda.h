/* clcuda: GPU compute on OpenCL, CUDA and HIP behind one C API.
 *
 * These rules hold for every function here:
 *  - A function is clcuda_OBJECT_VERB, and a getter clcuda_OBJECT_NOUN. The object is first, or
 *    for a constructor its parent; then the queue, then the rest, and an event last.
 *  - `create`, `open`, `wrap` and `import` return one reference, or NULL on failure. Getters lend
 *    theirs.
 *  - A child keeps its parents alive and enqueued work keeps what it uses alive, so handles may be
 *    released in any order. Retaining or releasing NULL does nothing.
 *  - Every failure is recorded for the calling thread and passed to the error handler. A NULL
 *    handle makes a call fail cleanly, so a chain of calls needs one check at its end.
 *  - Any handle may be used from any thread.
 *  - Sizes and offsets are bytes, and zero bytes is legal everywhere.
 *  - `clcuda_event **event` may be NULL. Otherwise it receives a reference to an event that spans
 *    the whole command, or NULL on failure.
 *  - A call that waits for commands, or finds them complete, fails with CLCUDA_ERROR_KERNEL_FAULT
 *    if checks caught a bug in one of them, or in work that they waited for, and no call has said
 *    so yet. It has still done its work. See clcuda_program_build.
 */
#ifndef CLCUDA_H
#define CLCUDA_H

#include <clcuda/config.h>
#include <stddef.h>
#include <stdint.h>

#if !CLCUDA_IS_SHARED
#define CLCUDA_API
#elif defined(_WIN32) && defined(CLCUDA_IMPL_BUILDING)
#define CLCUDA_API __declspec(dllexport)
#elif defined(_WIN32)
#define CLCUDA_API __declspec(dllimport)
#else
#define CLCUDA_API __attribute__((visibility("default")))
#endif

#ifdef __GNUC__
#define CLCUDA_IMPL_NAMELESS __extension__ /* for pedantic C99 */
#else
#define CLCUDA_IMPL_NAMELESS
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct clcuda_platform clcuda_platform;
typedef struct clcuda_device clcuda_device;
typedef struct clcuda_context clcuda_context;
typedef struct clcuda_queue clcuda_queue;
typedef struct clcuda_event clcuda_event;
typedef struct clcuda_buffer clcuda_buffer;
typedef struct clcuda_host_buffer clcuda_host_buffer;
typedef struct clcuda_image clcuda_image;
typedef struct clcuda_program clcuda_program;
typedef struct clcuda_kernel clcuda_kernel;
typedef struct clcuda_graph clcuda_graph;

/* The version of the library in use; CLCUDA_VERSION is the header's. */
CLCUDA_API const char *clcuda_version(void);

/* ---- Errors -------------------------------------------------------------------------------- */

typedef enum clcuda_status {
    CLCUDA_OK = 0,
    CLCUDA_ERROR_INVALID_HANDLE = 1,   /* a handle is NULL */
    CLCUDA_ERROR_INVALID_VALUE = 2,    /* a pointer, flag, index or option makes no sense */
    CLCUDA_ERROR_INVALID_STATE = 3,    /* the object cannot do this now */
    CLCUDA_ERROR_OUT_OF_BOUNDS = 4,    /* a region leaves its buffer */
    CLCUDA_ERROR_INVALID_RANGE = 5,    /* a launch's sizes do not suit the kernel or device */
    CLCUDA_ERROR_INVALID_ARGUMENT = 6, /* kernel arguments do not match the signature */
    CLCUDA_ERROR_WRONG_CONTEXT = 7,    /* objects of two contexts were mixed */
    CLCUDA_ERROR_NO_DEVICE = 8,        /* a selector matches nothing */
    CLCUDA_ERROR_NO_COMPILER = 9,      /* the back end's run-time compiler is missing */
    CLCUDA_ERROR_NO_KERNEL = 10,       /* the program has no kernel of that name */
    CLCUDA_ERROR_BUILD = 11,           /* the source does not compile */
    CLCUDA_ERROR_INVALID_BINARY = 12,  /* a saved program is damaged or unusable here */
    CLCUDA_ERROR_FILE = 13,            /* a file cannot be read */
    CLCUDA_ERROR_LIMIT = 14,           /* input is past a documented limit of the library */
    CLCUDA_ERROR_UNSUPPORTED = 15,     /* this device or back end cannot do it */
    CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY = 16,
    CLCUDA_ERROR_OUT_OF_HOST_MEMORY = 17,
    CLCUDA_ERROR_DEVICE_LOST = 18,  /* a kernel faulted; only releases still work */
    CLCUDA_ERROR_FORKED = 19,       /* used in a child forked after a driver was loaded */
    CLCUDA_ERROR_DRIVER = 20,       /* any other driver failure; see native_code */
    CLCUDA_ERROR_KERNEL_FAULT = 21, /* checks caught a bug in a launch that this call waited for */
    CLCUDA_STATUS_FORCE_32 = 0x7fffffff
} clcuda_status;

typedef struct clcuda_error {
    clcuda_status status;
    int native_code;     /* the driver's own code, or 0 */
    const char *call;    /* the public function that failed */
    const char *message; /* names the object, the value and the limit */
} clcuda_error;

/* Runs on the failing thread, outside the library's locks. */
typedef void (*clcuda_error_handler)(const clcuda_error *error, void *user);

/* This thread's latest failure, valid until its next failure or clear; NULL if there is none.
 * While one is recorded, failures that follow from it (a NULL handle, a program whose build
 * failed) are neither recorded nor reported. Code that handles an error clears it. */
CLCUDA_API const clcuda_error *clcuda_last_error(void);
CLCUDA_API void clcuda_clear_error(void);

/* One handler serves the process. NULL is silent. The getter's `user` may be NULL. */
CLCUDA_API void clcuda_set_error_handler(clcuda_error_handler handler, void *user);
CLCUDA_API clcuda_error_handler clcuda_get_error_handler(void **user);
/* Stock handlers: the first prints to stderr and is the default; the second prints and aborts. */
CLCUDA_API void clcuda_print_error(const clcuda_error *error, void *user);
CLCUDA_API void clcuda_abort_on_error(const clcuda_error *error, void *user);

/* The enumerator's spelling, such as "CLCUDA_ERROR_BUILD". */
CLCUDA_API const char *clcuda_status_name(clcuda_status status);

/* ---- Back ends and platforms --------------------------------------------------------------- */

typedef enum clcuda_backend {
    CLCUDA_BACKEND_NONE = 0,
    CLCUDA_BACKEND_OPENCL = 1,
    CLCUDA_BACKEND_CUDA = 2,
    CLCUDA_BACKEND_HIP = 3,
    CLCUDA_BACKEND_FORCE_32 = 0x7fffffff
} clcuda_backend;

/* "opencl", "cuda", "hip" or "none". */
CLCUDA_API const char *clcuda_backend_name(clcuda_backend backend);
/* Why the back end has no device here, or NULL if it has one. Never an error. */
CLCUDA_API const char *clcuda_backend_absence(clcuda_backend backend);

/* Platforms in the order CUDA, HIP, OpenCL. Loads every driver; a missing one adds no platform.
 * Platforms and devices last as long as the process. */
CLCUDA_API size_t clcuda_platform_count(void);
CLCUDA_API clcuda_platform *clcuda_platform_open(size_t index);
CLCUDA_API clcuda_platform *clcuda_platform_retain(clcuda_platform *platform);
CLCUDA_API void clcuda_platform_release(clcuda_platform *platform);
CLCUDA_API const char *clcuda_platform_name(clcuda_platform *platform);
CLCUDA_API const char *clcuda_platform_vendor(clcuda_platform *platform);
CLCUDA_API const char *clcuda_platform_version(clcuda_platform *platform);
CLCUDA_API clcuda_backend clcuda_platform_backend(clcuda_platform *platform);
CLCUDA_API size_t clcuda_platform_device_count(clcuda_platform *platform);
CLCUDA_API clcuda_device *clcuda_platform_open_device(clcuda_platform *platform, size_t index);

/* ---- Devices ------------------------------------------------------------------------------- */

typedef enum clcuda_vendor {
    CLCUDA_VENDOR_OTHER = 0,
    CLCUDA_VENDOR_AMD = 1,
    CLCUDA_VENDOR_NVIDIA = 2,
    CLCUDA_VENDOR_INTEL = 3,
    CLCUDA_VENDOR_ARM = 4,
    CLCUDA_VENDOR_FORCE_32 = 0x7fffffff
} clcuda_vendor;

typedef enum clcuda_device_type {
    CLCUDA_DEVICE_OTHER = 0,
    CLCUDA_DEVICE_CPU = 1,
    CLCUDA_DEVICE_GPU = 2,
    CLCUDA_DEVICE_ACCELERATOR = 3,
    CLCUDA_DEVICE_TYPE_FORCE_32 = 0x7fffffff
} clcuda_device_type;

/* What only some devices can do. A call that needs one that is missing fails with
 * CLCUDA_ERROR_UNSUPPORTED, and names it. */
typedef enum clcuda_feature {
    CLCUDA_FEATURE_FP64 = 0,
    CLCUDA_FEATURE_FP16 = 1,
    CLCUDA_FEATURE_INT64_ATOMICS = 2,
    CLCUDA_FEATURE_IMAGES = 3,
    CLCUDA_FEATURE_NON_UNIFORM_GROUPS = 4, /* see clcuda_range */
    CLCUDA_FEATURE_NATIVE_GRAPHS = 5,      /* the driver takes a replay as one command */
    CLCUDA_FEATURE_BUFFER_ADDRESSES = 6,   /* clcuda_buffer_address takes any buffer */
    CLCUDA_FEATURE_SHARED_ADDRESSES = 7,   /* it takes a shared one */
    CLCUDA_FEATURE_QUEUE_PRIORITIES = 8,
    CLCUDA_FEATURE_COOPERATIVE_LAUNCH = 9, /* see clcuda_cooperative */
    CLCUDA_FEATURE_SYMBOLS = 10,           /* see clcuda_program_open_symbol */
    CLCUDA_FEATURE_SPIRV = 11,             /* for clcuda_program_create_from_native */
    CLCUDA_FEATURE_TEXTURE_UNITS = 12,     /* hardware samples images, with coarse weights */
    CLCUDA_FEATURE_EXACT_IMAGES = 13,      /* see CLCUDA_IMAGE_EXACT */
    CLCUDA_FEATURE_READ_WRITE_IMAGES = 14, /* in OpenCL C 2.0 and later */
    CLCUDA_FEATURE_TEXTURE_OBJECTS = 15,   /* see clcuda_arg_texture */
    CLCUDA_FEATURE_VULKAN_MEMORY = 16,     /* these three are for clcuda/interop.h */
    CLCUDA_FEATURE_VULKAN_SEMAPHORES = 17,
    CLCUDA_FEATURE_VULKAN_TIMELINES = 18,
    CLCUDA_FEATURE_FORCE_32 = 0x7fffffff
} clcuda_feature;

/* "fp64", "native_graphs". NULL past the last one, so a loop from 0 lists them all. */
CLCUDA_API const char *clcuda_feature_name(clcuda_feature feature);

/* What the back end cannot know is 0 or "", never NULL. Later versions only append fields. */
typedef struct clcuda_device_info {
    const char *name;
    const char *selector; /* opens this device again, such as "cuda:0" */
    const char *vendor_name;
    const char *version; /* "OpenCL 3.0 ...", "compute capability 9.0" */
    const char *driver_version;
    const char *architecture; /* "sm_90", "gfx90a" */
    const char *board_name;
    const char *extensions;  /* separated by spaces */
    const char *pci_address; /* "0000:3b:00.0" */
    const char *uuid;        /* 8-4-4-4-12 hexadecimal digits */
    clcuda_backend backend;
    clcuda_vendor vendor;
    clcuda_device_type type;
    uint32_t version_major, version_minor; /* the numbers in `version` */
    uint32_t has_fp64, has_fp16;           /* the hardware computes with them */
    uint32_t core_clock_mhz, memory_clock_mhz, memory_bus_bits;
    uint32_t compute_units;
    uint32_t execution_units; /* per compute unit: 4 on AMD's GCN and CDNA, 1 on NVIDIA */
    uint32_t sub_group_size;
    uint32_t buffer_alignment; /* of every buffer; see clcuda_buffer_create_view */
    size_t max_group_size;     /* work-items in one group */
    size_t max_local_size[3];  /* and in each of its dimensions */
    uint64_t local_memory;     /* for one group, with the opt-in where the device has one */
    uint64_t global_memory;
    uint64_t max_allocation;
    size_t max_image_2d[2], max_image_3d[3]; /* in pixels; 0 if the device has no images */
    uint32_t has_non_uniform_groups;         /* see clcuda_range */
    uint32_t has_unified_memory;    /* it works in the host's memory, with no bus between */
    uint64_t features;              /* bit N is set if it has clcuda_feature N */
    uint64_t cache_bytes;           /* for global memory: L2 on CUDA and HIP */
    uint64_t constant_memory;       /* the largest constant buffer or variable */
    uint64_t local_memory_per_unit; /* shared by the groups on one compute unit */
    uint32_t cache_line_bytes;
    uint32_t registers_per_group, registers_per_unit; /* of 32 bits */
    uint32_t max_items_per_unit;                      /* that one compute unit holds at once */
    size_t max_image_layers;                          /* of an image array */
} clcuda_device_info;

/* A selector is BACKEND[:WHICH], in any letter case. WHICH is an index among that back end's
 * devices, "cpu", "gpu", or part of a device's or platform's name: "cuda", "hip:1",
 * "opencl:nvidia". NULL or "" means $CLCUDA_DEVICE, else the best usable device: CUDA, HIP, an
 * OpenCL GPU, then any OpenCL device.
 * A last part ":rank" shares the devices out by the local rank that an MPI launcher or Slurm gives
 * the process: "cuda:rank", "opencl:gpu:rank". "rank" alone does so for what NULL means. */
CLCUDA_API int clcuda_device_available(const char *selector); /* a question, never an error */
CLCUDA_API clcuda_device *clcuda_device_open(const char *selector);
/* A stand-in for hardware that need not be present: "cuda:sm_90", "hip:gfx90a". Its contexts
 * build programs and save their binaries, and do nothing else. */
CLCUDA_API clcuda_device *clcuda_device_open_target(const char *target);
CLCUDA_API clcuda_device *clcuda_device_retain(clcuda_device *device);
CLCUDA_API void clcuda_device_release(clcuda_device *device);
CLCUDA_API clcuda_platform *clcuda_device_platform(clcuda_device *device);
/* Never NULL: on failure every field reads as unknown. */
CLCUDA_API const clcuda_device_info *clcuda_device_get_info(clcuda_device *device);
CLCUDA_API const char *clcuda_device_name(clcuda_device *device);
/* 0 for a feature that this version of the library does not know. */
CLCUDA_API int clcuda_device_has_feature(clcuda_device *device, clcuda_feature feature);
CLCUDA_API int clcuda_device_has_extension(clcuda_device *device, const char *extension);
CLCUDA_API int clcuda_device_local_size_valid(clcuda_device *device, const size_t *local,
                                              uint32_t dimensions);
CLCUDA_API int clcuda_device_local_memory_valid(clcuda_device *device, uint64_t bytes);

/* ---- Contexts, queues and events ----------------------------------------------------------- */

/* On CUDA this is the device's primary context, and no call changes the thread's current one. With
 * CLCUDA_CHECK=1 in the environment, all its programs are built with checks. */
CLCUDA_API clcuda_context *clcuda_context_create(clcuda_device *device);
CLCUDA_API clcuda_context *clcuda_context_retain(clcuda_context *context);
/* Dropping the last reference, a child's included, waits for the context's unfinished work. */
CLCUDA_API void clcuda_context_release(clcuda_context *context);
CLCUDA_API clcuda_device *clcuda_context_device(clcuda_context *context);
/* The device's memory, and how much of it new buffers can have, which includes what lies idle in
 * pools. Either pointer may be NULL. OpenCL cannot be asked, so there only this process's buffers
 * and images count as taken. */
CLCUDA_API clcuda_status clcuda_context_memory(clcuda_context *context, uint64_t *free_bytes,
                                               uint64_t *total_bytes);

/* A context keeps the memory of released buffers for new ones, once no work can touch it. */
typedef struct clcuda_pool_stats {
    uint64_t used_bytes;    /* behind live buffers and images, sizes rounded up */
    uint64_t pending_bytes; /* released, and waiting for work in flight */
    uint64_t idle_bytes;    /* ready for reuse */
    uint64_t limit_bytes;   /* for idle_bytes */
    uint64_t hits, misses;  /* requests served from the pool, and by the driver */
    uint64_t reserved[6];
} clcuda_pool_stats;

CLCUDA_API clcuda_pool_stats clcuda_context_pool_stats(clcuda_context *context);
/* The default is a sixteenth of the device's memory. 0 switches the pool off, as CLCUDA_POOL=off in
 * the environment does. Under compute-sanitizer and oclgrind the default is 0. */
CLCUDA_API clcuda_status clcuda_context_set_pool_limit(clcuda_context *context, uint64_t bytes);
/* Gives all released memory back to the driver, waiting for work that still uses it. */
CLCUDA_API clcuda_status clcuda_context_trim_pool(clcuda_context *context);

#define CLCUDA_QUEUE_NO_TIMING 1U /* events carry no times, which makes commands cheaper */
/* Waits for the queue and its events sleep, where a driver would spin. They may end a tenth late,
 * or by the system's shortest sleep if that is more. */
#define CLCUDA_QUEUE_SLEEP 2U
/* At most one of these two. They need CLCUDA_FEATURE_QUEUE_PRIORITIES, and say whose work the
 * device should start first. On NVIDIA's GPUs no priority is lower than the usual one. */
#define CLCUDA_QUEUE_HIGH_PRIORITY 4U
#define CLCUDA_QUEUE_LOW_PRIORITY 8U

/* Commands on one queue run in order. `flags` is 0 or CLCUDA_QUEUE_* bits. */
CLCUDA_API clcuda_queue *clcuda_queue_create(clcuda_context *context, unsigned flags);
CLCUDA_API clcuda_queue *clcuda_queue_retain(clcuda_queue *queue);
CLCUDA_API void clcuda_queue_release(clcuda_queue *queue);
CLCUDA_API clcuda_context *clcuda_queue_context(clcuda_queue *queue);
CLCUDA_API clcuda_device *clcuda_queue_device(clcuda_queue *queue);
/* Later commands on `queue` wait for the events. The host does not. */
CLCUDA_API clcuda_status clcuda_queue_wait(clcuda_queue *queue, clcuda_event *event);
CLCUDA_API clcuda_status clcuda_queue_wait_all(clcuda_queue *queue, clcuda_event *const *events,
                                               size_t count);
/* The same for an event of any context, device or back end. A kernel's fault is still told only in
 * its own context. */
CLCUDA_API clcuda_status clcuda_queue_wait_across(clcuda_queue *queue, clcuda_event *event);
/* Calls `function` on a thread of the queue's own, after the earlier commands and before the later
 * ones, unless the device has failed meanwhile. It may use the library, but not wait for this queue
 * or for what comes after it there. It cannot be recorded.
 * Commands behind a host call, a host event, or a wait or copy between drivers are checked at once,
 * and then held on the host. If the driver refuses one later, its event fails, and so does the next
 * call that waits for the queue. */
CLCUDA_API clcuda_status clcuda_queue_call(clcuda_queue *queue, void (*function)(void *user),
                                           void *user, clcuda_event **event);
/* An event that completes when everything enqueued so far has. */
CLCUDA_API clcuda_status clcuda_queue_marker(clcuda_queue *queue, clcuda_event **event);
/* Starts commands that a driver holds back. Waiting and polling do so too. */
CLCUDA_API clcuda_status clcuda_queue_flush(clcuda_queue *queue);
CLCUDA_API clcuda_status clcuda_queue_finish(clcuda_queue *queue);

/* An event that the host completes, by clcuda_event_signal or by its last release. Until then, only
 * a call that waits for what is behind it blocks. It has no times and no native handle. */
CLCUDA_API clcuda_event *clcuda_event_create(clcuda_context *context);
/* Fails for any other event, and the second time. */
CLCUDA_API clcuda_status clcuda_event_signal(clcuda_event *event);
CLCUDA_API clcuda_event *clcuda_event_retain(clcuda_event *event);
CLCUDA_API void clcuda_event_release(clcuda_event *event);
CLCUDA_API clcuda_status clcuda_event_wait(clcuda_event *event);
/* Sets `*complete` to 1 or 0 without blocking. */
CLCUDA_API clcuda_status clcuda_event_poll(clcuda_event *event, int *complete);
/* Device time of the event's command. Waits first. */
CLCUDA_API clcuda_status clcuda_event_elapsed_ms(clcuda_event *event, double *ms);
/* Device time from the start of `from` to the end of `to`. Waits for both first. */
CLCUDA_API clcuda_status clcuda_event_between_ms(clcuda_event *from, clcuda_event *to, double *ms);

/* ---- Buffers ------------------------------------------------------------------------------- */

/* What kernels do with a buffer. The host may always read and write it. */
#define CLCUDA_BUFFER_READ_WRITE 0U
#define CLCUDA_BUFFER_READ_ONLY 1U
#define CLCUDA_BUFFER_WRITE_ONLY 2U

/* New contents are undefined. Under CLCUDA_CHECK=1 each byte is 0xff. */
CLCUDA_API clcuda_buffer *clcuda_buffer_create(clcuda_context *context, size_t bytes,
                                               unsigned flags);
/* The copy is complete on return. */
CLCUDA_API clcuda_buffer *clcuda_buffer_create_from_host(clcuda_context *context, size_t bytes,
                                                         unsigned flags, const void *host);
/* Memory that the host and kernels both address: managed memory, SVM, or host memory that the
 * device reaches. The host uses it between clcuda_buffer_map and _unmap. It bypasses the pool. */
CLCUDA_API clcuda_buffer *clcuda_buffer_create_shared(clcuda_context *context, size_t bytes,
                                                      unsigned flags);
/* A window on `buffer`, sharing its memory. Transfers take any offset, and a kernel
 * any multiple of its parameter's `alignment`. On OpenCL, one that is no multiple of the device's
 * buffer_alignment makes the first such launch build the program again, which needs its source. */
CLCUDA_API clcuda_buffer *clcuda_buffer_create_view(clcuda_buffer *buffer, size_t offset,
                                                    size_t bytes);
CLCUDA_API clcuda_buffer *clcuda_buffer_retain(clcuda_buffer *buffer);
CLCUDA_API void clcuda_buffer_release(clcuda_buffer *buffer);
CLCUDA_API clcuda_context *clcuda_buffer_context(clcuda_buffer *buffer);
CLCUDA_API size_t clcuda_buffer_size(clcuda_buffer *buffer);
CLCUDA_API unsigned clcuda_buffer_flags(clcuda_buffer *buffer);
/* The buffer that owns a view's memory, and where in it the view starts (`offset` may be NULL).
 * Any other buffer is its own root, at 0. */
CLCUDA_API clcuda_buffer *clcuda_buffer_root(clcuda_buffer *buffer, size_t *offset);
/* Where kernels find the buffer, for a pointer inside a struct or another buffer. 0 for an empty
 * one, and on failure. It needs CLCUDA_FEATURE_BUFFER_ADDRESSES, or for a shared buffer
 * _SHARED_ADDRESSES; that one's mapping has the same address. Such a pointer does not keep the
 * buffer alive: release it only when the work that follows the pointer is complete. */
CLCUDA_API uint64_t clcuda_buffer_address(clcuda_buffer *buffer);

#define CLCUDA_MAP_READ 1U
#define CLCUDA_MAP_WRITE 2U

/* Waits for the queue, and gives the host a region with its present contents, for one or both kinds
 * of `access`. NULL on failure, and never otherwise. Any buffer maps: shared ones, and those of
 * OpenCL devices with unified memory, without a copy. Until it is unmapped, no command may write
 * the region, nor read one that is mapped for writing. A buffer's end also ends its mappings, and
 * may lose what was written to them. */
CLCUDA_API void *clcuda_buffer_map(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                                   size_t bytes, unsigned access);
/* Ends the mapping that starts at `mapped`. Later commands on `queue` see what the host wrote. */
CLCUDA_API clcuda_status clcuda_buffer_unmap(clcuda_buffer *buffer, clcuda_queue *queue,
                                             void *mapped, clcuda_event **event);

/* Transfers run in queue order. The plain forms block until they are done. An _async form
 * borrows its host memory until its event completes, and may block unless that memory is a host
 * buffer's. Overlapping source and destination are an error. */
CLCUDA_API clcuda_status clcuda_buffer_write(clcuda_buffer *buffer, clcuda_queue *queue,
                                             size_t offset, size_t bytes, const void *host);
CLCUDA_API clcuda_status clcuda_buffer_write_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                   size_t offset, size_t bytes, const void *host,
                                                   clcuda_event **event);
CLCUDA_API clcuda_status clcuda_buffer_read(clcuda_buffer *buffer, clcuda_queue *queue,
                                            size_t offset, size_t bytes, void *host);
CLCUDA_API clcuda_status clcuda_buffer_read_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                  size_t offset, size_t bytes, void *host,
                                                  clcuda_event **event);
CLCUDA_API clcuda_status clcuda_buffer_copy(clcuda_buffer *from, clcuda_queue *queue, size_t offset,
                                            size_t bytes, clcuda_buffer *to, size_t to_offset);
CLCUDA_API clcuda_status clcuda_buffer_copy_async(clcuda_buffer *from, clcuda_queue *queue,
                                                  size_t offset, size_t bytes, clcuda_buffer *to,
                                                  size_t to_offset, clcuda_event **event);
/* Between any two contexts, devices or back ends: after the earlier commands of both queues, and
 * before their later ones. It does not block, and cannot be recorded. The event is `to_queue`'s. */
CLCUDA_API clcuda_status clcuda_buffer_copy_across(clcuda_buffer *from, clcuda_queue *queue,
                                                   size_t offset, size_t bytes, clcuda_buffer *to,
                                                   clcuda_queue *to_queue, size_t to_offset,
                                                   clcuda_event **event);

/* Repeats a pattern of 1, 2, 4, ... 128 bytes; `bytes` is a multiple of it. The pattern is copied
 * at once. */
CLCUDA_API clcuda_status clcuda_buffer_fill(clcuda_buffer *buffer, clcuda_queue *queue,
                                            size_t offset, size_t bytes, const void *pattern,
                                            size_t pattern_bytes);
CLCUDA_API clcuda_status clcuda_buffer_fill_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                  size_t offset, size_t bytes, const void *pattern,
                                                  size_t pattern_bytes, clcuda_event **event);

/* `height` rows of `width` bytes. On each side the first row starts at the offset, and each next
 * one a pitch further on. Pitch 0 means `width`. */
typedef struct clcuda_rect {
    size_t width, height;
    size_t from_offset, from_pitch;
    size_t to_offset, to_pitch;
} clcuda_rect;

CLCUDA_API clcuda_status clcuda_buffer_write_2d(clcuda_buffer *buffer, clcuda_queue *queue,
                                                const clcuda_rect *rect, const void *host);
CLCUDA_API clcuda_status clcuda_buffer_write_2d_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                      const clcuda_rect *rect, const void *host,
                                                      clcuda_event **event);
CLCUDA_API clcuda_status clcuda_buffer_read_2d(clcuda_buffer *buffer, clcuda_queue *queue,
                                               const clcuda_rect *rect, void *host);
CLCUDA_API clcuda_status clcuda_buffer_read_2d_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                     const clcuda_rect *rect, void *host,
                                                     clcuda_event **event);
CLCUDA_API clcuda_status clcuda_buffer_copy_2d(clcuda_buffer *from, clcuda_queue *queue,
                                               const clcuda_rect *rect, clcuda_buffer *to);
CLCUDA_API clcuda_status clcuda_buffer_copy_2d_async(clcuda_buffer *from, clcuda_queue *queue,
                                                     const clcuda_rect *rect, clcuda_buffer *to,
                                                     clcuda_event **event);

/* Page-locked host memory: transfers to and from it are fastest, and truly asynchronous. */
CLCUDA_API clcuda_host_buffer *clcuda_host_buffer_create(clcuda_context *context, size_t bytes);
/* The caller's own memory, page-locked until the last release, which waits for the context's work
 * so far. The memory must be writable and outlive that, and may not overlap another host buffer of
 * the back end. A transfer lies wholly inside it or wholly outside. One that is behind a host event
 * with no signal yet is not waited for, and keeps the memory locked; in a host call, so does any
 * that is held on the host. */
CLCUDA_API clcuda_host_buffer *clcuda_host_buffer_wrap(clcuda_context *context, void *host,
                                                       size_t bytes);
CLCUDA_API clcuda_host_buffer *clcuda_host_buffer_retain(clcuda_host_buffer *buffer);
CLCUDA_API void clcuda_host_buffer_release(clcuda_host_buffer *buffer);
CLCUDA_API void *clcuda_host_buffer_data(clcuda_host_buffer *buffer);
CLCUDA_API size_t clcuda_host_buffer_size(clcuda_host_buffer *buffer);

/* ---- Images -------------------------------------------------------------------------------- */

/* The values are OpenCL's, which get_image_channel_order and _data_type give in a kernel. */
typedef enum clcuda_channel_order {
    CLCUDA_CHANNELS_R = 0x10b0,
    CLCUDA_CHANNELS_A = 0x10b1,
    CLCUDA_CHANNELS_RG = 0x10b2,
    CLCUDA_CHANNELS_RGBA = 0x10b5,
    CLCUDA_CHANNELS_BGRA = 0x10b6,      /* 8-bit channels only */
    CLCUDA_CHANNELS_INTENSITY = 0x10b8, /* not with integer channels */
    CLCUDA_CHANNELS_LUMINANCE = 0x10b9, /* likewise */
    CLCUDA_CHANNELS_FORCE_32 = 0x7fffffff
} clcuda_channel_order;

typedef enum clcuda_channel_type {
    CLCUDA_CHANNEL_SNORM8 = 0x10d0,
    CLCUDA_CHANNEL_SNORM16 = 0x10d1,
    CLCUDA_CHANNEL_UNORM8 = 0x10d2,
    CLCUDA_CHANNEL_UNORM16 = 0x10d3,
    CLCUDA_CHANNEL_INT8 = 0x10d7,
    CLCUDA_CHANNEL_INT16 = 0x10d8,
    CLCUDA_CHANNEL_INT32 = 0x10d9,
    CLCUDA_CHANNEL_UINT8 = 0x10da,
    CLCUDA_CHANNEL_UINT16 = 0x10db,
    CLCUDA_CHANNEL_UINT32 = 0x10dc,
    CLCUDA_CHANNEL_HALF = 0x10dd,
    CLCUDA_CHANNEL_FLOAT = 0x10de,
    CLCUDA_CHANNEL_FORCE_32 = 0x7fffffff
} clcuda_channel_type;

/* Later versions only append fields. */
typedef struct clcuda_image_info {
    clcuda_channel_order order;
    clcuda_channel_type type;
    uint32_t dimensions, flags;
    size_t size[3]; /* width, height and depth in pixels; layers follow the last dimension */
    size_t pixel_bytes;
    uint32_t is_array;
} clcuda_image_info;

/* Texture units blend with weights of about 8 bits. An image with this flag is blended in float, by
 * the formulas of OpenCL's specification, which is slower. It needs CLCUDA_FEATURE_EXACT_IMAGES. */
#define CLCUDA_IMAGE_EXACT 0x100U

/* `flags` are CLCUDA_BUFFER_* bits, and maybe CLCUDA_IMAGE_EXACT. No size may be 0, and all but a
 * 3D image's are bounded by the device's max_image_2d and max_image_layers. New contents are
 * undefined.
 */
CLCUDA_API clcuda_image *clcuda_image_create_1d(clcuda_context *context, clcuda_channel_order order,
                                                clcuda_channel_type type, size_t width,
                                                unsigned flags);
CLCUDA_API clcuda_image *clcuda_image_create_2d(clcuda_context *context, clcuda_channel_order order,
                                                clcuda_channel_type type, size_t width,
                                                size_t height, unsigned flags);
CLCUDA_API clcuda_image *clcuda_image_create_3d(clcuda_context *context, clcuda_channel_order order,
                                                clcuda_channel_type type, size_t width,
                                                size_t height, size_t depth, unsigned flags);
/* Layers of one size, between which nothing is blended. In a box, those of a 1D array count as
 * rows, and those of a 2D array as slices. */
CLCUDA_API clcuda_image *clcuda_image_create_1d_array(clcuda_context *context,
                                                      clcuda_channel_order order,
                                                      clcuda_channel_type type, size_t width,
                                                      size_t layers, unsigned flags);
CLCUDA_API clcuda_image *clcuda_image_create_2d_array(clcuda_context *context,
                                                      clcuda_channel_order order,
                                                      clcuda_channel_type type, size_t width,
                                                      size_t height, size_t layers, unsigned flags);
CLCUDA_API clcuda_image *clcuda_image_retain(clcuda_image *image);
CLCUDA_API void clcuda_image_release(clcuda_image *image);
/* Never NULL: on failure every field is 0. */
CLCUDA_API const clcuda_image_info *clcuda_image_get_info(clcuda_image *image);
/* Whether texture units sample the image now. On CUDA and HIP they do not if it is exact or too
 * large for them, if CLCUDA_TEXTURES=off is in the environment, or once it has moved to plain
 * memory: see clcuda_image_native. A kernel that release 1.0.0 compiled moves its images likewise.
 */
CLCUDA_API int clcuda_image_uses_texture_units(clcuda_image *image);

/* Part of an image in pixels, and how the host's or a buffer's copy of that part is spaced in
 * bytes. A pitch of 0 means tightly packed. In a dimension that the image lacks, a size of 0
 * means 1. */
typedef struct clcuda_box {
    size_t origin[3], size[3];
    size_t row_pitch, slice_pitch;
} clcuda_box;

/* Like a buffer's transfers. A NULL box is the whole image, tightly packed. */
CLCUDA_API clcuda_status clcuda_image_write(clcuda_image *image, clcuda_queue *queue,
                                            const clcuda_box *box, const void *host);
CLCUDA_API clcuda_status clcuda_image_write_async(clcuda_image *image, clcuda_queue *queue,
                                                  const clcuda_box *box, const void *host,
                                                  clcuda_event **event);
CLCUDA_API clcuda_status clcuda_image_read(clcuda_image *image, clcuda_queue *queue,
                                           const clcuda_box *box, void *host);
CLCUDA_API clcuda_status clcuda_image_read_async(clcuda_image *image, clcuda_queue *queue,
                                                 const clcuda_box *box, void *host,
                                                 clcuda_event **event);

/* The images have one format, and the parts must not overlap. `to_origin` has three numbers, or is
 * NULL for zeros. The box's pitches are ignored. */
CLCUDA_API clcuda_status clcuda_image_copy(clcuda_image *from, clcuda_queue *queue,
                                           const clcuda_box *box, clcuda_image *to,
                                           const size_t *to_origin);
CLCUDA_API clcuda_status clcuda_image_copy_async(clcuda_image *from, clcuda_queue *queue,
                                                 const clcuda_box *box, clcuda_image *to,
                                                 const size_t *to_origin, clcuda_event **event);
/* Like a read and a write, with the buffer's bytes from `offset` on in place of the host's. */
CLCUDA_API clcuda_status clcuda_image_copy_to_buffer(clcuda_image *image, clcuda_queue *queue,
                                                     const clcuda_box *box, clcuda_buffer *buffer,
                                                     size_t offset);
CLCUDA_API clcuda_status clcuda_image_copy_to_buffer_async(clcuda_image *image, clcuda_queue *queue,
                                                           const clcuda_box *box,
                                                           clcuda_buffer *buffer, size_t offset,
                                                           clcuda_event **event);
CLCUDA_API clcuda_status clcuda_image_copy_from_buffer(clcuda_image *image, clcuda_queue *queue,
                                                       const clcuda_box *box, clcuda_buffer *buffer,
                                                       size_t offset);
CLCUDA_API clcuda_status clcuda_image_copy_from_buffer_async(clcuda_image *image,
                                                             clcuda_queue *queue,
                                                             const clcuda_box *box,
                                                             clcuda_buffer *buffer, size_t offset,
                                                             clcuda_event **event);
/* Repeats one pixel, given as the image stores it, which is copied at once. `pixel_bytes` must be
 * the image's. The box's pitches are ignored. */
CLCUDA_API clcuda_status clcuda_image_fill(clcuda_image *image, clcuda_queue *queue,
                                           const clcuda_box *box, const void *pixel,
                                           size_t pixel_bytes);
CLCUDA_API clcuda_status clcuda_image_fill_async(clcuda_image *image, clcuda_queue *queue,
                                                 const clcuda_box *box, const void *pixel,
                                                 size_t pixel_bytes, clcuda_event **event);

/* A sampler is a value, for clcuda_arg_sampler. 0 takes the nearest pixel, at coordinates in pixels
 * that stay inside the image. Add at most one way to treat the outside; repeating needs normalised
 * coordinates. */
#define CLCUDA_SAMPLER_NORMALIZED 0x01U
#define CLCUDA_SAMPLER_CLAMP_TO_EDGE 0x02U
#define CLCUDA_SAMPLER_CLAMP 0x04U /* to a border of zeros */
#define CLCUDA_SAMPLER_REPEAT 0x08U
#define CLCUDA_SAMPLER_MIRRORED_REPEAT 0x10U
#define CLCUDA_SAMPLER_LINEAR 0x20U

/* ---- Programs ------------------------------------------------------------------------------ */

typedef enum clcuda_language {
    CLCUDA_LANGUAGE_DETECT = 0, /* C++ if the source holds __global__ outside comments */
    CLCUDA_LANGUAGE_OPENCL_C = 1,
    CLCUDA_LANGUAGE_CUDA_CXX = 2, /* CUDA or HIP C++; on OpenCL, a subset */
    CLCUDA_LANGUAGE_FORCE_32 = 0x7fffffff
} clcuda_language;

typedef enum clcuda_parameter_kind {
    CLCUDA_PARAMETER_UNKNOWN = 0, /* passed by value; nothing more is known */
    CLCUDA_PARAMETER_BUFFER = 1,
    CLCUDA_PARAMETER_LOCAL = 2,
    CLCUDA_PARAMETER_INTEGER = 3,
    CLCUDA_PARAMETER_FLOATING = 4,
    CLCUDA_PARAMETER_AGGREGATE = 5, /* a struct, union or vector by value */
    CLCUDA_PARAMETER_IMAGE_2D = 6,
    CLCUDA_PARAMETER_IMAGE_3D = 7,
    CLCUDA_PARAMETER_SAMPLER = 8,
    CLCUDA_PARAMETER_BUFFER_OR_VALUE = 9, /* 8 bytes, in native code that does not tell which */
    CLCUDA_PARAMETER_IMAGE_1D = 10,
    CLCUDA_PARAMETER_IMAGE_1D_ARRAY = 11,
    CLCUDA_PARAMETER_IMAGE_2D_ARRAY = 12,
    CLCUDA_PARAMETER_FORCE_32 = 0x7fffffff
} clcuda_parameter_kind;

typedef struct clcuda_parameter {
    const char *name; /* "" if unknown */
    const char *type; /* for people: "const float *" */
    clcuda_parameter_kind kind;
    uint32_t bytes;    /* of a by-value parameter; 0 if unknown */
    uint32_t is_const; /* a pointer or image that the kernel only reads */
    CLCUDA_IMPL_NAMELESS union {
        uint32_t reserved; /* its name in release 1.0.0 */
        /* Of what a buffer parameter points to. 0 if unknown: then it takes buffer_alignment. */
        uint32_t alignment;
    };
} clcuda_parameter;

/* Lent by a program or kernel, and valid as long as it is. Later versions only append fields. */
typedef struct clcuda_signature {
    const char *name; /* what clcuda_kernel_create takes */
    const char *text; /* "saxpy(int n, float a, const float *x, float *y)" */
    const clcuda_parameter *parameters;
    size_t parameter_count;
    size_t required_local[3]; /* reqd_work_group_size, or zeros */
} clcuda_signature;

/* Source is copied. Files may be UTF-8 or Latin-1, with or without a BOM, or UTF-16. */
CLCUDA_API clcuda_program *clcuda_program_create(clcuda_context *context, const char *source);
CLCUDA_API clcuda_program *clcuda_program_create_from_file(clcuda_context *context,
                                                           const char *path);
/* Opens what clcuda_program_binary gave, and returns it built. Code that does not suit this device
 * is rebuilt from the source saved with it, and so is code that is to have checks. */
CLCUDA_API clcuda_program *clcuda_program_create_from_binary(clcuda_context *context,
                                                             const void *binary, size_t bytes);
/* PTX or a cubin on NVIDIA, a code object or a bundle of them on AMD, and on OpenCL the driver's
 * own binary or SPIR-V. The bytes are copied, and the program is returned built. Arguments are
 * checked as far as the code tells. A C++ kernel goes by its name, and by its mangled one. Code for
 * another device, or that is cut short, is CLCUDA_ERROR_INVALID_BINARY. There is no checksum, and a
 * driver may crash on other damage: to save a program, prefer clcuda_program_binary. */
CLCUDA_API clcuda_program *clcuda_program_create_from_native(clcuda_context *context,
                                                             const void *code, size_t bytes);
CLCUDA_API clcuda_program *clcuda_program_retain(clcuda_program *program);
CLCUDA_API void clcuda_program_release(clcuda_program *program);
CLCUDA_API clcuda_context *clcuda_program_context(clcuda_program *program);

/* Before the build: the language, in-memory headers, and C++ template instances ("fill<int>"). */
CLCUDA_API clcuda_status clcuda_program_set_language(clcuda_program *program,
                                                     clcuda_language language);
CLCUDA_API clcuda_status clcuda_program_add_header(clcuda_program *program, const char *name,
                                                   const char *source);
CLCUDA_API clcuda_status clcuda_program_add_instance(clcuda_program *program,
                                                     const char *expression);
/* Before the build: a further translation unit, linked with the rest. The source is copied. All
 * units have the same language, options and headers, and the program has the kernels of all. `name`
 * stands in messages, and places quoted includes as a file's path does. A name that the program has
 * already is CLCUDA_ERROR_INVALID_VALUE. Where nothing can link the language for the device, the
 * build fails with CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API clcuda_status clcuda_program_add_unit(clcuda_program *program, const char *name,
                                                 const char *source);
/* The same for a file, which is read now and named by its path. */
CLCUDA_API clcuda_status clcuda_program_add_unit_from_file(clcuda_program *program,
                                                           const char *path);
/* `options` is NULL or NULL-terminated, one option a string: "-DN=4", "-Isome dir". -D, -U, -I, -g,
 * -lineinfo and OpenCL's -cl-* work everywhere; the rest go to the compiler. A failed build may be
 * tried again. On a built program, no options or the same ones do nothing.
 * With -clcuda-check the kernels check their own accesses. A program that cannot have checks is
 * built without, with a warning in its log and on standard error. */
CLCUDA_API clcuda_status clcuda_program_build(clcuda_program *program, const char *const *options);
/* The latest build's warnings and errors, or "". Valid until the next build. */
CLCUDA_API const char *clcuda_program_build_log(clcuda_program *program);

/* What the latest build gave the device's compiler: on CUDA and HIP, OpenCL C translated to C++,
 * and on OpenCL the reverse. Units that it gets apart follow each other.
 * "" if it did not get that far, or the program came from a binary. Valid until the next build. */
CLCUDA_API const char *clcuda_program_compiled_source(clcuda_program *program);

/* The next three lend bytes that last as long as the program, or give NULL on failure.
 * A binary holds the code, the signatures, and the source with its units, headers and options. Its
 * code never has checks. */
CLCUDA_API const void *clcuda_program_binary(clcuda_program *program, size_t *bytes);
/* Without the source: it opens only where its code runs. */
CLCUDA_API const void *clcuda_program_stripped_binary(clcuda_program *program, size_t *bytes);
/* PTX on NVIDIA, a code object on AMD, the driver's binary on OpenCL. Linked C++ units give a cubin
 * in place of PTX. It is the code that runs, with any checks. A NUL follows the bytes. */
CLCUDA_API const void *clcuda_program_native_code(clcuda_program *program, size_t *bytes);

/* The kernels of a built program, sorted by name. */
CLCUDA_API size_t clcuda_program_kernel_count(clcuda_program *program);
CLCUDA_API const clcuda_signature *clcuda_program_kernel_signature(clcuda_program *program,
                                                                   size_t index);

/* What a kernel takes of the device. What cannot be known is 0: doc/api.md has a table. Later
 * versions only append fields. */
typedef struct clcuda_kernel_info {
    uint32_t registers;        /* of 32 bits, for each work-item */
    uint32_t scalar_registers; /* for each wave, on AMD */
    uint32_t spills; /* as the compiler counts them: registers on AMD, instructions on NVIDIA */
    uint32_t occupancy_percent; /* of a compute unit's work-items, as far as registers go */
    uint64_t private_memory;    /* for each work-item: arrays, calls and spills */
    uint64_t local_memory;      /* as from clcuda_kernel_local_memory */
    size_t max_group_size;      /* as from clcuda_kernel_max_group_size */
} clcuda_kernel_info;

/* As clcuda_kernel_get_info, and works on a compile-only target too. */
CLCUDA_API const clcuda_kernel_info *clcuda_program_kernel_info(clcuda_program *program,
                                                                size_t index);

/* A program-scope variable as a buffer of its size, which keeps the program alive: __device__ or
 * __constant__ in C++ ("table", "ns::count"), and __global in OpenCL C. It must be neither static
 * nor const. Any other name is CLCUDA_ERROR_INVALID_VALUE. Needs CLCUDA_FEATURE_SYMBOLS,
 * except for C++ on OpenCL. */
CLCUDA_API clcuda_buffer *clcuda_program_open_symbol(clcuda_program *program, const char *name);

/* Builds go through a cache, in memory and on disk. One that cannot be used never fails a build. */
typedef struct clcuda_cache_info {
    uint64_t entries, bytes, limit_bytes; /* on disk */
    uint64_t hits, misses;                /* in this process */
    uint32_t is_on, uses_disk;
    uint64_t reserved[6];
    char folder[4096]; /* "" if there is none */
} clcuda_cache_info;

CLCUDA_API clcuda_status clcuda_cache_get_info(clcuda_cache_info *info);
CLCUDA_API clcuda_status clcuda_cache_clear(void);

/* ---- Kernels ------------------------------------------------------------------------------- */

#define CLCUDA_RANGE_COVER 1U       /* set by clcuda_cover */
#define CLCUDA_RANGE_COOPERATIVE 2U /* set by clcuda_cooperative */

/* Sizes count work-items. A local size of 0 lets the library choose one that divides the global
 * size. One that is given must divide it too, except for OpenCL C built with -cl-std=CL2.0 or later
 * and without -cl-uniform-work-group-size, on a device with `has_non_uniform_groups`. There the
 * last group of a dimension has the remainder. */
typedef struct clcuda_range {
    uint32_t dimensions, flags;
    size_t global[3], local[3], offset[3];
    size_t shared_bytes; /* extern __shared__, for CUDA C++ kernels */
    size_t reserved[4];  /* must be zero */
} clcuda_range;

CLCUDA_API clcuda_range clcuda_range_1d(size_t global, size_t local);
CLCUDA_API clcuda_range clcuda_range_2d(size_t global_x, size_t global_y, size_t local_x,
                                        size_t local_y);
CLCUDA_API clcuda_range clcuda_range_3d(size_t global_x, size_t global_y, size_t global_z,
                                        size_t local_x, size_t local_y, size_t local_z);
/* Lets the global size be rounded up to whole groups. The kernel must then guard its index. */
CLCUDA_API clcuda_range clcuda_cover(clcuda_range range);
/* Has all groups run at once, so that they can wait for each other, as in CUDA's grid.sync(). More
 * than clcuda_kernel_resident_groups are CLCUDA_ERROR_INVALID_RANGE. OpenCL C that calls
 * clcuda_grid_barrier() is always launched so. Needs CLCUDA_FEATURE_COOPERATIVE_LAUNCH. */
CLCUDA_API clcuda_range clcuda_cooperative(clcuda_range range);

typedef enum clcuda_arg_kind {
    CLCUDA_ARG_UNSET = 0,
    CLCUDA_ARG_SIGNED = 1,   /* the value is in the low `bytes` bytes of value.bits */
    CLCUDA_ARG_UNSIGNED = 2, /* likewise */
    CLCUDA_ARG_FLOATING = 3, /* likewise */
    CLCUDA_ARG_BUFFER = 4,   /* value.pointer is the handle */
    CLCUDA_ARG_LOCAL = 5,    /* value.bits is the size */
    CLCUDA_ARG_BYTES = 6,    /* value.pointer has `bytes` bytes */
    CLCUDA_ARG_NULL = 7,
    CLCUDA_ARG_IMAGE = 8,    /* value.pointer is the handle */
    CLCUDA_ARG_SAMPLER = 9,  /* value.bits has CLCUDA_SAMPLER_* bits */
    CLCUDA_ARG_TEXTURE = 10, /* value.pointer is an image, and `bytes` the sampler */
    CLCUDA_ARG_SURFACE = 11, /* value.pointer is an image */
    CLCUDA_ARG_FORCE_32 = 0x7fffffff
} clcuda_arg_kind;

typedef struct clcuda_arg {
    uint32_t kind, bytes;
    union {
        uint64_t bits;
        const void *pointer;
    } value;
} clcuda_arg;

/* CLCUDA_ARG(x) makes an argument of a scalar, a buffer or an image. These make the other kinds. */
CLCUDA_API clcuda_arg clcuda_arg_local(size_t bytes); /* for a __local pointer parameter */
CLCUDA_API clcuda_arg clcuda_arg_bytes(const void *data, size_t bytes); /* a struct or vector */
CLCUDA_API clcuda_arg clcuda_arg_null(void); /* a null pointer, on purpose */
CLCUDA_API clcuda_arg clcuda_arg_sampler(unsigned flags);
/* An image for a C++ kernel's cudaTextureObject_t or cudaSurfaceObject_t, or HIP's. They need
 * CLCUDA_FEATURE_TEXTURE_OBJECTS and an image that uses the texture units, which it then never
 * leaves. Channels come in the order of memory. A texture gives normalised and half channels as
 * floats, and cannot blend integers; a surface gives and takes pixels as they are stored. On
 * OpenCL a texture needs only CLCUDA_FEATURE_IMAGES, and an image of R, RG or RGBA. */
CLCUDA_API clcuda_arg clcuda_arg_texture(clcuda_image *image, unsigned sampler);
CLCUDA_API clcuda_arg clcuda_arg_surface(clcuda_image *image);

CLCUDA_API clcuda_kernel *clcuda_kernel_create(clcuda_program *program, const char *name);
CLCUDA_API clcuda_kernel *clcuda_kernel_retain(clcuda_kernel *kernel);
CLCUDA_API void clcuda_kernel_release(clcuda_kernel *kernel);
CLCUDA_API clcuda_program *clcuda_kernel_program(clcuda_kernel *kernel);
CLCUDA_API const char *clcuda_kernel_name(clcuda_kernel *kernel);
CLCUDA_API const clcuda_signature *clcuda_kernel_signature(clcuda_kernel *kernel);
/* Local memory that the kernel declares itself, before any local arguments. */
CLCUDA_API uint64_t clcuda_kernel_local_memory(clcuda_kernel *kernel);
CLCUDA_API size_t clcuda_kernel_max_group_size(clcuda_kernel *kernel);
/* The group size that a local size of 0 aims for. */
CLCUDA_API size_t clcuda_kernel_suggested_group_size(clcuda_kernel *kernel);
/* Lent for as long as the program lives. Never NULL: on failure every field is 0. */
CLCUDA_API const clcuda_kernel_info *clcuda_kernel_get_info(clcuda_kernel *kernel);
/* Groups of that many work-items that the whole device holds at once, each with `local_bytes` of
 * local arguments or shared_bytes. OpenCL does not tell, so there it is one for each compute unit.
 * A group that could not be launched gives 0, and CLCUDA_ERROR_INVALID_RANGE. */
CLCUDA_API size_t clcuda_kernel_resident_groups(clcuda_kernel *kernel, size_t group_size,
                                                size_t local_bytes);

/* Checks the arguments against the signature and enqueues the kernel; nothing is converted. The
 * arguments are copied, so threads may launch one kernel at once. CLCUDA_LAUNCH is the short form.
 */
CLCUDA_API clcuda_status clcuda_kernel_launch(clcuda_kernel *kernel, clcuda_queue *queue,
                                              const clcuda_range *range, const clcuda_arg *args,
                                              size_t count, clcuda_event **event);

/* OpenCL's way: the kernel stores each argument, keeping buffers alive, and enqueue uses them. */
CLCUDA_API clcuda_status clcuda_kernel_set_arg(clcuda_kernel *kernel, size_t index, clcuda_arg arg);
CLCUDA_API clcuda_status clcuda_kernel_enqueue(clcuda_kernel *kernel, clcuda_queue *queue,
                                               const clcuda_range *range, clcuda_event **event);

/* ---- Graphs -------------------------------------------------------------------------------- */

/* Between these two, launches and _async copies and fills on the queue are checked and recorded,
 * not run. Arguments are copied. Host memory must lie in a host buffer, and each replay uses it
 * anew. Asking for an event, waiting, a blocking call and another thread's submission are errors,
 * which leave the recording as it was. */
CLCUDA_API clcuda_status clcuda_queue_begin_recording(clcuda_queue *queue);
CLCUDA_API clcuda_graph *clcuda_queue_end_recording(clcuda_queue *queue);
/* A graph keeps its kernels, buffers, images and host buffers alive. */
CLCUDA_API clcuda_graph *clcuda_graph_retain(clcuda_graph *graph);
CLCUDA_API void clcuda_graph_release(clcuda_graph *graph);
/* Replays the commands on any queue of the context. Replays run one after another: this one waits
 * for the last, and for nothing that followed it on another queue. */
CLCUDA_API clcuda_status clcuda_graph_launch(clcuda_graph *graph, clcuda_queue *queue,
                                             clcuda_event **event);
/* The caller's own launches are numbered from 0 as they were recorded. Empty ranges count, and
 * copies, fills and primitives do not. */
CLCUDA_API size_t clcuda_graph_launch_count(clcuda_graph *graph);
CLCUDA_API clcuda_kernel *clcuda_graph_kernel(clcuda_graph *graph, size_t launch);
/* Replaces one argument of that launch in later replays; those already enqueued keep the old one.
 * It is checked as in a launch, and a failure changes nothing. The graph keeps a new buffer or
 * image alive, and gives up the old. */
CLCUDA_API clcuda_status clcuda_graph_set_arg(clcuda_graph *graph, size_t launch, size_t index,
                                              clcuda_arg arg);

#ifdef __cplusplus
}
#endif

#include <clcuda/macros.h>

#endif
