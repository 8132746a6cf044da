/* Drives the ROCm back end through the stand-in that $ROCM_PATH leads to.
 * usage: rocm_test MAJOR_VERSION BINARY_OF_BASIC_KERNELS_FOR_GFX90A */
#include "support.h"

static char **args;

START_TEST(devices_are_described_from_this_versions_layout) {
    ck_assert_str_eq(info->name, "Stand-in 1");
    ck_assert_str_eq(info->architecture, "gfx90a");
    ck_assert_int_eq(info->driver_version[0], args[1][0]);
    ck_assert_str_eq(info->pci_address, "0000:c1:00.0");
    ck_assert_str_eq(info->uuid, "a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1");
    ck_assert(info->vendor == CLCUDA_VENDOR_AMD && info->execution_units == 4);
    ck_assert(info->sub_group_size == 64 && info->compute_units == 105);
    ck_assert(info->core_clock_mhz == 1700 && info->memory_clock_mhz == 1600);
    ck_assert(info->memory_bus_bits == 4096 && info->local_memory == 65536);
    ck_assert_uint_eq(info->global_memory, 2U << 30);
}
END_TEST

START_TEST(a_code_object_is_loaded_and_launched) {
    static char binary[1 << 20];
    FILE *file = fopen(args[2], "rb");
    ck_assert_ptr_nonnull(file);
    const size_t bytes = fread(binary, 1, sizeof binary, file);
    fclose(file);
    CLCUDA_AUTO(kernel)
    saxpy = kernel_of(clcuda_program_create_from_binary(context, binary, bytes), "saxpy");
    CLCUDA_AUTO(buffer) x = clcuda_buffer_create_from_host(context, 8, 0, (float[]){1, 2});
    CLCUDA_AUTO(event) event = NULL;
    double ms = 0;
    CLCUDA_LAUNCH_EVENT(saxpy, queue, &event, clcuda_cover(clcuda_range_1d(2, 64)), 2, 3.0F, x, x);
    EXPECT_OK(clcuda_event_elapsed_ms(event, &ms));
    ck_assert_double_eq(ms, 1.5);
    const float wanted[] = {4, 8};
    EXPECT_BYTES(x, wanted, sizeof wanted);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(saxpy, queue, clcuda_range_1d(1, 1), 1, 1.0F, x, x);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_launch(graph, queue, NULL);
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_BYTES(x, (float[]){16}, sizeof(float));
    EXPECT_NULL(clcuda_kernel_create(clcuda_kernel_program(saxpy), "add"), DRIVER,
                "hipErrorNotFound");
}
END_TEST

int main(int argc, char **argv) {
    args = argv;
    device = argc == 3 ? clcuda_device_open("hip:stand-in 1") : NULL;
    if (!device)
        return EXIT_FAILURE;
    info = clcuda_device_get_info(device);
    Suite *suite = suite_create("stand-in ROCm");
    TCase *tests = add_case(suite, "rocm");
    tcase_add_test(tests, devices_are_described_from_this_versions_layout);
    tcase_add_test(tests, a_code_object_is_loaded_and_launched);
    add_buffer_tests(suite);
    add_staging_tests(suite);
    return run_suite(suite);
}
