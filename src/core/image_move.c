/* Moves an image from the texture units to plain memory. image.h says when. */
#include "core/image.h"

static bool has_movable_images(const clcuda_context *context) {
    return clc_has_feature(context, CLCUDA_FEATURE_TEXTURE_OBJECTS);
}

/* Returns with the context's lock. */
static clc_image_gate *await_open_gate(clcuda_context *context) {
    clc_image_gate *gate = &context->image_gate;
    clc_lock(&context->lock);
    while (gate->is_closed)
        clc_condition_wait(&gate->changed, &context->lock);
    return gate;
}

void clc_hold_images(clcuda_context *context) {
    if (!has_movable_images(context))
        return;
    await_open_gate(context)->holders++;
    clc_unlock(&context->lock);
}

void clc_let_go_of_images(clcuda_context *context) {
    if (!has_movable_images(context))
        return;
    clc_image_gate *gate = &context->image_gate;
    clc_lock(&context->lock);
    if (!--gate->holders && gate->is_closed)
        clc_condition_wake_all(&gate->changed);
    clc_unlock(&context->lock);
}

static void close_gate(clcuda_context *context) {
    clc_image_gate *gate = await_open_gate(context);
    gate->is_closed = true;
    while (gate->holders)
        clc_condition_wait(&gate->changed, &context->lock);
    clc_unlock(&context->lock);
}

static void open_gate(clcuda_context *context) {
    clc_lock(&context->lock);
    context->image_gate.is_closed = false;
    clc_condition_wake_all(&context->image_gate.changed);
    clc_unlock(&context->lock);
}

static clcuda_status copy_pixels(const clcuda_image *image, const clcuda_buffer *plain) {
    const clcuda_image_info *info = &image->native.info;
    const clc_image moved = {*info, plain->argument};
    const clc_command command = {
        CLC_COMMAND_IMAGE_COPY,
        .image_copy = {{&image->native, .origin = {0}},
                       {&moved, .origin = {0}},
                       {info->size[0], info->size[1], info->size[2]},
                       .pixel_bytes = info->pixel_bytes},
    };
    const clcuda_arg used[] = {CLCUDA_ARG(image->storage), CLCUDA_ARG(plain)};
    clc_await(image->context, &image->storage->block->resource);
    return clc_submit_aside(image->context,
                            &(clc_submission){&command, 1, used, 2, .blocking = true});
}

/* The gate is closed. `*left` is for the caller to release. */
static clcuda_status move(clcuda_image *image, clcuda_buffer **left) {
    if (atomic_load(&image->layout) == CLC_IMAGE_PLAIN)
        return CLCUDA_OK;
    if (atomic_load(&image->layout) == CLC_IMAGE_PINNED_TEXTURE)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "the image cannot move to plain memory, since a C++ kernel has taken it as "
                        "a texture or surface; copy it to one with CLCUDA_IMAGE_EXACT");
    clcuda_buffer *texture = image->storage;
    clcuda_image_info info = image->native.info;
    info.flags |= CLCUDA_IMAGE_EXACT;
    CLC_TRY(clc_buffer_create(image->context, texture->bytes, texture->flags, &info, left));
    CLC_TRY(copy_pixels(image, *left));
    clc_image_settle(image, *left);
    image->moved_at = ++image->context->image_gate.moves;
    *left = texture;
    return CLCUDA_OK;
}

clcuda_status clc_image_move_to_plain(clcuda_image *image) {
    if (atomic_load(&image->layout) == CLC_IMAGE_PLAIN)
        return CLCUDA_OK;
    clcuda_buffer *left = NULL;
    close_gate(image->context);
    const clcuda_status status = move(image, &left);
    open_gate(image->context);
    clcuda_buffer_release(left);
    return status;
}

bool clc_image_pin(clcuda_image *image) {
    if (atomic_load(&image->layout) == CLC_IMAGE_TEXTURE) {
        clc_hold_images(image->context);
        atomic_compare_exchange_strong(&image->layout, &(clc_image_layout){CLC_IMAGE_TEXTURE},
                                       CLC_IMAGE_PINNED_TEXTURE);
        clc_let_go_of_images(image->context);
    }
    return atomic_load(&image->layout) == CLC_IMAGE_PINNED_TEXTURE;
}
