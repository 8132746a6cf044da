// Holds our HIP, hiprtc and comgr declarations against the real headers of one ROCm version.
// Compiling it is the test.
#include "abi.hpp"
#include "hip/symbols.h"
#include "hip/texture_symbols.h"
#include "textures.hpp"

#define __HIP_PLATFORM_AMD__          // NOLINT(bugprone-reserved-identifier)
#define __HIP_DISABLE_CPP_FUNCTIONS__ // NOLINT(bugprone-reserved-identifier)
#include <hip/hip_runtime_api.h>

#if HIP_VERSION_MAJOR < 6 // ROCm 5.2 lacks it
std::remove_pointer_t<decltype(clc_stream_calls::launch_together)> hipModuleLaunchCooperativeKernel;
#endif

#define SHARED(field, name) CHECK_CALL(clc_stream_calls, field, name)
#define OWN(field, name) CHECK_CALL(clc_hip_calls, field, name)
CLC_HIP_STREAM_CALLS(SHARED)
CLC_HIP_OPTIONAL_CALLS(SHARED)
CLC_HIP_OWN_CALLS(OWN)
CHECK_CALL(clc_hip_advice_calls, advise, hipMemAdvise)
CHECK_VALUE(hipMemAdviseSetCoarseGrain, CLC_HIP_SET_COARSE_GRAIN)
static_assert(hipHostMallocNonCoherent == CLC_HIP_HOST_NON_COHERENT);
CHECK_CALL(clc_hip_error_calls, take_last, hipGetLastError)

#if HIP_VERSION_MAJOR < 6
CHECK_CALL(clc_hip_property_calls, layout_5, hipGetDeviceProperties)
CHECK_VALUE(offsetof(hipDeviceProp_t, gcnArchName), CLC_HIP_ARCHITECTURE_AT_5)
#else
CHECK_CALL(clc_hip_property_calls, layout_6, hipGetDevicePropertiesR0600)
CHECK_VALUE(offsetof(hipDeviceProp_tR0600, gcnArchName), CLC_HIP_ARCHITECTURE_AT_6)
#endif
CHECK_VALUE(sizeof(hipDeviceProp_t::gcnArchName), CLC_HIP_ARCHITECTURE_BYTES)
static_assert(sizeof(hipDeviceProp_t) <= CLC_HIP_PROPERTIES_ROOM);

CLC_HIP_ATTRIBUTES(CHECK_VALUE)
CHECK_VALUE(hipErrorInvalidValue, CLC_RESULT_INVALID_VALUE)
CHECK_VALUE(hipErrorOutOfMemory, CLC_RESULT_OUT_OF_MEMORY)
CHECK_VALUE(hipErrorNoDevice, CLC_RESULT_NO_DEVICE)
CHECK_VALUE(hipErrorInvalidDevice, CLC_HIP_INVALID_DEVICE)
CHECK_VALUE(hipErrorNotFound, CLC_RESULT_NOT_FOUND)
CHECK_VALUE(hipErrorNotReady, CLC_RESULT_NOT_READY)
CHECK_VALUE(hipErrorIllegalAddress, CLC_RESULT_ILLEGAL_ADDRESS)
CHECK_VALUE(hipErrorLaunchOutOfResources, CLC_RESULT_LAUNCH_OUT_OF_RESOURCES)
CHECK_VALUE(hipErrorLaunchTimeOut, CLC_RESULT_LAUNCH_TIMEOUT)
CHECK_VALUE(hipErrorAssert, CLC_RESULT_ASSERT)
CHECK_VALUE(hipErrorLaunchFailure, CLC_RESULT_LAUNCH_FAILED)
CHECK_VALUE(hipErrorCooperativeLaunchTooLarge, CLC_RESULT_TOO_MANY_TO_COOPERATE)
CHECK_VALUE(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, CLC_FUNCTION_PRIVATE_BYTES)
CHECK_VALUE(HIP_FUNC_ATTRIBUTE_NUM_REGS, CLC_FUNCTION_REGISTERS)
CHECK_VALUE(hipJitOptionErrorLogBuffer, CLC_JIT_LOG)
CHECK_VALUE(hipJitOptionErrorLogBufferSizeBytes, CLC_JIT_LOG_BYTES)
CHECK_VALUE(hipStreamNonBlocking, CLC_STREAM_NON_BLOCKING)
CHECK_VALUE(hipEventDisableTiming, CLC_EVENT_DISABLE_TIMING)
CHECK_VALUE(hipStreamCaptureModeRelaxed, CLC_CAPTURE_RELAXED)
CHECK_VALUE(hipErrorHostMemoryAlreadyRegistered, CLC_RESULT_ALREADY_REGISTERED)
CHECK_VALUE(hipErrorPeerAccessAlreadyEnabled, CLC_RESULT_PEER_ALREADY_ENABLED)
CHECK_VALUE(hipHostRegisterPortable, CLC_HOST_PORTABLE)
CHECK_VALUE(hipHostMallocMapped, CLC_HOST_MAPPED)
CHECK_VALUE(hipMemAttachGlobal, CLC_MANAGED_GLOBAL)
CHECK_VALUE(hipHostMallocPortable, CLC_HOST_PORTABLE)
CHECK_VALUE(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CLC_FUNCTION_MAX_THREADS)
CHECK_VALUE(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, CLC_FUNCTION_SHARED_BYTES)
CHECK_VALUE(hipMemcpyHostToDevice, CLC_HIP_HOST_TO_DEVICE)
CHECK_VALUE(hipMemcpyDeviceToHost, CLC_HIP_DEVICE_TO_HOST)
CHECK_VALUE(hipMemcpyDeviceToDevice, CLC_HIP_DEVICE_TO_DEVICE)
CHECK_VALUE(sizeof(hipUUID), 16)

