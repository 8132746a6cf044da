#include "options.h"
#include "primitives/trial.h"

static const char about[] =
    "Tests the device that $CLCUDA_DEVICE names, or else the default one, and exits with 77 if\n"
    "there is none. A device that is named and absent is a failure.";

static int run_host_tests(void) {
    Suite *suite = suite_create("host");
    add_host_tests(suite);
    return run_suite(suite);
}

static bool has_compiler(void) {
    CLCUDA_AUTO(context) own = clcuda_context_create(device);
    CLCUDA_AUTO(program) program = clcuda_program_create(own, "__global__ void k() {}");
    const clcuda_status status = clcuda_program_build(program, NULL);
    return own && status != CLCUDA_ERROR_NO_COMPILER && status != CLCUDA_ERROR_UNSUPPORTED;
}

static int run_device_tests(const char *target, bool may_skip) {
    const char *name = target ? target : getenv("CLCUDA_DEVICE");
    clcuda_set_error_handler(NULL, NULL);
    clcuda_clear_error();
    device = target ? clcuda_device_open_target(target) : clcuda_device_open(NULL);
    if (!device || (target && !has_compiler())) {
        const bool skipped = may_skip || !name || !*name;
        printf("%s device tests: %s\n", skipped ? "SKIP" : "FAIL", clcuda_last_error()->message);
        return skipped ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    info = clcuda_device_get_info(device);
    printf("Testing %s, %s\n", info->selector, info->name);
    /* Keeps CUDA's primary context open between tests: opening it takes a third of a second. */
    CLCUDA_AUTO(context) held = clcuda_context_create(device);
    /* NVIDIA's OpenCL takes as long for each context, and makes one at a time on the whole machine.
     */
    if (getenv("CLCUDA_TEST_ONE_CONTEXT") && info->backend == CLCUDA_BACKEND_OPENCL)
        lender = held;
    Suite *suite = suite_create(info->selector);
    add_compile_tests(suite);
    add_diagnostic_tests(suite);
    add_language_tests(suite);
    add_half_tests(suite);
    add_broadcast_tests(suite);
    add_fixture_tests(suite);
    add_group_size_tests(suite);
    add_link_tests(suite);
    add_native_tests(suite);
    add_resource_tests(suite);
    add_atomic_tests(suite);
    add_portable_tests(suite);
    if (!target) {
        add_device_tests(suite);
        add_queue_tests(suite);
        add_buffer_tests(suite);
        add_host_call_tests(suite);
        add_across_tests(suite);
        add_offset_tests(suite);
        add_memory_tests(suite);
        add_program_tests(suite);
        add_binary_tests(suite);
        add_symbol_tests(suite);
        add_launch_tests(suite);
        add_cxx_tests(suite);
        add_cuda_launch_tests(suite);
        add_cuda_kernels_tests(suite);
        add_cuda_warp_tests(suite);
        add_cuda_language_tests(suite);
        add_cuda_library_tests(suite);
        add_collectives_tests(suite);
        add_tile_tests(suite);
        add_space_tests(suite);
        add_cuda_pointer_tests(suite);
        add_sub_group_tests(suite);
        add_work_group_tests(suite);
        add_check_tests(suite);
        add_image_tests(suite);
        add_image_shape_tests(suite);
        add_image_transfer_tests(suite);
        add_texture_tests(suite);
        add_cuda_texture_tests(suite);
        add_math_tests(suite);
        add_pool_tests(suite);
        add_staging_tests(suite);
        add_graph_tests(suite);
        add_cache_tests(suite);
        add_tuner_tests(suite);
        add_shape_tests(suite);
        add_check_host_tests(suite);
        add_interop_tests(suite);
        add_model_tests(suite);
        add_every_call_tests(suite);
        add_setting_tests(suite);
        add_primitive_tests(suite);
        add_lifetime_tests(suite);
    }
    return chosen_groups_exist() ? run_suite(suite) : EXIT_FAILURE;
}

int main(int argc, char **argv) {
    const char *target = NULL;
    bool may_skip = false;
    bool host_only = false;
    const char *scenario = NULL;
    const option_row options[] = {
        {"--only", "GROUP,...", "run these groups of tests, as $CK_RUN_CASE does one",
         .text = &chosen_groups},
        {"--groups", NULL, "list the groups", .is_given = &only_lists_groups},
        {"--host", NULL, "run only the tests that need no device", .is_given = &host_only},
        {"--target", "TARGET", "run those that need only a compiler, as for cuda:sm_90",
         .text = &target},
        {"--skip-if-absent", NULL, "exit with 77 if a named device is absent",
         .is_given = &may_skip},
        {"--scenario", "NAME", "be a process that a test starts and watches", .text = &scenario},
        {0},
    };
    read_command_line(&(command_line){"unit_tests", "[OPTION...]", about, .options = options}, argc,
                      argv);
    setvbuf(stdout, NULL, ON_WINDOWS ? _IONBF : _IOLBF, 0); /* Windows cannot buffer by line */
    if (scenario) {
        setenv("STAND_IN_MAY_LEAK", "1", 1); /* a scenario exits with its handles alive */
        return play_scenario(scenario);
    }
    unsetenv("CLCUDA_CACHE");
    setenv("CLCUDA_CACHE_DIR", scratch_folder(), 1);

    const int host = target ? EXIT_SUCCESS : run_host_tests();
    const int devices = host_only ? host : run_device_tests(target, may_skip);
    remove_scratch_folder();
    return host == EXIT_FAILURE ? host : devices;
}
