// Sorts few keys by counting, for each, the keys that go before it. That is more work than merging,
// but the whole device shares it, and no step waits for another. ROWS is 1.
//   PAIRS    values move with the keys
//   INDICES  and those are the keys' indices
#include "order.cl"

// A group ranks one block of keys. Its parts each hold that against some blocks of every tile.
#define BLOCK (GROUP < 32 ? GROUP : 32) // as in rank.c

// A key, and the places from `low` to `high` among which it moves.
typedef struct {
    clc_key key;
    uint index, low, high;
} clc_ranked;

FUNCTION void clc_find_range(clc_ranked *mine, clc_segments segments, uint count) {
    mine->low = 0;
    mine->high = count;
#if SEGMENTED
    const clc_segment around = clc_segment_around(segments, mine->index, count);
    const bool is_inside = clc_is_inside(segments, around.found);
    mine->low = is_inside ? (uint)around.low : mine->index;
    mine->high = is_inside ? (uint)around.high : mine->index;
#endif
}

// How many of the block from index `first` on go before the key. Of equal keys the earlier does.
FUNCTION uint clc_count_block(const clc_ranked *mine, local const clc_key *block, uint first,
                              ORDER_PARAMETERS) {
    uint before = 0;
    if (first >= mine->low && first + BLOCK <= mine->index) {
        EACH (k, BLOCK)
            before += !OVERTAKES(mine->key, block[k]);
    } else if (first > mine->index && first + BLOCK <= mine->high) {
        EACH (k, BLOCK)
            before += OVERTAKES(block[k], mine->key);
    } else if (first < mine->high && first + BLOCK > mine->low) {
        EACH (k, BLOCK) {
            const uint other = first + k;
            const clc_key key = block[k];
            const bool is_earlier = other < mine->index;
            const bool overtakes =
                OVERTAKES(is_earlier ? mine->key : key, is_earlier ? key : mine->key);
            before += (overtakes != is_earlier) & (other != mine->index) & (other >= mine->low) &
                      (other < mine->high);
        }
    }
    return before;
}

// Writes the first `wanted` of the sort. The output is not the input.
KERNEL clc_rank(INPUT(keys), INPUT(values), OUTPUT(out_keys), OUTPUT(out_values), uint count,
                uint wanted, ORDER_PARAMETERS, SEGMENT_PARAMETERS) {
    local clc_key staged[TILE] __attribute__((aligned(16)));
    local uint places[BLOCK];
    global const clc_key *keys = OPEN(const clc_key, keys);
    const clc_segments segments = SEGMENTS;
    const uint index = GROUP_ID * BLOCK + ID % BLOCK;
    clc_ranked mine;
    mine.index = min(index, count - 1);
    const clc_key key = keys[mine.index];
    mine.key = STAGED(key);
    if (ID < BLOCK)
        places[ID] = 0;
    uint before = 0;
    for (uint first = 0; first < count; first += TILE) {
        clc_key loaded[RUN];
        EACH (k, RUN)
            loaded[k] = keys[min(first + k * GROUP + ID, count - 1)];
        if (first == 0) // while those arrive
            clc_find_range(&mine, segments, count);
        SYNC();
        EACH (k, RUN)
            staged[k * GROUP + ID] = STAGED(loaded[k]);
        SYNC();
        _Pragma("unroll 1") for (uint at = ID / BLOCK * BLOCK; at < TILE; at += GROUP) {
            before += clc_count_block(&mine, staged + at, first + at, ORDER);
        }
    }
    if (before)
        atomic_add(&places[ID % BLOCK], before);
    SYNC();
    const uint place = mine.low + places[ID % BLOCK];
    if (ID >= BLOCK || index >= count || place >= wanted)
        return;
    OPEN(clc_key, out_keys)[place] = key;
#if INDICES
    OPEN(clc_value, out_values)[place] = index;
#elif PAIRS
    OPEN(clc_value, out_values)[place] = OPEN(const clc_value, values)[index];
#endif
}

// Comes first in a sort in place. One launch is quicker than the driver's two copies.
KERNEL clc_set_aside(INPUT(keys), INPUT(values), OUTPUT(out_keys), OUTPUT(out_values), uint count) {
    const uint index = GROUP_ID * GROUP + ID;
    if (index >= count)
        return;
    OPEN(clc_key, out_keys)[index] = OPEN(const clc_key, keys)[index];
    if (PAIRS)
        OPEN(clc_value, out_values)[index] = OPEN(const clc_value, values)[index];
}
