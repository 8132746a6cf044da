/* Mappings. The library's own always block, and are never at the program's address. So a map is a
 * read, to the program's memory or else to page-locked memory, and an unmap is a write. */
#include "memory_object.h"

typedef struct icd_mapping {
    struct icd_mapping *earlier;
    void *data;
    clcuda_box box;           /* of a buffer, only the first origin and size count */
    clcuda_host_buffer *copy; /* NULL if `data` is the program's memory */
    cl_uint slot;             /* whose context has the copy */
    clcuda_queue *queue;      /* of a spare, held: the one that has unmapped it */
    bool is_written;
} mapping;

static void discard(mapping *region) {
    if (!region)
        return;
    clcuda_host_buffer_release(region->copy);
    clcuda_queue_release(region->queue);
    free(region);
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
        discard(latest);
    }
    discard(memory->spare);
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
    discard(spare);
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

static cl_int run(icd_command command, cl_mem memory, const mapping *region, bool moves) {
    const bool writes = command.type == CL_COMMAND_UNMAP_MEM_OBJECT;
    if (moves)
        icd_outlast_transfer(&command, memory);
    ICD_TRY(icd_begin_with(&command, moves ? memory : NULL, NULL));
    return icd_end(&command, moves ? ICD_CALL(icd_context_of(&command),
                                              transfer(&command, memory, region, writes))
                                   : icd_mark(&command));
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
    mapping *region = malloc(sizeof *region);
    if (!region)
        return CL_OUT_OF_HOST_MEMORY;
    *region =
        (mapping){.box = box, .slot = command.queue->slot, .is_written = flags != CL_MAP_READ};
    cl_int code = memory->host ? CL_SUCCESS : find_copy(memory, command.queue, bytes, region);
    if (!code) {
        region->data = memory->host ? memory->host + offset : clcuda_host_buffer_data(region->copy);
        code = run(command, memory, region, flags != CL_MAP_WRITE_INVALIDATE_REGION);
    }
    if (code) {
        discard(region);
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

static void discard_later(void *region) {
    discard(region);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem memory, void *data,
                               cl_uint wait_count, const cl_event *waits, cl_event *event) {
    ICD_TRY(icd_require_memory(queue, memory));
    cl_context context = queue->object.context;
    mapping *region = take(memory, data);
    if (!region)
        return ICD_REFUSE(context, CL_INVALID_VALUE, "no mapping of the memory starts at %p", data);
    const cl_int code =
        run(icd_command_of(queue, CL_COMMAND_UNMAP_MEM_OBJECT, wait_count, waits, event, CL_FALSE),
            memory, region, region->is_written);
    if (code) {
        add(memory, region);
        return code;
    }
    /* The library keeps a host buffer alive only for the work of its own context. */
    if (region->slot != queue->slot)
        return ICD_CALL(context, clcuda_queue_call(queue->inner, discard_later, region, NULL));
    region->queue = clcuda_queue_retain(queue->inner);
    discard(region->copy ? exchange_spare(memory, region) : region);
    return CL_SUCCESS;
}
