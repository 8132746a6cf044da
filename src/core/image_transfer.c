/* Reads, writes, copies and fills of images. */
#include "core/image.h"

#include "base/size.h"

#include <stdlib.h>

/* Of the buffer that a fill repeats. Each copy of that much hides the cost of its call. */
enum { FILL_PIECE_BYTES = 16 << 20 };

typedef struct {
    clcuda_queue *queue;
    bool blocking;
    clcuda_event **event;
} request;

static bool is_empty(const clcuda_box *box) {
    return !box->size[0] || !box->size[1] || !box->size[2];
}

static clcuda_status require_inside(const clcuda_image *image, const char *what,
                                    const size_t *origin, const size_t *size) {
    const size_t *whole = image->native.info.size;
    for (int d = 0; d < 3; d++)
        if (origin[d] > whole[d] || size[d] > whole[d] - origin[d])
            return CLC_FAIL(CLCUDA_ERROR_OUT_OF_BOUNDS,
                            "%zu pixels from %zu in dimension %d go past the end of %s of %zu",
                            size[d], origin[d], d, what, whole[d]);
    return CLCUDA_OK;
}

/* The checks that every call starts with. */
static clcuda_status resolve_box(request how, const clcuda_image *image, const clcuda_box *given,
                                 clcuda_box *box) {
    CLC_TRY(clc_require_queue(how.queue, how.event));
    CLC_TRY(clc_require_image(image, "image", how.queue->context));
    const clcuda_image_info *info = &image->native.info;
    *box = given ? *given : (clcuda_box){.size = {info->size[0], info->size[1], info->size[2]}};
    for (uint32_t d = info->dimensions + info->is_array; d < 3; d++)
        box->size[d] += !box->size[d];
    return require_inside(image, "an image", box->origin, box->size);
}

/* Also gives the bytes from the start of the first row to the end of the last. */
static clcuda_status resolve_pitches(size_t pixel_bytes, clcuda_box *box, size_t *span) {
    const size_t row = box->size[0] * pixel_bytes;
    size_t slice = 0;
    size_t all = 0;
    box->row_pitch = box->row_pitch ? box->row_pitch : row;
    const bool overflows = clc_product_overflows(box->row_pitch, box->size[1], &slice);
    box->slice_pitch = box->slice_pitch ? box->slice_pitch : slice;
    if (overflows || box->row_pitch < row || box->slice_pitch < slice ||
        clc_product_overflows(box->slice_pitch, box->size[2], &all))
        return CLC_FAIL(
            CLCUDA_ERROR_INVALID_VALUE,
            "a row pitch of %zu and a slice pitch of %zu bytes do not suit %zu rows of %zu bytes",
            box->row_pitch, box->slice_pitch, box->size[1], row);
    *span = is_empty(box) ? 0 : all - (box->slice_pitch - slice) - (box->row_pitch - row);
    return CLCUDA_OK;
}

static clc_image_side part_of(const clcuda_image *image, const size_t *origin) {
    return (clc_image_side){&image->native, .origin = {origin[0], origin[1], origin[2]}};
}

/* Copies between the box of the image and `other`. */
static clc_command copy_of(const clcuda_image *image, const clcuda_box *box, clc_image_side other,
                           bool to_image) {
    const clc_image_side own = part_of(image, box->origin);
    return (clc_command){CLC_COMMAND_IMAGE_COPY,
                         .image_copy = {to_image ? other : own,
                                        to_image ? own : other,
                                        {box->size[0], box->size[1], box->size[2]},
                                        .pixel_bytes = image->native.info.pixel_bytes}};
}

static clc_image_side packed_rows(const clcuda_buffer *buffer, size_t offset, size_t pixel_bytes,
                                  const size_t *size) {
    const size_t row = size[0] * pixel_bytes;
    return (clc_image_side){.rows = {NULL, buffer->block->memory, buffer->offset + offset, row},
                            .slice_pitch = row * size[1]};
}

/* For a copy within the device. An image on a buffer takes part as the bytes that it is, since PoCL
 * 3.1 refuses to copy it to an image, and crashes on a copy to a buffer. */
static clc_image_side side_in_device(const clcuda_image *image, const size_t *origin,
                                     const size_t *size) {
    const clcuda_image_info *info = &image->native.info;
    return info->is_on_buffer
               ? packed_rows(image->storage, origin[0] * info->pixel_bytes, info->pixel_bytes, size)
               : part_of(image, origin);
}

