/* Which shapes the primitives take: by size, from the cache and from $CLCUDA_TUNING, and tuned. */
#include "primitives/plan.h" /* first: its parameters have the names of the tests' globals */

#include "own_cache.h"
#include "support.h"

#include <clcuda/tuner.h>
#include <sys/stat.h>

static char *usual_tuning, *usual_cache;

static void start_afresh(void) {
    const char *given = getenv("CLCUDA_TUNING");
    usual_tuning = strdup(given ? given : "");
    given = getenv("CLCUDA_CACHE");
    usual_cache = strdup(given ? given : "");
    unsetenv("CLCUDA_TUNING");
    unsetenv("CLCUDA_CACHE");
    use_own_cache();
}

static void leave_no_shapes(void) {
    clcuda_cache_clear();
    restore_cache();
    setenv("CLCUDA_TUNING", usual_tuning, 1);
    setenv("CLCUDA_CACHE", usual_cache, 1);
    free(usual_cache);
    free(usual_tuning);
}

static clc_shape latest_shape_of(const clcuda_context *own) {
    return ((const clc_plan_library *)own->primitives)->first->plan.variant.shape;
}

/* That of the kernels which a new context builds for a sum, once they have given the right one. */
static clc_shape shape_of_sum(clcuda_element summed) {
    enum { COUNT = 1000 };
    static const unsigned char zero[8];
    unsigned char numbers[COUNT * sizeof zero] = {0};
    unsigned char sum[sizeof zero];
    for (size_t i = 0; i < COUNT; i += 10)
        numbers[i * summed.bytes] = 1;
    CLCUDA_AUTO(context) own = new_context();
    CLCUDA_AUTO(queue) on = clcuda_queue_create(own, 0);
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create_from_host(own, sizeof numbers, 0, numbers);
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create_from_host(own, sizeof zero, 0, zero);
    clcuda_reduce_with(on, in, out, COUNT, &(clcuda_fold){.in = summed}, NULL);
    EXPECT_OK(clcuda_buffer_read(out, on, 0, sizeof sum, sum));
    ck_assert_uint_eq(sum[0], COUNT / 10);
    return latest_shape_of(own);
}

static clc_shape shape_of_merge_sort(void) {
    uint32_t keys[] = {3, 1, 2};
    const clcuda_snippet less = {.element = clcuda_element_of(CLCUDA_UINT32),
                                 .expression = "a < b"};
    CLCUDA_AUTO(context) own = new_context();
    CLCUDA_AUTO(queue) on = clcuda_queue_create(own, 0);
    CLCUDA_AUTO(buffer) sorted = clcuda_buffer_create_from_host(own, sizeof keys, 0, keys);
    setenv("CLCUDA_TUNING", "unranked", 1);
    clcuda_merge_sort(on, sorted, NULL, COUNT(keys), &less, 0, 0, NULL);
    EXPECT_OK(clcuda_buffer_read(sorted, on, 0, sizeof keys, keys));
    ck_assert_mem_eq(keys, ((uint32_t[]){1, 2, 3}), sizeof keys);
    return latest_shape_of(own);
}

static size_t spans_of_sum(clcuda_type type) {
    return shape_of_sum(clcuda_element_of(type)).spans;
}

static const char *remembered(clcuda_device *on) {
    static char words[CLCUDA_SHAPES_BYTES];
    EXPECT_OK(clcuda_primitives_recall_shapes(on, words));
    return words;
}

START_TEST(a_shape_for_one_size_is_not_scaled_and_leaves_the_others) {
    setenv("CLCUDA_TUNING", "reduce=1x4x4x11,reduce:8=1x4x4x13", 1);
    const clc_shape own = shape_of_sum(clcuda_element_of(CLCUDA_UINT64));
    ck_assert_uint_eq(own.spans, 13);
    ck_assert_uint_eq(own.rows * own.run, 16);
    ck_assert_uint_eq(spans_of_sum(CLCUDA_UINT32), 11);
    setenv("CLCUDA_TUNING", "reduce:8=1x4x4x13,reduce=1x4x4x11", 1);
    const clc_shape scaled = shape_of_sum(clcuda_element_of(CLCUDA_UINT64));
    ck_assert_uint_eq(scaled.spans, 11);
    ck_assert_uint_eq(scaled.rows * scaled.run, 8);
}
END_TEST

