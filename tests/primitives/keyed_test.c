/* Scan by key and unique by key. */
#include "trial.h"

enum { EXCLUSIVE = 1, IN_PLACE = 2 };

static bool starts_run(const trial *t, const uint64_t *keys, size_t i) {
    return !i || value_of(t->type, keys[i]) != value_of(t->type, keys[i - 1]);
}

/* Repeats some keys, so that runs are short in places and cross tiles in others. */
static uint64_t *keys_in_runs(trial *t) {
    static const uint64_t lengths[] = {1, 3, 50, 3000};
    uint64_t *keys = numbers(t, t->type);
    for (size_t i = 0, left = 0; i < t->count; i++) {
        if (left--)
            keys[i] = keys[i - 1];
        else
            left = next_random(t) % lengths[next_random(t) % 37 / 12];
    }
    return keys;
}

/* The values have the keys' type. Halves add up as floats. */
static void check_scan(trial *t) {
    const clcuda_type type = t->type;
    const clcuda_type sum_type = type == CLCUDA_HALF ? CLCUDA_FLOAT : type;
    const size_t bytes = bytes_of(type);
    const uint64_t *keys = keys_in_runs(t);
    uint64_t *values = terms(t, type, CLCUDA_SUM);
    clcuda_buffer *in = upload(t, values, t->count, bytes);
    clcuda_buffer *out = t->variant & IN_PLACE ? in : output(t, t->count, bytes);
    (t->variant & EXCLUSIVE ? clcuda_scan_exclusive_by_key : clcuda_scan_inclusive_by_key)(
        queue, upload(t, keys, t->count, bytes), in, out, t->count, type, type, CLCUDA_SUM, NULL);
    uint64_t sum = 0;
    for (size_t i = 0; i < t->count; i++) {
        const uint64_t before = starts_run(t, keys, i) ? 0 : sum;
        sum = combined(sum_type, CLCUDA_SUM, before, bits_of(sum_type, value_of(type, values[i])));
        values[i] = bits_of(type, value_of(sum_type, t->variant & EXCLUSIVE ? before : sum));
    }
    expect_numbers(t, out, values, t->count, bytes);
}

static void check_affine_scan(trial *t) {
    const uint64_t *keys = keys_in_runs(t);
    affine *maps = affines(t);
    const affine first = {3, 5, 100};
    clcuda_fold fold = affine_fold;
    fold.initial = &first;
    const clcuda_snippet alike = {clcuda_element_of(t->type), .expression = "a >> arg == b >> arg",
                                  .argument = CLCUDA_ARG(5)};
    clcuda_buffer *out = output(t, t->count, sizeof first);
    (t->variant & EXCLUSIVE ? clcuda_scan_exclusive_by_key_with
                            : clcuda_scan_inclusive_by_key_with)(
        queue, upload(t, keys, t->count, bytes_of(t->type)),
        upload_bytes(t, maps, t->count, sizeof first), out, t->count, &alike, &fold, NULL);
    affine sum = first;
    for (size_t i = 0; i < t->count; i++) {
        const affine before = i && keys[i] >> 5 == keys[i - 1] >> 5 ? sum : first;
        sum = composed_affine(before, maps[i]);
        maps[i] = t->variant & EXCLUSIVE ? before : sum;
    }
    expect_elements(t, out, maps, t->count, sizeof first);
}

START_TEST(a_scan_starts_again_with_each_run_of_keys) {
    run_trials(check_scan, CLCUDA_UINT32, 0, THOROUGHLY);
    run_trials(check_scan, CLCUDA_DOUBLE, EXCLUSIVE | IN_PLACE, SHIFTED);
    run_trials(check_scan, CLCUDA_HALF, 0, AT_EDGES);
    run_trials(check_affine_scan, CLCUDA_UINT8, EXCLUSIVE, AT_EDGES);
    run_trials(check_affine_scan, CLCUDA_UINT16, 0, BRIEFLY);
}
END_TEST

/* The variant is the size of a value. Keys of one byte are compared by an expression. */
static void check_unique(trial *t) {
    const size_t bytes = bytes_of(t->type);
    const size_t value_bytes = (size_t)t->variant;
    const uint64_t *keys = keys_in_runs(t);
    unsigned char *values = random_bytes(t, t->count * value_bytes);
    clcuda_buffer *in_keys = upload(t, keys, t->count, bytes);
    clcuda_buffer *in_values = upload_bytes(t, values, t->count, value_bytes);
    clcuda_buffer *out_keys = output(t, t->count, bytes);
    clcuda_buffer *out_values = output(t, t->count, value_bytes);
    clcuda_buffer *out_count = output(t, 1, sizeof(uint64_t));
    const clcuda_snippet alike = {clcuda_element_of(t->type), .expression = "a / 8 == b / 8"};
    if (bytes == 1)
        clcuda_unique_by_key_with(queue, in_keys, in_values, out_keys, out_values, out_count,
                                  t->count, &alike, value_bytes, NULL);
    else
        clcuda_unique_by_key(queue, in_keys, in_values, out_keys, out_values, out_count, t->count,
                             t->type, value_bytes, NULL);
    uint64_t *kept = host_array(t, t->count, sizeof *kept);
    size_t runs = 0;
    for (size_t i = 0; i < t->count; i++) {
        if (bytes == 1 ? i && keys[i] / 8 == keys[i - 1] / 8 : !starts_run(t, keys, i))
            continue;
        memmove(values + runs * value_bytes, values + i * value_bytes, value_bytes);
        kept[runs++] = keys[i];
    }
    expect_count(t, out_count, runs);
    expect_numbers(t, out_keys, kept, runs, bytes);
    expect_elements(t, out_values, values, runs, value_bytes);
}

START_TEST(unique_keys_keep_their_values) {
    run_trials(check_unique, CLCUDA_UINT32, 4, THOROUGHLY);
    run_trials(check_unique, CLCUDA_HALF, 12, SHIFTED);
    run_trials(check_unique, CLCUDA_UINT8, CLCUDA_MAX_ELEMENT_BYTES, BRIEFLY);
}
END_TEST

void add_keyed_tests(TCase *tests) {
    tcase_add_test(tests, a_scan_starts_again_with_each_run_of_keys);
    tcase_add_test(tests, unique_keys_keep_their_values);
}
