/* Free memory, the caller's memory page-locked, shared buffers, mappings and addresses. */
#include "support.h"

enum { BOTH_WAYS = CLCUDA_MAP_READ | CLCUDA_MAP_WRITE };

static uint64_t free_memory(void) {
    uint64_t bytes = 0;
    EXPECT_OK(clcuda_context_memory(context, &bytes, NULL));
    return bytes;
}

START_TEST(a_buffer_takes_free_memory_and_its_release_gives_that_back) {
    enum { BYTES = 32 << 20 };
    uint64_t total = 0;
    EXPECT_OK(clcuda_context_memory(context, NULL, &total));
    ck_assert_uint_eq(total, info->global_memory);
    const uint64_t before = free_memory();
    ck_assert(before > BYTES && before <= total);
    if (is_real_gpu() && takes_cxx()) { /* other processes come and go */
        skip("the exact free memory", "the GPU may be shared");
        return;
    }
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    clcuda_buffer *buffer = clcuda_buffer_create(other, BYTES, 0);
    const uint64_t taken = before - free_memory();
    clcuda_buffer_release(buffer);
    ck_assert_msg(taken >= BYTES && taken < BYTES + (1 << 20), "%llu bytes were taken",
                  (unsigned long long)taken);
    ck_assert_uint_eq(free_memory(), before - (taken - BYTES));
}
END_TEST

START_TEST(where_the_library_counts_free_memory_a_shared_buffer_takes_some) {
    const uint64_t before = free_memory();
    clcuda_buffer *buffer = clcuda_buffer_create_shared(context, 1 << 20, 0);
    const uint64_t taken = before - free_memory();
    clcuda_buffer_release(buffer);
    ck_assert_uint_eq(taken, 1 << 20);
    ck_assert_uint_eq(free_memory(), before);
}
END_TEST

/* ---- The caller's memory ---- */

START_TEST(wrapped_memory_serves_transfers_and_graphs) {
    static int host[5000];
    int *part = host + 3; /* it starts and ends inside a page */
    CLCUDA_AUTO(buffer) buffer = zeros(16);
    clcuda_host_buffer *locked = clcuda_host_buffer_wrap(context, part, 4000 * sizeof *host);
    EXPECT_OK(CLCUDA_OK);
    ck_assert_ptr_eq(clcuda_host_buffer_data(locked), part);
    ck_assert_uint_eq(clcuda_host_buffer_size(locked), 4000 * sizeof *host);
    clcuda_queue_begin_recording(queue);
    clcuda_buffer_write_async(buffer, queue, 4, 8, part + 3998, NULL);
    clcuda_graph *graph = clcuda_queue_end_recording(queue);
    part[3998] = 5, part[3999] = 6;
    clcuda_graph_launch(graph, queue, NULL);
    clcuda_graph_release(graph);
    clcuda_buffer_read_async(buffer, queue, 0, 16, part, NULL);
    clcuda_host_buffer_release(locked);
    ck_assert_msg(part[1] == 5 && part[2] == 6, "the release did not wait: read %d and %d", part[1],
                  part[2]);
    clcuda_host_buffer_release(clcuda_host_buffer_wrap(context, host, sizeof host));
    ck_assert_int_eq(part[3999], 6);
}
END_TEST

START_TEST(memory_is_locked_only_once) {
    static char host[100];
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    CLCUDA_AUTO(host_buffer) middle = clcuda_host_buffer_wrap(context, host + 40, 20);
    CLCUDA_AUTO(host_buffer) next = clcuda_host_buffer_wrap(other, host + 60, 20);
    CLCUDA_AUTO(host_buffer) empty = clcuda_host_buffer_wrap(context, NULL, 0);
    CLCUDA_AUTO(host_buffer) own = clcuda_host_buffer_create(context, 8);
    EXPECT_OK(CLCUDA_OK);
    ck_assert(middle && next && empty);
    EXPECT_NULL(clcuda_host_buffer_wrap(context, host, 41), INVALID_VALUE, "41 bytes", "overlap");
    EXPECT_NULL(clcuda_host_buffer_wrap(context, host + 79, 1), INVALID_VALUE, "overlap");
    EXPECT_NULL(clcuda_host_buffer_wrap(context, clcuda_host_buffer_data(own), 4), INVALID_VALUE,
                "overlap");
    EXPECT_NULL(clcuda_host_buffer_wrap(context, NULL, 4), INVALID_VALUE, "NULL");
    EXPECT_NULL(clcuda_host_buffer_wrap(context, host, SIZE_MAX), OUT_OF_BOUNDS, "address space");
}
END_TEST

/* ---- Mappings ---- */

/* The tests run with `_i` 0 on a plain buffer, and with 1 on a shared one. */
static clcuda_buffer *filled(bool is_shared, size_t bytes, unsigned flags) {
    clcuda_buffer *buffer = is_shared ? clcuda_buffer_create_shared(context, bytes, flags)
                                      : clcuda_buffer_create(context, bytes, flags);
    EXPECT_OK(clcuda_buffer_fill_async(buffer, queue, 0, bytes, "\1", 1, NULL));
    return buffer;
}

