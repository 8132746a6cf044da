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

#if SINGLE_PASS

// Decoupled look-back (Merrill and Garland, 2016), by one sub-group: folds the tiles before `tile`,
// from the nearest that is complete.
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

// Gives the whole group the fold of the tiles before its own, whose `total` it has published.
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

#endif
