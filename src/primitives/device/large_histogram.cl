// Histograms with more bins than fit in local memory. The host has cleared the output.
//   SLOTS  bins that a group counts in local memory at a time; a power of two
//
// Atomic additions to one address take turns, so the commonest bins must not go straight to the
// output. Before a tile is counted, each work-item gives a slot to the bin of one of its elements.
// The more of a tile a bin has, the surer it is of a slot, however the data changes on the way.
#include "bins.cl"
#include "tally.cl"

DEFINE_RUNS(clc_input)

typedef struct {
    uint bins[SLOTS], counts[SLOTS];
} clc_slots;

// Each group hashes in its own way, so that two common bins meet in a slot in few of them.
FUNCTION uint clc_slot_of(uint bin) {
    return bin * ((2 * GROUP_ID + 1) * 0x9e3779b1u) / (UINT_MAX / SLOTS + 1);
}

FUNCTION void clc_count_runs(const clc_input_run *runs, clc_tile tile, local clc_slots *slots,
                             global ulong *out, uint bins, RULE_PARAMETERS) {
    EACH (row, ROWS)
        EACH (k, RUN) {
            const uint bin = clc_bin_of_run(runs[row].at[k], tile, row, k, bins, RULE);
            const uint slot = clc_slot_of(bin);
            if (slots->bins[slot] == bin)
                clc_tally(&slots->counts[slot]);
            else if (bin < bins)
                clc_add_to_total(&out[bin], 1);
        }
}

// Of several bins for one slot, any may win. A slot's present bin is named again like the others,
// or else the rarest could turn out the commonest.
FUNCTION void clc_give_slot(uint bin, uint bins, local clc_slots *slots, global ulong *out) {
    const uint slot = clc_slot_of(bin), present = slots->bins[slot];
    SYNC();
    if (bin < bins) {
        const uint count = present == bin ? 0 : atomic_xchg(&slots->counts[slot], 0);
        if (count)
            clc_add_to_total(&out[present], count);
        atomic_xchg(&slots->bins[slot], bin);
    }
    SYNC();
}

KERNEL clc_histogram(INPUT(in), OUTPUT(out), uint bins, RULE_PARAMETERS, ulong count, ulong span,
                     global clc_workspace *work) {
    local clc_slots slots;
    global const clc_input *in = OPEN(const clc_input, in);
    global ulong *out = OPEN(ulong, out);
    for (uint slot = ID; slot < SLOTS; slot += GROUP) {
        slots.bins[slot] = UINT_MAX;
        slots.counts[slot] = 0;
    }
    SYNC();
    EACH_TILE (first, count, span) {
        const clc_tile loaded = clc_tile_at(first, count);
        clc_input_run runs[ROWS];
        clc_input_load(runs, in, loaded);
        // The samples are not evenly spaced, since the data may repeat in step with them.
        const clc_index sample = first + min(ID * ITEMS + ID % ITEMS, loaded.valid - 1);
        clc_give_slot(clc_bin(in[sample], sample, bins, RULE), bins, &slots, out);
        WITH_TILE(first, count, clc_count_runs(runs, tile, &slots, out, bins, RULE));
    }
    SYNC();
    for (uint slot = ID; slot < SLOTS; slot += GROUP)
        if (slots.counts[slot])
            clc_add_to_total(&out[slots.bins[slot]], slots.counts[slot]);
}
