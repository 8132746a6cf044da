/* Mappings. The library's own always block, and are never at the program's address. They serve
 * where they need no copy. Else a map is a read, to the program's memory or to page-locked memory,
 * and an unmap is a write. */
#include "memory_object.h"

typedef struct icd_mapping {
    icd_object object;
    struct icd_mapping *earlier;
    void *data;
    clcuda_box box;           /* of a buffer, only the first origin and size count */
    clcuda_buffer *in_place;  /* held, if the library has mapped it */
    clcuda_host_buffer *copy; /* else NULL if `data` is the program's memory */
    cl_uint slot;             /* whose context has the copy */
    clcuda_queue *queue;      /* held: the one that has unmapped it */
    bool is_written;
} mapping;

static void dispose(void *handle) {
    mapping *region = handle;
    clcuda_buffer_release(region->in_place);
    clcuda_host_buffer_release(region->copy);
    clcuda_queue_release(region->queue);
}

cl_uint icd_count_mappings(cl_mem memory) {
    cl_uint count = 0;
    icd_lock(memory);
    for (const mapping *region = memory->mappings; region; region = region->earlier)
        count++;
    icd_unlock(memory);
    return count;
}

void icd_discard_mappings(cl_mem memory) {
    while (memory->mappings) {
        mapping *latest = memory->mappings;
        memory->mappings = latest->earlier;
        icd_drop(latest);
    }
    icd_drop(memory->spare);
}

static mapping *exchange_spare(cl_mem memory, mapping *next) {
    icd_lock(memory);
    mapping *spare = memory->spare;
    memory->spare = next;
    icd_unlock(memory);
    return spare;
}

/* Locking pages takes longer than copying them, and programs map one buffer over and over. On the
 * queue of its last use, the spare is free by the time that the map's turn comes. */
static cl_int find_copy(cl_mem memory, cl_command_queue queue, size_t bytes, mapping *region) {
    cl_context context = memory->object.context;
    mapping *spare = exchange_spare(memory, NULL);
    const bool suits =
        spare && spare->queue == queue->inner && clcuda_host_buffer_size(spare->copy) >= bytes;
    if (suits)
        region->copy = clcuda_host_buffer_retain(spare->copy);
    icd_drop(spare);
    return suits ? CL_SUCCESS
                 : ICD_CALL(context, region->copy = clcuda_host_buffer_create(
                                         context->inner[queue->slot], bytes));
}

static void add(cl_mem memory, mapping *region) {
    icd_lock(memory);
    region->earlier = memory->mappings;
    memory->mappings = region;
    icd_unlock(memory);
}

/* Takes the latest mapping at that address off the list. NULL if there is none. */
static mapping *take(cl_mem memory, const void *data) {
    icd_lock(memory);
    mapping **link = &memory->mappings;
    while (*link && (*link)->data != data)
        link = &(*link)->earlier;
    mapping *region = *link;
    if (region)
        *link = region->earlier;
    icd_unlock(memory);
    return region;
}

static clcuda_status transfer(icd_command *command, cl_mem memory, const mapping *region,
                              bool writes) {
    clcuda_queue *queue = command->queue->inner;
    clcuda_buffer *buffer = memory->buffers[command->queue->slot];
    clcuda_image *image = memory->images[command->queue->slot];
    const clcuda_box *box = &region->box;
    clcuda_event **event = icd_step(command);
    if (image)
        return writes ? clcuda_image_write_async(image, queue, box, region->data, event)
                      : clcuda_image_read_async(image, queue, box, region->data, event);
    return writes ? clcuda_buffer_write_async(buffer, queue, box->origin[0], box->size[0],
                                              region->data, event)
                  : clcuda_buffer_read_async(buffer, queue, box->origin[0], box->size[0],
                                             region->data, event);
}

