// How groups hand carries to each other, in the workspace. Each 32 bits of a carry share a word
// with a tag, so a reader can tell a whole carry from a torn or stale one without any fence.
#pragma once
#include "group.cl"

#define WORDS ((sizeof(clc_carry) + 3) / 4)
typedef char clc_host_gives_room_for_a_carry[WORDS <= SLOT_WORDS ? 1 : -1];

typedef union {
    uint words[WORDS];
    clc_carry carry;
} clc_pieces;

// A slot is tagged `tag + OWN` for the carry of its own tile or span, and `tag + COMPLETE` for the
// fold of all up to it.
#define OWN 0
#define COMPLETE 1
#define MISSING 2

typedef struct {
    volatile global ulong *words;
    uint tag;
} clc_chain;

FUNCTION clc_chain clc_open_chain(global clc_workspace *work, uint tag) {
    const clc_chain chain = {(volatile global ulong *)(work + 1), tag};
    return chain;
}

// The slots from `first` on.
FUNCTION clc_chain clc_chain_from(clc_chain chain, uint first) {
    const clc_chain rest = {chain.words + (ulong)first * SLOT_WORDS, chain.tag};
    return rest;
}

FUNCTION void clc_publish(clc_chain chain, uint slot, uint state, clc_carry carry) {
    clc_pieces pieces = {{0}};
    pieces.carry = carry;
    EACH (w, WORDS)
        chain.words[(ulong)slot * SLOT_WORDS + w] = upsample(chain.tag + state, pieces.words[w]);
}

FUNCTION uint clc_peek(clc_chain chain, uint slot, clc_carry *carry) {
    clc_pieces pieces;
    uint state = MISSING;
    EACH (w, WORDS) {
        const ulong word = chain.words[(ulong)slot * SLOT_WORDS + w];
        const uint said = min((uint)(word >> 32) - chain.tag, (uint)MISSING);
        pieces.words[w] = (uint)word;
        state = w == 0 || said == state ? said : MISSING;
    }
    *carry = pieces.carry;
    return state;
}

// The fold of the first `count` slots, in an order that depends on nothing else. In a single pass
// it waits for them; otherwise an earlier kernel has written them.
FUNCTION clc_carry clc_fold_slots(clc_chain chain, uint count, local clc_exchange *exchange) {
    if (SINGLE_PASS && !count) // PoCL, which has no single pass, is unsure of barriers behind tests
        return clc_none();
    const uint each = (count + GROUP - 1) / GROUP;
    clc_carry mine = clc_none();
    for (uint slot = ID * each; slot < min((ID + 1) * each, count); slot++) {
        clc_carry carry;
        while (clc_peek(chain, slot, &carry) == MISSING && SINGLE_PASS)
            PAUSE();
        mine = clc_join(mine, carry);
    }
    return clc_group_fold(mine, exchange);
}

// A tile learns the fold of those before it in one of two ways. Each has clc_announce, for one
// work-item as soon as the tile's total is known, and then clc_await_prefix for the whole group.
#if SINGLE_PASS && LOOKS_BACK

FUNCTION void clc_announce(clc_chain chain, uint tile, clc_carry total) {
    clc_publish(chain, tile, OWN, total);
}

// Decoupled look-back (Merrill and Garland, 2016), by one sub-group: folds the tiles before `tile`,
// from the nearest that is complete. How they are grouped depends on timing.
FUNCTION clc_carry clc_look_back(clc_chain chain, uint tile, local clc_exchange *exchange) {
    clc_carry prefix = clc_none();
    for (uint end = tile;; end -= LANES) {
        clc_carry mine = clc_none();
        uint state = LANES - LANE <= end ? MISSING : COMPLETE;
        ulong complete;
        uint from;
        for (;;) {
            if (state != COMPLETE)
                state = clc_peek(chain, end - (LANES - LANE), &mine);
            complete = clcuda_sub_group_ballot(state == COMPLETE, exchange->votes);
            from = 63 - (uint)clz(complete | 1);
            if (!(clcuda_sub_group_ballot(state == MISSING, exchange->votes) >> from))
                break;
            PAUSE();
        }
        if (LANE < from)
            mine = clc_none();
        prefix = clc_join(clcuda_sub_group_reduce_carry(mine, exchange->scratch), prefix);
        if (complete)
            return prefix;
    }
}

FUNCTION clc_carry clc_await_prefix(clc_chain chain, uint tile, clc_carry total,
                                    local clc_exchange *exchange) {
    if (TEAM == 0) {
        const clc_carry prefix = clc_look_back(chain, tile, exchange);
        if (LANE == 0) {
            clc_publish(chain, tile, COMPLETE, clc_join(prefix, total));
            exchange->prefix = prefix;
        }
    }
    SYNC();
    return exchange->prefix;
}

#elif SINGLE_PASS

// A Fenwick tree. LANES tiles make a block, LANES blocks one of the next level, and so on. A tile
// publishes once: the fold of the largest block that it ends. What comes before it is, on each
// level, the earlier blocks within the same larger one, which a sub-group reads at once. So the
// grouping is fixed, and no tile waits behind more hand-overs than there are levels.
#define LEVEL_BITS (uint) popcount(LANES - 1)
#define READERS (TEAMS < 3 ? TEAMS : 3) // sub-groups that read levels side by side

FUNCTION void clc_announce(clc_chain chain, uint tile, clc_carry total) {
    if (tile % LANES != LANES - 1)
        clc_publish(chain, tile, OWN, total);
}

FUNCTION clc_carry clc_fold_earlier_blocks(clc_chain chain, uint block, uint level,
                                           local clc_exchange *exchange) {
    const uint last_tile = ((block / LANES * LANES + LANE + 1) << level * LEVEL_BITS) - 1;
    clc_carry mine = clc_none();
    if (LANE < block % LANES)
        while (clc_peek(chain, last_tile, &mine) == MISSING)
            PAUSE();
    return clcuda_sub_group_reduce_carry(mine, exchange->scratch);
}

// The first sub-group reads all levels that the tile's own slot needs, so that this never waits for
// a higher one. The last takes whatever is left.
FUNCTION clc_carry clc_await_prefix(clc_chain chain, uint tile, clc_carry total,
                                    local clc_exchange *exchange) {
    if (TEAM < READERS) {
        const uint ended_levels = popcount(tile & ~(tile + 1)) / LEVEL_BITS;
        const uint end = max(ended_levels, 1u) + TEAM;
        uint level = TEAM ? end - 1 : 0;
        clc_carry part = clc_none();
        for (uint block = (uint)((ulong)tile >> level * LEVEL_BITS);
             block && (level < end || TEAM == READERS - 1); block /= LANES) {
            part = clc_join(clc_fold_earlier_blocks(chain, block, level, exchange), part);
            if (++level == ended_levels && LANE == 0)
                clc_publish(chain, tile, OWN, clc_join(part, total));
        }
        if (LANE == 0)
            exchange->scratch[TEAM] = part;
    }
    SYNC();
    clc_carry prefix = exchange->scratch[0];
    EACH (team, READERS - 1)
        prefix = clc_join(exchange->scratch[team + 1], prefix);
    return prefix;
}

#endif
