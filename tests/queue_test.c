#include "support.h"
#include "waiting.h"

START_TEST(getters_lend_the_parents) {
    ck_assert_ptr_eq(clcuda_queue_context(queue), context);
    ck_assert_ptr_eq(clcuda_queue_device(queue), device);
    ck_assert_ptr_eq(clcuda_context_device(context), device);
    EXPECT_NULL(clcuda_queue_create(context, 0x40), INVALID_VALUE, "0x40");
}
END_TEST

START_TEST(a_queue_waits_for_the_events_of_others) {
    CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
    CLCUDA_AUTO(queue) second = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(queue) third = clcuda_queue_create(context, CLCUDA_QUEUE_NO_TIMING);
    CLCUDA_AUTO(buffer) a = zeros(4);
    CLCUDA_AUTO(buffer) b = zeros(4);
    CLCUDA_AUTO(buffer) both = zeros(8);
    clcuda_event *events[2];
    const int result = launch_slow(slow, second, a, &events[0]);
    launch_slow(slow, third, b, NULL);
    clcuda_queue_marker(third, &events[1]);
    clcuda_queue_wait_all(queue, events, 2);
    clcuda_event_release(events[0]);
    clcuda_event_release(events[1]);
    clcuda_buffer_copy_async(a, queue, 0, 4, both, 0, NULL);
    clcuda_buffer_copy_async(b, queue, 0, 4, both, 4, NULL);
    EXPECT_INTS(both, result, result);
}
END_TEST

START_TEST(finishing_waits_for_work_that_was_flushed) {
    CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
    CLCUDA_AUTO(buffer) out = zeros(sizeof(int));
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    const int result = launch_slow(slow, other, out, NULL);
    clcuda_queue_flush(other);
    clcuda_queue_finish(other);
    EXPECT_INTS(out, result);
}
END_TEST

START_TEST(polling_alone_sees_an_event_complete) {
    CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(event) event = NULL;
    const int result = launch_slow(slow, queue, out, NULL);
    int read = 0;
    clcuda_buffer_read_async(out, queue, 0, sizeof read, &read, &event);
    for (int complete = 0; !complete;)
        EXPECT_OK(clcuda_event_poll(event, &complete));
    ck_assert_int_eq(read, result);
    EXPECT_FAILURE(clcuda_event_poll(event, NULL), INVALID_VALUE, "NULL");
    EXPECT_OK(clcuda_queue_wait(queue, event));
    EXPECT_OK(clcuda_queue_flush(queue));
}
END_TEST

START_TEST(a_span_of_events_holds_its_commands) {
    CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(event) first = NULL;
    CLCUDA_AUTO(event) second = NULL;
    launch_slow(slow, queue, out, &first);
    launch_slow(slow, queue, out, &second);
    double ms[3] = {0};
    EXPECT_OK(clcuda_event_elapsed_ms(second, &ms[1]));
    EXPECT_OK(clcuda_event_elapsed_ms(first, &ms[0]));
    EXPECT_OK(clcuda_event_between_ms(first, second, &ms[2]));
    ck_assert(ms[0] > 0 && ms[1] > 0);
    ck_assert_double_ge(ms[2], (ms[0] + ms[1]) * 0.999);
}
END_TEST

START_TEST(a_queue_without_timing_says_so) {
    CLCUDA_AUTO(queue) plain = clcuda_queue_create(context, CLCUDA_QUEUE_NO_TIMING);
    CLCUDA_AUTO(event) event = NULL;
    double ms = 1;
    clcuda_queue_marker(plain, &event);
    EXPECT_OK(clcuda_event_wait(event));
    EXPECT_FAILURE(clcuda_event_elapsed_ms(event, &ms), INVALID_STATE, "CLCUDA_QUEUE_NO_TIMING");
    ck_assert_double_eq(ms, 0);
}
END_TEST

START_TEST(objects_of_another_context_are_refused) {
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    CLCUDA_AUTO(queue) foreign = clcuda_queue_create(other, 0);
    CLCUDA_AUTO(buffer) theirs = clcuda_buffer_create(other, 4, 0);
    CLCUDA_AUTO(buffer) ours = zeros(4);
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    CLCUDA_AUTO(event) event = NULL;
    const clcuda_range one = clcuda_range_1d(1, 1);
    clcuda_queue_marker(foreign, &event);
    EXPECT_FAILURE(clcuda_queue_wait(queue, event), WRONG_CONTEXT, "event");
    EXPECT_FAILURE(clcuda_buffer_write(ours, foreign, 0, 4, "abcd"), WRONG_CONTEXT, "buffer");
    EXPECT_FAILURE(clcuda_buffer_copy(theirs, queue, 0, 4, ours, 0), WRONG_CONTEXT,
                   "source buffer");
    EXPECT_FAILURE(clcuda_buffer_fill(ours, foreign, 0, 4, "a", 1), WRONG_CONTEXT, "buffer");
    EXPECT_FAILURE(CLCUDA_LAUNCH(add, foreign, one, theirs, 1), WRONG_CONTEXT, "kernel");
    EXPECT_FAILURE(CLCUDA_LAUNCH(add, queue, one, theirs, 1), WRONG_CONTEXT, "'add'", "buffer");
    EXPECT_INTS(ours, 0);
}
END_TEST

void add_queue_tests(Suite *suite) {
    add_waiting_tests(suite);
    TCase *tests = add_case(suite, "queue");
    tcase_add_test(tests, getters_lend_the_parents);
    tcase_add_test(tests, a_queue_waits_for_the_events_of_others);
    tcase_add_test(tests, finishing_waits_for_work_that_was_flushed);
    tcase_add_test(tests, polling_alone_sees_an_event_complete);
    tcase_add_test(tests, a_queue_without_timing_says_so);
    tcase_add_test(tests, objects_of_another_context_are_refused);
    if (is_rusticl())
        skip("event times", "rusticl does not measure them");
    else
        tcase_add_test(tests, a_span_of_events_holds_its_commands);
}
