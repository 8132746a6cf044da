// Holds our CUDA and NVRTC declarations against the real headers. Compiling it is the test.
#include "abi.hpp"
#include "cuda/symbols.h"

#include <cuda.h>
#include <cudaTypedefs.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string_view>

// cuda.h renames calls by macro. We bind the name as we spell it, so none of ours may be renamed,
// but for these, whose earlier versions every driver keeps.
#undef cuEventElapsedTime
extern "C" std::remove_pointer_t<PFN_cuEventElapsedTime_v2000> cuEventElapsedTime;
#undef cuGraphExecKernelNodeSetParams
extern "C" std::remove_pointer_t<PFN_cuGraphExecKernelNodeSetParams_v10010>
    cuGraphExecKernelNodeSetParams;
#undef cuStreamGetCaptureInfo_v2
extern "C" std::remove_pointer_t<PFN_cuStreamGetCaptureInfo_v11030> cuStreamGetCaptureInfo_v2;

#define EXPANDED(name) SPELLED(name)
#define SPELLED(name) #name
#define SHARED(field, name)                                                                        \
    static_assert(std::string_view(#name) == EXPANDED(name));                                      \
    CHECK_CALL(clc_stream_calls, field, name)
#define OWN(field, name)                                                                           \
    static_assert(std::string_view(#name) == EXPANDED(name));                                      \
    CHECK_CALL(clc_cuda_calls, field, name)
#define RTC(field, name) CHECK_CALL(clc_rtc_calls, field, name)
#define NVRTC(field, name) CHECK_CALL(clc_nvrtc_calls, field, name)
#define LINK(field, name) CHECK_CALL(clc_cuda_link_calls, field, name)
#define NVJITLINK(field, name) CHECK_CALL(clc_nvjitlink_calls, field, name)
CLC_CUDA_LINK_CALLS(LINK)
CLC_NVJITLINK_CALLS(NVJITLINK)
CLC_CUDA_STREAM_CALLS(SHARED)
CLC_CUDA_OPTIONAL_CALLS(SHARED)
CLC_CUDA_OWN_CALLS(OWN)
CLC_NVRTC_CALLS(RTC)
CLC_NVRTC_OWN_CALLS(NVRTC)

CLC_CUDA_ATTRIBUTES(CHECK_VALUE)
CHECK_VALUE(CUDA_ERROR_INVALID_VALUE, CLC_RESULT_INVALID_VALUE)
CHECK_VALUE(CUDA_ERROR_OUT_OF_MEMORY, CLC_RESULT_OUT_OF_MEMORY)
CHECK_VALUE(CUDA_ERROR_INVALID_CONTEXT, CLC_RESULT_INVALID_CONTEXT)
CHECK_VALUE(CUDA_ERROR_NOT_FOUND, CLC_RESULT_NOT_FOUND)
CHECK_VALUE(CUDA_ERROR_NOT_READY, CLC_RESULT_NOT_READY)
CHECK_VALUE(CUDA_ERROR_ILLEGAL_ADDRESS, CLC_RESULT_ILLEGAL_ADDRESS)
CHECK_VALUE(CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, CLC_RESULT_LAUNCH_OUT_OF_RESOURCES)
CHECK_VALUE(CUDA_ERROR_LAUNCH_TIMEOUT, CLC_RESULT_LAUNCH_TIMEOUT)
CHECK_VALUE(CUDA_ERROR_ASSERT, CLC_RESULT_ASSERT)
CHECK_VALUE(CUDA_ERROR_LAUNCH_FAILED, CLC_RESULT_LAUNCH_FAILED)
CHECK_VALUE(CU_STREAM_NON_BLOCKING, CLC_STREAM_NON_BLOCKING)
CHECK_VALUE(CU_EVENT_DISABLE_TIMING, CLC_EVENT_DISABLE_TIMING)
CHECK_VALUE(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, CLC_RESULT_ALREADY_REGISTERED)
CHECK_VALUE(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, CLC_RESULT_PEER_ALREADY_ENABLED)
CHECK_VALUE(CU_MEMHOSTREGISTER_PORTABLE, CLC_HOST_PORTABLE)
CHECK_VALUE(CU_MEMHOSTALLOC_DEVICEMAP, CLC_HOST_MAPPED)
CHECK_VALUE(CU_MEM_ATTACH_GLOBAL, CLC_MANAGED_GLOBAL)
CHECK_VALUE(CU_MEMHOSTALLOC_PORTABLE, CLC_HOST_PORTABLE)
CHECK_VALUE(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CLC_FUNCTION_MAX_THREADS)
CHECK_VALUE(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, CLC_FUNCTION_SHARED_BYTES)
CHECK_VALUE(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, CLC_CUDA_MAX_DYNAMIC_SHARED)
CHECK_VALUE(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CLC_CUDA_MEMORY_TYPE)
CHECK_VALUE(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CLC_CUDA_MEMORY_ORDINAL)
CHECK_VALUE(CU_STREAM_CAPTURE_MODE_RELAXED, CLC_CAPTURE_RELAXED)
CHECK_VALUE(CU_MEMORYTYPE_HOST, CLC_CUDA_HOST_MEMORY)
CHECK_VALUE(CU_MEMORYTYPE_DEVICE, CLC_CUDA_DEVICE_MEMORY)
CHECK_VALUE(CU_JIT_INPUT_CUBIN, CLC_CUDA_LINK_CUBIN)
CHECK_VALUE(CU_JIT_INPUT_PTX, CLC_CUDA_LINK_PTX)
CHECK_VALUE(CU_JIT_ERROR_LOG_BUFFER, CLC_CUDA_LINK_LOG)
CHECK_VALUE(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CLC_CUDA_LINK_LOG_BYTES)
CHECK_VALUE(NVJITLINK_INPUT_CUBIN, CLC_NVJITLINK_CUBIN)
CHECK_VALUE(NVJITLINK_INPUT_PTX, CLC_NVJITLINK_PTX)
CHECK_VALUE(NVRTC_ERROR_OUT_OF_MEMORY, CLC_RTC_OUT_OF_MEMORY)
CHECK_VALUE(sizeof(CUuuid), 16)

#define CHECK_FIELD(theirs, ours)                                                                  \
    CHECK_VALUE(offsetof(CUDA_MEMCPY2D, theirs), offsetof(clc_cuda_copy, ours))
CHECK_VALUE(sizeof(CUDA_MEMCPY2D), sizeof(clc_cuda_copy))
CHECK_FIELD(srcMemoryType, from.memory_type)
CHECK_FIELD(srcHost, from.host)
CHECK_FIELD(srcDevice, from.device)
CHECK_FIELD(srcPitch, from.pitch)
CHECK_FIELD(dstMemoryType, to.memory_type)
CHECK_FIELD(dstHost, to.host)
CHECK_FIELD(dstDevice, to.device)
CHECK_FIELD(dstPitch, to.pitch)
CHECK_FIELD(WidthInBytes, width)
CHECK_FIELD(Height, height)

CHECK_VALUE(sizeof(CUDA_KERNEL_NODE_PARAMS_v1), sizeof(clc_grid))
CHECK_PLACE(CUDA_KERNEL_NODE_PARAMS_v1, gridDimX, clc_grid, groups)
CHECK_PLACE(CUDA_KERNEL_NODE_PARAMS_v1, blockDimX, clc_grid, local)
CHECK_PLACE(CUDA_KERNEL_NODE_PARAMS_v1, sharedMemBytes, clc_grid, shared_bytes)
CHECK_PLACE(CUDA_KERNEL_NODE_PARAMS_v1, kernelParams, clc_grid, parameters)
