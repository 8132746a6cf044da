#include "trial.h"

#include <math.h>

/* The rest of a variant is the size of a value. */
enum { DOWN = 1 << 9, SEGMENTED = 1 << 10, SOME_BITS = 1 << 11, BY_TABLE = 1 << 12 };
enum { INTO = 1 << 13, UNSORTED = 1 << 14, INDICES = 1 << 15, FEW = 1 << 17 };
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

/* What a trial sorts, and how. */
typedef struct {
    size_t bytes, value_bytes;
    uint64_t *keys;
    unsigned char *values;
    entry *entries; /* in the order of the input, to begin with */
    clcuda_order order;
} sorting;

typedef struct {
    clcuda_buffer *keys, *values;
} pairs;

static sorting make_sorting(trial *t) {
    sorting s = {bytes_of(t->type), (size_t)t->variant % DOWN, .keys = numbers(t, t->type)};
    s.values = random_bytes(t, t->count * s.value_bytes);
    s.order = (clcuda_order){{.element = clcuda_element_of(t->type)},
                             s.value_bytes,
                             .flags = t->variant & DOWN ? CLCUDA_SORT_DESCENDING : 0};
    uint64_t table[TABLE];
    for (size_t i = 0; i < TABLE; i++)
        table[i] = next_random(t) % 40;
    if (t->variant & BY_TABLE) {
        clcuda_buffer *ranks = upload_bytes(t, table, TABLE, sizeof *table);
        s.order.key.expression = "arg[a & 63] < arg[b & 63]";
        s.order.key.argument = CLCUDA_ARG(ranks);
        s.order.key.argument_type = "global const ulong *";
    } else if (t->variant & SOME_BITS) {
        s.order.first_bit = FIRST_BIT;
        s.order.bit_count = BIT_COUNT;
    }
    s.entries = host_array(t, t->count, sizeof *s.entries);
    for (size_t i = 0; i < t->count; i++)
        s.entries[i] =
            (entry){rank_of(t, s.keys[i], table) ^ (t->variant & DOWN ? UINT64_MAX : 0), i};
    return s;
}

/* Gives the keys of some entries, and their values. */
static uint64_t *gather(trial *t, const sorting *s, size_t first, size_t count,
                        unsigned char **values) {
    uint64_t *keys = host_array(t, count, sizeof *keys);
    *values = host_array(t, count * s->value_bytes, 1);
    for (size_t i = 0; i < count; i++) {
        const size_t index = s->entries[first + i].index;
        keys[i] = s->keys[index];
        memcpy(*values + i * s->value_bytes, s->values + index * s->value_bytes, s->value_bytes);
    }
    return keys;
}

static pairs upload_pairs(trial *t, const sorting *s, size_t first, size_t count) {
    unsigned char *values = NULL;
    clcuda_buffer *keys = upload(t, gather(t, s, first, count, &values), count, s->bytes);
    return (pairs){keys, s->value_bytes ? upload_bytes(t, values, count, s->value_bytes) : NULL};
}

static pairs output_pairs(trial *t, const sorting *s, size_t count) {
    clcuda_buffer *keys = output(t, count, s->bytes);
    return (pairs){keys, s->value_bytes ? output(t, count, s->value_bytes) : NULL};
}

static void expect_pairs(trial *t, const sorting *s, pairs got, size_t count) {
    unsigned char *values = NULL;
    expect_numbers(t, got.keys, gather(t, s, 0, count, &values), count, s->bytes);
    if (got.values)
        expect_elements(t, got.values, values, count, s->value_bytes);
}

static void sort_in_place(trial *t, pairs data, const clcuda_order *order) {
    const size_t bytes = order->value_bytes;
    if (t->variant & SOME_BITS || (t->variant & BY_TABLE && order->segments))
        clcuda_sort_with(queue, data.keys, data.values, t->count, order, NULL);
    else if (t->variant & BY_TABLE)
        clcuda_merge_sort(queue, data.keys, data.values, t->count, &order->key, bytes, order->flags,
                          NULL);
    else if (order->segments)
        clcuda_sort_segments(queue, data.keys, data.values, t->count, order->segments, t->type,
                             bytes, order->flags, NULL);
    else if (data.values)
        clcuda_sort_pairs(queue, data.keys, data.values, t->count, t->type, bytes, order->flags,
                          NULL);
    else
        clcuda_sort_keys(queue, data.keys, t->count, t->type, order->flags, NULL);
}

static void sort_into(trial *t, pairs in, pairs out, const clcuda_order *order) {
    if (t->variant & (SOME_BITS | BY_TABLE | SEGMENTED))
        clcuda_sort_into_with(queue, in.keys, in.values, out.keys, out.values, t->count, order,
                              NULL);
    else if (in.values)
        clcuda_sort_pairs_into(queue, in.keys, in.values, out.keys, out.values, t->count, t->type,
                               order->value_bytes, order->flags, NULL);
    else
        clcuda_sort_keys_into(queue, in.keys, out.keys, t->count, t->type, order->flags, NULL);
}

