/* Host calls and host events, what is held back behind them, priorities, and waits that sleep. */
#include "support.h"

#include <clcuda/interop.h>
#include <clcuda/primitives.h>
#include <pthread.h>
#include <unistd.h>

#define MIX_RANGE clcuda_range_1d(32, 32)

static clcuda_event *close_gate(clcuda_queue *on) {
    clcuda_event *gate = clcuda_event_create(context);
    EXPECT_OK(clcuda_queue_wait(on, gate));
    return gate;
}

static bool is_complete(clcuda_event *event) {
    int complete = 0;
    EXPECT_OK(clcuda_event_poll(event, &complete));
    return complete;
}

/* ---- Host calls ---- */

static void double_slowly(void *value) {
    const int before = *(int *)value;
    usleep(5000);
    *(int *)value = 2 * before;
}

START_TEST(a_host_call_comes_between_its_neighbours) {
    CLCUDA_AUTO(buffer) buffer = zeros(8);
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(context, sizeof(int));
    CLCUDA_AUTO(event) called = NULL;
    int *value = clcuda_host_buffer_data(pinned);
    *value = 0;
    clcuda_buffer_fill_async(buffer, queue, 0, 4, &(int){7}, 4, NULL);
    clcuda_buffer_read_async(buffer, queue, 0, 4, value, NULL);
    clcuda_queue_call(queue, double_slowly, value, &called);
    clcuda_queue_call(queue, double_slowly, value, NULL);
    clcuda_buffer_write_async(buffer, queue, 4, 4, value, NULL);
    EXPECT_INTS(buffer, 7, 28);
    ck_assert(is_complete(called));
    double ms = 0;
    if (!is_rusticl())
        EXPECT_OK(clcuda_event_elapsed_ms(called, &ms));
    if (is_real_gpu() && takes_cxx())
        ck_assert_double_ge(ms, 4);
}
END_TEST

typedef struct {
    clcuda_buffer *buffer;
    clcuda_queue *other;
    int seen;
    clcuda_status finishing, waiting;
} visit;

static void use_the_library(void *user) {
    visit *v = user;
    CLCUDA_AUTO(event) later = NULL;
    clcuda_buffer_read(v->buffer, v->other, 0, sizeof v->seen, &v->seen);
    clcuda_buffer_fill_async(v->buffer, queue, 0, 4, &(int){9}, 4, &later);
    v->finishing = clcuda_queue_finish(queue);
    v->waiting = clcuda_event_wait(later);
}

START_TEST(a_host_call_may_use_the_library_but_not_wait_for_itself) {
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(event) gate = close_gate(queue);
    CLCUDA_AUTO(event) called = NULL;
    visit v = {.buffer = buffer, other};
    clcuda_buffer_fill_async(buffer, queue, 0, 4, &(int){7}, 4, NULL);
    clcuda_queue_call(queue, use_the_library, &v, &called);
    clcuda_buffer_fill_async(buffer, queue, 0, 4, &(int){8}, 4, NULL);
    clcuda_event_signal(gate);
    EXPECT_OK(clcuda_event_wait(called));
    ck_assert_int_eq(v.seen, 7);
    ck_assert_int_eq(v.finishing, CLCUDA_ERROR_INVALID_STATE);
    ck_assert_int_eq(v.waiting, CLCUDA_ERROR_INVALID_STATE);
    EXPECT_INTS(buffer, 9);
}
END_TEST

static void use_a_follower(void *user) {
    visit *v = user;
    CLCUDA_AUTO(event) later = NULL;
    clcuda_buffer_fill_async(v->buffer, v->other, 0, 4, &(int){9}, 4, &later);
    v->finishing = clcuda_buffer_read(v->buffer, v->other, 0, sizeof v->seen, &v->seen);
    v->waiting = clcuda_event_wait(later);
}

