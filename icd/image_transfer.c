/* Reads, writes, copies and fills of images. */
#include "memory_object.h"

cl_int icd_box_of(cl_mem image, const size_t *origin, const size_t *region, clcuda_box *box) {
    if (!origin || !region || !region[0] || !region[1] || !region[2])
        return ICD_REFUSE(image->object.context, CL_INVALID_VALUE,
                          "the image's origin or region is NULL, or the region is empty");
    for (int d = 0; d < 3; d++)
        if (origin[d] > image->whole.size[d] || region[d] > image->whole.size[d] - origin[d])
            return ICD_REFUSE(image->object.context, CL_INVALID_VALUE,
                              "%zu pixels from %zu go past the image's %zu in dimension %d",
                              region[d], origin[d], image->whole.size[d], d);
    *box = (clcuda_box){.origin = {origin[0], origin[1], origin[2]},
                        .size = {region[0], region[1], region[2]}};
    return CL_SUCCESS;
}

static cl_int move_with_host(icd_command command, cl_mem image, const size_t *origin,
                             const size_t *region, size_t row_pitch, size_t slice_pitch,
                             void *host) {
    const bool writes = command.type == CL_COMMAND_WRITE_IMAGE;
    clcuda_box box;
    ICD_TRY(icd_require_image(command.queue, image));
    ICD_TRY(icd_box_of(image, origin, region, &box));
    ICD_TRY(icd_require_host_access(image, !writes, writes));
    icd_set_pitches(image, &box, row_pitch, slice_pitch);
    command.is_with_host = true;
    ICD_TRY(icd_begin_with(&command, image, NULL));
    clcuda_image *inner = image->images[command.queue->slot];
    clcuda_queue *queue = command.queue->inner;
    clcuda_event **step = icd_step(&command);
    return icd_end(&command,
                   ICD_CALL(image->object.context,
                            writes ? clcuda_image_write_async(inner, queue, &box, host, step)
                                   : clcuda_image_read_async(inner, queue, &box, host, step)));
}

cl_int clEnqueueReadImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                          const size_t *origin, const size_t *region, size_t row_pitch,
                          size_t slice_pitch, void *host, cl_uint wait_count, const cl_event *waits,
                          cl_event *event) {
    return move_with_host(
        icd_command_of(queue, CL_COMMAND_READ_IMAGE, wait_count, waits, event, blocks), image,
        origin, region, row_pitch, slice_pitch, host);
}

cl_int clEnqueueWriteImage(cl_command_queue queue, cl_mem image, cl_bool blocks,
                           const size_t *origin, const size_t *region, size_t row_pitch,
                           size_t slice_pitch, const void *host, cl_uint wait_count,
                           const cl_event *waits, cl_event *event) {
    return move_with_host(
        icd_command_of(queue, CL_COMMAND_WRITE_IMAGE, wait_count, waits, event, blocks), image,
        origin, region, row_pitch, slice_pitch, (void *)host);
}

static cl_int move_with_buffer(icd_command command, cl_mem image, const size_t *origin,
                               const size_t *region, cl_mem buffer, size_t offset) {
    clcuda_box box;
    ICD_TRY(icd_require_image(command.queue, image));
    ICD_TRY(icd_require_buffer(command.queue, buffer));
    if (image->parent == buffer)
        return ICD_REFUSE(image->object.context, CL_INVALID_MEM_OBJECT,
                          "the image is on that buffer");
    ICD_TRY(icd_box_of(image, origin, region, &box));
    ICD_TRY(
        icd_require_bytes(buffer, offset, image->pixel_bytes * region[0] * region[1] * region[2]));
    ICD_TRY(icd_begin_with(&command, image, buffer));
    clcuda_image *pixels = image->images[command.queue->slot];
    clcuda_buffer *bytes = buffer->buffers[command.queue->slot];
    clcuda_queue *queue = command.queue->inner;
    clcuda_event **step = icd_step(&command);
    return icd_end(&command, ICD_CALL(image->object.context,
                                      command.type == CL_COMMAND_COPY_BUFFER_TO_IMAGE
                                          ? clcuda_image_copy_from_buffer_async(pixels, queue, &box,
                                                                                bytes, offset, step)
                                          : clcuda_image_copy_to_buffer_async(
                                                pixels, queue, &box, bytes, offset, step)));
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue queue, cl_mem image, cl_mem buffer,
                                  const size_t *origin, const size_t *region, size_t offset,
                                  cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return move_with_buffer(
        icd_command_of(queue, CL_COMMAND_COPY_IMAGE_TO_BUFFER, wait_count, waits, event, CL_FALSE),
        image, origin, region, buffer, offset);
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue queue, cl_mem buffer, cl_mem image,
                                  size_t offset, const size_t *origin, const size_t *region,
                                  cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return move_with_buffer(
        icd_command_of(queue, CL_COMMAND_COPY_BUFFER_TO_IMAGE, wait_count, waits, event, CL_FALSE),
        image, origin, region, buffer, offset);
}

cl_int clEnqueueCopyImage(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                          const size_t *to_origin, const size_t *region, cl_uint wait_count,
                          const cl_event *waits, cl_event *event) {
    clcuda_box box;
    ICD_TRY(icd_require_image(queue, from));
    ICD_TRY(icd_require_image(queue, to));
    cl_context context = queue->object.context;
    ICD_TRY(icd_box_of(from, from_origin, region, &box));
    ICD_TRY(icd_box_of(to, to_origin, region, &(clcuda_box){0}));
    if (memcmp(&from->format, &to->format, sizeof from->format) != 0)
        return ICD_REFUSE(context, CL_IMAGE_FORMAT_MISMATCH, "the two images differ in format");
    icd_command command =
        icd_command_of(queue, CL_COMMAND_COPY_IMAGE, wait_count, waits, event, CL_FALSE);
    ICD_TRY(icd_begin_with(&command, from, to));
    return icd_end(&command,
                   ICD_CALL_AS(context, CL_MEM_COPY_OVERLAP,
                               clcuda_image_copy_async(from->images[queue->slot], queue->inner,
                                                       &box, to->images[queue->slot], to_origin,
                                                       icd_step(&command))));
}

cl_int clEnqueueFillImage(cl_command_queue queue, cl_mem image, const void *colour,
                          const size_t *origin, const size_t *region, cl_uint wait_count,
                          const cl_event *waits, cl_event *event) {
    clcuda_box box;
    ICD_TRY(icd_require_image(queue, image));
    ICD_TRY(icd_box_of(image, origin, region, &box));
    if (!colour)
        return CL_INVALID_VALUE;
    unsigned char pixel[ICD_MAX_PIXEL_BYTES];
    icd_encode_pixel(image->format, colour, pixel);
    icd_command command =
        icd_command_of(queue, CL_COMMAND_FILL_IMAGE, wait_count, waits, event, CL_FALSE);
    ICD_TRY(icd_begin_with(&command, image, NULL));
    return icd_end(
        &command, ICD_CALL(queue->object.context,
                           clcuda_image_fill_async(image->images[queue->slot], queue->inner, &box,
                                                   pixel, image->pixel_bytes, icd_step(&command))));
}
