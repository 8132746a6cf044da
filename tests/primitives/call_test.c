/* What holds of every primitive's call: events, graphs, threads, scratch memory and bad input. */
#include "every.h"
#include "trial.h"

#include <math.h>
#include <pthread.h>

static size_t some_tiles(void) {
    return is_simulator() ? 300 : 70001;
}

static void expect_equal_outputs(const operands *a, const operands *b) {
    clcuda_buffer *pairs[][2] = {{a->out, b->out},
                                 {a->second_out, b->second_out},
                                 {a->third_out, b->third_out},
                                 {a->out_count, b->out_count}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        const size_t bytes = clcuda_buffer_size(pairs[i][0]);
        char *wanted = malloc(bytes);
        clcuda_buffer_read(pairs[i][0], queue, 0, bytes, wanted);
        EXPECT_BYTES(pairs[i][1], wanted, bytes);
        free(wanted);
    }
}

START_TEST(each_gives_an_event_and_replays_from_a_graph) {
    const operands direct = make_operands(some_tiles());
    const operands recorded = make_operands(some_tiles());
    const operands fresh = make_operands(some_tiles());
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(event) done = NULL;
    CLCUDA_AUTO(event) none = NULL;
    EXPECT_OK(call_primitive(_i, other, &direct, &done));
    clcuda_queue_finish(other);
    double ms = 0;
    EXPECT_OK(clcuda_event_elapsed_ms(done, &ms));
    ck_assert(ms > 0 || is_rusticl());

    clcuda_queue_begin_recording(queue);
    EXPECT_FAILURE(call_primitive(_i, queue, &recorded, &none), INVALID_STATE, "event");
    EXPECT_OK(call_primitive(_i, queue, &recorded, NULL));
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    expect_equal_outputs(&fresh, &recorded);
    for (int replay = 0; replay < 3; replay++) {
        clcuda_queue *on = replay == 1 ? other : queue;
        const size_t bytes = clcuda_buffer_size(fresh.out);
        clcuda_buffer_copy(fresh.out, on, 0, bytes, recorded.out, 0);
        clcuda_buffer_copy(fresh.second_out, on, 0, bytes, recorded.second_out, 0);
        clcuda_graph_launch(graph, on, NULL);
        clcuda_queue_finish(on);
        expect_equal_outputs(&direct, &recorded);
    }
    release_operands(&direct);
    release_operands(&recorded);
    release_operands(&fresh);
}
END_TEST

START_TEST(each_takes_count_zero_and_refuses_bad_buffers) {
    const operands untouched = make_operands(2000);
    operands o = make_operands(2000);
    operands bad = o;
    CLCUDA_AUTO(event) event = NULL;
    const bool sorts = _i >= 5 && _i <= 8;
    bad.count = 39999;
    EXPECT_FAILURE(call_primitive(_i, queue, &bad, &event), OUT_OF_BOUNDS, "16128 bytes", "39999");
    bad.count = SIZE_MAX / 2 + 2;
    EXPECT_FAILURE(call_primitive(_i, queue, &bad, &event), OUT_OF_BOUNDS, "9223372036854775809");
    bad = o;
    bad.out = NULL;
    EXPECT_FAILURE(call_primitive(_i, queue, &bad, &event), INVALID_HANDLE, "is NULL");
    EXPECT_FAILURE(call_primitive(_i, NULL, &o, &event), INVALID_HANDLE, "queue");
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    CLCUDA_AUTO(buffer) foreign = bad.out = clcuda_buffer_create(other, 20000, 0);
    EXPECT_FAILURE(call_primitive(_i, queue, &bad, &event), WRONG_CONTEXT, "another context");
    CLCUDA_AUTO(buffer)
    locked = bad.out = clcuda_buffer_create(context, 20000, CLCUDA_BUFFER_READ_ONLY);
    EXPECT_FAILURE(call_primitive(_i, queue, &bad, &event), INVALID_VALUE, "read-only");
    CLCUDA_AUTO(buffer) crooked = bad.out = clcuda_buffer_create_view(o.out, 2, 16100);
    if (_i != 6 && _i != 24 && _i != 26) /* whose elements suit that */
        EXPECT_FAILURE(call_primitive(_i, queue, &bad, &event), INVALID_VALUE, "offset 2");
    bad.out = sorts ? o.second_out : o.in;
    const bool may_overlap = _i == 4 || _i == 5 || _i == 7 || _i == 17;
    for (bad.count = 0; bad.count <= 2000 && !may_overlap; bad.count += 1000)
        EXPECT_FAILURE(call_primitive(_i, queue, &bad, &event), INVALID_VALUE, "overlap");
    ck_assert_ptr_null(event);
    expect_equal_outputs(&untouched, &o);

    o.count = 0;
    EXPECT_OK(call_primitive(_i, queue, &o, &event));
    EXPECT_OK(clcuda_event_wait(event));
    release_operands(&o);
    release_operands(&untouched);
}
END_TEST

