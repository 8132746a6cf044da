/* A program's variables as buffers. */
#include "support.h"

static const char cxx_source[] = "__device__ int count = 5;\n"
                                 "__constant__ int table[3] = {1, 2, 3};\n"
                                 "namespace ns { __device__ long long total; }\n"
                                 "__constant__ int factor = 1, unused = 9;\n"
                                 "__global__ void answer(int *out) {\n"
                                 "    const int first = table[0] * factor;\n"
                                 "    *out = first + table[1] + table[2] + count++;\n"
                                 "    ns::total += *out;\n"
                                 "}\n";

START_TEST(the_host_reads_and_writes_the_variables_of_cxx) {
    clcuda_program *program = built(clcuda_program_create(context, cxx_source),
                                    OPTIONS(_i == 2 ? "-clcuda-check" : NULL));
    program = _i == 1 ? reopened(program, true) : program;
    CLCUDA_AUTO(buffer) count = clcuda_program_open_symbol(program, "count");
    CLCUDA_AUTO(buffer) table = clcuda_program_open_symbol(program, "table");
    CLCUDA_AUTO(buffer) total = clcuda_program_open_symbol(program, "ns::total");
    CLCUDA_AUTO(buffer) factor = clcuda_program_open_symbol(program, "factor");
    CLCUDA_AUTO(buffer) unused = clcuda_program_open_symbol(program, "unused");
    ck_assert_msg(count && table && total && factor && unused, "%s", clcuda_last_error()->message);
    ck_assert(clcuda_buffer_size(table) == 12 && clcuda_buffer_size(total) == 8);
    ck_assert_ptr_eq(clcuda_buffer_root(table, NULL), table);
    EXPECT_NULL(clcuda_program_open_symbol(program, "total"), INVALID_VALUE, "'total'", "ns::total",
                "table");
    EXPECT_NULL(clcuda_program_open_symbol(program, "answer"), INVALID_VALUE, "'answer'");
    EXPECT_INTS(table, 1, 2, 3);
    ck_assert_int_eq(answer_of(program), 11);
    EXPECT_OK(clcuda_buffer_write(table, queue, 4, 8, (int[]){200, 30}));
    EXPECT_FAILURE(clcuda_buffer_write(table, queue, 4, 12, (int[3]){0}), OUT_OF_BOUNDS, "12");
    EXPECT_OK(clcuda_buffer_copy_async(table, queue, 8, 4, count, 0, NULL));
    EXPECT_OK(clcuda_buffer_copy_async(unused, queue, 0, 4, factor, 0, NULL));
    ck_assert_int_eq(answer_of(program), 269);
    clcuda_program_release(program);
    EXPECT_INTS(count, 31);
    EXPECT_INTS(total, 280, 0);
}
END_TEST

static const char opencl_source[] = "global int only_read = 5, only_written;\n"
                                    "static global int hidden = 1;\n"
                                    "constant int fixed[] = {1, 2};\n"
                                    "kernel void answer(global int *out) {\n"
                                    "    *out = only_read + fixed[hidden++ & 1];\n"
                                    "    only_written = 8;\n"
                                    "}\n";

START_TEST(the_host_reads_and_writes_the_variables_of_opencl_c) {
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(context, opencl_source),
                    OPTIONS("-cl-std=CL2.0", _i ? "-clcuda-check" : NULL));
    CLCUDA_AUTO(buffer) only_read = clcuda_program_open_symbol(program, "only_read");
    CLCUDA_AUTO(buffer) only_written = clcuda_program_open_symbol(program, "only_written");
    ck_assert_msg(only_read && only_written, "%s", clcuda_last_error()->message);
    EXPECT_NULL(clcuda_program_open_symbol(program, "hidden"), INVALID_VALUE, "static");
    EXPECT_NULL(clcuda_program_open_symbol(program, "fixed"), INVALID_VALUE, "only_read");
    EXPECT_INTS(only_read, 5);
    clcuda_buffer_fill_async(only_read, queue, 0, 4, &(int){40}, 4, NULL);
    ck_assert_int_eq(answer_of(program), 42);
    EXPECT_INTS(only_written, 8);
}
END_TEST

START_TEST(a_driver_that_hides_variables_says_so) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("add");
    EXPECT_NULL(clcuda_program_open_symbol(clcuda_kernel_program(kernel), "x"), UNSUPPORTED,
                "'symbols'");
}
END_TEST

void add_symbol_tests(Suite *suite) {
    TCase *tests = add_case(suite, "symbols");
    tcase_add_loop_test(tests, the_host_reads_and_writes_the_variables_of_cxx, 0, 3);
    if (clcuda_device_has_feature(device, CLCUDA_FEATURE_SYMBOLS))
        tcase_add_loop_test(tests, the_host_reads_and_writes_the_variables_of_opencl_c, 0, 2);
    else
        tcase_add_test(tests, a_driver_that_hides_variables_says_so);
}
