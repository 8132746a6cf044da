/* Native handles and wrapping, with our own objects standing in for other code's. */
#include "support.h"

#include <clcuda/interop.h>
#include <dlpack/dlpack.h>

static bool is_opencl(void) {
    return info->backend == CLCUDA_BACKEND_OPENCL;
}

static clcuda_buffer *counting(void) {
    return clcuda_buffer_create_from_host(context, 1024, 0, (int[256]){0, 1, 2, 3, 4, 5, 6, 7});
}

static clcuda_buffer *alias_of(clcuda_buffer *buffer, size_t bytes) {
    return clcuda_buffer_wrap(context, clcuda_buffer_native(buffer, NULL), bytes, 0);
}

START_TEST(every_object_has_the_native_handle_that_its_back_end_has) {
    CLCUDA_AUTO(kernel) kernel = basic_kernel("add");
    CLCUDA_AUTO(buffer) buffer = zeros(4);
    CLCUDA_AUTO(buffer) empty = zeros(0);
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(context, 4);
    CLCUDA_AUTO(image)
    image = clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 2, 2, 0);
    CLCUDA_AUTO(event) done = NULL;
    clcuda_queue_marker(queue, &done);
    clcuda_queue_begin_recording(queue);
    clcuda_buffer_fill_async(buffer, queue, 0, 4, "", 1, NULL);
    EXPECT_NULL(clcuda_queue_native(queue), INVALID_STATE, "recording");
    CLCUDA_AUTO(graph) graph = clcuda_queue_end_recording(queue);
    ck_assert_ptr_eq(clcuda_device_wrap(info->backend, clcuda_device_native(device)), device);
    ck_assert(!clcuda_platform_native(clcuda_device_platform(device)) == !is_opencl());
    ck_assert(!clcuda_context_native(context) == (info->backend == CLCUDA_BACKEND_HIP));
    ck_assert(!clcuda_graph_native(graph) == is_opencl());
    ck_assert(clcuda_queue_native(queue) && clcuda_event_native(done));
    ck_assert(clcuda_buffer_native(buffer, NULL) && !clcuda_buffer_native(empty, NULL));
    ck_assert(clcuda_image_native(image) && clcuda_kernel_native(kernel));
    ck_assert(clcuda_program_native(clcuda_kernel_program(kernel)));
    ck_assert((clcuda_host_buffer_native(pinned) == clcuda_host_buffer_data(pinned)) !=
              is_opencl());
    EXPECT_NULL(clcuda_device_wrap(info->backend, 12345), NO_DEVICE, "12345");
    EXPECT_NULL(clcuda_device_wrap(CLCUDA_BACKEND_NONE, 0), NO_DEVICE, "no such back end");
}
END_TEST

START_TEST(a_views_handle_says_where_it_starts) {
    CLCUDA_AUTO(buffer) whole = counting();
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(whole, 12, 8);
    size_t offset = 1;
    const char *start = clcuda_buffer_native(whole, NULL);
    ck_assert_ptr_eq(clcuda_buffer_native(view, &offset), start + (is_opencl() ? 0 : 12));
    ck_assert_uint_eq(offset, is_opencl() ? 12 : 0);
    if (is_opencl())
        EXPECT_NULL(clcuda_buffer_native(view, NULL), INVALID_VALUE, "12 bytes into");
}
END_TEST

START_TEST(memory_whose_handle_was_given_out_bypasses_the_pool) {
    clcuda_buffer *buffer = zeros(4096);
    ck_assert_ptr_nonnull(clcuda_buffer_native(buffer, NULL));
    clcuda_buffer_release(buffer);
    EXPECT_OK(clcuda_queue_finish(queue));
    const clcuda_pool_stats stats = clcuda_context_pool_stats(context);
    ck_assert_uint_eq(stats.used_bytes + stats.pending_bytes + stats.idle_bytes, 0);
}
END_TEST

