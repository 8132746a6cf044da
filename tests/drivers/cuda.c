/* A stand-in for libcuda, compiled against CUDA's real header. */
#include "machine.h"

#include <cuda.h>
#include <cudaTypedefs.h>
#include <stdlib.h>
#include <string.h>

#define RESULT CUresult

/* Parameters keep our names, and addresses are the host's. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr) */

enum { DEFAULT_SHARED_BYTES = 48 << 10, MOST_SHARED_BYTES = 232448 };

static char contexts[2];            /* the primary ones */
static _Thread_local void *covered; /* the context below the current one */

static int version(void) {
    return stand_in_number("STAND_IN_VERSION", CUDA_VERSION);
}

static side on_device(CUdeviceptr address) {
    return (side){(void *)address, 0, false};
}

static side on_host(const void *address) {
    return (side){address, 0, true};
}

CUresult cuGetErrorName(CUresult code, const char **name) {
    *name = machine_code_name((int)code);
    return CUDA_SUCCESS;
}
CUresult cuGetErrorString(CUresult code, const char **string) {
    return cuGetErrorName(code, string);
}

static int architecture_of(int device) {
    const int usual = stand_in_number("STAND_IN_ARCHITECTURE", 90);
    return device ? usual : stand_in_number("STAND_IN_FIRST_ARCHITECTURE", usual);
}

static int attribute_of(CUdevice_attribute attribute, int device) {
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y: return 1024;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z: return 64;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X: return INT32_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z: return 65535;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: return MOST_SHARED_BYTES;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE: return stand_in_number("STAND_IN_LANES", 32);
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE: return 1700000;
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE: return 1600000;
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH: return 4096;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return 104 + device;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return architecture_of(device) / 10;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return architecture_of(device) % 10;
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS: return machine_has_managed_memory(device);
    case CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH: return 1;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE: return 8 << 20;
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY: return 64 << 10;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK: return 1 << 16;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR: return 1 << 17;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR: return 2048;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR: return MOST_SHARED_BYTES;
    case CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT: return 3;
    case CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT: return 1;
    case CU_DEVICE_ATTRIBUTE_INTEGRATED:
        return device == stand_in_number("STAND_IN_INTEGRATED", -1);
    default: stand_in_breach("an unknown attribute is asked for");
    }
}

CUresult cuInit(unsigned flags) {
    CALL(code = flags                                    ? CUDA_ERROR_INVALID_VALUE
                : stand_in_number("STAND_IN_DEVICES", 2) ? 0
                                                         : CUDA_ERROR_NO_DEVICE);
}
CUresult cuDriverGetVersion(int *number) {
    CALL(*number = version());
}
CUresult cuDeviceGetCount(int *count) {
    CALL(*count = 2);
}
CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    CALL(*device = ordinal);
}
CUresult cuDeviceGetName(char *name, int bytes, CUdevice device) {
    CALL(machine_name(name, bytes, device));
}
CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
    CALL(memset(uuid, 0xa0 + device, sizeof *uuid));
}
CUresult cuDeviceGetPCIBusId(char *address, int bytes, CUdevice device) {
    CALL(machine_pci_address(address, bytes, device));
}
CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
    CALL(*bytes = machine_memory_bytes(device));
}
CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    CALL(*value = attribute_of(attribute, device));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    CALL(*context = stand_in_track(&contexts[device], "context", 0, device));
}
CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    DESTROYING_CALL(stand_in_forget(&contexts[device], "context"));
}
CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned *flags, int *is_active) {
    CALL(*flags = 0; *is_active = stand_in_memory(&contexts[device], 0, "context") != NULL);
}

static void make_current(void *context) {
    *machine_context() = context;
    *machine_current() = context ? stand_in_find(context, "context")->device : -1;
}

static void push(void *context) {
    REQUIRE(!covered, "a context was not popped");
    covered = *machine_context();
    make_current(context);
}

static void *pop(void) {
    void *popped = *machine_context();
    REQUIRE(popped, "no context was pushed");
    make_current(covered);
    covered = NULL;
    return popped;
}

CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device);
CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags, CUdevice device) {
    CALL(REQUIRE(!flags, "unknown flags");
         push(*context = stand_in_track(malloc(1), "context", 0, device)));
}
CUresult cuCtxDestroy(CUcontext context) {
    DESTROYING_CALL(REQUIRE((char *)context != contexts && (char *)context != contexts + 1,
                            "a primary context is destroyed");
                    if (*machine_context() == context) pop(); stand_in_forget(context, "context");
                    free(context));
}
CUresult cuCtxGetDevice(CUdevice *device) {
    CALL(REQUIRE(*machine_context(), "no context is current"); *device = *machine_current());
}
CUresult cuStreamGetCtx(CUstream stream, CUcontext *context) {
    CALL(*context = machine_stream_context(stream));
}
CUresult cuCtxGetCurrent(CUcontext *context) {
    CALL(*context = *machine_context());
}
CUresult cuCtxPushCurrent(CUcontext context) {
    CALL(push(context));
}
CUresult cuCtxPopCurrent(CUcontext *context) {
    DESTROYING_CALL(*context = pop());
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
    CALL(*stream = machine_stream(flags == CU_STREAM_NON_BLOCKING));
}
CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    CALL(REQUIRE(*machine_context(), "no context is current"); *least = 0; *greatest = -5);
}
CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority) {
    CALL(stand_in_priority = priority; *stream = machine_stream(flags == CU_STREAM_NON_BLOCKING));
}
CUresult cuStreamDestroy(CUstream stream) {
    DESTROYING_CALL(machine_destroy_stream(stream));
}
CUresult cuStreamSynchronize(CUstream stream) {
    CALL(machine_finish(stream));
}
CUresult cuStreamQuery(CUstream stream) {
    CALL(code = machine_query(stream));
}
CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags) {
    CALL(REQUIRE(!flags, "unknown flags"); machine_wait(stream, event));
}
CUresult cuEventCreate(CUevent *event, unsigned flags) {
    CALL(*event = machine_event(flags != CU_EVENT_DISABLE_TIMING));
}
CUresult cuEventDestroy(CUevent event) {
    DESTROYING_CALL(machine_destroy_event(event));
}
CUresult cuEventRecord(CUevent event, CUstream stream) {
    CALL(machine_record(event, stream));
}
CUresult cuEventQuery(CUevent event) {
    CALL(code = machine_poll(event));
}
CUresult cuEventSynchronize(CUevent event) {
    CALL(machine_await(event));
}
#undef cuEventElapsedTime /* every driver has the first version */
CUresult cuEventElapsedTime(float *ms, CUevent from, CUevent to);
CUresult cuEventElapsedTime(float *ms, CUevent from, CUevent to) {
    CALL(*ms = machine_elapsed(from, to));
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    CALL(void *memory = NULL; code = machine_allocate(&memory, bytes, false);
         *address = (CUdeviceptr)memory);
}
CUresult cuMemFree(CUdeviceptr address) {
    DESTROYING_CALL(machine_free((void *)address, false));
}
CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
    CALL(void *memory = NULL; code = machine_find(&memory, bytes, (void *)address);
         *start = (CUdeviceptr)memory);
}
CUresult cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    CALL(code = machine_allocate_on_host(memory, bytes, flags));
}
CUresult cuMemFreeHost(void *memory) {
    DESTROYING_CALL(machine_free_on_host(memory));
}
CUresult cuMemHostRegister(void *memory, size_t bytes, unsigned flags) {
    CALL(REQUIRE(flags == CU_MEMHOSTREGISTER_PORTABLE, "unknown flags");
         code = machine_register(memory, bytes));
}
CUresult cuMemHostUnregister(void *memory) {
    DESTROYING_CALL(machine_unregister(memory));
}
CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
    CALL(REQUIRE(flags == CU_MEM_ATTACH_GLOBAL, "unknown flags"); void *memory = NULL;
         code = machine_allocate_managed(&memory, bytes); *address = (CUdeviceptr)memory);
}
CUresult cuMemGetInfo(size_t *free_bytes, size_t *total) {
    CALL(*free_bytes = machine_free_bytes(); *total = machine_memory_bytes(*machine_current()));
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    CALL(machine_copy(on_device(to), on_host(from), bytes, 1, stream));
}
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    CALL(machine_copy(on_host(to), on_device(from), bytes, 1, stream));
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    CALL(machine_copy(on_device(to), on_device(from), bytes, 1, stream));
}
CUresult cuDeviceCanAccessPeer(int *can, CUdevice device, CUdevice peer) {
    CALL(*can = machine_can_reach(device, peer));
}
CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    CALL(REQUIRE(!flags, "unknown flags");
         code = machine_enable_peer(stand_in_find(peer, "context")->device));
}
CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, size_t bytes, CUstream stream) {
    CALL(machine_copy_peer((void *)to, stand_in_find(to_context, "context")->device, (void *)from,
                           stand_in_find(from_context, "context")->device, bytes, stream));
}
CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t count, CUstream stream) {
    CALL(machine_fill((void *)to, value, 1, count, stream));
}
CUresult cuMemsetD16Async(CUdeviceptr to, unsigned short value, size_t count, CUstream stream) {
    CALL(machine_fill((void *)to, value, 2, count, stream));
}
CUresult cuMemsetD32Async(CUdeviceptr to, unsigned value, size_t count, CUstream stream) {
    CALL(machine_fill((void *)to, value, 4, count, stream));
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *address, void *host, unsigned flags) {
    CALL(REQUIRE(!flags, "unknown flags"); void *memory = NULL;
         code = machine_device_pointer(&memory, host); *address = (CUdeviceptr)memory);
}
CUresult cuImportExternalMemory(CUexternalMemory *import,
                                const CUDA_EXTERNAL_MEMORY_HANDLE_DESC *what) {
    CALL(REQUIRE(what->type == CU_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD &&
                     what->flags <= CUDA_EXTERNAL_MEMORY_DEDICATED,
                 "an unknown kind of memory");
         code = machine_import((void **)import, what->handle.fd, what->size, false));
}
CUresult cuExternalMemoryGetMappedBuffer(CUdeviceptr *address, CUexternalMemory import,
                                         const CUDA_EXTERNAL_MEMORY_BUFFER_DESC *part) {
    CALL(*address = (CUdeviceptr)machine_map_import(import, part->size) + part->offset);
}
CUresult cuDestroyExternalMemory(CUexternalMemory import) {
    DESTROYING_CALL(machine_destroy_import(import));
}
CUresult cuImportExternalSemaphore(CUexternalSemaphore *import,
                                   const CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC *what) {
    const bool is_timeline = what->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_TIMELINE_SEMAPHORE_FD;
    CALL(REQUIRE(is_timeline || what->type == CU_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD,
                 "an unknown kind of semaphore");
         code = machine_import((void **)import, what->handle.fd, sizeof(uint64_t), is_timeline));
}
CUresult cuWaitExternalSemaphoresAsync(const CUexternalSemaphore *imports,
                                       const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *how,
                                       unsigned count, CUstream stream) {
    CALL(machine_use_semaphore(imports[count - 1], false, how->params.fence.value, stream));
}
CUresult cuSignalExternalSemaphoresAsync(const CUexternalSemaphore *imports,
                                         const CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS *how,
                                         unsigned count, CUstream stream) {
    CALL(machine_use_semaphore(imports[count - 1], true, how->params.fence.value, stream));
}
CUresult cuDestroyExternalSemaphore(CUexternalSemaphore import) {
    DESTROYING_CALL(machine_destroy_import(import));
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
    CALL(REQUIRE(mode == CU_STREAM_CAPTURE_MODE_RELAXED, "other threads would be held up");
         machine_begin_capture(stream));
}
CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph) {
    CALL(*graph = machine_end_capture(stream));
}
CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags) {
    CALL(REQUIRE(!flags, "unknown flags"); *executable = machine_instantiate(graph));
}
CUresult cuGraphDestroy(CUgraph graph) {
    DESTROYING_CALL(machine_destroy_graph(graph, false));
}
CUresult cuGraphExecDestroy(CUgraphExec executable) {
    DESTROYING_CALL(machine_destroy_graph(executable, true));
}
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream) {
    CALL(machine_launch_graph(executable, stream));
}
#undef cuStreamGetCaptureInfo_v2 /* every driver keeps these earlier versions */
#undef cuGraphExecKernelNodeSetParams
__typeof__(*(PFN_cuStreamGetCaptureInfo_v11030)NULL) cuStreamGetCaptureInfo_v2;
__typeof__(*(PFN_cuGraphExecKernelNodeSetParams_v10010)NULL) cuGraphExecKernelNodeSetParams;
CUresult cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *state, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **last, size_t *count) {
    CALL(*state = CU_STREAM_CAPTURE_STATUS_ACTIVE; *id = 1; *graph = NULL;
         *last = (const CUgraphNode *)machine_last_node(stream); *count = 1);
}
CUresult cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                        const CUDA_KERNEL_NODE_PARAMS_v1 *launch) {
    const launch_shape shape = {{launch->gridDimX, launch->gridDimY, launch->gridDimZ},
                                {launch->blockDimX, launch->blockDimY, launch->blockDimZ},
                                launch->sharedMemBytes,
                                false};
    CALL(REQUIRE(!launch->extra, "the parameters are given twice");
         machine_change_node(executable, node, launch->func, shape, launch->kernelParams));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
    CALL(code = machine_module((void **)module, image));
}
CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned count,
                            /* NOLINTNEXTLINE(readability-non-const-parameter): CUDA's prototype */
                            CUjit_option *options, void **values) {
    CALL(REQUIRE(count == 2 && options[0] == CU_JIT_ERROR_LOG_BUFFER && values[0] && values[1],
                 "unknown options");
         code = machine_module((void **)module, image));
}
CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
    CALL(void *memory = NULL; code = machine_variable(&memory, bytes, module, name);
         *address = (CUdeviceptr)memory);
}
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, CUfunction function, int size,
                                                     size_t bytes) {
    CALL(*groups = machine_occupancy(function, size, bytes, MOST_SHARED_BYTES));
}
CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned grid_x, unsigned grid_y,
                                   unsigned grid_z, unsigned block_x, unsigned block_y,
                                   unsigned block_z, unsigned shared_bytes, CUstream stream,
                                   void **parameters) {
    const launch_shape shape = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, true};
    CALL(REQUIRE(*machine_context(), "no context is current");
         code = machine_launch(function, shape, DEFAULT_SHARED_BYTES, stream, parameters));
}
CUresult cuModuleUnload(CUmodule module) {
    DESTROYING_CALL(machine_destroy_module(module));
}
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
    CALL(code = machine_function((void **)function, module, name));
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
    CALL(*value = machine_function_attribute(function, (int)attribute));
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
    CALL(REQUIRE(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                 "an unknown attribute is set");
         machine_allow_dynamic_local(function, value));
}

