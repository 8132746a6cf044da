/* More than 2^32 elements, made and checked on the device by kernels that share no code with the
 * primitives. */
#include "trial.h"

static const size_t huge = ((size_t)1 << 32) + 1234567;

typedef struct {
    clcuda_program *program;
    clcuda_buffer *keys, *values, *results;
} fixture;

static bool set_up(fixture *f) {
    if (info->type != CLCUDA_DEVICE_GPU || info->global_memory < 9 * huge ||
        info->max_allocation < 4 * huge + huge / 8) {
        skip("more than 2^32 elements", "that takes a GPU with 40 GB");
        return false;
    }
    *f = (fixture){built(clcuda_program_create(context, kernel_huge_cl), NULL),
                   clcuda_buffer_create(context, 4 * huge, 0), NULL, zeros(256 * sizeof(uint64_t))};
    return true;
}

static void tear_down(const fixture *f) {
    clcuda_program_release(f->program);
    clcuda_buffer_release(f->keys);
    clcuda_buffer_release(f->values);
    clcuda_buffer_release(f->results);
}

static uint64_t result(const fixture *f, size_t index) {
    uint64_t value = 0;
    EXPECT_OK(clcuda_buffer_read(f->results, queue, index * sizeof value, sizeof value, &value));
    return value;
}

/* Gives the sum of what the kernel reports for each element. */
static uint64_t run(const fixture *f, const char *name, clcuda_buffer *data, size_t count) {
    enum { ITEMS = 1 << 18 };
    static uint64_t parts[ITEMS];
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(f->program, name);
    CLCUDA_AUTO(buffer) sums = clcuda_buffer_create(context, sizeof parts, 0);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(ITEMS, 0), data, count, sums);
    EXPECT_OK(clcuda_buffer_read(sums, queue, 0, sizeof parts, parts));
    uint64_t sum = 0;
    for (size_t i = 0; i < ITEMS; i++)
        sum += parts[i];
    return sum;
}

START_TEST(reduce_and_scan_pass_2_to_the_32) {
    fixture f;
    if (!set_up(&f))
        return;
    const uint64_t sum = run(&f, "fill", f.keys, huge);
    const clcuda_fold wide = {clcuda_element_of(CLCUDA_UINT32),
                              .out = clcuda_element_of(CLCUDA_UINT64)};
    clcuda_reduce_with(queue, f.keys, f.results, huge, &wide, NULL);
    ck_assert_uint_eq(result(&f, 0), sum);
    clcuda_scan_exclusive(queue, f.keys, f.keys, huge, CLCUDA_UINT32, CLCUDA_SUM, NULL);
    ck_assert_uint_eq(run(&f, "wrong_sums", f.keys, huge), 0);

    clcuda_buffer_fill(f.keys, queue, 0, 4 * huge, "", 1);
    clcuda_buffer_write(f.keys, queue, 4 * (huge - 5), 4, &(int){-3});
    clcuda_reduce(queue, f.keys, f.results, huge, CLCUDA_INT32, CLCUDA_ARG_MIN, NULL);
    ck_assert_uint_eq(result(&f, 0), huge - 5);
    clcuda_histogram_even(queue, f.keys, f.results, huge, 4, CLCUDA_INT32, -3, 1, NULL);
    ck_assert(result(&f, 0) == 1 && result(&f, 3) == huge - 1);
    f.values = clcuda_buffer_create(context, 4 * huge, 0);
    clcuda_select_if(queue, f.keys, f.values, f.results, huge, CLCUDA_INT32, "i != 7", NULL);
    ck_assert_uint_eq(result(&f, 0), huge - 1);
    CLCUDA_AUTO(buffer) end = clcuda_buffer_create_view(f.values, 4 * (huge - 7), 12);
    EXPECT_INTS(end, 0, -3, 0);
    tear_down(&f);
}
END_TEST

START_TEST(sort_passes_2_to_the_32) {
    fixture f;
    if (!set_up(&f))
        return;
    run(&f, "fill", f.keys, huge);
    const uint64_t fingerprint = run(&f, "fingerprint", f.keys, huge);
    ck_assert_uint_gt(run(&f, "descents", f.keys, huge), huge / 3);
    clcuda_sort_keys(queue, f.keys, huge, CLCUDA_UINT32, 0, NULL);
    ck_assert_uint_eq(run(&f, "descents", f.keys, huge), 0);
    ck_assert_uint_eq(run(&f, "fingerprint", f.keys, huge), fingerprint);
    tear_down(&f);
}
END_TEST

START_TEST(whole_copies_pass_2_to_the_32_bytes) {
    fixture f;
    if (!set_up(&f))
        return;
    const size_t count = huge / 8 * 2;
    const size_t bytes = 4 * count;
    const uint64_t sum = run(&f, "fill", f.keys, count);
    uint32_t *host = malloc(bytes);
    ck_assert_ptr_nonnull(host);
    f.values = clcuda_buffer_create(context, bytes, 0);
    clcuda_buffer_fill(f.values, queue, 0, bytes, "12345678", 8);
    clcuda_buffer_read(f.values, queue, bytes - 4, 4, host);
    const bool is_filled = memcmp(host, "5678", 4) == 0;
    clcuda_buffer_copy(f.keys, queue, 0, bytes, f.values, 0);
    const uint64_t fingerprint = run(&f, "fingerprint", f.values, count);
    clcuda_buffer_read_async(f.values, queue, 0, bytes, host, NULL);
    clcuda_buffer_fill(f.values, queue, 0, bytes, "", 1);
    uint64_t read = 0;
    for (size_t i = 0; i < count; i++)
        read += host[i];
    clcuda_buffer_write_async(f.values, queue, 0, bytes, host, NULL);
    const uint64_t written = run(&f, "fingerprint", f.values, count);
    free(host);
    ck_assert(is_filled && read == sum && written == fingerprint);
    tear_down(&f);
}
END_TEST

