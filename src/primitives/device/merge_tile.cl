// Merges within a tile, in local memory. With PAIRS, values move with the keys.
#pragma once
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

// Writes a tile whose two sorted parts are being staged, the first with `from_left` elements.
FUNCTION void clc_merge_staged(const clc_data *data, clc_tile tile, uint from_left,
                               local clc_staging *staging, ORDER_PARAMETERS) {
    SYNC();
    const uint merges = from_left && from_left < tile.valid;
    const uint mine = min(ID * ITEMS, tile.valid);
    if (merges)
        clc_merge(0, 0, from_left, tile.valid, mine, min(mine + ITEMS, tile.valid), staging, ORDER);
    SYNC();
    clc_write(data, tile, merges, staging);
}