START_TEST(a_scan_is_in_place_or_apart) {
    CLCUDA_AUTO(buffer) all = zeros(400);
    CLCUDA_AUTO(buffer) later = clcuda_buffer_create_view(all, 40, 360);
    CLCUDA_AUTO(buffer) empty = clcuda_buffer_create(context, 0, 0);
    EXPECT_OK(clcuda_scan_inclusive(queue, all, later, 10, CLCUDA_INT32, CLCUDA_SUM, NULL));
    EXPECT_FAILURE(clcuda_scan_inclusive(queue, all, later, 11, CLCUDA_INT32, CLCUDA_SUM, NULL),
                   INVALID_VALUE, "44 bytes at offset 0", "44 bytes at offset 40", "overlap");
    const clcuda_fold widens = {clcuda_element_of(CLCUDA_INT8),
                                .out = clcuda_element_of(CLCUDA_INT32)};
    EXPECT_FAILURE(clcuda_scan_inclusive_with(queue, all, all, 1, &widens, NULL), INVALID_VALUE,
                   "overlap");
    EXPECT_OK(clcuda_adjacent_difference(queue, empty, empty, 0, CLCUDA_INT32, NULL));
}
END_TEST

#define EXPECT_BAD_FOLD(status, word, ...)                                                         \
    EXPECT_FAILURE(                                                                                \
        clcuda_scan_exclusive_with(queue, in, out, 4, &(clcuda_fold){__VA_ARGS__}, NULL), status,  \
        word)
#define EXPECT_BAD_ORDER(status, word, ...)                                                        \
    EXPECT_FAILURE(clcuda_sort_with(queue, out, NULL, 4, &(clcuda_order){__VA_ARGS__}, NULL),      \
                   status, word)
#define EXPECT_BAD_BINS(status, word, ...)                                                         \
    EXPECT_FAILURE(clcuda_histogram_even(queue, in, out, 4, __VA_ARGS__, NULL), status, word)

