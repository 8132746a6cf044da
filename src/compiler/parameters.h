/* What the host passes to a translated kernel beyond what its source declares. The device's side of
 * each is in device/. */
#ifndef CLC_PARAMETERS_H
#define CLC_PARAMETERS_H

#include <stdint.h>

/* Saved with a binary. Whoever changes anything here raises it, and keeps the old way working for
 * binaries that have no source. Version 1 ends its hidden parameter with `dimensions`. Versions 1
 * and 2 end an image with `pixel_bytes`, and their kernels never have `takes_textures`. */
enum { CLC_LAUNCH_VERSION = 3 };

/* The hidden last parameter.
 *
 * A range takes several native launches if it is too large for one grid, or ragged: the local size
 * does not divide the global size, so the last group of that dimension has only the remainder. All
 * blocks of a launch have one size, so a ragged dimension has a launch for its whole groups, if it
 * has any, and one for its last group, with a grid of 1 and a block of the remainder: up to 8 in
 * all. Only `first_group`, the grid and the block differ among them. In each dimension:
 *
 *   get_local_id             threadIdx
 *   get_local_size           blockDim
 *   get_group_id             first_group + blockIdx
 *   get_num_groups           groups
 *   get_enqueued_local_size  enqueued
 *   get_global_size          global
 *   get_global_id            offset + (first_group + blockIdx) * enqueued + threadIdx
 *
 * Without `takes_ragged_range`, blockDim stands for `enqueued`, and groups * blockDim for `global`.
 * With it, reqd_work_group_size fixes only `enqueued`: blockDim may be less. A dimension that is
 * not used has 0 in `offset` and `first_group`, and 1 in the rest. */
typedef struct clc_launch_parameter {
    uint64_t offset[3];      /* the global offset, as given */
    uint32_t first_group[3]; /* the id of the group that block 0 of this launch is */
    uint32_t groups[3];      /* of the whole range: global / enqueued, rounded up */
    uint32_t dimensions;
    /* Only a kernel with `takes_ragged_range` declares the rest. It gets them for every range. */
    uint32_t enqueued[3]; /* the local size that was asked for, or chosen */
    uint64_t global[3];   /* of the whole range, after clcuda_cover has rounded it up */
} clc_launch_parameter;

enum { CLC_IMAGE_TEXTURES = 5 };

/* An image has either memory, with its rows tightly packed, or a surface and textures. */
typedef struct clc_image_parameter {
    uint64_t memory;
    int32_t size[3];
    int32_t order, type, pixel_bytes;
    uint64_t surface; /* 0 if the image is read-only */
    /* All 0 where the kernel may write the image, since textures would not see that. They take the
     * nearest pixel, then that with a border, blend, blend with a border, and blend and repeat.
     * Only the last has normalised coordinates. */
    uint64_t textures[CLC_IMAGE_TEXTURES];
} clc_image_parameter;

/* Where local memory of that size goes, once `used` bytes are taken. Its type's alignment divides
 * its size, unless that is ragged; 16 covers those cases and views of scalars as vectors. */
static inline uint64_t clc_place_local(uint64_t used, uint64_t bytes) {
    const uint64_t divisor = (bytes | 128) & (0 - (bytes | 128));
    const uint64_t mask = (divisor > 16 ? divisor : 16) - 1;
    return used > UINT64_MAX - mask ? UINT64_MAX : (used + mask) & ~mask;
}

#endif
