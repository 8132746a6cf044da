/* Select, partition in two and in three, unique and adjacent difference. */
#include "trial.h"

/* The rest of a flagged variant is the size of an element. */
enum { PARTITIONS = 1 << 9, UNIQUE = 1 << 10 };

static void expect_selection(trial *t, clcuda_buffer *out, clcuda_buffer *out_count,
                             const unsigned char *in, size_t bytes, const unsigned char *flags) {
    unsigned char *wanted = host_array(t, t->count, bytes);
    size_t written = 0;
    for (int passes = 1; passes >= !(t->variant & PARTITIONS); passes--) {
        for (size_t i = 0; i < t->count; i++)
            if ((flags[i] != 0) == passes)
                memcpy(wanted + written++ * bytes, in + i * bytes, bytes);
        if (passes)
            expect_count(t, out_count, written);
    }
    expect_elements(t, out, wanted, written, bytes);
}

static void check_flagged(trial *t) {
    const size_t bytes = (size_t)t->variant % PARTITIONS;
    const uint64_t *values = numbers(t, CLCUDA_UINT8);
    const unsigned char *in = random_bytes(t, t->count * bytes);
    unsigned char *flags = host_array(t, t->count, 1);
    for (size_t i = 0; i < t->count; i++)
        flags[i] = (unsigned char)(values[i] & 0x42);
    clcuda_buffer *out = output(t, t->count, bytes);
    clcuda_buffer *out_count = output(t, 1, sizeof(uint64_t));
    (t->variant & PARTITIONS ? clcuda_partition_flagged : clcuda_select_flagged)(
        queue, upload_bytes(t, in, t->count, bytes), upload_bytes(t, flags, t->count, 1), out,
        out_count, t->count, bytes, NULL);
    expect_selection(t, out, out_count, in, bytes, flags);
}

START_TEST(flags_select_and_partition_elements_of_any_size) {
    run_trials(check_flagged, CLCUDA_UINT8, 4, THOROUGHLY);
    run_trials(check_flagged, CLCUDA_UINT8, 1, SHIFTED);
    run_trials(check_flagged, CLCUDA_UINT8, CLCUDA_MAX_ELEMENT_BYTES, BRIEFLY);
    run_trials(check_flagged, CLCUDA_UINT8, PARTITIONS | (is_rusticl() ? 20 : 6), AT_EDGES);
}
END_TEST

static void check_predicate(trial *t) {
    const size_t bytes = bytes_of(t->type);
    const uint64_t *values = numbers(t, t->type);
    unsigned char *flags = host_array(t, t->count, 1);
    for (size_t i = 0; i < t->count; i++) {
        const long double x = value_of(t->type, values[i]);
        flags[i] =
            t->variant & UNIQUE ? !i || x != value_of(t->type, values[i - 1]) : x > 9 || i == 5;
    }
    clcuda_buffer *in = upload(t, values, t->count, bytes);
    clcuda_buffer *out = output(t, t->count, bytes);
    clcuda_buffer *out_count = output(t, 1, sizeof(uint64_t));
    if (t->variant & UNIQUE)
        clcuda_unique(queue, in, out, out_count, t->count, t->type, NULL);
    else
        (t->variant ? clcuda_partition_if : clcuda_select_if)(queue, in, out, out_count, t->count,
                                                              t->type, "x > 9 || i == 5", NULL);
    expect_selection(t, out, out_count, download(t, in), bytes, flags);
}

START_TEST(predicates_select_and_partition_and_unique_keeps_the_first) {
    run_trials(check_predicate, CLCUDA_INT32, 0, THOROUGHLY);
    run_trials(check_predicate, CLCUDA_DOUBLE, 0, AT_EDGES);
    run_trials(check_predicate, CLCUDA_FLOAT, PARTITIONS, THOROUGHLY);
    run_trials(check_predicate, CLCUDA_INT8, PARTITIONS, SHIFTED);
    run_trials(check_predicate, CLCUDA_FLOAT, UNIQUE, THOROUGHLY);
    run_trials(check_predicate, CLCUDA_UINT16, UNIQUE, SHIFTED);
}
END_TEST

static void check_structs(trial *t) {
    const affine *maps = affines(t);
    const affine limit = {.shift = (uint32_t)next_random(t)};
    unsigned char *flags = host_array(t, t->count, 1);
    for (size_t i = 0; i < t->count; i++)
        flags[i] = t->variant & UNIQUE
                       ? !i || (maps[i].shift < limit.shift) != (maps[i - 1].shift < limit.shift)
                       : maps[i].shift < limit.shift;
    const clcuda_snippet snippet = {
        affine_fold.in, affine_fold.source,
        t->variant & UNIQUE ? "(a.shift < arg.shift) == (b.shift < arg.shift)"
                            : "x.shift < arg.shift",
        clcuda_arg_bytes(&limit, sizeof limit), .argument_type = "affine"};
    clcuda_buffer *out = output(t, t->count, sizeof limit);
    clcuda_buffer *out_count = output(t, 1, sizeof(uint64_t));
    (t->variant & UNIQUE ? clcuda_unique_with
     : t->variant        ? clcuda_partition_with
                  : clcuda_select_with)(queue, upload_bytes(t, maps, t->count, sizeof limit), out,
                                        out_count, t->count, &snippet, NULL);
    expect_selection(t, out, out_count, (const unsigned char *)maps, sizeof limit, flags);
}

