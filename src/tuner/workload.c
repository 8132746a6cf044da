#include "tuner/workload.h"

static bool is_vector(const clc_operands *o) {
    return o->size == CLC_16_BYTES;
}

static clcuda_type scalar_of(const clc_operands *o) {
    static const clcuda_type types[CLC_SIZE_CLASS_COUNT] = {CLCUDA_UINT8, CLCUDA_UINT16,
                                                            CLCUDA_UINT32, CLCUDA_UINT64};
    return types[o->size];
}

static clcuda_element element_of(const clc_operands *o) {
    return is_vector(o) ? (clcuda_element){"uint4", 16} : clcuda_element_of(scalar_of(o));
}

static clcuda_fold sum_of(const clc_operands *o) {
    return (clcuda_fold){element_of(o), .flags = CLCUDA_FOLD_COMMUTATIVE,
                         .combine = is_vector(o) ? "a + b" : NULL};
}

static clcuda_snippet snippet_of(const clc_operands *o, const char *of_scalars,
                                 const char *of_vectors) {
    return (clcuda_snippet){element_of(o), .expression = is_vector(o) ? of_vectors : of_scalars};
}

static clcuda_snippet equality_of(const clc_operands *o) {
    return snippet_of(o, NULL, "a.x == b.x");
}

static clcuda_order order_of(const clc_operands *o) {
    return (clcuda_order){.key = snippet_of(o, NULL, "a.x < b.x")};
}

static clcuda_status reduce(const clc_operands *o, clcuda_event **event) {
    const clcuda_fold sum = sum_of(o);
    return clcuda_reduce_with(o->queue, o->in[0], o->out[0], o->count, &sum, event);
}

static clcuda_status copy(const clc_operands *o, clcuda_event **event) {
    clcuda_buffer *starts = o->segments.offsets;
    return clcuda_copy_ranges(o->queue, o->in[0], starts, starts, o->in[1], o->out[0],
                              o->segments.count, CLCUDA_UINT32, sizeof(uint32_t), event);
}

static clcuda_status spmv(const clc_operands *o, clcuda_event **event) {
    const clcuda_csr matrix = {o->in[0], o->in[1], o->count, o->segments, .column_count = o->count};
    return clcuda_spmv(o->queue, &matrix, o->in[0], o->out[0], scalar_of(o), event);
}

static clcuda_status scan(const clc_operands *o, clcuda_event **event) {
    const clcuda_fold sum = sum_of(o);
    return clcuda_scan_inclusive_with(o->queue, o->in[0], o->out[0], o->count, &sum, event);
}

static clcuda_status keyed_scan(const clc_operands *o, clcuda_event **event) {
    const clcuda_fold sum = sum_of(o);
    const clcuda_snippet equal = equality_of(o);
    return clcuda_scan_inclusive_by_key_with(o->queue, o->in[1], o->in[0], o->out[0], o->count,
                                             &equal, &sum, event);
}

static clcuda_status select_odd(const clc_operands *o, clcuda_event **event) {
    const clcuda_snippet is_odd = snippet_of(o, "x & 1", "x.x & 1");
    return clcuda_select_with(o->queue, o->in[0], o->out[0], o->out_counts, o->count, &is_odd,
                              event);
}

static clcuda_status three_way(const clc_operands *o, clcuda_event **event) {
    const clcuda_snippet part = snippet_of(o, "x & 3", "x.x & 3");
    return clcuda_partition_three_way_with(o->queue, o->in[0], o->out[0], o->out[1], o->out[2],
                                           o->out_counts, o->count, &part, event);
}

static clcuda_status top_k(const clc_operands *o, clcuda_event **event) {
    return clcuda_top_k(o->queue, o->in[0], o->out[0], NULL, o->count, 100, scalar_of(o),
                        CLCUDA_TOP_K_UNSORTED, event);
}

static clcuda_status reduce_by_key(const clc_operands *o, clcuda_event **event) {
    const clcuda_fold sum = sum_of(o);
    const clcuda_snippet equal = equality_of(o);
    return clcuda_reduce_by_key_with(o->queue, o->in[1], o->in[0], o->out[1], o->out[0],
                                     o->out_counts, o->count, &equal, &sum, event);
}

static clcuda_status reduce_segments(const clc_operands *o, clcuda_event **event) {
    const clcuda_fold sum = sum_of(o);
    return clcuda_reduce_segments_with(o->queue, o->in[0], o->out[0], o->count, &o->segments, &sum,
                                       event);
}

static clcuda_status difference(const clc_operands *o, clcuda_event **event) {
    const clcuda_snippet minus = {.element = element_of(o)};
    return clcuda_adjacent_difference_with(o->queue, o->in[0], o->out[0], o->count, &minus, event);
}

static clcuda_status histogram(const clc_operands *o, clcuda_event **event) {
    const double past_all = 2 * (double)((uint64_t)1 << (8 * clc_bytes_of_class(o->size) - 1));
    return clcuda_histogram_even(o->queue, o->in[0], o->out[0], o->count, 256, scalar_of(o), 0,
                                 past_all, event);
}

