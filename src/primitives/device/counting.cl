// The carry of algorithms that count elements.
#pragma once
#include "tile.cl"

#define CARRY_COMMUTES 1

typedef struct {
    clc_index count;
} clc_carry;

FUNCTION clc_carry clc_none(void) {
    const clc_carry none = {0};
    return none;
}

FUNCTION clc_carry clc_join(clc_carry a, clc_carry b) {
    const clc_carry both = {a.count + b.count};
    return both;
}

#include "group.cl"
