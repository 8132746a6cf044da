/* Buffers that the host reaches: page-locked memory, and mappings. */
#include "opencl/opencl.h"

cl_mem_flags clc_cl_access(unsigned flags) {
    return flags & CLCUDA_BUFFER_READ_ONLY    ? CL_MEM_READ_ONLY
           : flags & CLCUDA_BUFFER_WRITE_ONLY ? CL_MEM_WRITE_ONLY
                                              : CL_MEM_READ_WRITE;
}

clcuda_status clc_cl_buffer_create(const clc_cl_context *context, cl_mem_flags flags, size_t bytes,
                                   void *host, cl_mem *buffer) {
    cl_int code = CL_SUCCESS;
    *buffer = clc_cl.CreateBuffer(context->context, flags, bytes, host, &code);
    const clcuda_status status = clc_cl_check(code, "clCreateBuffer");
    return code == CL_OUT_OF_RESOURCES ? CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY : status;
}

clcuda_status clc_cl_map(void *native, clc_memory memory, size_t offset, size_t bytes,
                         unsigned access, void **data) {
    const clc_cl_context *context = native;
    const cl_map_flags flags = (access & CLCUDA_MAP_READ ? CL_MAP_READ : 0) |
                               (access & CLCUDA_MAP_WRITE ? CL_MAP_WRITE : 0);
    cl_int code = CL_SUCCESS;
    *data = clc_cl.EnqueueMapBuffer(context->chores, clc_cl_mem(memory), CL_TRUE, flags, offset,
                                    bytes, 0, NULL, NULL, &code);
    return clc_cl_check(code, "clEnqueueMapBuffer");
}

/* It waits by the event, since not every driver's clFinish waits for what another has flushed. */
clcuda_status clc_cl_unmap(void *native, clc_memory memory, void *data) {
    const clc_cl_context *context = native;
    cl_event done = NULL;
    CLC_TRY(
        CLC_CL(EnqueueUnmapMemObject, context->chores, clc_cl_mem(memory), data, 0, NULL, &done));
    clcuda_status status = CLC_CL(Flush, context->chores);
    if (!status)
        status = CLC_CL(WaitForEvents, 1, &done);
    if (status)
        clc_cl.Finish(context->chores);
    clc_cl.ReleaseEvent(done);
    return status;
}

/* A buffer on the host that stays mapped is how OpenCL gives page-locked memory. */
static clcuda_status open_mapped(clc_cl_context *context, void *host, size_t bytes, unsigned access,
                                 void **pinned, void **data) {
    const cl_mem_flags place = host ? CL_MEM_USE_HOST_PTR : CL_MEM_ALLOC_HOST_PTR;
    cl_mem buffer = NULL;
    CLC_TRY(clc_cl_buffer_create(context, CL_MEM_READ_WRITE | place, bytes, host, &buffer));
    const clcuda_status status = clc_cl_map(context, (clc_memory)buffer, 0, bytes, access, data);
    if (status)
        clc_cl.ReleaseMemObject(buffer);
    else
        *pinned = buffer;
    return status;
}

clcuda_status clc_cl_pinned_create(void *native, size_t bytes, void **pinned, void **data) {
    return open_mapped(native, NULL, bytes, CLCUDA_MAP_READ | CLCUDA_MAP_WRITE, pinned, data);
}

void clc_cl_pinned_destroy(void *native, void *pinned, void *data) {
    const clc_cl_context *context = native;
    clc_cl.EnqueueUnmapMemObject(context->chores, pinned, data, 0, NULL, NULL);
    clc_cl.Flush(context->chores);
    clc_cl.ReleaseMemObject(pinned);
}

/* Mapped only for reading, so that unmapping has nothing to copy. */
clcuda_status clc_cl_pin(void *native, void *host, size_t bytes, void **pinned) {
    return open_mapped(native, host, bytes, CLCUDA_MAP_READ, pinned, &(void *){NULL});
}

void clc_cl_unpin(void *native, void *pinned, void *host) {
    (void)clc_cl_unmap(native, (clc_memory)pinned, host);
    clc_cl.ReleaseMemObject(pinned);
}
