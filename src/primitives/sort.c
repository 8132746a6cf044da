#include "primitives/sort.h"

#include "base/size.h"

clcuda_status clc_sort_scratch(clc_batch *batch, const clc_sort *sort, size_t extra_bytes,
                               clc_pairs *spare, clc_place *extra) {
    const size_t key_bytes = sort->count * sort->key_bytes;
    const size_t value_bytes = sort->count * sort->value_bytes;
    const size_t values_at = clc_round_up(key_bytes, 256);
    const size_t extra_at = values_at + clc_round_up(value_bytes, 256);
    /* One buffer is cheapest, but only each part is sure to fit one. */
    if (extra_at + extra_bytes > clc_info(batch->queue->context)->max_allocation) {
        CLC_TRY(clc_batch_scratch(batch, key_bytes, &spare->keys));
        CLC_TRY(clc_batch_scratch(batch, value_bytes, &spare->values));
        return clc_batch_scratch(batch, extra_bytes, extra);
    }
    CLC_TRY(clc_batch_scratch(batch, extra_at + extra_bytes, &spare->keys));
    spare->values = (clc_place){spare->keys.root, values_at};
    *extra = (clc_place){spare->keys.root, extra_at};
    return CLCUDA_OK;
}

clcuda_status clc_copy_pairs(clc_batch *batch, const clc_sort *sort, clc_pairs from) {
    CLC_TRY(clc_batch_copy(batch, from.keys, sort->data.keys, sort->count * sort->key_bytes));
    return clc_batch_copy(batch, from.values, sort->data.values, sort->count * sort->value_bytes);
}

static clcuda_status order_by_bits(const clcuda_order *order, clc_sort *sort) {
    const clc_stock *key = clc_stock_of(order->key.element);
    if (!key)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "keys of type '%s' and %zu bytes need an expression that compares them",
                        order->key.element.name, sort->key_bytes);
    const unsigned bits = 8 * (unsigned)key->bytes;
    if (order->first_bit >= bits || order->bit_count > bits - order->first_bit)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE, "%u bits from bit %u go past a key of %u bits",
                        order->bit_count, order->first_bit, bits);
    sort->first_bit = order->first_bit;
    sort->bit_count = order->bit_count ? order->bit_count : bits - order->first_bit;
    if (sort->bit_count < bits && key->kind != CLC_UNSIGNED)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "only unsigned keys can be sorted by some of their bits, and these are %s",
                        key->name);
    sort->mask = UINT64_MAX >> (64 - sort->bit_count) << sort->first_bit;
    sort->flip = key->kind == CLC_UNSIGNED ? 0 : (uint64_t)1 << (bits - 1);
    if (order->flags & CLCUDA_SORT_DESCENDING)
        sort->flip = ~sort->flip;
    sort->is_floating = key->kind == CLC_REAL;
    sort->order.count = 0;
    CLC_ADD(&sort->order, clc_bits_arg(sort->flip, key->bytes),
            clc_bits_arg(sort->mask, key->bytes));
    clc_recipe_type(&sort->recipe, "clc_key", clc_unsigned_of(key->bytes));
    clc_recipe_set(&sort->recipe, "STOCK", true);
    clc_recipe_set(&sort->recipe, "FLOATING", sort->is_floating);
    return CLCUDA_OK;
}

static clcuda_status order_by_snippet(const clcuda_order *order, clc_sort *sort) {
    if (order->first_bit || order->bit_count)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_VALUE,
                        "the order has both a range of bits and an expression; give one");
    clc_recipe_type(&sort->recipe, "clc_key", order->key.element);
    clc_recipe_function(&sort->recipe, "bool clc_test(clc_key a, clc_key b, clc_argument arg)",
                        "less", order->key.expression);
    clc_recipe_set(&sort->recipe, "DESCENDING", order->flags & CLCUDA_SORT_DESCENDING);
    return CLCUDA_OK;
}

