/* Views that start at any element, as kernels' arguments. */
#include "support.h"

#define ONE clcuda_range_1d(1, 1)

static const char source[] =
    "typedef struct { int x, y, z; } point;\n"
    "typedef struct unknown unknown;\n"
    "kernel void add(global int *restrict to, int factor, global const int *from) {\n"
    "    to[get_global_id(0)] += factor * from[get_global_id(0)];\n"
    "}\n"
    "kernel void mixed(global point *const p, local int *spare, constant short *c,\n"
    "                  global const int *none) {\n"
    "    spare[0] = *c++;\n"
    "    p->y = spare[0] + *c + !none;\n"
    "}\n"
    "kernel void twice(global int *to, global const int *from) { add(to, 2, from); }\n"
    "kernel void types(global float4 *a, global void *b, global unknown *c, global long (*d)[3]) "
    "{}";

static clcuda_buffer *counting(void) {
    return clcuda_buffer_create_from_host(context, 8 * sizeof(int), 0,
                                          (int[]){0, 1, 2, 3, 4, 5, 6, 7});
}

static clcuda_buffer *ints_of(clcuda_buffer *buffer, size_t first, size_t count) {
    return clcuda_buffer_create_view(buffer, first * sizeof(int), count * sizeof(int));
}

/* As it is, with checks, and from a binary. */
static clcuda_program *program_of_kind(int kind) {
    clcuda_program *program =
        built(clcuda_program_create(context, source), OPTIONS(kind == 1 ? "-clcuda-check" : NULL));
    return kind == 2 ? reopened(program, false) : program;
}

START_TEST(a_kernel_takes_views_at_any_element) {
    CLCUDA_AUTO(program) program = program_of_kind(_i);
    CLCUDA_AUTO(kernel) add = clcuda_kernel_create(program, "add");
    CLCUDA_AUTO(kernel) twice = clcuda_kernel_create(program, "twice");
    CLCUDA_AUTO(kernel) mixed = clcuda_kernel_create(program, "mixed");
    CLCUDA_AUTO(buffer) all = counting();
    CLCUDA_AUTO(buffer) low = ints_of(all, 1, 3);
    CLCUDA_AUTO(buffer) high = ints_of(all, 5, 3);
    CLCUDA_AUTO(buffer)
    shorts = clcuda_buffer_create_from_host(context, 6, 0, (short[]){1, 20, 300});
    CLCUDA_AUTO(buffer) last_two = clcuda_buffer_create_view(shorts, 2, 4);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(2, 1), low, 10, high);
    EXPECT_INTS(all, 0, 51, 62, 3, 4, 5, 6, 7);
    CLCUDA_LAUNCH(twice, queue, ONE, all, high);
    CLCUDA_LAUNCH(mixed, queue, ONE, high, clcuda_arg_local(4), last_two, clcuda_arg_null());
    EXPECT_INTS(all, 10, 51, 62, 3, 4, 5, 321, 7);
    if (_i != 1)
        return;
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(4, 1), low, 0, all);
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "'to'");
}
END_TEST

START_TEST(a_recorded_launch_may_change_to_such_a_view_and_back) {
    CLCUDA_AUTO(kernel) add = kernel_of(clcuda_program_create(context, source), "add");
    CLCUDA_AUTO(buffer) out = zeros(8);
    CLCUDA_AUTO(buffer) all = counting();
    CLCUDA_AUTO(buffer) part = ints_of(all, 3, 2);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(2, 1), out, 1, all);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_set_arg(graph, 0, 2, CLCUDA_ARG(part));
    clcuda_graph_launch(graph, queue, NULL);
    clcuda_graph_set_arg(graph, 0, 2, CLCUDA_ARG(all));
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(out, 3, 5);
}
END_TEST

