// The order of a stock key, whose bits clc_key holds as an unsigned integer. `flip` has the sign
// bit of a signed or FLOATING key, and is inverted for a descending sort.
#pragma once
#include "tile.cl"

FUNCTION clc_key clc_ordered(clc_key key, clc_key flip) {
    const clc_key magnitude = (clc_key) ~(clc_key)0 >> 1;
    if (FLOATING && key > magnitude)
        key ^= magnitude;
    return key ^ flip;
}