START_TEST(a_word_without_a_size_sets_the_algorithms_that_follow_it) {
    setenv("CLCUDA_TUNING", "all=1x4x4x9,reduce=1x4x4x11,spmv=1x4x4x12,scan:4=1x4x4x13", 1);
    CLCUDA_AUTO(context) own = new_context();
    CLCUDA_AUTO(queue) on = clcuda_queue_create(own, 0);
    CLCUDA_AUTO(buffer) sum = clcuda_buffer_create(own, 8, 0);
    CLCUDA_AUTO(buffer) nothing = clcuda_buffer_create(own, 8, 0);
    EXPECT_OK(clcuda_reduce(on, nothing, sum, 0, CLCUDA_UINT32, CLCUDA_SUM, NULL));
    const clc_tuning *taken = &((const clc_plan_library *)own->primitives)->tuning;
    ck_assert_uint_eq(taken->shapes[CLC_COPY].spans, 11);
    ck_assert_uint_eq(taken->shapes[CLC_SPMV].spans, 12);
    ck_assert_uint_eq(taken->by_size[CLC_SCAN][CLC_4_BYTES].spans, 13);
    ck_assert_uint_eq(taken->by_size[CLC_KEYED_SCAN][CLC_4_BYTES].spans, 0);
    ck_assert_uint_eq(taken->shapes[CLC_KEYED_SCAN].spans, 9);
}
END_TEST

/* The kernels for one work-item would repeat each other's work in a whole sub-group. */
START_TEST(a_cpus_shapes_scan_in_place_under_cuda_and_hip) {
    enum { COUNT = 1000 };
    uint32_t numbers[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        numbers[i] = 1;
    setenv("CLCUDA_TUNING", "cpu", 1);
    CLCUDA_AUTO(context) own = new_context();
    CLCUDA_AUTO(queue) on = clcuda_queue_create(own, 0);
    CLCUDA_AUTO(buffer) sums = clcuda_buffer_create_from_host(own, sizeof numbers, 0, numbers);
    EXPECT_OK(clcuda_scan_inclusive(on, sums, sums, COUNT, CLCUDA_UINT32, CLCUDA_SUM, NULL));
    EXPECT_OK(clcuda_buffer_read(sums, on, 0, sizeof numbers, numbers));
    for (size_t i = 0; i < COUNT; i++)
        ck_assert_uint_eq(numbers[i], i + 1);
    const clc_variant *taken = &((const clc_plan_library *)own->primitives)->first->plan.variant;
    ck_assert(!taken->serial || taken->shape.group == 1);
}
END_TEST

START_TEST(new_contexts_take_remembered_shapes_unless_the_variable_says_otherwise) {
    const size_t shipped = spans_of_sum(CLCUDA_UINT32);
    EXPECT_OK(clcuda_primitives_remember_shapes(device, " reduce:4=1x4x4x13, ,scan=64"));
    ck_assert_str_eq(remembered(device), "reduce:4=1x4x4x13,scan=64");
    ck_assert_uint_eq(spans_of_sum(CLCUDA_UINT32), 13);
    setenv("CLCUDA_TUNING", "scan=128", 1);
    ck_assert_uint_eq(spans_of_sum(CLCUDA_UINT32), 13);
    setenv("CLCUDA_TUNING", "reduce=1x4x4x11", 1);
    ck_assert_uint_eq(spans_of_sum(CLCUDA_UINT32), 11);
    setenv("CLCUDA_TUNING", "shipped", 1);
    ck_assert_uint_eq(spans_of_sum(CLCUDA_UINT32), shipped);
    unsetenv("CLCUDA_TUNING");
    EXPECT_OK(clcuda_primitives_remember_shapes(device, NULL));
    ck_assert_str_eq(remembered(device), "");
    ck_assert_uint_eq(spans_of_sum(CLCUDA_UINT32), shipped);
}
END_TEST

typedef struct {
    char path[1024], bytes[256];
    size_t length;
} cache_file;

static cache_file entry_for(clcuda_device *on) {
    cache_file entry = {0};
    EXPECT_OK(clcuda_cache_clear());
    EXPECT_OK(clcuda_primitives_remember_shapes(on, "reduce:4=1x4x4x13"));
    ck_assert_uint_eq(find_cache_entries(entry.path, sizeof entry.path), 1);
    FILE *file = fopen(entry.path, "rb");
    ck_assert_ptr_nonnull(file);
    entry.length = fread(entry.bytes, 1, sizeof entry.bytes, file);
    ck_assert_int_eq(fclose(file), 0);
    return entry;
}

/* As another process would find it: on the disk, and not in memory. */
static const char *remembered_from(const cache_file *entry) {
    EXPECT_OK(clcuda_cache_clear());
    FILE *file = fopen(entry->path, "wb");
    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(entry->bytes, 1, entry->length, file), entry->length);
    ck_assert_int_eq(fclose(file), 0);
    return remembered(device);
}

