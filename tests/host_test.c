/* What holds with no device at all: errors, selectors and argument macros. */
#include "support.h"

#include <pthread.h>

START_TEST(a_chain_of_calls_reports_its_root_cause_once) {
    clcuda_device *none = clcuda_device_open("vulkan");
    clcuda_context *c = clcuda_context_create(none);
    clcuda_queue *q = clcuda_queue_create(c, 0);
    clcuda_program *p = clcuda_program_create(c, "");
    clcuda_program_build(p, NULL);
    clcuda_buffer *b = clcuda_buffer_create(c, 4, 0);
    ck_assert_int_eq(CLCUDA_LAUNCH(clcuda_kernel_create(p, "k"), q, clcuda_range_1d(1, 0), b),
                     CLCUDA_ERROR_INVALID_HANDLE);
    ck_assert_str_eq(clcuda_device_get_info(none)->name, "");
    ck_assert_int_eq(errors_reported, 1);
    ck_assert_str_eq(clcuda_last_error()->call, "clcuda_device_open");
    EXPECT_ERROR(NO_DEVICE, "'vulkan' is no back end", "cuda, hip or opencl");
}
END_TEST

START_TEST(a_null_handle_is_reported_when_nothing_explains_it) {
    clcuda_event *event = (clcuda_event *)&event;
    EXPECT_FAILURE(clcuda_queue_marker(NULL, &event), INVALID_HANDLE, "queue is NULL");
    ck_assert_ptr_null(event);
    ck_assert_uint_eq(clcuda_buffer_size(NULL), 0);
    EXPECT_ERROR(INVALID_HANDLE, "buffer is NULL");
    ck_assert_int_eq(errors_reported, 2);
}
END_TEST

START_TEST(retaining_and_releasing_null_does_nothing) {
#define BOTH(type)                                                                                 \
    ck_assert_ptr_null(clcuda_##type##_retain(NULL));                                              \
    clcuda_##type##_release(NULL)
    BOTH(platform);
    BOTH(device);
    BOTH(context);
    BOTH(queue);
    BOTH(event);
    BOTH(buffer);
    BOTH(host_buffer);
    BOTH(program);
    BOTH(image);
    BOTH(graph);
    BOTH(kernel);
    ck_assert_int_eq(errors_reported, 0);
}
END_TEST

START_TEST(success_leaves_the_record_alone) {
    clcuda_queue_finish(NULL);
    clcuda_platform_count();
    ck_assert(!clcuda_device_available("cuda:no such card"));
    EXPECT_ERROR(INVALID_HANDLE, "queue is NULL");
}
END_TEST

static void *fail_on_own_thread(void *saw_none) {
    *(bool *)saw_none = !clcuda_last_error();
    clcuda_event_wait(NULL);
    return NULL;
}

START_TEST(each_thread_has_its_own_record) {
    clcuda_queue_finish(NULL);
    pthread_t thread;
    bool saw_none = false;
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_on_own_thread, &saw_none), 0);
    pthread_join(thread, NULL);
    ck_assert(saw_none);
    EXPECT_ERROR(INVALID_HANDLE, "queue is NULL");
}
END_TEST

static void handle_by_clearing(const clcuda_error *error, void *user) {
    *(clcuda_status *)user = error->status;
    clcuda_set_error_handler(NULL, NULL); /* would hang if handlers ran under the lock */
    clcuda_clear_error();
}

START_TEST(a_handler_gets_its_data_and_may_call_the_library) {
    clcuda_status seen = CLCUDA_OK;
    void *user = NULL;
    clcuda_set_error_handler(handle_by_clearing, &seen);
    ck_assert(clcuda_get_error_handler(&user) == handle_by_clearing);
    ck_assert_ptr_eq(user, &seen);
    clcuda_queue_finish(NULL);
    ck_assert_int_eq(seen, CLCUDA_ERROR_INVALID_HANDLE);
    ck_assert(clcuda_get_error_handler(NULL) == NULL);
}
END_TEST

START_TEST(a_muted_thread_records_failures_and_does_not_report_them) {
    clcuda_set_error_handler(clcuda_abort_on_error, NULL);
    ck_assert_int_eq(clcuda_mute_errors(1), 0);
    ck_assert_int_eq(clcuda_queue_finish(NULL), CLCUDA_ERROR_INVALID_HANDLE);
    ck_assert_int_eq(clcuda_last_error()->status, CLCUDA_ERROR_INVALID_HANDLE);
    ck_assert_int_eq(clcuda_mute_errors(0), 1);
    clcuda_clear_error();
    clcuda_set_error_handler(NULL, NULL);
}
END_TEST

