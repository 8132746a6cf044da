#include "support.h"

enum { SIZE = 4096 };

/* What the buffer under test should hold. */
static unsigned char model[SIZE];

static clcuda_buffer *modelled_buffer(void) {
    for (size_t i = 0; i < SIZE; i++)
        model[i] = (unsigned char)(i * 7 + i / 256);
    return clcuda_buffer_create_from_host(context, SIZE, 0, model);
}

START_TEST(transfers_touch_only_their_region) {
    CLCUDA_AUTO(buffer) buffer = modelled_buffer();
    char text[6] = {0};
    clcuda_buffer_write(buffer, queue, 13, 5, "hello");
    clcuda_buffer_copy(buffer, queue, 13, 5, buffer, SIZE - 5);
    clcuda_buffer_read(buffer, queue, SIZE - 5, 5, text);
    ck_assert_str_eq(text, "hello");
    memcpy(model + 13, text, 5);
    memcpy(model + SIZE - 5, text, 5);
    EXPECT_BYTES(buffer, model, SIZE);
    ck_assert_uint_eq(clcuda_buffer_size(buffer), SIZE);
    ck_assert_ptr_eq(clcuda_buffer_context(buffer), context);
}
END_TEST

START_TEST(the_host_may_use_a_buffer_of_any_access) {
    CLCUDA_AUTO(buffer)
    buffer = clcuda_buffer_create_from_host(context, 8, (unsigned)_i, (int[]){1, 2});
    ck_assert_int_eq(clcuda_buffer_flags(buffer), _i);
    clcuda_buffer_write(buffer, queue, 4, 4, (int[]){3});
    EXPECT_INTS(buffer, 1, 3);
}
END_TEST

START_TEST(bad_requests_for_memory_are_refused) {
    EXPECT_NULL(clcuda_buffer_create(context, 4, 3), INVALID_VALUE, "read-only and write-only");
    EXPECT_NULL(clcuda_buffer_create(context, 4, 0x100), INVALID_VALUE, "0x100");
    EXPECT_NULL(clcuda_buffer_create_from_host(context, 4, 0, NULL), INVALID_VALUE, "host pointer");
    EXPECT_NULL(clcuda_buffer_create(context, SIZE_MAX, 0), OUT_OF_DEVICE_MEMORY,
                "18446744073709551615");
    EXPECT_NULL(clcuda_buffer_create(context, info->global_memory + 1, 0), OUT_OF_DEVICE_MEMORY,
                info->name);
    CLCUDA_AUTO(buffer) next = zeros(4);
    EXPECT_NULL(clcuda_host_buffer_create(context, SIZE_MAX / 2), OUT_OF_HOST_MEMORY,
                "page-locked");
    EXPECT_INTS(next, 0);
}
END_TEST

START_TEST(a_region_past_the_end_changes_nothing) {
    static const size_t regions[][2] = {
        {SIZE - 3, 4}, {SIZE + 1, 0}, {SIZE_MAX - 1, 4}, {4, SIZE_MAX}};
    const size_t offset = regions[_i][0];
    const size_t bytes = regions[_i][1];
    CLCUDA_AUTO(buffer) buffer = modelled_buffer();
    CLCUDA_AUTO(buffer) other = zeros(SIZE);
    char host[8] = {0};
    char number[32];
    snprintf(number, sizeof number, "%zu bytes at offset", bytes);
    EXPECT_FAILURE(clcuda_buffer_write(buffer, queue, offset, bytes, host), OUT_OF_BOUNDS, number,
                   "4096");
    EXPECT_FAILURE(clcuda_buffer_read(buffer, queue, offset, bytes, host), OUT_OF_BOUNDS, number);
    EXPECT_FAILURE(clcuda_buffer_copy(other, queue, 0, bytes, buffer, offset), OUT_OF_BOUNDS,
                   number);
    EXPECT_FAILURE(clcuda_buffer_fill(buffer, queue, offset, bytes, host, 1), OUT_OF_BOUNDS,
                   number);
    EXPECT_NULL(clcuda_buffer_create_view(buffer, offset, bytes), OUT_OF_BOUNDS, number);
    EXPECT_BYTES(buffer, model, SIZE);
}
END_TEST

