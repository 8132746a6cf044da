/* Large transfers of ordinary memory, which on a GPU go through threads and page-locked chunks. */
#include "support.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { MOST = (37 << 20) + 13 };

static unsigned char *noise(size_t bytes, uint32_t seed) {
    unsigned char *data = malloc(bytes);
    ck_assert_ptr_nonnull(data);
    for (size_t i = 0; i < bytes; i++)
        data[i] = (unsigned char)((seed = seed * 1664525U + 1013904223U) >> 24);
    return data;
}

START_TEST(a_large_transfer_moves_its_bytes_and_no_others) {
    const size_t sizes[] = {64 << 10, (1 << 20) - 1, 1 << 20, 3 << 20, (8 << 20) + 1, MOST};
    const size_t bytes = sizes[_i];
    unsigned char *data = noise(bytes + 8, 1);
    unsigned char *back = noise(bytes + 8, 2);
    CLCUDA_AUTO(buffer) buffer = zeros(bytes + 8);
    clcuda_buffer_write(buffer, queue, 3, bytes, data + 3);
    clcuda_buffer_read(buffer, queue, 3, bytes, back + 1);
    unsigned char *untouched = noise(bytes + 8, 2);
    const bool same = memcmp(back + 1, data + 3, bytes) == 0 && back[0] == untouched[0] &&
                      back[bytes + 1] == untouched[bytes + 1];
    free(untouched);
    free(back);
    memset(data, 0, 3);
    memset(data + 3 + bytes, 0, 5);
    EXPECT_BYTES(buffer, data, bytes + 8);
    free(data);
    ck_assert(same);
}
END_TEST

START_TEST(a_large_transfer_keeps_its_place_in_the_queue) {
    unsigned char *data = noise(MOST, 3);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create(context, MOST, 0);
    for (int i = 0; i < 20; i++)
        clcuda_buffer_fill_async(buffer, queue, 0, MOST, "a", 1, NULL);
    clcuda_buffer_write(buffer, queue, 0, MOST, data);
    for (int i = 0; i < 20; i++)
        clcuda_buffer_fill_async(buffer, queue, 0, MOST / 2, i < 19 ? "b" : "c", 1, NULL);
    memset(data, 'c', MOST / 2);
    EXPECT_BYTES(buffer, data, MOST);
    free(data);
}
END_TEST

/* The events span the transfers, and nothing else waits for them. The second time they are held. */
START_TEST(a_large_transfer_may_be_asynchronous) {
    enum { BYTES = (5 << 20) + 1 };
    unsigned char *data = noise(BYTES, 6);
    unsigned char *back = noise(BYTES, 7);
    CLCUDA_AUTO(queue) other = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create(context, BYTES, 0);
    CLCUDA_AUTO(event) written = NULL;
    CLCUDA_AUTO(event) read = NULL;
    CLCUDA_AUTO(event) gate = clcuda_event_create(context);
    double ms = 0;
    if (_i)
        clcuda_queue_wait(queue, gate);
    clcuda_buffer_fill_async(buffer, queue, 0, BYTES, "a", 1, NULL);
    clcuda_buffer_write_async(buffer, queue, 0, BYTES, data, &written);
    clcuda_queue_wait(other, written);
    clcuda_buffer_read_async(buffer, other, 0, BYTES, back, &read);
    clcuda_event_signal(gate);
    clcuda_event_wait(read);
    const bool same = memcmp(data, back, BYTES) == 0;
    free(data);
    free(back);
    ck_assert(same);
    if (!is_rusticl())
        ck_assert_msg(!clcuda_event_elapsed_ms(written, &ms) && ms > 0, "it took %g ms", ms);
}
END_TEST

static void *round_trip(void *data) {
    CLCUDA_AUTO(queue) own = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create_from_host(context, MOST, 0, data);
    memset(data, 0, MOST);
    clcuda_buffer_read(buffer, own, 0, MOST, data);
    return NULL;
}

START_TEST(two_threads_transfer_at_once) {
    unsigned char *data[] = {noise(MOST, 4), noise(MOST, 5), noise(MOST, 4), noise(MOST, 5)};
    pthread_t other;
    const bool started = pthread_create(&other, NULL, round_trip, data[0]) == 0;
    round_trip(data[1]);
    const bool same = started && pthread_join(other, NULL) == 0 &&
                      memcmp(data[0], data[2], MOST) == 0 && memcmp(data[1], data[3], MOST) == 0;
    for (size_t i = 0; i < COUNT(data); i++)
        free(data[i]);
    ck_assert(same);
}
END_TEST

#ifndef _WIN32
static int thread_count(void) {
    int count = 0;
    usleep(20000); /* a joined thread stays listed for a moment */
    DIR *tasks = opendir("/proc/self/task");
    ck_assert_ptr_nonnull(tasks);
    while (readdir(tasks))
        count++;
    closedir(tasks);
    return count;
}

/* A container's quota counts, as well as the affinity. */
static bool has_two_cores(void) {
    cpu_set_t cores;
    ck_assert_int_eq(sched_getaffinity(0, sizeof cores, &cores), 0);
    char quota[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "r");
    if (file) {
        ck_assert_ptr_nonnull(fgets(quota, sizeof quota, file));
        fclose(file);
    }
    char *period = NULL;
    const long allowed = strtol(quota, &period, 10);
    return CPU_COUNT(&cores) > 1 && (!allowed || allowed >= 2 * strtol(period, NULL, 10));
}

START_TEST(threads_start_on_first_need_and_end_with_the_context) {
    static char data[8 << 20];
    const int before = thread_count();
    clcuda_context *own = clcuda_context_create(device);
    clcuda_buffer_release(clcuda_buffer_create_from_host(own, 1 << 19, 0, data));
    ck_assert_int_eq(thread_count(), before);
    clcuda_buffer_release(clcuda_buffer_create_from_host(own, sizeof data, 0, data));
    ck_assert_int_eq(thread_count() > before, has_two_cores());
    clcuda_context_release(own);
    ck_assert_int_eq(thread_count(), before);
}
END_TEST
#endif

void add_staging_tests(Suite *suite) {
    TCase *tests = add_case(suite, "staging");
    tcase_add_loop_test(tests, a_large_transfer_moves_its_bytes_and_no_others, 0, 6);
    tcase_add_test(tests, a_large_transfer_keeps_its_place_in_the_queue);
    tcase_add_loop_test(tests, a_large_transfer_may_be_asynchronous, 0, 2);
    tcase_add_test(tests, two_threads_transfer_at_once);
#ifndef _WIN32
    if (takes_cxx()) /* an OpenCL context has threads of the driver's */
        tcase_add_test(tests, threads_start_on_first_need_and_end_with_the_context);
#endif
}
