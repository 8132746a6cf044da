/* The launches of device/rank.cl. */
#include "base/size.h"
#include "primitives/sort.h"

enum { LARGEST_BLOCK = 32 };

/* A compute unit of an H200 compares so many pairs of small stock keys in the time that merging
 * would add. A user's comparison counts as one of 16 bytes at least. */
bool clc_is_for_ranking(const clc_tuning *tuning, const clcuda_device_info *device,
                        const clc_sort *sort) {
    enum { PAIRS_FOR_A_UNIT = 1 << 19, MOST_KEYS = 1 << 16 };
    const uint64_t words =
        clc_larger(clc_pieces(sort->key_bytes, sizeof(uint32_t)), sort->bit_count ? 1 : 4);
    return tuning->ranks && sort->count <= MOST_KEYS &&
           words * sort->count * sort->count <= (uint64_t)device->compute_units * PAIRS_FOR_A_UNIT;
}

clcuda_status clc_add_ranking(clc_batch *batch, const clc_sort *sort, size_t wanted,
                              bool gives_indices) {
    clc_recipe recipe = sort->recipe;
    recipe.algorithm = CLC_RANK;
    recipe.needs = (clc_needs){.staged = sort->key_bytes, .one_row = true};
    clc_recipe_set(&recipe, "INDICES", gives_indices);
    clc_define_staged_order(&recipe, sort);
    clc_plan plan;
    CLC_TRY(clc_find_plan(batch, &recipe, &plan));
    if (!wanted)
        return CLCUDA_OK;
    const size_t group = plan.variant.shape.group;
    clc_pairs from = sort->source;
    clc_args args = {0};
    if (clc_sorts_in_place(sort)) {
        CLC_TRY(clc_sort_scratch(batch, sort, 0, &from, &(clc_place){0}));
        CLC_ADD(&args, CLC_PAIRS(sort->source), CLC_PAIRS(from), CLC_U32(sort->count));
        CLC_TRY(
            clc_plan_launch(batch, &plan, "clc_set_aside", clc_pieces(sort->count, group), &args));
        args.count = 0;
    }
    CLC_ADD(&args, CLC_PAIRS(from), CLC_PAIRS(sort->data), CLC_U32(sort->count), CLC_U32(wanted));
    clc_args_add(&args, sort->order.at, sort->order.count);
    clc_args_add(&args, sort->segments.at, sort->segments.count);
    return clc_plan_launch(batch, &plan, "clc_rank",
                           clc_pieces(sort->count, clc_smaller(group, LARGEST_BLOCK)), &args);
}
