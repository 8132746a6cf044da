#include "support.h"

#include <pthread.h>

START_TEST(a_graph_replays_launches_copies_and_fills_with_what_it_kept) {
    clcuda_kernel *add = basic_kernel("add");
    clcuda_buffer *scratch = zeros(32);
    CLCUDA_AUTO(buffer) out = zeros(16);
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(context, 12);
    int *host = clcuda_host_buffer_data(pinned);
    int pattern[] = {1, 2};
    clcuda_queue_begin_recording(queue);
    clcuda_buffer_fill_async(scratch, queue, 0, 32, pattern, sizeof pattern, NULL);
    pattern[0] = 99;
    clcuda_buffer_write_async(scratch, queue, 8, 4, host, NULL);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(8, 0), scratch, 10);
    clcuda_buffer_copy_async(scratch, queue, 0, 12, out, 4, NULL);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(1, 1), out, 1);
    clcuda_buffer_read_2d_async(out, queue, &(clcuda_rect){4, 2, 0, 12, 4, 0}, host, NULL);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_kernel_release(add);
    clcuda_buffer_release(scratch);
    CLCUDA_AUTO(buffer) in_its_place = zeros(32);
    EXPECT_INTS(out, 0, 0, 0, 0);
    for (int round = 1; round <= 3; round++) {
        CLCUDA_AUTO(event) done = NULL;
        host[0] = 100 * round;
        clcuda_graph_launch(graph, queue, &done);
        EXPECT_OK(clcuda_event_wait(done));
        ck_assert(host[1] == round && host[2] == 100 * round + 10);
        EXPECT_INTS(out, round, 11, 12, 100 * round + 10);
    }
    EXPECT_INTS(in_its_place, 0, 0, 0);
}
END_TEST

static void *intrude(void *buffer) {
    const bool refused =
        clcuda_buffer_fill_async(buffer, queue, 0, 4, "x", 1, NULL) == CLCUDA_ERROR_INVALID_STATE &&
        strstr(clcuda_last_error()->message, "another thread") &&
        !clcuda_queue_end_recording(queue);
    return refused ? buffer : NULL;
}

START_TEST(what_cannot_be_recorded_is_refused_and_the_recording_goes_on) {
    static char large[4 << 20];
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    CLCUDA_AUTO(buffer) out = zeros(sizeof large);
    CLCUDA_AUTO(event) earlier = NULL;
    const clcuda_range one = clcuda_range_1d(1, 1);
    clcuda_event *event = NULL;
    clcuda_queue_marker(queue, &earlier);
    EXPECT_NULL(clcuda_queue_end_recording(queue), INVALID_STATE, "not recording");
    clcuda_queue_begin_recording(queue);
    CLCUDA_AUTO(graph) empty = clcuda_queue_end_recording(queue);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(add, queue, one, out, 1);
#define REFUSED(call, words) EXPECT_FAILURE(call, INVALID_STATE, words)
    REFUSED(clcuda_queue_begin_recording(queue), "already");
    REFUSED(CLCUDA_LAUNCH_EVENT(add, queue, &event, one, out, 100), "asking for an event");
    REFUSED(clcuda_queue_marker(queue, &event), "asking for an event");
    REFUSED(clcuda_queue_wait(queue, earlier), "waiting for an event");
    REFUSED(clcuda_queue_finish(queue), "blocking");
    REFUSED(clcuda_buffer_fill(out, queue, 0, 4, "x", 1), "blocking");
    REFUSED(clcuda_buffer_write(out, queue, 0, sizeof large, large), "blocking");
    REFUSED(clcuda_buffer_write_async(out, queue, 0, 4, large, NULL), "clcuda_host_buffer");
    REFUSED(clcuda_graph_launch(empty, queue, NULL), "graph's launch");
    EXPECT_FAILURE(CLCUDA_LAUNCH(add, queue, one, out, 1.0), INVALID_ARGUMENT, "double");
    pthread_t thread;
    void *refused = NULL;
    ck_assert(pthread_create(&thread, NULL, intrude, out) == 0 &&
              pthread_join(thread, &refused) == 0 && refused);
    CLCUDA_LAUNCH(add, queue, one, out, 2);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_launch(graph, queue, NULL);
    clcuda_graph_launch(empty, queue, &event);
    clcuda_event_wait(event);
    clcuda_event_release(event);
    EXPECT_INTS(out, 3);
}
END_TEST

START_TEST(replays_on_several_queues_run_one_after_another) {
    CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
    CLCUDA_AUTO(kernel) add = clcuda_kernel_create(clcuda_kernel_program(slow), "add");
    CLCUDA_AUTO(buffer) count = zeros(4);
    CLCUDA_AUTO(buffer) held = zeros(4);
    CLCUDA_AUTO(buffer) spare = zeros(4);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    /* Two replays that overlapped would lose a count. */
    clcuda_queue_begin_recording(other);
    clcuda_buffer_copy_async(count, other, 0, 4, held, 0, NULL);
    launch_slow(slow, other, spare, NULL);
    CLCUDA_LAUNCH(add, other, clcuda_range_1d(1, 1), held, 1);
    clcuda_buffer_copy_async(held, other, 0, 4, count, 0, NULL);
    clcuda_graph *graph = clcuda_queue_end_recording(other);
    for (int i = 0; i < 4; i++)
        clcuda_graph_launch(graph, i % 2 ? queue : other, NULL);

    CLCUDA_AUTO(context) foreign = clcuda_context_create(device);
    CLCUDA_AUTO(queue) elsewhere = clcuda_queue_create(foreign, 0);
    EXPECT_FAILURE(clcuda_graph_launch(graph, elsewhere, NULL), WRONG_CONTEXT, "graph");
    clcuda_graph_release(graph);
    EXPECT_INTS(count, 4);
    clcuda_queue_begin_recording(other); /* and is released in the middle of it */
    CLCUDA_LAUNCH(add, other, clcuda_range_1d(1, 1), held, 1);
}
END_TEST

void add_graph_tests(Suite *suite) {
    TCase *tests = add_case(suite, "graph");
    tcase_add_test(tests, a_graph_replays_launches_copies_and_fills_with_what_it_kept);
    tcase_add_test(tests, what_cannot_be_recorded_is_refused_and_the_recording_goes_on);
    tcase_add_test(tests, replays_on_several_queues_run_one_after_another);
}
