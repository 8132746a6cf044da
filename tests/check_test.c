/* Checked kernels: what they report, and what they leave alone. */
#include "support.h"

enum { ITEMS = 16, BYTES = ITEMS * sizeof(int) };

/* `option` may be NULL. */
static clcuda_program *built_with_checks(clcuda_program *program, const char *option) {
    const char *log =
        clcuda_program_build_log(built(program, OPTIONS("-clcuda-check", "-w", option)));
    ck_assert_msg(!strstr(log, "without checks"), "%s", log);
    return program;
}

static clcuda_program *checked(const char *source) {
    return built_with_checks(clcuda_program_create(context, source), NULL);
}

/* A view with other memory on both sides, which must stay as it is. */
typedef struct {
    clcuda_buffer *whole, *view;
    size_t margin;
} fenced;

static fenced fenced_buffer(void) {
    fenced made = {.margin = info->buffer_alignment};
    made.whole = zeros(2 * made.margin + BYTES);
    made.view = clcuda_buffer_create_view(made.whole, made.margin, BYTES);
    return made;
}

static void release_unharmed(fenced buffer, const char *kernel) {
    const size_t bytes = 2 * buffer.margin + BYTES;
    char *contents = malloc(bytes);
    EXPECT_OK(clcuda_buffer_read(buffer.whole, queue, 0, bytes, contents));
    for (size_t i = 0; i < bytes; i++)
        ck_assert_msg(!contents[i] || i - buffer.margin < BYTES, "%s wrote byte %zu", kernel, i);
    free(contents);
    clcuda_buffer_release(buffer.view);
    clcuda_buffer_release(buffer.whole);
}

static void expect_report(const char *kernel, const char *words, int line) {
    char place[40];
    snprintf(place, sizeof place, "source:%d: ", line);
    ck_assert_msg(clcuda_queue_finish(queue) == CLCUDA_ERROR_KERNEL_FAULT, "%s has no fault",
                  kernel);
    EXPECT_ERROR(KERNEL_FAULT, place, kernel, words);
}

static int line_of(const char *text, const char *at) {
    int line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

/* Those of CUDA C have dynamic shared memory in place of a constant and a local argument. */
static void launch_bug(clcuda_kernel *kernel, bool is_cuda, fenced out, fenced in) {
    CLCUDA_AUTO(buffer) table = zeros(BYTES);
    clcuda_range range = clcuda_range_1d(ITEMS, ITEMS);
    range.shared_bytes = is_cuda ? BYTES : 0;
    if (is_cuda)
        CLCUDA_LAUNCH(kernel, queue, range, out.view, in.view, (int)ITEMS);
    else
        CLCUDA_LAUNCH(kernel, queue, range, out.view, in.view, table, clcuda_arg_local(BYTES),
                      (int)ITEMS);
}

START_TEST(each_seeded_bug_is_reported_at_its_line_and_the_next_launch_works) {
    const char *source = _i ? kernel_bugs_cu : kernel_bugs_cl;
    CLCUDA_AUTO(program) program = checked(source);
    CLCUDA_AUTO(program) second = checked("kernel void answer(global int *out) { *out = 42; }");
    size_t count = 0;
    /* The marks are in the order of their kernels. */
    const char *mark = strstr(source, "\nBUG(") - 1;
    for (const char *at = mark; (at = strstr(at + 1, "\nBUG(")) != NULL; count++) {
        char name[60];
        char words[200];
        mark = strstr(mark + 1, "//! ");
        ck_assert(sscanf(at, " BUG(%59[^)]", name) == 1 &&
                  sscanf(mark, "//! %199[^\n]", words) == 1);
        CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, name);
        const fenced out = fenced_buffer();
        const fenced in = fenced_buffer();
        launch_bug(kernel, _i, out, in);
        expect_report(name, words, line_of(source, mark));
        EXPECT_BYTES(in.view, (int[ITEMS]){0}, BYTES);
        release_unharmed(out, name);
        release_unharmed(in, name);
        ck_assert_int_eq(answer_of(second), 42);
    }
    ck_assert_uint_eq(count + !_i, clcuda_program_kernel_count(program));
}
END_TEST

