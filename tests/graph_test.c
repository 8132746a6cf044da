#include "support.h"

#include <clcuda/interop.h>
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

static void expect_to_be_native(clcuda_graph *graph) {
    if (clcuda_device_has_feature(device, CLCUDA_FEATURE_NATIVE_GRAPHS) && !getenv("CLCUDA_CHECK"))
        ck_assert_msg(clcuda_graph_native(graph), "the driver has refused to change the graph");
}

START_TEST(a_changed_argument_counts_from_the_next_replay) {
    CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
    CLCUDA_AUTO(kernel) add = clcuda_kernel_create(clcuda_kernel_program(slow), "add");
    CLCUDA_AUTO(buffer) first = zeros(4);
    CLCUDA_AUTO(buffer) second = zeros(4);
    CLCUDA_AUTO(buffer) spare = zeros(8);
    clcuda_queue_begin_recording(queue);
    clcuda_buffer_fill_async(spare, queue, 0, 8, "01234567", 8, NULL);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(0, 1), first, 5000);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(1, 1), first, 1);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(1, 1), first, 100);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    ck_assert_uint_eq(clcuda_graph_launch_count(graph), 3);
    ck_assert_ptr_eq(clcuda_graph_kernel(graph, 2), add);
    EXPECT_OK(clcuda_graph_set_arg(graph, 0, 1, CLCUDA_ARG(7000)));
    launch_slow(slow, queue, spare, NULL); /* so that earlier replays have yet to run */
    for (int i = 1; i <= 4; i++) {
        EXPECT_OK(clcuda_graph_set_arg(graph, 1, 1, CLCUDA_ARG(i)));
        if (i == 4)
            EXPECT_OK(clcuda_graph_set_arg(graph, 2, 0, CLCUDA_ARG(second)));
        clcuda_graph_launch(graph, queue, NULL);
    }
    EXPECT_INTS(first, 1 + 2 + 3 + 4 + 300);
    EXPECT_INTS(second, 100);
    expect_to_be_native(graph);
}
END_TEST

START_TEST(a_graph_keeps_a_new_buffer_and_gives_up_the_old) {
    CLCUDA_AUTO(kernel) aggregates = basic_kernel("aggregates");
    clcuda_buffer *old = zeros(1 << 16);
    CLCUDA_AUTO(buffer) whole = zeros(info->buffer_alignment + 16);
    clcuda_buffer *view = clcuda_buffer_create_view(whole, info->buffer_alignment, 16);
    struct {
        int count;
        float scale;
        int64_t offset;
    } settings = {1, 2, 3};
    const clcuda_arg by_value = clcuda_arg_bytes(&settings, sizeof settings);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(aggregates, queue, clcuda_range_1d(1, 1), old, by_value,
                  clcuda_arg_bytes((float[]){4, 0, 0, 5}, 16));
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_buffer_release(old);
    const uint64_t used = clcuda_context_pool_stats(context).used_bytes;
    settings.count = 6;
    EXPECT_OK(clcuda_graph_set_arg(graph, 0, 1, by_value));
    settings.count = 99;
    EXPECT_OK(clcuda_graph_set_arg(graph, 0, 0, CLCUDA_ARG(view)));
    clcuda_buffer_release(view);
    ck_assert_uint_eq(clcuda_context_pool_stats(context).used_bytes, used - (1 << 16));
    clcuda_graph_launch(graph, queue, NULL);
    CLCUDA_AUTO(buffer) result = clcuda_buffer_create_view(whole, info->buffer_alignment, 16);
    EXPECT_INTS(result, 6, 2, 3, 9);
    expect_to_be_native(graph);
}
END_TEST

