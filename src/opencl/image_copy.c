/* Copies to and from images. */
#include "opencl/submission.h"

/* The layers of a 1D array are our rows. Drivers differ on which of their pitches that is. */
static size_t slice_pitch_of(const clcuda_image_info *image, const clc_image_side *host) {
    if (image->dimensions + image->is_array == 3)
        return host->slice_pitch;
    return image->is_array ? host->rows.pitch : 0;
}

static clcuda_status copy_from_image(clc_cl_submission *s, const clc_image *image,
                                     const clc_image_copy *copy) {
    cl_mem source = clc_cl_mem(image->memory);
    const size_t *origin = copy->from.origin;
    const clc_image_side *to = &copy->to;
    if (to->image)
        return CLC_CL_ENQUEUE(s, EnqueueCopyImage, source, clc_cl_mem(to->image->memory), origin,
                              to->origin, copy->size, 0, NULL);
    if (to->rows.host)
        return CLC_CL_ENQUEUE(s, EnqueueReadImage, source, CL_FALSE, origin, copy->size,
                              to->rows.pitch, slice_pitch_of(&image->info, to), to->rows.host, 0,
                              NULL);
    return CLC_CL_ENQUEUE(s, EnqueueCopyImageToBuffer, source, clc_cl_mem(to->rows.memory), origin,
                          copy->size, to->rows.offset, 0, NULL);
}

static clcuda_status copy_directly(clc_cl_submission *s, const clc_image_copy *copy) {
    const clc_image_side *from = &copy->from;
    if (from->image)
        return copy_from_image(s, from->image, copy);
    const clc_image *image = copy->to.image;
    cl_mem target = clc_cl_mem(image->memory);
    if (from->rows.host)
        return CLC_CL_ENQUEUE(s, EnqueueWriteImage, target, CL_FALSE, copy->to.origin, copy->size,
                              from->rows.pitch, slice_pitch_of(&image->info, from), from->rows.host,
                              0, NULL);
    return CLC_CL_ENQUEUE(s, EnqueueCopyBufferToImage, clc_cl_mem(from->rows.memory), target,
                          from->rows.offset, copy->to.origin, copy->size, 0, NULL);
}

static bool is_1d_array(const clc_image_side *side) {
    return side->image && side->image->info.dimensions == 1 && side->image->info.is_array;
}

static bool is_on_host(const clc_image_side *side) {
    return !side->image && side->rows.host;
}

static clcuda_status read_side(clc_cl_submission *s, clc_image_copy copy, clc_image_side host,
                               size_t bytes) {
    if (!copy.from.image)
        return CLC_CL_ENQUEUE(s, EnqueueReadBuffer, clc_cl_mem(copy.from.rows.memory), CL_FALSE,
                              copy.from.rows.offset, bytes, host.rows.host, 0, NULL);
    copy.to = host;
    return copy_directly(s, &copy);
}

static clcuda_status write_side(clc_cl_submission *s, clc_image_copy copy, clc_image_side host,
                                size_t bytes) {
    if (!copy.to.image)
        return CLC_CL_ENQUEUE(s, EnqueueWriteBuffer, clc_cl_mem(copy.to.rows.memory), CL_FALSE,
                              copy.to.rows.offset, bytes, host.rows.host, 0, NULL);
    copy.from = host;
    return copy_directly(s, &copy);
}

/* Page-locked memory is reached when a command runs, and not when it is enqueued. The driver keeps
 * it until the queue has unmapped it. */
static clcuda_status copy_through_host(clc_cl_submission *s, const clc_image_copy *copy) {
    const size_t row_bytes = copy->size[0] * copy->pixel_bytes;
    const size_t bytes = row_bytes * copy->size[1]; /* a 1D array has no slices */
    clc_image_side host = {.rows.pitch = row_bytes, .slice_pitch = bytes};
    void *pinned = NULL;
    CLC_TRY(clc_cl_pinned_create(s->queue->context, bytes, &pinned, &host.rows.host));
    clcuda_status status = read_side(s, *copy, host, bytes);
    if (!status)
        status = write_side(s, *copy, host, bytes);
    const cl_int unmapped =
        clc_cl.EnqueueUnmapMemObject(s->queue->queue, pinned, host.rows.host, 0, NULL, NULL);
    if (unmapped != CL_SUCCESS)
        clc_cl.Finish(s->queue->queue);
    clc_cl.ReleaseMemObject(pinned);
    return status ? status : clc_cl_check(unmapped, "clEnqueueUnmapMemObject");
}

/* NVIDIA's driver (580) reads and writes a 1D array, but fails or garbles a copy within the device.
 */
clcuda_status clc_cl_copy_image(clc_cl_submission *s, const clc_image_copy *copy) {
    const bool is_trouble = s->queue->context->spec->info.vendor == CLCUDA_VENDOR_NVIDIA &&
                            (is_1d_array(&copy->from) || is_1d_array(&copy->to)) &&
                            !is_on_host(&copy->from) && !is_on_host(&copy->to);
    return is_trouble ? copy_through_host(s, copy) : copy_directly(s, copy);
}
