#include "every.h"

operands make_operands(size_t count) {
    const size_t words = 2 * (count + BINS);
    uint32_t *data = calloc(words, sizeof *data);
    ck_assert_ptr_nonnull(data);
    operands o = {.count = count, .out_count = zeros(3 * sizeof(uint64_t)), .segments.count = 2};
    clcuda_buffer **buffers[] = {&o.in, &o.second, &o.out, &o.second_out, &o.third_out};
    for (size_t b = 0; b < COUNT(buffers); b++) {
        for (size_t i = 0; i < words; i++)
            data[i] = b == 1 ? (uint32_t)i / 3 : (uint32_t)(i + b) * 2654435761U >> 24;
        *buffers[b] = clcuda_buffer_create_from_host(context, words * sizeof *data, 0, data);
    }
    for (size_t i = 0; i < words; i++)
        data[i] = i % 3 == 0;
    o.lengths = clcuda_buffer_create_from_host(context, words * sizeof *data, 0, data);
    free(data);
    const int offsets[] = {0, (int)count / 3, (int)count};
    o.segments.offsets = clcuda_buffer_create_from_host(context, sizeof offsets, 0, offsets);
    return o;
}

void release_operands(const operands *o) {
    clcuda_buffer *buffers[] = {o->in,        o->second,  o->out,       o->second_out,
                                o->third_out, o->lengths, o->out_count, o->segments.offsets};
    for (size_t b = 0; b < COUNT(buffers); b++)
        clcuda_buffer_release(buffers[b]);
}

clcuda_status call_primitive(int which, clcuda_queue *on, const operands *o, clcuda_event **event) {
    const clcuda_type type = CLCUDA_UINT32;
    const clcuda_snippet less = {clcuda_element_of(type), .expression = "a % 7 < b % 7"};
    const size_t n = o->count;
    const clcuda_csr matrix = {o->in, o->second, n, o->segments, .column_count = n};
    switch (which) {
    case 0: return clcuda_reduce(on, o->in, o->out, n, type, CLCUDA_ARG_MAX, event);
    case 1: return clcuda_dot(on, o->in, o->second, o->out, n, type, event);
    case 2:
        return clcuda_reduce_segments(on, o->in, o->out, n, &o->segments, type, CLCUDA_SUM, event);
    case 3:
        return clcuda_reduce_by_key(on, o->second, o->in, o->second_out, o->out, o->out_count, n,
                                    type, type, CLCUDA_SUM, event);
    case 4: return clcuda_scan_exclusive(on, o->in, o->out, n, type, CLCUDA_SUM, event);
    case 5: return clcuda_sort_keys(on, o->out, n, type, 0, event);
    case 6: return clcuda_sort_pairs(on, o->out, o->second_out, n, CLCUDA_UINT8, 4, 0, event);
    case 7: return clcuda_sort_segments(on, o->out, NULL, n, &o->segments, type, 0, 0, event);
    case 8: return clcuda_merge_sort(on, o->out, o->second_out, n, &less, 4, 0, event);
    case 9: return clcuda_select_flagged(on, o->in, o->second, o->out, o->out_count, n, 4, event);
    case 10: return clcuda_partition_if(on, o->in, o->out, o->out_count, n, type, "x & 1", event);
    case 11: return clcuda_unique(on, o->in, o->out, o->out_count, n, type, event);
    case 12:
        return clcuda_run_length_encode(on, o->in, o->out, o->second_out, o->out_count, n, type,
                                        event);
    case 13: return clcuda_adjacent_difference(on, o->in, o->out, n, type, event);
    case 14: return clcuda_histogram_even(on, o->in, o->out, n, BINS, type, 0, 200, event);
    case 15: return clcuda_histogram_even(on, o->in, o->out, n, BINS, CLCUDA_FLOAT, -1, 1, event);
    case 16: return clcuda_histogram_edges(on, o->in, o->second, o->out, n, BINS, type, event);
    case 17:
        return clcuda_scan_inclusive_by_key(on, o->second, o->in, o->out, n, type, type, CLCUDA_SUM,
                                            event);
    case 18:
        return clcuda_unique_by_key(on, o->second, o->in, o->out, o->second_out, o->out_count, n,
                                    type, 4, event);
    case 19:
        return clcuda_partition_three_way(on, o->in, o->out, o->second_out, o->third_out,
                                          o->out_count, n, type, "x % 4 + (i == 5)", event);
    case 20:
        return clcuda_histogram_channels_even(on, o->in, o->out, n / 3, 3, 2, BINS / 2, type, 0,
                                              200, event);
    case 21: return clcuda_merge(on, o->in, o->second, o->out, n > 0, n, type, 0, event);
    case 22: return clcuda_sort_keys_into(on, o->in, o->out, n, type, 0, event);
    case 23: return clcuda_top_k(on, o->in, o->out, NULL, n, n / 7, type, 0, event);
    case 24:
        return clcuda_copy_ranges(on, o->in, o->in, o->second, o->lengths, o->out, n, type, 20,
                                  event);
    case 25: return clcuda_spmv(on, &matrix, o->in, o->out, type, event);
    default: return clcuda_adjacent_difference(on, o->in, o->out, n, CLCUDA_HALF, event);
    }
}