/* Even a call that only enqueues waits, if other code has the queue too. */
START_TEST(a_host_call_does_not_wait_for_a_queue_that_waits_for_it) {
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    if (_i)
        ck_assert_ptr_nonnull(clcuda_queue_native(other));
    CLCUDA_AUTO(event) gate = close_gate(queue);
    CLCUDA_AUTO(event) called = NULL;
    visit v = {.buffer = buffer, other, .seen = -1};
    clcuda_queue_call(queue, use_a_follower, &v, &called);
    clcuda_queue_wait(other, called);
    clcuda_event_signal(gate);
    EXPECT_OK(clcuda_event_wait(called));
    EXPECT_OK(clcuda_queue_finish(other));
    ck_assert_int_eq(v.finishing, CLCUDA_ERROR_INVALID_STATE);
    ck_assert_int_eq(v.waiting, CLCUDA_ERROR_INVALID_STATE);
    ck_assert_int_eq(v.seen, -1);
    EXPECT_INTS(buffer, 9);
}
END_TEST

static void finish_the_other(void *user) {
    visit *v = user;
    v->finishing = clcuda_queue_finish(v->other);
}

START_TEST(of_two_host_calls_that_wait_for_each_other_one_is_refused) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(event) gate = close_gate(queue);
    visit visits[] = {{.other = other}, {.other = queue}};
    clcuda_queue_wait(other, gate);
    clcuda_queue_call(queue, finish_the_other, &visits[0], NULL);
    clcuda_queue_call(other, finish_the_other, &visits[1], NULL);
    clcuda_event_signal(gate);
    EXPECT_OK(clcuda_queue_finish(queue));
    EXPECT_OK(clcuda_queue_finish(other));
    ck_assert_int_eq(visits[0].finishing + visits[1].finishing, CLCUDA_ERROR_INVALID_STATE);
}
END_TEST

typedef struct {
    visit reading;
    clcuda_event *has_read;
    int turns;
} relay;

static void read_on_the_other(void *user) {
    visit *v = user;
    v->finishing = clcuda_buffer_read(v->buffer, v->other, 0, sizeof v->seen, &v->seen);
}

static void follow_after_some_turns(void *user) {
    relay *r = user;
    usleep(3000);
    if (r->turns--)
        clcuda_queue_call(r->reading.other, follow_after_some_turns, r, NULL);
    else
        clcuda_queue_wait(r->reading.other, r->has_read);
}

/* The other queue starts to wait for the call before the read is enqueued there, or after. */
START_TEST(a_read_in_a_host_call_is_done_or_refused_for_good) {
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create_from_host(context, 4, 0, &(int){7});
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(event) gate = close_gate(queue);
    relay r = {{.buffer = buffer, other, .seen = -1}, .turns = _i};
    clcuda_queue_wait(other, gate);
    clcuda_queue_call(queue, read_on_the_other, &r.reading, &r.has_read);
    clcuda_queue_call(other, follow_after_some_turns, &r, NULL);
    clcuda_event_signal(gate);
    EXPECT_OK(clcuda_queue_finish(queue));
    for (int turn = 0; turn <= _i + 1; turn++)
        EXPECT_OK(clcuda_queue_finish(other));
    clcuda_event_release(r.has_read);
    ck_assert_int_eq(r.reading.seen, r.reading.finishing == CLCUDA_ERROR_INVALID_STATE ? -1 : 7);
}
END_TEST

START_TEST(the_last_release_waits_for_host_calls) {
    int value = 1;
    clcuda_context *own = clcuda_context_create(device);
    clcuda_queue *on = clcuda_queue_create(own, 0);
    clcuda_buffer *buffer = clcuda_buffer_create_from_host(own, 4, 0, &(int){5});
    clcuda_event *gate = clcuda_event_create(own);
    if (_i)
        clcuda_queue_wait(on, gate);
    clcuda_queue_call(on, double_slowly, &value, NULL);
    clcuda_buffer_read_async(buffer, on, 0, 4, &value, NULL);
    clcuda_queue_call(on, double_slowly, &value, NULL);
    clcuda_context_release(own);
    clcuda_buffer_release(buffer);
    clcuda_queue_release(on);
    if (_i)
        ck_assert_int_eq(value, 1);
    clcuda_event_release(gate);
    ck_assert_int_eq(value, 10);
}
END_TEST