static char *mapped(clcuda_buffer *buffer, size_t offset, size_t bytes, unsigned access) {
    char *data = clcuda_buffer_map(buffer, queue, offset, bytes, access);
    EXPECT_OK(CLCUDA_OK);
    ck_assert_ptr_nonnull(data);
    return data;
}

START_TEST(the_host_and_a_kernel_take_turns_at_a_buffer) {
    CLCUDA_AUTO(kernel) mix_in = mix_kernel();
    CLCUDA_AUTO(buffer) ones = filled(_i, 4, CLCUDA_BUFFER_READ_ONLY);
    CLCUDA_AUTO(buffer) buffer = filled(_i, 4, 0);
    char *data = mapped(buffer, 0, 4, BOTH_WAYS);
    ck_assert_mem_eq(data, "\1\1\1\1", 4);
    data[2] = 2;
    EXPECT_OK(clcuda_buffer_unmap(buffer, queue, data, NULL));
    CLCUDA_LAUNCH(mix_in, queue, clcuda_range_1d(32, 32), buffer, ones, 4, 'a' - 4);
    data = mapped(buffer, 1, 3, CLCUDA_MAP_READ);
    ck_assert_mem_eq(data, "ada", 3);
    EXPECT_OK(clcuda_buffer_unmap(buffer, queue, data, NULL));
}
END_TEST

START_TEST(what_the_host_does_not_write_stays) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) root = filled(_i, 8, CLCUDA_BUFFER_WRITE_ONLY);
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(root, 3, 4);
    CLCUDA_AUTO(event) done = NULL;
    char *first = mapped(root, 0, 2, CLCUDA_MAP_WRITE);
    char *second = mapped(view, 1, 3, CLCUDA_MAP_WRITE);
    first[0] = 'a', second[1] = 'b';
    clcuda_buffer_unmap(root, other, first, NULL);
    clcuda_buffer_unmap(view, other, second, &done);
    clcuda_queue_wait(queue, done);
    EXPECT_BYTES(root, "a\1\1\1\1b\1\1", 8);
}
END_TEST

START_TEST(a_region_may_be_read_twice_be_empty_or_stay_mapped) {
    CLCUDA_AUTO(buffer) buffer = filled(_i, 8, 0);
    CLCUDA_AUTO(buffer) empty = filled(_i, 0, 0);
    CLCUDA_AUTO(event) done = NULL;
    char *twice[] = {mapped(buffer, 2, 4, CLCUDA_MAP_READ), mapped(buffer, 2, 4, CLCUDA_MAP_READ)};
    EXPECT_OK(clcuda_buffer_unmap(buffer, queue, twice[0], NULL));
    ck_assert_int_eq(twice[1][3], 1);
    EXPECT_OK(clcuda_buffer_unmap(empty, queue, mapped(empty, 0, 0, BOTH_WAYS), &done));
    EXPECT_OK(clcuda_event_wait(done));
}
END_TEST

START_TEST(a_wrong_mapping_is_refused) {
    CLCUDA_AUTO(buffer) buffer = filled(_i, 8, 0);
    CLCUDA_AUTO(buffer) other = filled(_i, 8, 0);
    EXPECT_NULL(clcuda_buffer_map(buffer, queue, 4, 5, 1), OUT_OF_BOUNDS, "5 bytes", "of 8");
    EXPECT_NULL(clcuda_buffer_map(buffer, queue, 4, SIZE_MAX, 1), OUT_OF_BOUNDS, "mapping");
    EXPECT_NULL(clcuda_buffer_map(buffer, queue, 0, 8, 0), INVALID_VALUE, "CLCUDA_MAP_READ");
    EXPECT_NULL(clcuda_buffer_map(buffer, queue, 0, 8, 5), INVALID_VALUE, "0x4");
    char *data = mapped(buffer, 0, 8, BOTH_WAYS);
    data[0] = 'a';
    EXPECT_FAILURE(clcuda_buffer_unmap(buffer, queue, data + 1, NULL), INVALID_VALUE, "no mapping");
    EXPECT_FAILURE(clcuda_buffer_unmap(other, queue, data, NULL), INVALID_VALUE, "no mapping");
    clcuda_queue_begin_recording(queue);
    EXPECT_NULL(clcuda_buffer_map(other, queue, 0, 8, 1), INVALID_STATE, "recording");
    EXPECT_FAILURE(clcuda_buffer_unmap(buffer, queue, data, NULL), INVALID_STATE, "unmapping");
    clcuda_graph_release(clcuda_queue_end_recording(queue));
    EXPECT_OK(clcuda_buffer_unmap(buffer, queue, data, NULL));
    EXPECT_FAILURE(clcuda_buffer_unmap(buffer, queue, data, NULL), INVALID_VALUE, "already");
    EXPECT_BYTES(buffer, "a\1", 2);
}
END_TEST

