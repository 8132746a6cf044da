/* All that clcuda declares of CUDA's libraries itself: X(our field or constant, the vendor's name).
 * A bare name is often the old ABI and the highest suffix may take other arguments, so each is the
 * exact symbol whose type we declare. */
#ifndef CLC_CUDA_SYMBOLS_H
#define CLC_CUDA_SYMBOLS_H

#include "stream/calls.h"

#define CLC_CUDA_STREAM_CALLS(X)                                                                   \
    X(init, cuInit)                                                                                \
    X(driver_version, cuDriverGetVersion)                                                          \
    X(device_count, cuDeviceGetCount)                                                              \
    X(device_get, cuDeviceGet)                                                                     \
    X(device_name, cuDeviceGetName)                                                                \
    X(device_uuid, cuDeviceGetUuid_v2)                                                             \
    X(device_pci_address, cuDeviceGetPCIBusId)                                                     \
    X(device_memory, cuDeviceTotalMem_v2)                                                          \
    X(device_attribute, cuDeviceGetAttribute)                                                      \
    X(stream_create, cuStreamCreate)                                                               \
    X(stream_create_ranked, cuStreamCreateWithPriority)                                            \
    X(priority_range, cuCtxGetStreamPriorityRange)                                                 \
    X(can_access_peer, cuDeviceCanAccessPeer)                                                      \
    X(stream_destroy, cuStreamDestroy_v2)                                                          \
    X(stream_synchronize, cuStreamSynchronize)                                                     \
    X(stream_wait, cuStreamWaitEvent)                                                              \
    X(event_create, cuEventCreate)                                                                 \
    X(event_destroy, cuEventDestroy_v2)                                                            \
    X(event_record, cuEventRecord)                                                                 \
    X(event_query, cuEventQuery)                                                                   \
    X(event_synchronize, cuEventSynchronize)                                                       \
    X(event_elapsed, cuEventElapsedTime)                                                           \
    X(allocate, cuMemAlloc_v2)                                                                     \
    X(deallocate, cuMemFree_v2)                                                                    \
    X(address_range, cuMemGetAddressRange_v2)                                                      \
    X(host_allocate, cuMemHostAlloc)                                                               \
    X(host_deallocate, cuMemFreeHost)                                                              \
    X(host_register, cuMemHostRegister_v2)                                                         \
    X(host_unregister, cuMemHostUnregister)                                                        \
    X(allocate_managed, cuMemAllocManaged)                                                         \
    X(memory_info, cuMemGetInfo_v2)                                                                \
    X(copy_in, cuMemcpyHtoDAsync_v2)                                                               \
    X(copy_out, cuMemcpyDtoHAsync_v2)                                                              \
    X(copy_within, cuMemcpyDtoDAsync_v2)                                                           \
    X(set_8, cuMemsetD8Async)                                                                      \
    X(set_16, cuMemsetD16Async)                                                                    \
    X(set_32, cuMemsetD32Async)                                                                    \
    X(capture_begin, cuStreamBeginCapture_v2)                                                      \
    X(capture_end, cuStreamEndCapture)                                                             \
    X(graph_destroy, cuGraphDestroy)                                                               \
    X(graph_instantiate, cuGraphInstantiateWithFlags)                                              \
    X(graph_launch, cuGraphLaunch)                                                                 \
    X(executable_destroy, cuGraphExecDestroy)                                                      \
    X(module_load, cuModuleLoadData)                                                               \
    X(module_unload, cuModuleUnload)                                                               \
    X(module_function, cuModuleGetFunction)                                                        \
    X(function_attribute, cuFuncGetAttribute)                                                      \
    X(launch, cuLaunchKernel)

