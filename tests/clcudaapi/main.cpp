/* Uses every class and method of <clcuda/clcudaapi.hpp> on $CLCUDA_DEVICE. The tests are headers,
 * since each translation unit would compile the standard library's again.
 * usage: clcudaapi_cxx11 [--skip-if-absent] */
#include "buffers.hpp"
#include "objects.hpp"
#include "programs.hpp"

namespace test {

static void run(const char *name, void (*body)(Bench &)) {
    try {
        Bench bench;
        body(bench);
    } catch (const std::exception &error) {
        expect(false, name, 0, error.what());
    }
}

static void run_all() {
#define RUN(body) run(#body, body)
    RUN(exceptions_carry_the_librarys_message);
    RUN(the_default_device_comes_first);
    RUN(a_device_describes_itself);
    RUN(limits_hold_to_the_last_unit);
    RUN(an_object_outlives_the_one_whose_handle_it_took);
    RUN(a_context_refuses_another_device);
    RUN(an_empty_event_is_complete);
    RUN(a_host_buffer_is_like_a_vector);
    RUN(every_form_of_transfer_takes_an_offset);
    RUN(a_buffer_starts_from_any_range);
    RUN(access_says_what_the_host_may_read);
    RUN(a_bad_transfer_changes_nothing);
    RUN(options_are_split_and_lose_their_architecture);
    RUN(either_language_runs_and_loads_again);
    RUN(checks_survive_saving_and_throw);
    RUN(a_program_is_built_again_after_failure_or_success);
    RUN(kernels_launch);
    RUN(a_half_comes_from_an_integer);
}

} // namespace test

int main(int argc, char **argv) {
    const int skipped = 77;
    clcuda_set_error_handler(nullptr, nullptr);
    if (argc > 1 && std::strcmp(argv[1], "--skip-if-absent") == 0 &&
        !clcuda_device_available(nullptr)) {
        EXPECT_THROW(CLCudaAPI::RuntimeError, "no device", CLCudaAPI::Platform(0));
        return test::tally().failures ? EXIT_FAILURE : skipped;
    }
    /* Keeps CUDA's primary context open between tests: opening it takes a third of a second. */
    clcuda_device *device = clcuda_device_open(nullptr);
    clcuda_context *held = clcuda_context_create(device);
    test::run_all();
    clcuda_context_release(held);
    clcuda_device_release(device);
    std::printf("%d checks, %d failed\n", test::tally().checks, test::tally().failures);
    return test::tally().failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