clcuda_status clc_job_order(clc_job *job, const clcuda_order *order, size_t count, clc_sort *sort) {
    CLC_TRY(clc_require_pointer(order, "the order"));
    CLC_TRY(clc_require_reserved(order->reserved, "order"));
    CLC_TRY(clc_require_flags(order->flags, CLCUDA_SORT_DESCENDING, "sort"));
    *sort = (clc_sort){.count = count,
                       .key_bytes = order->key.element.bytes,
                       .value_bytes = order->value_bytes,
                       .recipe.count = count,
                       .order.count = 1};
    CLC_TRY(clc_job_snippet(job, &order->key, "buffer of keys", &sort->recipe, &sort->order.at[0]));
    CLC_TRY(order->key.expression ? order_by_snippet(order, sort) : order_by_bits(order, sort));
    clc_recipe_type(&sort->recipe, "clc_value",
                    (clcuda_element){NULL, clc_larger(sort->value_bytes, 1)});
    clc_recipe_set(&sort->recipe, "PAIRS", sort->value_bytes != 0);
    clc_place offsets;
    CLC_TRY(clc_job_segments(job, order->segments, &sort->recipe, &offsets));
    CLC_ADD(&sort->segments, CLC_PLACE(offsets),
            CLC_U64(order->segments ? order->segments->count : 0));
    return CLCUDA_OK;
}

clcuda_status clc_job_pairs(clc_job *job, const clc_sort *sort, clc_pair_buffers buffers,
                            clc_access access, size_t count, clc_pairs *places) {
    *places = (clc_pairs){0};
    CLC_TRY(clc_job_buffer(job, buffers.keys, buffers.keys_are, access, count, sort->key_bytes,
                           &places->keys));
    if (!sort->value_bytes && !buffers.values)
        return CLCUDA_OK;
    CLC_TRY(
        clc_check_element_size(job->batch.queue->context, sort->value_bytes, buffers.values_are));
    return clc_job_buffer(job, buffers.values, buffers.values_are, access, count, sort->value_bytes,
                          &places->values);
}

/* While each tile has a compute unit to itself, a launch takes much the same time whatever it does,
 * so merging is the faster if it takes fewer launches. The radix sort takes at least one more than
 * it has passes. Merging takes one for the tiles, and each further one serves twice as many. */
static bool is_for_merging(const clc_tuning *tuning, const clcuda_device_info *device,
                           const clc_sort *sort) {
    /* With PoCL 3.1, one pass's launches cost what merging so many keys does. */
    enum { FEW_KEYS = 1024, KEYS_FOR_A_PASS = 2048 };
    if (sort->count <= FEW_KEYS || tuning->prefers_radix)
        return sort->count <= FEW_KEYS;
    const size_t passes = clc_count_radix_passes(sort);
    if (tuning->prefers_serial)
        return sort->count <= passes * KEYS_FOR_A_PASS;
    return clc_count_merge_tiles(tuning, sort) <=
           clc_smaller((size_t)1 << (passes - 1), device->compute_units);
}

clcuda_status clc_add_sort(clc_job *job, clc_sort *sort, const clcuda_order *order) {
    const clcuda_device_info *device = clc_info(job->batch.queue->context);
    const clc_tuning *tuning = NULL;
    CLC_TRY(clc_find_tuning(&job->batch, &tuning));
    if (clc_is_for_ranking(tuning, device, sort))
        return clc_add_ranking(&job->batch, sort, sort->count, false);
    if (!order->key.expression && !order->segments && !is_for_merging(tuning, device, sort))
        return clc_add_radix_sort(job, sort);
    clc_prepare_merges(sort, order->segments ? CLC_SEGMENTED_SORT : CLC_MERGE);
    return clc_add_merge_sort(job, sort);
}

static clcuda_status in_place(clc_job *job, clcuda_buffer *keys, clcuda_buffer *values,
                              size_t count, const clcuda_order *order) {
    clc_sort sort;
    CLC_TRY(clc_job_order(job, order, count, &sort));
    CLC_TRY(
        clc_job_pairs(job, &sort, CLC_INPUT_PAIRS(keys, values), CLC_UPDATES, count, &sort.data));
    sort.source = sort.data;
    return clc_add_sort(job, &sort, order);
}