START_TEST(a_damaged_entry_counts_as_none) {
    const cache_file whole = entry_for(device);
    ck_assert_str_eq(remembered_from(&whole), "reduce:4=1x4x4x13");
    for (size_t at = 0; at < whole.length; at++) {
        cache_file damaged = whole;
        damaged.bytes[at] ^= 1;
        ck_assert_str_eq(remembered_from(&damaged), "");
        damaged.length = at;
        ck_assert_str_eq(remembered_from(&damaged), "");
    }
    ck_assert_uint_ne(spans_of_sum(CLCUDA_UINT32), 13);
}
END_TEST

START_TEST(shapes_that_do_not_reach_the_disk_are_an_error) {
    const cache_file entry = entry_for(device);
    ck_assert_int_eq(remove(entry.path), 0);
    ck_assert_int_eq(mkdir(entry.path, 0700), 0);
    EXPECT_FAILURE(clcuda_primitives_remember_shapes(device, "scan=64"), INVALID_STATE, "written");
    ck_assert_int_eq(remove(entry.path), 0);
}
END_TEST

START_TEST(another_devices_entry_counts_as_none) {
    clcuda_device *other = clcuda_device_open_target("cuda:sm_75");
    if (!other) {
        clcuda_clear_error();
        skip("another device's shapes", "there is no target for CUDA");
        return;
    }
    const cache_file own = entry_for(device);
    cache_file foreign = entry_for(other);
    ck_assert_str_eq(remembered(device), "");
    memcpy(foreign.path, own.path, sizeof own.path);
    ck_assert_str_eq(remembered_from(&foreign), "");
    EXPECT_FAILURE(clcuda_primitives_tune(other, NULL), UNSUPPORTED, "compile-only");
    clcuda_device_release(other);
}
END_TEST

typedef struct {
    size_t results, tried, replaced, reports;
    char before[64], after[64];
    bool is_remembered;
} outcome;

static void note_progress(const clcuda_shape_progress *progress, void *user) {
    outcome *o = user;
    o->reports++;
    ck_assert_uint_le(progress->improved, progress->tried);
}

static void note_result(const clcuda_shape_result *result, void *user) {
    outcome *o = user;
    o->results++;
    o->tried += result->tried;
    o->replaced += result->after != NULL;
    o->is_remembered = result->is_remembered;
    snprintf(o->before, sizeof o->before, "%s", result->before);
    snprintf(o->after, sizeof o->after, "%s", result->after ? result->after : "");
    ck_assert_uint_eq(result->wrong + result->failed, 0);
}

