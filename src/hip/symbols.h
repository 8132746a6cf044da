/* All that clcuda declares of HIP and hiprtc itself: X(our field or constant, the vendor's name).
 * It holds for ROCm 5.2 to 7. */
#ifndef CLC_HIP_SYMBOLS_H
#define CLC_HIP_SYMBOLS_H

#include "stream/calls.h"

#include <stdbool.h>

#define CLC_HIP_STREAM_CALLS(X)                                                                    \
    X(init, hipInit)                                                                               \
    X(driver_version, hipRuntimeGetVersion)                                                        \
    X(device_count, hipGetDeviceCount)                                                             \
    X(device_get, hipDeviceGet)                                                                    \
    X(device_name, hipDeviceGetName)                                                               \
    X(device_uuid, hipDeviceGetUuid)                                                               \
    X(device_pci_address, hipDeviceGetPCIBusId)                                                    \
    X(device_memory, hipDeviceTotalMem)                                                            \
    X(device_attribute, hipDeviceGetAttribute)                                                     \
    X(stream_create, hipStreamCreateWithFlags)                                                     \
    X(stream_create_ranked, hipStreamCreateWithPriority)                                           \
    X(priority_range, hipDeviceGetStreamPriorityRange)                                             \
    X(can_access_peer, hipDeviceCanAccessPeer)                                                     \
    X(stream_destroy, hipStreamDestroy)                                                            \
    X(stream_synchronize, hipStreamSynchronize)                                                    \
    X(stream_wait, hipStreamWaitEvent)                                                             \
    X(event_create, hipEventCreateWithFlags)                                                       \
    X(event_destroy, hipEventDestroy)                                                              \
    X(event_record, hipEventRecord)                                                                \
    X(event_query, hipEventQuery)                                                                  \
    X(event_synchronize, hipEventSynchronize)                                                      \
    X(event_elapsed, hipEventElapsedTime)                                                          \
    X(allocate, hipMalloc)                                                                         \
    X(deallocate, hipFree)                                                                         \
    X(address_range, hipMemGetAddressRange)                                                        \
    X(host_allocate, hipHostMalloc)                                                                \
    X(host_deallocate, hipHostFree)                                                                \
    X(host_register, hipHostRegister)                                                              \
    X(host_unregister, hipHostUnregister)                                                          \
    X(allocate_managed, hipMallocManaged)                                                          \
    X(memory_info, hipMemGetInfo)                                                                  \
    X(copy_in, hipMemcpyHtoDAsync)                                                                 \
    X(copy_out, hipMemcpyDtoHAsync)                                                                \
    X(copy_within, hipMemcpyDtoDAsync)                                                             \
    X(set_8, hipMemsetD8Async)                                                                     \
    X(set_16, hipMemsetD16Async)                                                                   \
    X(set_32, hipMemsetD32Async)                                                                   \
    X(capture_begin, hipStreamBeginCapture)                                                        \
    X(capture_end, hipStreamEndCapture)                                                            \
    X(graph_destroy, hipGraphDestroy)                                                              \
    X(graph_instantiate, hipGraphInstantiateWithFlags)                                             \
    X(graph_launch, hipGraphLaunch)                                                                \
    X(executable_destroy, hipGraphExecDestroy)                                                     \
    X(module_load, hipModuleLoadData)                                                              \
    X(module_unload, hipModuleUnload)                                                              \
    X(module_function, hipModuleGetFunction)                                                       \
    X(function_attribute, hipFuncGetAttribute)                                                     \
    X(launch, hipModuleLaunchKernel)

#define CLC_HIP_OPTIONAL_CALLS(X)                                                                  \
    X(host_address, hipHostGetDevicePointer)                                                       \
    X(import_memory, hipImportExternalMemory)                                                      \
    X(import_map, hipExternalMemoryGetMappedBuffer)                                                \
    X(import_destroy, hipDestroyExternalMemory)                                                    \
    X(import_semaphore, hipImportExternalSemaphore)                                                \
    X(semaphore_wait, hipWaitExternalSemaphoresAsync)                                              \
    X(semaphore_signal, hipSignalExternalSemaphoresAsync)                                          \
    X(semaphore_destroy, hipDestroyExternalSemaphore)                                              \
    X(module_load_with, hipModuleLoadDataEx)                                                       \
    X(module_global, hipModuleGetGlobal)                                                           \
    X(occupancy, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor)                               \
    X(launch_together, hipModuleLaunchCooperativeKernel)                                           \
    X(capture_info, hipStreamGetCaptureInfo_v2)                                                    \
    X(set_kernel_node, hipGraphExecKernelNodeSetParams)                                            \
    X(stream_query, hipStreamQuery)

