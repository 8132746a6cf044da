/* clcuda: GPU compute on OpenCL, CUDA and HIP behind one C API.
 *
 * This header is the reference: each function has its contract above it. doc/api.md explains the
 * ideas with examples. The rules below hold for every function, and are not repeated.
 *
 * Names and parameters
 *  - A function is clcuda_OBJECT_VERB, and a getter clcuda_OBJECT_NOUN. The object comes first,
 *    or for a constructor its parent. Then come the queue, the rest, and an event last.
 *  - Sizes and offsets count bytes, unless a contract says otherwise. Zero bytes is legal.
 *  - `clcuda_event **event` may be NULL. Otherwise it receives an event that spans the whole
 *    command, which you must release, or NULL if the call fails.
 *
 * Ownership
 *  - Handles are counted. A function that creates, opens, wraps or imports one gives you one
 *    reference, which you release. Unless a contract says otherwise, whatever else a function
 *    returns is lent: do not release or free it. It lasts as long as the object that you asked.
 *  - A child keeps its parents alive, and enqueued work keeps the handles that it uses alive. So
 *    you may release handles in any order, and while work is in flight.
 *  - Retaining or releasing NULL does nothing, and neither can fail.
 *  - A function keeps no pointer of yours after it returns, unless its contract says so.
 *
 * Blocking and threads
 *  - A function that enqueues a command returns without waiting for it, and the commands of one
 *    queue run in order. A function that waits for the device says that it blocks or waits.
 *    Besides those, CUDA may wait for the whole device when memory is freed.
 *  - Any handle may be used from any thread, and from several at once.
 *
 * Failure
 *  - A function that fails returns a status other than CLCUDA_OK. One that returns no status
 *    returns NULL, 0 or "". The failure is recorded for clcuda_last_error, and is passed to the
 *    error handler, which by default prints it.
 *  - A call that refuses its input has changed no data, and its handles still work.
 *  - A NULL handle is CLCUDA_ERROR_INVALID_HANDLE, so a chain of calls needs only one check, at
 *    its end. Any other NULL that a contract does not allow, and an unknown flag, is
 *    CLCUDA_ERROR_INVALID_VALUE. Handles of two contexts are CLCUDA_ERROR_WRONG_CONTEXT.
 *  - Any call that can fail may do so with CLCUDA_ERROR_OUT_OF_HOST_MEMORY or
 *    CLCUDA_ERROR_FORKED. One that needs the device may fail with
 *    CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY, CLCUDA_ERROR_DEVICE_LOST or CLCUDA_ERROR_DRIVER, and on
 *    a compile-only target with CLCUDA_ERROR_UNSUPPORTED. doc/errors.md describes each status.
 *  - A call that waits for commands, or finds them complete, fails with
 *    CLCUDA_ERROR_KERNEL_FAULT if checks caught a bug in one of them, or in work that they
 *    waited for, and no call has said so yet. It has still done its work, unless it is
 *    clcuda_buffer_map. See clcuda_program_build.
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

/* Returns the version of the library in use, as "MAJOR.MINOR.PATCH". CLCUDA_VERSION is that of
 * the header. The string lasts as long as the process. */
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

/* Returns this thread's latest failure, or NULL if none is recorded. The record and its strings
 * are valid until the thread's next failure or clcuda_clear_error. A call that succeeds leaves
 * the record alone.
 * While a failure is recorded, those that follow from it (a NULL handle, a program whose build
 * failed, a lost device) are neither recorded nor reported. So a chain of calls shows its first
 * cause, and code that handles an error must clear it. */
CLCUDA_API const clcuda_error *clcuda_last_error(void);

/* Forgets this thread's recorded failure, if there is one. */
CLCUDA_API void clcuda_clear_error(void);

/* Makes `handler` the function that is called with each failure, on any thread of the process.
 * It is passed `user`, which must stay valid while it may be called. With a NULL handler,
 * failures are only recorded. */
CLCUDA_API void clcuda_set_error_handler(clcuda_error_handler handler, void *user);

/* Returns the present error handler, or NULL if there is none. Unless `user` is NULL, it
 * receives the pointer that was set with the handler. */
CLCUDA_API clcuda_error_handler clcuda_get_error_handler(void **user);

/* Mutes the calling thread, or ends that, and returns the earlier setting, 1 or 0. A muted thread's
 * failures are recorded, and not passed to the handler. This is for a library that reports them in
 * its own way, and leaves the handler to the program. */
CLCUDA_API int clcuda_mute_errors(int is_muted);

/* The default error handler. It prints the call, the message and the status to stderr. It
 * ignores `user`, and prints nothing for a NULL `error`. */
CLCUDA_API void clcuda_print_error(const clcuda_error *error, void *user);

/* An error handler that prints as clcuda_print_error does, and then aborts the process. */
CLCUDA_API void clcuda_abort_on_error(const clcuda_error *error, void *user);

/* Returns the spelling of a status, such as "CLCUDA_ERROR_BUILD", or "unknown status". The
 * string lasts as long as the process. */
CLCUDA_API const char *clcuda_status_name(clcuda_status status);

/* ---- Back ends and platforms --------------------------------------------------------------- */

typedef enum clcuda_backend {
    CLCUDA_BACKEND_NONE = 0,
    CLCUDA_BACKEND_OPENCL = 1,
    CLCUDA_BACKEND_CUDA = 2,
    CLCUDA_BACKEND_HIP = 3,
    CLCUDA_BACKEND_FORCE_32 = 0x7fffffff
} clcuda_backend;

/* Returns "opencl", "cuda" or "hip", and for any other value "none". The string lasts as long as
 * the process. */
CLCUDA_API const char *clcuda_backend_name(clcuda_backend backend);

/* Returns why the back end has no device here, such as a missing driver, or NULL if it has one.
 * The first call loads that driver. It never records an error, and the string lasts as long as
 * the process. */
CLCUDA_API const char *clcuda_backend_absence(clcuda_backend backend);

/* Returns the number of platforms. A platform is one driver: CUDA, HIP, or one of those
 * installed for OpenCL. The first call loads them all, which can take a while. A driver that is
 * missing adds no platform, and is no error. */
CLCUDA_API size_t clcuda_platform_count(void);

/* Returns the platform at `index`, in the order CUDA, HIP, OpenCL, loading drivers as needed. An
 * index from clcuda_platform_count on is CLCUDA_ERROR_NO_DEVICE. */
CLCUDA_API clcuda_platform *clcuda_platform_open(size_t index);

/* Returns `platform`. Platforms last as long as the process, so there is nothing to count. */
CLCUDA_API clcuda_platform *clcuda_platform_retain(clcuda_platform *platform);

/* Does nothing, for the same reason. It lets you treat all handles alike. */
CLCUDA_API void clcuda_platform_release(clcuda_platform *platform);

/* Returns the platform's name, such as "Portable Computing Language". */
CLCUDA_API const char *clcuda_platform_name(clcuda_platform *platform);

/* Returns the name of the platform's maker. */
CLCUDA_API const char *clcuda_platform_vendor(clcuda_platform *platform);

/* Returns the platform's version, as text for people. */
CLCUDA_API const char *clcuda_platform_version(clcuda_platform *platform);

/* Returns the back end that the platform belongs to, or on failure CLCUDA_BACKEND_NONE. */
CLCUDA_API clcuda_backend clcuda_platform_backend(clcuda_platform *platform);

/* Returns the number of the platform's devices, which may be 0. */
CLCUDA_API size_t clcuda_platform_device_count(clcuda_platform *platform);

/* Returns the platform's device at `index`. An index from clcuda_platform_device_count on is
 * CLCUDA_ERROR_NO_DEVICE. */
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

