// Batched copy on a CPU, in one launch. Where the ranges are long, each group reads them all, and
// copies what falls in its span of the output. Otherwise a span is of ranges.
#include "ranges.cl"

// A struct of bytes needs no alignment, and moves as vectors. PoCL's vload16 is half as fast.
typedef struct {
    uchar at[128];
} clc_block;

typedef struct {
    uchar at[8];
} clc_word;

// The length is at least that of a T, and the last T may overlap the one before.
#define COPY_IN_UNITS(T, from, to, length)                                                         \
    NO_VECTORS for (size_t next = 0; next < (length); next += sizeof(T)) {                         \
        const size_t at = min((ulong)next, (ulong)((length) - sizeof(T)));                         \
        *(global T *)((to) + at) = *(global const T *)((from) + at);                               \
    }

FUNCTION void clc_copy_bytes(global const uchar *from, global uchar *to, size_t length) {
    if (length >= sizeof(clc_block)) {
        COPY_IN_UNITS(clc_block, from, to, length)
    } else if (length >= sizeof(clc_word)) {
        COPY_IN_UNITS(clc_word, from, to, length)
    } else {
        COPY_IN_UNITS(uchar, from, to, length)
    }
}

KERNEL clc_copy_ranges(RANGE_PARAMETERS, INPUT(in), OUTPUT(out), ulong span, uint are_long) {
    const clc_ranges ranges = RANGES;
    const ulong first = GROUP_ID * span, end = first + span;
    const ulong lowest = are_long ? first : 0, highest = are_long ? end : ULONG_MAX;
    const ulong last = are_long ? count : min(end, count);
    for (ulong index = are_long ? 0 : first; index < last; index++) {
        const clc_range range = clc_range_at(&ranges, index);
        const ulong to = max(range.to, lowest), stop = min(range.to + range.length, highest);
        if (to < stop)
            clc_copy_bytes(OPEN(const uchar, in) + range.from + (to - range.to),
                           OPEN(uchar, out) + to, stop - to);
    }
}
