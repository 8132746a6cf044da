/* A stand-in for ROCm's libamdhip64, compiled against one version's real headers. */
#include "machine.h"

#define __HIP_PLATFORM_AMD__ /* NOLINT(bugprone-reserved-identifier): HIP's own switch */
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <string.h>

#define RESULT hipError_t
#if HIP_VERSION_MAJOR < 7
#define SOURCE void
#else
#define SOURCE const void
#endif

/* Parameters keep our names, whatever each version of the headers calls them. */
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

enum { LOCAL_BYTES = 64 << 10 };

static const char *architecture_of(int device) {
    const char *usual = stand_in_text("STAND_IN_ARCHITECTURE", "gfx90a");
    return device ? usual : stand_in_text("STAND_IN_FIRST_ARCHITECTURE", usual);
}

static int attribute_of(hipDeviceAttribute_t attribute, int device) {
    switch (attribute) {
    case hipDeviceAttributeMaxThreadsPerBlock:
    case hipDeviceAttributeMaxBlockDimX:
    case hipDeviceAttributeMaxBlockDimY:
    case hipDeviceAttributeMaxBlockDimZ: return 1024;
    case hipDeviceAttributeMaxGridDimX:
    case hipDeviceAttributeMaxGridDimY:
    case hipDeviceAttributeMaxGridDimZ: return INT32_MAX;
    case hipDeviceAttributeMaxSharedMemoryPerBlock: return LOCAL_BYTES;
    case hipDeviceAttributeWarpSize: return strlen(architecture_of(device)) == 6 ? 64 : 32;
    case hipDeviceAttributeClockRate: return 1700000;
    case hipDeviceAttributeMemoryClockRate: return 1600000;
    case hipDeviceAttributeMemoryBusWidth: return 4096;
    case hipDeviceAttributeMultiprocessorCount: return 104 + device;
    case hipDeviceAttributeComputeCapabilityMajor: return 9;
    case hipDeviceAttributeComputeCapabilityMinor: return 0;
    case hipDeviceAttributeConcurrentManagedAccess: return machine_has_managed_memory(device);
    case hipDeviceAttributeCooperativeLaunch: return 1;
    case hipDeviceAttributeL2CacheSize: return 8 << 20;
    case hipDeviceAttributeTotalConstantMemory: return 64 << 10;
    case hipDeviceAttributeMaxRegistersPerBlock: return 1 << 16;
    case hipDeviceAttributeMaxRegistersPerMultiprocessor: return 1 << 17;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor: return 2048;
    case hipDeviceAttributeMaxSharedMemoryPerMultiprocessor: return LOCAL_BYTES;
    case hipDeviceAttributeAsyncEngineCount:
    case hipDeviceAttributeKernelExecTimeout: return 0;
    case hipDeviceAttributeIntegrated: return device == stand_in_number("STAND_IN_INTEGRATED", -1);
    case hipDeviceAttributeImageSupport: /* the simulator lacks their instructions */
        return strcmp(processor_name, "Stand-in") == 0;
    default: stand_in_breach("an unknown attribute is asked for");
    }
}

const char *hipGetErrorName(hipError_t code) {
    return machine_code_name((int)code);
}
const char *hipGetErrorString(hipError_t code) {
    return hipGetErrorName(code);
}
hipError_t hipGetLastError(void) {
    return (hipError_t)machine_take_last_error();
}

/* From ROCm 6 the headers rename this to hipGetDevicePropertiesR0600. */
hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device) {
    CALL(memset(properties, 'x' + device, sizeof *properties);
         snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s:sramecc+:xnack-",
                  architecture_of(device)));
}

/* Going back to the first device cannot be refused, since the library could do nothing about that.
 */
hipError_t hipSetDevice(int device) {
    MACHINE_CALL(device == 0, *machine_current() = device);
}

hipError_t hipInit(unsigned flags) {
    CALL(code = flags                                    ? hipErrorInvalidValue
                : stand_in_number("STAND_IN_DEVICES", 2) ? 0
                                                         : hipErrorNoDevice);
}
hipError_t hipRuntimeGetVersion(int *version) {
    CALL(*version = stand_in_number("STAND_IN_VERSION", HIP_VERSION));
}
hipError_t hipGetDeviceCount(int *count) {
    CALL(*count = 2);
}
hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
    CALL(*device = ordinal);
}
hipError_t hipGetDevice(int *device) {
    CALL(*device = *machine_current());
}
hipError_t hipDeviceGetName(char *name, int bytes, hipDevice_t device) {
    CALL(machine_name(name, bytes, device));
}
hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device) {
    CALL(memset(uuid, 0xa0 + device, sizeof *uuid));
}
hipError_t hipDeviceGetPCIBusId(char *address, int bytes, int device) {
    CALL(machine_pci_address(address, bytes, device));
}
hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
    CALL(*bytes = machine_memory_bytes(device));
}
hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
    CALL(*value = attribute_of(attribute, device));
}

