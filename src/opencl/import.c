/* Vulkan's memory and semaphores, by cl_khr_external_memory and cl_khr_external_semaphore. */
#include "opencl/opencl.h"
#include "os/handle.h"

/* Older headers lack these. Each handle for Windows has the next number. */
enum { MEMORY_FD = 0x2060, SEMAPHORE_FD = 0x2055, SEMAPHORE_TYPE = 0x203d, BINARY = 1 };

/* The extensions' functions, which the loader does not export. */
typedef union {
    void *address;
    void *(CL_API_CALL *create_semaphore)(cl_context context, const cl_ulong *properties,
                                          cl_int *code);
    cl_int(CL_API_CALL *release_semaphore)(void *semaphore);
    cl_int(CL_API_CALL *use_semaphores)(cl_command_queue queue, cl_uint count,
                                        void *const *semaphores, const cl_ulong *values,
                                        cl_uint wait_count, const cl_event *waits, cl_event *event);
    cl_int(CL_API_CALL *pass_memory)(cl_command_queue queue, cl_uint count, const cl_mem *memory,
                                     cl_uint wait_count, const cl_event *waits, cl_event *event);
} extension_call;

static clcuda_status find_call(const clc_cl_context *context, const char *name,
                               extension_call *call) {
    call->address =
        clc_cl_optional.GetExtensionFunctionAddressForPlatform(context->spec->platform, name);
    return call->address ? CLCUDA_OK
                         : CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED, "the driver lacks %s", name);
}

void clc_cl_offer_imports(clcuda_device_info *info) {
    if (!clc_cl_optional.GetExtensionFunctionAddressForPlatform || info->version_major < 3)
        return;
    clc_offer_feature(info, CLCUDA_FEATURE_VULKAN_MEMORY,
                      clc_cl_optional.CreateBufferWithProperties &&
                          clc_has_word(info->extensions, CLC_HANDLES_ARE_FILES
                                                             ? "cl_khr_external_memory_opaque_fd"
                                                             : "cl_khr_external_memory_win32"));
    clc_offer_feature(info, CLCUDA_FEATURE_VULKAN_SEMAPHORES,
                      clc_has_word(info->extensions, CLC_HANDLES_ARE_FILES
                                                         ? "cl_khr_external_semaphore_opaque_fd"
                                                         : "cl_khr_external_semaphore_win32"));
}

static clcuda_status open_memory(const clc_cl_context *context, clc_import *import) {
    const cl_ulong properties[] = {MEMORY_FD + !CLC_HANDLES_ARE_FILES, (cl_ulong)import->handle, 0};
    cl_int code = CL_SUCCESS;
    import->memory = (clc_memory)clc_cl_optional.CreateBufferWithProperties(
        context->context, properties, CL_MEM_READ_WRITE, import->bytes, NULL, &code);
    return clc_cl_check(code, "clCreateBufferWithProperties");
}

static clcuda_status open_semaphore(const clc_cl_context *context, clc_import *import) {
    static const char name[] = "clCreateSemaphoreWithPropertiesKHR";
    const cl_ulong properties[] = {SEMAPHORE_TYPE, BINARY, SEMAPHORE_FD + !CLC_HANDLES_ARE_FILES,
                                   (cl_ulong)import->handle, 0};
    extension_call call;
    CLC_TRY(find_call(context, name, &call));
    cl_int code = CL_SUCCESS;
    import->native = call.create_semaphore(context->context, properties, &code);
    return clc_cl_check(code, name);
}

clcuda_status clc_cl_import_open(void *context, clc_import *import) {
    CLC_TRY(import->kind == CLC_IMPORT_MEMORY ? open_memory(context, import)
                                              : open_semaphore(context, import));
    import->has_taken_handle = true;
    return CLCUDA_OK;
}

void clc_cl_import_close(void *context, const clc_import *import) {
    extension_call call;
    if (import->kind == CLC_IMPORT_MEMORY)
        clc_cl.ReleaseMemObject(clc_cl_mem(import->memory));
    else if (!find_call(context, "clReleaseSemaphoreKHR", &call))
        call.release_semaphore(import->native);
}

clcuda_status clc_cl_hand_over(const clc_cl_queue *queue, const clc_handover *handover,
                               cl_event *event) {
    static const char *const names[2][2] = {
        {"clEnqueueWaitSemaphoresKHR", "clEnqueueSignalSemaphoresKHR"},
        {"clEnqueueAcquireExternalMemObjectsKHR", "clEnqueueReleaseExternalMemObjectsKHR"}};
    const clc_import *import = handover->import;
    const bool is_memory = import->kind == CLC_IMPORT_MEMORY;
    const char *name = names[is_memory][handover->gives];
    cl_mem memory = clc_cl_mem(import->memory);
    extension_call call;
    CLC_TRY(find_call(queue->context, name, &call));
    return clc_cl_check(
        is_memory ? call.pass_memory(queue->queue, 1, &memory, 0, NULL, event)
                  : call.use_semaphores(queue->queue, 1, &import->native, NULL, 0, NULL, event),
        name);
}