static void check_sort(trial *t) {
    sorting s = make_sorting(t);
    clcuda_segments segments = {.count = 1};
    const uint64_t whole[] = {0, t->count};
    const uint64_t *offsets = whole;
    if (t->variant & SEGMENTED) {
        offsets = random_segments(t, s.bytes == 4 ? CLCUDA_INT32 : CLCUDA_INT64, &segments);
        s.order.segments = &segments;
    }
    const pairs in = upload_pairs(t, &s, 0, t->count);
    const pairs out = t->variant & INTO ? output_pairs(t, &s, t->count) : in;
    if (t->variant & INTO) {
        sort_into(t, in, out, &s.order);
        expect_pairs(t, &s, in, t->count);
    } else {
        sort_in_place(t, in, &s.order);
    }
    for (size_t i = 0; i < segments.count; i++)
        qsort(s.entries + offsets[i], offsets[i + 1] - offsets[i], sizeof(entry),
              by_rank_then_index);
    expect_pairs(t, &s, out, t->count);
}

/* From 0 up to `count`: often at either end, or near one. */
static size_t some_of(trial *t, size_t count) {
    const size_t few = next_random(t) % (count / 50 + 1);
    const size_t choices[] = {0, count, few, count - few, count > 0};
    const size_t choice = next_random(t) % (2 * COUNT(choices));
    return choice < COUNT(choices) ? choices[choice] : next_random(t) % (count + 1);
}

static void check_merge(trial *t) {
    sorting s = make_sorting(t);
    const size_t count = some_of(t, t->count);
    const size_t rest = t->count - count;
    if (!(t->variant & UNSORTED)) {
        qsort(s.entries, count, sizeof(entry), by_rank_then_index);
        qsort(s.entries + count, rest, sizeof(entry), by_rank_then_index);
    }
    const pairs first = upload_pairs(t, &s, 0, count);
    const pairs second = upload_pairs(t, &s, count, rest);
    const pairs out = output_pairs(t, &s, t->count);
    if (s.value_bytes)
        clcuda_merge_with(queue, first.keys, first.values, second.keys, second.values, out.keys,
                          out.values, count, rest, &s.order, NULL);
    else
        clcuda_merge(queue, first.keys, second.keys, out.keys, count, rest, t->type, s.order.flags,
                     NULL);
    qsort(s.entries, t->count, sizeof(entry), by_rank_then_index);
    if (t->variant & UNSORTED)
        download(t, out.keys); /* the guards, and Oclgrind, see to the rest */
    else
        expect_pairs(t, &s, out, t->count);
}

static void check_top_k(trial *t) {
    sorting s = make_sorting(t);
    /* The first trial, of two keys, must build the kernels whose edges the others try. */
    const size_t most = t->variant & FEW && t->count > 2000 ? t->count / 200 + 1000 : t->count;
    const size_t k = t->count == 2 ? 2 : some_of(t, most);
    for (uint64_t i = 0; t->variant & INDICES && i < t->count; i++)
        memcpy(s.values + i * sizeof i, &i, sizeof i);
    const pairs in = upload_pairs(t, &s, 0, t->count);
    const pairs out = output_pairs(t, &s, k);
    s.order.flags |= t->variant & UNSORTED ? CLCUDA_TOP_K_UNSORTED : 0;
    if (t->variant & INDICES || !s.value_bytes)
        clcuda_top_k(queue, in.keys, out.keys, out.values, t->count, k, t->type, s.order.flags,
                     NULL);
    else
        clcuda_top_k_with(queue, in.keys, in.values, out.keys, out.values, t->count, k, &s.order,
                          NULL);
    qsort(s.entries, t->count, sizeof(entry), by_rank_then_index);
    for (size_t i = 0; t->variant & UNSORTED && i < k; i++)
        s.entries[i].rank = 0;
    qsort(s.entries, k, sizeof(entry), by_rank_then_index);
    expect_pairs(t, &s, out, k);
}

/* Oclgrind may be given a family that does. */
static bool can_rank(void) {
    return info->type == CLCUDA_DEVICE_GPU || is_simulator();
}

/* With an even and an odd number of passes, and by merging. */
START_TEST(a_sort_into_other_buffers_leaves_its_input) {
    run_trials(check_sort, CLCUDA_UINT32, BY_DIGITS | INTO, AT_EDGES);
    run_trials(check_sort, CLCUDA_INT8, BY_DIGITS | INTO | DOWN | 4, BRIEFLY);
    run_trials(check_sort, CLCUDA_UINT32, BY_DIGITS | INTO | SOME_BITS | 4, BRIEFLY);
    run_trials(check_sort, CLCUDA_INT32, INTO | SEGMENTED | 4, AT_EDGES);
    run_trials(check_sort, CLCUDA_HALF, BY_DIGITS | INTO, SHIFTED);
}
END_TEST

