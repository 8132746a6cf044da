/* The merge of two sorted inputs. */
#include "base/size.h"
#include "primitives/sort.h"

static clcuda_status add_serial_merge(clc_batch *batch, const clc_plan *plan, const clc_sort *sort,
                                      clc_pairs second, size_t first_count) {
    const clc_spans spans = clc_plan_spans(plan, sort->count);
    clc_args args = {0};
    CLC_ADD(&args, CLC_PAIRS(sort->source), CLC_PAIRS(second), CLC_PAIRS(sort->data));
    clc_args_add(&args, sort->order.at, sort->order.count);
    CLC_ADD(&args, CLC_U64(first_count), CLC_U64(sort->count), CLC_U64(spans.length));
    return clc_plan_launch(batch, plan, "clc_merge_spans", sort->count ? spans.groups : 0, &args);
}

static clcuda_status add_launches(clc_batch *batch, clc_sort *sort, clc_pairs second,
                                  size_t first_count) {
    clc_prepare_merges(sort, CLC_MERGE_INPUTS);
    clc_plan plan;
    CLC_TRY(clc_find_plan(batch, &sort->recipe, &plan));
    if (plan.variant.serial)
        return add_serial_merge(batch, &plan, sort, second, first_count);
    const size_t tiles = clc_pieces(sort->count, plan.tile);
    clc_place splits;
    CLC_TRY(clc_batch_scratch(batch, (tiles + 1) * sizeof(uint64_t), &splits));
    clc_args shared = {0};
    CLC_ADD(&shared, CLC_PLACE(splits));
    clc_args_add(&shared, sort->order.at, sort->order.count);
    CLC_ADD(&shared, CLC_U64(first_count), CLC_U64(sort->count));

    clc_args args = {0};
    CLC_ADD(&args, CLC_PLACE(sort->source.keys), CLC_PLACE(second.keys));
    clc_args_add(&args, shared.at, shared.count);
    CLC_TRY(clc_plan_launch(batch, &plan, "clc_split_inputs",
                            clc_pieces(tiles, plan.variant.shape.group), &args));
    args.count = 0;
    CLC_ADD(&args, CLC_PAIRS(sort->source), CLC_PAIRS(sort->data), CLC_PAIRS(second));
    clc_args_add(&args, shared.at, shared.count);
    return clc_plan_launch(batch, &plan, "clc_merge_inputs", tiles, &args);
}

static clcuda_status merge(clc_job *job, clc_pair_buffers first, clc_pair_buffers second,
                           clc_pair_buffers out, size_t first_count, size_t second_count,
                           const clcuda_order *order) {
    clc_sort sort;
    clc_pairs second_places;
    /* A sum that wraps around has a term that its buffer refuses. */
    CLC_TRY(clc_job_order(job, order, first_count + second_count, &sort));
    if (order->segments)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "a merge takes an order without segments");
    CLC_TRY(clc_job_pairs(job, &sort, first, CLC_READS, first_count, &sort.source));
    CLC_TRY(clc_job_pairs(job, &sort, second, CLC_READS, second_count, &second_places));
    CLC_TRY(clc_job_pairs(job, &sort, out, CLC_WRITES, sort.count, &sort.data));
    return add_launches(&job->batch, &sort, second_places, first_count);
}

#define FIRST(keys, values)                                                                        \
    ((clc_pair_buffers){keys, values, "first input", "first input of values"})
#define SECOND(keys, values)                                                                       \
    ((clc_pair_buffers){keys, values, "second input", "second input of values"})

clcuda_status clcuda_merge(clcuda_queue *queue, clcuda_buffer *first, clcuda_buffer *second,
                           clcuda_buffer *out, size_t first_count, size_t second_count,
                           clcuda_type key_type, unsigned flags, clcuda_event **event) {
    CLC_RUN_JOB(merge, FIRST(first, NULL), SECOND(second, NULL), CLC_OUTPUT_PAIRS(out, NULL),
                first_count, second_count, CLC_STOCK_ORDER(key_type, 0, NULL));
}

clcuda_status clcuda_merge_with(clcuda_queue *queue, clcuda_buffer *first_keys,
                                clcuda_buffer *first_values, clcuda_buffer *second_keys,
                                clcuda_buffer *second_values, clcuda_buffer *out_keys,
                                clcuda_buffer *out_values, size_t first_count, size_t second_count,
                                const clcuda_order *order, clcuda_event **event) {
    CLC_RUN_JOB(merge, FIRST(first_keys, first_values), SECOND(second_keys, second_values),
                CLC_OUTPUT_PAIRS(out_keys, out_values), first_count, second_count, order);
}