START_TEST(a_shared_buffer_is_checked_like_any_other) {
    EXPECT_NULL(clcuda_buffer_create_shared(context, 4, 3), INVALID_VALUE, "read-only");
    EXPECT_NULL(clcuda_buffer_create_shared(context, SIZE_MAX, 0), OUT_OF_DEVICE_MEMORY, "largest");
    CLCUDA_AUTO(context) checked = context_with("CLCUDA_CHECK", "1");
    CLCUDA_AUTO(queue) own = clcuda_queue_create(checked, 0);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create_shared(checked, sizeof(int), 0);
    const int *data = clcuda_buffer_map(buffer, own, 0, sizeof(int), CLCUDA_MAP_READ);
    EXPECT_OK(CLCUDA_OK);
    ck_assert_int_eq(*data, -1);
}
END_TEST

/* ---- Addresses ---- */

static bool has_addresses(bool is_shared) {
    return clcuda_device_has_feature(device, is_shared ? CLCUDA_FEATURE_SHARED_ADDRESSES
                                                       : CLCUDA_FEATURE_BUFFER_ADDRESSES);
}

START_TEST(a_buffer_has_an_address_or_the_missing_feature_is_named) {
    CLCUDA_AUTO(buffer) buffer = filled(_i, 64, 0);
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(buffer, 5, 8);
    CLCUDA_AUTO(buffer) empty = filled(_i, 0, 0);
    ck_assert_uint_eq(clcuda_buffer_address(empty), 0);
    const uint64_t address = clcuda_buffer_address(buffer);
    if (!has_addresses(_i)) {
        ck_assert_uint_eq(address, 0);
        EXPECT_ERROR(UNSUPPORTED, _i ? "shared_addresses" : "buffer_addresses");
        return;
    }
    ck_assert_uint_ne(address, 0);
    ck_assert_uint_eq(clcuda_buffer_address(view), address + 5);
    if (_i)
        ck_assert_uint_eq((uintptr_t)mapped(view, 1, 2, CLCUDA_MAP_READ), address + 6);
}
END_TEST

/* Each round's buffers are new to the kernel, and the earlier ones are gone. */
START_TEST(a_kernel_follows_pointers_into_buffers_that_it_was_not_given) {
    typedef struct {
        uint64_t next;
        int64_t value;
    } node;
    CLCUDA_AUTO(kernel)
    add_up =
        kernel_of(clcuda_program_create(
                      context, "typedef struct node { global struct node *next; long value; } "
                               "node;\n"
                               "kernel void add_up(ulong first, global int *sum) {\n"
                               "    for (global node *n = (global node *)first; n; n = n->next)"
                               "        *sum += n->value++;\n"
                               "}"),
                  "add_up");
    CLCUDA_AUTO(buffer) sum = zeros(sizeof(int));
    for (int round = 1; round <= 2; round++) {
        CLCUDA_AUTO(buffer) head = filled(_i, sizeof(node), 0);
        CLCUDA_AUTO(buffer) tail = filled(_i, sizeof(node), 0);
        node *first = (node *)mapped(head, 0, sizeof(node), CLCUDA_MAP_WRITE);
        *first = (node){clcuda_buffer_address(tail), 20};
        clcuda_buffer_unmap(head, queue, first, NULL);
        clcuda_buffer_write(tail, queue, 0, sizeof(node), &(node){0, 3});
        CLCUDA_LAUNCH(add_up, queue, clcuda_range_1d(1, 1), clcuda_buffer_address(head), sum);
        EXPECT_INTS(sum, 23 * round);
        EXPECT_INTS(tail, 0, 0, 4, 0);
    }
    CLCUDA_LAUNCH(add_up, queue, clcuda_range_1d(1, 1), (uint64_t)0, sum);
    EXPECT_INTS(sum, 46);
}
END_TEST

void add_memory_tests(Suite *suite) {
    TCase *tests = add_case(suite, "memory");
    tcase_add_test(tests, a_buffer_takes_free_memory_and_its_release_gives_that_back);
    if (info->backend == CLCUDA_BACKEND_OPENCL)
        tcase_add_test(tests, where_the_library_counts_free_memory_a_shared_buffer_takes_some);
    tcase_add_test(tests, wrapped_memory_serves_transfers_and_graphs);
    tcase_add_test(tests, memory_is_locked_only_once);
    tcase_add_loop_test(tests, the_host_and_a_kernel_take_turns_at_a_buffer, 0, 2);
    tcase_add_loop_test(tests, what_the_host_does_not_write_stays, 0, 2);
    tcase_add_loop_test(tests, a_region_may_be_read_twice_be_empty_or_stay_mapped, 0, 2);
    tcase_add_loop_test(tests, a_wrong_mapping_is_refused, 0, 2);
    tcase_add_test(tests, a_shared_buffer_is_checked_like_any_other);
    tcase_add_loop_test(tests, a_buffer_has_an_address_or_the_missing_feature_is_named, 0, 2);
    if (is_stand_in() || !has_addresses(true))
        skip("following pointers", "the device has no addresses, or runs no such kernel");
    else
        tcase_add_loop_test(tests, a_kernel_follows_pointers_into_buffers_that_it_was_not_given,
                            !has_addresses(false), 2);
}
