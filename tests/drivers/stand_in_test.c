/* Runs on the second device of the stand-in that the environment leads to.
 * usage: stand_in_test BACKEND */
#include "primitives/every.h"
#include "stand_in.h"

#include <clcuda/interop.h>

START_TEST(a_device_is_described_from_this_versions_layout) {
    const bool is_amd = info->backend == CLCUDA_BACKEND_HIP;
    ck_assert_str_eq(info->name, "Stand-in 1");
    ck_assert_str_eq(info->architecture, is_amd ? "gfx90a" : "sm_90");
    ck_assert_str_eq(info->pci_address, "0000:c1:00.0");
    ck_assert_str_eq(info->uuid, "a1a1a1a1-a1a1-a1a1-a1a1-a1a1a1a1a1a1");
    ck_assert_int_eq(info->vendor, is_amd ? CLCUDA_VENDOR_AMD : CLCUDA_VENDOR_NVIDIA);
    ck_assert(info->execution_units == (is_amd ? 4 : 1) &&
              info->sub_group_size == (is_amd ? 64 : 32));
    ck_assert(info->core_clock_mhz == 1700 && info->memory_clock_mhz == 1600);
    ck_assert(info->memory_bus_bits == 4096 && info->compute_units == 105);
    ck_assert_uint_eq(info->local_memory, is_amd ? 65536 : 232448);
    ck_assert_uint_eq(info->global_memory, 2U << 30);
    ck_assert(info->cache_bytes == 8 << 20 && info->constant_memory == 64 << 10);
    ck_assert(info->registers_per_group == 1 << 16 && info->registers_per_unit == 1 << 17);
    ck_assert(info->max_items_per_unit == 2048 && !info->has_unified_memory);
    ck_assert_uint_eq(info->local_memory_per_unit, info->local_memory);
    ck_assert(is_amd || (info->copy_engines == 3 && info->has_time_limit));
}
END_TEST

/* A pool that reused memory early would pass the model test on a driver that hurries. */
START_TEST(work_is_put_off_until_something_waits_for_it) {
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(event) done = NULL;
    double ms = 0;
    clcuda_buffer_fill_async(buffer, other, 0, 4, &(int){7}, 4, &done);
    EXPECT_INTS(buffer, 0);
    EXPECT_OK(clcuda_event_elapsed_ms(done, &ms));
    ck_assert_double_eq(ms, 1.5);
    EXPECT_INTS(buffer, 7);
}
END_TEST

START_TEST(a_replay_waits_for_the_last_one_and_not_for_what_followed_it) {
    CLCUDA_AUTO(buffer) counts = zeros(8);
    CLCUDA_AUTO(buffer) unrelated = zeros(4);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    clcuda_queue_begin_recording(queue);
    clcuda_buffer_copy_async(counts, queue, 0, 4, counts, 4, NULL);
    clcuda_buffer_fill_async(counts, queue, 0, 4, &(int){5}, 4, NULL);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    if (_i == 1)
        clcuda_queue_native(other);
    clcuda_graph_launch(graph, other, NULL);
    clcuda_buffer_fill_async(unrelated, other, 0, 4, &(int){7}, 4, NULL);
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(counts, 5, 5);
    EXPECT_INTS(unrelated, 0);
}
END_TEST

START_TEST(a_change_that_the_driver_refuses_still_takes_effect) {
    CLCUDA_AUTO(kernel) mix = mix_kernel();
    CLCUDA_AUTO(buffer) out = zeros(4);
    CLCUDA_AUTO(buffer) in = zeros(4);
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(mix, queue, clcuda_range_1d(1, 1), out, in, 1, 1);
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    stand_in_fail(3, SOME_ERROR); /* the first two make the device current */
    EXPECT_OK(clcuda_graph_set_arg(graph, 0, 3, CLCUDA_ARG(9)));
    ck_assert_ptr_nonnull(strstr(stand_in_failed_call(), "GraphExecKernelNodeSetParams"));
    stand_in_fail(0, NO_FAULT);
    ck_assert_ptr_null(clcuda_graph_native(graph));
    clcuda_graph_launch(graph, queue, NULL);
    EXPECT_INTS(out, 9);
}
END_TEST