/* Returns a feature's name, such as "fp64" or "native_graphs". Past the last feature it returns
 * NULL and records no error, so a loop from 0 lists them all. */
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
    /* What it has of the optional parts of OpenCL C 3.0, separated by spaces: "__opencl_c_fp64". */
    const char *opencl_c_features;
    uint64_t float_config;   /* how OpenCL C computes with float, as OpenCL's CL_FP_* bits */
    size_t max_image_buffer; /* the pixels of an image on a buffer's memory */
    uint32_t copy_engines;   /* that transfer while kernels run */
    uint32_t has_time_limit; /* the system stops a kernel that runs for seconds */
} clcuda_device_info;

/* Returns 1 if clcuda_device_open would succeed with this selector, and else 0. It loads drivers
 * as that does, and never records an error. */
CLCUDA_API int clcuda_device_available(const char *selector);

/* Returns the device that `selector` picks, loading the drivers that it needs to look at.
 * A selector is BACKEND[:WHICH], in any letter case: "cuda", "hip:1", "opencl:nvidia". WHICH is
 * an index among that back end's devices, "cpu", "gpu", or part of a device's or platform's
 * name, and the first match is taken. Without it you get the back end's best device.
 * NULL or "" means $CLCUDA_DEVICE, and without that the best usable device: CUDA, HIP, an OpenCL
 * GPU, then any OpenCL device.
 * A last part ":rank" shares the devices out by the local rank that an MPI launcher or Slurm
 * gives the process: "cuda:rank", "opencl:gpu:rank". "rank" alone does so for what NULL means.
 * If nothing matches, it fails with CLCUDA_ERROR_NO_DEVICE, and the message lists what there is.
 * A selector of more than 255 bytes is CLCUDA_ERROR_LIMIT. */
CLCUDA_API clcuda_device *clcuda_device_open(const char *selector);

/* Returns a stand-in for a GPU that need not be present: "cuda:sm_90", "hip:gfx90a". Its
 * contexts build programs, describe them and save their binaries, and do nothing else. A name
 * that is no architecture is CLCUDA_ERROR_NO_DEVICE. OpenCL has no such targets, and gives
 * CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API clcuda_device *clcuda_device_open_target(const char *target);

/* Returns `device`. Devices last as long as the process, so there is nothing to count. */
CLCUDA_API clcuda_device *clcuda_device_retain(clcuda_device *device);

/* Does nothing, for the same reason. It lets you treat all handles alike. */
CLCUDA_API void clcuda_device_release(clcuda_device *device);

/* Returns the platform that the device belongs to. */
CLCUDA_API clcuda_platform *clcuda_device_platform(clcuda_device *device);

/* Returns the device's properties and limits. The result is never NULL: on failure every field
 * reads as unknown. */
CLCUDA_API const clcuda_device_info *clcuda_device_get_info(clcuda_device *device);

/* Returns the device's name, which is also `name` in its clcuda_device_info. */
CLCUDA_API const char *clcuda_device_name(clcuda_device *device);

/* Returns 1 if the device has the feature, and else 0. A feature that this version of the
 * library does not know gives 0, and is no error. */
CLCUDA_API int clcuda_device_has_feature(clcuda_device *device, clcuda_feature feature);

/* Returns 1 if `extension` is a whole word in the device's `extensions`, such as "cl_khr_fp64",
 * and else 0. On CUDA and HIP those are the OpenCL C extensions that the library provides. */
CLCUDA_API int clcuda_device_has_extension(clcuda_device *device, const char *extension);

/* Returns 1 if the device allows groups whose sizes are the first `dimensions` numbers at
 * `local`. A size that is 0 or too large, or dimensions other than 1 to 3, give 0 and are no
 * error. A kernel may have a lower limit: see clcuda_kernel_max_group_size. */
CLCUDA_API int clcuda_device_local_size_valid(clcuda_device *device, const size_t *local,
                                              uint32_t dimensions);

/* Returns 1 if one group on the device can have that much local memory, and else 0. */
CLCUDA_API int clcuda_device_local_memory_valid(clcuda_device *device, uint64_t bytes);

/* ---- Contexts, queues and events ----------------------------------------------------------- */

/* Creates a context on the device. Queues, buffers, images and programs belong to one context,
 * and work only with others of the same. On CUDA it uses the device's primary context, and no
 * call changes the thread's current one. With CLCUDA_CHECK=1 in the environment now, all its
 * programs are built with checks. */
CLCUDA_API clcuda_context *clcuda_context_create(clcuda_device *device);

/* Adds a reference to the context, and returns it. */
CLCUDA_API clcuda_context *clcuda_context_retain(clcuda_context *context);

/* Drops a reference to the context. Its children hold references too, and whichever release
 * drops the last one waits for the context's unfinished work. Dropping the last of your handles
 * to the context, its queues and its host events also waits for commands that are held on the
 * host: see clcuda_queue_call. */
CLCUDA_API void clcuda_context_release(clcuda_context *context);

/* Returns the device that the context is on. */
CLCUDA_API clcuda_device *clcuda_context_device(clcuda_context *context);

/* Stores the size of the device's memory, and how much of it new buffers can have, which
 * includes what lies idle in pools. Either pointer may be NULL, and a failure stores zeros.
 * OpenCL cannot be asked, so there only this process's buffers and images count as taken. */
CLCUDA_API clcuda_status clcuda_context_memory(clcuda_context *context, uint64_t *free_bytes,
                                               uint64_t *total_bytes);

/* A context keeps the memory of released buffers for new ones, once no work can touch it. */
typedef struct clcuda_pool_stats {
    uint64_t used_bytes;    /* behind live images and buffers, but not shared ones; rounded up */
    uint64_t pending_bytes; /* released, and waiting for work in flight */
    uint64_t idle_bytes;    /* ready for reuse */
    uint64_t limit_bytes;   /* for idle_bytes */
    uint64_t hits, misses;  /* requests served from the pool, and by the driver */
    uint64_t reserved[6];
} clcuda_pool_stats;

/* Returns the present figures of the context's pool, or zeros on failure. */
CLCUDA_API clcuda_pool_stats clcuda_context_pool_stats(clcuda_context *context);

/* Sets how much idle memory the pool may keep, and gives any excess back to the driver at once.
 * The default is a sixteenth of the device's memory. 0 switches the pool off, and is the default
 * with CLCUDA_POOL=off in the environment, and under compute-sanitizer and oclgrind. */
CLCUDA_API clcuda_status clcuda_context_set_pool_limit(clcuda_context *context, uint64_t bytes);

/* Gives the memory of all released buffers back to the driver. It waits for work that still uses
 * that memory. The limit stays as it is. */
CLCUDA_API clcuda_status clcuda_context_trim_pool(clcuda_context *context);

#define CLCUDA_QUEUE_NO_TIMING 1U /* events carry no times, which makes commands cheaper */
/* Waits for the queue and its events sleep, where a driver would spin. They may end a tenth late,
 * or by the system's shortest sleep if that is more. */
#define CLCUDA_QUEUE_SLEEP 2U
/* At most one of these two. They need CLCUDA_FEATURE_QUEUE_PRIORITIES, and say whose work the
 * device should start first. On NVIDIA's GPUs no priority is lower than the usual one. */
#define CLCUDA_QUEUE_HIGH_PRIORITY 4U
#define CLCUDA_QUEUE_LOW_PRIORITY 8U

/* Creates a queue. Its commands run in order, and those of different queues may overlap. `flags`
 * is 0 or CLCUDA_QUEUE_* bits. Both priorities at once are CLCUDA_ERROR_INVALID_VALUE, and a
 * priority on a device without the feature is CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API clcuda_queue *clcuda_queue_create(clcuda_context *context, unsigned flags);

/* Adds a reference to the queue, and returns it. */
CLCUDA_API clcuda_queue *clcuda_queue_retain(clcuda_queue *queue);

/* Drops a reference to the queue. Commands that are enqueued still run, and a recording that was
 * not ended is discarded with the queue. It waits only as clcuda_context_release does, or if the
 * queue is borrowed: see clcuda_queue_wrap. */
CLCUDA_API void clcuda_queue_release(clcuda_queue *queue);

/* Returns the context that the queue belongs to. */
CLCUDA_API clcuda_context *clcuda_queue_context(clcuda_queue *queue);

