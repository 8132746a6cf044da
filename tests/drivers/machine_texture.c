#include "machine_texture.h"

#include "machine_parts.h"

#include <stdlib.h>

enum { LAYERED = 1, WITH_SURFACE = 2, MOST_LAYERS = 2048 };

static int channel_bytes_of(int format) {
    if (format == FORMAT_HALF || format == FORMAT_FLOAT)
        return format == FORMAT_HALF ? 2 : 4;
    const int rank = format & FORMAT_SIGNED ? format - FORMAT_SIGNED : format - 1;
    REQUIRE(rank >= 0 && rank <= 2, "an array has an unknown format");
    return 1 << rank;
}

int machine_array(void **handle, const size_t size[3], int format, unsigned channels,
                  unsigned flags) {
    const bool is_layered = flags & LAYERED;
    REQUIRE(flags <= (LAYERED | WITH_SURFACE), "unknown flags");
    REQUIRE(channels == 1 || channels == 2 || channels == 4, "an array has 1, 2 or 4 channels");
    REQUIRE(size[0] && (is_layered ? size[2] : size[1] || !size[2]), "an array lacks a size");
    stand_in_array made = {.dimensions = 1 + (size[1] != 0) + (size[2] && !is_layered),
                           .is_layered = is_layered,
                           .has_surface = (flags & WITH_SURFACE) != 0,
                           .format = format,
                           .channels = (int)channels,
                           .channel_bytes = channel_bytes_of(format)};
    size_t bytes = channels * (size_t)made.channel_bytes;
    for (int d = 0; d < 3; d++) {
        made.size[d] = size[d] ? (long)size[d] : 1;
        bytes *= (size_t)made.size[d];
        if (made.size[d] >
            (d == 2 && is_layered ? MOST_LAYERS : stand_in_number("STAND_IN_TEXTURE_SIDE", 16384)))
            return INVALID_VALUE;
    }
    const int code = machine_allocate((void **)&made.pixels, bytes, false);
    if (!code)
        *(stand_in_array *)(*handle = machine_make("array", sizeof made)) = made;
    return code;
}

void machine_destroy_array(void *handle) {
    const stand_in_array *array = machine_use(handle, "array");
    REQUIRE(!array->objects, "an array is destroyed before its textures and surfaces");
    machine_free(array->pixels, false);
    stand_in_forget(handle, "array");
    free(handle);
}

size_t machine_pixel_bytes(void *array) {
    const stand_in_array *known = machine_use(array, "array");
    return (size_t)known->channels * (size_t)known->channel_bytes;
}

static bool gives_floats(const stand_in_view *view) {
    return view->array->format >= FORMAT_HALF ||
           (!view->keeps_integers && view->array->channel_bytes < 4);
}

int machine_view(void **handle, void *array, stand_in_view view) {
    view.array = machine_use(array, "array");
    REQUIRE(!view.is_surface || view.array->has_surface, "the array was not made for a surface");
    REQUIRE(!view.is_linear || gives_floats(&view), "a texture would blend integers");
    REQUIRE(view.is_surface || view.is_normalized || view.addressing == ADDRESS_CLAMP ||
                view.addressing == ADDRESS_BORDER,
            "a texture repeats, and has no normalised coordinates");
    view.array->objects++;
    *handle = machine_make(view.is_surface ? "surface" : "texture", sizeof view);
    *(stand_in_view *)*handle = view;
    return 0;
}

/* The real drivers do not wait for kernels that have it. */
void machine_destroy_view(void *handle, bool is_surface) {
    const char *kind = is_surface ? "surface" : "texture";
    stand_in_view *view = machine_use(handle, kind);
    view->array->objects--;
    view->array = NULL;
    stand_in_forget(handle, kind);
    free(handle);
}

static volume as_rows(volume v, const size_t size[3]) {
    if (!v.array) {
        REQUIRE(!v.origin[0] && !v.origin[1] && !v.origin[2], "rows have an origin");
        REQUIRE(v.rows.pitch >= size[0] && v.rows.pitch <= INT32_MAX && v.height >= size[1],
                "a pitch or a height does not suit the copy");
        return v;
    }
    const stand_in_array *array = v.array;
    const size_t pixel = machine_pixel_bytes(v.array);
    const size_t whole[] = {(size_t)array->size[0] * pixel, (size_t)array->size[1],
                            (size_t)array->size[2]};
    REQUIRE(v.origin[0] % pixel == 0 && size[0] % pixel == 0, "a copy splits a pixel");
    for (int d = 0; d < 3; d++)
        REQUIRE(size[d] && v.origin[d] + size[d] <= whole[d], "a copy leaves its array");
    const size_t start = (v.origin[2] * whole[1] + v.origin[1]) * whole[0] + v.origin[0];
    return (volume){.rows = {array->pixels + start, whole[0], false}, .height = whole[1]};
}

static side slice_of(volume v, size_t z) {
    v.rows.start = (const char *)v.rows.start + z * v.height * v.rows.pitch;
    return v.rows;
}

void machine_copy_volume(volume to, volume from, const size_t size[3], void *on) {
    to = as_rows(to, size);
    from = as_rows(from, size);
    for (size_t z = 0; z < size[2]; z++)
        machine_copy(slice_of(to, z), slice_of(from, z), size[0], size[1], on);
}