START_TEST(wrapped_host_memory_is_the_callers_again_after_its_release) {
    static _Alignas(4096) int memory[1024];
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create_from_host(context, 4, 0, &(int){5});
    clcuda_host_buffer *locked = clcuda_host_buffer_wrap(context, memory, sizeof memory);
    memory[0] = memory[1] = 0;
    clcuda_queue_call(queue, double_slowly, &memory[1], NULL);
    EXPECT_OK(clcuda_buffer_read_async(buffer, queue, 0, 4, memory, NULL));
    clcuda_host_buffer_release(locked);
    ck_assert_int_eq(memory[0], 5);
    CLCUDA_AUTO(host_buffer) again = clcuda_host_buffer_wrap(context, memory, sizeof memory);
    ck_assert_ptr_nonnull(again);
}
END_TEST

START_TEST(the_release_of_a_borrowed_buffer_waits_for_held_commands) {
    int value = 1;
    CLCUDA_AUTO(kernel) mix_in = mix_kernel();
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) ones = clcuda_buffer_create_from_host(context, 4, 0, "\1\1\1\1");
    CLCUDA_AUTO(buffer) own = zeros(4);
    clcuda_buffer *lent = clcuda_buffer_wrap(context, clcuda_buffer_native(own, NULL), 4, 0);
    clcuda_buffer *view = clcuda_buffer_create_view(lent, 0, 2);
    EXPECT_OK(clcuda_queue_finish(queue));
    clcuda_queue_call(other, double_slowly, &value, NULL);
    EXPECT_OK(_i ? CLCUDA_LAUNCH(mix_in, other, MIX_RANGE, view, ones, 2, 'a' - 1)
                 : clcuda_buffer_fill_async(view, other, 0, 2, "a", 1, NULL));
    clcuda_buffer_release(_i ? view : lent);
    clcuda_buffer_release(_i ? lent : view);
    ck_assert_int_eq(value, 2);
    EXPECT_BYTES(own, "aa", 2);
}
END_TEST

START_TEST(the_release_of_a_borrowed_event_or_queue_waits_for_held_commands) {
    int value = 1;
    CLCUDA_AUTO(queue) owner = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(event) marker = NULL;
    clcuda_queue_marker(owner, &marker);
    clcuda_event *event = clcuda_event_wrap(context, clcuda_event_native(marker), 0);
    clcuda_queue *on = _i ? clcuda_queue_wrap(context, clcuda_queue_native(owner), 0)
                          : clcuda_queue_create(context, 0);
    CLCUDA_AUTO(event) gate = close_gate(on);
    clcuda_queue_call(on, double_slowly, &value, NULL);
    EXPECT_OK(clcuda_queue_wait(on, _i ? marker : event));
    clcuda_event_signal(gate);
    clcuda_queue_release(on);
    clcuda_event_release(event);
    ck_assert_int_eq(value, 2);
}
END_TEST

/* ---- Host events ---- */

/* On CUDA, freeing memory and a kernel's first launch may wait for every stream. */
START_TEST(a_host_event_holds_up_its_queue_and_nothing_else) {
    static char large[4 << 20];
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) out = zeros(sizeof large);
    CLCUDA_AUTO(event) gate = close_gate(queue);
    CLCUDA_AUTO(event) done = NULL;
    clcuda_kernel *mix_in = mix_kernel();
    clcuda_buffer *ones = clcuda_buffer_create_from_host(context, 4, 0, "\1\1\1\1");
    clcuda_buffer *view = clcuda_buffer_create_view(ones, 0, 2);
    large[1] = 2;
    clcuda_buffer_write_async(out, queue, 0, sizeof large, large, NULL);
    CLCUDA_LAUNCH_EVENT(mix_in, queue, &done, MIX_RANGE, out, view, 2, 'a' - 1);
    clcuda_kernel_release(mix_in);
    clcuda_buffer_release(view);
    clcuda_buffer_release(ones);
    clcuda_context_trim_pool(context);
    clcuda_queue_flush(queue);
    clcuda_buffer_release(clcuda_buffer_create_from_host(context, 4, 0, "\2\2\2\2"));
    int early = -1;
    EXPECT_OK(clcuda_buffer_read(out, other, 0, sizeof early, &early));
    ck_assert(early == 0 && !is_complete(gate) && !is_complete(done));
    EXPECT_FAILURE(clcuda_buffer_fill_async(out, queue, 1, sizeof large, "", 1, NULL),
                   OUT_OF_BOUNDS, "filling");
    EXPECT_OK(clcuda_event_signal(gate));
    ck_assert(is_complete(gate));
    EXPECT_BYTES(out, "ag", 2);
    ck_assert(is_complete(done));
}
END_TEST