/* Returns the device that the queue's commands run on. */
CLCUDA_API clcuda_device *clcuda_queue_device(clcuda_queue *queue);

/* Makes later commands on the queue wait for `event`, which belongs to the same context. The
 * host does not wait, and you may release the event at once. On a queue that is recording, it
 * fails with CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_queue_wait(clcuda_queue *queue, clcuda_event *event);

/* Does what clcuda_queue_wait does, for each of `count` events. All are checked before any is
 * waited for. With a count of 0, `events` may be NULL. */
CLCUDA_API clcuda_status clcuda_queue_wait_all(clcuda_queue *queue, clcuda_event *const *events,
                                               size_t count);

/* Does what clcuda_queue_wait does, for an event of any context, device or back end. A kernel's
 * fault is still reported only in its own context. */
CLCUDA_API clcuda_status clcuda_queue_wait_across(clcuda_queue *queue, clcuda_event *event);

/* Enqueues a call of `function(user)`, and returns at once. It runs on a thread of the queue's
 * own, after the earlier commands and before the later ones, unless the device has failed
 * meanwhile. `user` must stay valid until then. The function may use the library, but a wait there
 * for this queue, or for anything that waits for the call, is CLCUDA_ERROR_INVALID_STATE. So is
 * this call on a queue that is recording. On one that other code has too, it waits for `function`:
 * see clcuda_queue_native.
 * Commands behind a host call, a host event, or a wait or copy between drivers are checked at
 * once, and then held on the host. If the driver refuses one later, its event fails, and so does
 * the next call that waits for the queue. */
CLCUDA_API clcuda_status clcuda_queue_call(clcuda_queue *queue, void (*function)(void *user),
                                           void *user, clcuda_event **event);

/* Gives an event that completes when everything enqueued on the queue so far has. Two markers
 * and clcuda_event_between_ms time what lies between them. On a queue that is recording, asking
 * for the event is CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_queue_marker(clcuda_queue *queue, clcuda_event **event);

/* Has the driver start the queue's commands, which it may otherwise hold back, and does not wait
 * for them. Waiting and polling flush too. */
CLCUDA_API clcuda_status clcuda_queue_flush(clcuda_queue *queue);

/* Blocks until everything enqueued on the queue so far is complete. It fails if one of those
 * commands did. On a queue that is recording, it fails with CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_queue_finish(clcuda_queue *queue);

/* Creates an event that the host completes, by clcuda_event_signal or by its last release. Pass
 * it to clcuda_queue_wait to hold back a queue's later commands. Until it is complete, only a
 * call that waits for it, or for what is behind it, blocks. It has no times and no native
 * handle. */
CLCUDA_API clcuda_event *clcuda_event_create(clcuda_context *context);

/* Completes an event from clcuda_event_create, so that what waits for it goes on. Any other
 * event is CLCUDA_ERROR_INVALID_VALUE, and a second signal is CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_event_signal(clcuda_event *event);

/* Keeps a launch, transfer, copy, fill or marker from running, while it is held on the host: see
 * clcuda_queue_call. Its event still completes in its turn, and later commands run. For a command
 * that is no longer held, has been cancelled, or is of another kind, such as a host call, a replay,
 * a primitive, an unmapping or a copy across contexts, it fails with CLCUDA_ERROR_INVALID_STATE. It
 * does not block. */
CLCUDA_API clcuda_status clcuda_event_cancel(clcuda_event *event);

/* Adds a reference to the event, and returns it. */
CLCUDA_API clcuda_event *clcuda_event_retain(clcuda_event *event);

/* Drops a reference to the event. Its command runs regardless. The last release of an event from
 * clcuda_event_create completes it; for one during an exit, see doc/queues.md. */
CLCUDA_API void clcuda_event_release(clcuda_event *event);

/* Blocks until the event is complete. It fails if the event's command did. */
CLCUDA_API clcuda_status clcuda_event_wait(clcuda_event *event);

/* Sets `*complete` to 1 if the event is complete, and else to 0, without blocking. It fails if
 * the event's command did. */
CLCUDA_API clcuda_status clcuda_event_poll(clcuda_event *event, int *complete);

/* Blocks until the event is complete, and stores how many milliseconds its command took on the
 * device. A host event has no times, nor has one from a queue with CLCUDA_QUEUE_NO_TIMING: those
 * are CLCUDA_ERROR_INVALID_STATE, and store 0. */
CLCUDA_API clcuda_status clcuda_event_elapsed_ms(clcuda_event *event, double *ms);

/* Blocks until both events are complete, and stores the milliseconds on the device from the
 * start of `from` to the end of `to`. They may be from two queues of one context. It fails as
 * clcuda_event_elapsed_ms does. */
CLCUDA_API clcuda_status clcuda_event_between_ms(clcuda_event *from, clcuda_event *to, double *ms);

/* ---- Buffers ------------------------------------------------------------------------------- */

/* What kernels do with a buffer. The host may always read and write it. */
#define CLCUDA_BUFFER_READ_WRITE 0U
#define CLCUDA_BUFFER_READ_ONLY 1U
#define CLCUDA_BUFFER_WRITE_ONLY 2U

/* Creates a buffer in the device's memory. `flags` is one of the three above. The contents are
 * undefined; under CLCUDA_CHECK=1 each byte is 0xff. If the memory cannot be had, even after
 * emptying the pools, it fails with CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY.
 * It waits for work in flight only when memory runs out, or when more released memory is waiting
 * for such work than the pool's limit. */
CLCUDA_API clcuda_buffer *clcuda_buffer_create(clcuda_context *context, size_t bytes,
                                               unsigned flags);

/* Creates a buffer as clcuda_buffer_create does, and copies `bytes` bytes from `host` into it.
 * It blocks until the copy is complete, so any queue may use the data at once. */
CLCUDA_API clcuda_buffer *clcuda_buffer_create_from_host(clcuda_context *context, size_t bytes,
                                                         unsigned flags, const void *host);

/* Creates a buffer in memory that the host and kernels both address: managed memory, SVM, or
 * host memory that the device reaches. The host uses it between clcuda_buffer_map and
 * clcuda_buffer_unmap. It bypasses the pool, and is otherwise as from clcuda_buffer_create. */
CLCUDA_API clcuda_buffer *clcuda_buffer_create_shared(clcuda_context *context, size_t bytes,
                                                      unsigned flags);

/* Creates a window on a region of `buffer`. The view is a buffer with the same memory and flags,
 * and keeps that memory alive. A region that leaves `buffer` is CLCUDA_ERROR_OUT_OF_BOUNDS.
 * Transfers take a view at any offset, and a kernel at any multiple of its parameter's
 * `alignment`. On OpenCL, an offset that is no multiple of the device's buffer_alignment makes
 * the first such launch build the program again, which needs its source. */
CLCUDA_API clcuda_buffer *clcuda_buffer_create_view(clcuda_buffer *buffer, size_t offset,
                                                    size_t bytes);

/* Adds a reference to the buffer, and returns it. */
CLCUDA_API clcuda_buffer *clcuda_buffer_retain(clcuda_buffer *buffer);

/* Drops a reference to the buffer. After the last one, its memory goes to the pool or the driver
 * once no command can touch it. The call waits for that only if the memory is borrowed: see
 * clcuda_buffer_wrap. */
CLCUDA_API void clcuda_buffer_release(clcuda_buffer *buffer);

/* Returns the context that the buffer belongs to. */
CLCUDA_API clcuda_context *clcuda_buffer_context(clcuda_buffer *buffer);

/* Returns the size that the buffer or view was created with. */
CLCUDA_API size_t clcuda_buffer_size(clcuda_buffer *buffer);

/* Returns the buffer's CLCUDA_BUFFER_* flags. A view has those of its parent. */
CLCUDA_API unsigned clcuda_buffer_flags(clcuda_buffer *buffer);

/* Returns the buffer that owns a view's memory. Unless `offset` is NULL, it receives where in
 * that buffer the view starts. A buffer that is no view is its own root, at 0. */
