// The carry of algorithms that put elements into a first class, a second or neither.
#pragma once
#include "tile.cl"

#define CARRY_COMMUTES 1

typedef struct {
    clc_index first, second;
} clc_carry;

FUNCTION clc_carry clc_none(void) {
    const clc_carry none = {0, 0};
    return none;
}

FUNCTION clc_carry clc_join(clc_carry a, clc_carry b) {
    const clc_carry both = {a.first + b.first, a.second + b.second};
    return both;
}

// A bit for each element of a run.
typedef struct {
    uint first, second;
} clc_classes;

// Takes the padding out of both classes, and counts what is left.
FUNCTION clc_carry clc_count_classes(clc_classes *classes, clc_tile tile, uint row) {
    classes->first = clc_without_padding(classes->first, tile, row);
    classes->second = clc_without_padding(classes->second, tile, row);
    const clc_carry counts = {popcount(classes->first), popcount(classes->second)};
    return counts;
}

#include "group.cl"
