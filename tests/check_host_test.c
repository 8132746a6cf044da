/* The host's side of checked mode: what a launch passes, and which call tells of its fault. */
#include "check_host.h"

#include <clcuda/primitives.h>
#include <pthread.h>

static const char poke_source[] = "kernel void poke(global int *p, int at) {\n"
                                  "    p[at] = 7;\n"
                                  "}\n"
                                  "kernel void share(local int *l, global int *p, int at) {\n"
                                  "    l[at] = 1;\n"
                                  "    *p = *l;\n"
                                  "}\n";

enum { INTS = 10, RIGHT = 0, WRONG = INTS };

static clcuda_kernel *poke;
static clcuda_buffer *ints;

static clcuda_kernel *checked_kernel(const char *name) {
    return kernel_of(built(clcuda_program_create(context, poke_source), OPTIONS("-clcuda-check")),
                     name);
}

static void set_up(void) {
    poke = checked_kernel("poke");
    ints = zeros(INTS * sizeof(int));
}

static void tear_down(void) {
    clcuda_kernel_release(poke);
    clcuda_buffer_release(ints);
}

static void launch(clcuda_queue *on, int at, clcuda_event **event) {
    EXPECT_OK(CLCUDA_LAUNCH_EVENT(poke, on, event, clcuda_range_1d(1, 1), ints, at));
}

static clcuda_status outcome(clcuda_buffer *buffer, int at) {
    EXPECT_OK(CLCUDA_LAUNCH(poke, queue, clcuda_range_1d(1, 1), buffer, at));
    return clcuda_queue_finish(queue);
}

/* ---- Sizes ---- */

START_TEST(a_buffer_has_the_size_that_was_asked_for) {
    clcuda_buffer_release(clcuda_buffer_create(context, 256, 0));
    CLCUDA_AUTO(buffer) pooled = clcuda_buffer_create(context, 252, 0);
    ck_assert_uint_eq(clcuda_context_pool_stats(context).hits, 1);
    EXPECT_OK(outcome(pooled, 62));
    EXPECT_FAILURE(outcome(pooled, 63), KERNEL_FAULT, "source:2:", "'poke'", "252 bytes");
}
END_TEST

START_TEST(a_view_has_its_own_bounds) {
    const size_t start = info->buffer_alignment;
    CLCUDA_AUTO(buffer) whole = zeros(2 * start + 16);
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(whole, start, 8);
    CLCUDA_AUTO(buffer) around = clcuda_buffer_create_view(whole, start - 4, 16);
    EXPECT_OK(outcome(view, 1));
    EXPECT_FAILURE(outcome(view, 2), KERNEL_FAULT, "offset 8", "has 8 bytes");
    EXPECT_FAILURE(outcome(view, -1), KERNEL_FAULT, "offset -4");
    EXPECT_INTS(around, 0, 0, 7, 0);
}
END_TEST

START_TEST(null_empty_and_read_only_buffers_take_no_write) {
    CLCUDA_AUTO(buffer) empty = clcuda_buffer_create(context, 0, 0);
    CLCUDA_AUTO(buffer)
    fixed = clcuda_buffer_create_from_host(context, 4, CLCUDA_BUFFER_READ_ONLY, &(int){5});
    EXPECT_FAILURE(outcome(empty, 0), KERNEL_FAULT, "has 0 bytes");
    EXPECT_FAILURE(outcome(fixed, 0), KERNEL_FAULT, "has 4 bytes", "read-only");
    EXPECT_INTS(fixed, 5);
    EXPECT_OK(CLCUDA_LAUNCH(poke, queue, clcuda_range_1d(1, 1), clcuda_arg_null(), 0));
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "has 0 bytes");
}
END_TEST

START_TEST(stored_arguments_and_local_memory_have_sizes) {
    CLCUDA_AUTO(kernel) share = clcuda_kernel_create(clcuda_kernel_program(poke), "share");
    const clcuda_range one = clcuda_range_1d(1, 1);
    ck_assert_uint_eq(clcuda_kernel_signature(share)->parameter_count, 3);
    clcuda_kernel_set_arg(share, 0, clcuda_arg_local(12));
    clcuda_kernel_set_arg(share, 1, CLCUDA_ARG(ints));
    clcuda_kernel_set_arg(share, 2, CLCUDA_ARG(2));
    clcuda_kernel_enqueue(share, queue, &one, NULL);
    EXPECT_OK(clcuda_queue_finish(queue));
    clcuda_kernel_set_arg(share, 2, CLCUDA_ARG(3));
    clcuda_kernel_enqueue(share, queue, &one, NULL);
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "source:5:", "'l'", "has 12 bytes");
}
END_TEST

