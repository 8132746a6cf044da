/* Reads, writes, copies and fills of buffers. The first three are each a block of slices of rows,
 * of which the library takes one slice at a time. */
#include "memory_object.h"

typedef struct {
    cl_mem buffer; /* NULL for the host's side */
    size_t offset, row_pitch, slice_pitch;
} side;

typedef struct {
    side from, to;
    void *host;
    size_t width, rows, slices;
} block;

static clcuda_status move_slice(icd_command *command, const block *whole, size_t slice) {
    const side *from = &whole->from;
    const side *to = &whole->to;
    const clcuda_rect rect = {whole->width,
                              whole->rows,
                              from->offset + slice * from->slice_pitch,
                              from->row_pitch,
                              to->offset + slice * to->slice_pitch,
                              to->row_pitch};
    clcuda_queue *queue = command->queue->inner;
    clcuda_buffer *source = from->buffer ? from->buffer->buffers[command->queue->slot] : NULL;
    clcuda_buffer *target = to->buffer ? to->buffer->buffers[command->queue->slot] : NULL;
    if (source && target)
        return clcuda_buffer_copy_2d_async(source, queue, &rect, target, icd_step(command));
    /* The library has faster ways for these. */
    if (command->blocks && !command->event && !command->gate)
        return source ? clcuda_buffer_read_2d(source, queue, &rect, whole->host)
                      : clcuda_buffer_write_2d(target, queue, &rect, whole->host);
    return source
               ? clcuda_buffer_read_2d_async(source, queue, &rect, whole->host, icd_step(command))
               : clcuda_buffer_write_2d_async(target, queue, &rect, whole->host, icd_step(command));
}

static cl_int run(icd_command command, const block *whole) {
    const bool is_copy = whole->from.buffer && whole->to.buffer;
    if (whole->from.buffer)
        ICD_TRY(icd_require_bytes(whole->from.buffer, whole->from.offset, whole->width));
    if (whole->to.buffer)
        ICD_TRY(icd_require_bytes(whole->to.buffer, whole->to.offset, whole->width));
    command.is_with_host = !is_copy;
    command.most_steps = whole->slices;
    ICD_TRY(icd_begin_with(&command, whole->from.buffer, whole->to.buffer));
    cl_int code = CL_SUCCESS;
    for (size_t slice = 0; slice < whole->slices && !code; slice++)
        code =
            ICD_CALL_AS(icd_context_of(&command), is_copy ? CL_MEM_COPY_OVERLAP : CL_INVALID_VALUE,
                        move_slice(&command, whole, slice));
    return icd_end(&command, code);
}

static cl_int check_host_transfer(cl_command_queue queue, cl_mem buffer, const void *host,
                                  bool writes) {
    ICD_TRY(icd_require_buffer(queue, buffer));
    return host ? icd_require_host_access(buffer, !writes, writes) : CL_INVALID_VALUE;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void *host, cl_uint wait_count, const cl_event *waits,
                           cl_event *event) {
    ICD_TRY(check_host_transfer(queue, buffer, host, false));
    return run(icd_command_of(queue, CL_COMMAND_READ_BUFFER, wait_count, waits, event, blocks),
               &(block){.from = {buffer, offset, 0, 0}, .host = host, bytes, 1, 1});
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *host, cl_uint wait_count,
                            const cl_event *waits, cl_event *event) {
    ICD_TRY(check_host_transfer(queue, buffer, host, true));
    return run(icd_command_of(queue, CL_COMMAND_WRITE_BUFFER, wait_count, waits, event, blocks),
               &(block){.to = {buffer, offset, 0, 0}, (void *)host, bytes, 1, 1});
}

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t bytes, cl_uint wait_count,
                           const cl_event *waits, cl_event *event) {
    ICD_TRY(icd_require_buffer(queue, from));
    ICD_TRY(icd_require_buffer(queue, to));
    return run(icd_command_of(queue, CL_COMMAND_COPY_BUFFER, wait_count, waits, event, CL_FALSE),
               &(block){{from, from_offset, 0, 0}, {to, to_offset, 0, 0}, NULL, bytes, 1, 1});
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern,
                           size_t pattern_bytes, size_t offset, size_t bytes, cl_uint wait_count,
                           const cl_event *waits, cl_event *event) {
    ICD_TRY(icd_require_buffer(queue, buffer));
    cl_context context = queue->object.context;
    ICD_TRY(icd_require_bytes(buffer, offset, bytes));
    if (pattern_bytes && offset % pattern_bytes)
        return ICD_REFUSE(context, CL_INVALID_VALUE,
                          "the offset %zu is not a multiple of the pattern's %zu bytes", offset,
                          pattern_bytes);
    icd_command command =
        icd_command_of(queue, CL_COMMAND_FILL_BUFFER, wait_count, waits, event, CL_FALSE);
    ICD_TRY(icd_begin_with(&command, buffer, NULL));
    return icd_end(&command,
                   ICD_CALL(context, clcuda_buffer_fill_async(buffer->buffers[queue->slot],
                                                              queue->inner, offset, bytes, pattern,
                                                              pattern_bytes, icd_step(&command))));
}