/* Windows starts a stream's work when something asks about it. */
START_TEST(flushing_asks_about_the_stream) {
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    clcuda_buffer_fill_async(buffer, queue, 0, 4, &(int){7}, 4, NULL);
    EXPECT_OK(clcuda_queue_flush(queue));
    bool has_asked = false;
    for (size_t nth = 1; nth <= 4 && !has_asked; nth++) {
        stand_in_fail(nth, SOME_ERROR);
        has_asked = clcuda_queue_flush(queue) && strstr(stand_in_failed_call(), "StreamQuery");
    }
    stand_in_fail(0, NO_FAULT);
    ck_assert(has_asked);
    EXPECT_ERROR(DRIVER, "flushing a queue");
}
END_TEST

START_TEST(a_range_too_large_for_one_grid_takes_several) {
    CLCUDA_AUTO(kernel)
    empty = kernel_of(clcuda_program_create(context, "kernel void k(int x) {}"), "k");
    const clcuda_range range = clcuda_range_2d((size_t)1 << 35, 400000, 256, 1);
    stand_in_fail(4, SOME_ERROR); /* one launch takes three calls at most */
    EXPECT_FAILURE(CLCUDA_LAUNCH(empty, queue, range, 1), DRIVER, "launching a kernel");
    stand_in_fail(0, NO_FAULT);
    EXPECT_OK(CLCUDA_LAUNCH(empty, queue, range, 1));
}
END_TEST

START_TEST(another_gpus_objects_are_not_wrapped) {
    CLCUDA_AUTO(context) first = clcuda_context_create(clcuda_device_wrap(info->backend, 0));
    CLCUDA_AUTO(queue) stream = clcuda_queue_create(first, 0);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create(first, 4, 0);
    EXPECT_NULL(clcuda_context_wrap(device, clcuda_context_native(first), 0), WRONG_CONTEXT,
                "cuda:1");
    EXPECT_NULL(clcuda_queue_wrap(context, clcuda_queue_native(stream), 0), WRONG_CONTEXT,
                "stream");
    EXPECT_NULL(clcuda_buffer_wrap(context, clcuda_buffer_native(buffer, NULL), 4, 0),
                WRONG_CONTEXT, "device 0");
}
END_TEST

/* The real compiler builds each kernel, and the stand-in takes its launches without running them.
 */
START_TEST(each_primitive_builds_and_launches) {
    operands o = make_operands(50000);
    const size_t before = stand_in_alive();
    EXPECT_OK(call_primitive(_i, queue, &o, NULL));
    ck_assert_uint_gt(stand_in_alive(), before); /* its module */
    release_operands(&o);
}
END_TEST

START_TEST(a_priority_reaches_the_driver) {
    static const int numbers[][2] = {[CLCUDA_BACKEND_OPENCL] = {1, 4},
                                     [CLCUDA_BACKEND_CUDA] = {-5, 0},
                                     [CLCUDA_BACKEND_HIP] = {-1, 1}};
    stand_in_priority = 99;
    clcuda_queue_release(
        clcuda_queue_create(context, _i ? CLCUDA_QUEUE_LOW_PRIORITY : CLCUDA_QUEUE_HIGH_PRIORITY));
    ck_assert_int_eq(stand_in_priority, numbers[info->backend][_i]);
}
END_TEST

/* Through the host, the copy would be done by the time that the event has its native handle. */
START_TEST(a_device_copies_from_a_peer_by_itself) {
    CLCUDA_AUTO(context) first = clcuda_context_create(clcuda_device_wrap(info->backend, 0));
    CLCUDA_AUTO(queue) theirs = clcuda_queue_create(first, 0);
    CLCUDA_AUTO(queue) onlooker = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) from = clcuda_buffer_create_from_host(first, 4, 0, &(int){7});
    CLCUDA_AUTO(buffer) to = zeros(4);
    CLCUDA_AUTO(event) done = NULL;
    int early = -1;
    clcuda_buffer_copy_across(from, theirs, 0, 4, to, queue, 0, &done);
    ck_assert_ptr_nonnull(clcuda_event_native(done));
    clcuda_buffer_read(to, onlooker, 0, 4, &early);
    ck_assert_int_eq(early, 0);
    EXPECT_INTS(to, 7);
}
END_TEST

static size_t pinned_blocks(void) {
    size_t count = 0;
    for (const record *r = stand_in_records(); r; r = r->next)
        count += strcmp(r->kind, "pinned memory") == 0;
    return count;
}