/* ---- Which call fails ---- */

static clcuda_status poll_to_the_end(clcuda_event *event) {
    clcuda_status status = CLCUDA_OK;
    for (int is_complete = 0; !is_complete;) {
        ck_assert_int_eq(status, CLCUDA_OK);
        status = clcuda_event_poll(event, &is_complete);
    }
    return status;
}

enum { WAYS_TO_WAIT = 9 };

static clcuda_status wait_in_way(int way, clcuda_event *event) {
    int data[INTS] = {0};
    double ms = -1;
    switch (way) {
    case 0: return clcuda_queue_finish(queue);
    case 1: return clcuda_buffer_read(ints, queue, 0, sizeof data, data);
    case 2: return clcuda_buffer_write(ints, queue, 0, sizeof data, data);
    case 3: return clcuda_buffer_fill(ints, queue, 0, sizeof data, "", 1);
    case 4: return clcuda_buffer_copy(ints, queue, 0, 4, ints, 4);
    case 5: return clcuda_event_wait(event);
    case 6: return poll_to_the_end(event);
    case 7: return clcuda_event_elapsed_ms(event, &ms);
    default: return clcuda_event_between_ms(event, event, &ms);
    }
}

START_TEST(the_first_wait_fails_and_no_other) {
    for (int way = 0; way < WAYS_TO_WAIT; way++) {
        CLCUDA_AUTO(event) event = NULL;
        launch(queue, WRONG, &event);
        EXPECT_OK(clcuda_queue_flush(queue));
        EXPECT_FAILURE(wait_in_way(way, event), KERNEL_FAULT, "element 10 of 10");
        ck_assert_int_eq(errors_reported, way + 1);
        for (int again = 0; again < WAYS_TO_WAIT; again++)
            EXPECT_OK(wait_in_way(again, event));
        EXPECT_OK(outcome(ints, RIGHT));
        EXPECT_INTS(ints, 7);
    }
}
END_TEST

/* The sizes are those of each way that a transfer may be staged. */
START_TEST(a_transfer_that_reports_a_fault_has_done_its_work) {
    static const size_t sizes[] = {4, 100 << 10, 3 << 20};
    static char sent[3 << 20], back[sizeof sent];
    CLCUDA_AUTO(buffer) large = clcuda_buffer_create(context, sizeof sent, 0);
    for (size_t i = 0; i < COUNT(sizes); i++) {
        memset(sent, (int)i + 1, sizes[i]);
        launch(queue, WRONG, NULL);
        EXPECT_FAILURE(clcuda_buffer_write(large, queue, 0, sizes[i], sent), KERNEL_FAULT, "poke");
        launch(queue, WRONG, NULL);
        EXPECT_FAILURE(clcuda_buffer_read(large, queue, 0, sizes[i], back), KERNEL_FAULT, "poke");
        ck_assert(memcmp(sent, back, sizes[i]) == 0);
    }
}
END_TEST

START_TEST(a_wait_for_other_work_does_not_fail) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(event) earlier = NULL;
    CLCUDA_AUTO(event) wrong = NULL;
    launch(queue, RIGHT, &earlier);
    launch(queue, WRONG, &wrong);
    /* The library waits for this memory, and so knows that the launch is complete. */
    clcuda_host_buffer_release(clcuda_host_buffer_create(context, 1));
    EXPECT_OK(clcuda_context_trim_pool(context));
    EXPECT_OK(clcuda_event_wait(earlier));
    EXPECT_OK(clcuda_queue_wait(other, earlier));
    EXPECT_OK(clcuda_queue_finish(other));
    EXPECT_FAILURE(clcuda_event_wait(wrong), KERNEL_FAULT, "poke");
}
END_TEST

START_TEST(a_fault_passes_through_the_waits_of_other_queues) {
    clcuda_queue *first = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(queue) second = clcuda_queue_create(context, 0);
    clcuda_event *wrong = NULL;
    CLCUDA_AUTO(event) before = NULL;
    CLCUDA_AUTO(event) after = NULL;
    launch(first, WRONG, &wrong);
    clcuda_queue_marker(second, &before);
    clcuda_queue_wait(second, wrong);
    clcuda_queue_marker(second, &after);
    clcuda_queue_wait(queue, after);
    clcuda_event_release(wrong);
    clcuda_queue_release(first);
    EXPECT_OK(clcuda_context_trim_pool(context));
    EXPECT_OK(clcuda_event_wait(before));
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "poke");
    EXPECT_OK(clcuda_queue_finish(second));
}
END_TEST

