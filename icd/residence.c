/* Memory in a context of several devices. Each byte is on one of them at a time, and moves to the
 * device of each command that uses it. A sub-buffer moves only its own bytes, so devices can work
 * on different parts of a buffer at once. */
#include "memory_object.h"

enum { NOWHERE = ICD_MAX_DEVICES };

/* A root's segments ascend and cover it. An image has only one. */
typedef struct icd_segment {
    struct icd_segment *next;
    size_t start, end;
    cl_uint home;          /* a slot, or NOWHERE while it has no contents */
    clcuda_event *arrival; /* of its move there; may be NULL */
} segment;

void icd_discard_segments(cl_mem memory) {
    while (memory->segments) {
        segment *first = memory->segments;
        memory->segments = first->next;
        clcuda_event_release(first->arrival);
        free(first);
    }
}

static cl_int insert(segment **link, segment wanted) {
    segment *added = malloc(sizeof *added);
    if (!added)
        return CL_OUT_OF_HOST_MEMORY;
    *added = wanted;
    clcuda_event_retain(added->arrival);
    *link = added;
    return CL_SUCCESS;
}

static cl_int cut_at(cl_mem root, size_t offset) {
    if (!root->segments)
        ICD_TRY(
            insert(&root->segments, (segment){.end = root->bytes,
                                              .home = root->starts_with_contents ? 0 : NOWHERE}));
    for (segment *part = root->segments; part; part = part->next) {
        if (part->start < offset && offset < part->end) {
            ICD_TRY(insert(&part->next,
                           (segment){part->next, offset, part->end, part->home, part->arrival}));
            part->end = offset;
        }
    }
    return CL_SUCCESS;
}

static cl_int ensure_allocated(cl_mem memory, cl_uint slot) {
    if (memory->buffers[slot] || memory->images[slot])
        return CL_SUCCESS;
    if (memory->parent)
        ICD_TRY(ensure_allocated(memory->parent, slot));
    return icd_is_buffer(memory) ? icd_allocate_buffer(memory, slot)
                                 : icd_allocate_image(memory, slot);
}

/* Only buffers cross between contexts. As in `move`, a failure is left for the caller to find. */
static void move_image(cl_mem image, cl_uint home, clcuda_queue *from, cl_command_queue to,
                       clcuda_event **arrival) {
    const size_t *size = image->whole.size;
    const size_t bytes = image->pixel_bytes * size[0] * size[1] * size[2];
    clcuda_buffer *sent = clcuda_buffer_create(clcuda_queue_context(from), bytes, 0);
    clcuda_buffer *received = clcuda_buffer_create(clcuda_queue_context(to->inner), bytes, 0);
    if (!clcuda_image_copy_to_buffer_async(image->images[home], from, NULL, sent, 0, NULL) &&
        !clcuda_buffer_copy_across(sent, from, 0, bytes, received, to->inner, 0, NULL))
        clcuda_image_copy_from_buffer_async(image->images[to->slot], to->inner, NULL, received, 0,
                                            arrival);
    clcuda_buffer_release(sent);
    clcuda_buffer_release(received);
}

/* The program has ordered `to` after whatever wrote the contents. The other side has a queue of its
 * own, so that a move which waits for a user event holds up nothing else. */
static void move(cl_mem root, const segment *part, cl_command_queue to, clcuda_event **arrival) {
    clcuda_queue *from =
        clcuda_queue_create(root->object.context->inner[part->home], CLCUDA_QUEUE_NO_TIMING);
    const bool is_ready = from && !(part->arrival && clcuda_queue_wait(from, part->arrival));
    if (is_ready && icd_is_buffer(root))
        clcuda_buffer_copy_across(root->buffers[part->home], from, part->start,
                                  part->end - part->start, root->buffers[to->slot], to->inner,
                                  part->start, arrival);
    else if (is_ready)
        move_image(root, part->home, from, to, arrival);
    clcuda_queue_release(from);
}

static cl_int bring_segment(cl_mem root, segment *part, cl_command_queue queue) {
    cl_context context = root->object.context;
    if (part->home != NOWHERE && part->home != queue->slot) {
        clcuda_event *arrival = NULL;
        ICD_TRY(ICD_CALL(context, move(root, part, queue, &arrival)));
        clcuda_event_release(part->arrival);
        part->arrival = arrival;
    } else if (part->arrival) {
        ICD_TRY(ICD_CALL(context, clcuda_queue_wait(queue->inner, part->arrival)));
    }
    part->home = queue->slot;
    return CL_SUCCESS;
}

static cl_int bring(cl_mem memory, cl_mem root, cl_command_queue queue) {
    const size_t start = memory->offset + (memory->parent ? memory->parent->offset : 0);
    const size_t end = start + memory->bytes;
    ICD_TRY(ensure_allocated(memory, queue->slot));
    ICD_TRY(cut_at(root, start));
    ICD_TRY(cut_at(root, end));
    for (segment *part = root->segments; part && part->start < end; part = part->next)
        if (part->start >= start)
            ICD_TRY(bring_segment(root, part, queue));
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