/* Bytes, so that a host has room for them too. */
START_TEST(transfers_launches_and_folds_pass_2_to_the_32) {
    if (info->max_allocation < huge || info->global_memory < 3 * huge || getenv("ASAN_OPTIONS")) {
        skip("more than 2^32 bytes", "that takes 13 GB, and no sanitizer");
        return;
    }
    CLCUDA_AUTO(buffer) bytes = clcuda_buffer_create(context, huge, 0);
    CLCUDA_AUTO(buffer) end = clcuda_buffer_create_view(bytes, huge - 4, 4);
    CLCUDA_AUTO(buffer) sum = zeros(sizeof(uint64_t));
    CLCUDA_AUTO(kernel)
    count_up = kernel_of(
        clcuda_program_create(context, "kernel void up(global uchar *p, ulong n) {"
                                       "    if (get_global_id(0) < n) p[get_global_id(0)]++;"
                                       "}"),
        "up");
    clcuda_buffer_fill(bytes, queue, 0, huge, "\2", 1);
    clcuda_buffer_write(bytes, queue, huge - 2, 1, "\12");
    clcuda_buffer_copy(bytes, queue, huge - 2, 1, bytes, huge - 4);
    CLCUDA_LAUNCH(count_up, queue, clcuda_cover(clcuda_range_1d(huge, 0)), bytes, huge);
    EXPECT_BYTES(end, "\13\3\13\3", 4);
    const clcuda_fold wide = {clcuda_element_of(CLCUDA_UINT8),
                              .out = clcuda_element_of(CLCUDA_UINT64)};
    const uint64_t wanted = 3 * huge + 16;
    clcuda_reduce_with(queue, bytes, sum, huge, &wide, NULL);
    EXPECT_BYTES(sum, &wanted, sizeof wanted);
    clcuda_scan_inclusive(queue, bytes, bytes, huge, CLCUDA_UINT8, CLCUDA_SUM, NULL);
    const uint8_t last[] = {(uint8_t)(wanted - 17), (uint8_t)(wanted - 14), (uint8_t)(wanted - 3),
                            (uint8_t)wanted};
    EXPECT_BYTES(end, last, sizeof last);
}
END_TEST

static void expect_ending(clcuda_buffer *bytes, const char *wanted) {
    CLCUDA_AUTO(buffer) end = clcuda_buffer_create_view(bytes, huge - 4, 4);
    EXPECT_BYTES(end, wanted, 4);
}

/* The input is all 2, but ends in 3 3 9. */
START_TEST(top_k_merge_copies_and_keyed_scans_pass_2_to_the_32) {
    if (info->max_allocation < huge || info->global_memory < 3 * huge || getenv("ASAN_OPTIONS") ||
        getenv("CLCUDA_TEST_SAMPLE")) {
        skip("more than 2^32 bytes twice", "that takes 13 GB, no sanitizer and a whole run");
        return;
    }
    const clcuda_type type = CLCUDA_UINT8;
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create(context, huge, 0);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, huge, 0);
    CLCUDA_AUTO(buffer) numbers = zeros(2 * sizeof(uint64_t));
    CLCUDA_AUTO(buffer) eight = clcuda_buffer_create_from_host(context, 1, 0, "\10");
    CLCUDA_AUTO(buffer) rest = clcuda_buffer_create_view(in, 1, huge - 1);
    clcuda_buffer_fill(in, queue, 0, huge, "\2", 1);
    clcuda_buffer_write(in, queue, huge - 3, 3, "\3\3\11");
    clcuda_top_k(queue, in, out, numbers, huge, 2, type, CLCUDA_SORT_DESCENDING, NULL);
    const uint64_t places[] = {huge - 1, huge - 3};
    EXPECT_BYTES(numbers, places, sizeof places);
    clcuda_merge(queue, eight, rest, out, 1, huge - 1, type, 0, NULL);
    expect_ending(out, "\3\3\10\11");
    clcuda_scan_exclusive_by_key(queue, in, in, out, huge, type, type, CLCUDA_SUM, NULL);
    expect_ending(out, (const char[]){(char)(uint8_t)(2 * (huge - 4)), 0, 3, 0});

    CLCUDA_AUTO(buffer) start = zeros(sizeof(uint64_t));
    clcuda_buffer_write(numbers, queue, 0, sizeof(uint64_t), &(uint64_t){huge - 1});
    clcuda_copy_ranges(queue, rest, start, start, numbers, out, 1, CLCUDA_UINT64, 1, NULL);
    expect_ending(out, "\3\3\11\0");
}
END_TEST

void add_huge_tests(TCase *tests) {
    tcase_add_test(tests, reduce_and_scan_pass_2_to_the_32);
    tcase_add_test(tests, sort_passes_2_to_the_32);
    tcase_add_test(tests, top_k_merge_copies_and_keyed_scans_pass_2_to_the_32);
    tcase_add_test(tests, whole_copies_pass_2_to_the_32_bytes);
    tcase_add_test(tests, transfers_launches_and_folds_pass_2_to_the_32);
}
