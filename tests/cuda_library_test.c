/* CUDA's functions give the same values in our library as in the vendor's. */
#include "support.h"

enum { OUT_INTS = 64, MOST_WRONG = 30 };

static clcuda_program *library_program(const char *source, const char *option) {
    clcuda_program *program = clcuda_program_create(context, source);
    const bool has_atomic_64 = strstr(info->extensions, "cl_khr_int64_extended_atomics");
    clcuda_program_add_header(program, "library.cuh", kernel_library_cuh);
    return built(program, OPTIONS(info->has_fp64 ? "-DHAS_DOUBLE" : "",
                                  has_atomic_64 ? "-DHAS_ATOMIC_64" : "", option));
}

/* kernels/library.cuh says what the kernel writes. */
static void expect_all_to_hold(clcuda_program *program, const char *name, size_t threads) {
    static const int numbers[] = {1, 2, 3, 4};
    int results[OUT_INTS];
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, name);
    CLCUDA_AUTO(buffer) out = zeros(sizeof results);
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create_from_host(context, sizeof numbers, 0, numbers);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(threads, threads), out, in);
    EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof results, results));
    for (int i = 0; i < results[1] && i < MOST_WRONG; i++)
        printf("Line %d is wrong\n", results[2 + i]);
    ck_assert_int_ge(results[0], 50);
    ck_assert_int_eq(results[1], 0);
}

START_TEST(math_functions_are_accurate) {
    CLCUDA_AUTO(program) program = library_program(kernel_library_math_cu, NULL);
    expect_all_to_hold(program, "alone", 1);
}
END_TEST

START_TEST(intrinsics_are_exact) {
    CLCUDA_AUTO(program) program = library_program(kernel_library_intrinsics_cu, NULL);
    expect_all_to_hold(program, "alone", 1);
}
END_TEST

START_TEST(random_numbers_and_limits_are_the_toolkits) {
    CLCUDA_AUTO(program) program = library_program(kernel_library_random_cu, NULL);
    expect_all_to_hold(program, "alone", 1);
}
END_TEST

START_TEST(narrow_and_complex_numbers_work) {
    CLCUDA_AUTO(program)
    program = library_program(kernel_library_narrow_cu, _i ? "-DBFLOAT16" : NULL);
    expect_all_to_hold(program, "alone", 1);
    expect_all_to_hold(program, "in_a_warp", 32);
}
END_TEST

/* `one` is 1, which the compiler does not know. */
static clcuda_program *program_with(const char *statements, const char *const *options) {
    char source[1000];
    snprintf(source, sizeof source,
             "#include <assert.h>\n#include <stdio.h>\n"
             "__global__ void answer(int *out) { const int one = threadIdx.x + gridDim.x; %s }",
             statements);
    return built(clcuda_program_create(context, source), options);
}

START_TEST(printf_prints_as_c_does) {
    char line[200];
    CLCUDA_AUTO(program)
    program =
        program_with("printf(\"%d %5u|%-3x|%c %hd %% \", -one, 7U, 10, 'A' + one, (short)-one);"
                     "printf(\"%lld %llu %ld %lx \", -one * (1LL << 40), ~0ULL, -1L, 255UL << 32);"
                     "printf(\"%.2f %lf %.1e %g \", one * 0.5f, 1.25, 300.0f, 2.0);"
                     "printf(\"%-4.2s|%3s|%-3s|\", \"a%c\", \"b\", __func__ + 3 + one);"
                     "printf(\"%s %d %i \", \"word\", one > 0, (char)one);"
                     "printf(\"%s|\" \"%3s\\n\", one ? \"yes\" : \"no\", __func__ + 4); *out = 1;",
                     NULL);
    ck_assert_int_eq(printed_answer_of(program, line, sizeof line), 1);
    ck_assert_str_eq(line, "-1     7|a  |B -1 % -1099511627776 18446744073709551615 -1 ff00000000 "
                           "0.50 1.250000 3.0e+02 2 a%  |  b|er |word 1 1 yes| er\n");
}
END_TEST

START_TEST(a_failed_assertion_prints_its_place) {
    char line[300];
    CLCUDA_AUTO(program) program = program_with("assert(++*out); assert(one == 0);", NULL);
    ck_assert_int_eq(printed_answer_of(program, line, sizeof line), 1);
    ck_assert_pstr_eq(strstr(line, ":3: "),
                      ":3: block: [0,0,0], thread: [0,0,0] Assertion `one == 0` failed.\n");
}
END_TEST

START_TEST(options_of_nvrtc_are_obeyed) {
    CLCUDA_AUTO(program)
    program = program_with(
        "static_assert(__cplusplus == 202002); assert(++*out == 5);"
        "const float x = 1 + one * 0x1p-13f;"
        "*out += 2 * (x * x - (1 + 0x1p-12f) == 0) +"
        "4 * (__float_as_int(1 / (one * 25.0f)) == 0x3d23d70a);",
        OPTIONS("-DNDEBUG", "--std=c++20", "--fmad=false", "--prec-div=true", "--maxrregcount=32"));
    ck_assert_int_eq(answer_of(program), 6);
}
END_TEST

START_TEST(fast_math_keeps_what_is_not_a_number) {
    CLCUDA_AUTO(program)
    program = program_with("const float x = one; *out = isnan(sqrtf(-x)) * 1000 +"
                           "100 * (expf(x) + sinf(x) + powf(2, x / 2) + log2f(x * 3));",
                           OPTIONS("--use_fast_math"));
    ck_assert_int_eq(answer_of(program), 1655);
}
END_TEST

void add_cuda_library_tests(Suite *suite) {
    if (info->backend == CLCUDA_BACKEND_HIP || is_host_executor()) {
        skip("CUDA's library", "HIP and the host executor have only a part of it");
        return;
    }
    TCase *tests = add_case(suite, "cuda library");
    if (is_rusticl()) {
        skip("CUDA's functions", "rusticl 22 is slow to compile so many, and prints %% twice");
    } else {
        tcase_add_test(tests, math_functions_are_accurate);
        tcase_add_test(tests, intrinsics_are_exact);
        tcase_add_loop_test(tests, narrow_and_complex_numbers_work, 0, 2);
        add_printing_test(tests, printf_prints_as_c_does);
        tcase_add_test(tests, random_numbers_and_limits_are_the_toolkits);
    }
    tcase_add_test(tests, options_of_nvrtc_are_obeyed);
    tcase_add_test(tests, fast_math_keeps_what_is_not_a_number);
    if (info->backend == CLCUDA_BACKEND_OPENCL) /* on CUDA it loses the device */
        add_printing_test(tests, a_failed_assertion_prints_its_place);
}
