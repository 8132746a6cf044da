#include "raw.h"

#include <dlfcn.h>
#include <stdio.h>

#define CALLS(X)                                                                                   \
    X(cuDeviceGetByPCIBusId, int *, const char *)                                                  \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuCtxSetCurrent, void *)                                                                     \
    X(cuStreamCreate, void **, unsigned)                                                           \
    X(cuStreamSynchronize, void *)                                                                 \
    X(cuMemAlloc_v2, uintptr_t *, size_t)                                                          \
    X(cuMemFree_v2, uintptr_t)                                                                     \
    X(cuMemAllocHost_v2, void **, size_t)                                                          \
    X(cuMemcpyHtoD_v2, uintptr_t, const void *, size_t)                                            \
    X(cuMemcpyDtoH_v2, void *, uintptr_t, size_t)                                                  \
    X(cuModuleLoadData, void **, const void *)                                                     \
    X(cuModuleGetFunction, void **, void *, const char *)                                          \
    X(cuLaunchKernel, void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,          \
      unsigned, void *, void **, void **)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a declarator */
#define DECLARE(name, ...) static int (*name)(__VA_ARGS__);
CALLS(DECLARE)

static void *primary;

static void check(int code) {
    char text[32];
    if (!code)
        return;
    snprintf(text, sizeof text, "CUDA error %d", code);
    bench_fail(text);
}

static void attach(void) {
    check(cuCtxSetCurrent(primary));
}

static void detach(void) {
    check(cuCtxSetCurrent(NULL));
}

static void *queue_create(bool profiling) {
    (void)profiling;
    void *stream = NULL;
    check(cuStreamCreate(&stream, 1)); /* non-blocking */
    return stream;
}

static void finish(void *queue) {
    check(cuStreamSynchronize(queue));
}

static uintptr_t allocate(size_t bytes) {
    uintptr_t memory = 0;
    check(cuMemAlloc_v2(&memory, bytes));
    return memory;
}

static void write_memory(void *queue, uintptr_t memory, const void *host, size_t bytes) {
    (void)queue;
    check(cuMemcpyHtoD_v2(memory, host, bytes));
}

static void read_memory(void *queue, uintptr_t memory, void *host, size_t bytes) {
    (void)queue;
    check(cuMemcpyDtoH_v2(host, memory, bytes));
}

static void release(uintptr_t memory) {
    check(cuMemFree_v2(memory));
}

static void *pin(void *queue, size_t bytes) {
    (void)queue;
    void *data = NULL;
    check(cuMemAllocHost_v2(&data, bytes));
    return data;
}

static void *saxpy_create(clcuda_context *compiler) {
    CLCUDA_AUTO(program) program = clcuda_program_create(compiler, saxpy_cuda_cxx);
    clcuda_program_build(program, NULL);
    void *module = NULL;
    void *function = NULL;
    check(cuModuleLoadData(&module, clcuda_program_native_code(program, NULL)));
    check(cuModuleGetFunction(&function, module, "saxpy"));
    return function;
}

static void launch(void *queue, const raw_saxpy *saxpy, size_t times) {
    int n = SAXPY_ITEMS;
    float a = 1;
    uintptr_t x = saxpy->x;
    uintptr_t y = saxpy->y;
    for (size_t i = 0; i < times; i++) {
        void *args[] = {&n, &a, &x, &y};
        check(cuLaunchKernel(saxpy->kernel, 1, 1, 1, SAXPY_ITEMS, 1, 1, 0, queue, args, NULL));
    }
}

const raw_api *raw_cuda(const clcuda_device_info *device) {
    static const raw_api api = {
        .launch_call = "cuLaunchKernel",
        .allocation_calls = "cuMemAlloc + cuMemFree",
        .write_call = "cuMemcpyHtoD",
        .read_call = "cuMemcpyDtoH",
        .attach = attach,
        .detach = detach,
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
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
#define LOAD(name, ...)                                                                            \
    if (!library || !(*(void **)&(name) = dlsym(library, #name)))                                  \
        bench_fail("libcuda.so.1 lacks " #name);
    CALLS(LOAD)
    int ordinal = 0;
    check(cuDeviceGetByPCIBusId(&ordinal, device->pci_address));
    check(cuDevicePrimaryCtxRetain(&primary, ordinal));
    return &api;
}
