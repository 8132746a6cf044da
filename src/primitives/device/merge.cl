// Stable merge sort. Each group sorts a tile, and then rounds of merges double the sorted length.
// Merge paths (Green, McColl and Bader, 2012) give every work-item an equal share of each merge.
//   PAIRS       values move with the keys
#include "merge_tile.cl"

// The input may be the output.
KERNEL clc_sort_tiles(DATA_PARAMETERS, ORDER_PARAMETERS, SEGMENT_PARAMETERS, ulong count) {
    local clc_staging staging;
    const clc_data data = DATA;
    const clc_tile tile = clc_tile_at((clc_index)GROUP_ID * TILE, count);
    const uint mine = min(ID * ITEMS, tile.valid), mine_end = min(mine + ITEMS, tile.valid);
    NO_VECTORS for (uint i = ID; i < tile.valid; i += GROUP)
        clc_stage(&data, tile.first + i, i, &staging);
#if SEGMENTED
    const clc_segments segments = SEGMENTS;
    clc_index found = 0;
    for (uint i = mine; i < mine_end; i++) {
        found = clc_offsets_up_to(segments, tile.first + i, found);
        staging.segments[i] =
            clc_is_inside(segments, found)
                ? (ushort)sub_sat(clc_offset_of(segments, found - 1, count), tile.first)
                : (ushort)i;
    }
#endif
    SYNC_ALL();
    uint list = 0;
    for (uint width = 1; width < tile.valid; width *= 2, list = 1 - list) {
        for (uint at = mine; at < mine_end;) {
            const uint first = at & (0 - 2 * width);
            const uint end = min(first + 2 * width, tile.valid), stop = min(end, mine_end);
            clc_merge(list, first, min(first + width, end), end, at, stop, &staging, ORDER);
            at = stop;
        }
        SYNC();
    }
    clc_write(&data, tile, list, &staging);
}

// Where a tile of the output starts in the left part, and the stretch that the merge may change.
typedef struct {
    clc_index left, low, high;
} clc_split;

KERNEL clc_split_merges(INPUT(keys), OUTPUT(splits), ORDER_PARAMETERS, SEGMENT_PARAMETERS,
                        ulong count, ulong width) {
    if (get_global_id(0) * TILE >= count)
        return;
    global const clc_key *keys = OPEN(const clc_key, keys);
    const clc_index at = (clc_index)get_global_id(0) * TILE;
    const clc_segments segments = SEGMENTS;
    const clc_parts parts = clc_changing_parts(clc_parts_at(at, width, count), segments, count);
    const clc_split split = {clc_merge_path(keys, parts, at, ORDER), parts.first, parts.end};
    OPEN(clc_split, splits)[get_global_id(0)] = split;
}

KERNEL clc_merge_tiles(DATA_PARAMETERS, ORDER_PARAMETERS, INPUT(splits), ulong count, ulong width) {
    local clc_staging staging;
    const clc_data data = DATA;
    const clc_tile tile = clc_tile_at((clc_index)GROUP_ID * TILE, count);
    const clc_parts parts = clc_parts_at(tile.first, width, count);
    global const clc_split *splits = OPEN(const clc_split, splits) + GROUP_ID;
    const clc_split split = splits[0];
    const clc_index right = tile.first + parts.middle - split.left;
    const clc_index left_end = tile.first + tile.valid == parts.end ? parts.middle : splits[1].left;
    const uint from_left =
        (uint)clamp(sub_sat(left_end, split.left),
                    sub_sat((clc_index)tile.valid, parts.end - right), (clc_index)tile.valid);
    NO_VECTORS for (uint i = ID; i < tile.valid; i += GROUP) {
        const clc_index from = i < from_left ? split.left + i : right + (i - from_left);
        clc_stage(&data, from, i, &staging);
        if (SEGMENTED)
            staging.segments[i] = (ushort)((from >= split.low) + (from >= split.high));
    }
    clc_merge_staged(&data, tile, from_left, &staging, ORDER);
}
