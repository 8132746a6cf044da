#include "tile_trial.cl"

// x -> factor * x + term. Composing these is associative, and does not commute.
FUNCTION affine compose(affine first, affine second) {
    const affine both = {first.factor * second.factor, first.term * second.factor + second.term};
    return both;
}

// `max` is a macro on PoCL.
CLCUDA_DEFINE_TILE_REDUCE(max, data, OP)
CLCUDA_DEFINE_TILE_SCAN(max, data, OP)

#define EMIT_RESULT(call)                                                                          \
    result = call;                                                                                 \
    EMIT_EACH(result)

// `numbers` has flags.
TRIAL(reductions) {
    local clcuda_reduce_scratch_max scratch;
    TYPE items[ITEMS], result;
    FETCH(items, in);
    const int flag = numbers[clcuda_work_group_local_id()];
    EMIT_RESULT(clcuda_tile_reduce_max(items, &scratch));
    EMIT_RESULT(clcuda_tile_reduce_max(items, VALID, &scratch));
    EMIT_RESULT(clcuda_tile_reduce_to_first_max(items[0], &scratch));
    EMIT_RESULT(clcuda_tile_reduce_to_first_max(items[0], VALID, &scratch));
    EMIT_RESULT(clcuda_tile_reduce_head_segmented_max(items[0], flag, &scratch));
    EMIT_RESULT(clcuda_tile_reduce_tail_segmented_max(items[0], flag, &scratch));
}

TRIAL(scans) {
    local clcuda_scan_scratch_max scratch;
    TYPE items[ITEMS], total, prefix = in[ROW];
    EMIT_AFTER(clcuda_tile_scan_inclusive_max(items, &scratch));
    EMIT_AFTER(clcuda_tile_scan_inclusive_max(items, &total, &scratch));
    EMIT_EACH(total);
    EMIT_AFTER(clcuda_tile_scan_exclusive_max(items, prefix, &scratch));
    EMIT_AFTER(clcuda_tile_scan_exclusive_max(items, prefix, &total, &scratch));
    EMIT_EACH(total);
    EMIT_AFTER(clcuda_tile_scan_inclusive_running_max(items, &prefix, &scratch));
    EMIT_AFTER(clcuda_tile_scan_exclusive_running_max(items, &prefix, &scratch));
    EMIT_EACH(prefix);
}