hipError_t hipStreamCreateWithFlags(hipStream_t *stream, unsigned flags) {
    CALL(*stream = machine_stream(flags == hipStreamNonBlocking));
}
hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest) {
    CALL(*least = 1; *greatest = -1);
}
hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority) {
    CALL(stand_in_priority = priority; *stream = machine_stream(flags == hipStreamNonBlocking));
}
hipError_t hipStreamDestroy(hipStream_t stream) {
    DESTROYING_CALL(machine_destroy_stream(stream));
}
hipError_t hipStreamSynchronize(hipStream_t stream) {
    CALL(machine_finish(stream));
}
hipError_t hipStreamQuery(hipStream_t stream) {
    CALL(code = machine_query(stream));
}
hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
    CALL(REQUIRE(!flags, "unknown flags"); machine_wait(stream, event));
}
hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags) {
    CALL(*event = machine_event(flags != hipEventDisableTiming));
}
hipError_t hipEventDestroy(hipEvent_t event) {
    DESTROYING_CALL(machine_destroy_event(event));
}
hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    CALL(machine_record(event, stream));
}
hipError_t hipEventQuery(hipEvent_t event) {
    CALL(code = machine_poll(event));
}
hipError_t hipEventSynchronize(hipEvent_t event) {
    CALL(machine_await(event));
}
hipError_t hipEventElapsedTime(float *ms, hipEvent_t from, hipEvent_t to) {
    CALL(*ms = machine_elapsed(from, to));
}

hipError_t hipMalloc(void **memory, size_t bytes) {
    CALL(code = machine_allocate(memory, bytes, false));
}
hipError_t hipFree(void *memory) {
    DESTROYING_CALL(machine_free(memory, false));
}
hipError_t hipMemGetAddressRange(hipDeviceptr_t *start, size_t *bytes, hipDeviceptr_t address) {
    CALL(code = machine_find(start, bytes, address));
}
hipError_t hipHostMalloc(void **memory, size_t bytes, unsigned flags) {
    CALL(REQUIRE(!(flags & hipHostMallocMapped) == !(flags & hipHostMallocNonCoherent),
                 "float atomics would not work in that memory, or the host would see it late");
         code = machine_allocate_on_host(memory, bytes, flags & ~hipHostMallocNonCoherent));
}
hipError_t hipHostFree(void *memory) {
    DESTROYING_CALL(machine_free_on_host(memory));
}
hipError_t hipHostRegister(void *memory, size_t bytes, unsigned flags) {
    CALL(REQUIRE(flags == hipHostRegisterPortable, "unknown flags");
         code = machine_register(memory, bytes));
}
hipError_t hipHostUnregister(void *memory) {
    DESTROYING_CALL(machine_unregister(memory));
}
hipError_t hipMallocManaged(void **memory, size_t bytes, unsigned flags) {
    CALL(REQUIRE(flags == hipMemAttachGlobal, "unknown flags");
         code = machine_allocate_managed(memory, bytes));
}
hipError_t hipMemAdvise(const void *memory, size_t bytes, hipMemoryAdvise advice, int device) {
    CALL(const record *found = stand_in_memory(memory, bytes, "memory");
         REQUIRE(found && found->device == device && advice == hipMemAdviseSetCoarseGrain,
                 "unknown advice, or unknown memory"));
}
hipError_t hipMemGetInfo(size_t *free_bytes, size_t *total) {
    CALL(*free_bytes = machine_free_bytes(); *total = machine_memory_bytes(*machine_current()));
}
hipError_t hipMemcpyHtoDAsync(hipDeviceptr_t to, SOURCE *from, size_t bytes, hipStream_t stream) {
    CALL(machine_copy((side){to, 0, false}, (side){from, 0, true}, bytes, 1, stream));
}
hipError_t hipMemcpyDtoHAsync(void *to, hipDeviceptr_t from, size_t bytes, hipStream_t stream) {
    CALL(machine_copy((side){to, 0, true}, (side){from, 0, false}, bytes, 1, stream));
}
hipError_t hipMemcpyDtoDAsync(hipDeviceptr_t to, hipDeviceptr_t from, size_t bytes,
                              hipStream_t stream) {
    CALL(machine_copy((side){to, 0, false}, (side){from, 0, false}, bytes, 1, stream));
}
hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer) {
    CALL(*can = machine_can_reach(device, peer));
}
hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
    CALL(REQUIRE(!flags, "unknown flags"); code = machine_enable_peer(peer));
}
hipError_t hipMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                              size_t bytes, hipStream_t stream) {
    CALL(machine_copy_peer(to, to_device, from, from_device, bytes, stream));
}
hipError_t hipMemsetD8Async(hipDeviceptr_t to, unsigned char value, size_t count,
                            hipStream_t stream) {
    CALL(machine_fill(to, value, 1, count, stream));
}
hipError_t hipMemsetD16Async(hipDeviceptr_t to, unsigned short value, size_t count,
                             hipStream_t stream) {
    CALL(machine_fill(to, value, 2, count, stream));
}
hipError_t hipMemsetD32Async(hipDeviceptr_t to, int value, size_t count, hipStream_t stream) {
    CALL(machine_fill(to, (uint32_t)value, 4, count, stream));
}

