/* A thread that waits for the device holds up no other, and what it has waited for is complete. */
#include "waiting.h"

#include "core/handles.h"
#include "support.h"

#include <clcuda/interop.h>
#include <pthread.h>
#include <unistd.h>

/* Stands between the test's context and its back end, on any device, to count calls and to act at
 * the moments when the library is in one. */
static struct {
    /* If not NULL, called before each wait for the device, and each look at an event. */
    _Atomic(void (*)(void)) on_wait, on_poll;
    atomic_int queues_made, flushes;
    atomic_bool fails_allocation, fails_submission; /* once, for want of device memory */
    bool device_is_slow;                            /* no look finds an event complete */
} spy;

static const clc_backend *real;

static void call_once(_Atomic(void (*)(void)) *hook) {
    void (*run)(void) = atomic_exchange(hook, NULL);
    if (run)
        run();
}

static clcuda_status finish(void *native) {
    call_once(&spy.on_wait);
    return real->finish(native);
}

static clcuda_status flush(void *native) {
    spy.flushes++;
    return real->flush(native);
}

static clcuda_status event_wait(void *native, const clc_native_event *event) {
    call_once(&spy.on_wait);
    return real->event_wait(native, event);
}

static clcuda_status event_poll(void *native, const clc_native_event *event, bool *complete) {
    call_once(&spy.on_poll);
    const clcuda_status status = real->event_poll(native, event, complete);
    *complete &= !spy.device_is_slow;
    return status;
}

static clcuda_status submit(void *native, const clc_command *commands, size_t count,
                            clc_native_event *event) {
    if (count && atomic_exchange(&spy.fails_submission, false))
        return CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY;
    const clc_copy *copy = count && commands->kind == CLC_COMMAND_COPY ? &commands->copy : NULL;
    if (copy &&
        (copy->blocks || (real->waits_in_pageable_copies && (copy->from.host || copy->to.host))))
        call_once(&spy.on_wait);
    return real->submit(native, commands, count, event);
}

static clcuda_status memory_create(void *native, size_t bytes, unsigned flags,
                                   const clcuda_image_info *image, clc_memory *memory) {
    return atomic_exchange(&spy.fails_allocation, false)
               ? CLCUDA_ERROR_OUT_OF_DEVICE_MEMORY
               : real->memory_create(native, bytes, flags, image, memory);
}

static clcuda_status queue_create(void *native, const clc_foreign *foreign, int priority,
                                  bool *timing, void **made) {
    spy.queues_made++;
    return real->queue_create(native, foreign, priority, timing, made);
}

static void start_spying(void) {
    static clc_backend spied;
    memset(&spy, 0, sizeof spy);
    real = context->backend;
    spied = *real;
    spied.flush = flush;
    spied.finish = finish;
    spied.event_wait = event_wait;
    spied.event_poll = event_poll;
    spied.submit = submit;
    spied.memory_create = memory_create;
    spied.queue_create = queue_create;
    context->backend = &spied;
}

static struct {
    pthread_t thread;
    void (*run)(void);
    bool has_started;
    atomic_bool has_ended;
} other;

static void *run_other(void *unused) {
    other.run();
    other.has_ended = true;
    return unused;
}

/* Starts `run` on another thread, and tells whether it has ended within that time. */
static bool ends_within(void (*run)(void), int milliseconds) {
    other.run = run;
    other.has_ended = false;
    other.has_started = pthread_create(&other.thread, NULL, run_other, NULL) == 0;
    while (!other.has_ended && milliseconds--)
        usleep(1000);
    return other.has_ended;
}

static void join_the_other_thread(void) {
    ck_assert_msg(other.has_started, "the library never came to that point");
    other.has_started = false;
    pthread_join(other.thread, NULL);
}

enum { BYTES = 256 << 10, PATIENCE_MS = 20000 };

static clcuda_buffer *shared, *counts;
static clcuda_kernel *add;
static clcuda_graph *graph;
static bool was_held_up;

static void fill(clcuda_buffer *buffer, clcuda_queue *on) {
    clcuda_buffer_fill_async(buffer, on, 0, 4, &(int){7}, 4, NULL);
}

