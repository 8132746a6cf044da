/* OpenCL C means the same on every back end. On OpenCL, these check the tests themselves. */
#include "language.h"

#include <clcuda/primitives.h>

static const char *const self_checking[] = {
    kernel_preprocessor_cl, kernel_c99_cl,      kernel_vectors_cl,
    kernel_builtins_cl,     kernel_layout_cl,   kernel_dialect_cl,
    kernel_gnu_cl,          kernel_pointers_cl, kernel_extensions_cl};

/* The last is for our own compiler alone. */
static int self_checking_count(void) {
    return (int)COUNT(self_checking) - !takes_cxx();
}

static bool is_intels_runtime(void) {
    return info->max_group_size &&
           strcmp(clcuda_platform_name(clcuda_device_platform(device)), "Intel(R) OpenCL") == 0;
}

static bool is_nvidias_opencl(void) {
    return info->vendor == CLCUDA_VENDOR_NVIDIA && !takes_cxx();
}

static clcuda_program *self_checking_program(int index, bool is_checked) {
    clcuda_program *program = clcuda_program_create(context, self_checking[index]);
    clcuda_program_add_header(program, "check.cl", kernel_check_cl);
    const char *driver = is_intels_runtime()                 ? "-DON_INTELS_RUNTIME"
                         : is_nvidias_opencl()               ? "-DON_NVIDIAS_OPENCL"
                         : info->vendor == CLCUDA_VENDOR_AMD ? "-DON_AMD"
                                                             : NULL;
    return built(program, OPTIONS("-w", is_checked ? "-clcuda-check" : "", driver));
}

static void run_self_checking(int index, bool is_checked) {
    CLCUDA_AUTO(program) program = self_checking_program(index, is_checked);
    ck_assert(!is_checked || !strstr(clcuda_program_build_log(program), "without checks"));
    char failures[1000] = "";
    size_t tests_run = 0;
    for (size_t k = 0; k < clcuda_program_kernel_count(program); k++) {
        const clcuda_signature *signature = clcuda_program_kernel_signature(program, k);
        if (strcmp(signature->parameters[1].name, "one") != 0)
            continue;
        CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, signature->name);
        CLCUDA_AUTO(buffer) out = zeros(256);
        int result[2] = {0};
        CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
        EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof result, result));
        ck_assert_int_gt(result[1], 0);
        tests_run++;
        if (result[0])
            snprintf(strchr(failures, '\0'), 60, " %s, line %d;", signature->name, result[0]);
    }
    size_t tests_written = 0;
    for (const char *at = self_checking[index]; (at = strstr(at, "\nTEST(")) != NULL; at++)
        tests_written++;
    ck_assert_uint_gt(tests_run, 0);
    ck_assert_uint_eq(tests_run, tests_written);
    ck_assert_msg(!*failures, "failed:%s", failures);
}

START_TEST(self_checking_kernels_pass) {
    run_self_checking(_i, false);
}
END_TEST

/* scripts/checked.sh runs them all that way. */
START_TEST(right_uses_of_pointers_pass_with_checks) {
    int index = 0;
    while (self_checking[index] != kernel_pointers_cl)
        index++;
    run_self_checking(index, true);
}
END_TEST

START_TEST(every_test_kernel_compiles) {
    const char *const others[] = {kernel_opencl_only_cl, kernel_collectives_cl, kernel_images_cl};
    CLCUDA_AUTO(program)
    program = _i < 3 ? built(program_in_either_language(others[_i], false), NULL)
                     : self_checking_program(_i - 3, false);
    ck_assert_uint_gt(clcuda_program_kernel_count(program), 0);
}
END_TEST

START_TEST(typedefs_are_resolved_and_structs_laid_out_as_on_the_host) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(clcuda_program_create(context, kernel_opencl_only_cl), "typed");
    ck_assert_str_eq(clcuda_kernel_signature(kernel)->text,
                     "typed(__global float *out, float scale, record r)");
    const struct {
        char tag;
        float values[2];
        _Alignas(16) float wide[4];
    } r = {1, {0, 2}, {0, 0, 0, 4}};
    CLCUDA_AUTO(buffer) out = zeros(4);
    const clcuda_range one = clcuda_range_1d(1, 1);
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, one, out, 2, clcuda_arg_bytes(&r, sizeof r)),
                   INVALID_ARGUMENT, "'scale'", "is int");
    EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, one, out, 2.0F, clcuda_arg_bytes(&r, 8)),
                   INVALID_ARGUMENT, "32 bytes");
    CLCUDA_LAUNCH(kernel, queue, one, out, 2.0F, clcuda_arg_bytes(&r, sizeof r));
    EXPECT_BYTES(out, (float[]){14}, 4);
}
END_TEST

START_TEST(ranges_go_past_65535_groups_in_y_and_z) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(clcuda_program_create(context, kernel_opencl_only_cl), "far_groups");
    CLCUDA_AUTO(buffer) out = zeros(12);
    CLCUDA_LAUNCH(kernel, queue,
                  _i ? clcuda_range_3d(2, 1, 280000, 1, 1, 2) : clcuda_range_2d(2, 280000, 1, 2),
                  out);
    EXPECT_INTS(out, 560000, 279998, 280000);
}
END_TEST

