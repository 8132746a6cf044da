/* A stand-in for ROCm's libamdhip64, compiled against HIP's real headers. It has two gfx90a
 * "devices" in host memory, runs one kernel, saxpy, and aborts on a breach of protocol. It shows
 * that the loader and the launch path speak HIP's ABI; it does not show that anything runs on a
 * GPU.
 */
#define __HIP_PLATFORM_AMD__ /* NOLINT(bugprone-reserved-identifier): HIP's own switch */
#include <hip/hip_runtime_api.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Parameters keep our names, whatever each version of the headers calls them. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

typedef struct {
    unsigned items;
    float a, *x, *y;
} saxpy;

typedef struct {
    int device;
    int captures; /* a stream: it keeps its one launch for a graph */
    saxpy launch;
} object;

static _Thread_local int current;
static _Atomic int alive;

static void require(int condition, const char *what) {
    if (condition)
        return;
    fprintf(stderr, "stand-in HIP: %s\n", what);
    abort();
}

__attribute__((destructor)) static void check_nothing_is_left(void) {
    require(!alive, "an object was never destroyed");
    require(!current, "the thread's device was not restored");
}

static void *make(void) {
    object *made = calloc(1, sizeof *made);
    require(made != NULL, "out of memory");
    made->device = current;
    alive++;
    return made;
}

static hipError_t use(const void *handle) {
    require(handle && ((const object *)handle)->device == current, "the wrong device is current");
    return hipSuccess;
}

static hipError_t destroy(void *handle) {
    use(handle);
    free(handle);
    alive--;
    return hipSuccess;
}

#define GIVE(place, value) return *(place) = (value), hipSuccess

hipError_t hipInit(unsigned flags) {
    return flags ? hipErrorInvalidValue : hipSuccess;
}
hipError_t hipRuntimeGetVersion(int *version) {
    GIVE(version, HIP_VERSION);
}
hipError_t hipGetDeviceCount(int *count) {
    GIVE(count, 2);
}
hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
    GIVE(device, ordinal);
}
hipError_t hipGetDevice(int *device) {
    GIVE(device, current);
}
hipError_t hipSetDevice(int device) {
    GIVE(&current, device);
}
hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
    GIVE(bytes, (size_t)(device + 1) << 30);
}
const char *hipGetErrorName(hipError_t error) {
    return error == hipErrorNotFound ? "hipErrorNotFound" : "another error";
}
const char *hipGetErrorString(hipError_t error) {
    return hipGetErrorName(error);
}

hipError_t hipDeviceGetName(char *name, int bytes, hipDevice_t device) {
    snprintf(name, (size_t)bytes, "Stand-in %d", device);
    return hipSuccess;
}

hipError_t hipDeviceGetPCIBusId(char *address, int bytes, int device) {
    snprintf(address, (size_t)bytes, "0000:C%d:00.0", device);
    return hipSuccess;
}

hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device) {
    memset(uuid, 0xa0 + device, sizeof *uuid);
    return hipSuccess;
}

/* From ROCm 6 the headers rename this to hipGetDevicePropertiesR0600. */
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    memset(properties, 'x' + device, sizeof *properties);
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "gfx90a:sramecc+:xnack-");
    return hipSuccess;
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    switch (attribute) {
    case hipDeviceAttributeMaxThreadsPerBlock:
    case hipDeviceAttributeMaxBlockDimX:
    case hipDeviceAttributeMaxBlockDimY:
    case hipDeviceAttributeMaxBlockDimZ: GIVE(value, 1024);
    case hipDeviceAttributeMaxGridDimX:
    case hipDeviceAttributeMaxGridDimY:
    case hipDeviceAttributeMaxGridDimZ: GIVE(value, INT32_MAX);
    case hipDeviceAttributeMaxSharedMemoryPerBlock: GIVE(value, 65536);
    case hipDeviceAttributeWarpSize: GIVE(value, 64);
    case hipDeviceAttributeClockRate: GIVE(value, 1700000);
    case hipDeviceAttributeMemoryClockRate: GIVE(value, 1600000);
    case hipDeviceAttributeMemoryBusWidth: GIVE(value, 4096);
    case hipDeviceAttributeMultiprocessorCount: GIVE(value, 104 + device);
    case hipDeviceAttributeComputeCapabilityMajor: GIVE(value, 9);
    case hipDeviceAttributeComputeCapabilityMinor: GIVE(value, 0);
    default: return hipErrorInvalidValue;
    }
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
    require(flags == hipStreamNonBlocking, "a stream would wait for the null stream");
    GIVE(stream, make());
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    return destroy(stream);
}
hipError_t hipStreamSynchronize(hipStream_t stream) {
    return use(stream);
}
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
    return flags || use(event) ? hipErrorInvalidValue : use(stream);
}
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    require(!(flags & ~(unsigned)hipEventDisableTiming), "unknown event flags");
    GIVE(event, make());
}
hipError_t hipEventDestroy(hipEvent_t event) {
    return destroy(event);
}
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    return use(event) ? hipErrorInvalidValue : use(stream);
}
hipError_t hipEventQuery(hipEvent_t event) {
    return use(event);
}
hipError_t hipEventSynchronize(hipEvent_t event) {
    return use(event);
}
hipError_t hipEventElapsedTime(float *ms, hipEvent_t from, hipEvent_t to) {
    GIVE(ms, from == to ? 0.0F : 1.5F);
}