/* Needs each lock that a waiting thread might hold, and never the device. */
static void go_about_other_business(void) {
    clcuda_context_release(clcuda_context_create(device));
    clcuda_queue_release(clcuda_queue_create(context, 0));
    clcuda_kernel_set_arg(add, 1, CLCUDA_ARG(1));
    fill(shared, queue);
    clcuda_graph_launch(graph, queue, NULL);
}

static void let_another_thread_work(void) {
    was_held_up = !ends_within(go_about_other_business, PATIENCE_MS);
}

static void release_a_busy_buffer(void) {
    CLCUDA_AUTO(buffer) busy = clcuda_buffer_create(context, BYTES, 0);
    fill(busy, queue);
}

static void trim_the_pool(void) {
    clcuda_context_trim_pool(context);
}

static void run_ahead_of_the_pool(void) {
    clcuda_context_set_pool_limit(context, BYTES - 1);
    clcuda_buffer_release(clcuda_buffer_create(context, 5000, 0));
}

static void run_out_of_memory_in_another_context(void) {
    CLCUDA_AUTO(context) second = clcuda_context_create(device);
    second->backend = context->backend;
    spy.fails_allocation = true;
    clcuda_buffer_release(clcuda_buffer_create(second, 5000, 0));
}

static void run_out_of_memory_in_a_launch(void) {
    spy.fails_submission = true;
    const clcuda_range one = clcuda_range_1d(1, 1);
    clcuda_kernel_enqueue(add, queue, &one, NULL);
}

static void read_behind_other_work(void) {
    static char host[BYTES];
    clcuda_buffer_read(shared, queue, 0, BYTES, host);
}

static void write_behind_other_work(void) {
    static char host[BYTES];
    clcuda_buffer_write(shared, queue, 0, BYTES, host);
}

/* The queue looks idle, but other code may have put work there. */
static void read_from_a_queue_that_other_code_has(void) {
    void (*on_wait)(void) = atomic_exchange(&spy.on_wait, NULL);
    clcuda_queue_finish(queue);
    spy.on_wait = on_wait;
    clcuda_queue_native(queue);
    read_behind_other_work();
}

static void release_a_borrowed_buffer(void) {
    CLCUDA_AUTO(buffer)
    lent = clcuda_buffer_wrap(context, clcuda_buffer_native(shared, NULL), 4, 0);
    fill(lent, queue);
}

static void move_a_graph_off_a_borrowed_queue(void) {
    CLCUDA_AUTO(queue) theirs = clcuda_queue_create(context, 0);
    clcuda_queue *borrowed = clcuda_queue_wrap(context, clcuda_queue_native(theirs), 0);
    clcuda_graph_launch(graph, borrowed, NULL);
    clcuda_queue_release(borrowed);
    clcuda_graph_launch(graph, queue, NULL);
}

static void (*const ways_to_wait[])(void) = {
    trim_the_pool,
    run_ahead_of_the_pool,
    run_out_of_memory_in_another_context,
    read_behind_other_work,
    write_behind_other_work,
    read_from_a_queue_that_other_code_has,
    release_a_borrowed_buffer,
    move_a_graph_off_a_borrowed_queue,
    run_out_of_memory_in_a_launch,
};

START_TEST(a_thread_that_waits_for_the_device_holds_up_no_other) {
    start_spying();
    /* A checked launch is never tried again, since its failure may be that of the copy after it. */
    context->is_checked &= ways_to_wait[_i] != run_out_of_memory_in_a_launch;
    shared = zeros(BYTES);
    counts = zeros(4);
    add = kernel_of(
        clcuda_program_create(context, "kernel void add(global int *p, int x) { *p += x; }"),
        "add");
    clcuda_kernel_set_arg(add, 0, CLCUDA_ARG(counts));
    clcuda_kernel_set_arg(add, 1, CLCUDA_ARG(1));
    clcuda_queue_begin_recording(queue);
    fill(counts, queue);
    graph = clcuda_queue_end_recording(queue);
    spy.device_is_slow = true;
    release_a_busy_buffer();
    spy.on_wait = let_another_thread_work;
    ways_to_wait[_i]();
    spy.on_wait = (void (*)(void))0;
    join_the_other_thread();
    spy.device_is_slow = false;
    clcuda_graph_release(graph);
    clcuda_kernel_release(add);
    clcuda_buffer_release(counts);
    clcuda_buffer_release(shared);
    ck_assert(!was_held_up);
}
END_TEST

