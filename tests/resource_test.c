/* What a kernel takes of the device, and launches whose groups run together. */
#include "support.h"

#include <clcuda/interop.h>

static const char source[] =
    "kernel void light(global int *out) { *out = 1; }\n"
    "kernel void tiled(global int *out) {\n"
    "    local int tile[100];\n"
    "    tile[get_local_id(0) % 100] = *out;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    *out = tile[*out];\n"
    "}\n"
    "kernel __attribute__((reqd_work_group_size(1024, 1, 1))) void heavy(global float *p, int n) "
    "{\n"
    "    float a[N];\n"
    "    _Pragma(\"unroll\") for (int i = 0; i < N; i++) a[i] = p[i * n + get_local_id(0)];\n"
    "    for (int k = 0; k < n; k++)\n"
    "        _Pragma(\"unroll\") for (int i = 0; i < N; i++) a[i] = a[i] * a[(i + 7) % N] + k;\n"
    "    _Pragma(\"unroll\") for (int i = 0; i < N; i++) p[i * n + get_local_id(0)] = a[i];\n"
    "}\n";

enum { HEAVY, LIGHT, TILED };

/* NVIDIA's OpenCL gives no machine code, and on HIP's NVIDIA platform only its driver has that. */
static bool has_machine_code(void) {
    return info->backend != CLCUDA_BACKEND_OPENCL && !is_host_executor() &&
           (info->backend == CLCUDA_BACKEND_CUDA || info->vendor == CLCUDA_VENDOR_AMD);
}

static unsigned number_before(const char *text, const char *words) {
    const char *at = strstr(text, words);
    ck_assert_msg(at, "no '%s' in %s", words, text);
    while (at[-1] != ' ')
        at--;
    return (unsigned)strtoul(at, NULL, 10);
}

START_TEST(registers_and_spills_are_those_of_the_code) {
    const bool asks_ptxas = has_machine_code() && info->vendor == CLCUDA_VENDOR_NVIDIA;
    CLCUDA_AUTO(context) plain = context_with("CLCUDA_CHECK", "0");
    CLCUDA_AUTO(program)
    program =
        built(clcuda_program_create(plain, source),
              OPTIONS(has_machine_code() ? "-DN=270" : "-DN=2", asks_ptxas ? "-Xptxas=-v" : NULL));
    const clcuda_kernel_info *light = clcuda_program_kernel_info(program, LIGHT);
    const clcuda_kernel_info *heavy = clcuda_program_kernel_info(program, HEAVY);
    const clcuda_kernel_info *tiled = clcuda_program_kernel_info(program, TILED);
    ck_assert_uint_eq(light->spills, 0);
    ck_assert_msg(tiled->local_memory - 400 <= (is_rusticl() ? 400 : 16), "%zu bytes",
                  (size_t)tiled->local_memory);
    ck_assert(clcuda_program_kernel_info(program, 3)->max_group_size == 0);
    EXPECT_ERROR(NO_KERNEL, "no kernel 3");
    if (info->backend != CLCUDA_BACKEND_OPENCL && !is_host_executor() &&
        (queue || has_machine_code())) {
        ck_assert(light->registers > 0 && light->registers <= 24 && !light->private_memory);
        ck_assert_uint_eq(light->occupancy_percent, 100);
    }
    if (!has_machine_code())
        return;
    ck_assert_int_eq(light->scalar_registers > 0, info->vendor == CLCUDA_VENDOR_AMD);
    ck_assert_uint_eq(heavy->max_group_size, 1024);
    const bool is_nvrtc_11 = strstr(clcuda_program_native_code(program, NULL), "\n.version 7.");
    ck_assert_int_eq(heavy->spills > 0, !is_nvrtc_11);
    ck_assert(heavy->private_memory > 0 && heavy->registers >= 64);
    /* hiprtc 5.2 gives it only 64 there, and gfx1030 holds all its waves with those. */
    if (strcmp(info->architecture, "gfx1030") == 0)
        ck_assert_uint_eq(heavy->occupancy_percent, heavy->registers == 64 ? 100 : 50);
    else
        ck_assert(heavy->occupancy_percent >= 25 && heavy->occupancy_percent <= 66);
    if (!asks_ptxas)
        return;
    const char *report = strstr(clcuda_program_build_log(program), "properties for heavy_cl");
    ck_assert_ptr_nonnull(report);
    ck_assert_uint_eq(heavy->registers, number_before(report, " registers"));
    ck_assert_uint_eq(heavy->private_memory, number_before(report, " bytes stack frame"));
    const unsigned spilled =
        number_before(report, " bytes spill stores") + number_before(report, " bytes spill loads");
    ck_assert(heavy->spills <= spilled / 4 && (heavy->spills >= spilled / 16 || is_nvrtc_11));
}
END_TEST

