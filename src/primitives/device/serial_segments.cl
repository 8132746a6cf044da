// Reduce by segment on a CPU. A group folds the segments that start in its span, as far as that
// goes. The last of them may go on, so it is left to whichever group finishes last.
#include "segments.cl"
#include "serial_fold.cl"

// A group publishes two: what lies before its first segment, and its last segment.
typedef struct {
    clc_index number; // of the segment, from 1; 0 for none
    clc_sum sum;
} clc_carry;

FUNCTION clc_carry clc_none(void) {
    clc_carry none;
    none.number = 0;
    none.sum = clc_nothing();
    return none;
}

FUNCTION clc_carry clc_join(clc_carry a, clc_carry b) {
    if (b.number)
        return b;
    clc_carry both = a;
    both.sum = clc_add(a.sum, b.sum);
    return both;
}

#include "serial_chain.cl"

// How many segments start before `index`.
FUNCTION clc_index clc_segments_before(clc_segments segments, clc_index index) {
    return index ? min(clc_offsets_up_to(segments, index - 1, 0), segments.count) : 0;
}

FUNCTION void clc_close(clc_carry segment, clc_sum initial, global clc_output *out) {
    if (segment.number)
        out[segment.number - 1] = clc_result(clc_add(initial, segment.sum));
}

KERNEL clc_reduce_segments(INPUT(in), OUTPUT(out), INITIAL_PARAMETERS, SEGMENT_PARAMETERS,
                           ulong count, ulong span, global clc_workspace *work, uint tag) {
    local uint ticket;
    const clc_terms terms = {OPEN(const clc_input, in), OPEN(const clc_input, in)};
    const clc_segments segments = SEGMENTS;
    const clc_chain chain = clc_open_chain(work, tag);
    global clc_output *out = OPEN(clc_output, out);
    const clc_index first = GROUP_ID * span, end = SPAN_END(count, span);
    const clc_index least = clc_segments_before(segments, first);
    const clc_index most = end == count ? segments.count : clc_segments_before(segments, end);

    clc_carry last = clc_none();
    clc_index at = least ? first : clc_offset_of(segments, 0, end);
    for (clc_index number = least; number <= max(least, most); number++) {
        const clc_index stop = max(at, clc_offset_of(segments, number, end));
        clc_close(last, INITIAL, out);
        last.number = number == least ? 0 : number;
        last.sum = clc_fold_range(terms, at, stop);
        if (number == least)
            clc_publish(chain, 2 * GROUP_ID, OWN, last);
        at = stop;
    }
    if (!last.number)
        last = clc_none();
    clc_publish(chain, 2 * GROUP_ID + 1, OWN, last);

    if (!clc_is_last_to_finish(work, &ticket))
        return;
    clc_carry open = clc_none();
    for (uint slot = 0; slot < 2 * GROUP_COUNT; slot++) {
        const clc_carry part = clc_await_slot(chain, slot);
        if (part.number)
            clc_close(open, INITIAL, out);
        open = clc_join(open, part);
    }
    clc_close(open, INITIAL, out);
}