/* Like copy_of, where `other` is in the device too. */
static clc_command copy_in_device(const clcuda_image *image, const clcuda_box *box,
                                  clc_image_side other, bool to_image) {
    clc_command command = copy_of(image, box, other, to_image);
    clc_image_copy *copy = &command.image_copy;
    *(to_image ? &copy->to : &copy->from) = side_in_device(image, box->origin, box->size);
    if (copy->from.image || copy->to.image)
        return command;
    return (clc_command){CLC_COMMAND_COPY, .copy = {copy->from.rows, copy->to.rows,
                                                    copy->to.rows.pitch, .height = 1}};
}

static clcuda_status run(request how, clc_submission work) {
    work.blocking = how.blocking;
    work.event = how.event;
    work.has_images = true;
    return clc_queue_run(how.queue, &work);
}

static clcuda_status run_nothing(request how) {
    return run(how, (clc_submission){0});
}

/* ---- The host's memory ---- */

static clcuda_status transfer(request how, clcuda_image *image, const clcuda_box *given,
                              const void *host, bool to_image) {
    clcuda_box box;
    size_t span = 0;
    CLC_TRY(resolve_box(how, image, given, &box));
    CLC_TRY(resolve_pitches(image->native.info.pixel_bytes, &box, &span));
    if (!span)
        return run_nothing(how);
    CLC_TRY(clc_require_pointer(host, "the host pointer"));
    const clc_image_side rows = {.rows = {(void *)host, .pitch = box.row_pitch},
                                 .slice_pitch = box.slice_pitch};
    const clc_command command = copy_of(image, &box, rows, to_image);
    const clcuda_arg used = CLCUDA_ARG(image);
    return run(how, (clc_submission){&command, 1, &used, 1, .host = host});
}

clcuda_status clcuda_image_write(clcuda_image *image, clcuda_queue *queue, const clcuda_box *box,
                                 const void *host) {
    return CLC_REPORT(transfer((request){queue, true, NULL}, image, box, host, true));
}

clcuda_status clcuda_image_write_async(clcuda_image *image, clcuda_queue *queue,
                                       const clcuda_box *box, const void *host,
                                       clcuda_event **event) {
    return CLC_REPORT(transfer((request){queue, false, event}, image, box, host, true));
}

clcuda_status clcuda_image_read(clcuda_image *image, clcuda_queue *queue, const clcuda_box *box,
                                void *host) {
    return CLC_REPORT(transfer((request){queue, true, NULL}, image, box, host, false));
}

clcuda_status clcuda_image_read_async(clcuda_image *image, clcuda_queue *queue,
                                      const clcuda_box *box, void *host, clcuda_event **event) {
    return CLC_REPORT(transfer((request){queue, false, event}, image, box, host, false));
}

/* ---- Other images ---- */

static bool overlaps(const clcuda_box *box, const size_t *origin) {
    for (int d = 0; d < 3; d++)
        if (box->origin[d] + box->size[d] <= origin[d] ||
            origin[d] + box->size[d] <= box->origin[d])
            return false;
    return true;
}

static clcuda_status copy(request how, clcuda_image *from, const clcuda_box *given,
                          clcuda_image *to, const size_t *origin) {
    static const size_t zeros[3];
    origin = origin ? origin : zeros;
    clcuda_box box;
    CLC_TRY(resolve_box(how, from, given, &box));
    CLC_TRY(clc_require_image(to, "destination image", how.queue->context));
    const clcuda_image_info *source = &from->native.info;
    const clcuda_image_info *target = &to->native.info;
    if (source->order != target->order || source->type != target->type)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the images differ in format: channel order 0x%x and type 0x%x against "
                        "0x%x and 0x%x; a copy through a buffer keeps the bytes",
                        (unsigned)source->order, (unsigned)source->type, (unsigned)target->order,
                        (unsigned)target->type);
    CLC_TRY(require_inside(to, "a destination image", origin, box.size));
    if (from == to && overlaps(&box, origin))
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the source at (%zu, %zu, %zu) and the destination at (%zu, %zu, %zu) "
                        "overlap in one image",
                        box.origin[0], box.origin[1], box.origin[2], origin[0], origin[1],
                        origin[2]);
    if (source->is_on_buffer && target->is_on_buffer)
        CLC_TRY(clc_require_apart(from->storage, box.origin[0] * source->pixel_bytes, to->storage,
                                  origin[0] * source->pixel_bytes,
                                  box.size[0] * source->pixel_bytes));
    const clc_command command =
        copy_in_device(from, &box, side_in_device(to, origin, box.size), false);
    const clcuda_arg used[] = {CLCUDA_ARG(from), CLCUDA_ARG(to)};
    return run(how, (clc_submission){&command, !is_empty(&box), used, 2, .host = NULL});
}