START_TEST(a_kernel_tells_what_its_program_does) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("reverse_16");
    const clcuda_kernel_info *own = clcuda_kernel_get_info(kernel);
    ck_assert_uint_eq(own->local_memory, clcuda_kernel_local_memory(kernel));
    ck_assert_uint_eq(own->max_group_size, clcuda_kernel_max_group_size(kernel));
    clcuda_program *program = clcuda_kernel_program(kernel);
    size_t index = 0;
    while (strcmp(clcuda_program_kernel_signature(program, index)->name, "reverse_16") != 0)
        index++;
    ck_assert_mem_eq(clcuda_program_kernel_info(program, index), own, sizeof *own);
}
END_TEST

START_TEST(larger_groups_leave_room_for_fewer) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("add");
    const size_t most = clcuda_kernel_max_group_size(kernel);
    const size_t small = clcuda_kernel_resident_groups(kernel, 32, 0);
    const size_t large = clcuda_kernel_resident_groups(kernel, most, 0);
    ck_assert_uint_ge(large, info->compute_units);
    if (info->backend == CLCUDA_BACKEND_OPENCL) {
        ck_assert_uint_eq(small, info->compute_units);
    } else {
        ck_assert_uint_gt(small, large);
        ck_assert_uint_le(large * most, (size_t)info->compute_units * info->max_items_per_unit);
        ck_assert_uint_eq(clcuda_kernel_resident_groups(kernel, 32, info->local_memory),
                          info->compute_units);
    }
    ck_assert_uint_eq(clcuda_kernel_resident_groups(kernel, 0, 0), 0);
    EXPECT_ERROR(INVALID_RANGE, "'add'", "not 0");
    ck_assert_uint_eq(clcuda_kernel_resident_groups(kernel, info->max_group_size + 1, 0), 0);
    EXPECT_ERROR(INVALID_RANGE, "work-items");
    ck_assert_uint_eq(clcuda_kernel_resident_groups(kernel, 1, info->local_memory + 1), 0);
    EXPECT_ERROR(INVALID_RANGE, "local memory");
}
END_TEST

START_TEST(a_required_size_is_the_only_one_that_is_offered) {
    const char *text = "__attribute__((reqd_work_group_size(8, 2, 1))) kernel void fixed() {}";
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(built(clcuda_program_create(context, text), NULL), "fixed");
    ck_assert_uint_eq(clcuda_kernel_max_group_size(kernel), 16);
    ck_assert_uint_ge(clcuda_kernel_resident_groups(kernel, 16, 0), info->compute_units);
    ck_assert_uint_eq(clcuda_kernel_resident_groups(kernel, 8, 0), 0);
    EXPECT_ERROR(INVALID_RANGE, "'fixed'", "16 work-items, not 8");
}
END_TEST

enum { GROUP = 128, ROUNDS = 3 };

/* The stand-ins claim more than their processors run at once. */
static size_t groups_to_try(clcuda_kernel *kernel) {
    return is_host_executor() ? 1
           : is_simulator()   ? 4
                              : clcuda_kernel_resident_groups(kernel, GROUP, 0);
}

static void expect_exchanged(clcuda_buffer *values, size_t count) {
    int *got = calloc(count, sizeof *got);
    EXPECT_OK(clcuda_buffer_read(values, queue, 0, count * sizeof *got, got));
    for (size_t i = 0; i < count; i++)
        if (got[i] != 8 * (int)(count - 1 - i) + 7)
            ck_abort_msg("value %zu of %zu is %d: the barrier did not hold", i, count, got[i]);
    free(got);
    EXPECT_OK(clcuda_buffer_fill(values, queue, 0, count * sizeof *got, "", 1));
}

START_TEST(a_barrier_across_the_grid_holds_every_group) {
    CLCUDA_AUTO(kernel)
    exchange = kernel_of(
        reopened(built(clcuda_program_create(context, kernel_cooperative_cl), NULL), true),
        "exchange");
    const size_t groups = groups_to_try(exchange);
    CLCUDA_AUTO(buffer) values = zeros(groups * GROUP * sizeof(int));
    EXPECT_OK(
        CLCUDA_LAUNCH(exchange, queue, clcuda_range_1d(groups * GROUP, GROUP), values, ROUNDS));
    expect_exchanged(values, groups * GROUP);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(exchange, queue, clcuda_range_2d(GROUP / 2, 2 * groups, GROUP / 2, 2), values, 0);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_set_arg(graph, 0, 1, CLCUDA_ARG(ROUNDS));
    EXPECT_OK(clcuda_graph_launch(graph, queue, NULL));
    expect_exchanged(values, groups * GROUP);
    ck_assert_ptr_null(clcuda_graph_native(graph));
}
END_TEST

