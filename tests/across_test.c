/* Copies and waits between the test's context and one on each partner: the device itself, the
 * others of its platform, and the best of another back end. */
#include "support.h"

#include <pthread.h>

enum { MOST_PARTNERS = 3 };

static clcuda_device *partners[MOST_PARTNERS];
static clcuda_context *far;
static clcuda_queue *theirs;

static int find_partners(void) {
    int count = 0;
    partners[count++] = device;
    clcuda_platform *platform = clcuda_device_platform(device);
    for (size_t i = 0; i < clcuda_platform_device_count(platform) && count < 2; i++)
        if (clcuda_platform_open_device(platform, i) != device)
            partners[count++] = clcuda_platform_open_device(platform, i);
    const char *other = takes_cxx() ? "opencl" : "cuda";
    if (clcuda_device_available(other))
        partners[count++] = clcuda_device_open(other);
    else
        skip("copies between back ends", "there is only one");
    return count;
}

static void meet(int partner) {
    far = clcuda_context_create(partners[partner]);
    theirs = clcuda_queue_create(far, 0);
    EXPECT_OK(CLCUDA_OK);
}

static void part(void) {
    clcuda_queue_release(theirs);
    clcuda_context_release(far);
    theirs = NULL;
    far = NULL;
}

static const char *far_name(void) {
    return clcuda_device_get_info(clcuda_context_device(far))->selector;
}

static void go_there_and_back(size_t bytes, bool is_shared) {
    const size_t room = bytes + 8;
    unsigned char *wanted = calloc(2, room + 8);
    ck_assert_ptr_nonnull(wanted);
    unsigned char *got = wanted + room + 8;
    uint64_t state = bytes;
    for (size_t i = 0; i < room; i += 8)
        memcpy(wanted + i, &(uint64_t){split_mix(&state)}, 8);
    CLCUDA_AUTO(buffer) source = clcuda_buffer_create_from_host(context, room, 0, wanted);
    CLCUDA_AUTO(buffer) view = clcuda_buffer_create_view(source, 1, bytes + 4);
    CLCUDA_AUTO(buffer) back = zeros(room);
    CLCUDA_AUTO(buffer)
    there = (is_shared ? clcuda_buffer_create_shared : clcuda_buffer_create)(far, room, 0);
    clcuda_buffer_copy_across(view, queue, 2, bytes, there, theirs, 5, NULL);
    clcuda_buffer_copy_across(there, theirs, 5, bytes, back, queue, 3, NULL);
    clcuda_buffer_read(back, queue, 0, room, got);
    memset(wanted, 0, 3);
    memset(wanted + 3 + bytes, 0, 5);
    const size_t at = first_difference(wanted, got, room);
    free(wanted);
    EXPECT_OK(clcuda_queue_finish(theirs));
    ck_assert_msg(at == room, "of %zu bytes to %s and back, byte %zu is wrong", bytes, far_name(),
                  at);
}

/* The last has more chunks than the ring, and an odd end. */
START_TEST(a_copy_moves_its_bytes_and_no_others) {
    meet(_i);
    go_there_and_back(0, false);
    go_there_and_back(1, false);
    go_there_and_back(1000, true);
    go_there_and_back(is_real_gpu() ? (70 << 20) + 1 : (3 << 20) + 1, false);
}
END_TEST

START_TEST(a_copy_has_its_place_in_both_queues) {
    meet(_i / 3);
    clcuda_queue *const gated[] = {NULL, queue, theirs};
    CLCUDA_AUTO(event) gate = NULL;
    CLCUDA_AUTO(event) done = NULL;
    clcuda_buffer *from = zeros(8);
    CLCUDA_AUTO(buffer) to = clcuda_buffer_create(far, 12, 0);
    if (gated[_i % 3]) {
        gate = clcuda_event_create(context);
        clcuda_queue_wait_across(gated[_i % 3], gate);
    }
    clcuda_buffer_fill_async(from, queue, 0, 8, &(int){1}, 4, NULL);
    clcuda_buffer_fill_async(to, theirs, 0, 12, &(int){2}, 4, NULL);
    clcuda_buffer_copy_across(from, queue, 0, 8, to, theirs, 0, &done);
    clcuda_buffer_fill_async(from, queue, 0, 8, &(int){3}, 4, NULL);
    clcuda_buffer_fill_async(to, theirs, 0, 4, &(int){4}, 4, NULL);
    clcuda_buffer_release(from);
    clcuda_buffer_release(clcuda_buffer_create_from_host(context, 8, 0, "reusable"));
    if (gate)
        clcuda_event_signal(gate);
    EXPECT_OK(clcuda_queue_finish(queue));
    int is_complete = 0;
    int got[3] = {0};
    clcuda_event_poll(done, &is_complete);
    EXPECT_OK(clcuda_buffer_read(to, theirs, 0, sizeof got, got));
    ck_assert_msg(got[0] == 4 && got[1] == 1 && got[2] == 2, "%s has %d %d %d, not 4 1 2",
                  far_name(), got[0], got[1], got[2]);
    ck_assert_msg(is_complete, "the source's queue did not wait for the copy to %s", far_name());
}
END_TEST