/* Staging would wait for that work, which may hang on the caller's next step. */
START_TEST(an_async_write_is_not_staged_behind_a_queue_behind_other_codes_work) {
    static const char data[4 << 20];
    CLCUDA_AUTO(context) own = clcuda_context_create(device);
    CLCUDA_AUTO(queue) theirs = clcuda_queue_create(own, 0);
    CLCUDA_AUTO(queue) middle = clcuda_queue_create(own, 0);
    CLCUDA_AUTO(queue) last = clcuda_queue_create(own, 0);
    CLCUDA_AUTO(buffer) large = clcuda_buffer_create(own, sizeof data, 0);
    CLCUDA_AUTO(event) marked = NULL;
    CLCUDA_AUTO(event) passed = NULL;
    clcuda_queue_marker(theirs, &marked);
    CLCUDA_AUTO(event) foreign = clcuda_event_wrap(own, clcuda_event_native(marked), 0);
    clcuda_queue_wait(middle, foreign);
    clcuda_queue_marker(middle, &passed);
    clcuda_queue_wait(last, passed);
    const size_t before = pinned_blocks();
    EXPECT_OK(clcuda_buffer_write_async(large, last, 0, sizeof data, data, NULL));
    ck_assert_uint_eq(pinned_blocks(), before);
    EXPECT_OK(clcuda_queue_finish(last));
    EXPECT_OK(clcuda_buffer_write_async(large, last, 0, sizeof data, data, NULL));
    ck_assert_uint_eq(pinned_blocks(), before + 1);
}
END_TEST

START_TEST(a_held_command_that_the_driver_refuses_is_told_later) {
    CLCUDA_AUTO(buffer) buffer = zeros(8);
    CLCUDA_AUTO(event) gate = clcuda_event_create(context);
    CLCUDA_AUTO(event) refused = NULL;
    CLCUDA_AUTO(event) later = NULL;
    double ms = 0;
    clcuda_queue_wait(queue, gate);
    EXPECT_OK(clcuda_buffer_fill_async(buffer, queue, 0, 4, &(int){7}, 4, &refused));
    EXPECT_OK(clcuda_buffer_fill_async(buffer, queue, 4, 4, &(int){8}, 4, &later));
    stand_in_fail(1, SOME_ERROR);
    clcuda_event_signal(gate);
    EXPECT_FAILURE(clcuda_event_wait(refused), DRIVER, "waited on the host");
    EXPECT_FAILURE(_i ? clcuda_event_elapsed_ms(later, &ms) : clcuda_queue_finish(queue), DRIVER,
                   "waited on the host");
    stand_in_fail(0, NO_FAULT);
    EXPECT_INTS(buffer, 0, 8);
}
END_TEST

int main(int argc, char **argv) {
    char selector[64];
    snprintf(selector, sizeof selector, "%s:stand-in 1", argc == 2 ? argv[1] : "");
    device = clcuda_device_open(selector);
    if (!device)
        return EXIT_FAILURE;
    info = clcuda_device_get_info(device);
    Suite *suite = suite_create(selector);
    if (info->backend != CLCUDA_BACKEND_OPENCL) {
        TCase *tests = add_case(suite, "stand-in");
        tcase_add_test(tests, a_device_is_described_from_this_versions_layout);
        tcase_add_test(tests, work_is_put_off_until_something_waits_for_it);
        tcase_add_loop_test(tests, a_replay_waits_for_the_last_one_and_not_for_what_followed_it, 0,
                            2);
        tcase_add_test(tests, a_change_that_the_driver_refuses_still_takes_effect);
        tcase_add_test(tests, a_device_copies_from_a_peer_by_itself);
        tcase_add_test(tests, an_async_write_is_not_staged_behind_a_queue_behind_other_codes_work);
        tcase_add_test(tests, flushing_asks_about_the_stream);
        tcase_add_test(tests, a_range_too_large_for_one_grid_takes_several);
        if (info->backend == CLCUDA_BACKEND_CUDA)
            tcase_add_test(tests, another_gpus_objects_are_not_wrapped);
        tests = add_case(suite, "kernels");
        tcase_set_tags(tests, "primitives");
        tcase_add_loop_test(tests, each_primitive_builds_and_launches, 0, PRIMITIVE_COUNT);
    }
    TCase *of_queues = add_case(suite, "stand-in's queues");
    tcase_add_loop_test(of_queues, a_priority_reaches_the_driver, 0, 2);
    tcase_add_loop_test(of_queues, a_held_command_that_the_driver_refuses_is_told_later, 0, 2);
    add_host_call_tests(suite);
    add_across_tests(suite);
    add_buffer_tests(suite);
    add_memory_tests(suite);
    add_image_transfer_tests(suite);
    add_texture_tests(suite);
    add_staging_tests(suite);
    add_interop_tests(suite);
    add_native_tests(suite);
    add_model_tests(suite);
    return run_suite(suite);
}
