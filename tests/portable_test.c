/* One text of CUDA C++ serves NVRTC and hiprtc. A target only builds it. */
#include "support.h"

enum { THREADS = 96 };

/* Fills `out` by running `check`. False on a target. */
static bool run_check(const char *source, const char *option, int out[THREADS]) {
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, source), OPTIONS(option));
    ck_assert_str_eq(clcuda_program_kernel_signature(program, 0)->text, "check(int *out)");
    ck_assert_ptr_null(strstr(clcuda_program_build_log(program), "<clcuda>"));
    if (!queue)
        return false;
    CLCUDA_AUTO(kernel) check = clcuda_kernel_create(program, "check");
    CLCUDA_AUTO(buffer) buffer = zeros(THREADS * sizeof *out);
    CLCUDA_LAUNCH(check, queue, clcuda_range_1d(THREADS, THREADS), buffer);
    EXPECT_OK(clcuda_buffer_read(buffer, queue, 0, THREADS * sizeof *out, out));
    return true;
}

static void expect_no_wrong_line(const char *source) {
    int lines[THREADS];
    const bool ran = run_check(source, NULL, lines);
    for (int i = 0; ran && i < THREADS; i++)
        ck_assert_msg(lines[i] == -1, "thread %d is wrong at line %d", i, lines[i]);
}

START_TEST(warps_have_32_lanes_for_cudas_functions) {
    expect_no_wrong_line(kernel_portable_warps_cu);
}
END_TEST

START_TEST(the_usual_headers_of_both_vendors_are_there) {
    expect_no_wrong_line(kernel_portable_headers_cu);
}
END_TEST

START_TEST(macros_and_integer_types_need_no_header) {
    expect_no_wrong_line(kernel_portable_implied_cu);
}
END_TEST

START_TEST(each_vendor_has_the_others_intrinsics) {
    expect_no_wrong_line(kernel_portable_intrinsics_cu);
}
END_TEST

START_TEST(a_sources_own_names_come_first) {
    expect_no_wrong_line(kernel_portable_own_names_cu);
}
END_TEST

/* Each expression counts the lanes of the first warp. */
static const struct {
    const char *lanes, *option;
    bool is_whole_wavefront;
} widths[] = {
    {"warpSize", NULL, true},
    {"(__syncwarp(), __popcll(__ballot(1)))", NULL, true},
    {"__popcll(__ballot_sync(~0ULL, 1)) + __shfl_sync(~0ULL, threadIdx.x, 63) - 63", NULL, true},
    {"(__syncwarp(), warpSize + __popcll(__activemask())) / 2", NULL, false},
    {"(warpSize + __popcll(__ballot(1) | __ballot_sync(~0ULL, 1))) / 2", "-DCLCUDA_WARP_32", false},
};

START_TEST(the_masks_say_how_many_of_64_lanes_make_a_warp) {
    char source[200];
    int lanes[THREADS];
    snprintf(source, sizeof source, "__global__ void check(int *out) { out[threadIdx.x] = %s; }",
             widths[_i].lanes);
    if (run_check(source, widths[_i].option, lanes))
        ck_assert_int_eq(lanes[40], widths[_i].is_whole_wavefront ? 64 : 32);
}
END_TEST

START_TEST(masks_of_both_sizes_are_refused_on_64_lanes) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context, "__global__ void k(int *out) {\n"
                                             "*out = __any_sync(~0U, 1) + __any_sync(~0ULL, 1); }");
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "-DCLCUDA_WARP_32");
}
END_TEST

START_TEST(linked_units_have_warps_of_one_size) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(context, "__device__ int first(int);\n"
                                             "__global__ void answer(int *out) {\n"
                                             "*out = first(warpSize); }");
    clcuda_program_add_unit(program, "first.cu",
                            "__device__ int first(int x) { return __shfl_sync(1U, x, 0); }");
    ck_assert_int_eq(answer_of(built(program, NULL)), 32);
}
END_TEST

/* The first needs no search, and must not take the function at the top for the kernel. */
static const char *const in_namespaces[] = {
    "__device__ void k(char) {}\n"
    "namespace a { namespace b { extern \"C\" __global__ void k(int *, float) {} } }\n"
    "namespace c { extern \"C\" { __global__ void l(double) {} } }",

    "#define KERNEL(name, ...) extern \"C\" __global__ void name(__VA_ARGS__) {}\n"
    "namespace a { namespace b { KERNEL(k, int *, float) } __device__ void l(char) {} }\n"
    "#if 0\nnamespace absent {}\n#endif\n"
    "KERNEL(l, double)",
};

START_TEST(an_extern_c_kernel_in_a_namespace_has_its_signature) {
    CLCUDA_AUTO(program) program = built(clcuda_program_create(context, in_namespaces[_i]), NULL);
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 2);
    ck_assert_str_eq(clcuda_program_kernel_signature(program, 0)->text, "k(int *, float)");
    ck_assert_str_eq(clcuda_program_kernel_signature(program, 1)->text, "l(double)");
}
END_TEST

void add_portable_tests(Suite *suite) {
    if (is_rusticl()) {
        skip("portable", "rusticl 22 has groups of at most 32");
        return;
    }
    TCase *tests = add_case(suite, "portable");
    tcase_add_test(tests, warps_have_32_lanes_for_cudas_functions);
    tcase_add_test(tests, the_usual_headers_of_both_vendors_are_there);
    tcase_add_test(tests, macros_and_integer_types_need_no_header);
    tcase_add_test(tests, a_sources_own_names_come_first);
    if (strncmp(info->architecture, "gfx9", strlen("gfx9")) == 0) {
        if (info->max_group_size)
            tcase_add_loop_test(tests, the_masks_say_how_many_of_64_lanes_make_a_warp, 0,
                                COUNT(widths));
        if (info->max_group_size && links_cxx(device))
            tcase_add_test(tests, linked_units_have_warps_of_one_size);
        tcase_add_test(tests, masks_of_both_sizes_are_refused_on_64_lanes);
    }
    if (is_host_executor()) {
        skip("some intrinsics, and extern \"C\" in a namespace", "the host executor lacks them");
        return;
    }
    tcase_add_test(tests, each_vendor_has_the_others_intrinsics);
    tcase_add_loop_test(tests, an_extern_c_kernel_in_a_namespace_has_its_signature, 0,
                        COUNT(in_namespaces));
}