static void overwrite(void) {
    clcuda_buffer_fill_async(shared, queue, 0, clcuda_buffer_size(shared), "b", 1, NULL);
}

static void let_another_thread_overwrite(void) {
    (void)ends_within(overwrite, 50);
}

/* It has more pieces than the ring, so that some are still to come when the first is looked at. */
START_TEST(no_command_comes_between_the_pieces_of_a_staged_transfer) {
    enum { LARGE = 33 << 20 };
    static char host[LARGE];
    const bool writes = _i;
    start_spying();
    context->stages = true;
    shared = clcuda_buffer_create(context, LARGE, 0);
    clcuda_buffer_fill(shared, queue, 0, LARGE, "a", 1);
    memset(host, 'c', LARGE);
    spy.on_poll = let_another_thread_overwrite;
    if (writes)
        clcuda_buffer_write(shared, queue, 0, LARGE, host);
    else
        clcuda_buffer_read(shared, queue, 0, LARGE, host);
    join_the_other_thread();
    if (writes)
        clcuda_buffer_read(shared, queue, 0, LARGE, host);
    clcuda_buffer_release(shared);
    ck_assert(host[0] == (writes ? 'b' : 'a') && memcmp(host, host + 1, LARGE - 1) == 0);
}
END_TEST

START_TEST(buffers_from_host_memory_share_one_queue) {
    start_spying();
    for (int i = 0; i < 5; i++) {
        CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create_from_host(context, sizeof i, 0, &i);
        EXPECT_INTS(buffer, i);
    }
    ck_assert_int_eq(spy.queues_made, 1);
}
END_TEST

/* On CUDA and HIP a flush is a query, which would spoil a capture that the other code has begun. */
START_TEST(a_queue_that_other_code_has_is_flushed_only_if_its_work_needs_that) {
    start_spying();
    CLCUDA_AUTO(queue) borrowed = clcuda_queue_wrap(context, clcuda_queue_native(queue), 0);
    clcuda_queue *on = _i ? borrowed : queue;
    CLCUDA_AUTO(event) marker = NULL;
    EXPECT_OK(clcuda_queue_marker(on, &marker));
    ck_assert_ptr_nonnull(clcuda_event_native(marker));
    EXPECT_OK(clcuda_queue_flush(on));
    ck_assert_int_eq(spy.flushes, real->needs_flushes ? 2 : 0);
}
END_TEST

/* The state between a last release and its leaving the list. */
START_TEST(a_host_buffer_on_its_way_out_is_not_taken_up_again) {
    CLCUDA_AUTO(host_buffer) dying = clcuda_host_buffer_create(context, 4);
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    void *data = clcuda_host_buffer_data(dying);
    clcuda_queue_begin_recording(queue);
    dying->references = 0;
    const clcuda_status status = clcuda_buffer_read_async(buffer, queue, 0, 4, data, NULL);
    const size_t references = dying->references++;
    clcuda_graph_release(clcuda_queue_end_recording(queue));
    EXPECT_FAILURE(status, INVALID_STATE, "clcuda_host_buffer");
    ck_assert_uint_eq(references, 0);
}
END_TEST

void add_waiting_tests(Suite *suite) {
    TCase *tests = add_case(suite, "waiting");
    tcase_add_loop_test(tests, a_thread_that_waits_for_the_device_holds_up_no_other, 0,
                        COUNT(ways_to_wait));
    tcase_add_loop_test(tests, no_command_comes_between_the_pieces_of_a_staged_transfer, 0, 2);
    tcase_add_test(tests, buffers_from_host_memory_share_one_queue);
    tcase_add_loop_test(tests, a_queue_that_other_code_has_is_flushed_only_if_its_work_needs_that,
                        0, 2);
    tcase_add_test(tests, a_host_buffer_on_its_way_out_is_not_taken_up_again);
}
