// The carry of algorithms whose fold starts again with each run.
//   WIDE_SUMS  a result is aligned to 8 bytes or more
#pragma once
#include "fold.cl"

// The runs that start in a stretch of elements, and the fold of the last one so far.
typedef struct {
#if USES_PTX && defined(IDENTITY) && WIDE_SUMS && COUNTS != 4 // padding would put it in memory
    ulong starts;
#else
    clc_index starts;
#endif
    clc_sum sum;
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