CLCUDA_API clcuda_buffer *clcuda_buffer_root(clcuda_buffer *buffer, size_t *offset);

/* Returns the address at which kernels find the buffer, for a pointer inside a struct or another
 * buffer. An empty buffer gives 0. It fails with CLCUDA_ERROR_UNSUPPORTED without
 * CLCUDA_FEATURE_BUFFER_ADDRESSES, or for a shared buffer without
 * CLCUDA_FEATURE_SHARED_ADDRESSES. A shared buffer's mapping has the same address.
 * Such a pointer does not keep the buffer alive: release the buffer only when the work that
 * follows the pointer is complete. */
CLCUDA_API uint64_t clcuda_buffer_address(clcuda_buffer *buffer);

#define CLCUDA_MAP_READ 1U
#define CLCUDA_MAP_WRITE 2U

/* Blocks until the queue's commands are complete, and returns a pointer to a region of the
 * buffer, with its present contents. `access` is one or both of the flags above. Any buffer
 * maps. Shared ones do so without a copy, as do those of OpenCL devices with unified memory.
 * The pointer is valid until clcuda_buffer_unmap. Until then no command may write the region,
 * nor read one that is mapped for writing. A buffer's end also ends its mappings, and may lose
 * what was written to them.
 * It returns NULL only on failure, and then nothing is mapped, also after
 * CLCUDA_ERROR_KERNEL_FAULT. A region that leaves the buffer is CLCUDA_ERROR_OUT_OF_BOUNDS, and
 * a queue that is recording is CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API void *clcuda_buffer_map(clcuda_buffer *buffer, clcuda_queue *queue, size_t offset,
                                   size_t bytes, unsigned access);

/* Ends the mapping for which clcuda_buffer_map returned `mapped`, and enqueues any copy back to
 * the device. Later commands on `queue` see what the host wrote; other queues must wait for the
 * event. A pointer that starts no mapping of the buffer is CLCUDA_ERROR_INVALID_VALUE, and a
 * queue that is recording is CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_buffer_unmap(clcuda_buffer *buffer, clcuda_queue *queue,
                                             void *mapped, clcuda_event **event);

/* Transfers, copies and fills run in the order of their queue. Each has two forms:
 *  - The plain form blocks until it is done, and so until the queue's earlier commands are. On a
 *    queue that is recording, it fails with CLCUDA_ERROR_INVALID_STATE.
 *  - The _async form enqueues the command. It borrows any host memory until the command is
 *    complete: until then, do not free that memory, change what is being written, or look at
 *    what is being read. Unless the memory is a host buffer's, the call may block all the same.
 * A region that leaves its buffer is CLCUDA_ERROR_OUT_OF_BOUNDS. A source and a destination that
 * share a byte are CLCUDA_ERROR_INVALID_VALUE. With nothing to transfer, `host` may be NULL. */

/* Copies `bytes` bytes from `host` into the buffer at `offset`. It blocks until they are there,
 * so any queue may use them. */
CLCUDA_API clcuda_status clcuda_buffer_write(clcuda_buffer *buffer, clcuda_queue *queue,
                                             size_t offset, size_t bytes, const void *host);

/* Enqueues a copy of `bytes` bytes from `host` into the buffer at `offset`. `host` is borrowed
 * until that is complete. */
CLCUDA_API clcuda_status clcuda_buffer_write_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                   size_t offset, size_t bytes, const void *host,
                                                   clcuda_event **event);

/* Copies `bytes` bytes at `offset` of the buffer to `host`, and blocks until they are there. */
CLCUDA_API clcuda_status clcuda_buffer_read(clcuda_buffer *buffer, clcuda_queue *queue,
                                            size_t offset, size_t bytes, void *host);

/* Enqueues a copy of `bytes` bytes at `offset` of the buffer to `host`, which is borrowed until
 * that is complete. */
CLCUDA_API clcuda_status clcuda_buffer_read_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                  size_t offset, size_t bytes, void *host,
                                                  clcuda_event **event);

/* Copies `bytes` bytes at `offset` of `from` to `to_offset` of `to`, and blocks until that is
 * done. Both buffers belong to the queue's context, and they may be the same. */
CLCUDA_API clcuda_status clcuda_buffer_copy(clcuda_buffer *from, clcuda_queue *queue, size_t offset,
                                            size_t bytes, clcuda_buffer *to, size_t to_offset);

/* Enqueues what clcuda_buffer_copy does, and does not wait for it. */
CLCUDA_API clcuda_status clcuda_buffer_copy_async(clcuda_buffer *from, clcuda_queue *queue,
                                                  size_t offset, size_t bytes, clcuda_buffer *to,
                                                  size_t to_offset, clcuda_event **event);

/* Enqueues a copy between buffers of any two contexts, devices or back ends. `queue` belongs to
 * the context of `from`, and `to_queue` to that of `to`. The copy runs after the earlier
 * commands of both queues, and before their later ones. The event is `to_queue`'s.
 * It does not block, unless other code has one of the queues too: see clcuda_queue_native. If
 * either queue is recording, it fails with CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_buffer_copy_across(clcuda_buffer *from, clcuda_queue *queue,
                                                   size_t offset, size_t bytes, clcuda_buffer *to,
                                                   clcuda_queue *to_queue, size_t to_offset,
                                                   clcuda_event **event);

/* Fills `bytes` bytes at `offset` with copies of a pattern, and blocks until that is done. The
 * offset may be any. `pattern_bytes` must be a power of two up to 128 that divides `bytes`, or
 * the call fails with CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_buffer_fill(clcuda_buffer *buffer, clcuda_queue *queue,
                                            size_t offset, size_t bytes, const void *pattern,
                                            size_t pattern_bytes);

/* Enqueues what clcuda_buffer_fill does, and does not wait for it. The pattern is copied before
 * the call returns. */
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

/* Copies rows from `host` into the buffer, and blocks until they are there. The `from` side of
 * `rect` describes the host's memory, and the `to` side the buffer. A pitch that is less than
 * the width, and not 0, is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_buffer_write_2d(clcuda_buffer *buffer, clcuda_queue *queue,
                                                const clcuda_rect *rect, const void *host);

/* Enqueues what clcuda_buffer_write_2d does. `host` is borrowed until that is complete. */
CLCUDA_API clcuda_status clcuda_buffer_write_2d_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                      const clcuda_rect *rect, const void *host,
                                                      clcuda_event **event);

/* Copies rows from the buffer to `host`, and blocks until they are there. The `from` side of
 * `rect` describes the buffer, and the `to` side the host's memory. Bytes between the rows are
 * left alone. Pitches are as for clcuda_buffer_write_2d. */
CLCUDA_API clcuda_status clcuda_buffer_read_2d(clcuda_buffer *buffer, clcuda_queue *queue,
                                               const clcuda_rect *rect, void *host);

/* Enqueues what clcuda_buffer_read_2d does. `host` is borrowed until that is complete. */
CLCUDA_API clcuda_status clcuda_buffer_read_2d_async(clcuda_buffer *buffer, clcuda_queue *queue,
                                                     const clcuda_rect *rect, void *host,
                                                     clcuda_event **event);

/* Copies rows from one buffer to another, and blocks until that is done. Within one buffer the
 * rows may interleave, as long as they share no byte. Pitches are as for clcuda_buffer_write_2d. */
CLCUDA_API clcuda_status clcuda_buffer_copy_2d(clcuda_buffer *from, clcuda_queue *queue,
                                               const clcuda_rect *rect, clcuda_buffer *to);

/* Enqueues what clcuda_buffer_copy_2d does, and does not wait for it. */
CLCUDA_API clcuda_status clcuda_buffer_copy_2d_async(clcuda_buffer *from, clcuda_queue *queue,
                                                     const clcuda_rect *rect, clcuda_buffer *to,
                                                     clcuda_event **event);