static outcome tuned(clcuda_shape_search search) {
    outcome o = {0};
    search.count = search.count ? search.count : 1 << 16;
    search.on_progress = note_progress;
    search.on_result = note_result;
    search.user = &o;
    EXPECT_OK(clcuda_primitives_tune(device, &search));
    return o;
}

/* On the host executor every command takes the same time. So a merge sort gains from a larger tile,
 * which spares it passes, and a reduction has one launch in any shape. */
START_TEST(a_search_replaces_a_slower_shape_and_no_other) {
    static const char start[] = "merge:4=64x1x1x4,reduce:4=64x1x1x1,keys=64";
    const bool is_by_variable = _i == 1;
    EXPECT_OK(clcuda_primitives_remember_shapes(device, start));
    if (is_by_variable)
        setenv("CLCUDA_TUNING", "wide", 1);
    const outcome o = tuned((clcuda_shape_search){"reduce:4,merge:4", 1e6, .count = 1 << 15,
                                                  .tries = 1, .threads = is_by_variable ? 2 : 1});
    ck_assert_uint_eq(o.results, 2);
    ck_assert_uint_eq(o.tried, 2);
    ck_assert_uint_eq(o.replaced, 1);
    ck_assert_str_eq(o.before, "merge:4=64x1x1x4");
    ck_assert_str_eq(o.after, "merge:4=256x1x15x4");
    ck_assert(o.is_remembered != is_by_variable);
    ck_assert(o.reports || is_by_variable);
    ck_assert_str_eq(remembered(device),
                     is_by_variable ? start : "reduce:4=64x1x1x1,keys=64,merge:4=256x1x15x4");
    const clc_shape taken = shape_of_merge_sort();
    ck_assert_uint_eq(taken.group, is_by_variable ? 64 : 256);
    ck_assert_uint_eq(taken.run, is_by_variable ? 1 : 15);
}
END_TEST

/* Whichever wins, each has been built, found right and timed, and a sum is right afterwards. */
START_TEST(threads_try_as_many_shapes_as_they_may) {
    const outcome o = tuned((clcuda_shape_search){"reduce:8", 1e6, .tries = 2, .threads = 2});
    ck_assert_uint_eq(o.results, 1);
    ck_assert_uint_eq(o.tried, 2);
    clcuda_cache_info cache;
    EXPECT_OK(clcuda_cache_get_info(&cache));
    ck_assert_uint_eq(cache.entries, o.is_remembered);
    ck_assert_str_eq(remembered(device), o.after);
    shape_of_sum(clcuda_element_of(CLCUDA_UINT64));
}
END_TEST

START_TEST(with_no_time_nothing_is_tried_or_changed) {
    const outcome o = tuned((clcuda_shape_search){"keys, scan:16", .seconds = 1e-9});
    ck_assert_uint_eq(o.results, 5);
    ck_assert_uint_eq(o.tried, 0);
    ck_assert_str_eq(remembered(device), "");
}
END_TEST

static void count_name(const clcuda_shape_result *result, void *user) {
    outcome *o = user;
    const size_t name_length = strcspn(result->before, ":") + 1;
    o->results += strncmp(o->before, result->before, name_length) != 0;
    snprintf(o->before, sizeof o->before, "%s", result->before);
}

START_TEST(every_algorithm_but_ranking_has_a_workload) {
    outcome o = {0};
    const clcuda_shape_search search = {
        .seconds = 1e-9, .count = 1 << 16, .on_result = count_name, .user = &o};
    EXPECT_OK(clcuda_primitives_tune(device, &search));
    ck_assert_uint_eq(o.results, CLC_ALGORITHM_COUNT - 1);
}
END_TEST