START_TEST(a_merge_equals_a_stable_sort_of_both_inputs) {
    run_trials(check_merge, CLCUDA_UINT32, 0, THOROUGHLY);
    run_trials(check_merge, CLCUDA_UINT32, UNSORTED, AT_EDGES);
    run_trials(check_merge, CLCUDA_DOUBLE, DOWN | 12, SHIFTED);
    run_trials(check_merge, CLCUDA_UINT8, BY_TABLE | DOWN | 2, AT_EDGES);
}
END_TEST

START_TEST(top_k_equals_the_start_of_a_stable_sort) {
    run_trials(check_top_k, CLCUDA_UINT32, DOWN, THOROUGHLY);
    run_trials(check_top_k, CLCUDA_UINT16, FEW | INDICES | 8, THOROUGHLY);
    run_trials(check_top_k, CLCUDA_FLOAT, INDICES | DOWN | 8, AT_EDGES);
    run_trials(check_top_k, CLCUDA_INT64, UNSORTED | 12, SHIFTED);
    run_trials(check_top_k, CLCUDA_UINT32, UNSORTED | SOME_BITS | 2, BRIEFLY);
    run_trials(check_top_k, CLCUDA_INT8, UNSORTED | INDICES | 8, AT_EDGES);
}
END_TEST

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

/* Without BY_DIGITS, these are merged as long as that spares launches. */
START_TEST(few_keys_are_sorted_in_the_order_of_many) {
    run_trials(check_sort, CLCUDA_FLOAT, DOWN, AT_EDGES);
    run_trials(check_sort, CLCUDA_UINT32, INTO | SOME_BITS | 4, BRIEFLY);
}
END_TEST

START_TEST(ranking_equals_a_stable_sort) {
    run_trials(check_sort, CLCUDA_FLOAT, BY_RANKS | DOWN | 12, AT_EDGES);
    run_trials(check_sort, CLCUDA_UINT32, BY_RANKS | INTO | SOME_BITS, SHIFTED);
    run_trials(check_sort, CLCUDA_INT16, BY_RANKS | SEGMENTED | 4, AT_EDGES);
    run_trials(check_sort, CLCUDA_UINT8, BY_RANKS | BY_TABLE | DOWN | 2, AT_EDGES);
    run_trials(check_top_k, CLCUDA_INT64, BY_RANKS | INDICES | DOWN | 8, AT_EDGES);
    /* Too many keys to rank, of which few enough are wanted. */
    const size_t many = largest_count() < 20000 ? largest_count() : 20000;
    for (uint64_t seed = 0; seed < 4; seed++) {
        trial t = begin_trial(CLCUDA_INT32, many);
        t.variant = FEW | 4;
        t.state = seed;
        check_top_k(&t);
        end_trial(&t);
    }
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
    if (can_rank())
        run_trials(check_no_order, CLCUDA_UINT32, BY_RANKS, BRIEFLY);
}
END_TEST

START_TEST(floats_have_one_total_order) {
    const float sorted[] = {-NAN, -INFINITY, -1, -0x1p-149F, -0.0F,
                            0.0F, 0x1p-149F, 1,  INFINITY,   NAN};
    const size_t many = is_simulator() ? 110 : 4000; /* too many to merge */
    for (size_t repeats = 1; repeats <= many; repeats += many - 1) {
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
    tcase_add_test(tests, few_keys_are_sorted_in_the_order_of_many);
    if (can_rank())
        tcase_add_test(tests, ranking_equals_a_stable_sort);
    tcase_add_test(tests, each_segment_is_sorted_by_itself);
    add_segment_sort_tests(tests);
    tcase_add_test(tests, merge_sort_follows_the_users_comparison);
    tcase_add_test(tests, a_comparison_that_is_no_order_stays_within_the_buffers);
    tcase_add_test(tests, floats_have_one_total_order);
    tcase_add_test(tests, a_sort_into_other_buffers_leaves_its_input);
    tcase_add_test(tests, a_merge_equals_a_stable_sort_of_both_inputs);
    tcase_add_test(tests, top_k_equals_the_start_of_a_stable_sort);
    if (is_simulator()) /* the rest is the host's doing, which faster devices test */
        return;
    tcase_add_loop_test(tests, pairs_sort_though_their_scratch_exceeds_the_largest_buffer, 0, 2);
    tcase_add_test(tests, the_sorts_of_a_graph_share_their_scratch);
}
