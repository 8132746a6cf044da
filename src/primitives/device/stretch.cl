// A stretch is ITEMS neighbouring elements that one work-item holds. A fold of stretches takes one
// scan across the group, where a fold of rows takes one for each row; that pays if a carry is wide
// or dear to join. Global memory is still read and written by rows, and each sub-group turns the
// one into the other on a board in local memory.
#pragma once
#include "tile.cl"

// Which of its sub-group's runs a work-item has.
#define IN_ROW(row) ((row)*LANES + LANE)
#define IN_STRETCH(row) (LANE * ROWS + (row))

FUNCTION uint clc_stretch_place(uint row) {
    return (ID * ROWS + row) * RUN;
}

// As clc_index_of.
FUNCTION clc_index clc_index_in_stretch(clc_tile tile, uint row, uint k) {
    return tile.first + min(clc_stretch_place(row) + k, tile.valid - 1);
}

// Stretches of an even number of runs would start in the same banks, so a board then leaves a gap
// after each 128 bytes.
#define SPACED(T, run)                                                                             \
    ((run) + (ROWS % 2 == 0 && 16 % sizeof(T##_run) == 0 ? (run) * (uint)sizeof(T##_run) / 128 : 0))
#define ON_BOARD(T, board, run) (board)->runs[SPACED(T, run)]

#if GROUP == 1 || ROWS == 1
#define PUT(T, runs, board, WHERE)
#define TAKE(T, runs, board, WHERE)
#else
#define PUT(T, runs, board, WHERE)                                                                 \
    EACH (row, ROWS)                                                                               \
        ON_BOARD(T, board, WHERE(row)) = runs[row];                                                \
    clcuda_sub_group_barrier()
#define TAKE(T, runs, board, WHERE)                                                                \
    EACH (row, ROWS)                                                                               \
        runs[row] = ON_BOARD(T, board, WHERE(row));                                                \
    clcuda_sub_group_barrier()
#endif

// After DEFINE_RUNS(T). Every work-item of the group must reach these functions. Taking a stretch
// again from its board frees its registers in between.
#define DEFINE_STRETCHES(T)                                                                        \
    typedef struct __attribute__((aligned(16))) {                                                  \
        T##_run runs[SPACED(T, LANES *ROWS)];                                                      \
    } T##_board;                                                                                   \
    FUNCTION void T##_to_stretch(T##_run *runs, local T##_board *board) {                          \
        PUT(T, runs, board, IN_ROW);                                                               \
        TAKE(T, runs, board, IN_STRETCH);                                                          \
    }                                                                                              \
    FUNCTION void T##_take_again(T##_run *runs, local T##_board *board) {                          \
        TAKE(T, runs, board, IN_STRETCH);                                                          \
    }                                                                                              \
    FUNCTION void T##_to_rows(T##_run *runs, local T##_board *board) {                             \
        PUT(T, runs, board, IN_STRETCH);                                                           \
        TAKE(T, runs, board, IN_ROW);                                                              \
    }