START_TEST(borrowed_objects_work_and_outlive_their_wrappers) {
    CLCUDA_AUTO(buffer) theirs = counting();
    CLCUDA_AUTO(event) filled = NULL;
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    clcuda_buffer_fill_async(theirs, other, 0, 4, &(int){9}, 4, &filled);
    clcuda_context *guest = clcuda_context_wrap(device, clcuda_context_native(context), 0);
    clcuda_queue *stream = clcuda_queue_wrap(guest, clcuda_queue_native(queue), 0);
    clcuda_event *event = clcuda_event_wrap(guest, clcuda_event_native(filled), 0);
    clcuda_buffer *buffer = clcuda_buffer_wrap(guest, clcuda_buffer_native(theirs, NULL), 16, 0);
    clcuda_queue_wait(stream, event);
    clcuda_buffer_copy_async(buffer, stream, 0, 8, buffer, 8, NULL);
    int is_complete = 0;
    clcuda_event_wait(event);
    EXPECT_OK(clcuda_event_poll(event, &is_complete));
    ck_assert(is_complete && clcuda_buffer_size(buffer) == 16);
    clcuda_context_release(guest);
    clcuda_queue_release(stream);
    clcuda_event_release(event);
    clcuda_buffer_release(buffer);
    EXPECT_OK(clcuda_event_wait(filled));
    EXPECT_INTS(theirs, 9, 1, 9, 1, 4);
}
END_TEST

START_TEST(releasing_what_is_borrowed_waits_for_the_work_on_it) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) theirs = zeros(4);
    clcuda_queue *on = _i ? clcuda_queue_wrap(context, clcuda_queue_native(other), 0) : other;
    clcuda_buffer *out = _i ? theirs : alias_of(theirs, 4);
    int wanted = 7;
    if (is_stand_in()) {
        clcuda_buffer_fill_async(out, on, 0, 4, &wanted, 4, NULL);
    } else {
        CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
        wanted = launch_slow(slow, on, out, NULL);
    }
    if (_i)
        clcuda_queue_release(on);
    else
        clcuda_buffer_release(out);
    EXPECT_INTS(theirs, wanted);
}
END_TEST

START_TEST(two_handles_on_one_memory_count_as_one_buffer) {
    CLCUDA_AUTO(buffer) buffer = counting();
    CLCUDA_AUTO(buffer) alias = alias_of(buffer, 32);
    EXPECT_FAILURE(clcuda_buffer_copy(buffer, queue, 0, 8, alias, 4), INVALID_VALUE, "overlap");
    EXPECT_FAILURE(clcuda_adjacent_difference(queue, buffer, alias, 8, CLCUDA_INT32, NULL),
                   INVALID_VALUE, "overlap");
    clcuda_buffer_copy(buffer, queue, 8, 8, alias, 0);
    EXPECT_INTS(buffer, 2, 3, 2, 3);
    if (is_stand_in())
        return;
    clcuda_scan_inclusive(queue, buffer, alias, 4, CLCUDA_INT32, CLCUDA_SUM, NULL);
    EXPECT_INTS(buffer, 2, 5, 7, 10, 4);
}
END_TEST

