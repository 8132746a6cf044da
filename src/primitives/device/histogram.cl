// Histograms.
//   LOCAL_BINS   room in local memory, or 0 to count straight into the output
// In a single pass the totals gather in the workspace; otherwise the host has cleared the output.
#include "bins.cl"
#include "tally.cl"

DEFINE_RUNS(clc_input)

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
