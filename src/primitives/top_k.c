/* The first k keys of a sort, without the sort. */
#include "base/size.h"
#include "primitives/sort.h"

/* Three rounds for 32 bits. A clc_search of device/top_k.cl has five words. */
enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, SEARCH_BYTES = 5 * sizeof(uint64_t) };

static clcuda_status add_search(clc_batch *batch, const clc_plan *plan, const clc_sort *sort,
                                size_t k, clc_place search, clc_place lowest) {
    const clc_spans spans = clc_plan_spans(plan, sort->count);
    clcuda_buffer *work = NULL;
    uint32_t tag = 0;
    /* With room for the sweep, which would otherwise make a second one. */
    CLC_TRY(clc_batch_workspace(
        batch, clc_pieces(sort->count, plan->tile) * plan->variant.slot_words, &work, &tag));
    for (size_t bits_left = sort->bit_count; bits_left;) {
        const bool is_first = bits_left == sort->bit_count;
        const size_t width = clc_smaller(bits_left, DIGIT_BITS);
        bits_left -= width;
        clc_args round = {0};
        CLC_ADD(&round, CLC_PLACE(search), CLC_U32(is_first), CLC_U32(sort->first_bit + bits_left),
                CLC_U32((1U << width) - 1), CLC_U64(k), CLCUDA_ARG(work));
        clc_args count = round;
        CLC_ADD(&count, CLC_PLACE(sort->source.keys), clc_bits_arg(sort->flip, sort->key_bytes),
                CLC_PLACE(lowest), CLC_U64(sort->count), CLC_U64(spans.length));
        CLC_TRY(clc_plan_launch(batch, plan, "clc_count_candidates", spans.groups, &count));
        if (!plan->variant.single_pass)
            CLC_TRY(clc_plan_launch(batch, plan, "clc_choose_digit", 1, &round));
    }
    return CLCUDA_OK;
}

/* How many keys the lists of device/serial_top_k.cl may keep in all. */
static size_t most_listed(size_t count) {
    return clc_larger(count / 64, 1024);
}

static clcuda_status add_serial_selection(clc_batch *batch, const clc_plan *plan,
                                          const clc_sort *sort, size_t k) {
    enum { CANDIDATE_BYTES = 16, SLACK = 256 };
    const size_t lists = clc_smaller(clc_plan_spans(plan, sort->count).groups,
                                     clc_smaller(most_listed(sort->count), sort->count) / k);
    const size_t room = 2 * k + SLACK;
    clc_place candidates;
    CLC_TRY(clc_batch_scratch(batch, lists * room * CANDIDATE_BYTES, &candidates));
    clc_args list = {0};
    CLC_ADD(&list, CLC_PLACE(candidates), CLC_U64(room), CLC_U64(k));
    clc_args take = list;
    CLC_ADD(&list, CLC_PLACE(sort->source.keys), clc_bits_arg(sort->flip, sort->key_bytes),
            clc_bits_arg(sort->mask, sort->key_bytes), CLC_U64(sort->count));
    CLC_ADD(&take, CLC_PAIRS(sort->source), CLC_PAIRS(sort->data), CLC_U64(lists));
    CLC_TRY(clc_plan_launch(batch, plan, "clc_list_candidates", lists, &list));
    return clc_plan_launch(batch, plan, "clc_take_candidates", 1, &take);
}

/* Leaves the k in the order of the input. */
static clcuda_status add_selection(clc_batch *batch, const clc_sort *sort, size_t k,
                                   bool gives_indices) {
    clc_recipe recipe = sort->recipe;
    recipe.algorithm = CLC_TOP_K;
    recipe.carry_bytes = 2 * sizeof(uint64_t);
    recipe.needs =
        (clc_needs){sort->key_bytes, sort->key_bytes, .lane = recipe.carry_bytes + sizeof(uint64_t),
                    .fixed = DIGITS * sizeof(uint64_t), .run = 32};
    recipe.never_serial = k > most_listed(sort->count);
    recipe.offsets = sort->source.keys.offset;
    clc_recipe_set(&recipe, "DIGIT_BITS", DIGIT_BITS);
    clc_recipe_set(&recipe, "INDICES", gives_indices);
    clc_plan plan;
    CLC_TRY(clc_find_plan(batch, &recipe, &plan));
    if (plan.variant.serial)
        return add_serial_selection(batch, &plan, sort, k);
    clc_place search;
    const size_t work_items = clc_pieces(sort->count, plan.tile) * plan.variant.shape.group;
    CLC_TRY(clc_batch_scratch(batch, SEARCH_BYTES + work_items * sizeof(uint16_t), &search));
    const clc_place lowest = {search.root, search.offset + SEARCH_BYTES};
    CLC_TRY(add_search(batch, &plan, sort, k, search, lowest));
    clc_args args = {0};
    CLC_ADD(&args, CLC_PAIRS(sort->source), CLC_PAIRS(sort->data), CLC_PLACE(search),
            CLC_PLACE(lowest), clc_bits_arg(sort->flip, sort->key_bytes), CLC_U64(k));
    return clc_plan_sweep(batch, &plan, "clc_take_top", sort->count, false, &args);
}

