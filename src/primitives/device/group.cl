// Folds across a group. Needs a struct clc_carry, an associative clc_join of two of them, and its
// identity clc_none(). A work-item brings CARRY_ROWS of them, by default one a row.
#pragma once
#include "tile.cl"

#ifndef CARRY_ROWS
#define CARRY_ROWS ROWS
#endif

#if GROUP == 1
#define SCRATCH_SIZE 1
#else
#define SCRATCH_SIZE CLCUDA_SCRATCH_SIZE(GROUP)
CLCUDA_DEFINE_SHUFFLES(clc_carry)
CLCUDA_DEFINE_COLLECTIVES(carry, clc_carry, clc_join, clc_none())
#endif

typedef struct {
    clc_carry scratch[SCRATCH_SIZE], totals[TEAMS], prefix;
    uint votes[SCRATCH_SIZE], ticket;
} clc_exchange;

FUNCTION clc_carry clc_group_fold(clc_carry mine, local clc_exchange *exchange) {
#if GROUP == 1
    return mine;
#else
    return clcuda_work_group_reduce_carry(mine, exchange->scratch);
#endif
}

// Replaces each row's carry with the fold of all before it in the tile, and returns the tile's.
// Place a barrier before the next call.
FUNCTION clc_carry clc_scan_rows(clc_carry *rows, local clc_exchange *exchange) {
    clc_carry total = clc_none();
    EACH (row, CARRY_ROWS) {
#if GROUP == 1
        const clc_carry all = rows[row];
        rows[row] = total;
#else
        const clc_carry so_far =
            clcuda_sub_group_scan_inclusive_carry(rows[row], exchange->scratch);
        const clc_carry before = clcuda_sub_group_shuffle(so_far, LANE - 1, exchange->scratch);
        const clc_carry all = clcuda_sub_group_broadcast(so_far, LANES - 1, exchange->scratch);
        rows[row] = total;
        if (LANE)
            rows[row] = clc_join(total, before);
#endif
        total = clc_join(total, all);
    }
#if TEAMS > 1
    if (LANE == 0)
        exchange->totals[TEAM] = total;
    SYNC();
    clc_carry earlier_teams = total = clc_none();
    EACH (team, TEAMS) {
        if (team == TEAM)
            earlier_teams = total;
        total = clc_join(total, exchange->totals[team]);
    }
    EACH (row, CARRY_ROWS)
        rows[row] = clc_join(earlier_teams, rows[row]);
#endif
    return total;
}