static cl_int run(icd_command command, cl_mem memory, mapping *region, bool moves) {
    const bool writes = command.type == CL_COMMAND_UNMAP_MEM_OBJECT;
    command.is_with_host = true;
    ICD_TRY(icd_begin_with(&command, moves ? memory : NULL, NULL));
    /* The library keeps a host buffer alive only for the work of its own context. */
    cl_int code = region->slot == command.queue->slot ? CL_SUCCESS : icd_keep(&command, region);
    if (!code)
        code = moves
                   ? ICD_CALL(icd_context_of(&command), transfer(&command, memory, region, writes))
                   : icd_mark(&command);
    return icd_end(&command, code);
}

static cl_int map_copy(icd_command command, cl_mem memory, cl_map_flags flags, size_t offset,
                       size_t bytes, mapping *region) {
    if (!memory->host)
        ICD_TRY(find_copy(memory, command.queue, bytes, region));
    region->data = memory->host ? memory->host + offset : clcuda_host_buffer_data(region->copy);
    return run(command, memory, region, flags != CL_MAP_WRITE_INVALIDATE_REGION);
}

static bool maps_in_place(const icd_command *command, cl_mem memory) {
    cl_context context = memory->object.context;
    return command->blocks && icd_is_buffer(memory) && !memory->host &&
           context->device_count == 1 &&
           (context->devices[0]->info->type == CLCUDA_DEVICE_CPU || icd_is_shared(memory));
}

/* On a queue of its own, since the library would wait for what other threads have enqueued since.
 */
static void open_in_place(clcuda_context *context, size_t offset, size_t bytes, mapping *region) {
    clcuda_queue *queue = clcuda_queue_create(context, CLCUDA_QUEUE_NO_TIMING);
    region->data = clcuda_buffer_map(region->in_place, queue, offset, bytes,
                                     CLCUDA_MAP_READ | (region->is_written ? CLCUDA_MAP_WRITE : 0));
    clcuda_queue_release(queue);
}

static cl_int map_in_place(icd_command command, cl_mem buffer, size_t offset, size_t bytes,
                           mapping *region) {
    cl_context context = buffer->object.context;
    ICD_TRY(run(command, buffer, region, false));
    region->in_place = clcuda_buffer_retain(buffer->buffers[0]);
    const cl_int code = ICD_CALL(context, open_in_place(context->inner[0], offset, bytes, region));
    if (code && command.event)
        icd_drop(*command.event);
    return code;
}

static cl_int check_access(cl_mem memory, cl_map_flags flags) {
    const cl_map_flags usual = CL_MAP_READ | CL_MAP_WRITE;
    if ((flags & ~usual) && flags != CL_MAP_WRITE_INVALIDATE_REGION)
        return CL_INVALID_VALUE;
    return icd_require_host_access(memory, flags & CL_MAP_READ, flags & ~(cl_map_flags)CL_MAP_READ);
}

/* `offset` is the box's place in the program's memory, and `bytes` its size in a copy. */
static cl_int map(icd_command command, cl_mem memory, cl_map_flags flags, clcuda_box box,
                  size_t offset, size_t bytes, void **data) {
    ICD_TRY(check_access(memory, flags));
    mapping *region = icd_create(ICD_INTERNAL, sizeof *region, memory->object.context, dispose);
    if (!region)
        return CL_OUT_OF_HOST_MEMORY;
    region->box = box;
    region->slot = command.queue->slot;
    region->is_written = flags != CL_MAP_READ;
    const cl_int code = maps_in_place(&command, memory)
                            ? map_in_place(command, memory, offset, bytes, region)
                            : map_copy(command, memory, flags, offset, bytes, region);
    if (code) {
        icd_drop(region);
        return code;
    }
    *data = region->data;
    add(memory, region);
    return CL_SUCCESS;
}