static clcuda_status add_sorted_selection(clc_job *job, clc_sort *all, size_t k,
                                          const clcuda_order *order, bool gives_indices) {
    const clcuda_device_info *device = clc_info(job->batch.queue->context);
    const clc_tuning *tuning = NULL;
    CLC_TRY(clc_find_tuning(&job->batch, &tuning));
    if (clc_is_for_ranking(tuning, device, all))
        return clc_add_ranking(&job->batch, all, k, gives_indices);
    if (k == 1)
        return add_selection(&job->batch, all, k, gives_indices);
    clc_sort chosen = *all;
    chosen.count = chosen.recipe.count = k;
    if (clc_is_for_ranking(tuning, device, &chosen)) /* which takes a further launch in place */
        CLC_TRY(clc_sort_scratch(&job->batch, &chosen, 0, &all->data, &(clc_place){0}));
    CLC_TRY(add_selection(&job->batch, all, k, gives_indices));
    chosen.source = all->data;
    return clc_add_sort(job, &chosen, order);
}

static clcuda_status top_k(clc_job *job, clc_pair_buffers in, clc_pair_buffers out, size_t count,
                           size_t k, const clcuda_order *order, bool gives_indices) {
    CLC_TRY(clc_require_pointer(order, "the order"));
    if (order->key.expression || order->segments)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "top-k takes an order without %s; clcuda_sort_into_with takes any",
                        order->segments ? "segments" : "an expression");
    const bool sorts = !(order->flags & CLCUDA_TOP_K_UNSORTED);
    clcuda_order of_sort = *order;
    of_sort.flags &= ~CLCUDA_TOP_K_UNSORTED;
    clc_sort sort;
    CLC_TRY(clc_job_order(job, &of_sort, count, &sort));
    CLC_TRY(gives_indices ? clc_job_buffer(job, in.keys, in.keys_are, CLC_READS, count,
                                           sort.key_bytes, &sort.source.keys)
                          : clc_job_pairs(job, &sort, in, CLC_READS, count, &sort.source));
    if (k > count)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "k is %zu, and there are only %zu keys", k,
                        count);
    CLC_TRY(clc_job_pairs(job, &sort, out, sorts ? CLC_UPDATES : CLC_WRITES, k, &sort.data));
    if (!k)
        return CLCUDA_OK;
    return sorts ? add_sorted_selection(job, &sort, k, &of_sort, gives_indices)
                 : add_selection(&job->batch, &sort, k, gives_indices);
}

clcuda_status clcuda_top_k(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *out_keys,
                           clcuda_buffer *out_indices, size_t count, size_t k, clcuda_type key_type,
                           unsigned flags, clcuda_event **event) {
    const clc_pair_buffers out = {out_keys, out_indices, "output of keys", "output of indices"};
    CLC_RUN_JOB(top_k, CLC_INPUT_PAIRS(keys, NULL), out, count, k,
                CLC_STOCK_ORDER(key_type, out_indices ? sizeof(uint64_t) : 0, NULL),
                out_indices != NULL);
}

clcuda_status clcuda_top_k_with(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *values,
                                clcuda_buffer *out_keys, clcuda_buffer *out_values, size_t count,
                                size_t k, const clcuda_order *order, clcuda_event **event) {
    CLC_RUN_JOB(top_k, CLC_INPUT_PAIRS(keys, values), CLC_OUTPUT_PAIRS(out_keys, out_values), count,
                k, order, false);
}