/* Asking for its native handle may move an image, which a held command must then find. */
START_TEST(an_images_transfers_are_held_too) {
    CLCUDA_AUTO(event) gate = close_gate(queue);
    clcuda_image *image =
        clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 2, 1, 0);
    char sent[] = "too soon";
    char got[9] = {0};
    clcuda_image_write_async(image, queue, NULL, sent, NULL);
    clcuda_image_read_async(image, queue, NULL, got, NULL);
    ck_assert_ptr_nonnull(clcuda_image_native(image));
    clcuda_image_release(image);
    strcpy(sent, "in time");
    clcuda_event_signal(gate);
    EXPECT_OK(clcuda_queue_finish(queue));
    ck_assert_str_eq(got, "in time");
}
END_TEST

static void *signal_soon(void *gate) {
    usleep(5000);
    clcuda_event_signal(gate);
    return NULL;
}

START_TEST(a_wait_passes_from_queue_to_queue) {
    CLCUDA_AUTO(queue) first = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) buffer = zeros(8);
    CLCUDA_AUTO(event) gate = close_gate(first);
    CLCUDA_AUTO(event) filled = NULL;
    pthread_t thread;
    clcuda_buffer_fill_async(buffer, first, 0, 4, &(int){7}, 4, &filled);
    clcuda_queue_wait(queue, filled);
    clcuda_buffer_copy_async(buffer, queue, 0, 4, buffer, 4, NULL);
    ck_assert_int_eq(pthread_create(&thread, NULL, signal_soon, gate), 0);
    if (_i)
        EXPECT_OK(clcuda_event_wait(gate));
    EXPECT_INTS(buffer, 7, 7);
    pthread_join(thread, NULL);
}
END_TEST

START_TEST(a_held_replay_keeps_its_arguments_and_its_turn) {
    CLCUDA_AUTO(kernel) mix_in = mix_kernel();
    CLCUDA_AUTO(queue) first = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(buffer) none = zeros(4);
    CLCUDA_AUTO(event) gate = close_gate(first);
    clcuda_queue_begin_recording(first);
    CLCUDA_LAUNCH(mix_in, first, MIX_RANGE, out, none, 1, 1);
    clcuda_graph *graph = clcuda_queue_end_recording(first);
    clcuda_graph_launch(graph, queue, NULL);
    clcuda_graph_set_arg(graph, 0, 3, CLCUDA_ARG(2));
    clcuda_graph_launch(graph, first, NULL);
    clcuda_graph_set_arg(graph, 0, 3, CLCUDA_ARG(7));
    clcuda_graph_launch(graph, queue, NULL);
    clcuda_graph_release(graph);
    clcuda_queue_begin_recording(first); /* what it holds is no part of this */
    clcuda_event_signal(gate);
    EXPECT_INTS(out, (1 * 3 + 2) * 3 + 7);
    CLCUDA_AUTO(graph) empty = clcuda_queue_end_recording(first);
    ck_assert_uint_eq(clcuda_graph_launch_count(empty), 0);
}
END_TEST

START_TEST(a_held_launch_tells_its_fault) {
    CLCUDA_AUTO(kernel)
    mix_in = kernel_of(
        built(clcuda_program_create(context, kernel_mix_cl), OPTIONS("-clcuda-check")), "mix_in");
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(buffer) in = zeros(8);
    int value = 1;
    clcuda_queue_call(queue, double_slowly, &value, NULL);
    CLCUDA_LAUNCH(mix_in, queue, MIX_RANGE, out, in, 5, 0);
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "mix_in");
}
END_TEST

