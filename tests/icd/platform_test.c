/* The driver beside PoCL in one loader, and beside the library in one program. */
#include <clcuda.h>

#include "support.h"

#include <stdlib.h>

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

START_TEST(its_errors_do_not_reach_the_programs_own_handler) {
    clcuda_set_error_handler(clcuda_abort_on_error, NULL);
    cl_mem buffer = buffer_of(0, 4, NULL);
    EXPECT(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 1, 4, &(int){0}, NO_EVENTS),
           CL_INVALID_VALUE);
    ck_assert_ptr_nonnull(strstr(last_message, "4 bytes at offset 1 goes past the end"));
    ck_assert_ptr_null(clcuda_last_error());
    ck_assert_int_eq(clcuda_mute_errors(0), 0);
}
END_TEST

void add_platform_tests(Suite *suite) {
    TCase *listing = tcase_create("listing");
    tcase_set_timeout(listing, 60);
    suite_add_tcase(suite, listing);
    tcase_add_loop_test(listing, the_library_and_the_driver_list_the_same_device_and_not_each_other,
                        0, 2);
    tcase_add_test(listing, without_a_choice_it_has_only_devices_of_cuda_and_hip);
    TCase *errors = add_case(suite, "errors");
    tcase_set_timeout(errors, 60);
    tcase_add_test(errors, its_errors_do_not_reach_the_programs_own_handler);
}