hipError_t hipHostGetDevicePointer(void **address, void *host, unsigned flags) {
    CALL(REQUIRE(!flags, "unknown flags"); code = machine_device_pointer(address, host));
}
hipError_t hipImportExternalMemory(hipExternalMemory_t *import,
                                   const hipExternalMemoryHandleDesc *what) {
    CALL(REQUIRE(what->type == hipExternalMemoryHandleTypeOpaqueFd, "an unknown kind of memory");
         code = machine_import(import, what->handle.fd, what->size, false));
}
hipError_t hipExternalMemoryGetMappedBuffer(void **address, hipExternalMemory_t import,
                                            const hipExternalMemoryBufferDesc *part) {
    CALL(*address = (char *)machine_map_import(import, part->size) + part->offset);
}
hipError_t hipDestroyExternalMemory(hipExternalMemory_t import) {
    DESTROYING_CALL(machine_destroy_import(import));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    CALL(REQUIRE(mode == hipStreamCaptureModeRelaxed, "other threads would be held up");
         machine_begin_capture(stream));
}
hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph) {
    CALL(*graph = machine_end_capture(stream));
}
hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags) {
    CALL(REQUIRE(!flags, "unknown flags"); *executable = machine_instantiate(graph));
}
hipError_t hipGraphDestroy(hipGraph_t graph) {
    DESTROYING_CALL(machine_destroy_graph(graph, false));
}
hipError_t hipGraphExecDestroy(hipGraphExec_t executable) {
    DESTROYING_CALL(machine_destroy_graph(executable, true));
}
hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream) {
    CALL(machine_launch_graph(executable, stream));
}
hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream, hipStreamCaptureStatus *state,
                                      unsigned long long *id, hipGraph_t *graph,
                                      const hipGraphNode_t **last, size_t *count) {
    CALL(*state = hipStreamCaptureStatusActive; *id = 1; *graph = NULL;
         *last = (const hipGraphNode_t *)machine_last_node(stream); *count = 1);
}
hipError_t hipGraphExecKernelNodeSetParams(hipGraphExec_t executable, hipGraphNode_t node,
                                           const hipKernelNodeParams *launch) {
    const launch_shape shape = {{launch->gridDim.x, launch->gridDim.y, launch->gridDim.z},
                                {launch->blockDim.x, launch->blockDim.y, launch->blockDim.z},
                                launch->sharedMemBytes,
                                false};
    CALL(REQUIRE(!launch->extra, "the parameters are given twice");
         machine_change_node(executable, node, launch->func, shape, launch->kernelParams));
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
    CALL(code = machine_module((void **)module, image));
}
hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *bytes, hipModule_t module,
                              const char *name) {
    CALL(code = machine_variable(address, bytes, module, name));
}
hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *groups, hipFunction_t function,
                                                              int size, size_t bytes) {
    CALL(*groups = machine_occupancy(function, size, bytes, LOCAL_BYTES));
}
#if HIP_VERSION_MAJOR >= 6
hipError_t hipModuleLaunchCooperativeKernel(hipFunction_t function, unsigned grid_x,
                                            unsigned grid_y, unsigned grid_z, unsigned block_x,
                                            unsigned block_y, unsigned block_z,
                                            unsigned shared_bytes, hipStream_t stream,
                                            void **parameters) {
    const launch_shape shape = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, true};
    CALL(REQUIRE(machine_stream_device(stream) == *machine_current(), "another device is current");
         code = machine_launch(function, shape, LOCAL_BYTES, stream, parameters));
}
#endif
hipError_t hipModuleUnload(hipModule_t module) {
    DESTROYING_CALL(machine_destroy_module(module));
}
hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
    CALL(code = machine_function((void **)function, module, name));
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream) {
    CALL(machine_copy((side){to, to_pitch, kind == hipMemcpyDeviceToHost},
                      (side){from, from_pitch, kind == hipMemcpyHostToDevice}, width, height,
                      stream));
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute,
                               hipFunction_t function) {
    CALL(*value = machine_function_attribute(function, (int)attribute));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, hipStream_t stream,
                                 void **parameters, void **extra) {
    const launch_shape shape = {
        {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, false};
    CALL(REQUIRE(machine_stream_device(stream) == *machine_current(), "another device is current");
         REQUIRE(!extra && shared_bytes <= LOCAL_BYTES && (uint64_t)grid_x * block_x <= UINT32_MAX,
                 "the launch is impossible");
         code = machine_launch(function, shape, LOCAL_BYTES, stream, parameters));
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
