/* Checks objects that other code made, before the back end takes them. */
#include "opencl/opencl.h"

#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers to structs */
#define ASK(call, handle, what, answer) CLC_CL(call, handle, what, sizeof(answer), &(answer), NULL)

static clcuda_status require_handle(const void *handle, const char *type) {
    return handle ? CLCUDA_OK : CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the %s is NULL", type);
}

/* A bad queue gives the code that a lost device does, so one of our own is asked too. */
static clcuda_status require_owner(clcuda_status asked, const cl_context *owner,
                                   const clc_cl_context *context, const char *type) {
    if (asked) {
        const clc_fault *fault = clc_pending_fault();
        cl_context own = NULL;
        CLC_TRY(ASK(GetCommandQueueInfo, context->chores, CL_QUEUE_CONTEXT, own));
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_INVALID_VALUE, fault->native_code,
                               "the handle is no %s: %s", type, fault->message);
    }
    if (*owner != context->context)
        return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT,
                        "the %s belongs to another cl_context than this call's (on %s); see "
                        "clcuda_context_wrap",
                        type, context->spec->info.selector);
    return CLCUDA_OK;
}

clcuda_status clc_cl_admit_context(const clc_cl_context *context, cl_context handle) {
    CLC_TRY(require_handle(handle, "cl_context"));
    cl_uint count = 0;
    CLC_TRY(ASK(GetContextInfo, handle, CL_CONTEXT_NUM_DEVICES, count));
    cl_device_id *devices = calloc(count + 1, sizeof(cl_device_id));
    if (!devices)
        return CLC_NO_MEMORY();
    const clcuda_status status = CLC_CL(GetContextInfo, handle, CL_CONTEXT_DEVICES,
                                        count * sizeof(cl_device_id), devices, NULL);
    bool has_device = false;
    for (cl_uint i = 0; i < count; i++)
        has_device |= devices[i] == context->device;
    free(devices);
    if (status || has_device)
        return status;
    return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT, "the cl_context is for another device than %s",
                    context->spec->info.selector);
}

clcuda_status clc_cl_admit_queue(const clc_cl_context *context, cl_command_queue handle,
                                 bool *timing) {
    static const char type[] = "cl_command_queue";
    cl_context owner = NULL;
    cl_device_id device = NULL;
    cl_command_queue_properties properties = 0;
    CLC_TRY(require_handle(handle, type));
    CLC_TRY(require_owner(ASK(GetCommandQueueInfo, handle, CL_QUEUE_CONTEXT, owner), &owner,
                          context, type));
    CLC_TRY(ASK(GetCommandQueueInfo, handle, CL_QUEUE_DEVICE, device));
    CLC_TRY(ASK(GetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES, properties));
    if (device != context->device)
        return CLC_FAIL(CLCUDA_ERROR_WRONG_CONTEXT, "the %s is for another device than %s", type,
                        context->spec->info.selector);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return CLC_FAIL(CLCUDA_ERROR_UNSUPPORTED,
                        "the %s runs commands out of order, and clcuda's queues are in order",
                        type);
    *timing = *timing && (properties & CL_QUEUE_PROFILING_ENABLE);
    return CLCUDA_OK;
}

clcuda_status clc_cl_admit_event(void *context, void *handle) {
    cl_context owner = NULL;
    cl_int state = CL_COMPLETE;
    cl_command_queue queue = NULL;
    CLC_TRY(require_owner(ASK(GetEventInfo, handle, CL_EVENT_CONTEXT, owner), &owner, context,
                          "cl_event"));
    CLC_TRY(ASK(GetEventInfo, handle, CL_EVENT_COMMAND_EXECUTION_STATUS, state));
    if (state != CL_QUEUED) /* its queue may be gone by now */
        return CLCUDA_OK;
    CLC_TRY(ASK(GetEventInfo, handle, CL_EVENT_COMMAND_QUEUE, queue));
    return clc_cl_start(&(clc_native_event){.queue = queue});
}

clcuda_status clc_cl_locate(void *context, const clc_foreign *foreign, size_t bytes,
                            clc_located *located) {
    cl_mem memory = foreign->handle;
    cl_context owner = NULL;
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    size_t size = 0;
    cl_mem parent = NULL;
    CLC_TRY(require_owner(ASK(GetMemObjectInfo, memory, CL_MEM_CONTEXT, owner), &owner, context,
                          "cl_mem"));
    CLC_TRY(ASK(GetMemObjectInfo, memory, CL_MEM_TYPE, type));
    CLC_TRY(ASK(GetMemObjectInfo, memory, CL_MEM_FLAGS, flags));
    CLC_TRY(ASK(GetMemObjectInfo, memory, CL_MEM_SIZE, size));
    if (type != CL_MEM_OBJECT_BUFFER)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "the cl_mem is an image, and no buffer");
    if (bytes > size)
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS, "the cl_mem has %zu bytes, and not %zu", size,
                        bytes);
    /* Sub-buffers do not nest, so views are made of the parent. */
    CLC_TRY(ASK(GetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT, parent));
    *located = (clc_located){(clc_memory)(parent ? parent : memory), 0,
                             (flags & CL_MEM_READ_ONLY ? CLCUDA_BUFFER_READ_ONLY : 0) |
                                 (flags & CL_MEM_WRITE_ONLY ? CLCUDA_BUFFER_WRITE_ONLY : 0)};
    return parent ? ASK(GetMemObjectInfo, memory, CL_MEM_OFFSET, located->offset) : CLCUDA_OK;
}
