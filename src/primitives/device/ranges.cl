// The ranges of a batched copy. Starts and lengths have the type clc_bound.
#pragma once
#include "tile.cl"

#define RANGE_PARAMETERS                                                                           \
    INPUT(in_starts), INPUT(out_starts), INPUT(lengths), ulong in_count, ulong out_count,          \
        ulong element_bytes, ulong count
#define RANGES                                                                                     \
    {                                                                                              \
        OPEN(const clc_bound, in_starts), OPEN(const clc_bound, out_starts),                       \
            OPEN(const clc_bound, lengths), in_count, out_count, element_bytes                     \
    }

typedef struct {
    global const clc_bound *in_starts, *out_starts, *lengths;
    ulong in_count, out_count, element_bytes;
} clc_ranges;

// In bytes.
typedef struct {
    ulong from, to, length;
} clc_range;

// One that leaves either buffer is empty.
FUNCTION clc_range clc_range_at(const clc_ranges *ranges, ulong index) {
    const ulong from = (ulong)ranges->in_starts[index], to = (ulong)ranges->out_starts[index];
    const ulong length = (ulong)ranges->lengths[index];
    const bool fits =
        length <= sub_sat(ranges->in_count, from) && length <= sub_sat(ranges->out_count, to);
    const clc_range range = {from * ranges->element_bytes, to * ranges->element_bytes,
                             fits ? length * ranges->element_bytes : 0};
    return range;
}