static void expect_alignments(clcuda_kernel *types) {
    const clcuda_parameter *parameters = clcuda_kernel_signature(types)->parameters;
    static const uint32_t wanted[] = {16, 1, 0, 8};
    for (size_t i = 0; i < COUNT(wanted); i++)
        ck_assert_msg(parameters[i].alignment == wanted[i] && !parameters[i].bytes,
                      "'%s' has an alignment of %u", parameters[i].name, parameters[i].alignment);
    CLCUDA_AUTO(buffer) all = counting();
    CLCUDA_AUTO(buffer) askew = ints_of(all, 2, 4);
    EXPECT_FAILURE(CLCUDA_LAUNCH(types, queue, ONE, askew, all, all, all), INVALID_ARGUMENT, "'a'",
                   "offset 8", "alignment of 16");
    EXPECT_FAILURE(CLCUDA_LAUNCH(types, queue, ONE, all, all, askew, all), INVALID_ARGUMENT, "'c'",
                   "not known");
}

START_TEST(a_view_must_suit_the_type) {
    CLCUDA_AUTO(kernel) types = kernel_of(reopened(program_of_kind(0), true), "types");
    expect_alignments(types);
}
END_TEST

START_TEST(so_it_is_in_cxx) {
    CLCUDA_AUTO(program)
    program = built(clcuda_program_create(
                        context, "struct unknown;\n"
                                 "__global__ void types(const float4 *a, const void *b, unknown *c,"
                                 "                      float **d) {}\n"
                                 "__global__ void set(int *p) { *p = 9; }"),
                    NULL);
    CLCUDA_AUTO(kernel) types = clcuda_kernel_create(program, "types");
    CLCUDA_AUTO(kernel) set = clcuda_kernel_create(program, "set");
    CLCUDA_AUTO(buffer) all = counting();
    CLCUDA_AUTO(buffer) part = ints_of(all, 1, 1);
    expect_alignments(types);
    CLCUDA_LAUNCH(set, queue, ONE, part);
    EXPECT_INTS(all, 0, 9, 2);
}
END_TEST

/* On OpenCL the two launches run two builds, which have hidden parameters already. */
START_TEST(cuda_c_takes_such_views_and_keeps_its_variables) {
    CLCUDA_AUTO(kernel)
    count = kernel_of(clcuda_program_create(context, "__device__ int calls = 40;\n"
                                                     "extern __shared__ int spare[];\n"
                                                     "__global__ void count(int *p) {\n"
                                                     "    spare[0] = ++calls;\n"
                                                     "    *p = spare[0];\n"
                                                     "}"),
                      "count");
    CLCUDA_AUTO(buffer) all = counting();
    CLCUDA_AUTO(buffer) part = ints_of(all, 2, 1);
    clcuda_range range = ONE;
    range.shared_bytes = sizeof(int);
    CLCUDA_LAUNCH(count, queue, range, all);
    CLCUDA_LAUNCH(count, queue, range, part);
    EXPECT_INTS(all, 41, 1, 42, 3);
}
END_TEST

START_TEST(what_cannot_be_built_again_says_so) {
    CLCUDA_AUTO(kernel) add = kernel_of(reopened(program_of_kind(0), true), "add");
    CLCUDA_AUTO(buffer) all = counting();
    CLCUDA_AUTO(buffer) part = ints_of(all, 1, 1);
    EXPECT_FAILURE(CLCUDA_LAUNCH(add, queue, ONE, all, 1, part), UNSUPPORTED, "'from'",
                   "no source");
    if (!has_opencl_3("defined __opencl_c_program_scope_global_variables"))
        return;
    CLCUDA_AUTO(kernel)
    count = kernel_of(
        built(clcuda_program_create(
                  context, "int calls; kernel void count(global int *p) { *p = ++calls; }"),
              OPTIONS("-cl-std=CL3.0")),
        "count");
    EXPECT_FAILURE(CLCUDA_LAUNCH(count, queue, ONE, part), UNSUPPORTED, "'calls'");
}
END_TEST

void add_offset_tests(Suite *suite) {
    TCase *tests = add_case(suite, "offsets");
    tcase_add_loop_test(tests, a_kernel_takes_views_at_any_element, 0, 3);
    tcase_add_test(tests, a_recorded_launch_may_change_to_such_a_view_and_back);
    tcase_add_test(tests, a_view_must_suit_the_type);
    tcase_add_test(tests, cuda_c_takes_such_views_and_keeps_its_variables);
    tcase_add_test(tests, takes_cxx() ? so_it_is_in_cxx : what_cannot_be_built_again_says_so);
}
