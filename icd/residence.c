/* Memory in a context of several devices. Its contents are on one of them at a time, and move as a
 * whole, with those of all sub-buffers, to the device of each command that uses it. */
#include "memory_object.h"

static cl_int ensure_allocated(cl_mem memory, cl_uint slot) {
    if (memory->buffers[slot] || memory->images[slot])
        return CL_SUCCESS;
    return icd_is_buffer(memory) ? icd_allocate_buffer(memory, slot)
                                 : icd_allocate_image(memory, slot);
}

/* Only buffers cross between contexts. As in `move`, a failure is left for the caller to find. */
static void move_image(cl_mem image, clcuda_queue *from, cl_command_queue to,
                       clcuda_event **arrival) {
    const size_t *size = image->whole.size;
    const size_t bytes = image->pixel_bytes * size[0] * size[1] * size[2];
    clcuda_buffer *sent = clcuda_buffer_create(clcuda_queue_context(from), bytes, 0);
    clcuda_buffer *received = clcuda_buffer_create(clcuda_queue_context(to->inner), bytes, 0);
    if (!clcuda_image_copy_to_buffer_async(image->images[image->home], from, NULL, sent, 0, NULL) &&
        !clcuda_buffer_copy_across(sent, from, 0, bytes, received, to->inner, 0, NULL))
        clcuda_image_copy_from_buffer_async(image->images[to->slot], to->inner, NULL, received, 0,
                                            arrival);
    clcuda_buffer_release(sent);
    clcuda_buffer_release(received);
}

/* The program has ordered `to` after whatever wrote the contents. The other side has a queue of its
 * own, so that a move which waits for a user event holds up nothing else. */
static void move(cl_mem root, cl_command_queue to, clcuda_event **arrival) {
    clcuda_queue *from =
        clcuda_queue_create(root->object.context->inner[root->home], CLCUDA_QUEUE_NO_TIMING);
    const bool is_ready = from && !(root->arrival && clcuda_queue_wait(from, root->arrival));
    if (is_ready && icd_is_buffer(root))
        clcuda_buffer_copy_across(root->buffers[root->home], from, 0, root->bytes,
                                  root->buffers[to->slot], to->inner, 0, arrival);
    else if (is_ready)
        move_image(root, from, to, arrival);
    clcuda_queue_release(from);
}

static cl_int bring(cl_mem memory, cl_mem root, cl_command_queue queue) {
    cl_context context = root->object.context;
    ICD_TRY(ensure_allocated(root, queue->slot));
    ICD_TRY(ensure_allocated(memory, queue->slot));
    if (root->has_contents && root->home != queue->slot) {
        clcuda_event *arrival = NULL;
        ICD_TRY(ICD_CALL(context, move(root, queue, &arrival)));
        clcuda_event_release(root->arrival);
        root->arrival = arrival;
    } else if (root->arrival) {
        ICD_TRY(ICD_CALL(context, clcuda_queue_wait(queue->inner, root->arrival)));
    }
    root->home = queue->slot;
    root->has_contents = true;
    return CL_SUCCESS;
}

cl_int icd_bring(cl_mem memory, cl_command_queue queue) {
    if (!memory || queue->object.context->device_count == 1)
        return CL_SUCCESS;
    cl_mem root = icd_root_of(memory);
    icd_lock(root);
    const cl_int code = bring(memory, root, queue);
    icd_unlock(root);
    return code;
}

cl_int icd_begin_with(icd_command *command, cl_mem first, cl_mem second) {
    ICD_TRY(icd_begin(command));
    ICD_TRY(icd_bring(first, command->queue));
    return icd_bring(second, command->queue);
}

cl_int clEnqueueMigrateMemObjects(cl_command_queue queue, cl_uint count, const cl_mem *memories,
                                  cl_mem_migration_flags flags, cl_uint wait_count,
                                  const cl_event *waits, cl_event *event) {
    const cl_mem_migration_flags known =
        CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    ICD_TRY(icd_require(queue, ICD_QUEUE));
    if (!count || !memories || (flags & ~known))
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        ICD_TRY(icd_require_memory(queue, memories[i]));
    icd_command command =
        icd_command_of(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, wait_count, waits, event, CL_FALSE);
    ICD_TRY(icd_begin(&command));
    for (cl_uint i = 0; i < count && !(flags & CL_MIGRATE_MEM_OBJECT_HOST); i++)
        ICD_TRY(icd_bring(memories[i], queue));
    return icd_end(&command, icd_mark(&command));
}
