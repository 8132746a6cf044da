/* User events, callbacks and profiling. */
#include "support.h"

#include <pthread.h>
#include <time.h>

START_TEST(a_user_event_holds_commands_and_their_callbacks_back) {
    static _Atomic(int) told;
    told = CL_QUEUED;
    cl_mem buffer = buffer_of(0, sizeof(cl_int), NULL);
    cl_event gate = user_event();
    cl_event *filled = new_event();
    OK(clEnqueueFillBuffer(queue_on(devices[0]), buffer, &(cl_int){8}, 4, 0, 4, 1, &gate, filled));
    OK(clSetEventCallback(*filled, CL_COMPLETE, note_status, (void *)&told));
    OK(clEnqueueBarrierWithWaitList(queue, 1, filled, NULL));
    EXPECT(status_of(gate), CL_SUBMITTED);
    EXPECT(status_of(*filled), CL_QUEUED);
    EXPECT(told, CL_QUEUED);
    EXPECT(clSetUserEventStatus(*filled, CL_COMPLETE), CL_INVALID_EVENT);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT(clSetUserEventStatus(gate, CL_COMPLETE), CL_INVALID_OPERATION);
    await(&told, CL_COMPLETE);
    ck_assert_int_eq(int_at(buffer, 0), 8);
}
END_TEST

START_TEST(a_failed_user_event_fails_all_that_waits_for_it) {
    static _Atomic(int) told;
    cl_event gate = user_event();
    cl_event *first = new_event();
    cl_event *second = new_event();
    OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, first));
    OK(clEnqueueMarkerWithWaitList(queue, 1, first, second));
    OK(clSetEventCallback(gate, CL_COMPLETE, note_status, (void *)&told));
    OK(clSetUserEventStatus(gate, -7));
    await(&told, -7);
    EXPECT(clWaitForEvents(1, second), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_int_lt(status_of(*first), 0);
    EXPECT(clEnqueueReadBuffer(queue, buffer_of(0, 4, NULL), CL_TRUE, 0, 4, &(int){0}, 1, second,
                               NULL),
           CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}
END_TEST

START_TEST(a_blocking_write_after_a_failed_event_does_not_run) {
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){1});
    cl_event gate = user_event();
    OK(clSetUserEventStatus(gate, -1));
    EXPECT(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, 4, &(cl_int){2}, 1, &gate, NULL),
           CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_int_eq(int_at(buffer, 0), 1);
}
END_TEST

/* Once it fails before they are enqueued, and once after. */
START_TEST(no_command_that_depends_on_a_failed_user_event_runs) {
    cl_int values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    cl_int read[8] = {0};
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof values, values);
    cl_command_queue other = queue_on(devices[device_count - 1]);
    cl_event gate = user_event();
    cl_event *filled = new_event();
    if (_i)
        OK(clSetUserEventStatus(gate, -1));
    OK(clEnqueueFillBuffer(queue, buffer, &(cl_int){9}, 4, 0, 4, 1, &gate, filled));
    OK(clEnqueueNDRangeKernel(other, adding(buffer, 10), 1, NULL, &(size_t){8}, &(size_t){1}, 1,
                              filled, NULL));
    OK(clEnqueueReadBufferRect(other, buffer, CL_FALSE, TRIPLE(0, 0, 0), TRIPLE(0, 0, 0),
                               TRIPLE(4, 1, 3), 4, 8, 0, 0, read, 1, filled, NULL));
    OK(clEnqueueFillBuffer(other, buffer, &(cl_int){80}, 4, 28, 4, NO_EVENTS));
    if (!_i)
        OK(clSetUserEventStatus(gate, -1));
    OK(clFinish(other));
    ck_assert_mem_eq(read, (cl_int[8]){0}, sizeof read);
    OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof read, read, NO_EVENTS));
    values[7] = 80;
    ck_assert_mem_eq(read, values, sizeof read);
    ck_assert_int_lt(status_of(*filled), 0);
}
END_TEST

START_TEST(a_command_needs_all_its_user_events_and_ends_when_one_fails) {
    const cl_event gates[] = {user_event(), user_event(), user_event()};
    cl_event *marker = new_event();
    OK(clEnqueueMarkerWithWaitList(queue, 3, gates, marker));
    OK(clSetUserEventStatus(gates[0], CL_COMPLETE));
    EXPECT(status_of(*marker), CL_QUEUED);
    OK(clSetUserEventStatus(gates[2], -1));
    expect_queue_to_drain();
    ck_assert_int_lt(status_of(*marker), 0);
}
END_TEST

