/* The launches of device/merge.cl and serial_merge.cl. */
#include "base/size.h"
#include "primitives/sort.h"

enum {
    CUT_FIELDS = 6,         /* the indices in a clc_cut of device/cuts.cl */
    LONGEST_SORTED_RUN = 32 /* device/sort_tile.cl has a bit for each element */
};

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

typedef struct {
    clc_batch *batch;
    const clc_plan *plan;
    const clc_sort *sort;
    bool is_segmented;
    size_t stride, tiles;
    clc_pairs spare;
    clc_place cuts, splits;
} tiled_sort;

static void add_cut_parameters(const tiled_sort *tiled, clc_args *args) {
    CLC_ADD(args, CLC_PLACE(tiled->cuts), CLC_U64(tiled->sort->count), CLC_U32(tiled->stride),
            CLC_U32(tiled->tiles));
}

static void add_shared_parameters(const tiled_sort *tiled, clc_args *args) {
    const clc_sort *sort = tiled->sort;
    CLC_ADD(args, CLC_PAIRS(sort->data), CLC_PAIRS(tiled->spare));
    clc_args_add(args, sort->order.at, sort->order.count);
    add_cut_parameters(tiled, args);
}

/* With a work-item for the start of each tile, and one for the end. */
static clcuda_status launch_on_cuts(const tiled_sort *tiled, const char *kernel,
                                    const clc_args *args) {
    return clc_plan_launch(tiled->batch, tiled->plan, kernel,
                           clc_pieces(tiled->tiles + 1, tiled->plan->variant.shape.group), args);
}

static clcuda_status add_cuts(tiled_sort *tiled) {
    const clc_sort *sort = tiled->sort;
    const size_t index_bytes = tiled->plan->variant.is_wide ? sizeof(uint64_t) : sizeof(uint32_t);
    /* The end has a cut too, and the count of rounds follows that. */
    const size_t cut_bytes =
        tiled->is_segmented ? (tiled->tiles + 2) * CUT_FIELDS * index_bytes : 0;
    CLC_TRY(clc_sort_scratch(tiled->batch, sort, cut_bytes + tiled->tiles * index_bytes,
                             &tiled->spare, &tiled->cuts));
    tiled->splits = (clc_place){tiled->cuts.root, tiled->cuts.offset + cut_bytes};
    if (!tiled->is_segmented)
        return CLCUDA_OK;
    clc_args args = {0};
    add_cut_parameters(tiled, &args);
    clc_args_add(&args, sort->segments.at, sort->segments.count);
    return launch_on_cuts(tiled, "clc_find_cuts", &args);
}

static clcuda_status add_round(const tiled_sort *tiled, size_t round) {
    const clc_plan *plan = tiled->plan;
    /* While tiles are few, a launch costs more than each group's own search does. */
    const bool has_splits = tiled->tiles > plan->spans;
    clc_args args = {0};
    add_shared_parameters(tiled, &args);
    CLC_ADD(&args, CLC_PLACE(tiled->splits), CLC_U32(round));
    if (has_splits)
        CLC_TRY(launch_on_cuts(tiled, "clc_split_merges", &args));
    CLC_ADD(&args, CLC_U32(has_splits));
    const size_t groups =
        tiled->is_segmented ? clc_plan_spans(plan, tiled->tiles * plan->tile).groups : tiled->tiles;
    return clc_plan_launch(tiled->batch, plan, "clc_merge_tiles", groups, &args);
}

static clcuda_status add_tiled_sort(clc_batch *batch, const clc_plan *plan, const clc_sort *sort) {
    tiled_sort tiled = {batch, plan, sort, sort->recipe.algorithm == CLC_SEGMENTED_SORT,
                        .stride = plan->tile};
    /* Each work-item leaves room for one element, which spares the segments of up to a group's size
     * every cut. A small tile gives an eighth. */
    if (tiled.is_segmented && sort->count > plan->tile)
        tiled.stride -= clc_smaller(plan->variant.shape.group, plan->tile / 8);
    tiled.tiles = clc_pieces(sort->count, tiled.stride);
    if (tiled.tiles > 1)
        CLC_TRY(add_cuts(&tiled));
    clc_args args = {0};
    CLC_ADD(&args, CLC_PAIRS(sort->source));
    add_shared_parameters(&tiled, &args);
    clc_args_add(&args, sort->segments.at, sort->segments.count);
    CLC_TRY(clc_plan_launch(batch, plan, "clc_sort_tiles", tiled.tiles, &args));
    for (size_t round = 0; round < count_rounds(1, tiled.tiles); round++)
        CLC_TRY(add_round(&tiled, round));
    return CLCUDA_OK;
}

static clc_needs needs_of(const clc_sort *sort, clc_algorithm algorithm) {
    const size_t item_bytes = sort->key_bytes + sort->value_bytes;
    return (clc_needs){.held = item_bytes / 2,
                       .staged = item_bytes + (sort->value_bytes ? sizeof(uint16_t) : 0),
                       .lane = algorithm == CLC_SEGMENTED_SORT ? 2 * sizeof(uint16_t) : 0,
                       .run = algorithm == CLC_MERGE_INPUTS ? 0 : LONGEST_SORTED_RUN,
                       .one_row = true,
                       .is_odd = true};
}

void clc_prepare_merges(clc_sort *sort, clc_algorithm algorithm) {
    sort->recipe.algorithm = algorithm;
    sort->recipe.needs = needs_of(sort, algorithm);
    clc_define_staged_order(&sort->recipe, sort);
}

size_t clc_count_merge_tiles(const clc_tuning *tuning, const clc_sort *sort) {
    const clc_needs needs = needs_of(sort, CLC_MERGE);
    const clc_shape shape = clc_fit_shape(tuning, CLC_MERGE, clc_recipe_size_class(&sort->recipe),
                                          &needs, tuning->largest_group);
    return clc_pieces(sort->count, shape.group * shape.run);
}

clcuda_status clc_add_merge_sort(clc_job *job, clc_sort *sort) {
    clc_plan plan;
    CLC_TRY(clc_find_plan(&job->batch, &sort->recipe, &plan));
    return plan.variant.serial ? add_serial_sort(&job->batch, &plan, sort)
                               : add_tiled_sort(&job->batch, &plan, sort);
}