/* Most elements are in one bin. The smallest rig's output has room for just these counts. */
static clcuda_status large_histogram(const clc_operands *o, clcuda_event **event) {
    const clcuda_snippet bin = {element_of(o), .expression = "x % 8 ? 0 : x >> 18"};
    return clcuda_histogram_with(o->queue, o->in[0], o->out[0], o->count, 1 << 14, &bin, event);
}

static clcuda_status sort_keys(const clc_operands *o, clcuda_event **event) {
    return clcuda_sort_keys_into(o->queue, o->in[0], o->out[0], o->count, scalar_of(o), 0, event);
}

static clcuda_status sort_pairs(const clc_operands *o, clcuda_event **event) {
    return clcuda_sort_pairs_into(o->queue, o->in[0], o->in[1], o->out[0], o->out[1], o->count,
                                  is_vector(o) ? CLCUDA_UINT32 : scalar_of(o),
                                  clc_bytes_of_class(o->size), 0, event);
}

static clcuda_status merge_sort(const clc_operands *o, clcuda_event **event) {
    const clcuda_order order = {.key = snippet_of(o, "a < b", "a.x < b.x")};
    return clcuda_sort_into_with(o->queue, o->in[0], NULL, o->out[0], NULL, o->count, &order,
                                 event);
}

static clcuda_status sort_segments(const clc_operands *o, clcuda_event **event) {
    clcuda_order order = order_of(o);
    order.segments = &o->segments;
    return clcuda_sort_into_with(o->queue, o->in[0], NULL, o->out[0], NULL, o->count, &order,
                                 event);
}

static clcuda_status merge_inputs(const clc_operands *o, clcuda_event **event) {
    const clcuda_order order = order_of(o);
    return clcuda_merge_with(o->queue, o->in[0], NULL, o->in[1], NULL, o->out[0], NULL,
                             o->count / 2, o->count - o->count / 2, &order, event);
}

#define ANY_SIZE CLC_1_BYTE, CLC_16_BYTES

/* clang-format off */
const clc_workload clc_workloads[CLC_ALGORITHM_COUNT] = {
    [CLC_REDUCE]           = {reduce, ANY_SIZE, {CLC_RANDOM}, .outputs = 1},
    [CLC_COPY]             = {copy, CLC_4_BYTES, CLC_4_BYTES, {CLC_RANDOM, CLC_LENGTHS}, .outputs = 1},
    [CLC_SPMV]             = {spmv, CLC_4_BYTES, CLC_8_BYTES, {CLC_RANDOM, CLC_COLUMNS}, .outputs = 1},
    [CLC_SCAN]             = {scan, ANY_SIZE, {CLC_RANDOM}, .outputs = 1},
    [CLC_KEYED_SCAN]       = {keyed_scan, ANY_SIZE, {CLC_RANDOM, CLC_IN_RUNS}, .outputs = 1},
    [CLC_SELECT]           = {select_odd, ANY_SIZE, {CLC_RANDOM}, .outputs = 1, .is_counted = true},
    [CLC_THREE_WAY]        = {three_way, ANY_SIZE, {CLC_RANDOM}, .outputs = 3, .is_counted = true},
    [CLC_TOP_K]            = {top_k, CLC_1_BYTE, CLC_8_BYTES, {CLC_RANDOM}, .outputs = 1},
    [CLC_RUNS]             = {reduce_by_key, ANY_SIZE, {CLC_RANDOM, CLC_IN_RUNS}, .outputs = 2, .is_counted = true},
    [CLC_SEGMENTED_REDUCE] = {reduce_segments, ANY_SIZE, {CLC_RANDOM}, .outputs = 1},
    [CLC_DIFFERENCE]       = {difference, ANY_SIZE, {CLC_RANDOM}, .outputs = 1},
    [CLC_HISTOGRAM]        = {histogram, CLC_2_BYTES, CLC_8_BYTES, {CLC_RANDOM}, .outputs = 1},
    [CLC_BYTE_HISTOGRAM]   = {histogram, CLC_1_BYTE, CLC_1_BYTE, {CLC_RANDOM}, .outputs = 1},
    [CLC_LARGE_HISTOGRAM]  = {large_histogram, CLC_4_BYTES, CLC_4_BYTES, {CLC_RANDOM}, .outputs = 1},
    [CLC_SORT_KEYS]        = {sort_keys, CLC_1_BYTE, CLC_8_BYTES, {CLC_RANDOM}, .outputs = 1, .is_slow = true},
    [CLC_SORT_PAIRS]       = {sort_pairs, ANY_SIZE, {CLC_RANDOM, CLC_RANDOM}, .outputs = 2, .is_slow = true},
    [CLC_MERGE]            = {merge_sort, ANY_SIZE, {CLC_RANDOM}, .outputs = 1, .is_slow = true},
    [CLC_SEGMENTED_SORT]   = {sort_segments, ANY_SIZE, {CLC_RANDOM}, .outputs = 1, .is_slow = true},
    [CLC_MERGE_INPUTS]     = {merge_inputs, ANY_SIZE, {CLC_ASCENDING, CLC_ASCENDING}, .outputs = 1},
};
/* clang-format on */
