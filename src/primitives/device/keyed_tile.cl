// Reads a tile of keys and values as stretches, and finds where runs of equal keys start. With
// COUNTS there are no values, and each element counts as one. CARRY_ROWS is 1.
#pragma once
#include "run_carry.cl"
#include "stretch.cl"

DEFINE_RUNS(clc_key)
DEFINE_STRETCHES(clc_key)
DEFINE_STRETCHES(clc_input)

typedef struct {
    clc_key_run keys[ROWS];
    clc_input_run values[ROWS];
    uint starts[ROWS]; // a bit for each of the run
} clc_held;

typedef union {
    clc_key_board keys;
    clc_input_board values;
} clc_keyed_board;

FUNCTION void clc_read_keyed(global const clc_key *keys, global const clc_input *values,
                             clc_argument arg, clc_tile tile, clc_held *held,
                             local clc_keyed_board *board) {
    const clc_index first = clc_index_in_stretch(tile, 0, 0);
    clc_key_load(held->keys, keys, tile);
#if !COUNTS
    clc_input_load(held->values, values, tile);
#endif
    clc_key before = keys[first - (first > 0)];
    clc_key_to_stretch(held->keys, &board->keys);
#if !COUNTS
    clc_input_to_stretch(held->values, &board->values);
#endif
    EACH (row, ROWS) {
        uint starts = row == 0 && first == 0;
        EACH (k, RUN) {
            starts |= (uint)!clc_test(before, held->keys[row].at[k], arg) << k;
            before = held->keys[row].at[k];
        }
        held->starts[row] = starts;
    }
}

FUNCTION bool clc_starts_at(const clc_held *held, uint row, uint k) {
    return held->starts[row] >> k & 1;
}

FUNCTION clc_sum clc_held_item(const clc_held *held, clc_tile tile, uint row, uint k) {
#if COUNTS
    return clc_lift(1, 0);
#else
    return clc_item(held->values[row].at[k], held->values[row].at[k],
                    clc_index_in_stretch(tile, row, k));
#endif
}

FUNCTION clc_carry clc_fold_held(const clc_held *held, clc_tile tile) {
    clc_carry carry = clc_none();
    EACH (row, ROWS) {
        carry.starts += popcount(held->starts[row]);
        EACH (k, RUN)
            carry.sum = clc_go_on(carry.sum, clc_held_item(held, tile, row, k),
                                  clc_starts_at(held, row, k));
    }
    return carry;
}
