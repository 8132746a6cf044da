/* Reduce, dot product and scan. */
#include "trial.h"

#include <math.h>

static void check_reduce(trial *t) {
    const clcuda_op op = (clcuda_op)t->variant;
    const size_t bytes = bytes_of(t->type);
    const uint64_t *in = terms(t, t->type, op);
    clcuda_buffer *out = output(t, 1, bytes);
    clcuda_reduce(queue, upload(t, in, t->count, bytes), out, t->count, t->type, op, NULL);
    uint64_t wanted = identity_of(t->type, op);
    for (size_t i = 0; i < t->count; i++)
        wanted = combined(t->type, op, wanted, in[i]);
    expect_numbers(t, out, &wanted, 1, bytes);
}

static void check_find(trial *t) {
    const clcuda_op op = (clcuda_op)t->variant;
    const uint64_t *in = terms(t, t->type, op);
    clcuda_buffer *out = output(t, 1, sizeof(clcuda_extremum));
    clcuda_reduce(queue, upload(t, in, t->count, bytes_of(t->type)), out, t->count, t->type, op,
                  NULL);
    const int sign = op == CLCUDA_ARG_MIN ? 1 : -1;
    uint64_t index = UINT64_MAX;
    uint64_t best = identity_of(t->type, op);
    for (size_t i = t->count; i-- > 0;)
        if (sign * value_of(t->type, in[i]) <= sign * value_of(t->type, best))
            best = in[index = i];
    const clcuda_extremum *got = download(t, out);
    ck_assert_msg(got->index == index && memcmp(&got->value, &best, bytes_of(t->type)) == 0,
                  "%s: found %zu, not %zu", describe(t), (size_t)got->index, (size_t)index);
}

/* Every type meets two operators, and every operator several types. */
START_TEST(reduce_equals_the_host) {
    const clcuda_type type = (clcuda_type)_i;
    const int op = (_i + _i / 4) % CLCUDA_ARG_MIN;
    const bool is_usual = type == CLCUDA_FLOAT || type == CLCUDA_INT32;
    run_trials(check_reduce, type, is_usual ? CLCUDA_SUM : op, is_usual ? THOROUGHLY : AT_EDGES);
    run_trials(check_find, type, CLCUDA_ARG_MIN + _i % 2, is_real(type) ? THOROUGHLY : BRIEFLY);
    if (is_usual)
        run_trials(check_reduce, type, CLCUDA_MAX, SHIFTED);
}
END_TEST

static void check_dot(trial *t) {
    const size_t bytes = bytes_of(t->type);
    const uint64_t *x = terms(t, t->type, CLCUDA_SUM);
    const uint64_t *y = terms(t, t->type, CLCUDA_SUM);
    clcuda_buffer *out = output(t, 1, bytes);
    clcuda_dot(queue, upload(t, x, t->count, bytes), upload(t, y, t->count, bytes), out, t->count,
               t->type, NULL);
    uint64_t wanted = 0;
    for (size_t i = 0; i < t->count; i++)
        wanted =
            combined(t->type, CLCUDA_SUM, wanted, combined(t->type, CLCUDA_PRODUCT, x[i], y[i]));
    expect_numbers(t, out, &wanted, 1, bytes);
}

START_TEST(dot_equals_the_host) {
    run_trials(check_dot, CLCUDA_FLOAT, 0, THOROUGHLY);
    run_trials(check_dot, CLCUDA_DOUBLE, 0, SHIFTED);
    run_trials(check_dot, CLCUDA_UINT16, 0, BRIEFLY);
}
END_TEST

enum { EXCLUSIVE = 8, IN_PLACE = 16 };

static void check_scan(trial *t) {
    const clcuda_op op = (clcuda_op)(t->variant % EXCLUSIVE);
    const size_t bytes = bytes_of(t->type);
    uint64_t *values = terms(t, t->type, op);
    clcuda_buffer *in = upload(t, values, t->count, bytes);
    clcuda_buffer *out = t->variant & IN_PLACE ? in : output(t, t->count, bytes);
    (t->variant & EXCLUSIVE ? clcuda_scan_exclusive
                            : clcuda_scan_inclusive)(queue, in, out, t->count, t->type, op, NULL);
    uint64_t sum = identity_of(t->type, op);
    for (size_t i = 0; i < t->count; i++) {
        const uint64_t before = sum;
        sum = combined(t->type, op, sum, values[i]);
        values[i] = t->variant & EXCLUSIVE ? before : sum;
    }
    expect_numbers(t, out, values, t->count, bytes);
}