/* On CUDA and HIP this range is two native launches. */
START_TEST(a_change_reaches_the_last_group_of_a_ragged_range) {
    CLCUDA_AUTO(kernel)
    set = kernel_of(built(clcuda_program_create(context, "kernel void set(global int *out, int x) {"
                                                         "    out[get_global_id(0)] = x;"
                                                         "}"),
                          OPTIONS("-cl-std=CL3.0")),
                    "set");
    CLCUDA_AUTO(buffer) out = zeros(16);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(set, queue, clcuda_range_1d(3, 2), out, 1);
    CLCUDA_LAUNCH(set, queue, clcuda_range_1d(1, 1), out, 2);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_set_arg(graph, 0, 1, CLCUDA_ARG(3));
    clcuda_graph_set_arg(graph, 1, 1, CLCUDA_ARG(4));
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(out, 4, 3, 3, 0);
    expect_to_be_native(graph);
}
END_TEST

START_TEST(a_change_that_is_refused_leaves_the_graph_as_it_was) {
    CLCUDA_AUTO(kernel)
    kernel = kernel_of(clcuda_program_create(context,
                                             "kernel void k(global int *out, int x, local int *l) {"
                                             "    *l = x, *out = *l;"
                                             "}"),
                       "k");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    CLCUDA_AUTO(buffer) foreign = clcuda_buffer_create(other, 4, 0);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), out, 7, clcuda_arg_local(4));
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
#define SET(...) clcuda_graph_set_arg(graph, __VA_ARGS__)
    EXPECT_FAILURE(SET(1, 1, CLCUDA_ARG(1)), INVALID_VALUE, "no launch 1", "count is 1");
    EXPECT_NULL(clcuda_graph_kernel(graph, 1), INVALID_VALUE, "no launch 1");
    EXPECT_FAILURE(SET(0, 3, CLCUDA_ARG(1)), INVALID_ARGUMENT, "no parameter 3");
    EXPECT_FAILURE(SET(0, 1, CLCUDA_ARG(1.0)), INVALID_ARGUMENT, "'x'", "double");
    EXPECT_FAILURE(SET(0, 0, CLCUDA_ARG(foreign)), WRONG_CONTEXT, "'out'");
    EXPECT_FAILURE(SET(0, 2, clcuda_arg_local(1 << 30)), INVALID_RANGE, "local memory");
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(out, 7);
    EXPECT_OK(SET(0, 2, clcuda_arg_local(4096)));
    EXPECT_OK(SET(0, 1, CLCUDA_ARG(8)));
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(out, 8);
    expect_to_be_native(graph);
}
END_TEST

START_TEST(a_checked_launch_is_held_to_the_size_of_its_new_buffer) {
    CLCUDA_AUTO(kernel)
    add = kernel_of(
        built(clcuda_program_create(context, "kernel void add(global int *out) { out[1]++; }"),
              OPTIONS("-clcuda-check")),
        "add");
    CLCUDA_AUTO(buffer) enough = zeros(8);
    CLCUDA_AUTO(buffer) short_one = zeros(4);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(add, queue, clcuda_range_1d(1, 1), enough);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    clcuda_graph_launch(graph, queue, NULL);
    clcuda_graph_set_arg(graph, 0, 0, CLCUDA_ARG(short_one));
    EXPECT_INTS(enough, 0, 1);
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "add", "out");
}
END_TEST

void add_graph_tests(Suite *suite) {
    TCase *tests = add_case(suite, "graph");
    tcase_add_test(tests, a_graph_replays_launches_copies_and_fills_with_what_it_kept);
    tcase_add_test(tests, what_cannot_be_recorded_is_refused_and_the_recording_goes_on);
    tcase_add_test(tests, replays_on_several_queues_run_one_after_another);
    tcase_add_test(tests, a_changed_argument_counts_from_the_next_replay);
    tcase_add_test(tests, a_graph_keeps_a_new_buffer_and_gives_up_the_old);
    tcase_add_test(tests, a_change_that_is_refused_leaves_the_graph_as_it_was);
    tcase_add_test(tests, a_checked_launch_is_held_to_the_size_of_its_new_buffer);
    if (info->has_non_uniform_groups && info->version_major >= 3)
        tcase_add_test(tests, a_change_reaches_the_last_group_of_a_ragged_range);
}
