#include "raw.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
#define CALLS(X) \
    X(GetPlatformIDs) X(GetDeviceIDs) X(CreateContext) X(CreateCommandQueue) X(Finish) \
    X(CreateBuffer) X(EnqueueWriteBuffer) X(EnqueueReadBuffer) X(CreateProgramWithSource) \
    X(BuildProgram) X(CreateKernel) X(SetKernelArg) X(EnqueueNDRangeKernel) \
    X(ReleaseMemObject) X(EnqueueMapBuffer)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator */
#define DECLARE(name) static __typeof__(cl##name) *name;
CALLS(DECLARE)

static cl_device_id device;
static cl_context context;

static void check(cl_int code) {
    char text[32];
    if (code == CL_SUCCESS)
        return;
    snprintf(text, sizeof text, "OpenCL error %d", code);
    bench_fail(text);
}

static cl_mem mem(uintptr_t memory) {
    return (cl_mem)memory; /* NOLINT(performance-no-int-to-ptr): it began as this pointer */
}

static void nothing(void) {}

static void *queue_create(bool profiling) {
    cl_int code = 0;
    void *queue =
        CreateCommandQueue(context, device, profiling ? CL_QUEUE_PROFILING_ENABLE : 0, &code);
    check(code);
    return queue;
}

static void finish(void *queue) {
    check(Finish(queue));
}

static uintptr_t allocate(size_t bytes) {
    cl_int code = 0;
    cl_mem memory = CreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    check(code);
    return (uintptr_t)memory;
}

static void write_memory(void *queue, uintptr_t memory, const void *host, size_t bytes) {
    check(EnqueueWriteBuffer(queue, mem(memory), CL_TRUE, 0, bytes, host, 0, NULL, NULL));
}

static void read_memory(void *queue, uintptr_t memory, void *host, size_t bytes) {
    check(EnqueueReadBuffer(queue, mem(memory), CL_TRUE, 0, bytes, host, 0, NULL, NULL));
}

static void release(uintptr_t memory) {
    check(ReleaseMemObject(mem(memory)));
}

static void *pin(void *queue, size_t bytes) {
    cl_int code = 0;
    cl_mem memory = CreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, bytes, NULL, &code);
    check(code);
    void *data = EnqueueMapBuffer(queue, memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0,
                                  NULL, NULL, &code);
    check(code);
    return data;
}

static void *saxpy_create(clcuda_context *compiler) {
    (void)compiler;
    const char *source = saxpy_opencl_c;
    cl_int code = 0;
    cl_program program = CreateProgramWithSource(context, 1, &source, NULL, &code);
    check(code);
    check(BuildProgram(program, 1, &device, "", NULL, NULL));
    void *kernel = CreateKernel(program, "saxpy", &code);
    check(code);
    return kernel;
}

static void launch(void *queue, const raw_saxpy *saxpy, size_t times) {
    const int n = SAXPY_ITEMS;
    const float a = 1;
    const size_t items = SAXPY_ITEMS;
    for (size_t i = 0; i < times; i++) {
        check(SetKernelArg(saxpy->kernel, 0, sizeof n, &n));
        check(SetKernelArg(saxpy->kernel, 1, sizeof a, &a));
        check(SetKernelArg(saxpy->kernel, 2, sizeof(cl_mem), &saxpy->x));
        check(SetKernelArg(saxpy->kernel, 3, sizeof(cl_mem), &saxpy->y));
        check(EnqueueNDRangeKernel(queue, saxpy->kernel, 1, NULL, &items, &items, 0, NULL, NULL));
    }
}

/* "opencl:N" counts devices in platform order. */
static void find_device(const char *selector) {
    enum { MOST = 32 };
    cl_platform_id platforms[MOST];
    cl_device_id devices[MOST];
    cl_uint platform_count = 0;
    size_t index = strtoul(strchr(selector, ':') + 1, NULL, 10);
    check(GetPlatformIDs(MOST, platforms, &platform_count));
    for (cl_uint i = 0; !device && i < platform_count && i < MOST; i++) {
        cl_uint count = 0;
        GetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, MOST, devices, &count);
        if (index < count && index < MOST)
            device = devices[index];
        index -= count;
    }
}

const raw_api *raw_opencl(const clcuda_device_info *info) {
    static const raw_api api = {
        .launch_call = "clSetKernelArg + clEnqueueNDRangeKernel",
        .allocation_calls = "clCreateBuffer + clReleaseMemObject",
        .write_call = "clEnqueueWriteBuffer",
        .read_call = "clEnqueueReadBuffer",
        .has_profiling_queues = true,
        .attach = nothing,
        .detach = nothing,
        .queue_create = queue_create,
        .finish = finish,
        .allocate = allocate,
        .write = write_memory,
        .read = read_memory,
        .release = release,
        .pin = pin,
        .saxpy_create = saxpy_create,
        .launch = launch,
    };
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW);
#define LOAD(name)                                                                                 \
    if (!library || !(*(void **)&(name) = dlsym(library, "cl" #name)))                             \
        bench_fail("libOpenCL.so.1 lacks cl" #name);
    CALLS(LOAD)
    find_device(info->selector);
    cl_int code = 0;
    context = CreateContext(NULL, 1, &device, NULL, NULL, &code);
    check(code);
    return &api;
}