/* hipKernelNodeParams */
typedef struct clc_hip_kernel_node {
    unsigned local[3];
    void **extra;
    void *function; /* a module's will do, though early versions refuse it */
    unsigned groups[3];
    void **parameters;
    unsigned shared_bytes;
} clc_hip_kernel_node;

typedef struct clc_hip_calls {
    const char *(*error_name)(int code);
    const char *(*error_string)(int code);
    int (*get_device)(int *ordinal);
    int (*set_device)(int ordinal);
    int (*enable_peer)(int peer, unsigned flags);
    int (*copy_peer)(uintptr_t to, int to_device, uintptr_t from, int from_device, size_t bytes,
                     void *stream);
    int (*copy_2d)(uintptr_t to, size_t to_pitch, uintptr_t from, size_t from_pitch, size_t width,
                   size_t height, int direction, void *stream);
} clc_hip_calls;

#define CLC_HIP_OWN_CALLS(X)                                                                       \
    X(error_name, hipGetErrorName)                                                                 \
    X(error_string, hipGetErrorString)                                                             \
    X(get_device, hipGetDevice)                                                                    \
    X(set_device, hipSetDevice)                                                                    \
    X(enable_peer, hipDeviceEnablePeerAccess)                                                      \
    X(copy_peer, hipMemcpyPeerAsync)                                                               \
    X(copy_2d, hipMemcpy2DAsync)

/* X(the vendor's name, its value), in the order of clc_attribute. */
#define CLC_HIP_ATTRIBUTES(X)                                                                      \
    X(hipDeviceAttributeMaxThreadsPerBlock, 56)                                                    \
    X(hipDeviceAttributeMaxBlockDimX, 26)                                                          \
    X(hipDeviceAttributeMaxBlockDimY, 27)                                                          \
    X(hipDeviceAttributeMaxBlockDimZ, 28)                                                          \
    X(hipDeviceAttributeMaxGridDimX, 29)                                                           \
    X(hipDeviceAttributeMaxGridDimY, 30)                                                           \
    X(hipDeviceAttributeMaxGridDimZ, 31)                                                           \
    X(hipDeviceAttributeMaxSharedMemoryPerBlock, 74)                                               \
    X(hipDeviceAttributeWarpSize, 87)                                                              \
    X(hipDeviceAttributeMultiprocessorCount, 63)                                                   \
    X(hipDeviceAttributeComputeCapabilityMajor, 23)                                                \
    X(hipDeviceAttributeComputeCapabilityMinor, 61)                                                \
    X(hipDeviceAttributeIntegrated, 16)                                                            \
    X(hipDeviceAttributeClockRate, 5)                                                              \
    X(hipDeviceAttributeMemoryClockRate, 60)                                                       \
    X(hipDeviceAttributeMemoryBusWidth, 59)                                                        \
    X(hipDeviceAttributeConcurrentManagedAccess, 9)                                                \
    X(hipDeviceAttributeCooperativeLaunch, 10)                                                     \
    X(hipDeviceAttributeL2CacheSize, 19)                                                           \
    X(hipDeviceAttributeTotalConstantMemory, 83)                                                   \
    X(hipDeviceAttributeMaxRegistersPerBlock, 71)                                                  \
    X(hipDeviceAttributeMaxRegistersPerMultiprocessor, 72)                                         \
    X(hipDeviceAttributeMaxThreadsPerMultiProcessor, 57)                                           \
    X(hipDeviceAttributeMaxSharedMemoryPerMultiprocessor, 10002)                                   \
    X(hipDeviceAttributeAsyncEngineCount, 2)                                                       \
    X(hipDeviceAttributeKernelExecTimeout, 18)

enum {
    CLC_HIP_HOST_TO_DEVICE = 1,
    CLC_HIP_DEVICE_TO_HOST = 2,
    CLC_HIP_DEVICE_TO_DEVICE = 3,
    CLC_HIP_INVALID_DEVICE = 101,
    /* Only hipDeviceProp_t names the architecture. ROCm 6 laid it out anew, under a new symbol. */
    CLC_HIP_ARCHITECTURE_AT_5 = 396,
    CLC_HIP_ARCHITECTURE_AT_6 = 1160,
    CLC_HIP_ARCHITECTURE_BYTES = 256,
    CLC_HIP_PROPERTIES_ROOM = 4096,
};

typedef struct clc_hip_property_calls {
    int (*layout_5)(void *properties, int ordinal); /* hipGetDeviceProperties */
    int (*layout_6)(void *properties, int ordinal); /* hipGetDevicePropertiesR0600 */
} clc_hip_property_calls;

