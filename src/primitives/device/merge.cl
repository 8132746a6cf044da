// Stable merge sort. Each group sorts a tile, and then rounds of merges double the sorted length.
// Merge paths (Green, McColl and Bader, 2012) give every work-item an equal share of each merge.
//   PAIRS       values move with the keys
#include "order.cl"

// Elements stay where they were loaded, and lists of their places are sorted.
typedef struct {
    clc_key keys[TILE];
    clc_value values[PAIRS ? TILE : 1];
    ushort lists[2][TILE];
    ushort segments[SEGMENTED ? TILE : 1]; // equal for the elements of one
} clc_staging;

#define DATA_PARAMETERS INPUT(keys), INPUT(values), OUTPUT(out_keys), OUTPUT(out_values)
#define DATA                                                                                       \
    {                                                                                              \
        OPEN(const clc_key, keys), OPEN(const clc_value, values), OPEN(clc_key, out_keys),         \
            OPEN(clc_value, out_values)                                                            \
    }

typedef struct {
    global const clc_key *keys;
    global const clc_value *values;
    global clc_key *out_keys;
    global clc_value *out_values;
} clc_data;

FUNCTION void clc_stage(const clc_data *data, clc_index from, uint to, local clc_staging *staging) {
    staging->keys[to] = data->keys[from];
    if (PAIRS)
        staging->values[to] = data->values[from];
    staging->lists[0][to] = (ushort)to;
}

FUNCTION void clc_write(const clc_data *data, clc_tile tile, uint list,
                        local clc_staging *staging) {
    for (uint i = ID; i < tile.valid; i += GROUP) {
        const uint from = staging->lists[list][i];
        data->out_keys[tile.first + i] = staging->keys[from];
        if (PAIRS)
            data->out_values[tile.first + i] = staging->values[from];
    }
}

FUNCTION bool clc_overtakes(uint later, uint earlier, local clc_staging *staging,
                            ORDER_PARAMETERS) {
    return (!SEGMENTED || staging->segments[later] == staging->segments[earlier]) &&
           clc_less(staging->keys[later], staging->keys[earlier], ORDER);
}

// Merges a list's sorted parts from `first` to `middle` and on to `end`, and writes the results
// from `at` to `stop` into the other list.
FUNCTION void clc_merge(uint list, uint first, uint middle, uint end, uint at, uint stop,
                        local clc_staging *staging, ORDER_PARAMETERS) {
    local const ushort *from = staging->lists[list];
    uint left = max(first, sub_sat(at + middle, end));
    for (uint most = min(at, middle); left < most;) {
        const uint probe = (left + most) / 2;
        if (clc_overtakes(from[at + middle - probe - 1], from[probe], staging, ORDER))
            most = probe;
        else
            left = probe + 1;
    }
    for (uint right = at + middle - left; at < stop; at++) {
        const uint a = from[min(left, middle - 1)], b = from[min(right, end - 1)];
        const bool takes_b = left == middle || (right < end && clc_overtakes(b, a, staging, ORDER));
        staging->lists[1 - list][at] = (ushort)(takes_b ? b : a);
        left += !takes_b;
        right += takes_b;
    }
}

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
    SYNC();
    const uint merges = from_left && from_left < tile.valid;
    const uint mine = min(ID * ITEMS, tile.valid);
    if (merges)
        clc_merge(0, 0, from_left, tile.valid, mine, min(mine + ITEMS, tile.valid), &staging,
                  ORDER);
    SYNC();
    clc_write(&data, tile, merges, &staging);
}
