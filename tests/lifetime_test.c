/* Release order, threads and processes. */
#include "support.h"

#include <pthread.h>

enum { THREADS = 8, ROUNDS = 200 };

START_TEST(parents_may_be_released_first) {
    clcuda_kernel *slow = basic_kernel("slow");
    clcuda_buffer *out = zeros(4);
    clcuda_host_buffer *pinned = clcuda_host_buffer_create(context, 4);
    clcuda_queue *own = queue;
    clcuda_context_release(context);
    context = NULL;
    queue = NULL;
    CLCUDA_AUTO(event) done = NULL;
    const int result = launch_slow(slow, own, out, NULL);
    clcuda_kernel_release(slow);
    clcuda_buffer_read_async(out, own, 0, 4, clcuda_host_buffer_data(pinned), &done);
    clcuda_queue_release(own);
    clcuda_buffer_release(out);
    EXPECT_OK(clcuda_event_wait(done));
    ck_assert_int_eq(*(int *)clcuda_host_buffer_data(pinned), result);
    clcuda_host_buffer_release(pinned);
}
END_TEST

START_TEST(work_in_flight_keeps_what_it_uses) {
    CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
    CLCUDA_AUTO(buffer) out = zeros(8);
    CLCUDA_AUTO(event) done = NULL;
    clcuda_queue *other = clcuda_queue_create(context, 0);
    clcuda_buffer *temporary = zeros(8);
    clcuda_host_buffer *pinned = clcuda_host_buffer_create(context, 4);
    *(int *)clcuda_host_buffer_data(pinned) = 77;
    const int result = launch_slow(slow, other, temporary, NULL);
    clcuda_buffer_write_async(temporary, other, 4, 4, clcuda_host_buffer_data(pinned), NULL);
    clcuda_buffer_copy_async(temporary, other, 0, 8, out, 0, &done);
    clcuda_host_buffer_release(pinned);
    clcuda_buffer_release(temporary);
    clcuda_queue_release(other);
    /* If either were freed early, these would take its place. */
    CLCUDA_AUTO(host_buffer) next_pinned = clcuda_host_buffer_create(context, 4);
    *(int *)clcuda_host_buffer_data(next_pinned) = 0;
    CLCUDA_AUTO(buffer) next = zeros(8);
    clcuda_event_wait(done);
    EXPECT_INTS(out, result, 77);
    EXPECT_INTS(next, 0, 0);
}
END_TEST

START_TEST(more_queues_than_a_word_has_bits_all_work) {
    CLCUDA_AUTO(buffer) out = zeros(70 * sizeof(int));
    clcuda_queue *queues[70];
    clcuda_event *events[70];
    int wanted[70];
    for (size_t i = 0; i < COUNT(queues); i++) {
        wanted[i] = (int)i + 1;
        queues[i] = clcuda_queue_create(context, 0);
        CLCUDA_AUTO(buffer) part = clcuda_buffer_create(context, 4, 0);
        if (i)
            clcuda_queue_wait(queues[i], events[i - 1]);
        clcuda_buffer_fill_async(part, queues[i], 0, 4, &wanted[i], 4, NULL);
        clcuda_buffer_copy_async(part, queues[i], 0, 4, out, 4 * i, &events[i]);
    }
    clcuda_queue_wait_all(queue, events, COUNT(events));
    for (size_t i = 0; i < COUNT(queues); i++) {
        clcuda_event_release(events[i]);
        clcuda_queue_release(queues[i]);
    }
    EXPECT_BYTES(out, wanted, sizeof wanted);
}
END_TEST

typedef struct {
    pthread_t thread;
    clcuda_kernel *add;
    clcuda_queue *queue; /* NULL: the thread makes its own */
    clcuda_buffer *out;
    int step;
    bool failed;
} launcher;

static void *launch_often(void *state) {
    launcher *l = state;
    CLCUDA_AUTO(queue)
    own = l->queue ? clcuda_queue_retain(l->queue) : clcuda_queue_create(context, 0);
    l->out = clcuda_buffer_create_from_host(context, 4, 0, (int[]){0});
    for (int i = 0; i < ROUNDS; i++)
        CLCUDA_LAUNCH(l->add, own, clcuda_range_1d(1, 1), l->out, l->step);
    clcuda_queue_finish(own);
    clcuda_kernel_release(l->add);
    l->failed = clcuda_last_error() != NULL;
    return NULL;
}