START_TEST(a_bad_read_gives_zero_and_a_bad_write_is_dropped) {
    CLCUDA_AUTO(kernel)
    kernel =
        kernel_of(checked("typedef struct { int a, b; } pair;\n"
                          "kernel void k(global int *out, int far) {\n"
                          "    int list[2] = {5, 6};\n"
                          "    out[far] = list[far] = 9;\n"
                          "    ((global pair *)out)[far] = (pair){9, 9};\n"
                          "    out[0] = out[far] + 1, out[1] = list[far] + list[0] + list[1];\n"
                          "    out[2] = ((global pair *)out)[far].b + vload2(far, out).y + 2;\n"
                          "    out[3] = atomic_add(out + far, 9) + out[far]++ + 3;\n"
                          "}"),
                  "k");
    CLCUDA_AUTO(buffer) out = zeros(4 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 4);
    expect_report(
        "k", "element 4 of 'list', which has 2 (offset 16 of 8 bytes); the launch had 8 more", 4);
    EXPECT_INTS(out, 1, 11, 2, 3);
}
END_TEST

START_TEST(many_faults_end_no_loop_that_counts_or_has_a_barrier) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(checked("static void meet(void) { barrier(CLK_LOCAL_MEM_FENCE); }\n"
                               "kernel void k(global int *out, int n) {\n"
                               "    const int id = get_local_id(0);\n"
                               "    for (int i = 0; i < n; i++) out[id] += 1 + (id ? out[2] : 0);\n"
                               "    while (out[id] % 5 != 3) out[id]++, meet();\n"
                               "}"),
                       "k");
    CLCUDA_AUTO(buffer) out = zeros(2 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(2, 2), out, 20000);
    expect_report("k", "the launch had 19999 more", 4);
    EXPECT_INTS(out, 20003, 20003);
}
END_TEST

START_TEST(a_pixel_outside_its_image_is_reported) {
    CLCUDA_AUTO(program)
    program =
        checked("kernel void paint(write_only image2d_t canvas) {\n"
                "    write_imagef(canvas, (int2)(1, get_global_id(0)), (float4)(1));\n"
                "}\n"
                "constant sampler_t clamped = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
                "kernel void look(read_only image2d_t canvas, global int *out, int x) {\n"
                "    out[0] = read_imagef(canvas, clamped, (int2)(1, 99)).x;\n"
                "    out[1] = read_imagef(canvas, (int2)(x, 0)).x;\n"
                "}");
    CLCUDA_AUTO(kernel) paint = clcuda_kernel_create(program, "paint");
    CLCUDA_AUTO(kernel) look = clcuda_kernel_create(program, "look");
    CLCUDA_AUTO(image)
    canvas = clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_FLOAT, 2, 3, 0);
    CLCUDA_AUTO(buffer) out = zeros(2 * sizeof(int));
    CLCUDA_LAUNCH(paint, queue, clcuda_range_1d(4, 4), canvas);
    expect_report("paint", "(3, 0, 0) writes at y = 3 of the image 'canvas', whose height is 3", 2);
    CLCUDA_LAUNCH(look, queue, clcuda_range_1d(1, 1), canvas, out, -1);
    expect_report("look", "reads at x = -1 of the image 'canvas', whose width is 2", 7);
    EXPECT_INTS(out, 1, 0);
}
END_TEST

START_TEST(a_generic_pointer_keeps_its_object) {
    CLCUDA_AUTO(program)
    program = built_with_checks(
        clcuda_program_create(context,
                              "static void bump(int *at) { ++*at; }\n"
                              "kernel void k(global int *out, int one) {\n"
                              "    int own[2] = {0}, *either = one ? out : own;\n"
                              "    bump(own + one), bump(to_global(either)), out[1] = own[1];\n"
                              "    bump(either + 2);\n"
                              "}"),
        "-cl-std=CL3.0");
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "k");
    CLCUDA_AUTO(buffer) out = zeros(2 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 1);
    expect_report("k", "writes 4 bytes at offset 8 of the argument 'out'", 1);
    EXPECT_INTS(out, 1, 1);
}
END_TEST

START_TEST(a_bad_atomic_lets_a_loop_around_it_end) {
    static const char source[] =
        "kernel void k(global int *out, int far) {\n"
        "    int expected = 5;\n"
        "    out[far] = 9;\n"
        "    out[0] = atomic_flag_test_and_set((global atomic_flag *)out + far);\n"
        "    out[1] = atomic_compare_exchange_strong((global atomic_int *)out + far, &expected, "
        "1);\n"
        "}";
    CLCUDA_AUTO(kernel)
    kernel =
        kernel_of(built_with_checks(clcuda_program_create(context, source), "-cl-std=CL3.0"), "k");
    CLCUDA_AUTO(buffer) out = zeros(2 * sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 2);
    expect_report("k", "the launch had 2 more", 3);
    EXPECT_INTS(out, 0, 1);
}
END_TEST