clcuda_status clcuda_image_copy(clcuda_image *from, clcuda_queue *queue, const clcuda_box *box,
                                clcuda_image *to, const size_t *to_origin) {
    return CLC_REPORT(copy((request){queue, true, NULL}, from, box, to, to_origin));
}

clcuda_status clcuda_image_copy_async(clcuda_image *from, clcuda_queue *queue,
                                      const clcuda_box *box, clcuda_image *to,
                                      const size_t *to_origin, clcuda_event **event) {
    return CLC_REPORT(copy((request){queue, false, event}, from, box, to, to_origin));
}

/* ---- Buffers ---- */

/* OpenCL takes only packed rows, so others go through scratch memory, a slice at a time. */
static clcuda_status copy_spaced(request how, clcuda_image *image, const clcuda_box *box,
                                 clcuda_buffer *buffer, size_t offset, bool to_image) {
    const size_t pixel_bytes = image->native.info.pixel_bytes;
    const size_t *size = box->size;
    clcuda_buffer *scratch = NULL;
    CLC_TRY(clc_queue_scratch(how.queue, 0, size[0] * size[1] * size[2] * pixel_bytes, &scratch));
    clc_command *commands = malloc((size[2] + 1) * sizeof *commands);
    if (!commands) {
        clcuda_buffer_release(scratch);
        return CLC_NO_MEMORY();
    }
    clc_image_side packed = packed_rows(scratch, 0, pixel_bytes, size);
    clc_copy_side spaced = {NULL, buffer->block->memory, buffer->offset + offset,
                            size[1] > 1 ? box->row_pitch : packed.rows.pitch};
    commands[to_image ? size[2] : 0] = copy_in_device(image, box, packed, to_image);
    for (size_t z = 0; z < size[2]; z++) {
        commands[z + !to_image] =
            (clc_command){CLC_COMMAND_COPY,
                          .copy = {to_image ? spaced : packed.rows, to_image ? packed.rows : spaced,
                                   packed.rows.pitch, .height = size[1]}};
        spaced.offset += box->slice_pitch;
        packed.rows.offset += packed.slice_pitch;
    }
    const clcuda_arg used[] = {CLCUDA_ARG(image), CLCUDA_ARG(buffer), CLCUDA_ARG(scratch)};
    const clcuda_status status =
        run(how, (clc_submission){commands, size[2] + 1, used, 3, .host = NULL});
    free(commands);
    clcuda_buffer_release(scratch);
    return status;
}

static clcuda_status copy_with_buffer(request how, clcuda_image *image, const clcuda_box *given,
                                      clcuda_buffer *buffer, size_t offset, bool to_image) {
    clcuda_box box;
    size_t span = 0;
    CLC_TRY(resolve_box(how, image, given, &box));
    CLC_TRY(clc_require_buffer(buffer, "buffer", how.queue));
    const size_t pixel_bytes = image->native.info.pixel_bytes;
    CLC_TRY(resolve_pitches(pixel_bytes, &box, &span));
    CLC_TRY(clc_require_region(buffer, to_image ? "reading" : "writing", offset, span));
    if (!span)
        return run_nothing(how);
    const size_t start = box.origin[0] * pixel_bytes;
    if (image->native.info.is_on_buffer)
        CLC_TRY(to_image ? clc_require_apart(buffer, offset, image->storage, start, span)
                         : clc_require_apart(image->storage, start, buffer, offset, span));
    if (span != box.size[0] * box.size[1] * box.size[2] * pixel_bytes ||
        (buffer->offset + offset) % pixel_bytes)
        return copy_spaced(how, image, &box, buffer, offset, to_image);
    const clc_command command =
        copy_in_device(image, &box, packed_rows(buffer, offset, pixel_bytes, box.size), to_image);
    const clcuda_arg used[] = {CLCUDA_ARG(image), CLCUDA_ARG(buffer)};
    return run(how, (clc_submission){&command, 1, used, 2, .host = NULL});
}

clcuda_status clcuda_image_copy_to_buffer(clcuda_image *image, clcuda_queue *queue,
                                          const clcuda_box *box, clcuda_buffer *buffer,
                                          size_t offset) {
    return CLC_REPORT(
        copy_with_buffer((request){queue, true, NULL}, image, box, buffer, offset, false));
}