/* They are more than the library keeps apart. */
START_TEST(of_many_faults_the_first_is_told_and_the_others_counted) {
    for (int i = 0; i < 3000; i++)
        launch(queue, i % 2 ? WRONG + i : RIGHT, NULL);
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "element 11 of",
                   "1499 other launches");
    EXPECT_OK(outcome(ints, RIGHT));
}
END_TEST

/* Half of the threads have faults. Each counts the waits that end as they should. */
static void *launch_and_wait(void *state) {
    int *count = state;
    const int at = *count;
    CLCUDA_AUTO(queue) own = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create(context, INTS * sizeof(int), 0);
    char wanted[32];
    snprintf(wanted, sizeof wanted, "element %d of", at);
    *count = 0;
    for (int i = 0; i < 50; i++) {
        CLCUDA_LAUNCH(poke, own, clcuda_range_1d(1, 1), buffer, at);
        const clcuda_status status = clcuda_queue_finish(own);
        *count += at < WRONG ? !status : status && strstr(clcuda_last_error()->message, wanted);
    }
    return NULL;
}

START_TEST(each_thread_gets_its_own_faults) {
    if (is_simulator() && !takes_cxx()) {
        skip("faults on several threads", "Oclgrind aborts if two kernels run at once");
        return;
    }
    int counts[] = {1, WRONG + 1, 2, WRONG + 2};
    pthread_t threads[COUNT(counts)];
    for (size_t i = 0; i < COUNT(counts); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, launch_and_wait, &counts[i]), 0);
    for (size_t i = 0; i < COUNT(counts); i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < COUNT(counts); i++)
        ck_assert_int_eq(counts[i], 50);
}
END_TEST

START_TEST(a_fault_that_no_call_waits_for_is_printed) {
    clcuda_queue *other = clcuda_queue_create(context, 0);
    clcuda_kernel *gone = checked_kernel("poke");
    capture_standard_error();
    for (int at = WRONG; at < WRONG + 2; at++)
        CLCUDA_LAUNCH(gone, other, clcuda_range_1d(1, 1), ints, at);
    clcuda_kernel_release(gone);
    clcuda_queue_release(other);
    clcuda_context_trim_pool(context);
    EXPECT_ONE_LINE("no call waited", "source:2:", "'poke'", "element 10 of", "1 other launch had");
}
END_TEST

START_TEST(an_exit_waits_for_a_fault_and_prints_it) {
    capture_standard_error();
    const int status = run_scenario("unawaited-fault");
    EXPECT_ONE_LINE("no call waited", "'poke'", "element 1 of 1");
    ck_assert_int_eq(status, 42);
}
END_TEST

/* ---- Other kinds of launch ---- */

START_TEST(each_replay_of_a_graph_is_checked) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    clcuda_queue_begin_recording(queue);
    launch(queue, 1, NULL);
    launch(queue, WRONG, NULL);
    clcuda_buffer_copy_async(ints, queue, 4, 4, ints, 0, NULL);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    EXPECT_OK(clcuda_queue_finish(queue));
    CLCUDA_AUTO(event) done = NULL;
    EXPECT_OK(clcuda_graph_launch(graph, queue, &done));
    EXPECT_FAILURE(clcuda_event_wait(done), KERNEL_FAULT, "element 10 of 10");
    EXPECT_INTS(ints, 7, 7, 0);
    clcuda_graph_launch(graph, other, NULL);
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "1 other launch had");
    EXPECT_OK(clcuda_queue_finish(other));
}
END_TEST

START_TEST(an_empty_launch_has_an_event_and_no_fault) {
    CLCUDA_AUTO(event) done = NULL;
    EXPECT_OK(CLCUDA_LAUNCH_EVENT(poke, queue, &done, clcuda_range_1d(0, 1), ints, WRONG));
    EXPECT_OK(clcuda_event_wait(done));
}
END_TEST

/* On AMD, groups this large take the program's second build. */
START_TEST(the_largest_groups_are_checked) {
    const size_t most = is_real_gpu() && !takes_cxx() ? 256 : clcuda_kernel_max_group_size(poke);
    char wanted[32];
    snprintf(wanted, sizeof wanted, "had %zu more", most - 1);
    EXPECT_OK(CLCUDA_LAUNCH(poke, queue, clcuda_range_1d(most, most), ints, WRONG));
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "source:2:", wanted);
}
END_TEST

