/* What the handles of a stand-in's arrays, textures and surfaces point to. The host executor's
 * kernels read these, and see no system header. The numbers are those that both vendors share. */
#ifndef TEXTURE_H
#define TEXTURE_H

enum { FORMAT_SIGNED = 0x08, FORMAT_HALF = 0x10, FORMAT_FLOAT = 0x20 };
enum { ADDRESS_WRAP, ADDRESS_CLAMP, ADDRESS_MIRROR, ADDRESS_BORDER };

typedef struct stand_in_array {
    unsigned char *pixels;
    long size[3]; /* layers are last, even those of one dimension */
    int dimensions, is_layered, has_surface;
    int format, channels, channel_bytes;
    int objects; /* that are alive */
} stand_in_array;

typedef struct stand_in_view {
    stand_in_array *array;
    int is_surface;
    int addressing, is_linear, is_normalized, keeps_integers;
} stand_in_view;

#endif
