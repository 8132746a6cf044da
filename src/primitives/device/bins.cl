// An element's bin comes from BY_EDGES, from equal bins of floating-point numbers (EVEN_REALS) or
// of integers (EVEN_INTEGERS), or else from the user's clc_choose.
//   HALVES    the elements and the edges are halves
//   CHANNELS  elements in a pixel, if more than one; the first COUNTED have bins of their own
#pragma once
#include "tile.cl"

#if HALVES
typedef float clc_real;
#define VALUE(element) clc_widen(element)
#else
typedef clc_input clc_real;
#define VALUE(element) (element)
#endif

// Each clc_bin gives `bins` for an element that is in none.

#if EVEN_REALS

#define RULE_PARAMETERS clc_real low, clc_real high, clc_real shrink, clc_real scale
#define RULE low, high, shrink, scale

// `shrink` is 1, or a power of two that keeps the width and the scale within the type's range.
FUNCTION uint clc_bin(clc_input element, clc_index index, uint bins, RULE_PARAMETERS) {
    const clc_real x = VALUE(element);
    if (!(x >= low && x < high))
        return bins;
    return min((uint)((x * shrink - low * shrink) * scale), bins - 1);
}

#elif EVEN_INTEGERS

#define RULE_PARAMETERS                                                                            \
    clc_input least, clc_input most, ulong low, ulong last, ulong whole, ulong fraction
#define RULE least, most, low, last, whole, fraction

// Exactly (x - low) * bins / (last + 1). The scale is whole + fraction / 2^64, rounded up, which
// can overshoot by one only if the bins cover more than 32 bits.
FUNCTION uint clc_bin(clc_input x, clc_index index, uint bins, RULE_PARAMETERS) {
    if (x < least || x > most)
        return bins;
#if EVEN_INTEGERS == 32
    const ulong distance = (uint)x - (uint)low;
    return (uint)(distance * whole + mul_hi(distance, fraction));
#else
    const ulong distance = (ulong)x - low;
    const ulong bin = distance * whole + mul_hi(distance, fraction);
    const ulong edge_low = bin * last + bin;
    const ulong edge_high = mul_hi(bin, last) + (edge_low < bin);
    const ulong high = mul_hi(distance, (ulong)bins);
    return (uint)bin - (edge_high > high || (edge_high == high && edge_low > distance * bins));
#endif
}

#elif BY_EDGES

#define RULE_PARAMETERS INPUT(edges)
#define RULE edges_root, edges_offset

FUNCTION uint clc_bin(clc_input x, clc_index index, uint bins, RULE_PARAMETERS) {
    global const clc_input *edges = OPEN(const clc_input, edges);
    if (!(VALUE(x) >= VALUE(edges[0]) && VALUE(x) < VALUE(edges[bins])))
        return bins;
    uint bin = 0;
    for (uint left = bins; left > 1; left -= left / 2)
        bin += VALUE(edges[bin + left / 2]) <= VALUE(x) ? left / 2 : 0;
    return bin;
}

#else

#define RULE_PARAMETERS clc_argument arg
#define RULE arg

FUNCTION uint clc_bin(clc_input x, clc_index index, uint bins, RULE_PARAMETERS) {
    return (uint)min((ulong)clc_choose(x, index, arg), (ulong)bins);
}

#endif

#if CHANNELS
// The channels' bins follow each other, as one histogram of `bins`.
FUNCTION uint clc_channel_bin(clc_input x, clc_index index, uint bins, RULE_PARAMETERS) {
    const uint channel = (uint)(index % CHANNELS), each = bins / COUNTED;
    if (channel >= COUNTED)
        return bins;
#if BY_EDGES
    edges_offset += (ulong)channel * (each + 1) * sizeof(clc_input);
#endif
    const uint bin = clc_bin(x, index, each, RULE);
    return bin < each ? channel * each + bin : bins;
}
#define clc_bin clc_channel_bin
#endif

// That of element `k` of this work-item's run in that row. Padding is in none.
FUNCTION uint clc_bin_of_run(clc_input x, clc_tile tile, uint row, uint k, uint bins,
                             RULE_PARAMETERS) {
    return tile.valid == TILE || clc_place(row) + k < tile.valid
               ? clc_bin(x, tile.first + clc_place(row) + k, bins, RULE)
               : bins;
}
