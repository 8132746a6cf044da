/* Copies of pixels. All here needs the context current, and returns the driver's code. */
#include "stream/stream.h"

static bool is_1d_array(const clc_image *image) {
    return image && image->info.dimensions == 1 && image->info.is_array;
}

static clc_array_side resolve(const clc_image_side *side) {
    if (!side->image)
        return (clc_array_side){.rows = side->rows, .slice_pitch = side->slice_pitch};
    const size_t *at = side->origin;
    void *array = clc_stream_array(side->image->memory);
    if (array && is_1d_array(side->image))
        return (clc_array_side){array, .origin = {at[0], 0, at[1]}};
    if (array)
        return (clc_array_side){array, .origin = {at[0], at[1], at[2]}};
    const clcuda_image_info *info = &side->image->info;
    const size_t row = info->size[0] * info->pixel_bytes;
    const size_t slice = info->size[1] * row;
    const size_t start = at[2] * slice + at[1] * row + at[0] * info->pixel_bytes;
    return (clc_array_side){.rows = {NULL, side->image->memory, start, row}, .slice_pitch = slice};
}

/* To the next row, for axis 1, or the next slice. */
static void advance(clc_array_side *side, int axis) {
    if (side->array)
        side->origin[axis]++;
    else
        side->rows.offset += axis == 1 ? side->rows.pitch : side->slice_pitch;
}

static bool has_even_slices(const clc_array_side *side, size_t rows) {
    return side->slice_pitch == rows * side->rows.pitch;
}

static int copy_plain(const clc_stream_queue *queue, clc_array_copy copy) {
    const size_t *size = copy.size;
    const bool is_tall = has_even_slices(&copy.from, size[1]) && has_even_slices(&copy.to, size[1]);
    int code = 0;
    for (size_t z = 0; !code && z < (is_tall ? 1 : size[2]); z++) {
        code = clc_stream_copy(queue,
                               &(clc_copy){copy.from.rows, copy.to.rows, size[0] * copy.pixel_bytes,
                                           .height = size[1] * (is_tall ? size[2] : 1)});
        advance(&copy.from, 2);
        advance(&copy.to, 2);
    }
    return code;
}

/* Whether the driver can step from row to row on this side, and from slice to slice. */
static bool takes_rows(const clc_texture_units *units, const clc_array_side *side, size_t row) {
    return side->array || side->rows.pitch == row ||
           (side->rows.pitch < INT32_MAX && (side->rows.host || !units->ignores_device_pitch));
}

static bool takes_slices(const clc_texture_units *units, const clc_array_side *side, size_t rows) {
    return side->array || has_even_slices(side, rows) ||
           (side->slice_pitch % side->rows.pitch == 0 &&
            (side->rows.host || !units->ignores_device_pitch));
}

static int copy_piece(const clc_stream_queue *queue, clc_array_copy piece) {
    clc_array_side *rows = piece.from.array ? &piece.to : &piece.from;
    if (piece.size[1] == 1 && piece.size[2] == 1)
        rows->rows.pitch = piece.size[0] * piece.pixel_bytes;
    if (piece.size[2] == 1)
        rows->slice_pitch = piece.size[1] * rows->rows.pitch;
    const clc_texture_units *units = queue->context->driver->textures;
    return units->copy(&units->calls, &piece, queue->stream);
}

static int copy_with_array(const clc_stream_queue *queue, clc_array_copy copy) {
    const clc_texture_units *units = queue->context->driver->textures;
    const clc_array_side *other = copy.from.array ? &copy.to : &copy.from;
    const bool by_rows = !takes_rows(units, other, copy.size[0] * copy.pixel_bytes);
    const bool by_slices = by_rows || !takes_slices(units, other, copy.size[1]);
    int code = 0;
    for (size_t z = 0; !code && z < (by_slices ? copy.size[2] : 1); z++) {
        clc_array_copy piece = copy;
        piece.size[1] = by_rows ? 1 : copy.size[1];
        piece.size[2] = by_slices ? 1 : copy.size[2];
        for (size_t y = 0; !code && y < (by_rows ? copy.size[1] : 1); y++) {
            code = copy_piece(queue, piece);
            advance(&piece.from, 1);
            advance(&piece.to, 1);
        }
        advance(&copy.from, 2);
        advance(&copy.to, 2);
    }
    return code;
}

/* The layers of a 1D array are rows to us, and slices to the driver. Where the other end is an
 * array of another kind, each goes by itself. */
static int copy_layers(const clc_stream_queue *queue, clc_array_copy copy, int from_axis,
                       int to_axis) {
    const size_t layers = copy.size[1];
    copy.size[1] = 1;
    clc_array_side *other = from_axis == 2 ? &copy.to : &copy.from;
    if (from_axis == to_axis || !other->array) {
        other->slice_pitch = other->rows.pitch;
        copy.size[2] = layers;
        return copy_with_array(queue, copy);
    }
    int code = 0;
    for (size_t i = 0; !code && i < layers; i++) {
        code = copy_piece(queue, copy);
        advance(&copy.from, from_axis);
        advance(&copy.to, to_axis);
    }
    return code;
}

int clc_stream_copy_image(const clc_stream_queue *queue, const clc_image_copy *given) {
    const clc_array_copy copy = {resolve(&given->from),
                                 resolve(&given->to),
                                 {given->size[0], given->size[1], given->size[2]},
                                 given->pixel_bytes};
    const bool from_layers = copy.from.array && is_1d_array(given->from.image);
    const bool to_layers = copy.to.array && is_1d_array(given->to.image);
    if (from_layers || to_layers)
        return copy_layers(queue, copy, 1 + from_layers, 1 + to_layers);
    return copy.from.array || copy.to.array ? copy_with_array(queue, copy)
                                            : copy_plain(queue, copy);
}