START_TEST(what_a_host_event_cannot_do_is_refused) {
    CLCUDA_AUTO(event) gate = close_gate(queue);
    CLCUDA_AUTO(event) marker = NULL;
    clcuda_queue_marker(queue, &marker);
    EXPECT_FAILURE(clcuda_event_signal(marker), INVALID_VALUE, "clcuda_event_create");
    EXPECT_FAILURE(clcuda_event_elapsed_ms(gate, &(double){0}), INVALID_STATE, "no times");
    EXPECT_NULL(clcuda_event_native(gate), UNSUPPORTED, "host event");
    EXPECT_NULL(clcuda_event_native(marker), INVALID_STATE, "held on the host");
    EXPECT_NULL(clcuda_queue_native(queue), INVALID_STATE, "held on the host");
    clcuda_queue_begin_recording(queue);
    EXPECT_FAILURE(clcuda_queue_call(queue, free, NULL, NULL), INVALID_STATE, "a host call");
    EXPECT_FAILURE(clcuda_queue_wait(queue, gate), INVALID_STATE, "recording");
    EXPECT_FAILURE(clcuda_queue_finish(queue), INVALID_STATE, "recording");
    clcuda_graph_release(clcuda_queue_end_recording(queue));
    EXPECT_OK(clcuda_event_signal(gate));
    EXPECT_FAILURE(clcuda_event_signal(gate), INVALID_STATE, "already");
    ck_assert_ptr_nonnull(clcuda_event_native(marker));
}
END_TEST

START_TEST(other_codes_work_does_not_overtake_a_host_call) {
    int value = 1;
    clcuda_queue_call(queue, double_slowly, &value, NULL);
    CLCUDA_AUTO(queue) borrowed = clcuda_queue_wrap(context, clcuda_queue_native(queue), 0);
    ck_assert_int_eq(value, 2);
    clcuda_queue_call(borrowed, double_slowly, &value, NULL);
    ck_assert_int_eq(value, 4);
}
END_TEST

/* ---- Kinds of queue ---- */

START_TEST(a_queue_has_a_priority_or_the_missing_feature_is_named) {
    const unsigned priority = _i ? CLCUDA_QUEUE_LOW_PRIORITY : CLCUDA_QUEUE_HIGH_PRIORITY;
    EXPECT_NULL(
        clcuda_queue_create(context, CLCUDA_QUEUE_LOW_PRIORITY | CLCUDA_QUEUE_HIGH_PRIORITY),
        INVALID_VALUE, "both");
    EXPECT_NULL(clcuda_queue_wrap(context, clcuda_queue_native(queue), priority), INVALID_VALUE,
                "wrapped");
    if (!clcuda_device_has_feature(device, CLCUDA_FEATURE_QUEUE_PRIORITIES)) {
        EXPECT_NULL(clcuda_queue_create(context, priority), UNSUPPORTED, "queue_priorities");
        return;
    }
    CLCUDA_AUTO(queue) ranked = clcuda_queue_create(context, priority);
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    clcuda_buffer_fill(buffer, ranked, 0, 4, &(int){7}, 4);
    EXPECT_INTS(buffer, 7);
}
END_TEST

START_TEST(a_wait_that_sleeps_is_complete_too) {
    CLCUDA_AUTO(queue) sleeper = clcuda_queue_create(context, CLCUDA_QUEUE_SLEEP);
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    CLCUDA_AUTO(event) done = NULL;
    clcuda_buffer_fill_async(buffer, sleeper, 0, 4, &(int){7}, 4, &done);
    EXPECT_OK(_i ? clcuda_event_wait(done) : clcuda_queue_finish(sleeper));
    EXPECT_INTS(buffer, 7);
}
END_TEST

START_TEST(only_a_command_that_is_held_can_be_cancelled) {
    CLCUDA_AUTO(buffer) buffer = zeros(8);
    CLCUDA_AUTO(event) gate = close_gate(queue);
    CLCUDA_AUTO(event) cancelled = NULL;
    CLCUDA_AUTO(event) called = NULL;
    CLCUDA_AUTO(event) kept = NULL;
    clcuda_buffer_fill_async(buffer, queue, 0, 8, &(int){7}, 4, &cancelled);
    clcuda_queue_call(queue, free, NULL, &called);
    clcuda_buffer_fill_async(buffer, queue, 4, 4, &(int){9}, 4, &kept);
    EXPECT_OK(clcuda_event_cancel(cancelled));
    EXPECT_FAILURE(clcuda_event_cancel(cancelled), INVALID_STATE, "still held");
    EXPECT_FAILURE(clcuda_event_cancel(called), INVALID_STATE, "still held");
    EXPECT_FAILURE(clcuda_event_cancel(gate), INVALID_STATE, "still held");
    ck_assert(!is_complete(cancelled));
    EXPECT_OK(clcuda_event_signal(gate));
    EXPECT_INTS(buffer, 0, 9);
    ck_assert(is_complete(cancelled));
    EXPECT_FAILURE(clcuda_event_cancel(kept), INVALID_STATE, "still held");
}
END_TEST