START_TEST(the_stock_handler_aborts) {
    ck_assert_int_eq(run_scenario("abort"), ABORTED_STATUS);
}
END_TEST

START_TEST(statuses_and_back_ends_have_names) {
    ck_assert_str_eq(clcuda_status_name(CLCUDA_OK), "CLCUDA_OK");
    ck_assert_str_eq(clcuda_status_name(CLCUDA_ERROR_DRIVER), "CLCUDA_ERROR_DRIVER");
    ck_assert_str_eq(clcuda_status_name((clcuda_status)1000), "unknown status");
    ck_assert_str_eq(clcuda_backend_name(CLCUDA_BACKEND_HIP), "hip");
    ck_assert_str_eq(clcuda_backend_name((clcuda_backend)9), "none");
    ck_assert_str_eq(clcuda_version(), CLCUDA_VERSION);
}
END_TEST

START_TEST(a_selector_that_matches_nothing_says_what_there_is) {
    EXPECT_NULL(clcuda_device_open("OpenCL:99"), NO_DEVICE, "'OpenCL:99'", "\n  cuda", "\n  hip",
                "\n  opencl");
    EXPECT_NULL(clcuda_device_open("cuda:18446744073709551616"), NO_DEVICE, "no device matches");
    EXPECT_NULL(clcuda_platform_open(clcuda_platform_count()), NO_DEVICE, "no platform");
    char long_selector[400] = {0};
    memset(long_selector, 'x', sizeof long_selector - 1);
    EXPECT_NULL(clcuda_device_open(long_selector), LIMIT, "255");
}
END_TEST

START_TEST(a_back_end_that_is_not_built_says_so) {
    const int built_in[] = {0, CLCUDA_HAS_OPENCL, CLCUDA_HAS_CUDA, CLCUDA_HAS_HIP};
    const char *absence = clcuda_backend_absence((clcuda_backend)_i);
    ck_assert_int_eq(absence && strstr(absence, "-DBACKEND"), !built_in[_i]);
    ck_assert_int_eq(clcuda_device_available(clcuda_backend_name((clcuda_backend)_i)), !absence);
}
END_TEST

START_TEST(a_misspelt_target_is_refused) {
    EXPECT_NULL(clcuda_device_open_target("cuda:90"), NO_DEVICE,
                CLCUDA_HAS_CUDA ? "sm_90" : "cuda");
    EXPECT_NULL(clcuda_device_open_target("hip:mi250"), NO_DEVICE,
                CLCUDA_HAS_HIP ? "mi250" : "hip");
    EXPECT_NULL(clcuda_device_open_target(NULL), INVALID_VALUE, "target");
}
END_TEST

START_TEST(arguments_keep_their_type_and_bits) {
    const clcuda_arg args[] = {CLCUDA_ARG((short)-2), CLCUDA_ARG(7U), CLCUDA_ARG(1.0F),
                               CLCUDA_ARG(2.0), CLCUDA_ARG(clcuda_arg_local(48))};
    const clcuda_arg wanted[] = {{CLCUDA_ARG_SIGNED, 2, {0xfffe}},
                                 {CLCUDA_ARG_UNSIGNED, 4, {7}},
                                 {CLCUDA_ARG_FLOATING, 4, {0x3f800000}},
                                 {CLCUDA_ARG_FLOATING, 8, {0x4000000000000000}},
                                 {CLCUDA_ARG_LOCAL, 0, {48}}};
    ck_assert_mem_eq(args, wanted, sizeof wanted);
}
END_TEST

void add_host_tests(Suite *suite) {
    TCase *tests = add_case(suite, "host");
    tcase_add_test(tests, a_chain_of_calls_reports_its_root_cause_once);
    tcase_add_test(tests, a_null_handle_is_reported_when_nothing_explains_it);
    tcase_add_test(tests, retaining_and_releasing_null_does_nothing);
    tcase_add_test(tests, success_leaves_the_record_alone);
    tcase_add_test(tests, each_thread_has_its_own_record);
    tcase_add_test(tests, a_handler_gets_its_data_and_may_call_the_library);
    tcase_add_test(tests, a_muted_thread_records_failures_and_does_not_report_them);
    tcase_add_test(tests, the_stock_handler_aborts);
    tcase_add_test(tests, statuses_and_back_ends_have_names);
    tcase_add_test(tests, a_selector_that_matches_nothing_says_what_there_is);
    tcase_add_loop_test(tests, a_back_end_that_is_not_built_says_so, CLCUDA_BACKEND_OPENCL,
                        CLCUDA_BACKEND_HIP + 1);
    tcase_add_test(tests, a_misspelt_target_is_refused);
    tcase_add_test(tests, arguments_keep_their_type_and_bits);
}
