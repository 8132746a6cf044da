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

// The segment around an index, or the elements before or after all segments.
typedef struct {
    clc_index found; // offsets that are at most that index
    clc_index low, high;
} clc_segment;

// It is narrowed to the indices for which the search would go the same way. So even if the offsets
// decrease, all its elements agree on it, and no two segments overlap.
FUNCTION clc_segment clc_segment_around(clc_segments segments, clc_index index, clc_index count) {
    clc_segment segment = {0, 0, count};
    for (clc_index most = segments.count + 1; segment.found < most;) {
        const clc_index probe = segment.found + (most - segment.found) / 2;
        const clc_index offset = clc_offset_of(segments, probe, count);
        if (offset <= index) {
            segment.found = probe + 1;
            segment.low = max(segment.low, offset);
        } else {
            most = probe;
            segment.high = min(segment.high, offset);
        }
    }
    return segment;
}
