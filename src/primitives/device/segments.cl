// Finds segments by their offsets, of type clc_offset. The host cannot check these, so whatever
// they hold, no result here leads out of a buffer.
#pragma once
#include "tile.cl"

#define SEGMENT_PARAMETERS INPUT(offsets), ulong segment_count
#define SEGMENTS                                                                                   \
    { OPEN(const clc_offset, offsets), segment_count }

typedef struct {
    global const clc_offset *offsets;
    clc_index count;
} clc_segments;

// How many offsets are at most `index`, given that `least` are. That is one more than the number of
// its segment, or else 0 or count + 1 for an element outside them all.
FUNCTION clc_index clc_offsets_up_to(clc_segments segments, clc_index index, clc_index least) {
    if (least > segments.count || segments.offsets[least] > index)
        return least;
    clc_index most = segments.count + 1;
    for (least++; least < most;) {
        const clc_index middle = least + (most - least) / 2;
        if (segments.offsets[middle] <= index)
            least = middle + 1;
        else
            most = middle;
    }
    return least;
}

FUNCTION bool clc_is_inside(clc_segments segments, clc_index offsets_up_to) {
    return offsets_up_to - 1 < segments.count;
}

FUNCTION clc_index clc_offset_of(clc_segments segments, clc_index segment, ulong count) {
    return (clc_index)min((ulong)segments.offsets[segment], count);
}