#define CLC_CUDA_OPTIONAL_CALLS(X)                                                                 \
    X(host_address, cuMemHostGetDevicePointer_v2)                                                  \
    X(import_memory, cuImportExternalMemory)                                                       \
    X(import_map, cuExternalMemoryGetMappedBuffer)                                                 \
    X(import_destroy, cuDestroyExternalMemory)                                                     \
    X(import_semaphore, cuImportExternalSemaphore)                                                 \
    X(semaphore_wait, cuWaitExternalSemaphoresAsync)                                               \
    X(semaphore_signal, cuSignalExternalSemaphoresAsync)                                           \
    X(semaphore_destroy, cuDestroyExternalSemaphore)                                               \
    X(module_load_with, cuModuleLoadDataEx)                                                        \
    X(module_global, cuModuleGetGlobal_v2)                                                         \
    X(occupancy, cuOccupancyMaxActiveBlocksPerMultiprocessor)                                      \
    X(launch_together, cuLaunchCooperativeKernel)                                                  \
    X(capture_info, cuStreamGetCaptureInfo_v2)                                                     \
    X(set_kernel_node, cuGraphExecKernelNodeSetParams)                                             \
    X(stream_query, cuStreamQuery)

/* One end of a CUDA_MEMCPY2D. */
typedef struct clc_cuda_side {
    size_t x, y;
    int memory_type;
    const void *host;
    uintptr_t device;
    void *array;
    size_t pitch;
} clc_cuda_side;

typedef struct clc_cuda_copy {
    clc_cuda_side from, to;
    size_t width, height;
} clc_cuda_copy;

typedef struct clc_cuda_calls {
    int (*error_name)(int code, const char **name);
    int (*error_string)(int code, const char **string);
    int (*primary_retain)(void **context, int device);
    int (*primary_release)(int device);
    int (*primary_state)(int device, unsigned *flags, int *is_active);
    int (*context_device)(int *device);
    int (*context_destroy)(void *context);
    int (*stream_context)(void *stream, void **context);
    int (*current)(void **context);
    int (*push)(void *context);
    int (*pop)(void **context);
    int (*enable_peer)(void *peer, unsigned flags);
    int (*copy_peer)(uintptr_t to, void *to_context, uintptr_t from, void *from_context,
                     size_t bytes, void *stream);
    int (*copy_2d)(const clc_cuda_copy *copy, void *stream);
    int (*pointer_attributes)(unsigned count, int *attributes, void **values, uintptr_t address);
    int (*set_function_attribute)(void *function, int attribute, int value);
} clc_cuda_calls;

#define CLC_CUDA_OWN_CALLS(X)                                                                      \
    X(error_name, cuGetErrorName)                                                                  \
    X(error_string, cuGetErrorString)                                                              \
    X(primary_retain, cuDevicePrimaryCtxRetain)                                                    \
    X(primary_release, cuDevicePrimaryCtxRelease_v2)                                               \
    X(primary_state, cuDevicePrimaryCtxGetState)                                                   \
    X(context_device, cuCtxGetDevice)                                                              \
    X(context_destroy, cuCtxDestroy_v2)                                                            \
    X(stream_context, cuStreamGetCtx)                                                              \
    X(current, cuCtxGetCurrent)                                                                    \
    X(push, cuCtxPushCurrent_v2)                                                                   \
    X(pop, cuCtxPopCurrent_v2)                                                                     \
    X(enable_peer, cuCtxEnablePeerAccess)                                                          \
    X(copy_peer, cuMemcpyPeerAsync)                                                                \
    X(copy_2d, cuMemcpy2DAsync_v2)                                                                 \
    X(pointer_attributes, cuPointerGetAttributes)                                                  \
    X(set_function_attribute, cuFuncSetAttribute)

typedef struct clc_cuda_link_calls {
    int (*create)(unsigned option_count, int *options, void **values, void **linker);
    int (*add)(void *linker, int kind, void *data, size_t bytes, const char *name,
               unsigned option_count, int *options, void **values);
    int (*complete)(void *linker, void **cubin, size_t *bytes);
    int (*destroy)(void *linker);
} clc_cuda_link_calls;

#define CLC_CUDA_LINK_CALLS(X)                                                                     \
    X(create, cuLinkCreate_v2)                                                                     \
    X(add, cuLinkAddData_v2)                                                                       \
    X(complete, cuLinkComplete)                                                                    \
    X(destroy, cuLinkDestroy)

