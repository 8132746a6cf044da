// The first `wanted` keys in the order of key.cl, by radix select. Each round counts one digit of
// the keys that may still be the last wanted one, highest first. Then a sweep takes the keys that
// go before that one, and the earliest that tie with it. A round notes the lowest digit that each
// work-item saw in each tile, so that the next one reads only keys that may still be wanted.
//   DIGIT_BITS  the widest digit
//   PAIRS       values move with the keys
//   INDICES     and those are the keys' indices
#include "key.cl"
#include "tally.cl"
#include "two_counts.cl"

#define DIGITS (1u << DIGIT_BITS)
#define LOWEST_OF(lowest, first) (lowest)[(first) / TILE * GROUP + ID]

DEFINE_RUNS(clc_key)

typedef char clc_workspace_has_a_tally_for_each_digit[DIGITS <= TALLIES ? 1 : -1];

// top_k.c knows the size.
typedef struct {
    ulong decided, bits; // a mask, and what the last wanted key has there
    ulong ahead;         // keys that go before it by those bits
    ulong is_over;       // every key with those bits is wanted
    ulong digit;         // the one that was decided last
} clc_search;

// A round is for the digit at `shift`. Before the first one, `search` holds nothing.
#define ROUND_PARAMETERS                                                                           \
    OUTPUT(search), uint is_first, uint shift, uint digit_mask, ulong wanted,                      \
        global clc_workspace *work
#define ROUND search_root, search_offset, is_first, shift, digit_mask, wanted, work

FUNCTION clc_search clc_search_so_far(ROUND_PARAMETERS) {
    clc_search search = {0, 0, 0, 0, 0};
    if (!is_first)
        search = *OPEN(const clc_search, search);
    return search;
}

typedef union {
    uint counts[DIGITS];      // the group's own
    clc_index totals[DIGITS]; // those of all groups
} clc_digits;

// One group ends the round, and leaves the workspace's tallies zero.
FUNCTION void clc_choose(clc_search so_far, local clc_digits *digits, local clc_exchange *exchange,
                         ROUND_PARAMETERS) {
    const uint each = (DIGITS + GROUP - 1) / GROUP;
    for (uint k = 0; k < each; k++) {
        const uint digit = min(k * GROUP + ID, DIGITS - 1);
        const clc_index total = (clc_index)((volatile global ulong *)work->tallies)[digit];
        if (k * GROUP + ID < DIGITS)
            digits->totals[digit] = total;
    }
    SYNC_ALL();
    for (uint digit = ID; digit < DIGITS; digit += GROUP)
        work->tallies[digit] = 0;
    const uint first = ID * each, end = min(first + each, DIGITS);
    clc_carry rows[ROWS];
    EACH (row, ROWS)
        rows[row] = clc_none();
    for (uint digit = first; digit < end; digit++)
        rows[0].first += digits->totals[digit];
    clc_scan_rows(rows, exchange);
    ulong ahead = so_far.ahead + rows[0].first;
    for (uint digit = first; digit < end && ahead < wanted; digit++) {
        const ulong tally = digits->totals[digit];
        if (wanted <= ahead + tally) {
            const clc_search search = {so_far.decided | (ulong)digit_mask << shift,
                                       so_far.bits | (ulong)digit << shift, ahead,
                                       wanted == ahead + tally, digit};
            *OPEN(clc_search, search) = search;
        }
        ahead += tally;
    }
}

// Returns the lowest digit. A key that is ahead counts as 0, and one that is behind as DIGITS.
FUNCTION uint clc_tally_candidates(global const clc_key *from, clc_tile tile, clc_key flip,
                                   clc_key decided, clc_key bits, uint shift, uint digit_mask,
                                   local uint *counts) {
    clc_key_run keys[ROWS];
    clc_key_load(keys, from, tile);
    uint lowest = DIGITS;
    EACH (row, ROWS) {
        const uint real = clc_without_padding(UINT_MAX, tile, row);
        EACH (k, RUN) {
            const clc_key key = clc_ordered(keys[row].at[k], flip), known = key & decided;
            const uint digit = (uint)(key >> shift) & digit_mask;
            lowest = min(lowest, known < bits ? 0 : known == bits ? digit : DIGITS);
            if (known == bits && (real >> k & 1))
                clc_tally(&counts[digit]);
        }
    }
    return lowest;
}