START_TEST(zero_bytes_work_and_give_events) {
    CLCUDA_AUTO(buffer) empty = clcuda_buffer_create_from_host(context, 0, 0, NULL);
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(empty, 0, 0);
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(context, 0);
    ck_assert_ptr_nonnull(clcuda_host_buffer_data(pinned));
    clcuda_event *events[5];
    clcuda_buffer_write_async(empty, queue, 0, 0, NULL, &events[0]);
    clcuda_buffer_read_async(view, queue, 0, 0, NULL, &events[1]);
    clcuda_buffer_copy_async(empty, queue, 0, 0, view, 0, &events[2]);
    clcuda_buffer_fill_async(empty, queue, 0, 0, "ab", 2, &events[3]);
    clcuda_buffer_copy_2d_async(empty, queue, &(clcuda_rect){.width = 9}, view, &events[4]);
    for (size_t i = 0; i < COUNT(events); i++) {
        EXPECT_OK(clcuda_event_wait(events[i]));
        clcuda_event_release(events[i]);
    }
}
END_TEST

START_TEST(a_fill_repeats_its_pattern_from_any_offset) {
    const size_t period = (size_t)1 << _i;
    unsigned char pattern[128];
    for (size_t i = 0; i < period; i++)
        pattern[i] = (unsigned char)(200 - i);
    CLCUDA_AUTO(buffer) buffer = modelled_buffer();
    static const size_t fills[][2] = {{0, 1}, {256, 7}, {1281, 1}, {1537, 3}, {2110, 11}};
    for (size_t f = 0; f < COUNT(fills); f++) {
        const size_t bytes = fills[f][1] * period;
        clcuda_buffer_fill_async(buffer, queue, fills[f][0], bytes, pattern, period, NULL);
        for (size_t i = 0; i < bytes; i++)
            model[fills[f][0] + i] = pattern[i % period];
    }
    EXPECT_BYTES(buffer, model, SIZE);
}
END_TEST

START_TEST(a_bad_pattern_is_refused) {
    CLCUDA_AUTO(buffer) buffer = modelled_buffer();
    EXPECT_FAILURE(clcuda_buffer_fill(buffer, queue, 0, 12, model, 3), INVALID_VALUE,
                   "power of two");
    EXPECT_FAILURE(clcuda_buffer_fill(buffer, queue, 0, 256, model, 256), INVALID_VALUE, "128");
    EXPECT_FAILURE(clcuda_buffer_fill(buffer, queue, 0, 6, model, 4), INVALID_VALUE,
                   "whole number");
    EXPECT_FAILURE(clcuda_buffer_fill(buffer, queue, 0, 4, NULL, 4), INVALID_VALUE, "pattern");
}
END_TEST

static void copy_rectangle(unsigned char *to, const unsigned char *from, const clcuda_rect *r) {
    for (size_t row = 0; row < r->height; row++)
        memcpy(to + r->to_offset + row * (r->to_pitch ? r->to_pitch : r->width),
               from + r->from_offset + row * (r->from_pitch ? r->from_pitch : r->width), r->width);
}

static const clcuda_rect rectangles[] = {
    {5, 7, 3, 17, 2100, 31},         {16, 4, 0, 0, 2048, 64}, {16, 4, 70, 64, 3000, 0},
    {9, 3, 1, 100, SIZE - 209, 100}, /* the last row ends with the buffer */
    {8, 20, 0, 32, 8, 32},           /* side by side */
};

START_TEST(rectangles_move_row_by_row) {
    const clcuda_rect *r = &rectangles[_i];
    CLCUDA_AUTO(buffer) buffer = modelled_buffer();
    CLCUDA_AUTO(buffer) other = zeros(SIZE);
    unsigned char wanted[SIZE] = {0};
    unsigned char got[SIZE] = {0};
    copy_rectangle(wanted, model, r);
    EXPECT_OK(clcuda_buffer_read_2d(buffer, queue, r, got));
    ck_assert(memcmp(got, wanted, SIZE) == 0);
    clcuda_buffer_copy_2d(buffer, queue, r, other);
    EXPECT_BYTES(other, wanted, SIZE);
    clcuda_buffer_fill(other, queue, 0, SIZE, "", 1);
    clcuda_buffer_write_2d(other, queue, r, model);
    EXPECT_BYTES(other, wanted, SIZE);
    clcuda_buffer_copy_2d(buffer, queue, r, buffer);
    copy_rectangle(model, model, r);
    EXPECT_BYTES(buffer, model, SIZE);
}
END_TEST