/* X(the vendor's name, its value), in the order of clc_attribute. */
#define CLC_CUDA_ATTRIBUTES(X)                                                                     \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                                \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                                                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                                                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                                                       \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)                                   \
    X(CU_DEVICE_ATTRIBUTE_WARP_SIZE, 10)                                                           \
    X(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                                                \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                                            \
    X(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                                            \
    X(CU_DEVICE_ATTRIBUTE_INTEGRATED, 18)                                                          \
    X(CU_DEVICE_ATTRIBUTE_CLOCK_RATE, 13)                                                          \
    X(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE, 36)                                                   \
    X(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, 37)                                             \
    X(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS, 89)                                           \
    X(CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH, 95)                                                  \
    X(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                                       \
    X(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, 9)                                                \
    X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, 12)                                             \
    X(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 82)                                    \
    X(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)                                      \
    X(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)                                \
    X(CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT, 40)                                                  \
    X(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT, 17)

enum {
    CLC_CUDA_MEMORY_TYPE = 2,
    CLC_CUDA_MEMORY_ORDINAL = 9,
    CLC_CUDA_HOST_MEMORY = 1,
    CLC_CUDA_DEVICE_MEMORY = 2,
    CLC_CUDA_MAX_DYNAMIC_SHARED = 8,
    CLC_CUDA_LINK_CUBIN = 0,
    CLC_CUDA_LINK_PTX = 1
};

#define CLC_NVRTC_CALLS(X)                                                                         \
    X(error_string, nvrtcGetErrorString)                                                           \
    X(create, nvrtcCreateProgram)                                                                  \
    X(destroy, nvrtcDestroyProgram)                                                                \
    X(add_name, nvrtcAddNameExpression)                                                            \
    X(compile, nvrtcCompileProgram)                                                                \
    X(lowered_name, nvrtcGetLoweredName)                                                           \
    X(log_size, nvrtcGetProgramLogSize)                                                            \
    X(log, nvrtcGetProgramLog)                                                                     \
    X(code_size, nvrtcGetPTXSize)                                                                  \
    X(code, nvrtcGetPTX)

typedef struct clc_nvrtc_calls {
    int (*version)(int *major, int *minor);
    int (*architecture_count)(int *count);
    int (*architectures)(int *architectures);
    int (*cubin_size)(void *program, size_t *bytes);
    int (*cubin)(void *program, char *cubin);
} clc_nvrtc_calls;

#define CLC_NVRTC_OWN_CALLS(X)                                                                     \
    X(version, nvrtcVersion)                                                                       \
    X(architecture_count, nvrtcGetNumSupportedArchs)                                               \
    X(architectures, nvrtcGetSupportedArchs)                                                       \
    X(cubin_size, nvrtcGetCUBINSize)                                                               \
    X(cubin, nvrtcGetCUBIN)

typedef struct clc_nvjitlink_calls {
    int (*version)(unsigned *major, unsigned *minor);
    int (*create)(void **linker, uint32_t option_count, const char **options);
    int (*add)(void *linker, int kind, const void *data, size_t bytes, const char *name);
    int (*complete)(void *linker);
    int (*log_size)(void *linker, size_t *bytes);
    int (*log)(void *linker, char *log);
    int (*cubin_size)(void *linker, size_t *bytes);
    int (*cubin)(void *linker, char *cubin);
    int (*destroy)(void **linker);
} clc_nvjitlink_calls;

#define CLC_NVJITLINK_CALLS(X)                                                                     \
    X(version, nvJitLinkVersion)                                                                   \
    X(create, nvJitLinkCreate)                                                                     \
    X(add, nvJitLinkAddData)                                                                       \
    X(complete, nvJitLinkComplete)                                                                 \
    X(log_size, nvJitLinkGetErrorLogSize)                                                          \
    X(log, nvJitLinkGetErrorLog)                                                                   \
    X(cubin_size, nvJitLinkGetLinkedCubinSize)                                                     \
    X(cubin, nvJitLinkGetLinkedCubin)                                                              \
    X(destroy, nvJitLinkDestroy)

enum { CLC_NVJITLINK_CUBIN = 1, CLC_NVJITLINK_PTX = 2 };

#endif