START_TEST(a_wrap_of_the_wrong_thing_is_refused) {
    CLCUDA_AUTO(buffer) buffer = counting();
    void *native = clcuda_buffer_native(buffer, NULL);
    EXPECT_NULL(clcuda_buffer_wrap(context, native, (size_t)1 << 40, 0), OUT_OF_BOUNDS,
                "and not 1099511627776");
    EXPECT_NULL(clcuda_buffer_wrap(context, NULL, 4, 0), INVALID_VALUE, "NULL");
    EXPECT_NULL(clcuda_buffer_wrap(context, native, 4, 64), INVALID_VALUE, "flags 0x40");
    EXPECT_NULL(clcuda_event_wrap(context, NULL, 0), INVALID_VALUE, "NULL");
    EXPECT_NULL(clcuda_queue_wrap(context, clcuda_queue_native(queue), 64), INVALID_VALUE, "0x40");
    void *wrong = info->backend == CLCUDA_BACKEND_HIP ? native : NULL;
    EXPECT_NULL(clcuda_context_wrap(device, wrong, 0), INVALID_VALUE, "NULL");
    if (is_opencl()) {
        CLCUDA_AUTO(context) other = clcuda_context_create(device);
        CLCUDA_AUTO(event) done = NULL;
        clcuda_queue_marker(queue, &done);
        EXPECT_NULL(clcuda_buffer_wrap(other, native, 4, 0), WRONG_CONTEXT, "cl_mem");
        EXPECT_NULL(clcuda_queue_wrap(other, clcuda_queue_native(queue), 0), WRONG_CONTEXT,
                    "queue");
        EXPECT_NULL(clcuda_event_wrap(other, clcuda_event_native(done), 0), WRONG_CONTEXT, "event");
        return;
    }
    EXPECT_NULL(clcuda_buffer_wrap(context, &native, 4, 0), INVALID_VALUE, "not in device memory");
    EXPECT_NULL(clcuda_buffer_wrap(context, (char *)native + 128, 4, CLCUDA_WRAP_OWNED),
                INVALID_VALUE, "128 bytes into");
    EXPECT_NULL(clcuda_queue_wrap(context, (void *)2, 0), UNSUPPORTED, "per-thread");
    EXPECT_INTS(buffer, 0, 1, 2);
}
END_TEST

START_TEST(a_tensor_keeps_its_buffer_and_comes_back_as_the_same_memory) {
    clcuda_buffer *whole = counting();
    clcuda_buffer *view = clcuda_buffer_create_view(whole, 4, 28);
    DLManagedTensor *managed = clcuda_buffer_export_dlpack(view, CLCUDA_INT32, (size_t[]){2, 3}, 2);
    clcuda_buffer_release(view);
    clcuda_buffer_release(whole);
    ck_assert_ptr_nonnull(managed);
    const DLTensor *t = &managed->dl_tensor;
    ck_assert(t->ndim == 2 && t->shape[0] == 2 && t->shape[1] == 3);
    ck_assert(t->strides[0] == 3 && t->strides[1] == 1 && t->byte_offset == (is_opencl() ? 4 : 0));
    ck_assert(t->dtype.code == kDLInt && t->dtype.bits == 32 && t->dtype.lanes == 1);
    ck_assert_int_eq(t->device.device_type, is_opencl()                            ? kDLOpenCL
                                            : info->vendor == CLCUDA_VENDOR_NVIDIA ? kDLCUDA
                                                                                   : kDLROCM);
    clcuda_buffer *back = clcuda_buffer_import_dlpack(context, managed, 0);
    ck_assert_uint_eq(clcuda_buffer_size(back), 24);
    EXPECT_INTS(back, 1, 2, 3, 4, 5, 6);
    size_t offset = 0; /* no root shows more than was lent */
    clcuda_buffer *part = clcuda_buffer_create_view(back, 8, 4);
    ck_assert(clcuda_buffer_root(part, &offset) == back && offset == 8);
    EXPECT_INTS(part, 3);
    clcuda_buffer_release(part);
    if (!is_stand_in()) {
        clcuda_sort_keys(queue, back, 6, CLCUDA_INT32, CLCUDA_SORT_DESCENDING, NULL);
        EXPECT_INTS(back, 6, 5, 4, 3, 2, 1);
    }
    const uint64_t before = clcuda_context_pool_stats(context).used_bytes;
    clcuda_buffer_release(back);
    ck_assert_uint_eq(before - clcuda_context_pool_stats(context).used_bytes, 1024);
}
END_TEST

static int deletions;

static void count_deletion(DLManagedTensor *tensor) {
    (void)tensor;
    deletions++;
}