START_TEST(scan_equals_the_host) {
    static const int variants[TYPE_COUNT] = {CLCUDA_MIN | EXCLUSIVE,
                                             CLCUDA_SUM | EXCLUSIVE,
                                             CLCUDA_SUM | IN_PLACE,
                                             CLCUDA_MAX | EXCLUSIVE,
                                             CLCUDA_SUM | IN_PLACE,
                                             CLCUDA_MIN,
                                             CLCUDA_SUM,
                                             CLCUDA_MAX | IN_PLACE,
                                             CLCUDA_PRODUCT,
                                             CLCUDA_SUM | EXCLUSIVE | IN_PLACE};
    const clcuda_type type = (clcuda_type)_i;
    const bool is_usual = type == CLCUDA_FLOAT || type == CLCUDA_UINT32;
    run_trials(check_scan, type, variants[_i], is_usual ? THOROUGHLY : AT_EDGES);
    if (type == CLCUDA_UINT32)
        run_trials(check_scan, type, variants[_i] | IN_PLACE, SHIFTED);
}
END_TEST

static void check_affine(trial *t) {
    affine *maps = affines(t);
    const affine first = {3, 5, 100};
    clcuda_fold fold = affine_fold;
    fold.initial = t->variant == EXCLUSIVE || t->count % 2 ? &first : NULL;
    clcuda_buffer *in = upload_bytes(t, maps, t->count, sizeof *maps);
    clcuda_buffer *out = output(t, t->variant ? t->count : 1, sizeof *maps);
    (!t->variant               ? clcuda_reduce_with
     : t->variant == EXCLUSIVE ? clcuda_scan_exclusive_with
                               : clcuda_scan_inclusive_with)(queue, in, out, t->count, &fold, NULL);
    affine sum = fold.initial ? first : (affine){t->count > 0, 0, 0};
    for (size_t i = 0; i < t->count; i++) {
        const affine before = sum;
        sum = composed_affine(sum, maps[i]);
        maps[i] = t->variant == EXCLUSIVE ? before : sum;
    }
    expect_elements(t, out, t->variant ? maps : &sum, t->variant ? t->count : 1, sizeof sum);
}

START_TEST(the_users_operator_need_not_commute_or_have_an_identity) {
    run_trials(check_affine, CLCUDA_UINT32, 0, THOROUGHLY);
    run_trials(check_affine, CLCUDA_UINT32, 1, THOROUGHLY);
    run_trials(check_affine, CLCUDA_UINT32, EXCLUSIVE, SHIFTED);
}
END_TEST

/* With 32 lanes these tiles fill a block of blocks, two blocks and a part of one. A group of 128
 * has a sub-group for each level, and one of 64 does not. */
START_TEST(a_single_pass_keeps_the_order_over_three_levels_of_tiles) {
    enum { TILES = 32 * 32 + 2 * 32 + 5 };
    if (!takes_cxx() && !is_real_gpu()) {
        skip("a thousand tiles in a single pass", "this device has none, or is too slow");
        return;
    }
    trial t = begin_trial(CLCUDA_UINT32, (size_t)TILES * (_i ? 128 : 64) - 7);
    t.variant = EXCLUSIVE;
    run_tuned_trial(check_affine, t, _i ? "scan=128x1x1" : "scan=64x1x1");
}
END_TEST

static void check_ordered_dot(trial *t) {
    const uint64_t *x = numbers(t, t->type);
    const uint64_t *y = numbers(t, t->type);
    const clcuda_fold ordered = {clcuda_element_of(t->type),
                                 {"uint2", 8},
                                 .map = "(uint2)(x | 1, y + (uint)i)",
                                 .combine = "(uint2)(a.x * b.x, a.y * b.x + b.y)",
                                 .initial = (uint32_t[]){1, 0}};
    clcuda_buffer *out = output(t, 1, 8);
    clcuda_dot_with(queue, upload(t, x, t->count, 4), upload(t, y, t->count, 4), out, t->count,
                    &ordered, NULL);
    uint32_t wanted[2] = {1, 0};
    for (size_t i = 0; i < t->count; i++) {
        wanted[0] *= (uint32_t)x[i] | 1;
        wanted[1] = wanted[1] * ((uint32_t)x[i] | 1) + (uint32_t)(y[i] + i);
    }
    expect_elements(t, out, wanted, 1, sizeof wanted);
}

START_TEST(a_dot_product_keeps_its_pairs_and_their_order) {
    run_trials(check_ordered_dot, CLCUDA_UINT32, 0, AT_EDGES);
}
END_TEST

