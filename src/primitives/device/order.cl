// The order of a merge sort, and how a merge is shared out.
//   STOCK       keys compare by key.cl and the bits in `mask`; otherwise by clc_test
//   WHOLE_KEYS  that mask has all the key's bits
//   DESCENDING  reverses clc_test
//   SEGMENTED   no element leaves its segment, so a merge changes only the one that it divides
// A comparison that is no strict weak order gives a wrong result, but stays within the buffers.
#pragma once
#include "segments.cl"

#if STOCK
#include "key.cl"
#define ORDER_PARAMETERS clc_key flip, clc_key mask
#define ORDER flip, mask
FUNCTION bool clc_less(clc_key a, clc_key b, ORDER_PARAMETERS) {
    return (clc_ordered(a, flip) & mask) < (clc_ordered(b, flip) & mask);
}
#else
#define ORDER_PARAMETERS clc_argument arg
#define ORDER arg
FUNCTION bool clc_less(clc_key a, clc_key b, ORDER_PARAMETERS) {
    return DESCENDING ? clc_test(b, a, arg) : clc_test(a, b, arg);
}
#endif

// A stock key is staged in the form that compares as an integer.
#if STOCK
#define STAGED(key) clc_ordered(key, flip)
#define UNSTAGED(key) clc_ordered((key) ^ flip, 0)
#if WHOLE_KEYS
#define OVERTAKES(later, earlier) ((later) < (earlier))
#else
#define OVERTAKES(later, earlier) (((later)&mask) < ((earlier)&mask))
#endif
#else
#define STAGED(key) (key)
#define UNSTAGED(key) (key)
#define OVERTAKES(later, earlier) clc_less(later, earlier, ORDER)
#endif

// The two sorted parts that are merged to make the output at some index.
typedef struct {
    clc_index first, middle, end;
} clc_parts;

FUNCTION clc_parts clc_parts_at(clc_index index, ulong width, ulong count) {
    const ulong first = index / (2 * width) * (2 * width);
    const clc_parts parts = {first, min(first + width, count), min(first + 2 * width, count)};
    return parts;
}

// Cuts the parts down to the stretch that their merge may change.
FUNCTION clc_parts clc_changing_parts(clc_parts parts, clc_segments segments, ulong count) {
    clc_parts changing = parts;
#if SEGMENTED
    const clc_index found = clc_offsets_up_to(segments, parts.middle, 0);
    changing.first = changing.end = parts.middle;
    if (clc_is_inside(segments, found)) {
        changing.first =
            clamp(clc_offset_of(segments, found - 1, count), parts.first, parts.middle);
        changing.end = clamp(clc_offset_of(segments, found, count), parts.middle, parts.end);
    }
#endif
    return changing;
}

// How far a merge may have come in the left part when its output reaches `at`.
typedef struct {
    clc_index least, most;
} clc_path;

FUNCTION clc_path clc_path_at(clc_parts parts, clc_index at) {
    const clc_index most = min(at, parts.middle);
    const clc_path path = {min(most, max(parts.first, sub_sat(at + parts.middle, parts.end))),
                           most};
    return path;
}

// How far it has come. The right part starts at `right_keys`.
FUNCTION clc_index clc_merge_path_between(global const clc_key *keys,
                                          global const clc_key *right_keys, clc_parts parts,
                                          clc_index at, ORDER_PARAMETERS) {
    const clc_path path = clc_path_at(parts, at);
    clc_index left = path.least, most = path.most;
    while (left < most) {
        const clc_index probe = left + (most - left) / 2;
        if (clc_less(right_keys[at - probe - 1], keys[probe], ORDER))
            most = probe;
        else
            left = probe + 1;
    }
    return left;
}

FUNCTION clc_index clc_merge_path(global const clc_key *keys, clc_parts parts, clc_index at,
                                  ORDER_PARAMETERS) {
    return clc_merge_path_between(keys, keys + parts.middle, parts, at, ORDER);
}
