/* Host code for CUDA C works the same on every back end. On CUDA and HIP, these check the tests. */
#include "support.h"

static const char *const ways[] = {NULL, "-clcuda-check"};

static clcuda_program *launches(const char *option) {
    clcuda_program *program = clcuda_program_create(context, kernel_launches_cu);
    clcuda_program_add_instance(program, "local::barrier<int, 3>");
    const char *log = clcuda_program_build_log(built(program, OPTIONS(option)));
    ck_assert_msg(!strstr(log, "without checks"), "%s", log);
    return program;
}

static clcuda_range with_shared(size_t items, size_t bytes) {
    clcuda_range range = clcuda_range_1d(items, items);
    range.shared_bytes = bytes;
    return range;
}

static void each_shared_variable_is_one_object(clcuda_program *program) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "one_object_each");
    CLCUDA_AUTO(buffer) out = zeros(8 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(8, 4), out);
    EXPECT_INTS(out, 333333, 222233, 111133, 33, 334333, 223233, 112133, 1033);
}

static void extern_arrays_alias_and_may_be_empty(clcuda_program *program) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "extern_arrays_alias");
    CLCUDA_AUTO(buffer) out = zeros(3 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, with_shared(8, 7), out, 7);
    EXPECT_INTS(out, 57, 12, 0);
    CLCUDA_LAUNCH(kernel, queue, with_shared(8, 0), out, 0);
    EXPECT_INTS(out, -1, 12, 0);
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, with_shared(8, info->local_memory + 1), out, 0),
                   INVALID_RANGE, "local memory", "limit");
}

typedef struct {
    _Alignas(16) float vector[4];
    struct {
        bool first;
        short list[2];
        bool last;
    } inner;
    uint64_t nowhere;
} nested;

static void parameters_of_every_kind_pass(clcuda_program *program) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "every_kind");
    CLCUDA_AUTO(buffer) out = zeros(7 * sizeof(int64_t));
    const nested whole = {{1, 2, 3, 4}, {false, {5, 6}, true}, 0};
    clcuda_arg args[] = {CLCUDA_ARG(out),
                         CLCUDA_ARG((uint8_t)0),
                         CLCUDA_ARG((uint8_t)200),
                         CLCUDA_ARG((size_t)1 << 40),
                         CLCUDA_ARG((int64_t)-3),
                         CLCUDA_ARG(1U),
                         clcuda_arg_bytes(&whole, sizeof whole),
                         clcuda_arg_bytes("", 1),
                         clcuda_arg_null(),
                         clcuda_arg_null()};
    const clcuda_range one = clcuda_range_1d(1, 1);
    EXPECT_OK(clcuda_kernel_launch(kernel, queue, &one, args, COUNT(args), NULL));
    EXPECT_BYTES(out, ((int64_t[]){1, 200, (int64_t)1 << 40, -3, 4, 710, 3}), 7 * sizeof(int64_t));
    ck_assert_str_eq(clcuda_kernel_signature(kernel)->text,
                     "every_kind(long long *out, bool yes, small level, unsigned long size, long "
                     "long wide, unsigned count, nested whole, empty, const int *const *unused, "
                     "const unsigned *list)");
    args[1] = CLCUDA_ARG(1);
    EXPECT_FAILURE(clcuda_kernel_launch(kernel, queue, &one, args, COUNT(args), NULL),
                   INVALID_ARGUMENT, "'yes' of type bool", "an integer of 1 bytes");
}

static void each_thread_has_its_own_parameters(clcuda_program *program) {
    static const int place[3] = {10, 0, 2};
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "changes_its_parameter");
    CLCUDA_AUTO(buffer) out = zeros(4 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(4, 4), out, clcuda_arg_bytes(place, sizeof place));
    EXPECT_INTS(out, 10, 11, 12, 13);
}

static void kernels_open_by_their_names_in_cuda(clcuda_program *program) {
    static const char *const names[] = {"dot", "kernel", "local::barrier<int,3>"};
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    for (int i = 0; i < (int)COUNT(names); i++) {
        CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, names[i]);
        CLCUDA_LAUNCH(kernel, queue, with_shared(1, 64), out); /* which it does not use */
        EXPECT_INTS(out, i + 1);
        ck_assert_uint_le(clcuda_kernel_max_group_size(kernel), 1024);
        EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, clcuda_range_2d(64, 32, 64, 32), out),
                       INVALID_RANGE, "limit");
    }
    EXPECT_NULL(clcuda_kernel_create(program, "overloaded"), NO_KERNEL, "dot, every_kind");
}

static void ranges_are_as_on_cuda(clcuda_program *program) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "bounded");
    CLCUDA_AUTO(buffer) out = zeros(3 * sizeof(int));
    ck_assert_uint_eq(clcuda_kernel_max_group_size(kernel), 96);
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(97, 97), out), INVALID_RANGE,
                   "limit of 96");
    CLCUDA_LAUNCH(kernel, queue, clcuda_cover(clcuda_range_1d(100, 96)), out);
    EXPECT_INTS(out, 96, 2, 1);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d((size_t)3 * 61, 0), out);
    EXPECT_INTS(out, 61, 3, 1);
    clcuda_range range = clcuda_range_1d(100, 96);
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, range, out), INVALID_RANGE, "does not divide");
    range.offset[0] = 1;
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, range, out), UNSUPPORTED, "global offset");
}

