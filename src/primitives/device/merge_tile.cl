// Merges within a tile. Each work-item makes ITEMS neighbouring results in its registers, from keys
// in local memory. ITEMS is odd, so that the work-items start in different banks.
//   PAIRS  values move with the keys
#pragma once
#include "order.cl"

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

// Values stay where they were loaded, and each key takes along the place of its own.
typedef struct {
    clc_key keys[TILE + 1]; // a merge reads one ahead
    clc_value values[PAIRS ? TILE : 1];
    ushort sources[PAIRS ? TILE : 1];
} clc_staging;

typedef struct {
    clc_key keys[ITEMS];
    uint sources[ITEMS];
} clc_share;

#define MINE (ID * ITEMS) // where this work-item's share starts

// Elements of a tile that come from one place.
typedef struct {
    global const clc_key *keys;
    global const clc_value *values;
    clc_index first;
    uint count;
} clc_stretch;

FUNCTION clc_stretch clc_stretch_of(const clc_data *data, clc_index first, uint count) {
    const clc_stretch stretch = {data->keys, data->values, first, count};
    return stretch;
}

// Stages two stretches, which are not both empty, and pads them with their last element. No load is
// under a condition, so all are in flight at once.
FUNCTION void clc_stage(clc_stretch left, clc_stretch right, local clc_staging *staging,
                        ORDER_PARAMETERS) {
    clc_key keys[ITEMS];
    clc_value values[ITEMS];
    EACH (k, ITEMS) {
        const uint i = min(k * GROUP + ID, left.count + right.count - 1);
        const bool is_left = i < left.count;
        const clc_index from = i + (is_left ? left.first : right.first - left.count);
        keys[k] = (is_left ? left.keys : right.keys)[from];
        if (PAIRS)
            values[k] = (is_left ? left.values : right.values)[from];
    }
    EACH (k, ITEMS) {
        staging->keys[k * GROUP + ID] = STAGED(keys[k]);
        if (PAIRS)
            staging->values[k * GROUP + ID] = values[k];
    }
}

FUNCTION void clc_put_share(const clc_share *share, local clc_staging *staging) {
    EACH (k, ITEMS) {
        staging->keys[MINE + k] = share->keys[k];
        if (PAIRS)
            staging->sources[MINE + k] = (ushort)share->sources[k];
    }
}

// Writes the tile's elements from `first` to `end`.
FUNCTION void clc_write(const clc_data *data, clc_index tile_first, uint first, uint end,
                        local clc_staging *staging, ORDER_PARAMETERS) {
    global clc_key *keys = data->out_keys + tile_first + ID;
    const int from = (int)(first - ID), to = (int)(end - ID);
    EACH (k, ITEMS) {
        const int at = (int)(k * GROUP);
        const clc_key key = UNSTAGED(staging->keys[at + ID]);
        if ((first && at < from) || at >= to)
            continue;
        keys[at] = key;
        if (PAIRS)
            (data->out_values + tile_first + ID)[at] = staging->values[staging->sources[at + ID]];
    }
}

// Makes this work-item's share of the merge of the sorted parts from `low` to `middle` and on to
// `high`. What lies outside them keeps its place. The sources are where the keys stood just now.
// Merge paths (Green, McColl and Bader, 2012) find where the share starts.
FUNCTION void clc_merge_share(clc_share *share, uint low, uint middle, uint high,
                              local clc_staging *staging, ORDER_PARAMETERS) {
    local const clc_key *keys = staging->keys;
    uint most = min(MINE, middle);
    uint left = min(most, max(low, sub_sat(MINE + middle, high)));
    while (left < most) {
        const uint probe = (left + most) / 2;
        if (OVERTAKES(keys[MINE + middle - probe - 1], keys[probe]))
            most = probe;
        else
            left = probe + 1;
    }
    // One number follows both parts: after k steps they are at middle + k - ahead and MINE + ahead.
    uint ahead = middle - left;
    const uint kept = SEGMENTED ? sub_sat(low, MINE) : 0, room = high - MINE;
    clc_key earlier = keys[left], later = keys[MINE + ahead];
    EACH (k, ITEMS) {
        const bool overtakes = ahead < room && k >= kept && OVERTAKES(later, earlier);
        const bool takes_later = overtakes | (ahead == k);
        share->keys[k] = takes_later ? later : earlier;
        share->sources[k] = takes_later ? MINE + ahead : middle + k - ahead;
        const clc_key next = (keys + 1)[share->sources[k]];
        earlier = takes_later ? earlier : next;
        later = takes_later ? next : later;
        ahead += takes_later;
    }
}

// Merges two sorted stretches into the output from `first` on. Place a barrier before the next
// call.
FUNCTION void clc_merge_stretches(clc_stretch left, clc_stretch right, const clc_data *data,
                                  clc_index first, local clc_staging *staging, ORDER_PARAMETERS) {
    const uint count = left.count + right.count;
    clc_stage(left, right, staging, ORDER);
    SYNC();
    clc_share share = {0}; // or else NVRTC keeps its registers from one call in a loop to the next
    if (MINE < count)
        clc_merge_share(&share, 0, left.count, count, staging, ORDER);
    SYNC();
    if (MINE < count)
        clc_put_share(&share, staging);
    SYNC();
    clc_write(data, first, 0, count, staging, ORDER);
}