/* Each link waits for the one before, and for a user event of its own. The middle one fails. */
START_TEST(a_long_chain_of_commands_runs_up_to_the_user_event_that_fails) {
    enum { LINKS = 4000 };
    static cl_event gates[LINKS];
    use_one_device();
    cl_mem buffer = buffer_of(0, sizeof(cl_int), NULL);
    cl_event *latest = new_event();
    OK(clEnqueueMarkerWithWaitList(queue, 0, NULL, latest));
    for (cl_int i = 0; i < LINKS; i++) {
        const cl_event waits[] = {*latest, gates[i] = clCreateUserEvent(context, NULL)};
        OK(clEnqueueFillBuffer(queue, buffer, &i, sizeof i, 0, sizeof i, 2, waits, latest));
        OK(clReleaseEvent(waits[0]));
    }
    for (int i = LINKS; i--;) {
        OK(clSetUserEventStatus(gates[i], i == LINKS / 2 ? -1 : CL_COMPLETE));
        OK(clReleaseEvent(gates[i]));
    }
    ck_assert_int_eq(int_at(buffer, 0), LINKS / 2 - 1);
    EXPECT(status_of(*latest), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}
END_TEST

START_TEST(a_user_event_lasts_while_a_command_waits_for_it) {
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){1});
    cl_event gate = clCreateUserEvent(context, NULL);
    OK(clEnqueueFillBuffer(queue, buffer, &(cl_int){2}, 4, 0, 4, 1, &gate, NULL));
    OK(clReleaseEvent(gate));
    OK(clSetUserEventStatus(gate, -1));
    ck_assert_int_eq(int_at(buffer, 0), 1);
}
END_TEST

START_TEST(a_command_that_the_library_refuses_does_not_leave_its_queue_waiting) {
    cl_mem buffer = buffer_of(0, 12, NULL);
    cl_event gate = user_event();
    EXPECT(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 4, 8, 1, &gate, NULL),
           CL_MEM_COPY_OVERLAP);
    EXPECT(clEnqueueFillBuffer(queue, buffer, "abc", 3, 0, 3, 1, &gate, NULL), CL_INVALID_VALUE);
    EXPECT(clEnqueueNDRangeKernel(queue, adding(buffer, 1), 1, NULL, &(size_t){3}, &(size_t){2}, 1,
                                  &gate, NULL),
           CL_INVALID_WORK_GROUP_SIZE);
    expect_queue_to_drain();
}
END_TEST

static void *complete_soon(void *gate) {
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    clSetUserEventStatus(gate, CL_COMPLETE);
    return NULL;
}

/* A read, and a map without a copy. */
START_TEST(a_call_that_blocks_goes_on_when_another_thread_completes_its_user_event) {
    use_one_device();
    cl_mem buffer = buffer_of(CL_MEM_COPY_HOST_PTR, sizeof(cl_int), &(cl_int){3});
    cl_event gate = user_event();
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, complete_soon, gate), 0);
    cl_int *value = &(cl_int){0};
    if (_i)
        value = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 1, &gate, NULL, NULL);
    else
        OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 4, value, 1, &gate, NULL));
    EXPECT(status_of(gate), CL_COMPLETE);
    ck_assert_int_eq(*value, 3);
    pthread_join(thread, NULL);
}
END_TEST

static pthread_t test_thread;
static _Atomic(int) calls, calls_on_test_thread;

static void CL_CALLBACK count_call(cl_event event, cl_int status, void *user) {
    (void)event;
    (void)status;
    (void)user;
    calls_on_test_thread += pthread_equal(pthread_self(), test_thread) != 0;
    calls++;
}

/* The program may hold a lock there which that callback takes. */
START_TEST(setting_a_user_event_runs_no_callback_of_another_event_on_that_thread) {
    enum { TURNS = 4 };
    test_thread = pthread_self();
    for (int turn = 0; turn < TURNS; turn++) {
        cl_event gate = user_event();
        cl_event unrelated = user_event();
        cl_event *marker = new_event();
        OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, marker));
        OK(clSetEventCallback(*marker, CL_SUBMITTED, count_call, NULL));
        OK(clSetUserEventStatus(gate, CL_COMPLETE));
        OK(clSetUserEventStatus(unrelated, CL_COMPLETE));
        await(&calls, turn + 1);
    }
    ck_assert_int_eq(calls_on_test_thread, 0);
}
END_TEST

