// Sorts a tile in local memory, or with SEGMENTED each segment's part of it. A work-item sorts its
// share in its registers, and levels of merges then double the sorted length. ITEMS is at most 32.
#pragma once
#include "merge_tile.cl"

// A part of a tile.
typedef struct {
    ushort low, high;
} clc_extent;

typedef struct {
    clc_staging staging;
    clc_extent crossing[SEGMENTED ? GROUP : 1]; // the segment that goes on into each share, if any
    uint reach; // the farthest that one of those lies from the start of that share
} clc_sorting;

// The bits from 1 to `count` - 1, for a count of 1 to 32.
FUNCTION uint clc_links(uint count) {
    return (UINT_MAX >> (32 - count)) - 1;
}

// Gives a bit for each element of this share that may change places with the one before it.
// `found` offsets are at most the tile's first index.
FUNCTION uint clc_find_links(clc_tile tile, clc_segments segments, clc_index found,
                             local clc_sorting *sorting) {
    const uint end = min(MINE + ITEMS, tile.valid);
#if SEGMENTED
    uint links = 0, low = MINE, high = MINE;
    for (uint at = MINE, stop; at < end; at = stop, found++) {
        found = clc_offsets_up_to(segments, tile.first + at, found);
        stop = tile.valid;
        if (found <= segments.count)
            stop = (uint)clamp(clc_offset_of(segments, found, tile.first + stop),
                               tile.first + at + 1, tile.first + stop) -
                   (uint)tile.first;
        if (!clc_is_inside(segments, found))
            continue;
        links |= clc_links(min(stop, end) - at) << (at - MINE);
        if (at == MINE) {
            low = (uint)sub_sat(clc_offset_of(segments, found - 1, tile.first + at), tile.first);
            high = low < MINE ? stop : MINE;
        }
    }
    sorting->crossing[ID].low = (ushort)low;
    sorting->crossing[ID].high = (ushort)high;
    atomic_max(&sorting->reach, max(MINE - low, high - MINE));
    return links;
#else
    return MINE < end ? clc_links(end - MINE) : 0;
#endif
}

// Odd-even transposition, which is stable since only neighbours change places.
FUNCTION void clc_sort_share(clc_share *share, uint links, ORDER_PARAMETERS) {
    EACH (round, ITEMS)
        UNROLL for (uint k = 1 + round % 2; k < ITEMS; k += 2) {
            const clc_key earlier = share->keys[k - 1], later = share->keys[k];
            const uint earlier_source = share->sources[k - 1], later_source = share->sources[k];
            const bool swaps = (links >> k & 1) && OVERTAKES(later, earlier);
            share->keys[k - 1] = swaps ? later : earlier;
            share->keys[k] = swaps ? earlier : later;
            share->sources[k - 1] = swaps ? later_source : earlier_source;
            share->sources[k] = swaps ? earlier_source : later_source;
        }
}

// Merges across the start of share `joint`, with `width` shares on either side.
FUNCTION void clc_merge_level(uint joint, uint width, uint valid, local clc_sorting *sorting,
                              ORDER_PARAMETERS) {
    const uint middle = joint * ITEMS;
    uint low = sub_sat(joint, width) * ITEMS, high = min(middle + width * ITEMS, valid);
    if (SEGMENTED && middle < high) {
        low = max(low, (uint)sorting->crossing[joint].low);
        high = min(high, (uint)sorting->crossing[joint].high);
    }
    const bool changes = middle < high && low < MINE + ITEMS && MINE < high;
    clc_share share;
    if (changes) {
        clc_merge_share(&share, low, middle, high, &sorting->staging, ORDER);
        EACH (k, PAIRS * ITEMS)
            share.sources[k] = sorting->staging.sources[share.sources[k]];
    }
    SYNC();
    if (changes)
        clc_put_share(&share, &sorting->staging);
    SYNC();
}

// Leaves the result in the staging. All of the input has been read by then, so it may be
// overwritten.
FUNCTION void clc_sort_tile(const clc_data *data, clc_tile tile, clc_segments segments,
                            clc_index found, local clc_sorting *sorting, ORDER_PARAMETERS) {
    clc_stage(clc_stretch_of(data, tile.first, 0), clc_stretch_of(data, tile.first, tile.valid),
              &sorting->staging, ORDER);
    if (SEGMENTED && ID == 0)
        sorting->reach = 0;
    SYNC_ALL();
    const uint links = clc_find_links(tile, segments, found, sorting);
    clc_share share;
    EACH (k, ITEMS) {
        share.keys[k] = sorting->staging.keys[MINE + k];
        share.sources[k] = MINE + k;
    }
    if (!SEGMENTED && links == clc_links(ITEMS)) // compiled apart, with no test of a link
        clc_sort_share(&share, UINT_MAX, ORDER);
    else if (links)
        clc_sort_share(&share, links, ORDER);
    clc_put_share(&share, &sorting->staging);
    SYNC();
    // Once no segment reaches past the middle of the sorted blocks beside it, one level makes all
    // the merges that are left, each between two halves of such blocks.
    const uint reach = SEGMENTED ? sorting->reach : TILE;
    for (uint block = 1; block * ITEMS < tile.valid && block / 4 * ITEMS < reach; block *= 2) {
        const bool is_last = SEGMENTED && block / 2 * ITEMS >= reach;
        const uint joint = is_last ? (ID + block / 2) & (0 - block) : (ID & (0 - block)) | block;
        clc_merge_level(joint, is_last ? block / 2 : block, tile.valid, sorting, ORDER);
    }
}
