#include "group_calls.h"

/* From the last work-item of the first row, layer or group; `cluster` counts the ids given. */
static int64_t from_corner(const group_call *call, const team *members) {
    size_t items = 1;
    for (size_t d = 0; d < call->cluster; d++)
        items *= members->group_shape[d];
    return members->range->dimensions <= call->cluster ? members->values[items - 1] : UNDEFINED;
}

static void list_calls(call_list *list) {
#define LAST(d) ", get_local_size(" #d ") - 1"
    static const group_call broadcasts[] = {
        {"work_group_broadcast(x" LAST(0) ")", from_corner, FOLD_MAX, .cluster = 1},
        {"work_group_broadcast(x" LAST(0) LAST(1) ")", from_corner, FOLD_MAX, .cluster = 2},
        {"work_group_broadcast(x" LAST(0) LAST(1) LAST(2) ")", from_corner, FOLD_MAX, .cluster = 3},
    };
    add_folds(list, "work_group", FOLD_MUL, SPAN_EXCLUSIVE, false);
    for (size_t i = 0; i < COUNT(broadcasts); i++)
        add_call(list, broadcasts[i], true);
    add_call(list, (group_call){"!!work_group_all(x)", folded, .fold = FOLD_LOGICAL_AND}, false);
    add_call(list, (group_call){"!!work_group_any(x)", folded, .fold = FOLD_LOGICAL_OR}, false);
}

static void try_any_shape(uint64_t seed) {
    const size_t most = is_simulator() ? 256 : 1024; /* beyond 256, AMD builds again */
    const clcuda_range ranges[] = {
        {1, 0, .global = {most, 1, 1}, .local = {most, 1, 1}},
        {1, 0, .global = {2, 1, 1}, .local = {1, 1, 1}},
        {1, 0, .global = {231, 1, 1}, .local = {21, 1, 1}},
        {1, 0, .global = {520, 1, 1}, .local = {65, 1, 1}},
        {3, 0, .global = {5, 7, 12}, .local = {5, 7, 6}},
        {2, 0, .global = {27, 11, 1}, .local = {16, 8, 1}},
        {0},
    };
    call_list list = {.is_of_work_group = true, .turn = seed};
    list_calls(&list);
    expect_calls(&list, ranges, NULL);
}

START_TEST(work_group_functions_equal_the_host_at_any_shape) {
    for_each_seed(try_any_shape);
}
END_TEST

START_TEST(a_required_size_serves_whole_groups_and_smaller_ones) {
    static const clcuda_range ranges[] = {{2, 0, .global = {57, 11, 1}, .local = {24, 8, 1}},
                                          {2, 0, .global = {48, 8, 1}, .local = {24, 8, 1}},
                                          {0}};
    call_list list = {.is_of_work_group = true, .turn = 3};
    add_folds(&list, "work_group", FOLD_MIN, SPAN_EXCLUSIVE, false);
    expect_calls(&list, ranges, "-DREQUIRED=24, 8, 1");
}
END_TEST

static clcuda_program *work_group_program(void) {
    return built(clcuda_program_create(context, kernel_work_group_cl), OPTIONS("-cl-std=CL3.0"));
}

static void expect_rounds(clcuda_program *program) {
    enum { GROUP = 150, ROUNDS = 4 };
    int64_t totals[2 * GROUP] = {0};
    for (int64_t round = 0; round < ROUNDS; round++) {
        const int64_t sent = totals[round] + 2 * round * round;
        for (int i = 0; i < 2 * GROUP; i++)
            totals[i] += 2 * round * (i % GROUP) + sent + GROUP - 1 + round;
    }
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "rounds");
    CLCUDA_AUTO(buffer) out = zeros(sizeof totals);
    EXPECT_OK(CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(COUNT(totals), GROUP), out));
    EXPECT_BYTES(out, totals, sizeof totals);
}

static void expect_barriers(clcuda_program *program) {
    int mirrored[100];
    for (size_t i = 0; i < COUNT(mirrored); i++)
        mirrored[i] = (int)(COUNT(mirrored) - 1 - i);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "barriers");
    CLCUDA_AUTO(buffer) out = zeros(sizeof mirrored);
    EXPECT_OK(CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(COUNT(mirrored), COUNT(mirrored)), out));
    EXPECT_BYTES(out, mirrored, sizeof mirrored);
    if (!takes_cxx())
        return;
    /* Checks take local memory of their own, where a bad access goes. */
    const size_t most_for_checks = getenv("CLCUDA_CHECK") ? 128 : 0;
    ck_assert_uint_ge(clcuda_kernel_local_memory(kernel), 128 * sizeof(int));
    ck_assert_uint_le(clcuda_kernel_local_memory(kernel), 128 * sizeof(int) + most_for_checks);
}

/* The scratch counts as the kernel's, and an argument may have all the rest. */
static void expect_room(clcuda_program *program, const char *name, size_t own_bytes) {
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, name);
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    const size_t taken = clcuda_kernel_local_memory(kernel);
    ck_assert_uint_gt(taken, own_bytes);
    ck_assert_uint_le(taken, own_bytes + 1024);
    const size_t rest = info->local_memory - taken;
    const clcuda_range range = clcuda_range_1d(128, 128);
    EXPECT_OK(CLCUDA_LAUNCH(kernel, queue, range, out, clcuda_arg_local(rest), (int)(rest / 4)));
    EXPECT_INTS(out, (int)((own_bytes + rest) / 4));
    CLCUDA_LAUNCH(kernel, queue, range, out, clcuda_arg_local(rest + 4), 0);
    EXPECT_ERROR(INVALID_RANGE, "local memory");
}

START_TEST(work_group_functions_need_no_barrier_or_scratch_from_the_kernel) {
    CLCUDA_AUTO(program) program = work_group_program();
    expect_rounds(program);
    expect_barriers(program);
    if (takes_cxx()) {
        expect_room(program, "with_47_kib", 47 << 10);
        expect_room(program, "with_48_kib", 48 << 10);
    }
}
END_TEST

void add_work_group_tests(Suite *suite) {
    if (!has_opencl_3("__opencl_c_work_group_collective_functions"))
        return;
    TCase *tests = add_case(suite, "work_group");
    tcase_add_test(tests, work_group_functions_equal_the_host_at_any_shape);
    tcase_add_test(tests, a_required_size_serves_whole_groups_and_smaller_ones);
    tcase_add_test(tests, work_group_functions_need_no_barrier_or_scratch_from_the_kernel);
}