/* Allocates page-locked host memory, with undefined contents. Transfers to and from it are the
 * fastest, are truly asynchronous, and can be recorded in a graph. If the driver cannot lock
 * that much, even after waiting for released memory, it fails with
 * CLCUDA_ERROR_OUT_OF_HOST_MEMORY. */
CLCUDA_API clcuda_host_buffer *clcuda_host_buffer_create(clcuda_context *context, size_t bytes);

/* Page-locks memory of your own, and returns a host buffer for it. The memory stays yours. It
 * must be writable, and outlive the last release. A transfer must lie wholly inside it or wholly
 * outside. Memory that overlaps another host buffer of the back end is
 * CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_host_buffer *clcuda_host_buffer_wrap(clcuda_context *context, void *host,
                                                       size_t bytes);

/* Adds a reference to the host buffer, and returns it. */
CLCUDA_API clcuda_host_buffer *clcuda_host_buffer_retain(clcuda_host_buffer *buffer);

/* Drops a reference to the host buffer. After the last one, memory that the library allocated is
 * freed once the context's work so far is complete, and the call does not wait.
 * For wrapped memory, the last release waits for that work and unlocks the memory. It does not
 * wait for a transfer behind a host event that has no signal yet, nor, in a host call, for any
 * that is held on the host. Such a transfer keeps the memory locked and in use. */
CLCUDA_API void clcuda_host_buffer_release(clcuda_host_buffer *buffer);

/* Returns the start of the host buffer's memory, to read, to write, and to pass to transfers. */
CLCUDA_API void *clcuda_host_buffer_data(clcuda_host_buffer *buffer);

/* Returns the size that the host buffer was created with. */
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
    uint32_t is_on_buffer; /* see clcuda_image_create_on_buffer */
} clcuda_image_info;

/* Texture units blend with weights of about 8 bits. An image with this flag is blended in float, by
 * the formulas of OpenCL's specification, which is slower. It needs CLCUDA_FEATURE_EXACT_IMAGES. */
#define CLCUDA_IMAGE_EXACT 0x100U

/* These hold for the five functions that create an image:
 *  - Sizes count pixels, and their limits are in clcuda_device_info. The contents are undefined.
 *  - `flags` are CLCUDA_BUFFER_* bits, and maybe CLCUDA_IMAGE_EXACT.
 *  - A size that is 0 or past its limit is CLCUDA_ERROR_INVALID_VALUE, and so are an order and a
 *    type that do not go together.
 *  - A device without images, or without this format, gives CLCUDA_ERROR_UNSUPPORTED. */

/* Creates an image that is one row of `width` pixels, at most max_image_2d[0]. */
CLCUDA_API clcuda_image *clcuda_image_create_1d(clcuda_context *context, clcuda_channel_order order,
                                                clcuda_channel_type type, size_t width,
                                                unsigned flags);

/* Creates an image of `height` rows of `width` pixels, at most max_image_2d. */
CLCUDA_API clcuda_image *clcuda_image_create_2d(clcuda_context *context, clcuda_channel_order order,
                                                clcuda_channel_type type, size_t width,
                                                size_t height, unsigned flags);

/* Creates an image of `depth` slices of `width` by `height` pixels, at most max_image_3d. */
CLCUDA_API clcuda_image *clcuda_image_create_3d(clcuda_context *context, clcuda_channel_order order,
                                                clcuda_channel_type type, size_t width,
                                                size_t height, size_t depth, unsigned flags);

/* Creates up to max_image_layers 1D images of one size as one image. Nothing is blended between
 * layers. In a clcuda_box they count as rows. */
CLCUDA_API clcuda_image *clcuda_image_create_1d_array(clcuda_context *context,
                                                      clcuda_channel_order order,
                                                      clcuda_channel_type type, size_t width,
                                                      size_t layers, unsigned flags);

/* Creates up to max_image_layers 2D images of one size as one image. Nothing is blended between
 * layers. In a clcuda_box they count as slices. */
CLCUDA_API clcuda_image *clcuda_image_create_2d_array(clcuda_context *context,
                                                      clcuda_channel_order order,
                                                      clcuda_channel_type type, size_t width,
                                                      size_t height, size_t layers, unsigned flags);

/* Creates a 1D image whose pixels are the first bytes of `buffer`, for a kernel's image1d_buffer_t.
 * It keeps the buffer alive, has its flags, and is read without a sampler. `width` is at most the
 * device's max_image_buffer, and pixels past the buffer's end are CLCUDA_ERROR_OUT_OF_BOUNDS. A
 * view must start at a multiple of the device's buffer_alignment, and on OpenCL at 0; any other is
 * CLCUDA_ERROR_UNSUPPORTED. A copy that would read and write one byte of the buffer is
 * CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_image *clcuda_image_create_on_buffer(clcuda_buffer *buffer,
                                                       clcuda_channel_order order,
                                                       clcuda_channel_type type, size_t width);

/* Adds a reference to the image, and returns it. */
CLCUDA_API clcuda_image *clcuda_image_retain(clcuda_image *image);

/* Drops a reference to the image. After the last one, its memory is freed once no command can
 * touch it, and the call does not wait for that. */
CLCUDA_API void clcuda_image_release(clcuda_image *image);

/* Returns the image's format and size. The result is never NULL: on failure every field is 0. */
CLCUDA_API const clcuda_image_info *clcuda_image_get_info(clcuda_image *image);

/* Returns 1 if texture units sample the image now, and 0 if software does. On CUDA and HIP
 * software does if the image is exact or too large for the units, if CLCUDA_TEXTURES=off was in
 * the environment when it was created, or once it has moved to plain memory. clcuda_image_native
 * moves it, and so does a kernel that release 1.0.0 compiled. */
CLCUDA_API int clcuda_image_uses_texture_units(clcuda_image *image);

/* Part of an image in pixels, and how the host's or a buffer's copy of that part is spaced in
 * bytes. A pitch of 0 means tightly packed. In a dimension that the image lacks, a size of 0
 * means 1. */
typedef struct clcuda_box {
    size_t origin[3], size[3];
    size_t row_pitch, slice_pitch;
} clcuda_box;

/* An image's transfers have the same two forms as a buffer's, with the same rules. Pixels are
 * copied as they are stored, and never converted. A NULL box is the whole image, tightly packed.
 * A box that leaves its image is CLCUDA_ERROR_OUT_OF_BOUNDS, and a pitch too small for its row
 * or slice is CLCUDA_ERROR_INVALID_VALUE. */

/* Copies pixels from `host`, spaced by the box's pitches, into the box of the image. It blocks
 * until they are there. */
CLCUDA_API clcuda_status clcuda_image_write(clcuda_image *image, clcuda_queue *queue,
                                            const clcuda_box *box, const void *host);

/* Enqueues what clcuda_image_write does. `host` is borrowed until that is complete. */
CLCUDA_API clcuda_status clcuda_image_write_async(clcuda_image *image, clcuda_queue *queue,
                                                  const clcuda_box *box, const void *host,
                                                  clcuda_event **event);

/* Copies the box of the image to `host`, spaced by the box's pitches. It blocks until the pixels
 * are there. */
CLCUDA_API clcuda_status clcuda_image_read(clcuda_image *image, clcuda_queue *queue,
                                           const clcuda_box *box, void *host);

/* Enqueues what clcuda_image_read does. `host` is borrowed until that is complete. */
CLCUDA_API clcuda_status clcuda_image_read_async(clcuda_image *image, clcuda_queue *queue,
                                                 const clcuda_box *box, void *host,
                                                 clcuda_event **event);

/* Copies the box of `from` into `to`, and blocks until that is done. `to_origin` has three
 * numbers, or is NULL for zeros. The box's pitches are ignored. Images of two formats, and parts
 * of one image that overlap, are CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_image_copy(clcuda_image *from, clcuda_queue *queue,
                                           const clcuda_box *box, clcuda_image *to,
                                           const size_t *to_origin);

/* Enqueues what clcuda_image_copy does, and does not wait for it. */
CLCUDA_API clcuda_status clcuda_image_copy_async(clcuda_image *from, clcuda_queue *queue,
                                                 const clcuda_box *box, clcuda_image *to,
                                                 const size_t *to_origin, clcuda_event **event);

