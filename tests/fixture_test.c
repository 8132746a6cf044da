/* Program binaries that releases have written must go on working. */
#include "support.h"

static size_t size_of(const char *fixture) {
    uint64_t bytes = 0;
    memcpy(&bytes, fixture + 16, sizeof bytes);
    return bytes;
}

static clcuda_program *open_fixture(const char *fixture) {
    return clcuda_program_create_from_binary(context, fixture, size_of(fixture));
}

static bool has_their_target(void) {
    return info->backend == CLCUDA_BACKEND_CUDA && strcmp(info->architecture, "sm_90") == 0;
}

/* Each work-item writes HEADER + INCLUDED + OPTION, which is 321, its global id, and `add`. The
 * first of each group also adds 1000 times the number of groups, through local memory. */
START_TEST(format_1_opens_whole) {
    const bool is_stripped = _i;
    CLCUDA_AUTO(program)
    program = open_fixture(is_stripped ? kernel_format1_stripped_clcuda : kernel_format1_clcuda);
    if (is_stripped && !has_their_target()) {
        EXPECT_ERROR(INVALID_BINARY, "made for cuda 'sm_90'", "no source");
        return;
    }
    const clcuda_signature *signature = clcuda_program_kernel_signature(program, 0);
    EXPECT_OK(CLCUDA_OK);
    ck_assert(strcmp(signature->name, "saved") == 0 && signature->parameter_count == 3);
    ck_assert(signature->required_local[0] == 2 && signature->parameters[2].bytes == 8);
    ck_assert_int_eq(signature->parameters[1].kind, CLCUDA_PARAMETER_LOCAL);
    ck_assert_str_eq(signature->parameters[2].name, "add");
    if (has_their_target()) { /* the saved code is used, with no rebuild */
        ck_assert_str_eq(clcuda_program_compiled_source(program), "");
        ck_assert(strstr(clcuda_program_native_code(program, NULL), ".target sm_90"));
    }
    if (!queue)
        return;
    CLCUDA_AUTO(kernel) saved = clcuda_kernel_create(program, "saved");
    CLCUDA_AUTO(buffer) out = zeros(4 * sizeof(int));
    clcuda_range range = clcuda_range_1d(4, 2);
    range.offset[0] = 10;
    CLCUDA_LAUNCH(saved, queue, range, out, clcuda_arg_local(8), (int64_t)50000);
    EXPECT_INTS(out, 52331, 50332, 52333, 50334);
}
END_TEST

START_TEST(format_1_keeps_the_instances_of_a_template) {
    CLCUDA_AUTO(program) program = open_fixture(kernel_format1_cxx_clcuda);
    const clcuda_signature *signature = clcuda_program_kernel_signature(program, 0);
    EXPECT_OK(CLCUDA_OK);
    ck_assert_str_eq(signature->name, "twice<short>");
    if (!queue)
        return;
    CLCUDA_AUTO(kernel) twice = clcuda_kernel_create(program, "twice<short>");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    CLCUDA_LAUNCH(twice, queue, clcuda_range_1d(1, 1), out, (short)21);
    EXPECT_INTS(out, 42);
}
END_TEST

/* `linked` writes OPTION, which is 1, and ten times its argument, by a function of the other unit.
 */
START_TEST(format_2_keeps_the_units_of_cxx) {
    if (!has_their_target() && !links_cxx(device)) {
        skip("saved units of C++", "there is no linker for this device");
        return;
    }
    CLCUDA_AUTO(program) program = open_fixture(kernel_format2_cxx_clcuda);
    const clcuda_signature *signature = clcuda_program_kernel_signature(program, 1);
    EXPECT_OK(CLCUDA_OK);
    ck_assert_str_eq(signature->text, "other(int *out)");
    ck_assert_int_eq(!*clcuda_program_compiled_source(program), has_their_target());
    if (!queue)
        return;
    CLCUDA_AUTO(kernel) linked = clcuda_kernel_create(program, "linked<short>");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    CLCUDA_LAUNCH(linked, queue, clcuda_range_1d(1, 1), out, (short)4);
    EXPECT_INTS(out, 41);
}
END_TEST

/* The digits that a work-item writes are the enqueued size, its own group's size, and OPTION. */
START_TEST(format_2_keeps_the_units_of_opencl_c_and_their_ragged_range) {
    CLCUDA_AUTO(program)
    program = open_fixture(_i ? kernel_format2_stripped_clcuda : kernel_format2_opencl_clcuda);
    const clcuda_signature *signature = clcuda_program_kernel_signature(program, 0);
    EXPECT_OK(CLCUDA_OK);
    ck_assert_str_eq(signature->name, "ragged");
    if (!queue)
        return;
    CLCUDA_AUTO(kernel) ragged = clcuda_kernel_create(program, "ragged");
    CLCUDA_AUTO(buffer) out = zeros(3 * sizeof(int));
    const bool is_ragged = info->has_non_uniform_groups;
    CLCUDA_LAUNCH(ragged, queue, clcuda_range_1d(is_ragged ? 3 : 2, 2), out);
    EXPECT_INTS(out, 221, 221, is_ragged ? 211 : 0);
}
END_TEST

void add_fixture_tests(Suite *suite) {
    TCase *tests = add_case(suite, "fixtures");
    tcase_add_loop_test(tests, format_1_opens_whole, 0, 2);
    tcase_add_test(tests, format_1_keeps_the_instances_of_a_template);
    tcase_add_test(tests, format_2_keeps_the_units_of_cxx);
    if (links_opencl_c() && takes_opencl_c_2() && (takes_cxx() || info->version_major >= 3))
        tcase_add_loop_test(tests, format_2_keeps_the_units_of_opencl_c_and_their_ragged_range, 0,
                            1 + has_their_target());
}
