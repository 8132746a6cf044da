/* What the host passes to a translated kernel beyond what its source declares. The device's side of
 * each is in device/. */
#ifndef CLC_PARAMETERS_H
#define CLC_PARAMETERS_H

#include <stdint.h>

/* Saved with a binary. Whoever changes anything here raises it, and keeps the old way working for
 * binaries that have no source. */
enum { CLC_LAUNCH_VERSION = 1 };

/* The hidden last parameter. A range too large for one launch takes several, which differ in
 * `first_group`. So does a ragged one, and there a block's size is that of its groups. */
typedef struct clc_launch_parameter {
    uint64_t offset[3];
    uint32_t first_group[3], groups[3]; /* `groups`: of the whole range, smaller ones included */
    uint32_t dimensions;
    /* Only a kernel with `takes_ragged_range` declares the rest. */
    uint32_t enqueued[3]; /* the local size that was asked for */
    uint64_t global[3];
} clc_launch_parameter;

typedef struct clc_image_parameter {
    uint64_t memory;
    int32_t size[3];
    int32_t order, type, pixel_bytes;
} clc_image_parameter;

/* Where local memory of that size goes, once `used` bytes are taken. Its type's alignment divides
 * its size, unless that is ragged; 16 covers those cases and views of scalars as vectors. */
static inline uint64_t clc_place_local(uint64_t used, uint64_t bytes) {
    const uint64_t divisor = (bytes | 128) & (0 - (bytes | 128));
    const uint64_t mask = (divisor > 16 ? divisor : 16) - 1;
    return used > UINT64_MAX - mask ? UINT64_MAX : (used + mask) & ~mask;
}

#endif
