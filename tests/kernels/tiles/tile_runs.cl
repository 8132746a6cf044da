#include "tile_trial.cl"

// Neither is symmetric, so the order of the arguments shows.
CLCUDA_DEFINE_TILE_DISCONTINUITY(rises, data, CLCUDA_LESS)
CLCUDA_DEFINE_TILE_DIFFERENCE(steps, data, CLCUDA_SUBTRACT)
CLCUDA_DEFINE_TILE_HISTOGRAM(values, data, BINS)

TRIAL(neighbours) {
    local clcuda_discontinuity_scratch_rises flag_scratch;
    local clcuda_difference_scratch_steps scratch;
    const TYPE before = in[ROW], after = in[ROW + 1];
    TYPE items[ITEMS];
    int heads[ITEMS], tails[ITEMS];
    FETCH(items, in);
    clcuda_tile_flag_heads_rises(items, heads, &flag_scratch);
    clcuda_tile_flag_tails_rises(items, tails, &flag_scratch);
    EMIT_EACH(heads[i] + 2 * tails[i]);
    clcuda_tile_flag_heads_and_tails_rises(items, heads, tails, before, after, &flag_scratch);
    EMIT_EACH(heads[i] + 2 * tails[i]);
    clcuda_tile_flag_heads_and_tails_rises(items, heads, tails, &flag_scratch);
    EMIT_EACH(heads[i] + 2 * tails[i]);
    clcuda_tile_flag_heads_rises(items, heads, before, &flag_scratch);
    clcuda_tile_flag_tails_rises(items, tails, after, &flag_scratch);
    EMIT_EACH(heads[i] + 2 * tails[i]);

    EMIT_AFTER(clcuda_tile_subtract_left_steps(items, &scratch));
    EMIT_AFTER(clcuda_tile_subtract_left_steps(items, before, &scratch));
    EMIT_AFTER(clcuda_tile_subtract_left_partial_steps(items, VALID, &scratch));
    EMIT_AFTER(clcuda_tile_subtract_left_partial_steps(items, VALID, before, &scratch));
    EMIT_AFTER(clcuda_tile_subtract_right_steps(items, &scratch));
    EMIT_AFTER(clcuda_tile_subtract_right_steps(items, after, &scratch));
    EMIT_AFTER(clcuda_tile_subtract_right_partial_steps(items, VALID, &scratch));
}

// Each item is replaced with the count of its bin.
#define EMIT_COUNTS                                                                                \
    EMIT_EACH((ulong)items[i] < BINS ? histogram.counts[clcuda_tile_id_data() * BINS + items[i]]   \
                                     : 0);                                                         \
    barrier(CLK_LOCAL_MEM_FENCE)

TRIAL(counts) {
    local clcuda_histogram_values histogram;
    TYPE items[ITEMS];
    FETCH(items, in);
    clcuda_tile_histogram_values(items, &histogram);
    EMIT_COUNTS;
    clcuda_tile_histogram_values(items, VALID, &histogram);
    clcuda_tile_histogram_add_values(items, &histogram);
    EMIT_COUNTS;
}