/* ---- Rectangles ---- */

/* Adds the bytes of so many slices, rows and bytes to `*sum`. False if that overflows. */
static bool advance(size_t *sum, const side *spaced, size_t bytes, size_t rows, size_t slices) {
    return !__builtin_mul_overflow(rows, spaced->row_pitch, &rows) &&
           !__builtin_mul_overflow(slices, spaced->slice_pitch, &slices) &&
           !__builtin_add_overflow(*sum, bytes, sum) && !__builtin_add_overflow(*sum, rows, sum) &&
           !__builtin_add_overflow(*sum, slices, sum);
}

/* Fills in the offset and the default pitches. The bounds are checked here, since no slice may move
 * if a later one cannot. */
static cl_int resolve_side(cl_context context, const size_t *origin, const size_t *region,
                           side *given) {
    size_t slice = 0;
    if (!origin)
        return CL_INVALID_VALUE;
    given->row_pitch = given->row_pitch ? given->row_pitch : region[0];
    const bool fits = advance(&slice, given, 0, region[1], 0);
    given->slice_pitch = given->slice_pitch ? given->slice_pitch : slice;
    if (!fits || given->row_pitch < region[0] || given->slice_pitch < slice ||
        given->slice_pitch % given->row_pitch)
        return ICD_REFUSE(context, CL_INVALID_VALUE,
                          "a row pitch of %zu and a slice pitch of %zu do not suit %zu rows of %zu",
                          given->row_pitch, given->slice_pitch, region[1], region[0]);
    const bool has_start = advance(&given->offset, given, origin[0], origin[1], origin[2]);
    size_t end = given->offset;
    if (!has_start || !advance(&end, given, region[0], region[1] - 1, region[2] - 1) ||
        (given->buffer && end > given->buffer->bytes))
        return ICD_REFUSE(context, CL_INVALID_VALUE,
                          "the region at (%zu, %zu, %zu) goes past the end of its memory",
                          origin[0], origin[1], origin[2]);
    return CL_SUCCESS;
}

static size_t start_of_row(const block *whole, const side *in, size_t row) {
    return in->buffer->offset + in->offset + row / whole->rows * in->slice_pitch +
           row % whole->rows * in->row_pitch;
}

/* The library sees no overlap of one slice with another. Each side's rows ascend. */
static bool slices_overlap(const block *whole) {
    if (whole->slices == 1 || !whole->from.buffer || !whole->to.buffer ||
        icd_root_of(whole->from.buffer) != icd_root_of(whole->to.buffer))
        return false;
    const size_t count = whole->rows * whole->slices;
    for (size_t read = 0, written = 0; read < count && written < count;) {
        const size_t source = start_of_row(whole, &whole->from, read);
        const size_t target = start_of_row(whole, &whole->to, written);
        if (source + whole->width <= target)
            read++;
        else if (target + whole->width <= source)
            written++;
        else
            return true;
    }
    return false;
}

