/* The driver beside PoCL in one loader, and beside the library in one program. */
#include <clcuda.h>

#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static cl_uint count_devices(cl_int wanted_code) {
    cl_uint count = 0;
    EXPECT(clGetDeviceIDs(our_platform(), CL_DEVICE_TYPE_ALL, 0, NULL, &count), wanted_code);
    return count;
}

/* Once with each of the two starting the loader. */
START_TEST(the_library_and_the_driver_list_the_same_device_and_not_each_other) {
    setenv("CLCUDA_ICD_DEVICES", "opencl:pocl,opencl:pocl,opencl:absent", 1);
    if (_i)
        ck_assert(clcuda_device_available("opencl:pocl"));
    ck_assert_uint_eq(count_devices(CL_SUCCESS), 1);
    ck_assert(clcuda_device_available("opencl:pocl"));
    for (size_t i = 0; i < clcuda_platform_count(); i++)
        ck_assert_str_ne(clcuda_platform_name(clcuda_platform_open(i)), "clcuda");
}
END_TEST

START_TEST(without_a_choice_it_has_only_devices_of_cuda_and_hip) {
    unsetenv("CLCUDA_ICD_DEVICES");
    clcuda_set_error_handler(clcuda_abort_on_error, NULL);
    const int has_gpu = clcuda_device_available("cuda") || clcuda_device_available("hip");
    ck_assert_int_eq(count_devices(has_gpu ? CL_SUCCESS : CL_DEVICE_NOT_FOUND) > 0, has_gpu);
}
END_TEST

START_TEST(a_choice_that_matches_nothing_is_warned_of_once) {
    setenv("CLCUDA_ICD_DEVICES", _i ? "pocl" : "opencl:absent", 1);
    FILE *log = tmpfile();
    ck_assert_ptr_nonnull(log);
    ck_assert_int_eq(dup2(fileno(log), STDERR_FILENO), STDERR_FILENO);
    count_devices(CL_DEVICE_NOT_FOUND);
    count_devices(CL_DEVICE_NOT_FOUND);
    rewind(log);
    int warnings = 0;
    for (char line[256]; fgets(line, sizeof line, log);)
        warnings += strstr(line, _i ? "CLCUDA_ICD_DEVICES=pocl matches no device"
                                    : "CLCUDA_ICD_DEVICES=opencl:absent matches no device") &&
                    (!_i || strstr(line, "is no back end"));
    fclose(log);
    ck_assert_int_eq(warnings, 1);
}
END_TEST

START_TEST(its_errors_do_not_reach_the_programs_own_handler) {
    clcuda_set_error_handler(clcuda_abort_on_error, NULL);
    cl_mem buffer = buffer_of(0, 4, NULL);
    EXPECT(clEnqueueFillBuffer(queue, buffer, "abc", 3, 0, 3, NO_EVENTS), CL_INVALID_VALUE);
    ck_assert_msg(strstr(last_message, "power of two"), "%s", last_message);
    ck_assert_ptr_null(clcuda_last_error());
    ck_assert_int_eq(clcuda_mute_errors(0), 0);
}
END_TEST

static _Atomic(int) has_begun, has_returned;

static void CL_CALLBACK linger(cl_event event, cl_int status, void *user) {
    (void)event;
    (void)status;
    (void)user;
    has_begun = 1;
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    has_returned = 1;
}

/* It runs where a driver's own teardown would. */
static void require_return(void) {
    if (!has_returned)
        _Exit(EXIT_FAILURE);
}

START_TEST(exit_waits_for_a_callback_that_is_running) {
    ck_assert_int_eq(atexit(require_return), 0);
    cl_event gate = user_event();
    cl_event *marker = new_event();
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, marker));
    OK(clSetEventCallback(*marker, CL_COMPLETE, linger, NULL));
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    await(&has_begun, 1);
    exit(EXIT_SUCCESS);
}
END_TEST

void add_platform_tests(Suite *suite) {
    TCase *listing = tcase_create("listing");
    tcase_set_timeout(listing, 60);
    suite_add_tcase(suite, listing);
    tcase_add_loop_test(listing, the_library_and_the_driver_list_the_same_device_and_not_each_other,
                        0, 2);
    tcase_add_test(listing, without_a_choice_it_has_only_devices_of_cuda_and_hip);
    tcase_add_loop_test(listing, a_choice_that_matches_nothing_is_warned_of_once, 0, 2);
    TCase *errors = add_case(suite, "errors");
    tcase_set_timeout(errors, 60);
    tcase_add_test(errors, its_errors_do_not_reach_the_programs_own_handler);
    tcase_add_test(errors, exit_waits_for_a_callback_that_is_running);
}
