/* What the sorts, merge and top-k share. sort.c checks the call, and picks a sort. */
#ifndef CLC_SORT_H
#define CLC_SORT_H

#include "primitives/job.h"

typedef struct clc_pairs {
    clc_place keys, values;
} clc_pairs;

typedef struct clc_sort {
    clc_pairs source, data; /* the input and the output, which are one in place */
    size_t count, key_bytes, value_bytes;
    clc_recipe recipe; /* has clc_key, clc_value and the order */

    /* For a stock key, and else zeros; see device/key.cl. */
    uint64_t flip, mask;
    unsigned first_bit, bit_count;
    bool is_floating;

    clc_args order;    /* ORDER_PARAMETERS of device/merge.cl */
    clc_args segments; /* SEGMENT_PARAMETERS */
} clc_sort;

typedef struct clc_pair_buffers {
    clcuda_buffer *keys, *values;
    const char *keys_are, *values_are; /* for errors */
} clc_pair_buffers;

#define CLC_INPUT_PAIRS(keys, values)                                                              \
    ((clc_pair_buffers){keys, values, "buffer of keys", "buffer of values"})
#define CLC_OUTPUT_PAIRS(keys, values)                                                             \
    ((clc_pair_buffers){keys, values, "output of keys", "output of values"})
/* For a function that has `flags`. */
#define CLC_STOCK_ORDER(type, bytes, list)                                                         \
    (&(const clcuda_order){.key.element = clcuda_element_of(type),                                 \
                           .value_bytes = (bytes),                                                 \
                           .segments = (list),                                                     \
                           .flags = flags})

/* Checks an order, and fills in all of `sort` but its source and data. */
clcuda_status clc_job_order(clc_job *job, const clcuda_order *order, size_t count, clc_sort *sort);
/* Checks buffers of `count` of the sort's keys and values. */
clcuda_status clc_job_pairs(clc_job *job, const clc_sort *sort, clc_pair_buffers buffers,
                            clc_access access, size_t count, clc_pairs *places);
clcuda_status clc_add_sort(clc_job *job, clc_sort *sort, const clcuda_order *order);

static inline bool clc_sorts_in_place(const clc_sort *sort) {
    return sort->source.keys.root == sort->data.keys.root &&
           sort->source.keys.offset == sort->data.keys.offset;
}

/* For device/order.cl. The radix sort does without, and so builds once for any range of bits. */
static inline void clc_define_staged_order(clc_recipe *recipe, const clc_sort *sort) {
    clc_recipe_set(recipe, "WHOLE_KEYS", sort->bit_count == 8 * sort->key_bytes);
}

/* Copies all the keys and values to the sort's output. */
clcuda_status clc_copy_pairs(clc_batch *batch, const clc_sort *sort, clc_pairs from);

/* Room for a second copy of the data, and for `extra_bytes` at `extra`. */
clcuda_status clc_sort_scratch(clc_batch *batch, const clc_sort *sort, size_t extra_bytes,
                               clc_pairs *spare, clc_place *extra);

unsigned clc_count_radix_passes(const clc_sort *sort);
clcuda_status clc_add_radix_sort(clc_job *job, clc_sort *sort);

bool clc_is_for_ranking(const clc_tuning *tuning, const clcuda_device_info *device,
                        const clc_sort *sort);
/* Gives only the first `wanted` of the sort, which in place is all. */
clcuda_status clc_add_ranking(clc_batch *batch, const clc_sort *sort, size_t wanted,
                              bool gives_indices);

/* Without segments. It builds nothing, so the kernels may yet turn out to need a smaller group. */
size_t clc_count_merge_tiles(const clc_tuning *tuning, const clc_sort *sort);
/* Gives the recipe an algorithm that uses device/merge_tile.cl, and what that needs. */
void clc_prepare_merges(clc_sort *sort, clc_algorithm algorithm);
clcuda_status clc_add_merge_sort(clc_job *job, clc_sort *sort);

#define CLC_PAIRS(pairs) CLC_PLACE((pairs).keys), CLC_PLACE((pairs).values)

#endif
