/* The sizes of groups. A kernel that requires none takes any, though on AMD it is first built for
 * 256. */
#include "support.h"

typedef enum { FROM_SOURCE, FROM_BINARY, FROM_STRIPPED_BINARY, IN_A_GRAPH, WAYS } way;

static clcuda_kernel *kernel_made(way how, const char *source, const char *option) {
    clcuda_program *program =
        built_with_disk_header(clcuda_program_create(context, source), option);
    if (how == FROM_BINARY || how == FROM_STRIPPED_BINARY)
        program = reopened(program, how == FROM_STRIPPED_BINARY);
    return kernel_of(program, "run");
}

static void begin_launches(way how) {
    if (how == IN_A_GRAPH)
        clcuda_queue_begin_recording(queue);
}

static void end_launches(way how) {
    if (how != IN_A_GRAPH)
        return;
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_launch(graph, queue, NULL);
}

START_TEST(a_kernel_runs_in_small_groups_and_in_its_largest) {
    clcuda_kernel *count = kernel_made(
        (way)_i, "#include <disk.h>\nkernel void run(global int *out) { atomic_add(out, DISK); }",
        NULL);
    const size_t largest = clcuda_kernel_max_group_size(count);
    if (takes_cxx())
        ck_assert_uint_eq(largest, 1024);
    CLCUDA_AUTO(buffer) out = zeros(4);
    begin_launches((way)_i);
    CLCUDA_LAUNCH(count, queue, clcuda_range_1d(2, 2), out);
    CLCUDA_LAUNCH(count, queue, clcuda_range_2d(largest / 2, 2, largest / 2, 2), out);
    CLCUDA_LAUNCH(count, queue, clcuda_range_1d(5, 5), out);
    clcuda_kernel_release(count);
    end_launches((way)_i);
    EXPECT_INTS(out, 100 * (int)(2 + largest + 5));
}
END_TEST

/* ---- Non-uniform work-groups ---- */

enum { FACTS = 7, GROUP_SIZE_AT = 3 * FACTS, VISITS_AT, ITEM_INTS }; /* as in kernels/ragged.cl */

static const char *ragged_version(void) {
    return info->version_major == 2 && !takes_cxx() ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
}

static void describe_item(const clcuda_range *range, size_t index, int *facts) {
    facts[GROUP_SIZE_AT] = facts[VISITS_AT] = 1;
    for (size_t d = 0; d < 3; index /= range->global[d++]) {
        const int global = (int)range->global[d];
        const int local = (int)range->local[d];
        const int id = (int)(index % range->global[d]);
        const int own_size = id / local < global / local ? local : global % local;
        const int wanted[FACTS] = {
            id + (int)range->offset[d],   id % local, id / local, own_size, local,
            (global + local - 1) / local, global};
        memcpy(facts + d * FACTS, wanted, sizeof wanted);
        facts[GROUP_SIZE_AT] *= own_size;
    }
}

/* `meant` is the range that the work-items must see. */
static void expect_range(way how, clcuda_kernel *kernel, clcuda_range given, clcuda_range meant) {
    const size_t items = meant.global[0] * meant.global[1] * meant.global[2];
    const size_t bytes = (items + 1) * ITEM_INTS * sizeof(int);
    int *wanted = calloc(1, bytes);
    ck_assert_ptr_nonnull(wanted);
    for (size_t i = 0; i < items; i++)
        describe_item(&meant, i, wanted + i * ITEM_INTS);
    CLCUDA_AUTO(buffer) out = zeros(bytes);
    begin_launches(how);
    CLCUDA_LAUNCH(kernel, queue, given, out);
    end_launches(how);
    EXPECT_BYTES(out, wanted, bytes);
    free(wanted);
}

START_TEST(the_last_groups_of_a_range_may_be_smaller) {
    const way how = (way)_i;
    CLCUDA_AUTO(kernel) kernel = kernel_made(how, kernel_ragged_cl, ragged_version());
    const clcuda_range ranges[] = {
        clcuda_range_1d(100, 32),
        clcuda_range_1d(5, 64),
        clcuda_range_1d(64, 16),
        clcuda_range_2d(8, 7, 4, 3),
        clcuda_range_3d(11, 2, 5, 4, 3, 2),
        {3, 0, .global = {7, 8, 5}, .local = {3, 3, 2}, .offset = {1000, 20, 3}},
    };
    for (size_t i = 0; i < COUNT(ranges); i++)
        expect_range(how, kernel, ranges[i], ranges[i]);
    expect_range(how, kernel, clcuda_cover(clcuda_range_1d(100, 32)), clcuda_range_1d(128, 32));
}
END_TEST

