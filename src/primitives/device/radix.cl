// Radix sort by digits of 8 bits, lowest first. RUN is 1. With PAIRS, values move with the keys.
//
// In a single pass this is Onesweep (Adinets and Merrill, 2022): clc_count_digits counts all digits
// at once, and then each takes one launch, in which a tile looks back for where its keys go.
// Otherwise each digit takes a count of every span, a scan of those counts, and the scatter.
#define CARRY_ROWS 1
#include "counting.cl"
#include "key.cl"
#include "tally.cl"

#define DIGITS 256
#define COUNTED (SINGLE_PASS ? (uint)sizeof(clc_key) : 1)
#define OWNED ((DIGITS + GROUP - 1) / GROUP) // digits that a work-item looks after
#define EACH_OWNED(k, digit)                                                                       \
    UNROLL for (uint k = 0, digit = ID * OWNED; k < OWNED; k++, digit++) if (digit < DIGITS)

DEFINE_RUNS(clc_key)
DEFINE_RUNS(clc_value)

// Replaces this work-item's counts with the sum of all before them.
FUNCTION void clc_scan_digits(clc_index *counts, local clc_exchange *exchange) {
    clc_carry sums[CARRY_ROWS] = {{0}};
    EACH_OWNED (k, digit)
        sums[0].count += counts[k];
    clc_scan_rows(sums, exchange);
    EACH_OWNED (k, digit) {
        const clc_index count = counts[k];
        counts[k] = sums[0].count;
        sums[0].count += count;
    }
}

FUNCTION void clc_tally_digits(global const clc_key *from, clc_tile tile, clc_key flip,
                               clc_key mask, uint shift, uint passes, local uint *counts) {
    clc_key_run keys[ROWS];
    clc_key_load(keys, from, tile);
    EACH (row, ROWS)
        keys[row].at[0] = (clc_ordered(keys[row].at[0], flip) & mask) >> shift;
    EACH (pass, COUNTED)
        if (pass < passes)
            EACH (row, ROWS) {
                if (tile.valid == TILE || clc_place(row) < tile.valid)
                    clc_tally(&counts[pass * DIGITS + (uchar)(keys[row].at[0] >> 8 * pass)]);
            }
}

// Counts `passes` digits of the bits in `mask`, from `shift` up. In a single pass, `starts` takes
// where each value of each digit begins, and `status` is cleared. Otherwise it takes the count of
// each value in each span.
KERNEL clc_count_digits(INPUT(keys), OUTPUT(starts), OUTPUT(status), ulong status_words,
                        clc_key flip, clc_key mask, uint shift, uint passes, ulong count,
                        ulong span, global clc_workspace *work) {
    local uint counts[COUNTED * DIGITS];
    global clc_index *starts = OPEN(clc_index, starts);
    for (uint i = ID; i < COUNTED * DIGITS; i += GROUP)
        counts[i] = 0;
    SYNC();
    EACH_TILE (first, count, span)
        WITH_TILE(
            first, count,
            clc_tally_digits(OPEN(const clc_key, keys), tile, flip, mask, shift, passes, counts));
    SYNC();
#if SINGLE_PASS
    local clc_exchange exchange;
    for (uint i = ID; i < passes * DIGITS; i += GROUP)
        if (counts[i])
            clc_add_to_total(&work->tallies[i], counts[i]);
    for (ulong i = get_global_id(0); i < status_words; i += get_global_size(0))
        OPEN(uint, status)[i] = 0;
    if (!clc_is_last_to_tally(work, &exchange.ticket))
        return;
    clc_index totals[COUNTED][OWNED];
    EACH (pass, COUNTED)
        EACH_OWNED (k, digit) {
            totals[pass][k] = (clc_index)clc_take_tally(work, pass * DIGITS + digit);
        }
    EACH (pass, COUNTED) {
        clc_scan_digits(totals[pass], &exchange);
        EACH_OWNED (k, digit)
            starts[pass * DIGITS + digit] = totals[pass][k];
        SYNC();
    }
#else
    for (uint digit = ID; digit < DIGITS; digit += GROUP)
        starts[(ulong)digit * GROUP_COUNT + GROUP_ID] = counts[digit];
#endif
}

typedef struct {
    global const clc_key *keys;
    global const clc_value *values;
    global clc_key *out_keys;
    global clc_value *out_values;
    clc_key flip, padding; // a key that sorts last, and so stays behind every real one
    uint shift, mask;
} clc_pass;

#define PASS_PARAMETERS                                                                            \
    INPUT(keys), INPUT(values), OUTPUT(out_keys), OUTPUT(out_values), clc_key flip,                \
        clc_key padding, uint shift, uint mask, INPUT(starts)
#define PASS                                                                                       \
    {                                                                                              \
        OPEN(const clc_key, keys), OPEN(const clc_value, values), OPEN(clc_key, out_keys),         \
            OPEN(clc_value, out_values), flip, padding, shift, mask                                \
    }

FUNCTION uint clc_digit(const clc_pass *pass, clc_key key) {
    return (uint)(clc_ordered(key, pass->flip) >> pass->shift) & pass->mask;
}

#include "scatter.cl"
