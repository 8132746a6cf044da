/* Images: image.c makes them, image_transfer.c copies and fills them, image_argument.c gives them
 * to kernels, and image_move.c takes them off the texture units.
 *
 * On CUDA and HIP an image starts in the layout of the texture units, which has no address. It
 * moves to plain memory, once and for good, when other code or a kernel without `takes_textures`
 * needs one. So whoever submits work that names images *holds* the context's images meanwhile, and
 * a graph catches up before its next replay. */
#ifndef CLC_IMAGE_H
#define CLC_IMAGE_H

#include "core/handles.h"

/* image.c */

/* Whether the driver knows it by another handle than its storage. */
static inline bool clc_has_own_handle(const clcuda_image *image) {
    return image->native.info.is_on_buffer && image->context->backend->image_on_buffer;
}
static inline bool clc_has_channels_in_order(const clcuda_image_info *image) {
    return image->order == CLCUDA_CHANNELS_R || image->order == CLCUDA_CHANNELS_RG ||
           image->order == CLCUDA_CHANNELS_RGBA;
}
/* Gives the image that storage, whose reference it takes over. */
void clc_image_settle(clcuda_image *image, clcuda_buffer *storage);
clcuda_status clc_require_image(const clcuda_image *image, const char *what,
                                const clcuda_context *context);

/* image_argument.c */

clcuda_status clc_check_sampler(unsigned flags);
clcuda_status clc_resolve_image(const clcuda_kernel *kernel, const clcuda_parameter *parameter,
                                clcuda_image *image, clc_value *value);
/* CUDA C on OpenCL. */
static inline bool clc_has_textures_as_images(const clcuda_kernel *kernel) {
    return kernel->info->is_cuda_c && !kernel->info->is_translated;
}
clcuda_status clc_resolve_texture_as_image(const clcuda_kernel *kernel,
                                           const clcuda_parameter *parameter, const clcuda_arg *arg,
                                           clc_value *value);
bool clc_may_be_texture_object(const clcuda_kernel *kernel, const clcuda_parameter *parameter);
/* For a texture or a surface. */
clcuda_status clc_resolve_texture_object(const clcuda_context *context, const clcuda_arg *arg,
                                         clc_value *value);

/* image_move.c */

/* No image of the context moves between these two. They do not nest, come before a queue's lock,
 * and have no wait for a backlog between them. */
void clc_hold_images(clcuda_context *context);
void clc_let_go_of_images(clcuda_context *context);
/* Waits for the device, unless the image is in plain memory already. */
clcuda_status clc_image_move_to_plain(clcuda_image *image);
/* Keeps it on the texture units for good. False if it is not there. */
bool clc_image_pin(clcuda_image *image);

#endif
