/* Memory in a context of several devices. Each byte is on one of them at a time, and moves to the
 * device of each command that uses it. A sub-buffer moves only its own bytes, so devices can work
 * on different parts of a buffer at once.
 *
 * A move is planned when its command is enqueued, and so in an order that the commands can run in.
 * User events upset that order, so while one holds a command back, moves are planned in their turn.
 */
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

cl_int icd_ensure_allocated(cl_mem memory, cl_uint slot) {
    icd_lock(icd_root_of(memory));
    const cl_int code = ensure_allocated(memory, slot);
    icd_unlock(icd_root_of(memory));
    return code;
}

/* A queue of the library's, and the slot of its device. */
typedef struct {
    clcuda_queue *inner;
    cl_uint slot;
} destination;

/* Only buffers cross between contexts. As in `move`, a failure is left for the caller to find. */
static void move_image(cl_mem image, cl_uint home, clcuda_queue *from, const destination *to,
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
 * own, so that it holds up nothing else. */
static void move(cl_mem root, const segment *part, const destination *to, clcuda_event **arrival) {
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

static cl_int bring_segment(cl_mem root, segment *part, const destination *queue) {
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

static cl_int bring_segments(cl_mem memory, cl_mem root, const destination *queue) {
    const size_t start = memory->offset + (memory->parent ? memory->parent->offset : 0);
    const size_t end = start + memory->bytes;
    ICD_TRY(cut_at(root, start));
    ICD_TRY(cut_at(root, end));
    for (segment *part = root->segments; part && part->start < end; part = part->next)
        if (part->start >= start)
            ICD_TRY(bring_segment(root, part, queue));
    return CL_SUCCESS;
}

static cl_int bring_now(cl_mem memory, destination queue) {
    cl_mem root = icd_root_of(memory);
    icd_lock(root);
    const cl_int code = bring_segments(memory, root, &queue);
    icd_unlock(root);
    return code;
}

typedef struct {
    icd_object object;
    cl_mem memory;          /* held */
    cl_command_queue queue; /* the event that keeps this holds it */
    bool has_run;
} late_move;

static void dispose_late_move(void *handle) {
    late_move *late = handle;
    late->object.context->undecided -= !late->has_run;
    icd_drop(late->memory);
}

/* A host call cannot wait for its own queue. */
static void run_late_move(void *handle) {
    late_move *late = handle;
    cl_context context = late->object.context;
    destination own = {.slot = late->queue->slot};
    cl_int code = ICD_CALL(
        context, own.inner = clcuda_queue_create(context->inner[own.slot], CLCUDA_QUEUE_NO_TIMING));
    code = code ? code : bring_now(late->memory, own);
    code = code ? code : ICD_CALL(context, clcuda_queue_finish(own.inner));
    clcuda_queue_release(own.inner);
    if (code)
        late->queue->untold = code;
    late->has_run = true;
    context->undecided--;
}

static cl_int bring_in_turn(cl_mem memory, cl_command_queue queue) {
    cl_context context = queue->object.context;
    late_move *late = icd_create(ICD_INTERNAL, sizeof *late, context, dispose_late_move);
    if (!late)
        return CL_OUT_OF_HOST_MEMORY;
    context->undecided++;
    late->memory = icd_hold(memory);
    late->queue = queue;
    icd_command command =
        icd_command_of(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, 0, NULL, NULL, CL_FALSE);
    const cl_int code = icd_end(&command, icd_call_on_host(&command, run_late_move, late));
    icd_drop(late);
    return code;
}

cl_int icd_use(icd_command *command, cl_mem memory) {
    cl_command_queue queue = command->queue;
    cl_context context = queue->object.context;
    ICD_TRY(icd_outlast(command, memory));
    if (!memory || context->device_count == 1)
        return CL_SUCCESS;
    ICD_TRY(icd_ensure_allocated(memory, queue->slot));
    return context->undecided ? bring_in_turn(memory, queue)
                              : bring_now(memory, (destination){queue->inner, queue->slot});
}

cl_int icd_begin_with(icd_command *command, cl_mem first, cl_mem second) {
    ICD_TRY(icd_begin(command));
    cl_int code = icd_use(command, first);
    code = code ? code : icd_use(command, second);
    return code ? icd_end(command, code) : CL_SUCCESS;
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
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < count && !code && !(flags & CL_MIGRATE_MEM_OBJECT_HOST); i++)
        code = icd_use(&command, memories[i]);
    return icd_end(&command, code ? code : icd_mark(&command));
}