clcuda_status clcuda_image_copy_to_buffer_async(clcuda_image *image, clcuda_queue *queue,
                                                const clcuda_box *box, clcuda_buffer *buffer,
                                                size_t offset, clcuda_event **event) {
    return CLC_REPORT(
        copy_with_buffer((request){queue, false, event}, image, box, buffer, offset, false));
}

clcuda_status clcuda_image_copy_from_buffer(clcuda_image *image, clcuda_queue *queue,
                                            const clcuda_box *box, clcuda_buffer *buffer,
                                            size_t offset) {
    return CLC_REPORT(
        copy_with_buffer((request){queue, true, NULL}, image, box, buffer, offset, true));
}

clcuda_status clcuda_image_copy_from_buffer_async(clcuda_image *image, clcuda_queue *queue,
                                                  const clcuda_box *box, clcuda_buffer *buffer,
                                                  size_t offset, clcuda_event **event) {
    return CLC_REPORT(
        copy_with_buffer((request){queue, false, event}, image, box, buffer, offset, true));
}

/* ---- Fills ---- */

/* CUDA and HIP cannot fill a texture, and OpenCL only with a color, so a buffer is filled and then
 * copied: whole slices at a time, or whole rows of one. */
static clcuda_status fill_in_pieces(request how, clcuda_image *image, const clcuda_box *box,
                                    const void *pixel) {
    const size_t pixel_bytes = image->native.info.pixel_bytes;
    const size_t *size = box->size;
    const size_t row = size[0] * pixel_bytes;
    const size_t most_rows = clc_larger(FILL_PIECE_BYTES / row, 1);
    const size_t rows = clc_smaller(most_rows, size[1]);
    const size_t slices = clc_smaller(most_rows / rows, size[2]);
    clcuda_buffer *scratch = NULL;
    CLC_TRY(clc_queue_scratch(how.queue, 0, row * rows * slices, &scratch));
    const size_t pieces = clc_pieces(size[1], rows) * clc_pieces(size[2], slices);
    clc_command *commands = malloc((1 + pieces) * sizeof *commands);
    if (!commands) {
        clcuda_buffer_release(scratch);
        return CLC_NO_MEMORY();
    }
    clc_command *next = commands;
    *next++ = (clc_command){CLC_COMMAND_FILL, .fill = {scratch->block->memory, 0,
                                                       row * rows * slices, pixel_bytes, pixel}};
    for (size_t z = 0; z < size[2]; z += slices) {
        for (size_t y = 0; y < size[1]; y += rows, next++) {
            const clcuda_box piece = {{box->origin[0], box->origin[1] + y, box->origin[2] + z},
                                      .size = {size[0], clc_smaller(rows, size[1] - y),
                                               clc_smaller(slices, size[2] - z)}};
            *next = copy_of(image, &piece, packed_rows(scratch, 0, pixel_bytes, piece.size), true);
            next->image_copy.is_fill = true;
        }
    }
    const clcuda_arg used[] = {CLCUDA_ARG(image), CLCUDA_ARG(scratch)};
    const clcuda_status status =
        run(how, (clc_submission){commands, 1 + pieces, used, 2, .host = NULL});
    free(commands);
    clcuda_buffer_release(scratch);
    return status;
}

static clcuda_status fill(request how, clcuda_image *image, const clcuda_box *given,
                          const void *pixel, size_t pixel_bytes) {
    clcuda_box box;
    CLC_TRY(resolve_box(how, image, given, &box));
    CLC_TRY(clc_require_pointer(pixel, "the pixel"));
    if (pixel_bytes != image->native.info.pixel_bytes)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the pixel has %zu bytes, and those of the image have %zu", pixel_bytes,
                        image->native.info.pixel_bytes);
    return is_empty(&box) ? run_nothing(how) : fill_in_pieces(how, image, &box, pixel);
}

clcuda_status clcuda_image_fill(clcuda_image *image, clcuda_queue *queue, const clcuda_box *box,
                                const void *pixel, size_t pixel_bytes) {
    return CLC_REPORT(fill((request){queue, true, NULL}, image, box, pixel, pixel_bytes));
}

clcuda_status clcuda_image_fill_async(clcuda_image *image, clcuda_queue *queue,
                                      const clcuda_box *box, const void *pixel, size_t pixel_bytes,
                                      clcuda_event **event) {
    return CLC_REPORT(fill((request){queue, false, event}, image, box, pixel, pixel_bytes));
}