/* Copies the box of the image into the buffer from `offset` on, spaced by the box's pitches, and
 * blocks until that is done. A buffer that is too small is CLCUDA_ERROR_OUT_OF_BOUNDS. */
CLCUDA_API clcuda_status clcuda_image_copy_to_buffer(clcuda_image *image, clcuda_queue *queue,
                                                     const clcuda_box *box, clcuda_buffer *buffer,
                                                     size_t offset);

/* Enqueues what clcuda_image_copy_to_buffer does, and does not wait for it. */
CLCUDA_API clcuda_status clcuda_image_copy_to_buffer_async(clcuda_image *image, clcuda_queue *queue,
                                                           const clcuda_box *box,
                                                           clcuda_buffer *buffer, size_t offset,
                                                           clcuda_event **event);

/* Copies pixels from the buffer, starting at `offset` and spaced by the box's pitches, into the
 * box of the image. It blocks until that is done. A buffer that is too small is
 * CLCUDA_ERROR_OUT_OF_BOUNDS. */
CLCUDA_API clcuda_status clcuda_image_copy_from_buffer(clcuda_image *image, clcuda_queue *queue,
                                                       const clcuda_box *box, clcuda_buffer *buffer,
                                                       size_t offset);

/* Enqueues what clcuda_image_copy_from_buffer does, and does not wait for it. */
CLCUDA_API clcuda_status clcuda_image_copy_from_buffer_async(clcuda_image *image,
                                                             clcuda_queue *queue,
                                                             const clcuda_box *box,
                                                             clcuda_buffer *buffer, size_t offset,
                                                             clcuda_event **event);

/* Sets each pixel in the box to `pixel`, which is given as the image stores it, and blocks until
 * that is done. The box's pitches are ignored. A `pixel_bytes` other than the image's is
 * CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_image_fill(clcuda_image *image, clcuda_queue *queue,
                                           const clcuda_box *box, const void *pixel,
                                           size_t pixel_bytes);

/* Enqueues what clcuda_image_fill does, and does not wait for it. The pixel is copied before the
 * call returns. */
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
    CLCUDA_PARAMETER_IMAGE_1D_BUFFER = 13,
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

/* Creates a program from a copy of `source`, in OpenCL C or CUDA C++. Nothing is compiled until
 * clcuda_program_build. Messages call this text "source". More than 32 MiB is
 * CLCUDA_ERROR_LIMIT. */
CLCUDA_API clcuda_program *clcuda_program_create(clcuda_context *context, const char *source);

/* Does what clcuda_program_create does, with the text of a file, which is read now. It may be
 * UTF-8 or Latin-1, with or without a BOM, or UTF-16. Messages name it by `path`, and its quoted
 * includes are looked for beside it. A file that cannot be read is CLCUDA_ERROR_FILE. */
CLCUDA_API clcuda_program *clcuda_program_create_from_file(clcuda_context *context,
                                                           const char *path);

/* Opens what clcuda_program_binary or clcuda_program_stripped_binary gave, and returns the
 * program built. The bytes are copied. Code that does not suit this device is rebuilt from the
 * source saved with it, and so is code that is to have checks. That takes as long as
 * clcuda_program_build, and may fail as it does.
 * A binary that is damaged, or does not suit and has no source, is CLCUDA_ERROR_INVALID_BINARY. */
CLCUDA_API clcuda_program *clcuda_program_create_from_binary(clcuda_context *context,
                                                             const void *binary, size_t bytes);

/* Opens a vendor's own code, and returns the program built: PTX or a cubin on NVIDIA, a code
 * object or a bundle of them on AMD, and on OpenCL the driver's own binary or SPIR-V. The bytes
 * are copied. Arguments are checked as far as the code tells. A C++ kernel goes by its name, and
 * by its mangled one.
 * Code for another device, or that is cut short, is CLCUDA_ERROR_INVALID_BINARY. There is no
 * checksum, and a driver may crash on other damage: to save a program, prefer
 * clcuda_program_binary. */
CLCUDA_API clcuda_program *clcuda_program_create_from_native(clcuda_context *context,
                                                             const void *code, size_t bytes);

/* Adds a reference to the program, and returns it. */
CLCUDA_API clcuda_program *clcuda_program_retain(clcuda_program *program);

/* Drops a reference to the program. Its kernels hold references, so you may release it as soon
 * as you have created them. */
CLCUDA_API void clcuda_program_release(clcuda_program *program);

/* Returns the context that the program belongs to. */
CLCUDA_API clcuda_context *clcuda_program_context(clcuda_program *program);

/* Says which language the program's source is in, where CLCUDA_LANGUAGE_DETECT would guess
 * wrong. On a built program it fails with CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_program_set_language(clcuda_program *program,
                                                     clcuda_language language);

/* Adds a header in memory, which the source includes by `name`. The text is copied, and replaces
 * an earlier one of that name. A name that is empty or has a line break is
 * CLCUDA_ERROR_INVALID_VALUE. On a built program it fails with CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_program_add_header(clcuda_program *program, const char *name,
                                                   const char *source);

/* Asks the build for an instance of a C++ kernel template, such as "fill<int>".
 * clcuda_kernel_create then takes the same text. Text that cannot be a name is
 * CLCUDA_ERROR_INVALID_VALUE; whether the template exists is found out by the build. On a built
 * program it fails with CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_program_add_instance(clcuda_program *program,
                                                     const char *expression);

/* Adds a further translation unit, which the build links with the rest. The source is copied.
 * All units have the same language, options and headers, and the program has the kernels of all.
 * `name` stands in messages, and places quoted includes as a file's path does.
 * A name that the program has already is CLCUDA_ERROR_INVALID_VALUE, and a built program is
 * CLCUDA_ERROR_INVALID_STATE. Where nothing can link the language for the device, the build
 * fails with CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API clcuda_status clcuda_program_add_unit(clcuda_program *program, const char *name,
                                                 const char *source);

/* Does what clcuda_program_add_unit does, with a file, which is read now and named by its path.
 * A file that cannot be read is CLCUDA_ERROR_FILE. */
CLCUDA_API clcuda_status clcuda_program_add_unit_from_file(clcuda_program *program,
                                                           const char *path);

/* Compiles the program's first source by itself, as OpenCL C, and returns it as a text that needs
 * none of its headers, nor the -D, -U and -I among `options`. So units with headers and macros of
 * their own can go to clcuda_program_add_unit. What the source declares need not be defined. The
 * text lasts as long as the program, which stays unbuilt. The call replaces the build log.
 * An error in the source is CLCUDA_ERROR_BUILD, as clcuda's own compiler judges on every back end.
 * On a built program it fails with CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API const char *clcuda_program_make_unit(clcuda_program *program,
                                                const char *const *options);

/* Compiles the program for its context's device, or finds it in the cache, and returns when that
 * is done. `options` is NULL or a NULL-terminated array, with one option a string: "-DN=4",
 * "-Isome dir". -D, -U, -I, -g, -lineinfo and OpenCL's -cl-* work everywhere, and the rest go to
 * the device's compiler.
 * With the option -clcuda-check, the kernels check their own accesses. A program that cannot
 * have checks is built without, with a warning in its log and on standard error.
 * Source that does not compile is CLCUDA_ERROR_BUILD, and the message quotes the log. A missing
 * compiler is CLCUDA_ERROR_NO_COMPILER, and source past a limit in doc/errors.md is
 * CLCUDA_ERROR_LIMIT. A failed build may be tried again. On a built program, no options or the
 * same ones do nothing, and others are CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_program_build(clcuda_program *program, const char *const *options);

/* Returns the warnings and errors of the latest build, or "". The string is valid until the
 * program's next build. */
CLCUDA_API const char *clcuda_program_build_log(clcuda_program *program);