START_TEST(a_bad_descriptor_is_named) {
    CLCUDA_AUTO(buffer) in = zeros(4096);
    CLCUDA_AUTO(buffer) out = zeros(4096);
    const clcuda_element ints = clcuda_element_of(CLCUDA_INT32);
    const int one[4] = {1};
    EXPECT_FAILURE(clcuda_reduce(queue, in, out, 4, (clcuda_type)77, CLCUDA_SUM, NULL),
                   INVALID_VALUE, "77, is no clcuda_type");
    EXPECT_FAILURE(clcuda_reduce_with(queue, in, out, 4, NULL, NULL), INVALID_VALUE,
                   "fold is NULL");
    EXPECT_BAD_FOLD(INVALID_VALUE, "has no name", .op = CLCUDA_MIN);
    EXPECT_BAD_FOLD(INVALID_VALUE, "9 is no clcuda_op", ints, .op = (clcuda_op)9);
    EXPECT_BAD_FOLD(INVALID_VALUE, "flags 0x8", ints, .flags = 8);
    EXPECT_BAD_FOLD(INVALID_VALUE, "reserved", ints, .reserved = {[3] = 1});
    EXPECT_BAD_FOLD(INVALID_VALUE, "needs `initial`", ints, .combine = "a | b");
    EXPECT_BAD_FOLD(INVALID_VALUE, "both CLCUDA_MAX and", ints, .op = CLCUDA_MAX, .combine = "a");
    EXPECT_BAD_FOLD(INVALID_VALUE, "no initial value", ints, .op = CLCUDA_ARG_MIN, .initial = one);
    EXPECT_BAD_FOLD(INVALID_VALUE, "give `combine`", {"int2", 8}, .op = CLCUDA_MIN);
    EXPECT_BAD_FOLD(INVALID_VALUE, "has 16 bytes on the device, but is given as 12",
                    .in = {"float3", 12});
    EXPECT_BAD_FOLD(LIMIT, "257 bytes", .in = {"big", 257});
    EXPECT_BAD_FOLD(BUILD, "combine:1", ints, .initial = one, .combine = "a + oops");
    EXPECT_BAD_FOLD(BUILD, "source:2", ints, .source = "\nint f(void) { return oops; }");
    EXPECT_BAD_ORDER(INVALID_VALUE, "need an expression", .key.element = {"int2", 8});
    EXPECT_BAD_ORDER(INVALID_VALUE, "only unsigned", .key.element = ints, .bit_count = 8);
    EXPECT_BAD_ORDER(INVALID_VALUE, "go past a key of 32", .key.element = ints, .first_bit = 32);
    EXPECT_BAD_ORDER(INVALID_HANDLE, "values is NULL", .key.element = ints, .value_bytes = 4);
    EXPECT_BAD_ORDER(INVALID_VALUE, "offsets is float", .key.element = ints,
                     .segments = &(clcuda_segments){in, 1, .offset_type = CLCUDA_FLOAT});
    EXPECT_BAD_ORDER(OUT_OF_BOUNDS, "1025 elements", .key.element = ints,
                     .segments = &(clcuda_segments){in, .count = 1024});
    EXPECT_BAD_ORDER(INVALID_VALUE, "needs an argument_type",
                     .key = {ints, .expression = "a < b", .argument = CLCUDA_ARG(in)});
    EXPECT_BAD_ORDER(INVALID_ARGUMENT, "'arg'",
                     .key = {ints, NULL, "a < b", CLCUDA_ARG(1), .argument_type = "float"});
    EXPECT_FAILURE(clcuda_sort_pairs(queue, out, in, 4, CLCUDA_INT32, 0, 0, NULL), INVALID_VALUE,
                   "0 bytes");
    EXPECT_FAILURE(clcuda_select_if(queue, in, out, out, 4, CLCUDA_INT32, NULL, NULL),
                   INVALID_VALUE, "predicate is NULL");
    EXPECT_BAD_BINS(INVALID_VALUE, "not 0", 0, CLCUDA_FLOAT, 0, 1);
    EXPECT_BAD_BINS(INVALID_VALUE, "ascending", 4, CLCUDA_FLOAT, 1, NAN);
    EXPECT_BAD_BINS(INVALID_VALUE, "range of float", 4, CLCUDA_FLOAT, 0, 1e39);
    EXPECT_BAD_BINS(INVALID_VALUE, "whole bounds", 4, CLCUDA_INT32, -0.5, 3.5);
    EXPECT_BAD_BINS(INVALID_VALUE, "64-bit", 4, CLCUDA_INT64, -1e18, 1.8e19);
    if (!info->has_fp64)
        EXPECT_FAILURE(clcuda_sort_keys(queue, out, 4, CLCUDA_DOUBLE, 0, NULL), UNSUPPORTED,
                       "fp64");
    if (is_rusticl())
        EXPECT_FAILURE(clcuda_sort_pairs(queue, out, in, 4, CLCUDA_INT32, 6, 0, NULL), UNSUPPORTED,
                       "6 bytes", "multiple of 4");
    EXPECT_INTS(out, 0, 0, 0, 0);
}
END_TEST

#define EXPECT_BAD_CHANNELS(status, word, ...)                                                     \
    EXPECT_FAILURE(                                                                                \
        clcuda_histogram_channels_even(queue, in, out, __VA_ARGS__, CLCUDA_UINT8, 0, 9, NULL),     \
        status, word)
