// Reduce and dot product. Each group folds its span, and one then folds the spans in order, so the
// rounding depends only on the count and the device.
//   PAIRS        there is a second input
//   COMMUTATIVE  otherwise a work-item folds a stretch, and the group each tile
#include "fold.cl"

typedef clc_sum clc_carry;
#define clc_join clc_add
#define clc_none clc_nothing
#include "chain.cl"
#include "stretch.cl"

FUNCTION void clc_load_inputs(clc_input_run *xs, clc_input_run *ys, global const clc_input *x,
                              global const clc_input *y, clc_tile tile) {
    clc_input_load(xs, x, tile);
    if (PAIRS)
        clc_input_load(ys, y, tile);
}

#if !COMMUTATIVE

DEFINE_STRETCHES(clc_input)

FUNCTION clc_sum clc_fold_in_order(const clc_input_run *xs, const clc_input_run *ys,
                                   clc_tile tile) {
    clc_sum sum = clc_nothing();
    EACH (row, ROWS)
        EACH (k, RUN) {
            const uint place = clc_stretch_place(row) + k;
            if (tile.valid == TILE || place < tile.valid)
                sum = clc_add(sum, clc_item(xs[row].at[k], ys[row].at[k], tile.first + place));
        }
    return sum;
}

#elif FINDS

// Going backwards, a tie wins too, and so no indices need comparing. NaN never wins.
FUNCTION clc_sum clc_fold_mine(global const clc_input *x, global const clc_input *y,
                               clc_tile tile) {
    clc_input_run xs[ROWS], ys[ROWS];
    clc_load_inputs(xs, ys, x, y, tile);
    clc_number best = IDENTITY;
    uint found = TILE; // places after this work-item's first
    EACH (back, ITEMS) {
        const uint row = (ITEMS - 1 - back) / RUN, k = (ITEMS - 1 - back) % RUN;
        const clc_number number =
            clc_map(xs[row].at[k], (PAIRS ? ys : xs)[row].at[k], clc_index_of(tile, row, k));
        const bool wins = ((number BEATS best) | (number == best)) &
                          (tile.valid == TILE || clc_place(row) + k < tile.valid);
        best = wins ? number : best;
        found = wins ? row * LANES * RUN + k : found;
    }
    return clc_lift(best, found < TILE ? tile.first + clc_place(0) + found : ULONG_MAX);
}

#else

// Each column adds up by itself, which a CPU does in vectors and which keeps rounding errors small.
FUNCTION clc_sum clc_fold_mine(global const clc_input *x, global const clc_input *y,
                               clc_tile tile) {
    clc_input_run xs[ROWS], ys[ROWS];
    clc_load_inputs(xs, ys, x, y, tile);
    clc_sum columns[RUN];
    EACH (k, RUN)
        columns[k] = clc_nothing();
    EACH (row, ROWS)
        EACH (k, RUN) {
            if (tile.valid == TILE || clc_place(row) + k < tile.valid)
                columns[k] =
                    clc_add(columns[k], clc_item(xs[row].at[k], (PAIRS ? ys : xs)[row].at[k],
                                                 tile.first + clc_place(row) + k));
        }
    clc_sum sum = clc_nothing();
    EACH (k, RUN)
        sum = clc_add(sum, columns[k]);
    return sum;
}

#endif

KERNEL clc_reduce(INPUT(x), INPUT(y), OUTPUT(out), INITIAL_PARAMETERS, ulong count, ulong span,
                  global clc_workspace *work, uint tag) {
    local clc_exchange exchange;
#if !COMMUTATIVE
    local clc_input_board boards[TEAMS];
#endif
    clc_sum total = clc_nothing();
    EACH_TILE (first, count, span) {
        clc_sum sum;
#if COMMUTATIVE
        WITH_TILE(first, count,
                  sum = clc_fold_mine(OPEN(const clc_input, x), OPEN(const clc_input, y), tile));
#else
        clc_input_run runs[1 + PAIRS][ROWS];
        clc_load_inputs(runs[0], runs[PAIRS], OPEN(const clc_input, x), OPEN(const clc_input, y),
                        clc_tile_at(first, count));
        EACH (input, 1 + PAIRS)
            clc_input_to_stretch(runs[input], &boards[TEAM]);
        WITH_TILE(first, count, sum = clc_fold_in_order(runs[0], runs[PAIRS], tile));
        sum = clc_group_fold(sum, &exchange);
#endif
        total = clc_add(total, sum);
    }
#if COMMUTATIVE
    total = clc_group_fold(total, &exchange);
#endif
    const clc_chain chain = clc_open_chain(work, tag);
    if (ID == 0)
        clc_publish(chain, GROUP_ID, OWN, total);
#if SINGLE_PASS
    // The others wait for nothing, so they finish in whatever order groups start.
    if (GROUP_ID != GROUP_COUNT - 1)
        return;
    total = clc_add(clc_fold_slots(chain, GROUP_ID, &exchange), total);
#endif
    if (ID == 0 && (SINGLE_PASS || GROUP_COUNT == 1))
        *OPEN(clc_output, out) = clc_result(clc_add(INITIAL, total));
}

#if !SINGLE_PASS
KERNEL clc_reduce_spans(OUTPUT(out), INITIAL_PARAMETERS, uint spans, global clc_workspace *work,
                        uint tag) {
    local clc_exchange exchange;
    const clc_sum total = clc_fold_slots(clc_open_chain(work, tag), spans, &exchange);
    if (ID == 0)
        *OPEN(clc_output, out) = clc_result(clc_add(INITIAL, total));
}
#endif