/* Returns the text that the latest build gave the device's compiler, which is the translation if
 * the source is in the other language. Units that the compiler gets apart follow each other. It
 * is "" if the build did not get that far, or if the code came from a binary. The string is
 * valid until the program's next build. */
CLCUDA_API const char *clcuda_program_compiled_source(clcuda_program *program);

/* Returns the program as bytes to save, for clcuda_program_create_from_binary. They hold the
 * code, the signatures, and the source with its units, headers and options. They last as long as
 * the program. Unless `bytes` is NULL, it receives their number, or 0 on failure.
 * The code never has checks, and takes any image, so the first call may compile the program again.
 * A program that is not built is CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API const void *clcuda_program_binary(clcuda_program *program, size_t *bytes);

/* Does what clcuda_program_binary does, but leaves out the source. The result opens only where
 * its code runs, and a kernel that samples images may have a smaller largest group there. */
CLCUDA_API const void *clcuda_program_stripped_binary(clcuda_program *program, size_t *bytes);

/* Returns the program's code, with any checks: PTX on NVIDIA, a code object on AMD, and the
 * driver's binary on OpenCL. Linked C++ units give a cubin in place of PTX. Without checks it takes
 * any image, so the first call may compile the program again. A NUL follows the
 * bytes, and is not counted. Their lifetime, `bytes` and failure are as for
 * clcuda_program_binary. */
CLCUDA_API const void *clcuda_program_native_code(clcuda_program *program, size_t *bytes);

/* Returns the number of the program's kernels. A program that is not built is
 * CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API size_t clcuda_program_kernel_count(clcuda_program *program);

/* Returns the signature of the program's kernel at `index`. Kernels are sorted by name. A
 * program that is not built is CLCUDA_ERROR_INVALID_STATE, and an index from
 * clcuda_program_kernel_count on is CLCUDA_ERROR_NO_KERNEL. */
CLCUDA_API const clcuda_signature *clcuda_program_kernel_signature(clcuda_program *program,
                                                                   size_t index);

/* What a kernel takes of the device. What cannot be known is 0: doc/native.md has a table. Later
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

/* Does what clcuda_kernel_get_info does, for the kernel at `index`, and works on a compile-only
 * target too. It fails as clcuda_program_kernel_signature does, but returns zeros and never
 * NULL. */
CLCUDA_API const clcuda_kernel_info *clcuda_program_kernel_info(clcuda_program *program,
                                                                size_t index);

/* Returns a program-scope variable as a buffer of its size, which you release, and which may
 * outlive your handle to the program. The variable is __device__ or __constant__ in C++
 * ("table", "ns::count"), or __global in OpenCL C, and is neither static nor const.
 * Any other name is CLCUDA_ERROR_INVALID_VALUE, and a program that is not built is
 * CLCUDA_ERROR_INVALID_STATE. It needs CLCUDA_FEATURE_SYMBOLS, except for C++ on OpenCL. */
CLCUDA_API clcuda_buffer *clcuda_program_open_symbol(clcuda_program *program, const char *name);

/* Returns the bytes of all the program's variables in global memory, static ones too. It reads the
 * source, and fails, as clcuda_kernel_declaration does. A program that is not built is
 * CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API uint64_t clcuda_program_variable_bytes(clcuda_program *program);

/* Builds go through a cache, in memory and on disk. One that cannot be used never fails a build. */
typedef struct clcuda_cache_info {
    uint64_t entries, bytes, limit_bytes; /* on disk */
    uint64_t hits, misses;                /* in this process */
    uint32_t is_on, uses_disk;
    uint64_t reserved[6];
    char folder[4096]; /* "" if there is none */
} clcuda_cache_info;

/* Fills in `info` with the cache's place, size and counts. It lists the cache's folder, and if
 * the cache is on it creates that folder first. A folder that cannot be listed is
 * CLCUDA_ERROR_FILE. */
CLCUDA_API clcuda_status clcuda_cache_get_info(clcuda_cache_info *info);

/* Empties this process's cache in memory, and removes the entries on disk, which other processes
 * share. Other files in the folder stay, and built programs go on working. An entry that cannot
 * be removed is CLCUDA_ERROR_FILE. */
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

/* Returns a range of `global` work-items in groups of `local`. With a `local` of 0 the library
 * chooses. Note that `global` counts work-items, and not groups as CUDA's grid does. Like the
 * four functions below, it only fills in a value, which the launch checks. */
CLCUDA_API clcuda_range clcuda_range_1d(size_t global, size_t local);

/* Returns a range of two dimensions. Both global sizes come before both local sizes. */
CLCUDA_API clcuda_range clcuda_range_2d(size_t global_x, size_t global_y, size_t local_x,
                                        size_t local_y);

/* Returns a range of three dimensions. All global sizes come before all local sizes. */
CLCUDA_API clcuda_range clcuda_range_3d(size_t global_x, size_t global_y, size_t global_z,
                                        size_t local_x, size_t local_y, size_t local_z);

/* Returns `range`, with leave to round each global size up to whole groups. The kernel must then
 * guard its index, since it runs for more work-items than you asked for. */
CLCUDA_API clcuda_range clcuda_cover(clcuda_range range);

/* Returns `range`, marked so that all its groups run at once and can wait for each other, as in
 * CUDA's grid.sync(). OpenCL C that calls clcuda_grid_barrier() is always launched so. The
 * launch needs CLCUDA_FEATURE_COOPERATIVE_LAUNCH, and with more groups than
 * clcuda_kernel_resident_groups it fails with CLCUDA_ERROR_INVALID_RANGE. */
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

/* CLCUDA_ARG(x) makes an argument of a scalar, a buffer or an image, and the functions below
 * make the other kinds. They only fill in a value, and hold no reference. The call that you pass
 * it to checks it. */

/* Returns an argument for a __local pointer parameter: that much local memory for each group. */
CLCUDA_API clcuda_arg clcuda_arg_local(size_t bytes);

/* Returns an argument for a struct or vector that is passed by value. `bytes` must be the
 * parameter's size. `data` is read by the call that takes the argument, and must be valid until
 * that returns. */
CLCUDA_API clcuda_arg clcuda_arg_bytes(const void *data, size_t bytes);

/* Returns a null pointer for a buffer parameter. A NULL buffer is refused there, since it is
 * what a failed call returns. */
CLCUDA_API clcuda_arg clcuda_arg_null(void);

/* Returns an argument for a sampler_t parameter. `flags` is 0 or CLCUDA_SAMPLER_* bits. */
CLCUDA_API clcuda_arg clcuda_arg_sampler(unsigned flags);

/* Returns an image as a C++ kernel's cudaTextureObject_t, or HIP's, read with `sampler`, which
 * is 0 or CLCUDA_SAMPLER_* bits. Channels come in the order of memory. Normalised and half
 * channels are given as floats, and integers cannot be blended.
 * On CUDA and HIP it needs CLCUDA_FEATURE_TEXTURE_OBJECTS, and an image that uses the texture
 * units, which it then never leaves. On OpenCL it needs only CLCUDA_FEATURE_IMAGES, and an image
 * of R, RG or RGBA. */
CLCUDA_API clcuda_arg clcuda_arg_texture(clcuda_image *image, unsigned sampler);

/* Returns an image as a C++ kernel's cudaSurfaceObject_t, or HIP's, which gives and takes pixels
 * as they are stored. It needs CLCUDA_FEATURE_TEXTURE_OBJECTS, and an image that uses the
 * texture units, which it then never leaves. */
CLCUDA_API clcuda_arg clcuda_arg_surface(clcuda_image *image);

/* Creates a handle for the program's kernel of that name: "saxpy", "ns::kernel", "fill<int>", or
 * a mangled name. A program that is not built is CLCUDA_ERROR_INVALID_STATE. An unknown name is
 * CLCUDA_ERROR_NO_KERNEL, and the message lists the kernels that there are. */
CLCUDA_API clcuda_kernel *clcuda_kernel_create(clcuda_program *program, const char *name);

