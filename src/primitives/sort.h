/* What the two sorts share. sort.c checks the call, and picks one of them. */
#ifndef CLC_SORT_H
#define CLC_SORT_H

#include "primitives/job.h"

typedef struct clc_pairs {
    clc_place keys, values;
} clc_pairs;

typedef struct clc_sort {
    clc_pairs data;
    size_t count, key_bytes, value_bytes;
    clc_recipe recipe; /* has clc_key, clc_value and the order */

    /* For a stock key; see device/key.cl. */
    uint64_t flip, mask;
    unsigned first_bit, bit_count;
    bool is_floating;

    clc_args order;    /* ORDER_PARAMETERS of device/merge.cl */
    clc_args segments; /* SEGMENT_PARAMETERS */
} clc_sort;

/* Room for a second copy of the data, and for `extra_bytes` at `extra`. */
clcuda_status clc_sort_scratch(clc_batch *batch, const clc_sort *sort, size_t extra_bytes,
                               clc_pairs *spare, clc_place *extra);

clcuda_status clc_add_radix_sort(clc_job *job, clc_sort *sort);
clcuda_status clc_add_merge_sort(clc_job *job, clc_sort *sort);

#define CLC_PAIRS(pairs) CLC_PLACE((pairs).keys), CLC_PLACE((pairs).values)

#endif
