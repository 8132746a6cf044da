// The carry of algorithms whose fold starts again with each run.
//   WIDE_SUMS  a result is aligned to 8 bytes or more
#pragma once
#include "fold.cl"

#if UNPADDED && defined(IDENTITY) && WIDE_SUMS && COUNTS != 4
typedef ulong clc_starts;
#else
typedef clc_index clc_starts;
#endif

// The runs that start in a stretch of elements, and the fold of the last one so far.
typedef struct {
    clc_starts starts;
#if UNPADDED
    union {
        clc_sum sum;
        clc_starts room[(sizeof(clc_sum) - 1) / sizeof(clc_starts) + 1];
    };
#else
    clc_sum sum;
#endif
} clc_carry;

FUNCTION clc_carry clc_none(void) {
    clc_carry none;
    none.starts = 0;
    none.sum = clc_nothing();
    return none;
}

FUNCTION clc_carry clc_join(clc_carry a, clc_carry b) {
    clc_carry both = b;
    both.starts += a.starts;
    if (!b.starts)
        both.sum = clc_add(a.sum, b.sum);
    return both;
}

// The fold of a run after one more element, which may start the next.
FUNCTION clc_sum clc_go_on(clc_sum sum, clc_sum item, bool starts) {
    if (starts)
        return item;
    return clc_add(sum, item);
}