START_TEST(groups_that_do_not_all_fit_cannot_cooperate) {
    CLCUDA_AUTO(kernel)
    exchange = kernel_of(
        built(clcuda_program_create(context, kernel_cooperative_cl), OPTIONS("-cl-std=CL2.0")),
        "exchange");
    CLCUDA_AUTO(kernel) alone = clcuda_kernel_create(clcuda_kernel_program(exchange), "alone");
    CLCUDA_AUTO(buffer) values = zeros(4);
    const clcuda_range too_many = clcuda_range_1d(1 << 15, 1);
    EXPECT_FAILURE(CLCUDA_LAUNCH(exchange, queue, too_many, values, 0), INVALID_RANGE, "32768",
                   "at once");
    EXPECT_FAILURE(CLCUDA_LAUNCH(exchange, queue, clcuda_range_1d(3, 2), values, 0), INVALID_RANGE,
                   "must divide");
    EXPECT_FAILURE(CLCUDA_LAUNCH(alone, queue, clcuda_cooperative(too_many), values), INVALID_RANGE,
                   "at once");
    EXPECT_OK(CLCUDA_LAUNCH(exchange, queue, clcuda_range_1d(0, 1), values, 0));
    EXPECT_INTS(values, 0);
    EXPECT_OK(CLCUDA_LAUNCH(alone, queue, too_many, values));
    EXPECT_INTS(values, 1);
}
END_TEST

START_TEST(cooperative_groups_of_cxx_can_wait_for_the_grid) {
    CLCUDA_AUTO(kernel)
    exchange = kernel_of(
        clcuda_program_create(context, "#include <cooperative_groups.h>\n"
                                       "__global__ void exchange(int *values, int rounds) {\n"
                                       "    auto grid = cooperative_groups::this_grid();\n"
                                       "    const int own = grid.thread_rank();\n"
                                       "    values[own] = own;\n"
                                       "    for (int i = 0; i < rounds; i++) {\n"
                                       "        grid.sync();\n"
                                       "        const int taken = values[grid.size() - 1 - own];\n"
                                       "        grid.sync();\n"
                                       "        values[own] = 2 * taken + 1;\n"
                                       "    }\n"
                                       "}\n"),
        "exchange");
    const size_t items = groups_to_try(exchange) * GROUP;
    CLCUDA_AUTO(buffer) values = zeros(items * sizeof(int));
    EXPECT_OK(CLCUDA_LAUNCH(exchange, queue, clcuda_cooperative(clcuda_range_1d(items, GROUP)),
                            values, ROUNDS));
    expect_exchanged(values, items);
}
END_TEST

START_TEST(a_device_without_cooperative_launches_says_so) {
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    CLCUDA_AUTO(buffer) out = zeros(4);
    EXPECT_FAILURE(CLCUDA_LAUNCH(add, queue, clcuda_cooperative(clcuda_range_1d(1, 1)), out, 1),
                   UNSUPPORTED, "cooperative_launch", info->selector);
    EXPECT_INTS(out, 0);
    if (info->backend != CLCUDA_BACKEND_OPENCL)
        return;
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_cooperative_cl);
    EXPECT_FAILURE(clcuda_program_build(program, NULL), BUILD, "clcuda_grid_barrier");
}
END_TEST

void add_resource_tests(Suite *suite) {
    TCase *tests = add_case(suite, "resources");
    tcase_add_test(tests, registers_and_spills_are_those_of_the_code);
    if (!info->compute_units) /* a compile-only target */
        return;
    tcase_add_test(tests, a_kernel_tells_what_its_program_does);
    tcase_add_test(tests, larger_groups_leave_room_for_fewer);
    tcase_add_test(tests, a_required_size_is_the_only_one_that_is_offered);
    if (!clcuda_device_has_feature(device, CLCUDA_FEATURE_COOPERATIVE_LAUNCH)) {
        tcase_add_test(tests, a_device_without_cooperative_launches_says_so);
        return;
    }
    tcase_add_test(tests, a_barrier_across_the_grid_holds_every_group);
    tcase_add_test(tests, groups_that_do_not_all_fit_cannot_cooperate);
    if (is_real_gpu() && info->vendor == CLCUDA_VENDOR_NVIDIA)
        tcase_add_test(tests, cooperative_groups_of_cxx_can_wait_for_the_grid);
}