static void check_source_with_tiles(trial *t) {
    const clcuda_fold fold = {clcuda_element_of(CLCUDA_UINT32),
                              .source =
                                  "#include <clcuda/tiles.h>\n"
                                  "CLCUDA_DEFINE_WORK_GROUP_TILE(row, int, 128, 2)\n"
                                  "CLCUDA_DEFINE_TILE_REDUCE(sum, row, CLCUDA_ADD)\n"
                                  "CLCUDA_DEFINE_TILE_SCAN(sums, row, CLCUDA_ADD)\n"
                                  "CLCUDA_DEFINE_TILE_DIFFERENCE(steps, row, CLCUDA_SUBTRACT)\n"};
    const uint32_t in[] = {1, 20, 300};
    clcuda_buffer *out = output(t, 1, sizeof *in);
    clcuda_reduce_with(queue, upload_bytes(t, in, COUNT(in), sizeof *in), out, COUNT(in), &fold,
                       NULL);
    expect_elements(t, out, (uint32_t[]){321}, 1, sizeof *in);
}

/* On the OpenCL of NVIDIA and of Intel, the primitives bring their own shuffles. */
START_TEST(a_folds_source_may_define_tiles_beside_a_drivers_shuffles) {
    run_tuned_trial(check_source_with_tiles, begin_trial(CLCUDA_UINT32, 3),
                    info->vendor == CLCUDA_VENDOR_INTEL ? "gpu" : "shipped");
}
END_TEST

static void check_widening(trial *t) {
    uint64_t *values = numbers(t, CLCUDA_INT8);
    const int64_t first = -5000000000;
    const clcuda_fold fold = {clcuda_element_of(CLCUDA_INT8),
                              clcuda_element_of(CLCUDA_INT64),
                              .initial = &first,
                              .map = "x * (long)i",
                              .combine = t->variant ? "a + b" : NULL,
                              .source = t->variant ? "#include <clcuda/collectives.h>" : NULL};
    clcuda_buffer *out = output(t, t->count, sizeof first);
    clcuda_scan_inclusive_with(queue, upload(t, values, t->count, 1), out, t->count, &fold, NULL);
    int64_t sum = first;
    for (size_t i = 0; i < t->count; i++)
        values[i] = (uint64_t)(sum += (int8_t)values[i] * (int64_t)i);
    expect_numbers(t, out, values, t->count, sizeof sum);
}

START_TEST(a_fold_maps_widens_and_starts_from_its_initial_value) {
    run_trials(check_widening, CLCUDA_INT8, 0, AT_EDGES);
    run_trials(check_widening, CLCUDA_INT8, 1, BRIEFLY);

    trial t = begin_trial(CLCUDA_FLOAT, 3);
    const float in[][4] = {{1, 2, 3, 4}, {10, 20, 30, 40}, {-1, -2, -3, 0.5F}};
    clcuda_buffer *vectors = upload_bytes(&t, in, 3, sizeof *in);
    clcuda_buffer *out = output(&t, 1, sizeof *in);
    clcuda_reduce_with(queue, vectors, out, 3, &(clcuda_fold){.in = {"float4", 16}}, NULL);
    expect_elements(&t, out, (float[]){10, 20, 30, 44.5F}, 1, sizeof *in);
    out = output(&t, 1, sizeof(float));
    const clcuda_fold widest = {{"float4", 16},
                                clcuda_element_of(CLCUDA_FLOAT),
                                .map = "dot(x, y)",
                                .combine = "fmax(a, b)",
                                .flags = CLCUDA_FOLD_COMMUTATIVE};
    clcuda_dot_with(queue, vectors, vectors, out, 3, &widest, NULL);
    expect_elements(&t, out, (float[]){3000}, 1, sizeof(float));
    end_trial(&t);
}
END_TEST