/* The two "other" differ, and so must the two "holder" that lead to them. */
START_TEST(a_pointer_in_a_struct_keeps_its_object_between_units) {
#define SHARED_HEADER                                                                              \
    "typedef struct link { struct link *next; global int *cells; } link;"                          \
    "struct holder { struct other *other; }; link shifted(link from); int last(link *list);"
    clcuda_program *units = clcuda_program_create(
        context, SHARED_HEADER "struct other { char narrow; };\n"
                               "kernel void k(global int *out) {\n"
                               "    struct other three = {3};\n"
                               "    link end = shifted((link){0, out}), list = {&end, 0};\n"
                               "    out[0] = last(&list) + (struct holder){&three}.other->narrow;\n"
                               "}");
    clcuda_program_add_unit(units, "second/source",
                            SHARED_HEADER "struct other { long wide; };\n"
                                          "link shifted(link from) {\n"
                                          "    struct other one = {1};\n"
                                          "    from.cells += (struct holder){&one}.other->wide;\n"
                                          "    return from;\n"
                                          "}\n"
                                          "int last(link *list) { return *list->next->cells; }");
    CLCUDA_AUTO(kernel) kernel = kernel_of(built_with_checks(units, NULL), "k");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out);
    expect_report("k", "reads 4 bytes at offset 4 of the argument 'out'", 7);
    EXPECT_INTS(out, 3);
}
END_TEST

START_TEST(neither_an_old_version_nor_a_kernels_name_costs_the_checks) {
    char source[1000] = "constant sampler_t plain = CLK_ADDRESS_NONE;\n"
                        "kernel void k(global int *out) { *out = 1; }\n";
    for (int number = 1; number < 6; number++)
        snprintf(strchr(source, '\0'), 100,
                 "kernel void sampler%d() {} kernel void layout%d() {}\n", number - 1, number);
    CLCUDA_AUTO(program)
    program = built_with_checks(clcuda_program_create(context, source), "-cl-std=CL1.1");
    ck_assert_uint_eq(clcuda_program_kernel_count(program), 11);
}
END_TEST

enum { RESULTS = 1024, GROUP = 64 };

/* Of "k(global float *out, global const float *in, float a)", with checks and without. */
static void expect_same_bits(const char *source, const char *option) {
    float numbers[RESULTS];
    uint32_t results[2][RESULTS];
    uint64_t state = 1;
    for (size_t i = 0; i < RESULTS; i++)
        numbers[i] = (float)(split_mix(&state) % 1000003) / 1000003 - 0.5F;
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create_from_host(context, sizeof numbers, 0, numbers);
    for (int way = 0; way < 2; way++) {
        clcuda_program *program = clcuda_program_create(context, source);
        CLCUDA_AUTO(kernel)
        kernel = kernel_of(
            way ? built_with_checks(program, option) : built(program, OPTIONS(option)), "k");
        CLCUDA_AUTO(buffer)
        out = clcuda_buffer_create_from_host(context, sizeof numbers, 0, numbers);
        CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(GROUP, GROUP), out, in, 0.7F);
        EXPECT_OK(clcuda_buffer_read(out, queue, 0, sizeof *results, results[way]));
    }
    for (size_t i = 0; i < RESULTS; i++)
        ck_assert_msg(results[0][i] == results[1][i], "row %zu has %x, and with checks %x",
                      i / GROUP, results[0][i], results[1][i]);
}

/* Compilers fuse products with sums as they see fit, so this is where checks could show. */
START_TEST(a_right_kernel_gives_the_same_bits) {
    expect_same_bits("#define ROW(y) out[64 * y + i]\n"
                     "typedef struct { float mass, speed; } body;\n"
                     "kernel void k(global float *out, global const float *in, float a) {\n"
                     "    const size_t i = get_global_id(0);\n"
                     "    local float tile[64];\n"
                     "    tile[i] = in[i];\n"
                     "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                     "    const float left = a * in[i], right = 0.3f * in[i + 1];\n"
                     "    float sum = 0;\n"
                     "    for (int j = 0; j < 8; j++) sum += in[i + j] * tile[j];\n"
                     "    ROW(0) = a * in[i + 2] + in[i + 3] * tile[63 - i] + in[i + 4];\n"
                     "    ROW(1) = left + right, ROW(2) = sum;\n"
                     "    ROW(3) += in[i + 5] * in[i + 6];\n"
                     "    ROW(4) -= -(in[i + 10] * a);\n"
                     "    ROW(5) = 0.3f * in[i + 11] + a;\n"
                     "    ROW(6) = tile[i ^ 1] * 1.3f + a;\n"
                     "    ROW(7) = ((global const uchar *)in)[4 * i] * 0.1f + a;\n"
                     "    const float before = a * in[i + 12];\n"
                     "    const body one = ((global const body *)in)[i + 64];\n"
                     "    ROW(8) = before + one.speed, ROW(9) = one.mass * 0.3f + a;\n"
                     "    float late = 0, total = 0;\n"
                     "    int j = 0;\n"
                     "    while (j < 8) total += late, late = tile[j++ + i / 2] * a;\n"
                     "    while (j--) total += late, late = tile[j + i / 3] * a;\n"
                     "    ROW(13) = total;\n"
                     "    const float folded = 0.0f / 0.0f;\n"
                     "    ROW(10) = NAN, ROW(11) = -NAN, ROW(12) = folded;\n"
                     "}",
                     NULL);
}
END_TEST