hipError_t hipMalloc(void **memory, size_t bytes) {
    *memory = malloc(bytes);
    alive += *memory != NULL;
    return *memory ? hipSuccess : hipErrorOutOfMemory;
}

hipError_t hipFree(void *memory) {
    free(memory);
    alive--;
    return hipSuccess;
}

hipError_t hipHostMalloc(void **memory, size_t bytes, unsigned flags) {
    return flags == hipHostMallocPortable ? hipMalloc(memory, bytes) : hipErrorInvalidValue;
}
hipError_t hipHostFree(void *memory) {
    return hipFree(memory);
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream) {
    require(kind != hipMemcpyHostToHost, "a copy does not involve the device");
    for (size_t row = 0; row < height; row++)
        memcpy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width);
    return use(stream);
}

#if HIP_VERSION_MAJOR < 7
#define SOURCE void
#else
#define SOURCE const void
#endif
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, SOURCE *from, size_t bytes, hipStream_t stream) {
    return hipMemcpy2DAsync(to, 0, from, 0, bytes, 1, hipMemcpyHostToDevice, stream);
}
hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
    return hipMemcpy2DAsync(to, 0, from, 0, bytes, 1, hipMemcpyDeviceToHost, stream);
}
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes,
                              hipStream_t stream) {
    return hipMemcpy2DAsync(to, 0, from, 0, bytes, 1, hipMemcpyDeviceToDevice, stream);
}

#define REPEAT(value)                                                                              \
    return hipMemcpy2DAsync(to, sizeof(value), &(value), 0, sizeof(value), count,                  \
                            hipMemcpyHostToDevice, stream)
hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                            hipStream_t stream) {
    memset(to, value, count);
    return use(stream);
}
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                             hipStream_t stream) {
    REPEAT(value);
}
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
    REPEAT(value);
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    enum { MACHINE_AT = 18, AMD_GPU = 224, FLAGS_AT = 48, GFX90A = 0x3f };
    const unsigned char *elf = image;
    require(memcmp(elf, "\177ELF", 4) == 0 && elf[MACHINE_AT] == AMD_GPU && elf[FLAGS_AT] == GFX90A,
            "the image is not a code object for gfx90a");
    GIVE(module, make());
}

hipError_t hipModuleUnload(hipModule_t module) {
    return destroy(module);
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
    *function = (hipFunction_t)module;
    return strstr(name, "saxpy") ? use(module) : hipErrorNotFound;
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute,
                               hipFunction_t function) {
    *value = attribute == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1024 : 0;
    return use(function);
}

static void run(const saxpy *s) {
    for (unsigned i = 0; i < s->items; i++)
        s->y[i] += s->a * s->x[i];
}

static void *copy_of(const void *handle) {
    return memcpy(make(), handle, sizeof(object));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    ((object *)stream)->captures = mode == hipStreamCaptureModeRelaxed;
    return use(stream);
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
    GIVE(graph, copy_of(stream));
}
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags) {
    require(!flags, "unknown graph flags");
    GIVE(executable, copy_of(graph));
}
hipError_t hipGraphDestroy(hipGraph_t graph) {
    return destroy(graph);
}
hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
    return destroy(executable);
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
    run(&((const object *)executable)->launch);
    return use(stream);
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, hipStream_t stream,
                                 void **parameters, void **extra) {
    require(grid_y * grid_z * block_y * block_z == 1 && !shared_bytes && !extra, "not a 1D launch");
    const unsigned n = *(unsigned *)parameters[0];
    object *target = (object *)stream;
    target->launch = (saxpy){n < grid_x * block_x ? n : grid_x * block_x, *(float *)parameters[1],
                             *(float **)parameters[2], *(float **)parameters[3]};
    if (!target->captures)
        run(&target->launch);
    return use(function) ? hipErrorInvalidValue : use(stream);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