START_TEST(floats_round_closely_and_alike_on_every_run) {
    trial t = begin_trial(CLCUDA_FLOAT, is_simulator() ? 1000 : 2000003);
    float *values = host_array(&t, t.count, sizeof *values);
    long double sum = 0;
    for (size_t i = 0; i < t.count; i++)
        sum += values[i] = (float)(next_random(&t) >> 40) * 0x1p-24F;
    clcuda_buffer *in = upload_bytes(&t, values, t.count, sizeof *values);
    clcuda_buffer *outs[] = {output(&t, 1, 4), output(&t, t.count, 4), output(&t, 1, 4)};
    const clcuda_segments whole = {upload(&t, (uint64_t[]){0, t.count}, 2, 4), .count = 1};
    const float *first[COUNT(outs)];
    for (int run = 0; run < (info->type == CLCUDA_DEVICE_GPU ? 30 : 3); run++) {
        const clcuda_fold fold = {clcuda_element_of(CLCUDA_FLOAT),
                                  .flags = run ? 0 : CLCUDA_FOLD_REPRODUCIBLE};
        clcuda_reduce(queue, in, outs[0], t.count, CLCUDA_FLOAT, CLCUDA_SUM, NULL);
        clcuda_scan_inclusive_with(queue, in, outs[1], t.count, &fold, NULL);
        clcuda_reduce_segments(queue, in, outs[2], t.count, &whole, CLCUDA_FLOAT, CLCUDA_SUM, NULL);
        for (size_t i = 0; i < COUNT(outs); i++) {
            const size_t bytes = clcuda_buffer_size(outs[i]);
            if (!run)
                first[i] = download(&t, outs[i]);
            ck_assert(fabsl(first[i][bytes / 4 - 1] - sum) < 2e-6L * sum);
            EXPECT_BYTES(outs[i], first[i], bytes);
        }
    }
    end_trial(&t);
}
END_TEST

/* Past 2048 a half cannot count in ones, so a sum of halves that rounded on the way would stall. */
static void check_halves(trial *t) {
    const uint16_t half = (uint16_t)bits_of(CLCUDA_HALF, 0.5L);
    const clcuda_fold fold = {clcuda_element_of(CLCUDA_HALF), .initial = &half, .map = "x * x"};
    const uint64_t *values = terms(t, CLCUDA_HALF, CLCUDA_SUM);
    clcuda_buffer *in = upload(t, values, t->count, sizeof half);
    uint64_t *sums = host_array(t, t->count + 1, sizeof *sums);
    clcuda_extremum least = {UINT64_MAX, .value.u64 = 0};
    least.value.f32 = INFINITY;
    long double sum = 0.5L;
    sums[0] = half;
    for (size_t i = 0; i < t->count; i++) {
        const long double x = value_of(CLCUDA_HALF, values[i]);
        sums[i + 1] = bits_of(CLCUDA_HALF, sum += x * x);
        if (x < least.value.f32) {
            least.index = i;
            least.value.f32 = (float)x;
        }
    }
    if (t->variant == CLCUDA_ARG_MIN) {
        clcuda_buffer *found = output(t, 1, sizeof least);
        clcuda_reduce(queue, in, found, t->count, CLCUDA_HALF, CLCUDA_ARG_MIN, NULL);
        expect_elements(t, found, &least, 1, sizeof least);
        return;
    }
    clcuda_buffer *total = output(t, 1, sizeof half);
    clcuda_reduce_with(queue, in, total, t->count, &fold, NULL);
    clcuda_scan_exclusive_with(queue, in, in, t->count, &fold, NULL);
    expect_numbers(t, total, &sums[t->count], 1, sizeof half);
    expect_numbers(t, in, sums, t->count, sizeof half);
}

START_TEST(halves_fold_as_floats_and_round_once) {
    run_trials(check_halves, CLCUDA_HALF, CLCUDA_SUM, AT_EDGES);
    run_trials(check_halves, CLCUDA_HALF, CLCUDA_ARG_MIN, BRIEFLY);
}
END_TEST

void add_fold_tests(TCase *tests) {
    tcase_add_loop_test(tests, reduce_equals_the_host, 0, TYPE_COUNT);
    tcase_add_test(tests, dot_equals_the_host);
    tcase_add_loop_test(tests, scan_equals_the_host, 0, TYPE_COUNT);
    tcase_add_test(tests, the_users_operator_need_not_commute_or_have_an_identity);
    tcase_add_loop_test(tests, a_single_pass_keeps_the_order_over_three_levels_of_tiles, 0, 2);
    tcase_add_test(tests, a_dot_product_keeps_its_pairs_and_their_order);
    tcase_add_test(tests, a_fold_maps_widens_and_starts_from_its_initial_value);
    if (info->backend == CLCUDA_BACKEND_OPENCL &&
        (info->vendor == CLCUDA_VENDOR_NVIDIA || strstr(info->extensions, "cl_intel_subgroups")))
        tcase_add_test(tests, a_folds_source_may_define_tiles_beside_a_drivers_shuffles);
    tcase_add_test(tests, floats_round_closely_and_alike_on_every_run);
    tcase_add_test(tests, halves_fold_as_floats_and_round_once);
}
