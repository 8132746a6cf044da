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

#if GROUP > 1

// Gives the fold of the sub-group's lanes before this one, which lane 0 must not use, and of `all`.
#ifdef __CLCUDA_SHUFFLE_WIDTH__

FUNCTION clc_carry clc_scan_lanes(clc_carry mine, clc_carry *all, local clc_exchange *exchange) {
    const clc_carry so_far = clcuda_sub_group_scan_inclusive_carry(mine, exchange->scratch);
    const clc_carry before = clcuda_sub_group_shuffle(so_far, LANE - 1, exchange->scratch);
    *all = clcuda_sub_group_broadcast(so_far, LANES - 1, exchange->scratch);
    return before;
}

#else

// Seven shuffles through local memory would take three barriers each. This takes two in all: a lane
// folds the earlier ones of its part, and then the earlier parts. The last lane of a part writes
// between the barriers and the others before them, so a call may follow another at once.
#define PART (LANES < 8 ? LANES : 8)

FUNCTION clc_carry clc_scan_lanes(clc_carry mine, clc_carry *all, local clc_exchange *exchange) {
    const uint place = ID % PART;
    if (place < PART - 1)
        exchange->scratch[ID] = mine;
    SYNC();
    clc_carry in_part = clc_none();
    EACH (k, PART - 1)
        if (k < place)
            in_part = clc_join(in_part, exchange->scratch[ID - place + k]);
    if (place == PART - 1)
        exchange->scratch[ID] = clc_join(in_part, mine);
    SYNC();
    clc_carry earlier_parts = *all = clc_none();
    EACH (part, LANES / PART) {
        if (part == LANE / PART)
            earlier_parts = *all;
        *all = clc_join(*all, exchange->scratch[TEAM * LANES + (part + 1) * PART - 1]);
    }
    return clc_join(earlier_parts, in_part);
}

#endif
#endif

// Replaces each row's carry with the fold of all before it in the tile, and returns the tile's.
// Place a barrier before the next call.
FUNCTION clc_carry clc_scan_rows(clc_carry *rows, local clc_exchange *exchange) {
    clc_carry total = clc_none();
    EACH (row, CARRY_ROWS) {
#if GROUP == 1
        const clc_carry all = rows[row];
        rows[row] = total;
#else
        clc_carry all;
        const clc_carry before = clc_scan_lanes(rows[row], &all, exchange);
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

// Each work-item gets the fold of all. One call may follow another at once.
FUNCTION clc_carry clc_group_fold(clc_carry mine, local clc_exchange *exchange) {
#if GROUP == 1
    return mine;
#else
    clc_carry all;
#ifdef __CLCUDA_SHUFFLE_WIDTH__
    // That leaves the sub-groups' totals to one work-item, which is a long wait if they are wide.
    if (sizeof(clc_carry) <= sizeof(uint))
        return clcuda_work_group_reduce_carry(mine, exchange->scratch);
    all = clcuda_sub_group_reduce_carry(mine, exchange->scratch);
#else
    clc_scan_lanes(mine, &all, exchange);
#endif
    if (LANE == 0)
        exchange->totals[TEAM] = all;
    SYNC();
    all = exchange->totals[0];
    EACH (team, TEAMS - 1)
        all = clc_join(all, exchange->totals[team + 1]);
    SYNC();
    return all;
#endif
}