START_TEST(a_queue_waits_for_another_contexts_event) {
    meet(_i);
    CLCUDA_AUTO(host_buffer) pinned = clcuda_host_buffer_create(far, 4);
    CLCUDA_AUTO(buffer) there = clcuda_buffer_create_from_host(far, 4, 0, &(int){7});
    CLCUDA_AUTO(event) read = NULL;
    int *value = clcuda_host_buffer_data(pinned);
    *value = 0;
    clcuda_buffer_read_async(there, theirs, 0, 4, value, &read);
    EXPECT_FAILURE(clcuda_queue_wait(queue, read), WRONG_CONTEXT, "clcuda_queue_wait_across");
    EXPECT_OK(clcuda_queue_wait_across(queue, read));
    EXPECT_OK(clcuda_queue_finish(queue));
    ck_assert_msg(*value == 7, "the read on %s was not waited for", far_name());
}
END_TEST

typedef struct {
    clcuda_buffer *from, *to;
    clcuda_queue *queue, *to_queue;
} direction;

static void *copy_often(void *given) {
    const direction *d = given;
    for (size_t i = 0; i < 16; i++)
        clcuda_buffer_copy_across(d->from, d->queue, i, 1, d->to, d->to_queue, 16 + i, NULL);
    return NULL;
}

START_TEST(two_threads_copy_towards_each_other) {
    meet(_i);
    CLCUDA_AUTO(buffer)
    here = clcuda_buffer_create_from_host(context, 32, 0, "abcdefghijklmnop................");
    CLCUDA_AUTO(buffer)
    there = clcuda_buffer_create_from_host(far, 32, 0, "ABCDEFGHIJKLMNOP................");
    direction ways[] = {{here, there, queue, theirs}, {there, here, theirs, queue}};
    pthread_t thread;
    char got[33] = {0};
    ck_assert_int_eq(pthread_create(&thread, NULL, copy_often, &ways[0]), 0);
    copy_often(&ways[1]);
    pthread_join(thread, NULL);
    clcuda_buffer_read(there, theirs, 0, 32, got);
    ck_assert_str_eq(got, "ABCDEFGHIJKLMNOPabcdefghijklmnop");
    EXPECT_BYTES(here, "abcdefghijklmnopABCDEFGHIJKLMNOP", 32);
}
END_TEST

START_TEST(a_wrong_copy_is_refused) {
    meet(0);
    CLCUDA_AUTO(queue) second = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) here = clcuda_buffer_create_from_host(context, 8, 0, "abcdefgh");
    CLCUDA_AUTO(buffer) there = clcuda_buffer_create(far, 4, 0);
    clcuda_event *event = (clcuda_event *)here;
    EXPECT_FAILURE(clcuda_buffer_copy_across(here, queue, 5, 4, there, theirs, 0, &event),
                   OUT_OF_BOUNDS, "reading 4 bytes at offset 5");
    ck_assert_ptr_null(event);
    EXPECT_FAILURE(clcuda_buffer_copy_across(here, queue, 0, 4, there, theirs, SIZE_MAX, NULL),
                   OUT_OF_BOUNDS, "writing");
    EXPECT_FAILURE(clcuda_buffer_copy_across(here, theirs, 0, 4, there, theirs, 0, NULL),
                   WRONG_CONTEXT, "source buffer");
    EXPECT_FAILURE(clcuda_buffer_copy_across(here, queue, 0, 4, there, queue, 0, NULL),
                   WRONG_CONTEXT, "destination buffer");
    EXPECT_FAILURE(clcuda_buffer_copy_across(here, queue, 0, 4, here, second, 3, NULL),
                   INVALID_VALUE, "overlap");
    clcuda_queue_begin_recording(theirs);
    EXPECT_FAILURE(clcuda_buffer_copy_across(here, queue, 0, 4, there, theirs, 0, NULL),
                   INVALID_STATE, "recording");
    clcuda_graph_release(clcuda_queue_end_recording(theirs));
    EXPECT_OK(clcuda_buffer_copy_across(here, queue, 0, 4, here, second, 4, NULL));
    EXPECT_BYTES(here, "abcdabcd", 8);
}
END_TEST

void add_across_tests(Suite *suite) {
    TCase *tests = add_case(suite, "across");
    /* The other groups need no second driver. */
    const int count = group_will_run("across") ? find_partners() : 1;
    tcase_add_checked_fixture(tests, NULL, part);
    tcase_add_loop_test(tests, a_copy_moves_its_bytes_and_no_others, 0, count);
    tcase_add_loop_test(tests, a_copy_has_its_place_in_both_queues, 0, 3 * count);
    tcase_add_loop_test(tests, a_queue_waits_for_another_contexts_event, 0, count);
    tcase_add_loop_test(tests, two_threads_copy_towards_each_other, 0, count);
    tcase_add_test(tests, a_wrong_copy_is_refused);
}
