/* OpenCL C 2.0's generic pointers, variables of the program's, and linear ids. */
#include "support.h"

static clcuda_program *spaces_program(void) {
    return built(clcuda_program_create(context, kernel_spaces_cl), OPTIONS("-cl-std=CL3.0"));
}

START_TEST(generic_pointers_pass_through_functions_and_structs) {
    CLCUDA_AUTO(program) program = spaces_program();
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "pass_around");
    CLCUDA_AUTO(buffer) out = zeros(4 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 0);
    EXPECT_INTS(out, 126, 23, 123, 1);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 2);
    EXPECT_INTS(out, 103, 123, 223, 1);
}
END_TEST

START_TEST(a_generic_pointer_tells_its_space) {
    CLCUDA_AUTO(program) program = spaces_program();
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "ask");
    CLCUDA_AUTO(buffer) out = zeros(10 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, clcuda_arg_local(16), 0);
    EXPECT_INTS(out, 200, 200, 20, 20, 20, 2, 2, 222, 1, 1);
}
END_TEST

static void report(clcuda_program *program, clcuda_buffer *out) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "report");
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out);
}

START_TEST(variables_last_as_long_as_their_program_and_are_its_own) {
    CLCUDA_AUTO(program) program = spaces_program();
    CLCUDA_AUTO(buffer) out = zeros(5 * sizeof(int));
    report(program, out);
    EXPECT_INTS(out, 40, 0, 2, 5, 100);
    CLCUDA_AUTO(kernel) change = clcuda_kernel_create(program, "change");
    CLCUDA_LAUNCH(change, queue, clcuda_range_1d(64, 16), 3);
    CLCUDA_LAUNCH(change, queue, clcuda_range_1d(7, 7), 4);
    report(program, out);
    EXPECT_INTS(out, 47, -7, 9, 76, 103);

    CLCUDA_AUTO(program) twin = spaces_program();
    report(twin, out);
    EXPECT_INTS(out, 40, 0, 2, 5, 100);
    report(program, out);
    EXPECT_INTS(out, 47, -7, 9, 76, 104);
}
END_TEST

START_TEST(a_compound_literal_outside_a_function_is_a_variable) {
    CLCUDA_AUTO(program)
    program =
        clcuda_program_create(context, "int *counts = (int[]){1, 2};\n"
                                       "constant struct one { int x; } first = (struct one){10};\n"
                                       "kernel void report(global int *out) {\n"
                                       "    *out = counts[1] += first.x;\n"
                                       "}");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    report(built(program, OPTIONS("-cl-std=CL3.0")), out);
    report(program, out);
    EXPECT_INTS(out, 22);
}
END_TEST

START_TEST(linear_ids_count_from_the_offset) {
    enum { WIDTH = 6, HEIGHT = 6, DEPTH = 4, ITEMS = WIDTH * HEIGHT * DEPTH };
    CLCUDA_AUTO(program) program = spaces_program();
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "number");
    int wanted[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        wanted[i] = i * 100 + (i / (WIDTH * HEIGHT) % 2 * 2 + i / WIDTH % 2) * 3 + i % 3;
    CLCUDA_AUTO(buffer) out = zeros(sizeof wanted);
    clcuda_range range = clcuda_range_3d(WIDTH, HEIGHT, DEPTH, 3, 2, 2);
    for (size_t d = 0; d < 3; d++)
        range.offset[d] = 5 + d;
    CLCUDA_LAUNCH(kernel, queue, range, out);
    EXPECT_BYTES(out, wanted, sizeof wanted);
}
END_TEST

void add_space_tests(Suite *suite) {
    if (!has_opencl_3("defined __opencl_c_generic_address_space && "
                      "defined __opencl_c_program_scope_global_variables"))
        return;
    TCase *tests = add_case(suite, "space");
    tcase_add_test(tests, generic_pointers_pass_through_functions_and_structs);
    if (info->type == CLCUDA_DEVICE_CPU)
        skip("to_global and its kin", "the drivers for CPUs have one space for everything");
    else
        tcase_add_test(tests, a_generic_pointer_tells_its_space);
    tcase_add_test(tests, variables_last_as_long_as_their_program_and_are_its_own);
    if (takes_cxx())
        tcase_add_test(tests, a_compound_literal_outside_a_function_is_a_variable);
    tcase_add_test(tests, linear_ids_count_from_the_offset);
}