START_TEST(eight_threads_launch_one_kernel) {
    clcuda_kernel *add = basic_kernel("add");
    launcher launchers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        launchers[i] =
            (launcher){.add = clcuda_kernel_retain(add), .queue = _i ? queue : NULL, .step = i + 1};
        ck_assert_int_eq(pthread_create(&launchers[i].thread, NULL, launch_often, &launchers[i]),
                         0);
    }
    clcuda_kernel_release(add);
    for (int i = 0; i < THREADS; i++)
        pthread_join(launchers[i].thread, NULL);
    for (int i = 0; i < THREADS; i++) {
        ck_assert(!launchers[i].failed);
        EXPECT_INTS(launchers[i].out, ROUNDS * (i + 1));
        clcuda_buffer_release(launchers[i].out);
    }
}
END_TEST

typedef struct {
    int stage;
    clcuda_queue *queue;
    clcuda_kernel *kernel;
    clcuda_buffer *temporary, *out;
    clcuda_graph *graph;
    clcuda_event *done;
} relay;

static void *take_turn(void *state) {
    relay *r = state;
    if (r->stage == 0) {
        CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_basic_cl);
        clcuda_program_build(program, NULL);
        r->kernel = clcuda_kernel_create(program, "add");
        r->queue = clcuda_queue_create(context, 0);
        r->temporary = clcuda_buffer_create_from_host(context, 4, 0, (int[]){40});
        clcuda_queue_begin_recording(r->queue);
        clcuda_buffer_copy_async(r->temporary, r->queue, 0, 4, r->out, 0, NULL);
        r->graph = clcuda_queue_end_recording(r->queue);
    } else if (r->stage == 1) {
        CLCUDA_LAUNCH(r->kernel, r->queue, clcuda_range_1d(1, 1), r->temporary, 2);
        clcuda_graph_launch(r->graph, r->queue, &r->done);
    } else {
        clcuda_kernel_release(r->kernel);
        clcuda_queue_release(r->queue);
        clcuda_buffer_release(r->temporary);
        clcuda_graph_release(r->graph);
        clcuda_event_wait(r->done);
        clcuda_event_release(r->done);
    }
    return (void *)clcuda_last_error();
}

START_TEST(handles_are_made_used_and_released_on_three_threads) {
    CLCUDA_AUTO(buffer) out = zeros(4);
    for (relay r = {.out = out}; r.stage < 3; r.stage++) {
        pthread_t thread;
        void *error = NULL;
        ck_assert_int_eq(pthread_create(&thread, NULL, take_turn, &r), 0);
        pthread_join(thread, &error);
        ck_assert_ptr_null(error);
    }
    EXPECT_INTS(out, 42);
}
END_TEST

START_TEST(exiting_with_live_handles_keeps_the_exit_status) {
    ck_assert_int_eq(run_scenario("live-handles"), 42);
    ck_assert_int_eq(run_scenario("work-in-flight"), 42);
    ck_assert_int_eq(run_scenario("held-work"), 42);
    if (!ON_WINDOWS)
        ck_assert_int_eq(run_scenario("late-release"), 42);
}
END_TEST

START_TEST(a_faulting_kernel_loses_the_device_and_releases_still_work) {
    ck_assert_int_eq(run_scenario("fault"), 0);
}
END_TEST

void add_lifetime_tests(Suite *suite) {
    TCase *tests = add_case(suite, "lifetime");
    tcase_add_test(tests, parents_may_be_released_first);
    tcase_add_test(tests, work_in_flight_keeps_what_it_uses);
    tcase_add_test(tests, more_queues_than_a_word_has_bits_all_work);
    tcase_add_loop_test(tests, eight_threads_launch_one_kernel, 0, 2);
    tcase_add_test(tests, handles_are_made_used_and_released_on_three_threads);
    tcase_add_test(tests, exiting_with_live_handles_keeps_the_exit_status);
    if (info->vendor == CLCUDA_VENDOR_NVIDIA)
        tcase_add_test(tests, a_faulting_kernel_loses_the_device_and_releases_still_work);
    else
        skip("a faulting kernel", "this driver ends the whole process");
}
