// Lets the last group to finish gather what all have published, which spares a launch.
#pragma once
#include "chain.cl"

FUNCTION bool clc_is_last_to_finish(global clc_workspace *work, local uint *ticket) {
    return clc_draw_ticket(work, ticket) == GROUP_COUNT - 1;
}

// The slot has been written, but that may take a moment to show on this core.
FUNCTION clc_carry clc_await_slot(clc_chain chain, uint slot) {
    clc_carry carry;
    while (clc_peek(chain, slot, &carry) == MISSING)
        PAUSE();
    return carry;
}
