// Where the tiles of a merge sort start, and which of them the rounds must merge.
//
// Tiles start `stride` apart. With SEGMENTED that is less than TILE, and a tile starts earlier if
// that spares a segment a cut. A segment that is cut all the same lies in pieces, one in each tile
// that it touches. Those are numbered from its own start, so it takes only the rounds that its
// length asks for. Without SEGMENTED, all the input is one such segment.
#pragma once
#include "order.cl"

// The start of a tile. merge.c knows the size.
typedef struct {
    clc_index at;
    clc_index found;              // offsets that are at most `at`
    clc_index low, high;          // the segment there
    clc_index first_tile, pieces; // of that segment; one piece unless it is cut here
} clc_cut;

#define CUT_PARAMETERS OUTPUT(cuts), ulong count, uint stride, uint tiles
#define CUTS                                                                                       \
    { OPEN(clc_cut, cuts), count, stride, tiles }

typedef struct {
    global clc_cut *list; // one for each tile and one for the end, if segments have several tiles
    clc_index count;
    uint stride, tiles;
} clc_cuts;

// After the list: the rounds of the segment that takes the most.
FUNCTION global uint *clc_most_rounds(const clc_cuts *cuts) {
    return (global uint *)(cuts->list + cuts->tiles + 1);
}

FUNCTION uint clc_rounds(const clc_cut *cut) {
    return 32 - clz((uint)cut->pieces - 1);
}

// Each round moves a segment between the output and the spare room, and its last ends in the
// output.
FUNCTION bool clc_is_in_spare(const clc_cut *cut, uint round) {
    return (clc_rounds(cut) - round) % 2;
}

// All tiles of a segment agree on it, so a round reads only what has been written.
FUNCTION clc_cut clc_find_cut(const clc_cuts *cuts, clc_segments segments, uint tile) {
    const clc_index at = tile < cuts->tiles ? (clc_index)tile * cuts->stride : cuts->count;
    const clc_segment around = clc_segment_around(segments, at, cuts->count);
    clc_cut cut = {at, around.found, around.low, around.high, tile, 1};
    const uint slack = TILE - cuts->stride;
    if (!clc_is_inside(segments, cut.found) || at == cuts->count)
        return cut;
    if (at - cut.low <= slack) {
        cut.at = cut.low;
    } else {
        cut.first_tile = (cut.low + slack) / cuts->stride;
        cut.pieces = (cut.high - 1) / cuts->stride + 1 - cut.first_tile;
    }
    return cut;
}

FUNCTION clc_cut clc_cut_at(const clc_cuts *cuts, uint tile) {
    clc_cut cut = {0, 0, 0, cuts->count, 0, cuts->tiles};
    if (SEGMENTED && cuts->tiles > 1)
        cut = cuts->list[tile];
    else
        cut.at = tile < cuts->tiles ? (clc_index)tile * TILE : cuts->count;
    return cut;
}

FUNCTION clc_index clc_piece_start(const clc_cuts *cuts, const clc_cut *cut, clc_index piece) {
    if (piece >= cut->pieces)
        return cut->high;
    return piece ? (cut->first_tile + piece) * cuts->stride : cut->low;
}

// The two sorted parts whose merge makes a piece in that round.
FUNCTION clc_parts clc_parts_of(const clc_cuts *cuts, const clc_cut *cut, clc_index piece,
                                uint round) {
    const clc_index width = (clc_index)1 << round, first = piece & (0 - 2 * width);
    const clc_parts parts = {clc_piece_start(cuts, cut, first),
                             clc_piece_start(cuts, cut, first + width),
                             clc_piece_start(cuts, cut, first + 2 * width)};
    return parts;
}