#define EXPECT_BAD_MATRIX(status, word, ...)                                                       \
    EXPECT_FAILURE(                                                                                \
        clcuda_spmv(queue, &(clcuda_csr){in, in, 4, __VA_ARGS__}, in, out, CLCUDA_FLOAT, NULL),    \
        status, word)

START_TEST(a_bad_shape_of_data_is_named) {
    CLCUDA_AUTO(buffer) in = zeros(4096);
    CLCUDA_AUTO(buffer) out = zeros(4096);
    const clcuda_segments one = {in, .count = 1};
    const clcuda_order segmented = {.key.element = clcuda_element_of(CLCUDA_INT32),
                                    .segments = &one};
    const clcuda_order compared = {.key = {segmented.key.element, .expression = "a < b"}};
    EXPECT_BAD_CHANNELS(INVALID_VALUE, "0 channels are to be counted", 4, 3, 0, 8);
    EXPECT_BAD_CHANNELS(INVALID_VALUE, "a pixel has 3", 4, 3, 4, 8);
    EXPECT_BAD_CHANNELS(LIMIT, "1073741824 bins each", 4, 3, 2, 1 << 30);
    EXPECT_BAD_CHANNELS(OUT_OF_BOUNDS, "4 channels overflows", SIZE_MAX / 4 + 2, 4, 3, 8);
    EXPECT_BAD_MATRIX(INVALID_VALUE, "columns is short", one, .column_type = CLCUDA_INT16);
    EXPECT_BAD_MATRIX(INVALID_VALUE, "reserved", one, .reserved = {1});
    EXPECT_BAD_MATRIX(OUT_OF_BOUNDS, "the vector has 4096 bytes", one, .column_count = 1025);
    EXPECT_FAILURE(clcuda_spmv(queue, NULL, in, out, CLCUDA_FLOAT, NULL), INVALID_VALUE,
                   "matrix is NULL");
    EXPECT_FAILURE(clcuda_top_k(queue, in, out, NULL, 4, 5, CLCUDA_INT32, 0, NULL), INVALID_VALUE,
                   "k is 5", "only 4 keys");
    EXPECT_FAILURE(clcuda_top_k_with(queue, in, NULL, out, NULL, 4, 2, &compared, NULL),
                   INVALID_VALUE, "without an expression");
    EXPECT_FAILURE(clcuda_top_k_with(queue, in, NULL, out, NULL, 4, 2, &segmented, NULL),
                   INVALID_VALUE, "without segments");
    EXPECT_FAILURE(
        clcuda_sort_keys_into(queue, in, out, 4, CLCUDA_INT32, CLCUDA_TOP_K_UNSORTED, NULL),
        INVALID_VALUE, "flags 0x2");
    EXPECT_FAILURE(clcuda_merge_with(queue, in, NULL, in, NULL, out, NULL, 2, 2, &segmented, NULL),
                   INVALID_VALUE, "without segments");
    EXPECT_FAILURE(clcuda_merge(queue, in, in, out, 1000, 25, CLCUDA_INT32, 0, NULL), OUT_OF_BOUNDS,
                   "output of keys", "1025 elements");
    EXPECT_FAILURE(clcuda_copy_ranges(queue, in, in, in, in, out, 4, CLCUDA_FLOAT, 1, NULL),
                   INVALID_VALUE, "lengths is float");
    EXPECT_FAILURE(clcuda_copy_ranges(queue, in, in, in, in, out, 4, CLCUDA_INT32, 0, NULL),
                   INVALID_VALUE, "0 bytes");
    EXPECT_FAILURE(clcuda_scan_inclusive_by_key(queue, out, in, out, 4, CLCUDA_INT32, CLCUDA_INT32,
                                                CLCUDA_SUM, NULL),
                   INVALID_VALUE, "buffer of keys", "overlap");
    EXPECT_INTS(out, 0, 0, 0, 0);
}
END_TEST

