// Stable merge sort. Each group sorts a tile, and then rounds of merges double the sorted length,
// with a group for each tile of their output.
#include "cuts.cl"
#include "sort_tile.cl"

#define SPARE_PARAMETERS OUTPUT(spare_keys), OUTPUT(spare_values)

#if SEGMENTED
KERNEL clc_find_cuts(CUT_PARAMETERS, SEGMENT_PARAMETERS) {
    const clc_cuts cuts = CUTS;
    const clc_segments segments = SEGMENTS;
    const uint tile = (uint)get_global_id(0);
    if (tile <= tiles)
        cuts.list[tile] = clc_find_cut(&cuts, segments, tile);
    if (tile == 0)
        *clc_most_rounds(&cuts) = 0;
}
#endif

// The input may be the output.
KERNEL clc_sort_tiles(DATA_PARAMETERS, SPARE_PARAMETERS, ORDER_PARAMETERS, CUT_PARAMETERS,
                      SEGMENT_PARAMETERS) {
    local clc_sorting sorting;
    const clc_cuts cuts = CUTS;
    const clc_cut start = clc_cut_at(&cuts, GROUP_ID), end = clc_cut_at(&cuts, GROUP_ID + 1);
    const clc_tile tile = {start.at, (uint)(end.at - start.at)};
    clc_segments near = SEGMENTS;
    if (SEGMENTED && tiles > 1)
        near.count = min(near.count, end.found);
    clc_data data = DATA;
    clc_sort_tile(&data, tile, near, start.found, &sorting, ORDER);

    // The pieces at the two ends go to where their first round reads.
    uint first = 0, stop = tile.valid;
    if (clc_is_in_spare(&start, 0))
        first = (uint)(min(start.high, end.at) - start.at);
    if (clc_is_in_spare(&end, 0))
        stop = (uint)sub_sat(end.low, start.at);
    if (first < stop)
        clc_write(&data, tile.first, first, stop, &sorting.staging, ORDER);
    data.out_keys = OPEN(clc_key, spare_keys);
    data.out_values = OPEN(clc_value, spare_values);
    if (first)
        clc_write(&data, tile.first, 0, first, &sorting.staging, ORDER);
    if (SEGMENTED && max(first, stop) < tile.valid)
        clc_write(&data, tile.first, max(first, stop), tile.valid, &sorting.staging, ORDER);
    if (SEGMENTED && ID == 0 && start.pieces > 1)
        atomic_max(clc_most_rounds(&cuts), clc_rounds(&start));
}

#define ROUND_PARAMETERS                                                                           \
    OUTPUT(keys), OUTPUT(values), SPARE_PARAMETERS, ORDER_PARAMETERS, CUT_PARAMETERS,              \
        OUTPUT(splits), uint round

// Finds how much of the left part comes before each tile of a round's output.
KERNEL clc_split_merges(ROUND_PARAMETERS) {
    const clc_cuts cuts = CUTS;
    const uint tile = (uint)get_global_id(0);
    if (tile >= tiles)
        return;
    const clc_cut cut = clc_cut_at(&cuts, tile);
    if (round >= clc_rounds(&cut))
        return;
    global const clc_key *keys =
        clc_is_in_spare(&cut, round) ? OPEN(clc_key, spare_keys) : OPEN(clc_key, keys);
    const clc_parts parts = clc_parts_of(&cuts, &cut, tile - cut.first_tile, round);
    OPEN(clc_index, splits)[tile] = clc_merge_path(keys, parts, cut.at, ORDER);
}

// At each step of a group's search, for each end of its piece. They are one sub-group's loads.
#define PROBES 31u