START_TEST(a_required_size_is_that_of_the_whole_groups) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_ragged_cl);
    built(program, OPTIONS(ragged_version(), "-DREQUIRED=4, 3, 1"));
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "run");
    expect_range(FROM_SOURCE, kernel, clcuda_range_2d(10, 7, 0, 0), clcuda_range_2d(10, 7, 4, 3));
}
END_TEST

/* CUDA's grid ends at 65,535 in this dimension. */
START_TEST(a_range_may_be_both_ragged_and_larger_than_a_grid) {
    CLCUDA_AUTO(kernel) kernel = kernel_made(FROM_SOURCE, kernel_ragged_cl, ragged_version());
    const clcuda_range range = clcuda_range_2d(1, 2 * 65537 + 1, 1, 2);
    expect_range(FROM_SOURCE, kernel, range, range);
}
END_TEST

START_TEST(groups_are_uniform_unless_the_build_and_the_device_allow_others) {
    const struct {
        const char *const *options;
        bool applies;
        const char *reason;
    } builds[] = {
        {OPTIONS("-cl-std=CL1.2"), true, "dimension 1;"},
        {OPTIONS(ragged_version(), "-cl-uniform-work-group-size"), takes_opencl_c_2(),
         "dimension 1;"},
        {OPTIONS(ragged_version()), takes_opencl_c_2() && !info->has_non_uniform_groups,
         "no non-uniform work-groups"},
    };
    for (size_t i = 0; i < COUNT(builds); i++) {
        if (!builds[i].applies)
            continue;
        clcuda_program *program = clcuda_program_create(context, "kernel void run() {}");
        CLCUDA_AUTO(kernel) kernel = kernel_of(built(program, builds[i].options), "run");
        EXPECT_FAILURE(CLCUDA_LAUNCH(kernel, queue, clcuda_range_2d(4, 5, 2, 2)), INVALID_RANGE,
                       "does not divide", builds[i].reason);
    }
}
END_TEST

/* ---- The bound on AMD ---- */

/* The number after a key in the metadata of an AMD code object, which is MessagePack. */
static unsigned metadata_number(const void *object, size_t bytes, const char *key) {
    enum { ONE_BYTE = 0xcc, TWO_BYTES = 0xcd };
    const unsigned char *at = memmem(object, bytes, key, strlen(key));
    ck_assert_msg(at, "the code object has no %s", key);
    at += strlen(key);
    return *at == TWO_BYTES ? at[1] * 256U + at[2] : *at == ONE_BYTE ? at[1] : *at;
}

START_TEST(a_tile_of_144_registers_does_not_spill_on_amd) {
    CLCUDA_AUTO(program)
    program = clcuda_program_create(
        context,
        "#define EACH _Pragma(\"unroll\") for (int i = 0; i < 144; i++)\n"
        "kernel void tile(global float *data, int rounds) {"
        "    float sums[144] = {0};"
        "    global float *own = data + get_global_id(0) * 144;"
        "    while (rounds--) EACH sums[i] += own[rounds + i / 12] * own[rounds * 2 + i % 12];"
        "    EACH own[i] = sums[i];"
        "}");
    size_t bytes = 0;
    const void *object = clcuda_program_native_code(built(program, NULL), &bytes);
    ck_assert_uint_eq(metadata_number(object, bytes, ".max_flat_workgroup_size"), 256);
    ck_assert_uint_eq(metadata_number(object, bytes, ".vgpr_spill_count"), 0);
    object = clcuda_program_stripped_binary(program, &bytes);
    ck_assert_uint_eq(metadata_number(object, bytes, ".max_flat_workgroup_size"), 1024);
}
END_TEST

void add_group_size_tests(Suite *suite) {
    TCase *tests = add_case(suite, "group size");
    if (info->max_group_size) {
        tcase_add_loop_test(tests, a_kernel_runs_in_small_groups_and_in_its_largest, 0, WAYS);
        tcase_add_test(tests, groups_are_uniform_unless_the_build_and_the_device_allow_others);
    }
    if (info->max_group_size && info->has_non_uniform_groups && takes_opencl_c_2()) {
        tcase_add_loop_test(tests, the_last_groups_of_a_range_may_be_smaller, 0, WAYS);
        tcase_add_test(tests, a_required_size_is_that_of_the_whole_groups);
        if (!is_simulator())
            tcase_add_test(tests, a_range_may_be_both_ragged_and_larger_than_a_grid);
    } else if (info->max_group_size) {
        skip("non-uniform work-groups", "the device has none");
    }
    if (info->backend == CLCUDA_BACKEND_HIP && info->vendor == CLCUDA_VENDOR_AMD)
        tcase_add_test(tests, a_tile_of_144_registers_does_not_spill_on_amd);
}
