/* HIP's NVIDIA platform: HIP's headers over CUDA's libraries. Every HIP function there is static
 * and inline, so this build links CUDA and binds the tables at compile time. */
#include "cuda/nvidia.h"
#include "hip/hip.h"

#define __HIP_PLATFORM_NVIDIA__ /* NOLINT(bugprone-reserved-identifier): HIP's own switch */
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <string.h>

/* HIP's headers hide their graph calls from every compiler but nvcc. */
#ifndef __CUDACC__
static hipError_t hipStreamBeginCapture(hipStream_t stream, enum cudaStreamCaptureMode mode) {
    return hipCUDAErrorTohipError(cudaStreamBeginCapture(stream, mode));
}

static hipError_t hipStreamEndCapture(hipStream_t stream, cudaGraph_t *graph) {
    return hipCUDAErrorTohipError(cudaStreamEndCapture(stream, graph));
}

static hipError_t hipGraphDestroy(cudaGraph_t graph) {
    return hipCUDAErrorTohipError(cudaGraphDestroy(graph));
}

static hipError_t hipGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                               unsigned long long flags) {
    return hipCUDAErrorTohipError(cudaGraphInstantiateWithFlags(executable, graph, flags));
}

static hipError_t hipGraphLaunch(cudaGraphExec_t executable, hipStream_t stream) {
    return hipCUDAErrorTohipError(cudaGraphLaunch(executable, stream));
}

static hipError_t hipGraphExecDestroy(cudaGraphExec_t executable) {
    return hipCUDAErrorTohipError(cudaGraphExecDestroy(executable));
}

static hipError_t hipStreamGetCaptureInfo_v2(hipStream_t stream,
                                             enum cudaStreamCaptureStatus *state,
                                             unsigned long long *id, cudaGraph_t *graph,
                                             const cudaGraphNode_t **last, size_t *count) {
    return hipCUDAErrorTohipError(
        cudaStreamGetCaptureInfo_v2(stream, state, id, graph, last, count));
}

/* The runtime's call takes no function from a module, so the driver is asked. */
static hipError_t hipGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                  const clc_grid *grid) {
    CUDA_KERNEL_NODE_PARAMS launch = {0};
    memcpy(&launch, grid, sizeof *grid); /* later versions only append */
    return hipCUResultTohipError(cuGraphExecKernelNodeSetParams(executable, node, &launch));
}
#endif

/* HIP's headers have this only in later versions. */
#define hipModuleLaunchCooperativeKernel launch_together
static hipError_t launch_together(CUfunction function, unsigned grid_x, unsigned grid_y,
                                  unsigned grid_z, unsigned block_x, unsigned block_y,
                                  unsigned block_z, unsigned shared_bytes, CUstream stream,
                                  void **parameters) {
    const CUresult code =
        cuLaunchCooperativeKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                  shared_bytes, stream, parameters);
    return code == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE ? hipErrorCooperativeLaunchTooLarge
                                                           : hipCUResultTohipError(code);
}

/* Likewise these. Their common failures have the same codes in both. */
#define hipImportExternalMemory cuImportExternalMemory
#define hipExternalMemoryGetMappedBuffer cuExternalMemoryGetMappedBuffer
#define hipDestroyExternalMemory cuDestroyExternalMemory
#define hipImportExternalSemaphore cuImportExternalSemaphore
#define hipWaitExternalSemaphoresAsync cuWaitExternalSemaphoresAsync
#define hipSignalExternalSemaphoresAsync cuSignalExternalSemaphoresAsync
#define hipDestroyExternalSemaphore cuDestroyExternalSemaphore

#define BIND(table, field, name) (table).field = (__typeof__((table).field))(void (*)(void))(name);

/* hipInit makes no context here, and hipSetDevice would change the thread's current one for good.
 */
static int open_primary(clc_stream_context *context) {
    return (int)hipDevicePrimaryCtxRetain((hipCtx_t *)&context->handle, context->device);
}

static void close_primary(clc_stream_context *context) {
    hipDevicePrimaryCtxRelease(context->device);
}

static int enter(const clc_stream_context *context, clc_activation *activation) {
    hipCtx_t current = NULL;
    const hipError_t code = hipCtxGetCurrent(&current);
    activation->switched = current != context->handle;
    return (int)(code || !activation->switched ? code : hipCtxPushCurrent(context->handle));
}

static void leave(const clc_activation *activation) {
    hipCtx_t popped = NULL;
    if (activation->switched)
        hipCtxPopCurrent(&popped);
}