typedef struct clc_hip_advice_calls {
    int (*advise)(const void *address, size_t bytes, int advice, int ordinal); /* hipMemAdvise */
} clc_hip_advice_calls;

enum { CLC_HIP_SET_COARSE_GRAIN = 100 };
#define CLC_HIP_HOST_NON_COHERENT 0x80000000U

typedef struct clc_hip_error_calls {
    int (*take_last)(void); /* hipGetLastError */
} clc_hip_error_calls;

#define CLC_HIPRTC_CALLS(X)                                                                        \
    X(error_string, hiprtcGetErrorString)                                                          \
    X(create, hiprtcCreateProgram)                                                                 \
    X(destroy, hiprtcDestroyProgram)                                                               \
    X(add_name, hiprtcAddNameExpression)                                                           \
    X(compile, hiprtcCompileProgram)                                                               \
    X(lowered_name, hiprtcGetLoweredName)                                                          \
    X(log_size, hiprtcGetProgramLogSize)                                                           \
    X(log, hiprtcGetProgramLog)                                                                    \
    X(code_size, hiprtcGetCodeSize)                                                                \
    X(code, hiprtcGetCode)

/* Of clc_compiler, for relocatable code. */
#define CLC_HIPRTC_BITCODE_CALLS(X)                                                                \
    X(machine_code_size, hiprtcGetBitcodeSize)                                                     \
    X(machine_code, hiprtcGetBitcode)

typedef struct clc_comgr_calls {
    int (*isa_count)(size_t *count);
    int (*isa_name)(size_t index, const char **name);
} clc_comgr_calls;

#define CLC_COMGR_CALLS(X)                                                                         \
    X(isa_count, amd_comgr_get_isa_count)                                                          \
    X(isa_name, amd_comgr_get_isa_name)

/* A handle is a struct of one uint64_t, which travels as that does. */
typedef struct clc_comgr_link_calls {
    void (*version)(size_t *major, size_t *minor);
    int (*data_create)(int kind, uint64_t *data);
    int (*data_release)(uint64_t data);
    int (*data_set)(uint64_t data, size_t size, const char *bytes);
    int (*data_name)(uint64_t data, const char *name);
    int (*data_get)(uint64_t data, size_t *size, char *bytes);
    int (*set_create)(uint64_t *set);
    int (*set_destroy)(uint64_t set);
    int (*set_add)(uint64_t set, uint64_t data);
    int (*set_get)(uint64_t set, int kind, size_t index, uint64_t *data);
    int (*info_create)(uint64_t *info);
    int (*info_destroy)(uint64_t info);
    int (*info_isa)(uint64_t info, const char *name);
    int (*info_options)(uint64_t info, const char **options, size_t count);
    int (*info_logging)(uint64_t info, bool is_on);
    int (*act)(int action, uint64_t info, uint64_t inputs, uint64_t results);
} clc_comgr_link_calls;

#define CLC_COMGR_LINK_CALLS(X)                                                                    \
    X(version, amd_comgr_get_version)                                                              \
    X(data_create, amd_comgr_create_data)                                                          \
    X(data_release, amd_comgr_release_data)                                                        \
    X(data_set, amd_comgr_set_data)                                                                \
    X(data_name, amd_comgr_set_data_name)                                                          \
    X(data_get, amd_comgr_get_data)                                                                \
    X(set_create, amd_comgr_create_data_set)                                                       \
    X(set_destroy, amd_comgr_destroy_data_set)                                                     \
    X(set_add, amd_comgr_data_set_add)                                                             \
    X(set_get, amd_comgr_action_data_get_data)                                                     \
    X(info_create, amd_comgr_create_action_info)                                                   \
    X(info_destroy, amd_comgr_destroy_action_info)                                                 \
    X(info_isa, amd_comgr_action_info_set_isa_name)                                                \
    X(info_options, amd_comgr_action_info_set_option_list)                                         \
    X(info_logging, amd_comgr_action_info_set_logging)                                             \
    X(act, amd_comgr_do_action)

enum {
    CLC_COMGR_OUT_OF_MEMORY = 3,
    /* Kinds of data. */
    CLC_COMGR_LOG = 5,
    CLC_COMGR_BITCODE = 6,
    CLC_COMGR_RELOCATABLE = 7,
    CLC_COMGR_EXECUTABLE = 8,
    /* The actions that join bitcode, generate relocatable code from it, and make that executable.
     * Version 3 numbered them anew. */
    CLC_COMGR_2_JOIN = 4,
    CLC_COMGR_2_GENERATE = 6,
    CLC_COMGR_2_FINISH = 9,
    CLC_COMGR_3_JOIN = 3,
    CLC_COMGR_3_GENERATE = 4,
    CLC_COMGR_3_FINISH = 7,
};

#endif