START_TEST(a_tensor_that_is_refused_stays_its_owners) {
    CLCUDA_AUTO(buffer) buffer = counting();
    DLManagedTensor *sound = clcuda_buffer_export_dlpack(buffer, CLCUDA_FLOAT, (size_t[]){2, 3}, 2);
    ck_assert_ptr_nonnull(sound);
    DLManagedTensor bad[7];
    for (size_t i = 0; i < COUNT(bad); i++)
        bad[i] = (DLManagedTensor){sound->dl_tensor, NULL, count_deletion};
    deletions = 0;
    bad[0].dl_tensor.device.device_type = kDLCPU;
    bad[1].dl_tensor.strides = (int64_t[]){1, 2};
    bad[2].dl_tensor.shape = (int64_t[]){INT64_MAX, 3};
    bad[3].dl_tensor.dtype.bits = 4;
    bad[4].dl_tensor.ndim = 65;
    bad[5].dl_tensor.byte_offset = (uint64_t)1 << 40;
    EXPECT_NULL(clcuda_buffer_import_dlpack(context, &bad[0], 0), WRONG_CONTEXT, "on the host");
    EXPECT_NULL(clcuda_buffer_import_dlpack(context, &bad[1], 0), UNSUPPORTED, "not contiguous");
    EXPECT_NULL(clcuda_buffer_import_dlpack(context, &bad[2], 0), OUT_OF_BOUNDS, "dimension 0");
    EXPECT_NULL(clcuda_buffer_import_dlpack(context, &bad[3], 0), UNSUPPORTED, "4 bits");
    EXPECT_NULL(clcuda_buffer_import_dlpack(context, &bad[4], 0), LIMIT, "65 dimensions");
    EXPECT_NULL(clcuda_buffer_import_dlpack(context, &bad[5], 0), OUT_OF_BOUNDS, "bytes");
    ck_assert_int_eq(deletions, 0);
    bad[6].dl_tensor.shape = (int64_t[]){INT64_MAX, 0};
    bad[6].dl_tensor.data = NULL;
    clcuda_buffer *empty = clcuda_buffer_import_dlpack(context, &bad[6], 0);
    ck_assert(empty && !clcuda_buffer_size(empty) && !deletions);
    clcuda_buffer_release(empty);
    ck_assert_int_eq(deletions, 1);
    sound->deleter(sound);
    EXPECT_NULL(clcuda_buffer_export_dlpack(buffer, CLCUDA_INT64, (size_t[]){129}, 1),
                OUT_OF_BOUNDS, "1032 bytes");
    EXPECT_NULL(clcuda_buffer_export_dlpack(buffer, CLCUDA_INT64, NULL, 1), INVALID_VALUE, "shape");
    EXPECT_NULL(clcuda_buffer_export_dlpack(buffer, 77, NULL, 0), INVALID_VALUE, "77");
}
END_TEST

void add_interop_tests(Suite *suite) {
    TCase *tests = add_case(suite, "interop");
    tcase_add_test(tests, every_object_has_the_native_handle_that_its_back_end_has);
    tcase_add_test(tests, a_views_handle_says_where_it_starts);
    tcase_add_test(tests, memory_whose_handle_was_given_out_bypasses_the_pool);
    tcase_add_test(tests, borrowed_objects_work_and_outlive_their_wrappers);
    tcase_add_loop_test(tests, releasing_what_is_borrowed_waits_for_the_work_on_it, 0, 2);
    tcase_add_test(tests, two_handles_on_one_memory_count_as_one_buffer);
    tcase_add_test(tests, a_wrap_of_the_wrong_thing_is_refused);
    tcase_add_test(tests, a_tensor_keeps_its_buffer_and_comes_back_as_the_same_memory);
    tcase_add_test(tests, a_tensor_that_is_refused_stays_its_owners);
    add_foreign_tests(tests);
    add_tensor_tests(tests);
#ifdef _WIN32
    skip("Vulkan's objects", "the tests make them of file descriptors");
#else
    add_vulkan_tests(suite);
#endif
}
