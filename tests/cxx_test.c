/* Kernels in CUDA/HIP C++. */
#include "support.h"

static clcuda_kernel *native_kernel(const char *name) {
    clcuda_program *program = clcuda_program_create(context, kernel_native_cu);
    clcuda_program_add_instance(program, "fill<int>");
    return kernel_of(program, name);
}

START_TEST(a_template_instance_opens_by_name) {
    CLCUDA_AUTO(kernel) fill = native_kernel("fill< int >");
    CLCUDA_AUTO(buffer) out = zeros(12);
    clcuda_range range = clcuda_range_1d(2, 0);
    CLCUDA_LAUNCH(fill, queue, range, out, 9);
    EXPECT_INTS(out, 9, 9, 0);
    EXPECT_FAILURE(CLCUDA_LAUNCH(fill, queue, range, out, 9.0F), INVALID_ARGUMENT, "fill<int>",
                   "'value'");
    EXPECT_NULL(clcuda_kernel_create(clcuda_kernel_program(fill), "fill<char>"), NO_KERNEL,
                "clcuda_program_add_instance");
    range.offset[0] = 1;
    EXPECT_FAILURE(CLCUDA_LAUNCH(fill, queue, range, out, 9), UNSUPPORTED, "global offset");
}
END_TEST

START_TEST(an_instance_with_too_many_arguments_says_so) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_native_cu);
    clcuda_program_add_instance(program, "fill<int, 2>");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "'fill<int, 2>' do not fit");
}
END_TEST

START_TEST(kernels_need_no_extern_c) {
    CLCUDA_AUTO(kernel) mangled = native_kernel("mangled");
    CLCUDA_AUTO(kernel)
    inner = clcuda_kernel_create(clcuda_kernel_program(mangled), "outer::inner");
    CLCUDA_AUTO(buffer) out = zeros(4);
    const struct {
        int32_t a;
        int64_t b;
    } pair = {20, 300};
    const clcuda_arg by_value = clcuda_arg_bytes(&pair, sizeof pair);
    CLCUDA_LAUNCH(mangled, queue, clcuda_range_1d(1, 1), out, 1.0F, (short)1, by_value);
    EXPECT_BYTES(out, (float[]){321}, 4);
    EXPECT_FAILURE(
        CLCUDA_LAUNCH(mangled, queue, clcuda_range_1d(128, 128), out, 1.0F, (short)1, by_value),
        INVALID_RANGE, is_rusticl() ? "limit of 32" : "limit of 64");
    CLCUDA_LAUNCH(inner, queue, clcuda_range_1d(1, 1), out);
    EXPECT_INTS(out, 5);
}
END_TEST

START_TEST(the_toolkits_headers_are_found) {
    CLCUDA_AUTO(kernel) sums = kernel_of(clcuda_program_create(context, kernel_toolkit_cu), "sums");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_LAUNCH(sums, queue, clcuda_range_1d(64, 64), out);
    EXPECT_INTS(out, 2 * (32 * 33 / 2) + 4);
}
END_TEST

/* The thread has no context, or one of its own that is not the primary one. */
START_TEST(the_threads_cuda_context_is_left_as_it_was) {
    int (*create)(void **, unsigned, int) = NULL;
    int (*destroy)(void *) = NULL;
    int (*current)(void **) = NULL;
    *(void **)&create = driver_symbol("libcuda.so.1", "cuCtxCreate_v2");
    *(void **)&destroy = driver_symbol("libcuda.so.1", "cuCtxDestroy_v2");
    *(void **)&current = driver_symbol("libcuda.so.1", "cuCtxGetCurrent");
    void *own = NULL;
    void *after = &after;
    if (_i)
        ck_assert_int_eq(create(&own, 0, 0), 0);
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(1, 1), out, 3);
    EXPECT_INTS(out, 3);
    ck_assert_int_eq(current(&after), 0);
    ck_assert_ptr_eq(after, own);
    if (own)
        destroy(own);
}
END_TEST

void add_cxx_tests(Suite *suite) {
    TCase *tests = add_case(suite, "cxx");
    tcase_add_test(tests, a_template_instance_opens_by_name);
    tcase_add_test(tests, kernels_need_no_extern_c);
    if (info->backend == CLCUDA_BACKEND_OPENCL) /* elsewhere the words are the vendor's */
        tcase_add_test(tests, an_instance_with_too_many_arguments_says_so);
    if (takes_cxx() && info->vendor == CLCUDA_VENDOR_NVIDIA) {
        if (is_host_executor())
            skip("the toolkit's headers", "CUB's headers are written in PTX");
        else
            tcase_add_test(tests, the_toolkits_headers_are_found);
        tcase_add_loop_test(tests, the_threads_cuda_context_is_left_as_it_was, 0, 2);
    }
}
