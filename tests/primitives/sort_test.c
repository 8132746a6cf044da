#include "trial.h"

#include <math.h>

/* The rest of a variant is the size of a value. */
enum { DOWN = 1 << 9, SEGMENTED = 1 << 10, SOME_BITS = 1 << 11, BY_TABLE = 1 << 12 };
enum { FIRST_BIT = 3, BIT_COUNT = 19, TABLE = 64 };

typedef struct {
    uint64_t rank;
    size_t index;
} entry;

static int by_rank_then_index(const void *left, const void *right) {
    const entry *a = left;
    const entry *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

static uint64_t rank_of(const trial *t, uint64_t bits, const uint64_t *table) {
    const uint64_t sign = (uint64_t)1 << (8 * bytes_of(t->type) - 1);
    if (t->variant & BY_TABLE)
        return table[bits % TABLE];
    if (t->variant & SOME_BITS)
        return (bits >> FIRST_BIT) % (1 << BIT_COUNT);
    if (is_real(t->type))
        return bits & sign ? sign - 1 - (bits - sign) : sign + bits;
    return (uint64_t)(value_of(t->type, bits) -
                      value_of(t->type, identity_of(t->type, CLCUDA_MAX)));
}

static void call_sort(trial *t, clcuda_buffer *keys, clcuda_buffer *values,
                      const clcuda_segments *segments, const uint64_t *table) {
    const size_t value_bytes = (size_t)t->variant % DOWN;
    const unsigned flags = t->variant & DOWN ? CLCUDA_SORT_DESCENDING : 0;
    clcuda_order order = {
        {.element = clcuda_element_of(t->type)}, value_bytes, segments, .flags = flags};
    if (t->variant & BY_TABLE) {
        CLCUDA_AUTO(buffer)
        ranks = clcuda_buffer_create_from_host(context, TABLE * sizeof *table, 0, table);
        order.key.expression = "arg[a & 63] < arg[b & 63]";
        order.key.argument = CLCUDA_ARG(ranks);
        order.key.argument_type = "global const ulong *";
        if (segments)
            clcuda_sort_with(queue, keys, values, t->count, &order, NULL);
        else
            clcuda_merge_sort(queue, keys, values, t->count, &order.key, value_bytes, flags, NULL);
    } else if (t->variant & SOME_BITS) {
        order.first_bit = FIRST_BIT;
        order.bit_count = BIT_COUNT;
        clcuda_sort_with(queue, keys, values, t->count, &order, NULL);
    } else if (segments) {
        clcuda_sort_segments(queue, keys, values, t->count, segments, t->type, value_bytes, flags,
                             NULL);
    } else if (values) {
        clcuda_sort_pairs(queue, keys, values, t->count, t->type, value_bytes, flags, NULL);
    } else {
        clcuda_sort_keys(queue, keys, t->count, t->type, flags, NULL);
    }
}

static void check_sort(trial *t) {
    const size_t bytes = bytes_of(t->type);
    const size_t value_bytes = (size_t)t->variant % DOWN;
    const uint64_t *bits = numbers(t, t->type);
    unsigned char *payload = host_array(t, t->count * value_bytes, 1);
    for (size_t i = 0; i < t->count * value_bytes; i++)
        payload[i] = (unsigned char)next_random(t);
    uint64_t table[TABLE];
    for (size_t i = 0; i < TABLE; i++)
        table[i] = next_random(t) % 40;
    clcuda_segments segments = {.count = 1};
    const uint64_t whole[] = {0, t->count};
    const uint64_t *offsets =
        t->variant & SEGMENTED
            ? random_segments(t, bytes == 4 ? CLCUDA_INT32 : CLCUDA_INT64, &segments)
            : whole;
    clcuda_buffer *keys = upload(t, bits, t->count, bytes);
    clcuda_buffer *values = value_bytes ? upload_bytes(t, payload, t->count, value_bytes) : NULL;
    call_sort(t, keys, values, segments.offsets ? &segments : NULL, table);

    entry *order = host_array(t, t->count, sizeof *order);
    for (size_t i = 0; i < t->count; i++)
        order[i] = (entry){rank_of(t, bits[i], table) ^ (t->variant & DOWN ? UINT64_MAX : 0), i};
    for (size_t s = 0; s < segments.count; s++)
        qsort(order + offsets[s], offsets[s + 1] - offsets[s], sizeof *order, by_rank_then_index);
    uint64_t *wanted = host_array(t, t->count, sizeof *wanted);
    unsigned char *moved = host_array(t, t->count * value_bytes, 1);
    for (size_t i = 0; i < t->count; i++) {
        wanted[i] = bits[order[i].index];
        memcpy(moved + i * value_bytes, payload + order[i].index * value_bytes, value_bytes);
    }
    expect_numbers(t, keys, wanted, t->count, bytes);
    if (values)
        expect_elements(t, values, moved, t->count, value_bytes);
}

START_TEST(radix_sort_equals_a_stable_sort_on_the_host) {
    const int odd = is_rusticl() ? 1 : 3;
    const int variants[TYPE_COUNT] = {DOWN | 12, 0, 8, DOWN, DOWN | 4, 2, DOWN | 4, 0, odd, 16};
    const clcuda_type type = (clcuda_type)_i;
    const bool is_usual = type == CLCUDA_UINT32 || type == CLCUDA_FLOAT;
    run_trials(check_sort, type, BY_DIGITS | variants[_i],
               is_usual               ? THOROUGHLY
               : type == CLCUDA_INT32 ? SHIFTED
                                      : AT_EDGES);
}
END_TEST

START_TEST(only_the_given_bits_count_and_values_may_be_large) {
    run_trials(check_sort, CLCUDA_UINT32, BY_DIGITS | SOME_BITS | 4, AT_EDGES);
    run_trials(check_sort, CLCUDA_UINT64, BY_DIGITS | SOME_BITS | DOWN, BRIEFLY);
    run_trials(check_sort, CLCUDA_UINT16, BY_DIGITS | CLCUDA_MAX_ELEMENT_BYTES, BRIEFLY);
}
END_TEST

START_TEST(each_segment_is_sorted_by_itself) {
    run_trials(check_sort, CLCUDA_INT32, SEGMENTED | 4, THOROUGHLY);
    run_trials(check_sort, CLCUDA_DOUBLE, SEGMENTED | DOWN, SHIFTED);
    run_trials(check_sort, CLCUDA_UINT8, SEGMENTED | BY_TABLE | 2, BRIEFLY);
}
END_TEST

static void check_structs(trial *t) {
    affine *maps = affines(t);
    entry *order = host_array(t, t->count, sizeof *order);
    affine *wanted = host_array(t, t->count, sizeof *wanted);
    clcuda_buffer *keys = upload_bytes(t, maps, t->count, sizeof *maps);
    const clcuda_snippet less = {affine_fold.in, affine_fold.source,
                                 .expression = "a.shift % 1000 < b.shift % 1000"};
    clcuda_merge_sort(queue, keys, NULL, t->count, &less, 0, 0, NULL);
    for (size_t i = 0; i < t->count; i++)
        order[i] = (entry){maps[i].shift % 1000, i};
    qsort(order, t->count, sizeof *order, by_rank_then_index);
    for (size_t i = 0; i < t->count; i++)
        wanted[i] = maps[order[i].index];
    expect_elements(t, keys, wanted, t->count, sizeof *wanted);
}

START_TEST(merge_sort_follows_the_users_comparison) {
    run_trials(check_sort, CLCUDA_UINT32, BY_TABLE | 4, THOROUGHLY);
    run_trials(check_sort, CLCUDA_INT64, BY_TABLE | DOWN, BRIEFLY);
    run_trials(check_structs, CLCUDA_UINT32, 0, SHIFTED);
}
END_TEST

static void check_no_order(trial *t) {
    clcuda_buffer *keys = upload(t, numbers(t, t->type), t->count, 4);
    const clcuda_snippet less = {clcuda_element_of(t->type), .expression = "(a * 31 + b) % 7 < 3"};
    clcuda_merge_sort(queue, keys, NULL, t->count, &less, 0, 0, NULL);
    download(t, keys);
}

START_TEST(a_comparison_that_is_no_order_stays_within_the_buffers) {
    run_trials(check_no_order, CLCUDA_UINT32, 0, BRIEFLY);
}
END_TEST

START_TEST(floats_have_one_total_order) {
    const float sorted[] = {-NAN, -INFINITY, -1, -0x1p-149F, -0.0F,
                            0.0F, 0x1p-149F, 1,  INFINITY,   NAN};
    for (size_t repeats = 1; repeats <= 110; repeats += 109) { /* for each of the two sorts */
        trial t = begin_trial(CLCUDA_FLOAT, COUNT(sorted) * repeats);
        float *values = host_array(&t, t.count, sizeof *values);
        for (size_t i = 0; i < t.count; i++)
            values[i] = sorted[i * 7 % COUNT(sorted)];
        clcuda_buffer *keys = upload_bytes(&t, values, t.count, sizeof *values);
        clcuda_sort_keys(queue, keys, t.count, CLCUDA_FLOAT, 0, NULL);
        for (size_t i = 0; i < t.count; i++)
            values[i] = sorted[i / repeats];
        expect_elements(&t, keys, values, t.count, sizeof *values);
        end_trial(&t);
    }
}
END_TEST

static uint32_t *descending(trial *t) {
    uint32_t *values = host_array(t, t->count, sizeof *values);
    for (size_t i = 0; i < t->count; i++)
        values[i] = (uint32_t)(t->count - 1 - i);
    return values;
}

/* The device's limit is lowered to the size of the values. */
START_TEST(pairs_sort_though_their_scratch_exceeds_the_largest_buffer) {
    enum { WORDS = 16, VALUE_BYTES = WORDS * sizeof(uint32_t) };
    trial t = begin_trial(CLCUDA_UINT32, 10000);
    uint32_t *data = descending(&t);
    uint32_t *cargo = host_array(&t, t.count, VALUE_BYTES);
    for (size_t i = 0; i < t.count * WORDS; i++)
        cargo[i] = data[i / WORDS];
    clcuda_buffer *keys = upload_bytes(&t, data, t.count, sizeof *data);
    clcuda_buffer *values = upload_bytes(&t, cargo, t.count, VALUE_BYTES);
    const clcuda_order order = {
        .key = {clcuda_element_of(CLCUDA_UINT32), .expression = _i ? "a < b" : NULL},
        .value_bytes = VALUE_BYTES,
        .bit_count = _i ? 0 : 14};
    uint64_t *largest = &((clcuda_device_info *)info)->max_allocation;
    const uint64_t usual = *largest;
    *largest = t.count * VALUE_BYTES;
    clcuda_sort_with(queue, keys, values, t.count, &order, NULL);
    *largest = usual;
    for (size_t i = 0; i < t.count * WORDS; i++)
        cargo[i] = data[i / WORDS] = (uint32_t)(i / WORDS);
    expect_elements(&t, keys, data, t.count, sizeof *data);
    expect_elements(&t, values, cargo, t.count, VALUE_BYTES);
    end_trial(&t);
}
END_TEST

/* A scan between them finds its workspace in what a sort has left. */
START_TEST(the_sorts_of_a_graph_share_their_scratch) {
    trial t = begin_trial(CLCUDA_UINT32, 50000);
    uint32_t *data = descending(&t);
    clcuda_buffer *keys = upload_bytes(&t, data, t.count, sizeof *data);
    clcuda_buffer *sums = output(&t, t.count, sizeof *data);
    uint64_t used[3];
    clcuda_queue_begin_recording(queue);
    for (size_t i = 0; i < COUNT(used); i++) {
        clcuda_sort_keys(queue, keys, t.count, CLCUDA_UINT32, i % 2 ? CLCUDA_SORT_DESCENDING : 0,
                         NULL);
        clcuda_scan_inclusive(queue, keys, sums, t.count, CLCUDA_UINT32, CLCUDA_SUM, NULL);
        used[i] = clcuda_context_pool_stats(context).used_bytes;
    }
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_launch(graph, queue, NULL);
    for (size_t i = 0; i < t.count; i++)
        data[i] = (uint32_t)(i * (i + 1) / 2);
    expect_elements(&t, sums, data, t.count, sizeof *data);
    end_trial(&t);
    ck_assert_uint_eq(used[2], used[0]);
}
END_TEST

void add_sort_tests(TCase *tests) {
    tcase_add_loop_test(tests, radix_sort_equals_a_stable_sort_on_the_host, 0, TYPE_COUNT);
    tcase_add_test(tests, only_the_given_bits_count_and_values_may_be_large);
    tcase_add_test(tests, each_segment_is_sorted_by_itself);
    tcase_add_test(tests, merge_sort_follows_the_users_comparison);
    tcase_add_test(tests, a_comparison_that_is_no_order_stays_within_the_buffers);
    tcase_add_test(tests, floats_have_one_total_order);
    if (is_simulator()) /* the rest is the host's doing, which faster devices test */
        return;
    tcase_add_loop_test(tests, pairs_sort_though_their_scratch_exceeds_the_largest_buffer, 0, 2);
    tcase_add_test(tests, the_sorts_of_a_graph_share_their_scratch);
}