static bool has_even_rows(const side *spaced, size_t rows) {
    return spaced->slice_pitch == rows * spaced->row_pitch;
}

static cl_int run_rectangle(icd_command command, block whole, const size_t *from_origin,
                            const size_t *to_origin, const size_t *region) {
    cl_context context = icd_context_of(&command);
    if (!region || !region[0] || !region[1] || !region[2])
        return ICD_REFUSE(context, CL_INVALID_VALUE, "the region is empty");
    ICD_TRY(resolve_side(context, from_origin, region, &whole.from));
    ICD_TRY(resolve_side(context, to_origin, region, &whole.to));
    if (whole.from.buffer == whole.to.buffer && whole.from.row_pitch != whole.to.row_pitch &&
        whole.from.slice_pitch != whole.to.slice_pitch)
        return ICD_REFUSE(context, CL_INVALID_VALUE, "a copy within a buffer changes both pitches");
    const bool is_flat =
        has_even_rows(&whole.from, region[1]) && has_even_rows(&whole.to, region[1]);
    whole.width = region[0];
    whole.rows = is_flat ? region[1] * region[2] : region[1];
    whole.slices = is_flat ? 1 : region[2];
    if (slices_overlap(&whole))
        return ICD_REFUSE(context, CL_MEM_COPY_OVERLAP, "the two regions overlap in one buffer");
    return run(command, &whole);
}

cl_int clEnqueueReadBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                               const size_t *origin, const size_t *host_origin,
                               const size_t *region, size_t row_pitch, size_t slice_pitch,
                               size_t host_row_pitch, size_t host_slice_pitch, void *host,
                               cl_uint wait_count, const cl_event *waits, cl_event *event) {
    ICD_TRY(check_host_transfer(queue, buffer, host, false));
    return run_rectangle(
        icd_command_of(queue, CL_COMMAND_READ_BUFFER_RECT, wait_count, waits, event, blocks),
        (block){.from = {buffer, 0, row_pitch, slice_pitch},
                .to = {NULL, 0, host_row_pitch, host_slice_pitch},
                .host = host},
        origin, host_origin, region);
}

cl_int clEnqueueWriteBufferRect(cl_command_queue queue, cl_mem buffer, cl_bool blocks,
                                const size_t *origin, const size_t *host_origin,
                                const size_t *region, size_t row_pitch, size_t slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void *host,
                                cl_uint wait_count, const cl_event *waits, cl_event *event) {
    ICD_TRY(check_host_transfer(queue, buffer, host, true));
    return run_rectangle(
        icd_command_of(queue, CL_COMMAND_WRITE_BUFFER_RECT, wait_count, waits, event, blocks),
        (block){.from = {NULL, 0, host_row_pitch, host_slice_pitch},
                .to = {buffer, 0, row_pitch, slice_pitch},
                .host = (void *)host},
        host_origin, origin, region);
}

cl_int clEnqueueCopyBufferRect(cl_command_queue queue, cl_mem from, cl_mem to,
                               const size_t *from_origin, const size_t *to_origin,
                               const size_t *region, size_t from_row_pitch, size_t from_slice_pitch,
                               size_t to_row_pitch, size_t to_slice_pitch, cl_uint wait_count,
                               const cl_event *waits, cl_event *event) {
    ICD_TRY(icd_require_buffer(queue, from));
    ICD_TRY(icd_require_buffer(queue, to));
    return run_rectangle(
        icd_command_of(queue, CL_COMMAND_COPY_BUFFER_RECT, wait_count, waits, event, CL_FALSE),
        (block){.from = {from, 0, from_row_pitch, from_slice_pitch},
                .to = {to, 0, to_row_pitch, to_slice_pitch}},
        from_origin, to_origin, region);
}
