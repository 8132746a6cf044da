/* What buffers and images have in common. */
#include "memory_object.h"

static void dispose(void *handle) {
    cl_mem memory = handle;
    icd_discard_mappings(memory);
    for (cl_uint slot = 0; slot < memory->object.context->device_count; slot++) {
        clcuda_buffer_release(memory->buffers[slot]);
        clcuda_image_release(memory->images[slot]);
    }
    icd_discard_segments(memory);
    icd_drop(memory->parent);
}

static bool has_several(cl_mem_flags flags) {
    return flags & (flags - 1);
}

cl_int icd_check_memory_flags(cl_context context, cl_mem_flags flags) {
    const cl_mem_flags known = ICD_KERNEL_ACCESS | ICD_HOST_ACCESS | ICD_HOST_MEMORY;
    if ((flags & ~known) || has_several(flags & ICD_KERNEL_ACCESS) ||
        has_several(flags & ICD_HOST_ACCESS) ||
        ((flags & CL_MEM_USE_HOST_PTR) && has_several(flags & ICD_HOST_MEMORY)))
        return ICD_REFUSE(context, CL_INVALID_VALUE,
                          "the memory flags 0x%llx are unknown, or exclude each other",
                          (unsigned long long)flags);
    return CL_SUCCESS;
}

cl_int icd_memory_create(cl_context context, const cl_mem_properties *properties,
                         cl_mem_object_type type, cl_mem_flags flags, void *host, cl_mem *result) {
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    if (properties && *properties)
        return CL_INVALID_PROPERTY;
    ICD_TRY(icd_check_memory_flags(context, flags));
    if (!host != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return ICD_REFUSE(context, CL_INVALID_HOST_PTR,
                          "a host pointer goes with CL_MEM_USE_HOST_PTR or _COPY_HOST_PTR");
    cl_mem memory = *result = icd_create(ICD_MEMORY, sizeof *memory, context, dispose);
    if (!memory)
        return CL_OUT_OF_HOST_MEMORY;
    memory->type = type;
    memory->flags = flags;
    memory->host = flags & CL_MEM_USE_HOST_PTR ? host : NULL;
    memory->starts_with_contents = host;
    return icd_keep_properties(memory, properties, 0, sizeof *properties);
}

cl_int icd_adopt(cl_mem parent, cl_mem child, cl_mem_flags flags, size_t offset) {
    const cl_mem_flags kernels = flags & ICD_KERNEL_ACCESS;
    const cl_mem_flags hosts = flags & ICD_HOST_ACCESS;
    const cl_mem_flags kernel_limit = parent->flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    const cl_mem_flags host_limit = parent->flags & ICD_HOST_ACCESS;
    if ((flags & ICD_HOST_MEMORY) || (kernels && kernel_limit && kernels != kernel_limit) ||
        (hosts && host_limit && hosts != host_limit && hosts != CL_MEM_HOST_NO_ACCESS))
        return ICD_REFUSE(parent->object.context, CL_INVALID_VALUE,
                          "the flags of memory on a buffer can only narrow the access to it");
    child->flags = flags | (parent->flags & (ICD_HOST_MEMORY | (kernels ? 0 : ICD_KERNEL_ACCESS) |
                                             (hosts ? 0 : ICD_HOST_ACCESS)));
    child->parent = icd_hold(parent);
    child->offset = offset;
    child->host = parent->host && offset < parent->bytes ? parent->host + offset : NULL;
    return CL_SUCCESS;
}

cl_int icd_require_memory(cl_command_queue queue, cl_mem memory) {
    ICD_TRY(icd_require(queue, ICD_QUEUE));
    return icd_require_in(queue->object.context, memory, ICD_MEMORY);
}

cl_int icd_require_buffer(cl_command_queue queue, cl_mem memory) {
    ICD_TRY(icd_require_memory(queue, memory));
    return icd_is_buffer(memory) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int icd_require_image(cl_command_queue queue, cl_mem memory) {
    ICD_TRY(icd_require_memory(queue, memory));
    return icd_is_buffer(memory) ? CL_INVALID_MEM_OBJECT : CL_SUCCESS;
}

cl_int icd_require_host_access(cl_mem memory, bool reads, bool writes) {
    const cl_mem_flags bans = CL_MEM_HOST_NO_ACCESS | (reads ? CL_MEM_HOST_WRITE_ONLY : 0) |
                              (writes ? CL_MEM_HOST_READ_ONLY : 0);
    if (memory->flags & bans)
        return ICD_REFUSE(memory->object.context, CL_INVALID_OPERATION,
                          "the memory's CL_MEM_HOST_ flag forbids this access by the host");
    return CL_SUCCESS;
}

cl_int icd_require_bytes(cl_mem buffer, size_t offset, size_t bytes) {
    if (offset > buffer->bytes || bytes > buffer->bytes - offset)
        return ICD_REFUSE(buffer->object.context, CL_INVALID_VALUE,
                          "%zu bytes at offset %zu go past the end of a buffer of %zu bytes", bytes,
                          offset, buffer->bytes);
    return CL_SUCCESS;
}

cl_int icd_outlast(icd_command *command, cl_mem memory) {
    for (cl_mem level = memory; level && !command->blocks; level = level->parent)
        if (level->object.destructors || (level->host && command->is_with_host))
            return icd_keep(command, memory);
    return CL_SUCCESS;
}

cl_int clRetainMemObject(cl_mem memory) {
    return icd_retain(memory, ICD_MEMORY);
}

cl_int clReleaseMemObject(cl_mem memory) {
    return icd_release(memory, ICD_MEMORY);
}

cl_int clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t capacity, void *value,
                          size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(memory, ICD_MEMORY));
    switch (name) {
    case CL_MEM_TYPE: return ICD_REPLY(reply, cl_mem_object_type, memory->type);
    case CL_MEM_FLAGS: return ICD_REPLY(reply, cl_mem_flags, memory->flags);
    case CL_MEM_SIZE: return ICD_REPLY(reply, size_t, memory->bytes);
    case CL_MEM_HOST_PTR: return ICD_REPLY(reply, void *, memory->host);
    case CL_MEM_MAP_COUNT: return ICD_REPLY(reply, cl_uint, icd_count_mappings(memory));
    case CL_MEM_REFERENCE_COUNT: return ICD_REPLY(reply, cl_uint, memory->object.references);
    case CL_MEM_CONTEXT: return ICD_REPLY(reply, cl_context, memory->object.context);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return ICD_REPLY(reply, cl_mem, memory->parent);
    case CL_MEM_OFFSET: return ICD_REPLY(reply, size_t, memory->offset);
    case CL_MEM_USES_SVM_POINTER: return ICD_REPLY(reply, cl_bool, CL_FALSE);
    case CL_MEM_PROPERTIES:
        return icd_reply_bytes(reply, memory->object.properties, memory->object.property_bytes);
    default: return CL_INVALID_VALUE;
    }
}
