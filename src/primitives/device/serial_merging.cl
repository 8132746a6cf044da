// Merges two sorted parts on one core of a CPU. With PAIRS, values move with the keys.
// No branch depends on a comparison, since a CPU would guess half of them wrong.
#pragma once
#include "order.cl"

#define SIDE_PARAMETERS(side) OUTPUT(side##_keys), OUTPUT(side##_values)
#define SIDE(side)                                                                                 \
    { OPEN(clc_key, side##_keys), OPEN(clc_value, side##_values) }

// An input, an output, or room for a copy.
typedef struct {
    global clc_key *keys;
    global clc_value *values;
} clc_side;

typedef struct {
    size_t first, end;
} clc_range;

FUNCTION clc_range clc_range_of(size_t first, size_t end) {
    const clc_range range = {first, end};
    return range;
}

FUNCTION void clc_move(clc_side from, size_t source, clc_side to, size_t target) {
    to.keys[target] = from.keys[source];
    if (PAIRS)
        to.values[target] = from.values[source];
}

// From `a` for 0 and `b` for 1. If LLVM could see that this is a choice, it would make a branch.
FUNCTION void clc_move_either(size_t which, clc_side a, size_t in_a, clc_side b, size_t in_b,
                              clc_side to, size_t target) {
    global clc_key *const keys[2] = {a.keys + in_a, b.keys + in_b};
    to.keys[target] = *keys[which];
#if PAIRS
    global clc_value *const values[2] = {a.values + in_a, b.values + in_b};
    to.values[target] = *values[which];
#endif
}

// Works from both ends at once, since each step must wait for the one before it. As many steps as
// the shorter part has elements cannot leave either, and so need no checks.
FUNCTION void clc_merge(clc_side lefts, clc_range left_part, clc_side rights, clc_range right_part,
                        clc_side to, size_t first, ORDER_PARAMETERS) {
    clc_range left = left_part, right = right_part;
    clc_range out = {first, first + (left.end - left.first) + (right.end - right.first)};
    while (left.first < left.end && right.first < right.end) {
        const size_t steps = min((ulong)(left.end - left.first), (ulong)(right.end - right.first));
        NO_VECTORS for (const size_t stop = out.first + steps; out.first < stop;) {
            const size_t right_leads =
                clc_less(rights.keys[right.first], lefts.keys[left.first], ORDER);
            clc_move_either(right_leads, lefts, left.first, rights, right.first, to, out.first++);
            left.first += 1 - right_leads;
            right.first += right_leads;
            const size_t left_trails =
                clc_less(rights.keys[right.end - 1], lefts.keys[left.end - 1], ORDER);
            clc_move_either(left_trails, rights, right.end - 1, lefts, left.end - 1, to, --out.end);
            left.end -= left_trails;
            right.end -= 1 - left_trails;
        }
    }
    const size_t is_left = left.first < left.end;
    NO_VECTORS _Pragma("nounroll") for (size_t i = 0; out.first + i < out.end; i++)
        clc_move_either(is_left, rights, right.first + i, lefts, left.first + i, to, out.first + i);
}
