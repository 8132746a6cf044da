/* The launches of device/merge.cl and serial_merge.cl. */
#include "base/size.h"
#include "primitives/sort.h"

static clcuda_status add_round(clc_batch *batch, const clc_plan *plan, const clc_sort *sort,
                               clc_pairs from, clc_pairs to, clc_place splits, size_t width) {
    const size_t tiles = clc_pieces(sort->count, plan->tile);
    clc_args args = {0};
    CLC_ADD(&args, CLC_PLACE(from.keys), CLC_PLACE(splits));
    clc_args_add(&args, sort->order.at, sort->order.count);
    clc_args_add(&args, sort->segments.at, sort->segments.count);
    CLC_ADD(&args, CLC_U64(sort->count), CLC_U64(width));
    CLC_TRY(clc_plan_launch(batch, plan, "clc_split_merges",
                            clc_pieces(tiles, plan->variant.shape.group), &args));
    args.count = 0;
    CLC_ADD(&args, CLC_PAIRS(from), CLC_PAIRS(to));
    clc_args_add(&args, sort->order.at, sort->order.count);
    CLC_ADD(&args, CLC_PLACE(splits), CLC_U64(sort->count), CLC_U64(width));
    return clc_plan_launch(batch, plan, "clc_merge_tiles", tiles, &args);
}

static size_t count_rounds(size_t width, size_t count) {
    size_t rounds = 0;
    while (width << rounds < count)
        rounds++;
    return rounds;
}

static clc_args serial_args(const clc_sort *sort, clc_pairs from, clc_pairs to, clc_spans spans) {
    clc_args args = {0};
    CLC_ADD(&args, CLC_PAIRS(from), CLC_PAIRS(to));
    clc_args_add(&args, sort->order.at, sort->order.count);
    clc_args_add(&args, sort->segments.at, sort->segments.count);
    CLC_ADD(&args, CLC_U64(sort->count), CLC_U64(spans.length));
    return args;
}

static clcuda_status add_serial_sort(clc_batch *batch, const clc_plan *plan, const clc_sort *sort) {
    if (!sort->count)
        return CLCUDA_OK;
    if (!clc_sorts_in_place(sort))
        CLC_TRY(clc_copy_pairs(batch, sort, sort->source));
    const clc_spans spans = clc_plan_spans(plan, sort->count);
    size_t rounds = count_rounds(spans.length, sort->count);
    clc_pairs sides[2] = {sort->data};
    clc_place unused;
    CLC_TRY(clc_sort_scratch(batch, sort, 0, &sides[1], &unused));
    clc_args args = serial_args(sort, sides[0], sides[1], spans);
    CLC_ADD(&args, CLC_U32(rounds % 2));
    CLC_TRY(clc_plan_launch(batch, plan, "clc_sort_spans", spans.groups, &args));
    for (size_t width = spans.length; rounds--; width *= 2) {
        args = serial_args(sort, sides[1 - rounds % 2], sides[rounds % 2], spans);
        CLC_ADD(&args, CLC_U64(width));
        CLC_TRY(clc_plan_launch(batch, plan, "clc_merge_spans", spans.groups, &args));
    }
    return CLCUDA_OK;
}

clcuda_status clc_add_merge_sort(clc_job *job, clc_sort *sort) {
    clc_batch *batch = &job->batch;
    const size_t item_bytes = sort->key_bytes + sort->value_bytes;
    sort->recipe.needs =
        (clc_needs){.held = item_bytes / 2, .staged = item_bytes + 3 * sizeof(uint16_t)};
    clc_plan plan;
    CLC_TRY(clc_find_plan(batch, &sort->recipe, &plan));
    if (plan.variant.serial)
        return add_serial_sort(batch, &plan, sort);
    const size_t tiles = clc_pieces(sort->count, plan.tile);
    size_t rounds = count_rounds(plan.tile, sort->count);
    clc_pairs sides[2] = {sort->data};
    clc_place splits = {0};
    if (rounds)
        CLC_TRY(clc_sort_scratch(batch, sort, tiles * 3 * sizeof(uint64_t), &sides[1], &splits));

    /* The tiles go to the side from which the last round ends in the output. */
    clc_args args = {0};
    CLC_ADD(&args, CLC_PAIRS(sort->source), CLC_PAIRS(sides[rounds % 2]));
    clc_args_add(&args, sort->order.at, sort->order.count);
    clc_args_add(&args, sort->segments.at, sort->segments.count);
    CLC_ADD(&args, CLC_U64(sort->count));
    CLC_TRY(clc_plan_launch(batch, &plan, "clc_sort_tiles", tiles, &args));
    for (size_t width = plan.tile; rounds--; width *= 2)
        CLC_TRY(
            add_round(batch, &plan, sort, sides[1 - rounds % 2], sides[rounds % 2], splits, width));
    return CLCUDA_OK;
}
