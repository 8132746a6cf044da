/* The stand-in GPUs' arrays, textures and surfaces, by the rules in the vendors' documentation. */
#ifndef MACHINE_TEXTURE_H
#define MACHINE_TEXTURE_H

#include "machine.h"
#include "texture.h"

/* A size of 0 is a dimension that it lacks. Sides above $STAND_IN_TEXTURE_SIDE are refused. */
int machine_array(void **handle, const size_t size[3], int format, unsigned channels,
                  unsigned flags);
void machine_destroy_array(void *handle);
size_t machine_pixel_bytes(void *array);

/* `view` has all but the array. */
int machine_view(void **handle, void *array, stand_in_view view);
void machine_destroy_view(void *handle, bool is_surface);

/* An array from `origin` on, or else rows, of which a slice has `height`. */
typedef struct volume {
    void *array;
    size_t origin[3]; /* the first counts bytes */
    side rows;
    size_t height;
} volume;

/* The width counts bytes. */
void machine_copy_volume(volume to, volume from, const size_t size[3], void *on);

#endif