START_TEST(local_variables_may_fill_the_devices_local_memory) {
    char size[32];
    const int count = (int)(info->local_memory < 200000 ? info->local_memory : 200000) / 4 - 256;
    snprintf(size, sizeof size, "-DN=%d", count);
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context,
        "kernel void answer(global int *out) { volatile local int few[4], many[N];"
        "few[3] = 1; for (int i = 0; i < N; i++) many[i] = i; *out = few[3] + many[N - 1]; }");
    ck_assert_int_eq(answer_of(built(program, OPTIONS(size))), count);
}
END_TEST

START_TEST(headers_behind_a_drivers_own_macros_are_found) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "#ifdef __clang__\n#include \"yes.h\"\n#else\n#include \"no.h\"\n#endif\n"
                 "kernel void answer(global int *out) { *out = FROM + __LINE__; }\nkernel void "
                 "none(void) {}");
    clcuda_program_add_header(program, "yes.h", "\n\n#define FROM 10");
    clcuda_program_add_header(program, "no.h", "\n#define FROM 20");
    ck_assert_int_eq(answer_of(built(program, NULL)), takes_cxx() ? 26 : 16);
}
END_TEST

START_TEST(printf_prints_vectors_and_named_formats) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "constant char named[] = \"%d \";\nconstant char *constant pointed = \"%s \";\n"
                 "kernel void answer(global int *out) { printf(named, 7); printf(pointed, \"b\");"
                 "*out = 1 + printf(\"%s %d%% %5.2f %v4hlx %ld %v2hhd\\n\", "
                 "\"a\", -3, 2.5f, (uint4)(1, 10, 255, 0), 1L << 40, (char2)(-1, 2)); }");
    char line[100];
    const int answer = printed_answer_of(built(program, NULL), line, sizeof line);
    ck_assert(answer == 1 || is_intels_runtime());
    ck_assert_str_eq(line, "7 b a -3%  2.50 1,a,ff,0 1099511627776 -1,2\n");
}
END_TEST

START_TEST(unset_scalars_and_vectors_start_at_zero) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context, "kernel void answer(global int *out) { float sum; int4 counts; global int *p;"
                 "for (int i = *out; i < 9; i++) { long again; sum += i + again++; counts += i; }"
                 "*out = sum + counts.w + !p; }");
    ck_assert_int_eq(answer_of(built(program, NULL)), 73);
}
END_TEST

START_TEST(a_kernels_name_may_go_beyond_ascii) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(
        clcuda_program_create(context, "kernel void z\xc3\xa4hlen(global int *out) { *out = 4; }"),
        "z\xc3\xa4hlen");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out);
    EXPECT_INTS(out, 4);
}
END_TEST

/* The fold's own code needs INT_MAX, and the builtin min. */
START_TEST(a_snippets_macros_and_overloads_leave_the_primitive_alone) {
    const clcuda_fold fold = {
        .in = clcuda_element_of(CLCUDA_INT32),
        .op = CLCUDA_MIN,
        .map = "x ? max(x, GROUP) : INT_MAX",
        .source = "#ifndef INT_MAX\n#define INT_MAX 2147483647\n#endif\n"
                  "#define GROUP 2\n#undef max\n#define max(a, b) ((a) > (b) ? (a) : (b))\n"
                  "typedef struct { int x; } box;\n"
                  "__attribute__((overloadable)) box min(box a, box b) { return a; }\n"};
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create_from_host(context, 16, 0, (int[]){7, 0, 3, 9});
    CLCUDA_AUTO(buffer) out = zeros(4);
    EXPECT_OK(clcuda_reduce_with(queue, in, out, 4, &fold, NULL));
    EXPECT_INTS(out, 3);
}
END_TEST

void add_language_tests(Suite *suite) {
    add_header_tests(suite);
    TCase *tests = add_case(suite, "language");
    if (!is_rusticl())
        add_case_table_tests(tests);
    if (!info->max_group_size) {
        tcase_add_loop_test(tests, every_test_kernel_compiles, 0, 3 + self_checking_count());
        return;
    }
    tcase_add_test(tests, typedefs_are_resolved_and_structs_laid_out_as_on_the_host);
    tcase_add_test(tests, headers_behind_a_drivers_own_macros_are_found);
    tcase_add_loop_test(tests, ranges_go_past_65535_groups_in_y_and_z, 0, 2);
    if (takes_cxx()) {
        tcase_add_test(tests, unset_scalars_and_vectors_start_at_zero);
        tcase_add_test(tests, a_kernels_name_may_go_beyond_ascii);
    }
    if (is_rusticl()) {
        skip("the corners of OpenCL C", "rusticl 22 aborts on some, doubles local variables, and "
                                        "lets an overload hide a builtin");
        return;
    }
    if (is_intels_runtime()) {
        skip("normalize of a zero vector", "Intel's CPU runtime gives NaN");
        skip("saturation to uint", "Intel's CPU runtime gets some of its ends wrong");
        skip("the result of printf", "Intel's CPU runtime gives the length");
        skip("arrays of length 0", "Intel's CPU runtime refuses them");
    }
    tcase_add_test(tests, a_snippets_macros_and_overloads_leave_the_primitive_alone);
    tcase_add_test(tests, local_variables_may_fill_the_devices_local_memory);
    tcase_add_test(tests, right_uses_of_pointers_pass_with_checks);
    tcase_add_loop_test(tests, self_checking_kernels_pass, 0, self_checking_count());
    if (is_nvidias_opencl()) {
        skip("printf", "NVIDIA's OpenCL misprints vectors");
        skip("functions and constants with names beyond ASCII", "NVIDIA's OpenCL refuses them");
        return;
    }
    add_printing_test(tests, printf_prints_vectors_and_named_formats);
}
