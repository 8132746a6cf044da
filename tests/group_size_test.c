/* A kernel that requires no group size takes any, though on AMD it is first built for 256. */
#include "support.h"

static clcuda_program *counter(void) {
    char option[512];
    snprintf(option, sizeof option, "-I%s", scratch_folder());
    const char *header = write_text("step.h", "#define STEP 3");
    clcuda_program *program = clcuda_program_create(
        context, "#include <step.h>\n"
                 "kernel void count(global int *out) { atomic_add(out, STEP); }");
    clcuda_program_build(program, OPTIONS(option));
    remove(header);
    return program;
}

typedef enum { FROM_SOURCE, FROM_BINARY, FROM_STRIPPED_BINARY, IN_A_GRAPH, WAYS } way;

static clcuda_program *counter_made(way how) {
    if (how != FROM_BINARY && how != FROM_STRIPPED_BINARY)
        return counter();
    CLCUDA_AUTO(program) original = counter();
    size_t bytes = 0;
    const void *binary = how == FROM_BINARY ? clcuda_program_binary(original, &bytes)
                                            : clcuda_program_stripped_binary(original, &bytes);
    return clcuda_program_create_from_binary(context, binary, bytes);
}

START_TEST(a_kernel_runs_in_small_groups_and_in_its_largest) {
    clcuda_kernel *count = kernel_of(counter_made((way)_i), "count");
    const size_t largest = clcuda_kernel_max_group_size(count);
    if (takes_cxx())
        ck_assert_uint_eq(largest, 1024);
    CLCUDA_AUTO(buffer) out = zeros(4);
    if (_i == IN_A_GRAPH)
        clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(count, queue, clcuda_range_1d(2, 2), out);
    CLCUDA_LAUNCH(count, queue, clcuda_range_2d(largest / 2, 2, largest / 2, 2), out);
    CLCUDA_LAUNCH(count, queue, clcuda_range_1d(5, 5), out);
    clcuda_kernel_release(count);
    if (_i == IN_A_GRAPH) {
        CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
        clcuda_graph_launch(graph, queue, NULL);
    }
    EXPECT_INTS(out, 3 * (int)(2 + largest + 5));
}
END_TEST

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
    if (info->max_group_size)
        tcase_add_loop_test(tests, a_kernel_runs_in_small_groups_and_in_its_largest, 0, WAYS);
    if (info->backend == CLCUDA_BACKEND_HIP && info->vendor == CLCUDA_VENDOR_AMD)
        tcase_add_test(tests, a_tile_of_144_registers_does_not_spill_on_amd);
}
