// Stable merge sort on a CPU. Each group sorts its span, and then rounds of merges double the
// sorted length, with a span of the output for each group.
#include "serial_merging.cl"

#define LEAF 8u

FUNCTION clc_side clc_either(bool takes_b, clc_side a, clc_side b) {
    const clc_side side = {takes_b ? b.keys : a.keys, takes_b ? b.values : a.values};
    return side;
}

FUNCTION void clc_copy(clc_side from, size_t source, clc_side to, clc_range target) {
    for (size_t i = 0; target.first + i < target.end; i++)
        clc_move(from, source + i, to, target.first + i);
}

// Sorts 1 to LEAF elements by counting how many come before each. `to` may be `from`.
FUNCTION void clc_sort_leaf(clc_side from, clc_side to, size_t first, uint length,
                            ORDER_PARAMETERS) {
    clc_key keys[LEAF];
    clc_value values[LEAF];
    uint ranks[LEAF];
    UNROLLED (k, LEAF) {
        keys[k] = from.keys[first + min(k, length - 1)];
        if (PAIRS)
            values[k] = from.values[first + min(k, length - 1)];
        ranks[k] = k;
    }
    UNROLLED (later, LEAF)
        UNROLLED (earlier, LEAF) {
            if (earlier >= later)
                continue;
            const uint overtakes = (later < length) & clc_less(keys[later], keys[earlier], ORDER);
            ranks[earlier] += overtakes;
            ranks[later] -= overtakes;
        }
    // The padding goes first, to where a real element then replaces it.
    UNROLLED (back, LEAF) {
        const uint k = LEAF - 1 - back;
        const size_t target = first + min(ranks[k], length - 1);
        to.keys[target] = keys[k];
        if (PAIRS)
            to.values[target] = values[k];
    }
}

// Where a part starts, of 2^level whose lengths differ by one at most.
FUNCTION size_t clc_cut(clc_range range, ulong part, uint level) {
    return range.first + (part * (range.end - range.first) >> level);
}

// The range has 1 to 2^32 elements.
FUNCTION void clc_sort_range(clc_side data, clc_side spare, bool ends_in_spare, clc_range range,
                             ORDER_PARAMETERS) {
    uint level = 32 - clz((uint)((range.end - range.first - 1) / LEAF));
    bool is_in_spare = ends_in_spare != (level & 1);
    for (ulong part = 0; part < 1UL << level; part++) {
        const size_t first = clc_cut(range, part, level);
        clc_sort_leaf(data, clc_either(is_in_spare, data, spare), first,
                      (uint)(clc_cut(range, part + 1, level) - first), ORDER);
    }
    for (; level; level--, is_in_spare = !is_in_spare) {
        const clc_side from = clc_either(is_in_spare, data, spare);
        const clc_side to = clc_either(is_in_spare, spare, data);
        for (ulong part = 0; part < 1UL << level; part += 2) {
            const size_t first = clc_cut(range, part, level);
            const size_t middle = clc_cut(range, part + 1, level);
            clc_merge(from, clc_range_of(first, middle), from,
                      clc_range_of(middle, clc_cut(range, part + 2, level)), to, first, ORDER);
        }
    }
}

KERNEL clc_sort_spans(SIDE_PARAMETERS(data), SIDE_PARAMETERS(spare), ORDER_PARAMETERS,
                      SEGMENT_PARAMETERS, ulong count, ulong span, uint ends_in_spare) {
    const clc_side data = SIDE(data), spare = SIDE(spare);
    const clc_index first = GROUP_ID * span, end = SPAN_END(count, span);
#if SEGMENTED
    const clc_segments segments = SEGMENTS;
    clc_index next = clc_offsets_up_to(segments, first, 0);
    for (clc_index at = first; at < end; next++) {
        const clc_index stop =
            next > segments.count ? end : max(at, clc_offset_of(segments, next, end));
        if (at < stop && clc_is_inside(segments, next))
            clc_sort_range(data, spare, ends_in_spare, clc_range_of(at, stop), ORDER);
        else if (ends_in_spare)
            clc_copy(data, at, spare, clc_range_of(at, stop));
        at = stop;
    }
#else
    clc_sort_range(data, spare, ends_in_spare, clc_range_of(first, end), ORDER);
#endif
}

KERNEL clc_merge_spans(SIDE_PARAMETERS(from), SIDE_PARAMETERS(to), ORDER_PARAMETERS,
                       SEGMENT_PARAMETERS, ulong count, ulong span, ulong width) {
    const clc_side from = SIDE(from), to = SIDE(to);
    const clc_segments segments = SEGMENTS;
    const clc_index first = GROUP_ID * span, end = SPAN_END(count, span);
    const clc_parts parts = clc_changing_parts(clc_parts_at(first, width, count), segments, count);
    const clc_index low = clamp(parts.first, first, end), high = clamp(parts.end, first, end);
    clc_copy(from, first, to, clc_range_of(first, low));
    clc_copy(from, high, to, clc_range_of(high, end));
    if (low == high)
        return;
    const clc_index left = clc_merge_path(from.keys, parts, low, ORDER);
    const clc_index left_end =
        clamp(clc_merge_path(from.keys, parts, high, ORDER), left, left + (high - low));
    clc_merge(from, clc_range_of(left, left_end), from,
              clc_range_of(low + parts.middle - left, high + parts.middle - left_end), to, low,
              ORDER);
}