/* HIP's headers refuse both halves of the opt-in to more shared memory, so CUDA is asked. */
static int allow_shared(void *function, int bytes) {
    return (int)hipCUResultTohipError(
        cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, bytes));
}

static clcuda_status describe(clc_arena *arena, int ordinal, int device, clc_device_spec *spec) {
    int shared = 0;
    if (!cuDeviceGetAttribute(&shared, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN,
                              device))
        spec->info.local_memory = (uint64_t)shared;
    int registers = 0; /* HIP's headers do not pass this question on */
    if (!cuDeviceGetAttribute(&registers, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR,
                              device))
        spec->info.registers_per_unit = (uint32_t)registers;
    return clc_nvidia_describe(arena, ordinal, device, spec);
}

/* HIP has no codes for CUDA's finer faults, such as a misaligned address, and calls them unknown.
 */
static clcuda_status fail(int code, const char *action) {
    const clcuda_status status = clc_hip_fail(code, action);
    return code == hipErrorUnknown ? CLCUDA_ERROR_DEVICE_LOST : status;
}

clcuda_status clc_hip_platform_start(clc_arena *arena, clc_stream_driver *driver,
                                     clc_hip_calls *calls, const char **version) {
#define SHARED(field, name) BIND(driver->calls, field, name)
#define OWN(field, name) BIND(*calls, field, name)
    CLC_HIP_STREAM_CALLS(SHARED)
    CLC_HIP_OPTIONAL_CALLS(SHARED)
    CLC_HIP_OWN_CALLS(OWN)
    /* HIP's headers lack half of these here. The codes that matter are the same. */
#define TEXTURE(field, name) BIND(clc_nvidia_texture_units.calls, field, name)
    CLC_CUDA_TEXTURE_CALLS(TEXTURE)
    driver->textures = &clc_nvidia_texture_units;
    driver->describe = describe;
    driver->fail = fail;
    driver->open = open_primary;
    driver->close = close_primary;
    driver->enter = enter;
    driver->leave = leave;
    driver->allow_shared = allow_shared;
    clc_watch_for_fork();
    int number = 0;
    hipError_t code = hipInit(0);
    if (!code)
        code = hipDriverGetVersion(&number);
    if (code)
        return clc_hip_fail((int)code, "starting the runtime");
    driver->launches_anywhere = number >= 13000; /* as in cuda/driver.c: it is the same call */
    *version = clc_arena_format(arena, "%d.%d on CUDA %d.%d", HIP_VERSION_MAJOR, HIP_VERSION_MINOR,
                                number / 1000, number % 1000 / 10);
    return CLCUDA_OK;
}

clcuda_status clc_hip_platform_target(clc_arena *arena, const char *name, clc_device_spec *spec) {
    return clc_nvidia_describe_target(arena, CLC_HIP_MACRO, name, spec);
}

void clc_hip_platform_identify(clc_text *identity) {
    clc_nvrtc_identify(identity);
}

static clc_nvrtc_facts facts;

static clcuda_status configure(clc_arena *arena, const clc_unit *unit, clc_rtc_request *request) {
    /* hiprtcGetCode gives PTX. */
    return clc_nvrtc_configure(&facts, false, arena, unit, request);
}

/* HIP's headers have no linker here, so CUDA is asked. */
static clcuda_status link_objects(clc_link_job *job) {
    if (!job->request->context)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "on HIP's NVIDIA platform, linking C++ units for '%s' needs the GPU",
                        job->request->device->info.name);
    clc_cuda_link_calls linker;
#define LINK(field, name) BIND(linker, field, name)
    CLC_CUDA_LINK_CALLS(LINK)
    CLC_TRY(clc_nvidia_check_linkage(job));
    return clc_nvidia_driver_link(&linker, job);
}

clcuda_status clc_hip_platform_compiler(const clc_compiler **compiler) {
    static clc_mutex lock = CLC_MUTEX_INIT; /* guards the two below, and `facts` */
    static clc_arena arena;
    static clc_compiler hiprtc;
    clcuda_status status = CLCUDA_OK;
    clc_lock(&lock);
    if (!hiprtc.configure) {
        clc_nvrtc_calls nvrtc;
#define RTC(field, name) BIND(hiprtc.calls, field, name)
#define NVRTC(field, name) BIND(nvrtc, field, name)
        CLC_HIPRTC_CALLS(RTC)
        CLC_NVRTC_OWN_CALLS(NVRTC)
        status = clc_nvrtc_learn(&arena, &nvrtc, NULL, &facts);
        hiprtc.link = link_objects;
        hiprtc.configure = status ? NULL : configure;
    }
    clc_unlock(&lock);
    *compiler = &hiprtc;
    return status;
}