/* Later commands count on these: a primitive, for one, clears memory for those that follow it. */
START_TEST(other_kinds_of_command_run_whatever_is_asked) {
    CLCUDA_AUTO(buffer) buffer = zeros(8);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    clcuda_queue_begin_recording(queue);
    CLCUDA_AUTO(graph) empty = clcuda_queue_end_recording(queue);
    int *mapped = clcuda_buffer_map(buffer, queue, 0, 4, CLCUDA_MAP_WRITE);
    CLCUDA_AUTO(event) gate = close_gate(queue);
    clcuda_event *events[4] = {0};
    *mapped = 7;
    clcuda_buffer_unmap(buffer, queue, mapped, &events[0]);
    clcuda_buffer_copy_across(buffer, queue, 0, 4, buffer, other, 4, &events[1]);
    clcuda_graph_launch(empty, queue, &events[2]);
    clcuda_scan_inclusive(queue, buffer, buffer, 0, CLCUDA_INT32, CLCUDA_SUM, &events[3]);
    for (size_t i = 0; i < COUNT(events); i++) {
        EXPECT_FAILURE(clcuda_event_cancel(events[i]), INVALID_STATE, "still held");
        clcuda_event_release(events[i]);
    }
    EXPECT_OK(clcuda_event_signal(gate));
    EXPECT_INTS(buffer, 7, 7);
}
END_TEST

void add_host_call_tests(Suite *suite) {
    TCase *tests = add_case(suite, "host calls");
    tcase_add_test(tests, a_host_call_comes_between_its_neighbours);
    tcase_add_test(tests, a_host_call_may_use_the_library_but_not_wait_for_itself);
    tcase_add_loop_test(tests, a_host_call_does_not_wait_for_a_queue_that_waits_for_it, 0, 2);
    tcase_add_test(tests, of_two_host_calls_that_wait_for_each_other_one_is_refused);
    tcase_add_loop_test(tests, a_read_in_a_host_call_is_done_or_refused_for_good, 0, 4);
    tcase_add_loop_test(tests, the_last_release_waits_for_host_calls, 0, 2);
    tcase_add_test(tests, wrapped_host_memory_is_the_callers_again_after_its_release);
    tcase_add_loop_test(tests, the_release_of_a_borrowed_buffer_waits_for_held_commands, 0, 2);
    tcase_add_loop_test(tests, the_release_of_a_borrowed_event_or_queue_waits_for_held_commands, 0,
                        2);
    tcase_add_test(tests, a_host_event_holds_up_its_queue_and_nothing_else);
    if (info->max_image_2d[0] && !is_rusticl())
        tcase_add_test(tests, an_images_transfers_are_held_too);
    tcase_add_loop_test(tests, a_wait_passes_from_queue_to_queue, 0, 2);
    tcase_add_test(tests, a_held_replay_keeps_its_arguments_and_its_turn);
    if (!is_stand_in())
        tcase_add_test(tests, a_held_launch_tells_its_fault);
    tcase_add_test(tests, only_a_command_that_is_held_can_be_cancelled);
    tcase_add_test(tests, other_kinds_of_command_run_whatever_is_asked);
    tcase_add_test(tests, what_a_host_event_cannot_do_is_refused);
    tcase_add_test(tests, other_codes_work_does_not_overtake_a_host_call);
    tcase_add_loop_test(tests, a_queue_has_a_priority_or_the_missing_feature_is_named, 0, 2);
    tcase_add_loop_test(tests, a_wait_that_sleeps_is_complete_too, 0, 2);
}