static cl_ulong time_of(cl_event event, cl_profiling_info name) {
    cl_ulong time = 0;
    OK(clGetEventProfilingInfo(event, name, sizeof time, &time, NULL));
    return time;
}

START_TEST(the_times_of_commands_are_in_order) {
    enum { BYTES = 4 << 20 };
    cl_mem buffer = buffer_of(0, BYTES, NULL);
    cl_event gate = user_event();
    cl_event *fills[] = {new_event(), new_event()};
    for (int i = 0; i < 2; i++)
        OK(clEnqueueFillBuffer(queue, buffer, &i, sizeof i, 0, BYTES, 1, &gate, fills[i]));
    EXPECT(clGetEventProfilingInfo(*fills[0], CL_PROFILING_COMMAND_END, 0, NULL, NULL),
           CL_PROFILING_INFO_NOT_AVAILABLE);
    OK(clSetUserEventStatus(gate, CL_COMPLETE));
    OK(clFinish(queue));
    ck_assert_uint_gt(time_of(*fills[0], CL_PROFILING_COMMAND_QUEUED), 0);
    for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name < CL_PROFILING_COMMAND_COMPLETE;
         name++)
        ck_assert_uint_le(time_of(*fills[0], name), time_of(*fills[0], name + 1));
    ck_assert_uint_lt(time_of(*fills[0], CL_PROFILING_COMMAND_START),
                      time_of(*fills[0], CL_PROFILING_COMMAND_END));
    ck_assert_uint_le(time_of(*fills[0], CL_PROFILING_COMMAND_END),
                      time_of(*fills[1], CL_PROFILING_COMMAND_START));
}
END_TEST

START_TEST(a_command_starts_after_the_end_of_one_that_it_awaits_on_another_queue) {
    enum { QUEUES = 7, BYTES = 4 << 20 };
    use_one_device();
    cl_mem buffer = buffer_of(0, BYTES, NULL);
    cl_command_queue queues[QUEUES] = {queue};
    for (int i = 1; i < QUEUES; i++)
        queues[i] = queue_on(devices[0]);
    cl_event *fills[QUEUES];
    for (int i = 0; i < QUEUES; i++)
        OK(clEnqueueFillBuffer(queues[i], buffer, &i, sizeof i, 0, BYTES, i > 0,
                               i ? fills[i - 1] : NULL, fills[i] = new_event()));
    OK(clFinish(queues[QUEUES - 1]));
    for (int i = 1; i < QUEUES; i++)
        ck_assert_uint_le(time_of(*fills[i - 1], CL_PROFILING_COMMAND_END),
                          time_of(*fills[i], CL_PROFILING_COMMAND_START));
}
END_TEST

void add_event_tests(Suite *suite) {
    TCase *tests = add_case(suite, "events");
    tcase_add_test(tests, a_user_event_holds_commands_and_their_callbacks_back);
    tcase_add_test(tests, a_failed_user_event_fails_all_that_waits_for_it);
    tcase_add_test(tests, a_blocking_write_after_a_failed_event_does_not_run);
    tcase_add_loop_test(tests, no_command_that_depends_on_a_failed_user_event_runs, 0, 2);
    tcase_add_test(tests, a_command_needs_all_its_user_events_and_ends_when_one_fails);
    tcase_add_test(tests, a_long_chain_of_commands_runs_up_to_the_user_event_that_fails);
    tcase_add_test(tests, a_user_event_lasts_while_a_command_waits_for_it);
    tcase_add_test(tests, a_command_that_the_library_refuses_does_not_leave_its_queue_waiting);
    tcase_add_loop_test(
        tests, a_call_that_blocks_goes_on_when_another_thread_completes_its_user_event, 0, 2);
    tcase_add_test(tests, setting_a_user_event_runs_no_callback_of_another_event_on_that_thread);
    tcase_add_test(tests, the_times_of_commands_are_in_order);
    tcase_add_test(tests, a_command_starts_after_the_end_of_one_that_it_awaits_on_another_queue);
}