static int pointer_attribute(CUpointer_attribute attribute, const void *address) {
    const record *memory = stand_in_memory(address, 1, "memory");
    if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        return memory ? memory->device : -1;
    REQUIRE(attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE, "an unknown attribute");
    return memory                                         ? CU_MEMORYTYPE_DEVICE
           : stand_in_memory(address, 1, "pinned memory") ? CU_MEMORYTYPE_HOST
                                                          : 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): CUDA's prototype */
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr address) {
    CALL(for (unsigned i = 0; i < count; i++) * (int *)values[i] =
             pointer_attribute(attributes[i], (void *)address));
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
    side to = copy->dstMemoryType == CU_MEMORYTYPE_HOST ? on_host(copy->dstHost)
                                                        : on_device(copy->dstDevice);
    side from = copy->srcMemoryType == CU_MEMORYTYPE_HOST ? on_host(copy->srcHost)
                                                          : on_device(copy->srcDevice);
    to.pitch = copy->dstPitch;
    from.pitch = copy->srcPitch;
    CALL(machine_copy(to, from, copy->WidthInBytes, copy->Height, stream));
}

/* From CUDA 13 a launch takes its context from the stream. */
CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra) {
    const launch_shape shape = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, false};
    CALL(REQUIRE(*machine_context() || version() >= 13000, "no context is current");
         REQUIRE(!extra && shared_bytes <= MOST_SHARED_BYTES && grid_y <= 65535 && grid_z <= 65535,
                 "the launch is impossible");
         code = machine_launch(function, shape, DEFAULT_SHARED_BYTES, stream, parameters));
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name,performance-no-int-to-ptr) */
