// Merges two sorted inputs on a CPU. Each group makes a span of the output.
#include "serial_merging.cl"

KERNEL clc_merge_spans(SIDE_PARAMETERS(lefts), SIDE_PARAMETERS(rights), SIDE_PARAMETERS(to),
                       ORDER_PARAMETERS, ulong first_count, ulong count, ulong span) {
    const clc_side lefts = SIDE(lefts), rights = SIDE(rights), to = SIDE(to);
    const clc_parts parts = {0, first_count, count};
    const clc_index first = GROUP_ID * span, end = SPAN_END(count, span);
    const clc_index left = clc_merge_path_between(lefts.keys, rights.keys, parts, first, ORDER);
    // Inputs that are not sorted could give any path.
    const clc_index left_end =
        clamp(clc_merge_path_between(lefts.keys, rights.keys, parts, end, ORDER), left,
              left + (end - first));
    clc_merge(lefts, clc_range_of(left, left_end), rights,
              clc_range_of(first - left, end - left_end), to, first, ORDER);
}
