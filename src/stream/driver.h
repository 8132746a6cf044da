/* What CUDA and HIP have in common, as each of them presents it to the shared code here.
 *
 * Their calls take the same arguments under different names, so each binds its own symbols to one
 * table. Handles are `void *`, device addresses clc_memory, and enums and results `int`: the same
 * at the ABI level, which tests/declarations holds against the vendors' headers. */
#ifndef CLC_STREAM_DRIVER_H
#define CLC_STREAM_DRIVER_H

#include "backend.h"
#include "os/library.h"
#include "stream/calls.h"
#include "stream/texture.h"

typedef enum clc_attribute {
    CLC_MAX_THREADS,
    CLC_MAX_BLOCK_X, /* y and z follow */
    CLC_MAX_GRID_X = CLC_MAX_BLOCK_X + 3,
    CLC_SHARED_MEMORY = CLC_MAX_GRID_X + 3,
    CLC_WARP_SIZE,
    CLC_MULTIPROCESSORS,
    CLC_CAPABILITY_MAJOR,
    CLC_CAPABILITY_MINOR,
    CLC_INTEGRATED,
    CLC_CLOCK_KHZ, /* from here on a driver need not know the answer, which is then 0 */
    CLC_MEMORY_CLOCK_KHZ,
    CLC_BUS_BITS,
    CLC_CONCURRENT_MANAGED,
    CLC_COOPERATES,
    CLC_CACHE_BYTES,
    CLC_CONSTANT_MEMORY,
    CLC_GROUP_REGISTERS,
    CLC_UNIT_REGISTERS,
    CLC_UNIT_THREADS,
    CLC_UNIT_SHARED_MEMORY,
    CLC_COPY_ENGINES,
    CLC_TIME_LIMIT,
    CLC_ATTRIBUTE_COUNT
} clc_attribute;

struct clc_compiler;

typedef struct clc_stream_context {
    const struct clc_stream_driver *driver;
    const clc_device_spec *spec;
    int ordinal, device;
    void *handle; /* where the vendor activates by context */
    enum { CLC_PRIMARY, CLC_OWNED, CLC_BORROWED } tenure;
    atomic_uint_least64_t peers; /* a bit for each ordinal whose memory it reaches */
} clc_stream_context;

/* What `enter` changed, for `leave` to undo. */
typedef struct clc_activation {
    bool switched;
    int previous;
} clc_activation;

typedef struct clc_stream_driver {
    const char *title;        /* "CUDA" */
    const char *family_macro; /* as in compiler/capabilities.h */
    clc_stream_calls calls;
    const clc_texture_units *textures;   /* NULL if the driver lacks their calls */
    int attributes[CLC_ATTRIBUTE_COUNT]; /* the vendor's number for each */
    bool launches_anywhere; /* a launch takes its context from the stream, whichever is current */

    /* Completes a description that the shared code has made from the calls and attributes. */
    clcuda_status (*describe)(clc_arena *arena, int ordinal, int device, clc_device_spec *spec);
    /* Hears of every failed call, even one that is put up with, since HIP keeps it otherwise. */
    clcuda_status (*fail)(int code, const char *action);

    /* In place of `open`, for other code's context. NULL where the vendor shows no contexts. */
    clcuda_status (*adopt)(clc_stream_context *context, const clc_foreign *foreign);

    /* The rest return the driver's code. */
    int (*open)(clc_stream_context *context);
    void (*close)(clc_stream_context *context);
    /* Makes the context this thread's current one. */
    int (*enter)(const clc_stream_context *context, clc_activation *activation);
    void (*leave)(const clc_activation *activation);
    int (*stream_context)(void *stream, void **context); /* NULL where `adopt` is */
    /* Sets `*ordinal` if the address is in a device's own memory. NULL where that is not asked. */
    int (*memory_ordinal)(uintptr_t address, int *ordinal);
    /* For a vendor whose float atomics work only in coarse-grained memory: what makes new managed
     * memory so, and the flag that does for the host's. Else NULL and 0. */
    int (*coarsen)(void *address, size_t bytes, int ordinal);
    unsigned coarse_host_flag;
    int (*enable_peer)(const clc_stream_context *peer); /* for the current context */
    int (*copy_peer)(uintptr_t to, const clc_stream_context *own, uintptr_t from,
                     const clc_stream_context *peer, size_t bytes, void *stream);
    int (*copy_2d)(const clc_copy *copy, void *stream);
    /* Lets a function use that much dynamic shared memory. NULL where none needs to ask. */
    int (*allow_shared)(void *function, int bytes);
    /* Calls set_kernel_node. NULL where that takes a clc_grid as it is. */
    int (*change_node)(void *executable, void *node, const clc_grid *grid);

    /* Loads the device's run-time compiler on first use. It may be one that refuses the device. */
    clcuda_status (*compiler)(const clc_device_spec *device, const struct clc_compiler **compiler);
} clc_stream_driver;

/* A device's `native`. */
typedef struct clc_stream_device {
    const clc_stream_driver *driver;
    int ordinal, device;
} clc_stream_device;

/* For the vendors' folders. */

clcuda_status clc_stream_discover(const clc_stream_driver *driver, clc_arena *arena,
                                  const char *version, clc_platform_spec **platforms,
                                  size_t *count);
/* Describes hardware that is absent, as far as building for it needs. */
void clc_stream_describe_target(const char *family_macro, const char *architecture,
                                clcuda_vendor vendor, clc_device_spec *spec);
clcuda_status clc_stream_find_compiler(const clc_stream_driver *driver,
                                       const clc_device_spec *device);
clcuda_status clc_stream_compile(const clc_stream_driver *driver, const clc_stream_context *context,
                                 const clc_device_spec *device, const clc_unit *unit,
                                 clc_code *code, clc_text *log);
/* The status that a result code of either vendor stands for. */
clcuda_status clc_stream_status(int code);
/* Fills in every entry of the table that is the same for both vendors. */
void clc_stream_fill_backend(clc_backend *backend);

#endif
