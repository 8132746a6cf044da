/* Which instructions our code becomes on the simulated GPU, and a quick pass over the primitives.
 */
#include "primitives/every.h"
#include "simulator.h"

#include <dlfcn.h>

/* The library has loaded the simulator, as its HIP runtime. */
static size_t executed(const char *word) {
    void *runtime = dlopen("libamdhip64.so.6", RTLD_NOW | RTLD_NOLOAD);
    ck_assert_ptr_nonnull(runtime);
    __typeof__(simulator_executed) *count = NULL;
    *(void **)&count = dlsym(runtime, "simulator_executed");
    const size_t total = count(word);
    dlclose(runtime);
    return total;
}

/* ---- Instructions ---- */

static const char quick[] =
    "#include <clcuda/collectives.h>\n"
    "kernel __attribute__((reqd_work_group_size(64, 1, 1))) void quick(global float *data) {\n"
    "    local float scratch[64];\n"
    "    volatile local float *shared = scratch;\n"
    "    const int i = get_local_id(0);\n"
    "    const float x = data[i], y = data[63 - i];\n"
    "    shared[i] = native_divide(x, y) + native_recip(x) + half_divide(y, x) + native_tan(x);\n"
    "    shared[i] += native_log(x) + native_log10(y) + native_powr(x, y) + native_exp2(x);\n"
    "    const float sum = shared[i] + native_rsqrt(y) + half_exp(x) + half_sqrt(x);\n"
    "    data[i] = clcuda_sub_group_reduce_add(sum, scratch) +\n"
    "              clcuda_sub_group_scan_inclusive_max(sum, scratch) +\n"
    "              clcuda_sub_group_broadcast(sum, 3u, scratch);\n"
    "}\n";

START_TEST(native_math_volatile_local_memory_and_collectives_take_the_quick_instructions) {
    CLCUDA_AUTO(kernel) kernel = kernel_of(clcuda_program_create(context, quick), "quick");
    CLCUDA_AUTO(buffer) data = zeros(64 * sizeof(float));
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(64, 64), data);
    EXPECT_OK(clcuda_queue_finish(queue));
    const size_t waves = 64 / info->sub_group_size;
    ck_assert_uint_lt(executed("v_"), 100 * waves); /* the exact powr alone has more */
    ck_assert_uint_eq(executed("v_div_"), 0);
    ck_assert_uint_eq(executed("_dpp"), 8 * waves);
    ck_assert_uint_eq(executed("ds_bpermute"), 0);
    ck_assert_uint_eq(executed("flat_"), 0);
}
END_TEST

/* ---- Primitives ---- */

enum { ELEMENTS = 100003, RESULT_BYTES = 8 * ELEMENTS, SCAN = 4, SORT_KEYS = 5 };

typedef struct {
    unsigned char out[RESULT_BYTES], second_out[RESULT_BYTES];
    uint64_t count;
} results;

static void run_primitive(int which, results *got) {
    operands o = make_operands(ELEMENTS);
    EXPECT_OK(call_primitive(which, queue, &o, NULL));
    clcuda_buffer_read(o.out, queue, 0, RESULT_BYTES, got->out);
    clcuda_buffer_read(o.second_out, queue, 0, RESULT_BYTES, got->second_out);
    EXPECT_OK(clcuda_buffer_read(o.out_count, queue, 0, sizeof got->count, &got->count));
    release_operands(&o);
}

/* The suite holds PoCL's results against the host's. On a CPU they come from other kernels. */
static void run_primitive_on_pocl(int which, results *wanted) {
    clcuda_context *const simulated_context = context;
    clcuda_queue *const simulated_queue = queue;
    context = clcuda_context_create(clcuda_device_open("opencl:pocl"));
    queue = clcuda_queue_create(context, 0);
    run_primitive(which, wanted);
    clcuda_queue_release(queue);
    clcuda_context_release(context);
    context = simulated_context;
    queue = simulated_queue;
}

START_TEST(each_primitive_equals_pocls_over_many_tiles) {
    static results got;
    static results wanted;
    run_primitive(_i, &got);
    if (_i == SCAN || _i == SORT_KEYS) /* some group has to wait for another */
        ck_assert_uint_gt(executed("s_sleep"), 0);
    run_primitive_on_pocl(_i, &wanted);
    ck_assert_uint_eq(got.count, wanted.count);
    ck_assert(memcmp(got.out, wanted.out, RESULT_BYTES) == 0);
    ck_assert(memcmp(got.second_out, wanted.second_out, RESULT_BYTES) == 0);
}
END_TEST

int main(void) {
    device = clcuda_device_open("hip:simulated");
    if (!device)
        return EXIT_FAILURE;
    info = clcuda_device_get_info(device);
    Suite *suite = suite_create(info->architecture);
    TCase *tests = add_case(suite, "instructions");
    tcase_add_test(tests,
                   native_math_volatile_local_memory_and_collectives_take_the_quick_instructions);
    tcase_add_loop_test(add_case(suite, "primitives"), each_primitive_equals_pocls_over_many_tiles,
                        0, PRIMITIVE_COUNT);
    return run_suite(suite);
}
