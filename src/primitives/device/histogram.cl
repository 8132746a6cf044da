// Histograms whose bins all fit in local memory, which has room for LOCAL_BINS.
#include "bins.cl"
#include "tally.cl"

DEFINE_RUNS(clc_input)

FUNCTION void clc_count_tile(global const clc_input *in, clc_tile tile, local uint *counts,
                             uint bins, RULE_PARAMETERS) {
    clc_input_run runs[ROWS];
    clc_input_load(runs, in, tile);
    EACH (row, ROWS)
        EACH (k, RUN)
            clc_tally(&counts[clc_bin_of_run(runs[row].at[k], tile, row, k, bins, RULE)]);
}

KERNEL clc_histogram(INPUT(in), OUTPUT(out), uint bins, RULE_PARAMETERS, ulong count, ulong span,
                     global clc_workspace *work) {
    local uint counts[LOCAL_BINS + 1];
    local uint ticket;
    for (uint bin = ID; bin <= bins; bin += GROUP)
        counts[bin] = 0;
    SYNC();
    EACH_TILE (first, count, span)
        WITH_TILE(first, count,
                  clc_count_tile(OPEN(const clc_input, in), tile, counts, bins, RULE));
    SYNC();
    clc_hand_in_counts(counts, bins, OPEN(ulong, out), work, &ticket);
}
