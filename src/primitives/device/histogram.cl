// Histograms. An element's bin comes from BY_EDGES, from equal bins of floating-point numbers
// (EVEN_REALS) or of integers (EVEN_INTEGERS), or else from the user's clc_choose.
//   LOCAL_BINS   room in local memory, or 0 to count straight into the output
// In a single pass the totals gather in the workspace; otherwise the host has cleared the output.
#include "tally.cl"

DEFINE_RUNS(clc_input)

// Each clc_bin gives `bins` for an element that is in none.

#if EVEN_REALS

#define RULE_PARAMETERS clc_input low, clc_input high, clc_input shrink, clc_input scale
#define RULE low, high, shrink, scale

// `shrink` is 1, or a power of two that keeps the width and the scale within the type's range.
FUNCTION uint clc_bin(clc_input x, clc_index index, uint bins, RULE_PARAMETERS) {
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
    if (!(x >= edges[0] && x < edges[bins]))
        return bins;
    uint bin = 0;
    for (uint left = bins; left > 1; left -= left / 2)
        bin += edges[bin + left / 2] <= x ? left / 2 : 0;
    return bin;
}

#else

#define RULE_PARAMETERS clc_argument arg
#define RULE arg

FUNCTION uint clc_bin(clc_input x, clc_index index, uint bins, RULE_PARAMETERS) {
    return (uint)min((ulong)clc_choose(x, index, arg), (ulong)bins);
}

#endif

FUNCTION void clc_count_tile(global const clc_input *in, clc_tile tile, local uint *counts,
                             global ulong *out, uint bins, RULE_PARAMETERS) {
    clc_input_run runs[ROWS];
    clc_input_load(runs, in, tile);
    EACH (row, ROWS)
        EACH (k, RUN) {
            const uint bin =
                tile.valid == TILE || clc_place(row) + k < tile.valid
                    ? clc_bin(runs[row].at[k], tile.first + clc_place(row) + k, bins, RULE)
                    : bins;
            if (LOCAL_BINS)
                clc_tally(&counts[bin]);
            else if (bin < bins)
                clc_add_to_total(&out[bin], 1);
        }
}

KERNEL clc_histogram(INPUT(in), OUTPUT(out), uint bins, RULE_PARAMETERS, ulong count, ulong span,
                     global clc_workspace *work) {
    local uint counts[LOCAL_BINS + 1];
    global ulong *out = OPEN(ulong, out);
    for (uint bin = ID; LOCAL_BINS && bin <= bins; bin += GROUP)
        counts[bin] = 0;
    SYNC();
    EACH_TILE (first, count, span)
        WITH_TILE(first, count,
                  clc_count_tile(OPEN(const clc_input, in), tile, counts, out, bins, RULE));
    SYNC();
    for (uint bin = ID; LOCAL_BINS && bin < bins; bin += GROUP)
        if (counts[bin])
            clc_add_to_total(SINGLE_PASS ? &work->tallies[bin] : &out[bin], counts[bin]);
#if SINGLE_PASS
    local uint ticket;
    if (clc_is_last_to_tally(work, &ticket))
        for (uint bin = ID; bin < bins; bin += GROUP)
            out[bin] = clc_take_tally(work, bin);
#endif
}