START_TEST(the_pieces_of_a_ragged_launch_are_one_launch) {
    if (!info->has_non_uniform_groups) {
        skip("a checked ragged launch", "the device has only uniform groups");
        return;
    }
    CLCUDA_AUTO(kernel)
    ragged = kernel_of(built(clcuda_program_create(context, poke_source),
                             OPTIONS("-clcuda-check", "-cl-std=CL2.0")),
                       "poke");
    EXPECT_OK(CLCUDA_LAUNCH(ragged, queue, clcuda_range_2d(5, 3, 2, 2), ints, WRONG));
    ck_assert_int_eq(clcuda_queue_finish(queue), CLCUDA_ERROR_KERNEL_FAULT);
    ck_assert_ptr_null(strstr(clcuda_last_error()->message, "other launch"));
    EXPECT_ERROR(KERNEL_FAULT, "had 14 more");
}
END_TEST

START_TEST(a_primitives_snippet_is_checked) {
    if (is_rusticl()) {
        skip("checked primitives", "the compiler of rusticl 22 crashes on them");
        return;
    }
    check_everything(true);
    CLCUDA_AUTO(buffer) in = clcuda_buffer_create_from_host(context, 12, 0, (int[]){4, 0, 40});
    CLCUDA_AUTO(buffer) out = clcuda_buffer_create(context, 12, 0);
    CLCUDA_AUTO(buffer) count = clcuda_buffer_create(context, 8, 0);
    EXPECT_OK(clcuda_select_if(queue, in, out, count, 3, CLCUDA_INT32, "8 / x", NULL));
    EXPECT_FAILURE(clcuda_queue_finish(queue), KERNEL_FAULT, "predicate:1:", "division by zero");
    EXPECT_OK(clcuda_select_if(queue, in, out, count, 1, CLCUDA_INT32, "8 / x", NULL));
    EXPECT_INTS(out, 4);
}
END_TEST

START_TEST(new_buffers_are_poisoned) {
    check_everything(true);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    for (int round = 0; round < 2; round++) { /* the second time, it comes from the pool */
        CLCUDA_AUTO(buffer) fresh = clcuda_buffer_create(context, 7, 0);
        EXPECT_BYTES(fresh, "\xff\xff\xff\xff\xff\xff\xff", 7);
        EXPECT_OK(clcuda_buffer_fill(fresh, queue, 0, 7, "", 1));
    }
    ck_assert_uint_eq(clcuda_context_pool_stats(context).hits, 1);
    CLCUDA_AUTO(buffer) large = clcuda_buffer_create(context, 8 << 20, 0);
    CLCUDA_AUTO(buffer) end = clcuda_buffer_create_view(large, (8 << 20) - 8, 8);
    EXPECT_OK(clcuda_buffer_write(end, other, 4, 4, &(int){3}));
    EXPECT_INTS(end, -1, 3);
}
END_TEST

void add_check_host_tests(Suite *suite) {
    TCase *tests = add_case(suite, "checked launches");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_buffer_has_the_size_that_was_asked_for);
    tcase_add_test(tests, a_view_has_its_own_bounds);
    tcase_add_test(tests, null_empty_and_read_only_buffers_take_no_write);
    tcase_add_test(tests, stored_arguments_and_local_memory_have_sizes);
    tcase_add_test(tests, the_first_wait_fails_and_no_other);
    tcase_add_test(tests, a_transfer_that_reports_a_fault_has_done_its_work);
    tcase_add_test(tests, a_wait_for_other_work_does_not_fail);
    tcase_add_test(tests, a_fault_passes_through_the_waits_of_other_queues);
    tcase_add_test(tests, of_many_faults_the_first_is_told_and_the_others_counted);
    tcase_add_test(tests, each_thread_gets_its_own_faults);
    tcase_add_test(tests, a_fault_that_no_call_waits_for_is_printed);
    if (!ON_WINDOWS) /* whose exit does not wait */
        tcase_add_test(tests, an_exit_waits_for_a_fault_and_prints_it);
    tcase_add_test(tests, each_replay_of_a_graph_is_checked);
    tcase_add_test(tests, an_empty_launch_has_an_event_and_no_fault);
    tcase_add_test(tests, the_largest_groups_are_checked);
    tcase_add_test(tests, the_pieces_of_a_ragged_launch_are_one_launch);
    tcase_add_test(tests, a_primitives_snippet_is_checked);
    tcase_add_test(tests, new_buffers_are_poisoned);
    add_check_program_tests(suite);
}
