// Histograms on a CPU. Each group has a table of its own, and so needs no atomics. The first one's
// is the output, and a second kernel adds the others to it.
//   BY_BYTES  an element has one byte, and its bin depends on nothing else but its channel
#include "bins.cl"

#define STEP 64u

FUNCTION void clc_count(global ulong *table, uint bin, uint bins, ulong amount) {
    if (bin < bins)
        table[bin] += amount;
}

#if BY_BYTES

#ifdef CHANNELS
#define PIXEL CHANNELS
#else
#define PIXEL 1
#endif

// Counts each value, and only then asks for its bin.
FUNCTION void clc_count_range(global const clc_input *in, size_t first, size_t end,
                              global ulong *table, uint bins, RULE_PARAMETERS) {
    ulong counts[PIXEL * 256] = {0};
    size_t at = first;
    NO_VECTORS for (; end - at >= PIXEL; at += PIXEL) {
        UNROLLED (k, PIXEL)
            counts[k * 256 + (uchar)in[at + k]]++;
    }
    NO_VECTORS for (uint k = 0; k < end - at; k++) counts[k * 256 + (uchar)in[at + k]]++;
    NO_VECTORS for (uint slot = 0; slot < PIXEL * 256; slot++) clc_count(
        table, clc_bin((clc_input)slot, first + slot / 256, bins, RULE), bins, counts[slot]);
}

#else

// Searches of edges advance together, since one alone would wait for each load or guess each
// branch.
FUNCTION void clc_choose_bins(global const clc_input *in, size_t first, uint *chosen, uint bins,
                              RULE_PARAMETERS) {
#if BY_EDGES && !CHANNELS
    global const clc_input *edges = OPEN(const clc_input, edges);
    IN_VECTORS (k, STEP)
        chosen[k] = VALUE(in[first + k]) >= VALUE(edges[0]) ? 0 : bins;
    for (uint left = bins + 1; left > 1; left -= left / 2)
        IN_VECTORS (k, STEP) {
            const uint probe = min(chosen[k] + left / 2, bins);
            chosen[k] = VALUE(edges[probe]) <= VALUE(in[first + k]) ? probe : chosen[k];
        }
#else
    IN_VECTORS (k, STEP)
        chosen[k] = clc_bin(in[first + k], first + k, bins, RULE);
#endif
}

FUNCTION void clc_count_range(global const clc_input *in, size_t first, size_t end,
                              global ulong *table, uint bins, RULE_PARAMETERS) {
    size_t at = first;
    for (; end - at >= STEP; at += STEP) {
        uint chosen[STEP];
        clc_choose_bins(in, at, chosen, bins, RULE);
        _Pragma("unroll 8") for (uint k = 0; k < STEP; k++) clc_count(table, chosen[k], bins, 1);
    }
    NO_VECTORS for (; at < end; at++) clc_count(table, clc_bin(in[at], at, bins, RULE), bins, 1);
}

#endif

// The tables are `pitch` counts apart.
KERNEL clc_histogram(INPUT(in), OUTPUT(out), uint bins, RULE_PARAMETERS, ulong count, ulong span,
                     OUTPUT(tables), ulong pitch) {
    global ulong *table =
        GROUP_ID ? OPEN(ulong, tables) + (GROUP_ID - 1) * pitch : OPEN(ulong, out);
    for (size_t bin = 0; bin < bins; bin++)
        table[bin] = 0;
    clc_count_range(OPEN(const clc_input, in), GROUP_ID * span, SPAN_END(count, span), table, bins,
                    RULE);
}

// A span is of bins.
KERNEL clc_add_tables(OUTPUT(out), ulong bins, ulong span, INPUT(tables), ulong pitch,
                      uint table_count) {
    const size_t end = SPAN_END(bins, span);
    for (uint table = 0; table < table_count; table++)
        for (size_t bin = GROUP_ID * span; bin < end; bin++)
            OPEN(ulong, out)[bin] += OPEN(const ulong, tables)[table * pitch + bin];
}