START_TEST(bad_rectangles_and_overlaps_change_nothing) {
    CLCUDA_AUTO(buffer) b = modelled_buffer();
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(b, 100, 100);
    EXPECT_FAILURE(clcuda_buffer_copy(b, queue, 0, 10, b, 9), INVALID_VALUE, "overlap");
    EXPECT_FAILURE(clcuda_buffer_copy(view, queue, 0, 10, b, 91), INVALID_VALUE, "overlap");
    EXPECT_FAILURE(clcuda_buffer_copy_2d(b, queue, &(clcuda_rect){8, 9, 0, 32, 100, 20}, b),
                   INVALID_VALUE, "overlap");
    EXPECT_FAILURE(clcuda_buffer_write_2d(b, queue, &(clcuda_rect){8, 2, 0, 0, 0, 7}, model),
                   INVALID_VALUE, "pitch");
    EXPECT_FAILURE(clcuda_buffer_write_2d(b, queue, &(clcuda_rect){8, 65, 0, 0, 0, 64}, model),
                   OUT_OF_BOUNDS, "4104");
    EXPECT_FAILURE(
        clcuda_buffer_write_2d(b, queue, &(clcuda_rect){8, 3, 0, 0, 0, SIZE_MAX / 2 + 1}, model),
        OUT_OF_BOUNDS, "pitch");
    EXPECT_FAILURE(clcuda_buffer_read_2d(b, queue, NULL, model), INVALID_VALUE, "rectangle");
    EXPECT_BYTES(b, model, SIZE);
}
END_TEST

START_TEST(views_share_their_roots_memory) {
    CLCUDA_AUTO(buffer) buffer = modelled_buffer();
    clcuda_buffer *outer = clcuda_buffer_create_view(buffer, 3, 100);
    CLCUDA_AUTO(buffer) inner = clcuda_buffer_create_view(outer, 4, 8);
    clcuda_buffer_release(outer);
    size_t offset = 0;
    ck_assert_ptr_eq(clcuda_buffer_root(inner, &offset), buffer);
    ck_assert_uint_eq(offset, 7);
    clcuda_buffer_fill(inner, queue, 0, 8, "abcd", 4);
    clcuda_buffer_write(inner, queue, 7, 1, "!");
    EXPECT_FAILURE(clcuda_buffer_write(inner, queue, 8, 1, "!"), OUT_OF_BOUNDS, "view of 8 bytes");
    memcpy(model + 7, (char[]){'a', 'b', 'c', 'd', 'a', 'b', 'c', '!'}, 8);
    EXPECT_BYTES(buffer, model, SIZE);
}
END_TEST

START_TEST(pinned_memory_makes_a_round_trip_without_blocking) {
    const size_t bytes = 3 << 20;
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(context, 2 * bytes);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create(context, bytes, 0);
    CLCUDA_AUTO(event) done = NULL;
    unsigned char *data = clcuda_host_buffer_data(pinned);
    ck_assert_uint_eq(clcuda_host_buffer_size(pinned), 2 * bytes);
    for (size_t i = 0; i < 2 * bytes; i++)
        data[i] = (unsigned char)(i < bytes ? i % 251 : 0);
    const clcuda_rect rows = {1024, bytes / 1024, 0, 0, 0, 0};
    clcuda_buffer_write_2d_async(buffer, queue, &rows, data, NULL);
    clcuda_buffer_read_2d_async(buffer, queue, &rows, data + bytes, &done);
    EXPECT_OK(clcuda_event_wait(done));
    ck_assert(memcmp(data, data + bytes, bytes) == 0);
}
END_TEST

START_TEST(a_blocking_write_has_landed_for_every_queue) {
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) written = zeros(8);
    for (int i = 1; i <= 200; i++) {
        CLCUDA_AUTO(buffer) made = clcuda_buffer_create_from_host(context, sizeof i, 0, &i);
        EXPECT_INTS(made, i);
        clcuda_buffer_write(written, other, 0, sizeof i, &i);
        EXPECT_INTS(written, i);
        clcuda_buffer_write_2d(written, other, &(clcuda_rect){4, 2, 0, 0, 0, 0}, (int[]){-i, i});
        EXPECT_INTS(written, -i, i);
    }
}
END_TEST

void add_buffer_tests(Suite *suite) {
    TCase *tests = add_case(suite, "buffer");
    tcase_add_test(tests, transfers_touch_only_their_region);
    tcase_add_loop_test(tests, the_host_may_use_a_buffer_of_any_access, 0, 3);
    tcase_add_test(tests, bad_requests_for_memory_are_refused);
    tcase_add_loop_test(tests, a_region_past_the_end_changes_nothing, 0, 4);
    tcase_add_test(tests, zero_bytes_work_and_give_events);
    tcase_add_loop_test(tests, a_fill_repeats_its_pattern_from_any_offset, 0, 8);
    tcase_add_test(tests, a_bad_pattern_is_refused);
    tcase_add_loop_test(tests, rectangles_move_row_by_row, 0, COUNT(rectangles));
    tcase_add_test(tests, bad_rectangles_and_overlaps_change_nothing);
    tcase_add_test(tests, a_blocking_write_has_landed_for_every_queue);
    tcase_add_test(tests, views_share_their_roots_memory);
    tcase_add_test(tests, pinned_memory_makes_a_round_trip_without_blocking);
}