CHECK_VALUE(sizeof(hipKernelNodeParams), sizeof(clc_hip_kernel_node))
CHECK_PLACE(hipKernelNodeParams, blockDim, clc_hip_kernel_node, local)
CHECK_PLACE(hipKernelNodeParams, func, clc_hip_kernel_node, function)
CHECK_PLACE(hipKernelNodeParams, gridDim, clc_hip_kernel_node, groups)
CHECK_PLACE(hipKernelNodeParams, kernelParams, clc_hip_kernel_node, parameters)
CHECK_PLACE(hipKernelNodeParams, sharedMemBytes, clc_hip_kernel_node, shared_bytes)

#if HIP_VERSION_MAJOR >= 6
CLC_HIP_TEXTURE_CALLS(TEXTURE)
CHECK_TEXTURE_STRUCTS(HIP_ARRAY3D_DESCRIPTOR, HIP_RESOURCE_DESC, HIP_TEXTURE_DESC)
CHECK_TEXTURE_VALUES(HIP)
CHECK_PLACE(hipResourceDesc, res.array.array, clc_array_resource, array)
static_assert(sizeof(hipResourceDesc) <= sizeof(clc_array_resource));
CHECK_VALUE(hipResourceTypeArray, CLC_RESOURCE_ARRAY)
CHECK_VALUE(hipArrayLayered, CLC_ARRAY_LAYERED)
CHECK_VALUE(hipArraySurfaceLoadStore, CLC_ARRAY_WITH_SURFACE)
CHECK_VALUE(hipErrorNotSupported, CLC_RESULT_NOT_SUPPORTED)
CHECK_VALUE(hipDeviceAttributeImageSupport, CLC_HIP_IMAGE_SUPPORT)
#define CHECK_VOLUME(theirs, ours) CHECK_PLACE(hipMemcpy3DParms, theirs, clc_hip_volume_copy, ours)
CHECK_VALUE(sizeof(hipMemcpy3DParms), sizeof(clc_hip_volume_copy))
CHECK_VOLUME(srcPos, from.origin)
CHECK_VOLUME(srcPtr.ptr, from.address)
CHECK_VOLUME(srcPtr.pitch, from.pitch)
CHECK_VOLUME(srcPtr.ysize, from.height)
CHECK_VOLUME(dstArray, to.array)
CHECK_VOLUME(dstPtr.ysize, to.height)
CHECK_VOLUME(extent, size)
CHECK_VOLUME(kind, direction)
#endif
CHECK_IMPORTS(hipExternalMemoryHandleDesc, hipExternalMemoryBufferDesc,
              hipExternalSemaphoreHandleDesc, hipExternalSemaphoreWaitParams,
              hipExternalSemaphoreSignalParams)
CHECK_VALUE(hipExternalMemoryHandleTypeOpaqueFd, CLC_EXTERNAL_FD)
CHECK_VALUE(hipExternalMemoryHandleTypeOpaqueWin32, CLC_EXTERNAL_FD + 1)
CHECK_VALUE(hipExternalSemaphoreHandleTypeOpaqueFd, CLC_EXTERNAL_FD)
CHECK_VALUE(hipExternalSemaphoreHandleTypeOpaqueWin32, CLC_EXTERNAL_FD + 1)

#ifndef WITHOUT_HIPRTC
#include <amd_comgr.h>
#include <hip/hiprtc.h>
#define RTC(field, name) CHECK_CALL(clc_rtc_calls, field, name)
#define COMGR(field, name) CHECK_CALL(clc_comgr_calls, field, name)
CLC_HIPRTC_CALLS(RTC)
CLC_COMGR_CALLS(COMGR)
CHECK_VALUE(HIPRTC_ERROR_OUT_OF_MEMORY, CLC_RTC_OUT_OF_MEMORY)
#define LINK(field, name) CHECK_CALL(clc_comgr_link_calls, field, name)
CLC_COMGR_LINK_CALLS(LINK)
CHECK_VALUE(AMD_COMGR_STATUS_ERROR_OUT_OF_RESOURCES, CLC_COMGR_OUT_OF_MEMORY)
CHECK_VALUE(AMD_COMGR_DATA_KIND_LOG, CLC_COMGR_LOG)
CHECK_VALUE(AMD_COMGR_DATA_KIND_BC, CLC_COMGR_BITCODE)
CHECK_VALUE(AMD_COMGR_DATA_KIND_RELOCATABLE, CLC_COMGR_RELOCATABLE)
CHECK_VALUE(AMD_COMGR_DATA_KIND_EXECUTABLE, CLC_COMGR_EXECUTABLE)
CHECK_VALUE(AMD_COMGR_ACTION_LINK_BC_TO_BC, CLC_COMGR_2_JOIN)
CHECK_VALUE(AMD_COMGR_ACTION_CODEGEN_BC_TO_RELOCATABLE, CLC_COMGR_2_GENERATE)
CHECK_VALUE(AMD_COMGR_ACTION_LINK_RELOCATABLE_TO_EXECUTABLE, CLC_COMGR_2_FINISH)
#if HIP_VERSION_MAJOR >= 6
CHECK_CALL(clc_rtc_calls, code_size, hiprtcGetBitcodeSize)
CHECK_CALL(clc_rtc_calls, code, hiprtcGetBitcode)
#endif
#endif
