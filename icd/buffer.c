/* Making buffers and sub-buffers. The library's are always for reading and writing, since it
 * refuses uses of the others that OpenCL allows. */
#include "memory_object.h"

/* Across a bus, kernels would pay for that with each access. A CPU's memory is all of that kind. */
bool icd_is_shared(cl_mem buffer) {
    cl_context context = buffer->object.context;
    const clcuda_device_info *info = context->devices[0]->info;
    return (buffer->flags & CL_MEM_ALLOC_HOST_PTR) && context->device_count == 1 &&
           info->has_unified_memory && info->type != CLCUDA_DEVICE_CPU;
}

static clcuda_buffer *create_inner(cl_mem buffer, cl_uint slot) {
    clcuda_context *context = buffer->object.context->inner[slot];
    if (buffer->parent)
        return clcuda_buffer_create_view(buffer->parent->buffers[slot], buffer->offset,
                                         buffer->bytes);
    return icd_is_shared(buffer)
               ? clcuda_buffer_create_shared(context, buffer->bytes, CLCUDA_BUFFER_READ_WRITE)
               : clcuda_buffer_create(context, buffer->bytes, CLCUDA_BUFFER_READ_WRITE);
}

cl_int icd_allocate_buffer(cl_mem buffer, cl_uint slot) {
    return ICD_CALL_AS(buffer->object.context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                       buffer->buffers[slot] = create_inner(buffer, slot));
}

static clcuda_buffer *create_with_contents(cl_mem buffer, const void *host) {
    clcuda_context *context = buffer->object.context->inner[0];
    if (!icd_is_shared(buffer))
        return clcuda_buffer_create_from_host(context, buffer->bytes, CLCUDA_BUFFER_READ_WRITE,
                                              host);
    clcuda_buffer *shared = create_inner(buffer, 0);
    clcuda_queue *queue = clcuda_queue_create(context, CLCUDA_QUEUE_NO_TIMING);
    clcuda_buffer_write(shared, queue, 0, buffer->bytes, host);
    clcuda_queue_release(queue);
    return shared;
}

static cl_int check_size(cl_context context, size_t bytes) {
    cl_ulong most = 0;
    for (cl_uint slot = 0; slot < context->device_count; slot++)
        if (context->devices[slot]->info->max_allocation > most)
            most = context->devices[slot]->info->max_allocation;
    if (!bytes || bytes > most)
        return ICD_REFUSE(context, CL_INVALID_BUFFER_SIZE, "a buffer has 1 to %llu bytes, not %zu",
                          (unsigned long long)most, bytes);
    return CL_SUCCESS;
}

static cl_int create(cl_context context, const cl_mem_properties *properties, cl_mem_flags flags,
                     size_t bytes, void *host, cl_mem *result) {
    ICD_TRY(icd_memory_create(context, properties, CL_MEM_OBJECT_BUFFER, flags, host, result));
    ICD_TRY(check_size(context, bytes));
    cl_mem buffer = *result;
    buffer->bytes = bytes;
    if (!host) /* among several devices, it may never be used on the first */
        return context->device_count == 1 ? icd_allocate_buffer(buffer, 0) : CL_SUCCESS;
    return ICD_CALL(context, buffer->buffers[0] = create_with_contents(buffer, host));
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t bytes, void *host,
                                    cl_int *errcode_ret) {
    cl_mem buffer = NULL;
    const cl_int code = create(context, properties, flags, bytes, host, &buffer);
    return icd_hand_over(buffer, code, errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *errcode_ret) {
    return clCreateBufferWithProperties(context, NULL, flags, bytes, host, errcode_ret);
}

static cl_int check_alignment(cl_context context, size_t offset) {
    for (cl_uint slot = 0; slot < context->device_count; slot++)
        if (offset % context->devices[slot]->info->buffer_alignment == 0)
            return CL_SUCCESS;
    return ICD_REFUSE(context, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                      "the sub-buffer's offset %zu is not a multiple of %u bytes", offset,
                      context->devices[0]->info->buffer_alignment);
}

static cl_int create_part(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                          const cl_buffer_region *region, cl_mem *result) {
    ICD_TRY(icd_require(parent, ICD_MEMORY));
    if (!icd_is_buffer(parent) || parent->parent)
        return ICD_REFUSE(parent->object.context, CL_INVALID_MEM_OBJECT,
                          "a sub-buffer's parent must be a whole buffer, and this is %s",
                          icd_is_buffer(parent) ? "a sub-buffer" : "an image");
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return CL_INVALID_VALUE;
    if (!region->size)
        return CL_INVALID_BUFFER_SIZE;
    cl_context context = parent->object.context;
    ICD_TRY(icd_memory_create(context, NULL, CL_MEM_OBJECT_BUFFER,
                              flags & ~(cl_mem_flags)ICD_HOST_MEMORY, NULL, result));
    cl_mem part = *result;
    ICD_TRY(icd_adopt(parent, part, flags, region->origin));
    part->bytes = region->size;
    ICD_TRY(icd_require_bytes(parent, part->offset, part->bytes));
    ICD_TRY(check_alignment(context, part->offset));
    return context->device_count == 1 ? icd_allocate_buffer(part, 0) : CL_SUCCESS;
}

cl_mem clCreateSubBuffer(cl_mem parent, cl_mem_flags flags, cl_buffer_create_type type,
                         const void *region, cl_int *errcode_ret) {
    cl_mem part = NULL;
    const cl_int code = create_part(parent, flags, type, region, &part);
    return icd_hand_over(part, code, errcode_ret);
}
