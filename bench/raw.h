/* The baselines: a driver's own API, used as a careful programmer would, with no clcuda between.
 * Any failure ends the program. */
#ifndef RAW_H
#define RAW_H

#include "harness.h"

/* y[i] += a * x[i] for n = 32 and a = 1, in one group. */
typedef struct raw_saxpy {
    void *kernel;
    uintptr_t x, y;
} raw_saxpy;

enum { SAXPY_ITEMS = 32 };

typedef struct raw_api {
    const char *launch_call, *allocation_calls, *write_call, *read_call;
    bool has_profiling_queues;
    /* CUDA needs a context current on the calling thread. */
    void (*attach)(void);
    void (*detach)(void);
    void *(*queue_create)(bool profiling);
    void (*finish)(void *queue);
    uintptr_t (*allocate)(size_t bytes);
    void (*release)(uintptr_t memory);
    void *(*pin)(void *queue, size_t bytes); /* page-locked memory, for the life of the process */
    void (*write)(void *queue, uintptr_t memory, const void *host, size_t bytes); /* blocks */
    void (*read)(void *queue, uintptr_t memory, void *host, size_t bytes);        /* blocks */
    /* CUDA has the context compile the C++ to PTX, and loads that itself. */
    void *(*saxpy_create)(clcuda_context *compiler);
    void (*launch)(void *queue, const raw_saxpy *saxpy, size_t times);
} raw_api;

const raw_api *raw_cuda(const clcuda_device_info *device);
const raw_api *raw_opencl(const clcuda_device_info *info);

static inline const raw_api *raw_open(const clcuda_device_info *device) {
#if CLCUDA_HAS_OPENCL
    if (device->backend == CLCUDA_BACKEND_OPENCL)
        return raw_opencl(device);
#endif
    if (device->vendor != CLCUDA_VENDOR_NVIDIA)
        bench_fail("the baselines are OpenCL and the CUDA driver API, and this device has neither");
    return raw_cuda(device);
}

/* The kernel, with arrays that start as `x` and `y`. The API is attached. */
static inline raw_saxpy raw_saxpy_open(const raw_api *api, clcuda_context *compiler, void *queue,
                                       const float x[SAXPY_ITEMS], const float y[SAXPY_ITEMS]) {
    const size_t bytes = SAXPY_ITEMS * sizeof *x;
    const raw_saxpy made = {api->saxpy_create(compiler), api->allocate(bytes),
                            api->allocate(bytes)};
    api->write(queue, made.x, x, bytes);
    api->write(queue, made.y, y, bytes);
    return made;
}

#endif