#define REFUSED(status, word, ...)                                                                 \
    EXPECT_FAILURE(clcuda_primitives_tune(device, &(clcuda_shape_search){__VA_ARGS__}), status,    \
                   word)

START_TEST(what_makes_no_sense_is_refused) {
    REFUSED(INVALID_VALUE, "'sort' cannot be tuned", .only = "scan,sort");
    REFUSED(INVALID_VALUE, "'keys:16' cannot be tuned", .only = "keys:16");
    REFUSED(INVALID_VALUE, "empty", .only = ",");
    REFUSED(INVALID_VALUE, "seconds", .seconds = -1);
    REFUSED(INVALID_VALUE, "count is 100", .count = 100);
    REFUSED(INVALID_VALUE, "257 tries", .tries = 257);
    REFUSED(INVALID_VALUE, "33 threads", .threads = 33);
    REFUSED(INVALID_VALUE, "reserved", .reserved = {1});
    setenv("CLCUDA_TUNING", "fast", 1);
    REFUSED(INVALID_VALUE, "CLCUDA_TUNING", .only = "scan");
    EXPECT_FAILURE(clcuda_primitives_recall_shapes(device, NULL), INVALID_VALUE, "words");

    EXPECT_OK(clcuda_primitives_remember_shapes(device, "scan=64"));
    static const char *const words[] = {"gpu",       "wide",     "scan=0",
                                        "scan:3=64", "all:4=64", "keys=4096x4096"};
    for (size_t i = 0; i < COUNT(words); i++)
        EXPECT_FAILURE(clcuda_primitives_remember_shapes(device, words[i]), INVALID_VALUE,
                       words[i]);
    static char many[CLCUDA_SHAPES_BYTES + 9];
    for (size_t at = 0; at + 8 < sizeof many; at += 8)
        memcpy(many + at, "scan=32,", 9);
    EXPECT_FAILURE(clcuda_primitives_remember_shapes(device, many), LIMIT, "8191");
    ck_assert_str_eq(remembered(device), "scan=64");
    setenv("CLCUDA_CACHE", "off", 1);
    EXPECT_FAILURE(clcuda_primitives_remember_shapes(device, NULL), INVALID_STATE, "cache");
}
END_TEST

/* These build many kernels, so a sample has them only where they are asked for. */
void add_shape_tests(Suite *suite) {
    if (getenv("CLCUDA_TEST_SAMPLE") && !getenv("CK_RUN_CASE"))
        return;
    TCase *tests = add_case(suite, "shapes");
    tcase_add_checked_fixture(tests, start_afresh, leave_no_shapes);
    tcase_add_test(tests, a_shape_for_one_size_is_not_scaled_and_leaves_the_others);
    tcase_add_test(tests, a_word_without_a_size_sets_the_algorithms_that_follow_it);
    if (info->backend != CLCUDA_BACKEND_OPENCL)
        tcase_add_test(tests, a_cpus_shapes_scan_in_place_under_cuda_and_hip);
    tcase_add_test(tests, new_contexts_take_remembered_shapes_unless_the_variable_says_otherwise);
    tcase_add_test(tests, a_damaged_entry_counts_as_none);
    tcase_add_test(tests, shapes_that_do_not_reach_the_disk_are_an_error);
    tcase_add_test(tests, another_devices_entry_counts_as_none);
    tcase_add_test(tests, what_makes_no_sense_is_refused);
    if (getenv("CLCUDA_CHECK"))
        return;
    tcase_add_test(tests, with_no_time_nothing_is_tried_or_changed);
    tcase_add_test(tests, every_algorithm_but_ranking_has_a_workload);
    tcase_add_test(tests, threads_try_as_many_shapes_as_they_may);
    if (!is_host_executor())
        return;
    tests = add_case(suite, "shape search");
    tcase_add_checked_fixture(tests, start_afresh, leave_no_shapes);
    tcase_add_loop_test(tests, a_search_replaces_a_slower_shape_and_no_other, 0, 2);
}