static cl_int map_buffer(icd_command command, cl_mem buffer, cl_map_flags flags, size_t offset,
                         size_t bytes, void **data) {
    ICD_TRY(icd_require_buffer(command.queue, buffer));
    ICD_TRY(icd_require_bytes(buffer, offset, bytes));
    if (!bytes)
        return ICD_REFUSE(buffer->object.context, CL_INVALID_VALUE, "cannot map 0 bytes");
    return map(command, buffer, flags, (clcuda_box){.origin = {offset}, .size = {bytes}}, offset,
               bytes, data);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, cl_uint wait_count, const cl_event *waits,
                         cl_event *event, cl_int *errcode_ret) {
    void *data = NULL;
    const cl_int code =
        map_buffer(icd_command_of(queue, CL_COMMAND_MAP_BUFFER, wait_count, waits, event, blocks),
                   buffer, flags, offset, bytes, &data);
    if (errcode_ret)
        *errcode_ret = code;
    return data;
}

static cl_int map_image(icd_command command, cl_mem image, cl_map_flags flags, const size_t *origin,
                        const size_t *region, size_t *row_pitch, size_t *slice_pitch, void **data) {
    clcuda_box box;
    ICD_TRY(icd_require_image(command.queue, image));
    ICD_TRY(icd_box_of(image, origin, region, &box));
    if (!row_pitch || (!slice_pitch && icd_has_slices(image)))
        return CL_INVALID_VALUE;
    box.row_pitch = image->host ? image->whole.row_pitch : region[0] * image->pixel_bytes;
    box.slice_pitch = image->host ? image->whole.slice_pitch : region[1] * box.row_pitch;
    *row_pitch = image->host ? image->row_pitch : box.row_pitch;
    if (slice_pitch)
        *slice_pitch = icd_slice_pitch(image, &box);
    const size_t offset =
        origin[0] * image->pixel_bytes + origin[1] * box.row_pitch + origin[2] * box.slice_pitch;
    return map(command, image, flags, box, offset, region[2] * box.slice_pitch, data);
}

void *clEnqueueMapImage(cl_command_queue queue, cl_mem image, cl_bool blocks, cl_map_flags flags,
                        const size_t *origin, const size_t *region, size_t *row_pitch,
                        size_t *slice_pitch, cl_uint wait_count, const cl_event *waits,
                        cl_event *event, cl_int *errcode_ret) {
    void *data = NULL;
    const cl_int code =
        map_image(icd_command_of(queue, CL_COMMAND_MAP_IMAGE, wait_count, waits, event, blocks),
                  image, flags, origin, region, row_pitch, slice_pitch, &data);
    if (errcode_ret)
        *errcode_ret = code;
    return data;
}

static void close_in_place(void *handle) {
    mapping *region = handle;
    (void)ICD_CALL(region->object.context,
                   clcuda_buffer_unmap(region->in_place, region->queue, region->data, NULL));
}

/* The library's unmap takes effect at once, and commands before this one may use the pointer. */
static cl_int unmap_in_place(icd_command command, mapping *region) {
    ICD_TRY(icd_begin(&command));
    return icd_end(&command, icd_call_on_host(&command, close_in_place, region));
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *data,
                               cl_uint wait_count, const cl_event *waits, cl_event *event) {
    ICD_TRY(icd_require_memory(queue, memory));
    mapping *region = take(memory, data);
    if (!region)
        return ICD_REFUSE(queue->object.context, CL_INVALID_VALUE,
                          "no mapping of the memory starts at %p", data);
    const icd_command command =
        icd_command_of(queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, waits, event, CL_FALSE);
    const bool is_at_home = region->slot == queue->slot;
    clcuda_queue_release(region->queue); /* of a call that has failed */
    region->queue = clcuda_queue_retain(queue->inner);
    const cl_int code = region->in_place ? unmap_in_place(command, region)
                                         : run(command, memory, region, region->is_written);
    if (code)
        add(memory, region);
    else
        icd_drop(region->copy && is_at_home ? exchange_spare(memory, region) : region);
    return code;
}