START_TEST(work_items_choose_between_reads_by_themselves) {
    expect_same_bits(
        "kernel void k(global float *out, global const float *in, float a) {\n"
        "    local float tile[64];\n"
        "    local float *row = tile;\n"
        "    row[get_local_id(0)] = in[get_local_id(0)];\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    const int first = 10 * a;\n"
        "    out[get_global_id(0)] = get_global_id(0) & 1 ? row[first] : row[first + 1];\n"
        "}",
        NULL);
}
END_TEST

START_TEST(doubles_stay_so_where_constants_are_floats) {
    expect_same_bits(
        "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
        "constant double thirds[] = {(double)1 / 3, (double)2 / 3};\n"
        "kernel void k(global float *out, global const float *in, float a) {\n"
        "    ((global double *)out)[get_global_id(0)] = thirds[get_global_id(0) % 2];\n"
        "}",
        "-cl-single-precision-constant");
}
END_TEST

START_TEST(a_required_sub_group_size_is_kept) {
    expect_same_bits("__attribute__((intel_reqd_sub_group_size(4)))\n"
                     "kernel void k(global float *out, global const float *in, float a) {\n"
                     "    out[get_global_id(0)] = get_max_sub_group_size();\n"
                     "}",
                     "-cl-std=CL3.0");
}
END_TEST

START_TEST(an_assertion_is_not_evaluated_without_checks) {
    CLCUDA_AUTO(program)
    program =
        built(clcuda_program_create(
                  context,
                  "kernel void answer(global int *out) { clcuda_assert(++*out > 5); *out += 42; }"),
              NULL);
    ck_assert_int_eq(answer_of(program), 42);
}
END_TEST

void add_check_tests(Suite *suite) {
    TCase *tests = add_case(suite, "checked kernels");
    if (is_rusticl()) {
        skip("checked kernels", "the compiler of rusticl 22 crashes on these");
        return;
    }
    tcase_add_loop_test(tests, each_seeded_bug_is_reported_at_its_line_and_the_next_launch_works, 0,
                        2);
    tcase_add_test(tests, a_bad_read_gives_zero_and_a_bad_write_is_dropped);
    tcase_add_test(tests, many_faults_end_no_loop_that_counts_or_has_a_barrier);
    tcase_add_test(tests, a_right_kernel_gives_the_same_bits);
    tcase_add_test(tests, a_pointer_in_a_struct_keeps_its_object_between_units);
    tcase_add_test(tests, neither_an_old_version_nor_a_kernels_name_costs_the_checks);
    tcase_add_test(tests, work_items_choose_between_reads_by_themselves);
    if (strstr(info->extensions, "cl_khr_fp64"))
        tcase_add_test(tests, doubles_stay_so_where_constants_are_floats);
    if (info->type == CLCUDA_DEVICE_CPU &&
        strstr(info->extensions, "cl_intel_required_subgroup_size"))
        tcase_add_test(tests, a_required_sub_group_size_is_kept);
    if (has_opencl_3(
            "defined __opencl_c_atomic_order_seq_cst && defined __opencl_c_atomic_scope_device"))
        tcase_add_test(tests, a_bad_atomic_lets_a_loop_around_it_end);
    if (!getenv("CLCUDA_CHECK"))
        tcase_add_test(tests, an_assertion_is_not_evaluated_without_checks);
    if (info->max_image_2d[0])
        tcase_add_test(tests, a_pixel_outside_its_image_is_reported);
    if (has_opencl_3("defined __opencl_c_generic_address_space"))
        tcase_add_test(tests, a_generic_pointer_keeps_its_object);
}