START_TEST(a_bad_tuning_is_named) {
    const char *given = getenv("CLCUDA_TUNING");
    char *before = given ? strdup(given) : NULL;
    CLCUDA_AUTO(buffer) keys = zeros(16);
    static const char *const words[] = {"fast",     "scan=0",         "scan=64x",
                                        "scan",     "keys=4096x4096", "scan:3=64",
                                        "scan:=64", "scan:8",         "=64"};
    for (size_t i = 0; i < COUNT(words); i++) {
        setenv("CLCUDA_TUNING", words[i], 1);
        EXPECT_FAILURE(clcuda_sort_keys(queue, keys, 4, CLCUDA_INT32, 0, NULL), INVALID_VALUE,
                       "CLCUDA_TUNING", words[i]);
    }
    setenv("CLCUDA_TUNING", "nvidia", 1);
    if (info->backend == CLCUDA_BACKEND_OPENCL && info->vendor != CLCUDA_VENDOR_NVIDIA &&
        !is_simulator())
        EXPECT_FAILURE(clcuda_sort_keys(queue, keys, 4, CLCUDA_INT32, 0, NULL), UNSUPPORTED,
                       "may hang");
    setenv("CLCUDA_TUNING", "ptx", 1);
    if (info->vendor != CLCUDA_VENDOR_NVIDIA)
        EXPECT_FAILURE(clcuda_sort_keys(queue, keys, 4, CLCUDA_INT32, 0, NULL), UNSUPPORTED,
                       "'ptx'", info->name);
    setenv("CLCUDA_TUNING", before ? before : "", 1);
    free(before);
}
END_TEST

START_TEST(calls_in_a_row_share_their_scratch_memory) {
    const operands o = make_operands(some_tiles());
    clcuda_context_set_pool_limit(context, UINT64_MAX);
    EXPECT_OK(clcuda_sort_keys(queue, o.out, o.count, CLCUDA_UINT32, 0, NULL));
    const uint64_t misses = clcuda_context_pool_stats(context).misses;
    for (int i = 0; i < 5; i++)
        clcuda_sort_keys(queue, o.out, o.count, CLCUDA_UINT32, 0, NULL);
    ck_assert_uint_eq(clcuda_context_pool_stats(context).misses, misses);
    release_operands(&o);
}
END_TEST

enum { THREADS = 8 };

typedef struct {
    clcuda_queue *queue;
    operands operands;
    clcuda_status status;
} worker;

static void *scan_and_sort(void *argument) {
    worker *w = argument;
    for (int round = 0; round < 10 && !w->status; round++)
        w->status = call_primitive(4 + round % 2, w->queue, &w->operands, NULL);
    if (!w->status)
        w->status = clcuda_queue_finish(w->queue);
    return NULL;
}

START_TEST(threads_share_a_queue_and_a_context) {
    if (is_simulator() && !takes_cxx()) {
        skip("primitives from threads", "Oclgrind serves one thread");
        return;
    }
    worker workers[THREADS + 1];
    pthread_t threads[THREADS];
    for (size_t i = 0; i <= THREADS; i++)
        workers[i] = (worker){i % 2 ? clcuda_queue_create(context, 0) : clcuda_queue_retain(queue),
                              make_operands(some_tiles()), CLCUDA_OK};
    for (size_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, scan_and_sort, &workers[i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    scan_and_sort(&workers[THREADS]);
    for (size_t i = 0; i <= THREADS; i++) {
        ck_assert_int_eq(workers[i].status, CLCUDA_OK);
        expect_equal_outputs(&workers[THREADS].operands, &workers[i].operands);
        release_operands(&workers[i].operands);
        clcuda_queue_release(workers[i].queue);
    }
}
END_TEST

void add_call_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_gives_an_event_and_replays_from_a_graph, 0, PRIMITIVE_COUNT);
    tcase_add_loop_test(tests, each_takes_count_zero_and_refuses_bad_buffers, 0, PRIMITIVE_COUNT);
    tcase_add_test(tests, a_scan_is_in_place_or_apart);
    tcase_add_test(tests, a_bad_descriptor_is_named);
    tcase_add_test(tests, a_bad_shape_of_data_is_named);
    tcase_add_test(tests, a_bad_tuning_is_named);
    tcase_add_test(tests, calls_in_a_row_share_their_scratch_memory);
    tcase_add_test(tests, threads_share_a_queue_and_a_context);
}