// Narrows down both ends' paths. Each step waits for memory once, and does the work of five of a
// binary search.
FUNCTION void clc_search_together(global const clc_key *keys, clc_parts parts,
                                  const clc_index *ends, clc_path *paths, local uint *passed,
                                  ORDER_PARAMETERS) {
    uint seen[2] = {0, 0};
    if (ID == 0)
        passed[0] = passed[1] = 0;
    while (paths[0].least < paths[0].most || paths[1].least < paths[1].most) {
        SYNC();
        EACH (turn, (2 * PROBES + 1) / GROUP + 1) {
            const uint i = turn * GROUP + ID, end = i / (PROBES + 1);
            const clc_index least = end ? paths[1].least : paths[0].least;
            const clc_index most = end ? paths[1].most : paths[0].most;
            const clc_index at = end ? ends[1] : ends[0];
            const clc_index probe =
                least + (i % (PROBES + 1) + 1) * ((most - least) / (PROBES + 1) + 1) - 1;
            if (end < 2 && probe < most &&
                !clc_less(keys[parts.middle + (at - probe - 1)], keys[probe], ORDER))
                atomic_inc(&passed[end]);
        }
        SYNC();
        EACH (end, 2) {
            const clc_index step = (paths[end].most - paths[end].least) / (PROBES + 1) + 1;
            paths[end].least += (passed[end] - seen[end]) * step;
            paths[end].most = min(paths[end].most, paths[end].least + step - 1);
            seen[end] = passed[end];
        }
    }
}

// `splits` are at the piece's tile, or else the group searches for itself.
FUNCTION void clc_merge_piece(const clc_data *data, const clc_cuts *cuts, const clc_cut *cut,
                              clc_index piece, uint round, global const clc_index *splits,
                              bool has_splits, local clc_staging *staging, local uint *passed,
                              ORDER_PARAMETERS) {
    const clc_parts parts = clc_parts_of(cuts, cut, piece, round);
    const clc_index ends[2] = {clc_piece_start(cuts, cut, piece),
                               clc_piece_start(cuts, cut, piece + 1)};
    clc_path paths[2];
    EACH (end, 2) {
        paths[end] = clc_path_at(parts, ends[end]);
        if (has_splits && paths[end].least < paths[end].most)
            paths[end].least = paths[end].most = splits[end];
    }
    clc_search_together(data->keys, parts, ends, paths, passed, ORDER);
    const clc_index left = paths[0].least, count = ends[1] - ends[0];
    const uint from_left = (uint)min(sub_sat(paths[1].least, left), count);
    clc_merge_stretches(
        clc_stretch_of(data, left, from_left),
        clc_stretch_of(data, parts.middle + (ends[0] - left), (uint)count - from_left), data,
        ends[0], staging, ORDER);
}

// With SEGMENTED there may be fewer groups than tiles, so that a round that no segment needs is
// soon over. A tile then has up to two pieces: one that goes on, and one that begins a segment.
KERNEL clc_merge_tiles(ROUND_PARAMETERS, uint has_splits) {
    local clc_staging staging;
    local uint passed[2];
    const clc_cuts cuts = CUTS;
    global clc_key *keys = OPEN(clc_key, keys), *spare_keys = OPEN(clc_key, spare_keys);
    global clc_value *values = OPEN(clc_value, values),
                     *spare_values = OPEN(clc_value, spare_values);
    const uint turns = !SEGMENTED ? 1
                       : round < *clc_most_rounds(&cuts)
                           ? 2 * ((tiles - GROUP_ID - 1) / GROUP_COUNT + 1)
                           : 0;
    for (uint turn = 0; turn < turns; turn++) {
        const uint tile = GROUP_ID + turn / 2 * GROUP_COUNT;
        const clc_cut cut = clc_cut_at(&cuts, tile + turn % 2);
        if (SEGMENTED && (round >= clc_rounds(&cut) || (turn % 2 && cut.first_tile != tile)))
            continue;
        const bool is_in_spare = clc_is_in_spare(&cut, round);
        const clc_data data = {is_in_spare ? spare_keys : keys, is_in_spare ? spare_values : values,
                               is_in_spare ? keys : spare_keys,
                               is_in_spare ? values : spare_values};
        clc_merge_piece(&data, &cuts, &cut, tile - cut.first_tile, round,
                        OPEN(const clc_index, splits) + tile, has_splits, &staging, passed, ORDER);
        if (SEGMENTED)
            SYNC();
    }
}
