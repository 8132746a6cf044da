// Counting into bins: in local memory first, and then into 64-bit totals.
#pragma once
#include "tile.cl"

FUNCTION void clc_tally(local uint *count) {
#if GROUP == 1
    ++*count;
#else
    atomic_inc(count);
#endif
}

FUNCTION void clc_add_to_total(global ulong *total, uint amount) {
#ifdef __CLCUDA_OPENCL__ // where 64-bit atomics are optional
    global uint *halves = (global uint *)total;
    if (atomic_add(halves, amount) > UINT_MAX - amount)
        atomic_inc(halves + 1);
#else
    atom_add(total, (ulong)amount);
#endif
}

#if SINGLE_PASS

// True in one group, which then sees what all have added to the workspace's tallies.
FUNCTION bool clc_is_last_to_tally(global clc_workspace *work, local uint *ticket) {
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    SYNC();
    const bool is_last = clc_draw_ticket(work, ticket) == GROUP_COUNT - 1;
    if (is_last)
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    return is_last;
}

FUNCTION ulong clc_take_tally(global clc_workspace *work, uint bin) {
    const ulong total = ((volatile global ulong *)work->tallies)[bin];
    work->tallies[bin] = 0;
    return total;
}

#endif

// Adds a group's counts to the totals. In a single pass those gather in the workspace; otherwise
// the host has cleared the output.
FUNCTION void clc_hand_in_counts(local const uint *counts, uint bins, global ulong *out,
                                 global clc_workspace *work, local uint *ticket) {
    for (uint bin = ID; bin < bins; bin += GROUP)
        if (counts[bin])
            clc_add_to_total(SINGLE_PASS ? &work->tallies[bin] : &out[bin], counts[bin]);
#if SINGLE_PASS
    if (clc_is_last_to_tally(work, ticket))
        for (uint bin = ID; bin < bins; bin += GROUP)
            out[bin] = clc_take_tally(work, bin);
#endif
}