static clcuda_status out_of_place(clc_job *job, clc_pair_buffers in, clc_pair_buffers out,
                                  size_t count, const clcuda_order *order) {
    clc_sort sort;
    CLC_TRY(clc_job_order(job, order, count, &sort));
    CLC_TRY(clc_job_pairs(job, &sort, in, CLC_READS, count, &sort.source));
    /* Later passes read it too. */
    CLC_TRY(clc_job_pairs(job, &sort, out, CLC_UPDATES, count, &sort.data));
    return clc_add_sort(job, &sort, order);
}

static clcuda_status by_segment(clc_job *job, clcuda_buffer *keys, clcuda_buffer *values,
                                size_t count, const clcuda_order *order) {
    CLC_TRY(clc_require_pointer(order->segments, "the segment list"));
    return in_place(job, keys, values, count, order);
}

static clcuda_status by_comparison(clc_job *job, clcuda_buffer *keys, clcuda_buffer *values,
                                   size_t count, const clcuda_snippet *less, size_t value_bytes,
                                   unsigned flags) {
    CLC_TRY(clc_require_expression(less, "the comparison"));
    return in_place(
        job, keys, values, count,
        &(const clcuda_order){.key = *less, .value_bytes = value_bytes, .flags = flags});
}

clcuda_status clcuda_sort_keys(clcuda_queue *queue, clcuda_buffer *keys, size_t count,
                               clcuda_type key_type, unsigned flags, clcuda_event **event) {
    CLC_RUN_JOB(in_place, keys, NULL, count, CLC_STOCK_ORDER(key_type, 0, NULL));
}

clcuda_status clcuda_sort_pairs(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *values,
                                size_t count, clcuda_type key_type, size_t value_bytes,
                                unsigned flags, clcuda_event **event) {
    CLC_RUN_JOB(in_place, keys, values, count, CLC_STOCK_ORDER(key_type, value_bytes, NULL));
}

clcuda_status clcuda_sort_segments(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *values,
                                   size_t count, const clcuda_segments *segments,
                                   clcuda_type key_type, size_t value_bytes, unsigned flags,
                                   clcuda_event **event) {
    CLC_RUN_JOB(by_segment, keys, values, count, CLC_STOCK_ORDER(key_type, value_bytes, segments));
}

clcuda_status clcuda_merge_sort(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *values,
                                size_t count, const clcuda_snippet *less, size_t value_bytes,
                                unsigned flags, clcuda_event **event) {
    CLC_RUN_JOB(by_comparison, keys, values, count, less, value_bytes, flags);
}

clcuda_status clcuda_sort_with(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *values,
                               size_t count, const clcuda_order *order, clcuda_event **event) {
    CLC_RUN_JOB(in_place, keys, values, count, order);
}

clcuda_status clcuda_sort_keys_into(clcuda_queue *queue, clcuda_buffer *keys,
                                    clcuda_buffer *out_keys, size_t count, clcuda_type key_type,
                                    unsigned flags, clcuda_event **event) {
    CLC_RUN_JOB(out_of_place, CLC_INPUT_PAIRS(keys, NULL), CLC_OUTPUT_PAIRS(out_keys, NULL), count,
                CLC_STOCK_ORDER(key_type, 0, NULL));
}

clcuda_status clcuda_sort_pairs_into(clcuda_queue *queue, clcuda_buffer *keys,
                                     clcuda_buffer *values, clcuda_buffer *out_keys,
                                     clcuda_buffer *out_values, size_t count, clcuda_type key_type,
                                     size_t value_bytes, unsigned flags, clcuda_event **event) {
    CLC_RUN_JOB(out_of_place, CLC_INPUT_PAIRS(keys, values), CLC_OUTPUT_PAIRS(out_keys, out_values),
                count, CLC_STOCK_ORDER(key_type, value_bytes, NULL));
}

clcuda_status clcuda_sort_into_with(clcuda_queue *queue, clcuda_buffer *keys, clcuda_buffer *values,
                                    clcuda_buffer *out_keys, clcuda_buffer *out_values,
                                    size_t count, const clcuda_order *order, clcuda_event **event) {
    CLC_RUN_JOB(out_of_place, CLC_INPUT_PAIRS(keys, values), CLC_OUTPUT_PAIRS(out_keys, out_values),
                count, order);
}