START_TEST(a_snippet_has_the_users_type_and_an_argument) {
    run_trials(check_structs, CLCUDA_UINT32, 0, AT_EDGES);
    run_trials(check_structs, CLCUDA_UINT32, PARTITIONS, BRIEFLY);
    run_trials(check_structs, CLCUDA_UINT32, UNIQUE, BRIEFLY);
}
END_TEST

/* Real numbers are parted by an argument, and the others by their remainder and their index. */
static void check_three_ways(trial *t) {
    const size_t bytes = bytes_of(t->type);
    const uint64_t *values = numbers(t, t->type);
    clcuda_buffer *in = upload(t, values, t->count, bytes);
    clcuda_buffer *outputs[3];
    uint64_t counts[COUNT(outputs)] = {0};
    for (size_t part = 0; part < COUNT(outputs); part++)
        outputs[part] = output(t, t->count, bytes);
    clcuda_buffer *out_counts = output(t, COUNT(counts), sizeof *counts);
    const clcuda_snippet by_limit = {clcuda_element_of(t->type),
                                     .expression = "x < -arg ? 0 : x < arg ? 1 : -7",
                                     .argument = CLCUDA_ARG(40.5F)};
    if (is_real(t->type))
        clcuda_partition_three_way_with(queue, in, outputs[0], outputs[1], outputs[2], out_counts,
                                        t->count, &by_limit, NULL);
    else
        clcuda_partition_three_way(queue, in, outputs[0], outputs[1], outputs[2], out_counts,
                                   t->count, t->type, "x % 4 + (i == 5)", NULL);
    uint64_t *wanted = host_array(t, t->count, sizeof *wanted);
    for (size_t part = 0; part < COUNT(outputs); part++) {
        for (size_t i = 0; i < t->count; i++) {
            const long double x = value_of(t->type, values[i]);
            const size_t chosen = is_real(t->type) ? (size_t)(2 - (x < -40.5L) - (x < 40.5L))
                                                   : values[i] % 4 + (i == 5);
            if ((chosen < 2 ? chosen : 2) == part)
                wanted[counts[part]++] = values[i];
        }
        expect_numbers(t, outputs[part], wanted, counts[part], bytes);
    }
    expect_elements(t, out_counts, counts, COUNT(counts), sizeof *counts);
}

START_TEST(each_of_three_parts_keeps_its_order) {
    run_trials(check_three_ways, CLCUDA_UINT32, 0, THOROUGHLY);
    run_trials(check_three_ways, CLCUDA_DOUBLE, 0, SHIFTED);
    run_trials(check_three_ways, CLCUDA_HALF, 0, AT_EDGES);
}
END_TEST

static void check_difference(trial *t) {
    const size_t bytes = bytes_of(t->type);
    uint64_t *values = terms(t, t->type, CLCUDA_SUM);
    clcuda_buffer *in = upload(t, values, t->count, bytes);
    clcuda_buffer *out = output(t, t->count, bytes);
    const clcuda_snippet mix = {clcuda_element_of(t->type), .expression = "a ^ b >> 1"};
    if (t->variant)
        clcuda_adjacent_difference_with(queue, in, out, t->count, &mix, NULL);
    else
        clcuda_adjacent_difference(queue, in, out, t->count, t->type, NULL);
    for (size_t i = t->count; i-- > 1;)
        values[i] =
            t->variant ? values[i - 1] ^ values[i] >> 1
            : is_real(t->type)
                ? bits_of(t->type, value_of(t->type, values[i]) - value_of(t->type, values[i - 1]))
                : values[i] - values[i - 1];
    expect_numbers(t, out, values, t->count, bytes);
}

START_TEST(adjacent_difference_equals_the_host) {
    run_trials(check_difference, CLCUDA_INT32, 0, THOROUGHLY);
    run_trials(check_difference, CLCUDA_DOUBLE, 0, SHIFTED);
    run_trials(check_difference, CLCUDA_UINT8, 1, AT_EDGES);
    run_trials(check_difference, CLCUDA_HALF, 0, BRIEFLY);
}
END_TEST

void add_select_tests(TCase *tests) {
    tcase_add_test(tests, flags_select_and_partition_elements_of_any_size);
    tcase_add_test(tests, predicates_select_and_partition_and_unique_keeps_the_first);
    tcase_add_test(tests, a_snippet_has_the_users_type_and_an_argument);
    tcase_add_test(tests, each_of_three_parts_keeps_its_order);
    tcase_add_test(tests, adjacent_difference_equals_the_host);
}