// All spans must be resident at once, or the last would have the device to themselves.
WAITING_KERNEL clc_count_candidates(ROUND_PARAMETERS, INPUT(keys), clc_key flip, OUTPUT(lowest),
                                    ulong count, ulong span) {
    local clc_digits digits;
    const clc_search so_far = clc_search_so_far(ROUND);
    if (SINGLE_PASS && so_far.is_over)
        return;
    const ulong end = so_far.is_over ? 0 : count;
    for (uint digit = ID; digit < DIGITS; digit += GROUP)
        digits.counts[digit] = 0;
    SYNC();
    EACH_TILE (first, end, span) {
        global ushort *lowest = &LOWEST_OF(OPEN(ushort, lowest), first);
        if (!is_first && *lowest > (uint)so_far.digit)
            *lowest = DIGITS;
        else
            WITH_TILE(first, end,
                      *lowest = clc_tally_candidates(OPEN(const clc_key, keys), tile, flip,
                                                     (clc_key)so_far.decided, (clc_key)so_far.bits,
                                                     shift, digit_mask, digits.counts));
    }
    SYNC();
    for (uint digit = ID; digit < DIGITS; digit += GROUP)
        if (digits.counts[digit])
            clc_add_to_total(&work->tallies[digit], digits.counts[digit]);
#if SINGLE_PASS
    local clc_exchange exchange;
    if (clc_is_last_to_tally(work, &exchange.ticket))
        clc_choose(so_far, &digits, &exchange, ROUND);
#endif
}

#if !SINGLE_PASS
// For one group. Once the search is over the tallies stay zero, and so this changes nothing.
KERNEL clc_choose_digit(ROUND_PARAMETERS) {
    local clc_digits digits;
    local clc_exchange exchange;
    clc_choose(clc_search_so_far(ROUND), &digits, &exchange, ROUND);
}
#endif

#define SWEEP clc_take_top
#define PARAMETERS                                                                                 \
    INPUT(keys), INPUT(values), OUTPUT(out_keys), OUTPUT(out_values), INPUT(search),               \
        INPUT(lowest), clc_key flip, ulong wanted
#define SEARCH OPEN(const clc_search, search)
#define JOB                                                                                        \
    {                                                                                              \
        OPEN(const clc_key, keys), OPEN(const clc_value, values), OPEN(clc_key, out_keys),         \
            OPEN(clc_value, out_values), (clc_index)(wanted - SEARCH->ahead), flip,                \
            (clc_key)SEARCH->decided, (clc_key)SEARCH->bits, OPEN(const ushort, lowest),           \
            (uint)SEARCH->digit                                                                    \
    }

typedef struct {
    global const clc_key *keys;
    global const clc_value *values;
    global clc_key *out_keys;
    global clc_value *out_values;
    clc_index wanted_ties;
    clc_key flip, decided, bits;
    global const ushort *lowest;
    uint last_digit;
} clc_job;

// Few keys are wanted as a rule, so those are read again and none is held.
typedef struct {
    clc_classes classes[ROWS]; // ahead, and tied
} clc_held;

typedef uint clc_staging;

FUNCTION void clc_read(const clc_job *job, clc_tile tile, clc_held *held, clc_carry *rows,
                       local clc_staging *staging) {
    if (LOWEST_OF(job->lowest, tile.first) > job->last_digit) {
        const clc_classes none = {0, 0};
        EACH (row, ROWS) {
            held->classes[row] = none;
            rows[row] = clc_none();
        }
        return;
    }
    clc_key_run keys[ROWS];
    clc_key_load(keys, job->keys, tile);
    EACH (row, ROWS) {
        clc_classes classes = {0, 0};
        EACH (k, RUN) {
            const clc_key bits = clc_ordered(keys[row].at[k], job->flip) & job->decided;
            classes.first |= (uint)(bits < job->bits) << k;
            classes.second |= (uint)(bits == job->bits) << k;
        }
        rows[row] = clc_count_classes(&classes, tile, row);
        held->classes[row] = classes;
    }
}

FUNCTION void clc_stage(clc_tile tile, const clc_held *held, const clc_carry *rows, clc_carry total,
                        local clc_staging *staging) {}

FUNCTION void clc_take(const clc_job *job, clc_index from, clc_index to) {
    job->out_keys[to] = job->keys[from];
#if INDICES
    job->out_values[to] = from;
#elif PAIRS
    job->out_values[to] = job->values[from];
#endif
}

FUNCTION void clc_write(const clc_job *job, clc_tile tile, const clc_held *held,
                        const clc_carry *rows, clc_carry total, clc_carry prefix,
                        local clc_staging *staging) {
    EACH (row, ROWS) {
        const clc_carry before = clc_join(prefix, rows[row]);
        const clc_classes classes = held->classes[row];
        clc_index ties = min(before.second, job->wanted_ties), to = before.first + ties;
        uint left = classes.first | (ties < job->wanted_ties ? classes.second : 0);
        for (; left; left &= left - 1) {
            const uint k = 31 - clz(LOWEST_BIT(left));
            if ((classes.first >> k & 1) || ties++ < job->wanted_ties)
                clc_take(job, tile.first + clc_place(row) + k, to++);
        }
    }
}

#include "sweep.cl"