/* Adds a reference to the kernel, and returns it. */
CLCUDA_API clcuda_kernel *clcuda_kernel_retain(clcuda_kernel *kernel);

/* Drops a reference to the kernel. Launches that are enqueued still run. The last release also
 * releases the arguments that clcuda_kernel_set_arg stored. */
CLCUDA_API void clcuda_kernel_release(clcuda_kernel *kernel);

/* Returns the program that the kernel is part of. */
CLCUDA_API clcuda_program *clcuda_kernel_program(clcuda_kernel *kernel);

/* Returns the kernel's name, as its signature has it. */
CLCUDA_API const char *clcuda_kernel_name(clcuda_kernel *kernel);

/* Returns the kernel's signature: its name, and the name and type of each parameter. */
CLCUDA_API const clcuda_signature *clcuda_kernel_signature(clcuda_kernel *kernel);

typedef struct clcuda_declared_parameter {
    const char *type_name; /* without qualifiers, and with a typedef's own name: "real*", "uint" */
    uint32_t is_volatile;  /* what it points to is */
    uint32_t is_restrict;
} clcuda_declared_parameter;

/* What a kernel's source says beyond its signature. Later versions only append fields. */
typedef struct clcuda_declaration {
    const char *name;
    const char *attributes; /* with spaces between them: "vec_type_hint(int4) noinline" */
    const clcuda_declared_parameter *parameters;
    size_t parameter_count;
} clcuda_declaration;

/* Returns how a kernel in OpenCL C is declared, after preprocessing. The first such call for a
 * program parses its source again. A program without source is CLCUDA_ERROR_INVALID_STATE. C++, and
 * source that only an OpenCL driver can read, are CLCUDA_ERROR_UNSUPPORTED. */
CLCUDA_API const clcuda_declaration *clcuda_kernel_declaration(clcuda_kernel *kernel);

/* Returns the bytes of local memory that the kernel declares itself, without local arguments or
 * shared_bytes. */
CLCUDA_API uint64_t clcuda_kernel_local_memory(clcuda_kernel *kernel);

/* Returns the most work-items that a group of this kernel is sure to take on its device.
 * NVIDIA's OpenCL says 256 for every kernel, so there a launch leaves larger groups to the
 * driver. */
CLCUDA_API size_t clcuda_kernel_max_group_size(clcuda_kernel *kernel);

/* Returns the work-items of a group that a local size of 0 aims for. With reqd_work_group_size,
 * that is the product of its three sizes. */
CLCUDA_API size_t clcuda_kernel_suggested_group_size(clcuda_kernel *kernel);

/* Returns the registers and memory that the kernel takes. The result lasts as long as the
 * program, and is never NULL: on failure every field is 0. */
CLCUDA_API const clcuda_kernel_info *clcuda_kernel_get_info(clcuda_kernel *kernel);

/* Returns how many groups of `group_size` work-items the whole device holds at once, each with
 * `local_bytes` of local arguments or shared_bytes. OpenCL does not tell, so there it is one for
 * each compute unit. A group that could not be launched gives 0, and CLCUDA_ERROR_INVALID_RANGE. */
CLCUDA_API size_t clcuda_kernel_resident_groups(clcuda_kernel *kernel, size_t group_size,
                                                size_t local_bytes);

/* Enqueues the kernel over `range` with `count` arguments, and does not wait for it.
 * CLCUDA_LAUNCH is the short form. The arguments are copied, so threads may launch one kernel at
 * once. A range with a global size of 0 runs nothing, and still gives an event.
 * Arguments are checked against the signature, and nothing is converted. A wrong count, kind or
 * size is CLCUDA_ERROR_INVALID_ARGUMENT, as are a misaligned view and a write-only buffer for a
 * const pointer. Sizes or local memory that do not suit the kernel or the device are
 * CLCUDA_ERROR_INVALID_RANGE. A global offset for C++, and shared_bytes for OpenCL C, are
 * CLCUDA_ERROR_UNSUPPORTED.
 * Two kinds of launch compile the program again, the first time: on OpenCL, one with a view off
 * the device's buffer_alignment, and on AMD under HIP, one of OpenCL C with large groups. */
CLCUDA_API clcuda_status clcuda_kernel_launch(clcuda_kernel *kernel, clcuda_queue *queue,
                                              const clcuda_range *range, const clcuda_arg *args,
                                              size_t count, clcuda_event **event);

/* Stores the argument for parameter `index`, counted from 0, for clcuda_kernel_enqueue. This is
 * OpenCL's way to launch. The kernel copies a value, and keeps a buffer or image alive, until it
 * is replaced. Threads that set different arguments each need a kernel of their own.
 * It is checked as in a launch, and a failure leaves the earlier argument. An index past the
 * last parameter is CLCUDA_ERROR_INVALID_ARGUMENT. */
CLCUDA_API clcuda_status clcuda_kernel_set_arg(clcuda_kernel *kernel, size_t index, clcuda_arg arg);

/* Does what clcuda_kernel_launch does, with the stored arguments, which stay stored. Changing
 * them afterwards does not affect this launch. One that was never set is
 * CLCUDA_ERROR_INVALID_ARGUMENT. */
CLCUDA_API clcuda_status clcuda_kernel_enqueue(clcuda_kernel *kernel, clcuda_queue *queue,
                                               const clcuda_range *range, clcuda_event **event);

/* ---- Graphs -------------------------------------------------------------------------------- */

/* Starts to record a graph. Until clcuda_queue_end_recording, launches, primitives, and _async
 * transfers, copies and fills on the queue are checked and recorded, and do not run. Arguments
 * are copied. Host memory must lie in a host buffer, and each replay uses it anew.
 * Meanwhile these are CLCUDA_ERROR_INVALID_STATE, and leave the recording as it was: asking for
 * an event, waiting for one, a blocking call, a graph's launch, another thread's command, and
 * beginning again. */
CLCUDA_API clcuda_status clcuda_queue_begin_recording(clcuda_queue *queue);

/* Ends the recording, and returns its commands as a graph, which you release. The graph may be
 * empty. The queue then runs commands again, even if the driver fails to make the graph. On a
 * queue that is not recording, or that another thread records, it fails with
 * CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_graph *clcuda_queue_end_recording(clcuda_queue *queue);

/* Adds a reference to the graph, and returns it. */
CLCUDA_API clcuda_graph *clcuda_graph_retain(clcuda_graph *graph);

/* Drops a reference to the graph. Replays that are enqueued still run. The last release also
 * releases the kernels, buffers, images and host buffers that the graph has kept alive. */
CLCUDA_API void clcuda_graph_release(clcuda_graph *graph);

/* Enqueues a replay of the graph's commands on any queue of its context, and does not wait for
 * it. Replays of one graph run one after another: this one waits for the last, and for nothing
 * that followed it on another queue. On a queue that is recording, it fails with
 * CLCUDA_ERROR_INVALID_STATE. */
CLCUDA_API clcuda_status clcuda_graph_launch(clcuda_graph *graph, clcuda_queue *queue,
                                             clcuda_event **event);

/* Returns how many launches of your own the graph has. They are numbered from 0 as they were
 * recorded. Those with empty ranges count, and copies, fills and primitives do not. */
CLCUDA_API size_t clcuda_graph_launch_count(clcuda_graph *graph);

/* Returns the kernel of the graph's launch with that number. A number from
 * clcuda_graph_launch_count on is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_kernel *clcuda_graph_kernel(clcuda_graph *graph, size_t launch);

/* Replaces argument `index` of that launch in later replays. Those already enqueued keep the old
 * one, so you need not wait for them. The graph keeps a new buffer or image alive, and gives up
 * the old. The argument is checked as in a launch, and a refusal changes nothing. A launch that
 * the graph lacks is CLCUDA_ERROR_INVALID_VALUE. */
CLCUDA_API clcuda_status clcuda_graph_set_arg(clcuda_graph *graph, size_t launch, size_t index,
                                              clcuda_arg arg);

#ifdef __cplusplus
}
#endif

#include <clcuda/macros.h>

#endif