/* The kernels outlive the handle of their program. */
static void variables_last_from_their_start(clcuda_program *program) {
    enum { FAR = (1 << 20) - 1 };
    CLCUDA_AUTO(kernel) advance = clcuda_kernel_create(program, "advance");
    CLCUDA_AUTO(kernel) inspect = clcuda_kernel_create(program, "inspect");
    CLCUDA_AUTO(kernel) look_up = clcuda_kernel_create(program, "look_up");
    clcuda_program_release(program);
    CLCUDA_AUTO(buffer) out = zeros(6 * sizeof(int));
    CLCUDA_LAUNCH(advance, queue, clcuda_range_1d(1, 1), out, (int)FAR);
    EXPECT_INTS(out, 41, 7, 0);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(advance, queue, clcuda_range_1d(1, 1), out, (int)FAR);
    CLCUDA_LAUNCH(inspect, queue, with_shared(1, sizeof(int)), out, 1);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_launch(graph, queue, NULL);
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(out, 43, 11, 993, 'b' - 3, 'e', 1);
    CLCUDA_LAUNCH(advance, queue, clcuda_range_1d(1, 1), out, (int)FAR);
    EXPECT_INTS(out, 44, 12, 15);
    CLCUDA_LAUNCH(look_up, queue, clcuda_range_1d(1, 1), out, 1);
    EXPECT_INTS(out, 9 * 9, 0, 5 * 5 + 14 * 14);
}

/* One build serves all, since a simulated GPU's takes seconds. */
START_TEST(a_program_launches_as_on_cuda) {
    clcuda_program *program = launches(ways[_i]);
    each_shared_variable_is_one_object(program);
    extern_arrays_alias_and_may_be_empty(program);
    parameters_of_every_kind_pass(program);
    each_thread_has_its_own_parameters(program);
    kernels_open_by_their_names_in_cuda(program);
    ranges_are_as_on_cuda(program);
    variables_last_from_their_start(program);
}
END_TEST

/* This build is from the cache, and the one before has changed its own variables. */
START_TEST(a_cached_or_saved_program_starts_afresh) {
    clcuda_program *program = launches(NULL);
    variables_last_from_their_start(clcuda_program_retain(program));
    program = reopened(program, true);
    extern_arrays_alias_and_may_be_empty(program);
    ranges_are_as_on_cuda(program);
    variables_last_from_their_start(program);
}
END_TEST

START_TEST(the_cache_tells_apart_what_is_not_in_the_code) {
    static const char source[] = "__device__ int start = N;\n"
                                 "__global__ void __launch_bounds__(BOUND) answer(int *out) {\n"
                                 "    *out = start++;\n"
                                 "}";
    for (int i = 0; i < 3; i++) {
        CLCUDA_AUTO(program)
        program = built(clcuda_program_create(context, source),
                        OPTIONS(i ? "-DN=2" : "-DN=1", i < 2 ? "-DBOUND=64" : "-DBOUND=128"));
        CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "answer");
        ck_assert_uint_eq(clcuda_kernel_max_group_size(kernel), i < 2 ? 64 : 128);
        ck_assert_int_eq(answer_of(program), i ? 2 : 1);
    }
}
END_TEST

START_TEST(nvrtcs_options_do_not_reach_an_opencl_driver) {
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, "__global__ void answer(int *p) { *p = 4; }"),
                    OPTIONS("-std=c++17", "--gpu-architecture=compute_80", "-rdc=true",
                            "--use_fast_math", "-default-device"));
    ck_assert_int_eq(answer_of(program), 4);
}
END_TEST

START_TEST(what_opencl_cannot_pass_is_refused_at_its_line) {
    static const char *const cases[][2] = {
        {"\n__global__ void k(int &x) { x = 1; }", "cannot be a reference"},
        {"__device__ int x;\n__device__ int *p = &x; __global__ void k() { ++*p++; }",
         "'p' can change and starts with an address"},
        {"\nextern __shared__ __align__(256) char all[]; __global__ void k() { all[0] = 1; }",
         "'all' is aligned to 256"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        CLCUDA_AUTO(program) program = clcuda_program_create(context, cases[i][0]);
        EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "source:2:", cases[i][1]);
    }
}
END_TEST

START_TEST(a_device_without_doubles_refuses_only_their_use) {
    static const char source[] = "struct both { double wide; int narrow; };\n"
                                 "__device__ both kept = {0.5, 6};\n"
                                 "__global__ void answer(int *out) { *out = kept.MEMBER * 1.5; }";
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    EXPECT_FAILURE(clcuda_program_build(program, OPTIONS("-DMEMBER=wide")), BUILD,
                   "source:3:", "fp64");
    ck_assert_int_eq(answer_of(built(program, OPTIONS("-DMEMBER=narrow"))), 9);
}
END_TEST

void add_cuda_launch_tests(Suite *suite) {
    TCase *tests = add_case(suite, "cuda launches");
    if (!info->has_fp64)
        tcase_add_test(tests, a_device_without_doubles_refuses_only_their_use);
    if (is_rusticl()) {
        skip("launches of CUDA C", "rusticl 22 has no doubles, and groups of at most 32");
        return;
    }
    tcase_add_loop_test(tests, a_program_launches_as_on_cuda, 0, COUNT(ways));
    tcase_add_test(tests, a_cached_or_saved_program_starts_afresh);
    if (takes_cxx())
        return;
    tcase_add_test(tests, the_cache_tells_apart_what_is_not_in_the_code);
    tcase_add_test(tests, nvrtcs_options_do_not_reach_an_opencl_driver);
    tcase_add_test(tests, what_opencl_cannot_pass_is_refused_at_its_line);
}
