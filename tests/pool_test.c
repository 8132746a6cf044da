#include "support.h"

#include <pthread.h>

enum { MIB = 1 << 20 };

static clcuda_pool_stats stats(void) {
    return clcuda_context_pool_stats(context);
}

START_TEST(a_released_block_serves_the_next_buffer_of_its_size) {
    clcuda_buffer_release(clcuda_buffer_create(context, MIB, 0));
    ck_assert(stats().idle_bytes == MIB && stats().misses == 1);
    CLCUDA_AUTO(buffer) near = clcuda_buffer_create(context, MIB - 100, 0);
    ck_assert(stats().hits == 1 && stats().idle_bytes == 0 && stats().used_bytes == MIB);
    EXPECT_FAILURE(clcuda_buffer_write(near, queue, MIB - 100, 1, "x"), OUT_OF_BOUNDS, "1048476");
    for (size_t bytes = 1; bytes < 5 * (size_t)MIB; bytes += bytes / 3 + 1) {
        CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create(context, bytes, 0);
        const uint64_t size = stats().used_bytes - MIB;
        ck_assert(size >= bytes && size <= bytes + bytes / 16 + 256);
    }
}
END_TEST

START_TEST(the_pool_is_bounded_and_can_be_trimmed_or_switched_off) {
    clcuda_buffer *buffers[8];
    clcuda_context_set_pool_limit(context, 3 * (uint64_t)MIB);
    for (size_t i = 0; i < COUNT(buffers); i++)
        buffers[i] = clcuda_buffer_create(context, i ? MIB : 4 * MIB, 0);
    for (size_t i = 0; i < COUNT(buffers); i++)
        clcuda_buffer_release(buffers[i]);
    ck_assert(stats().idle_bytes == 3 * (uint64_t)MIB && stats().used_bytes == 0);
    clcuda_buffer *busy = clcuda_buffer_create(context, MIB, 0);
    clcuda_buffer_fill_async(busy, queue, 0, MIB, "", 1, NULL);
    clcuda_buffer_release(busy);
    ck_assert_uint_eq(stats().pending_bytes, MIB);
    clcuda_context_trim_pool(context);
    ck_assert(stats().idle_bytes == 0 && stats().pending_bytes == 0);

    clcuda_context_set_pool_limit(context, 0);
    clcuda_buffer_release(clcuda_buffer_create(context, 100, 0));
    ck_assert_uint_eq(stats().idle_bytes, 0);
    CLCUDA_AUTO(context) plain = context_with("CLCUDA_POOL", "OFF");
    ck_assert_uint_eq(clcuda_context_pool_stats(plain).limit_bytes, 0);
}
END_TEST

/* No byte is touched, so the host need not really have this much. */
START_TEST(every_pool_gives_memory_back_before_an_allocation_fails) {
    const size_t piece = info->global_memory / 8;
    CLCUDA_AUTO(context) other = clcuda_context_create(device);
    clcuda_buffer_release(clcuda_buffer_create(other, MIB, 0));
    clcuda_context_set_pool_limit(context, UINT64_MAX);
    clcuda_buffer *buffers[9] = {0};
    for (size_t i = 0; i < 4; i++)
        buffers[i] = clcuda_buffer_create(context, piece, CLCUDA_BUFFER_READ_ONLY);
    for (size_t i = 0; i < 4; i++)
        clcuda_buffer_release(buffers[i]);
    ck_assert_uint_ge(stats().idle_bytes, 4 * piece);
    for (size_t i = 0; i < 5; i++)
        buffers[i] = clcuda_buffer_create(context, piece, 0);
    EXPECT_OK(CLCUDA_OK);
    ck_assert(stats().idle_bytes == 0 && clcuda_context_pool_stats(other).idle_bytes == 0);
    for (size_t i = 0; i < 5; i++)
        clcuda_buffer_release(buffers[i]);
}
END_TEST

/* The slow kernel writes long after its buffer was released. Had the block been handed out again,
 * that write would land in one of the later buffers. */
START_TEST(a_block_waits_for_every_queue_that_used_it) {
    CLCUDA_AUTO(kernel) slow = basic_kernel("slow");
    CLCUDA_AUTO(queue) busy = clcuda_queue_create(context, 0);
    clcuda_buffer *root = zeros(4);
    clcuda_buffer *view = clcuda_buffer_create_view(root, 0, 4);
    launch_slow(slow, busy, _i ? view : root, NULL);
    clcuda_buffer_release(view);
    clcuda_buffer_release(root);
    clcuda_buffer *later[8];
    for (size_t i = 0; i < COUNT(later); i++)
        later[i] = zeros(4);
    clcuda_queue_finish(busy);
    ck_assert_uint_eq(stats().pending_bytes, 0);
    for (size_t i = 0; i < COUNT(later); i++) {
        EXPECT_INTS(later[i], 0);
        clcuda_buffer_release(later[i]);
    }
}
END_TEST

/* More queues than a block has bits for. */
START_TEST(a_block_waits_for_each_of_very_many_queues) {
    clcuda_queue *queues[150];
    clcuda_buffer *common = zeros(4 * COUNT(queues));
    for (size_t i = 0; i < COUNT(queues); i++)
        queues[i] = clcuda_queue_create(context, CLCUDA_QUEUE_NO_TIMING);
    for (size_t i = 0; i < COUNT(queues); i++) {
        CLCUDA_AUTO(buffer) own = clcuda_buffer_create(context, 4, 0);
        clcuda_buffer_fill_async(own, queues[i], 0, 4, "a", 1, NULL);
        clcuda_buffer_fill_async(common, queues[i], 4 * i, 4, "a", 1, NULL);
    }
    clcuda_buffer_release(common);
    for (size_t i = 0; i < COUNT(queues); i += 2)
        clcuda_queue_release(queues[i]);
    CLCUDA_AUTO(buffer) later = zeros(4 * COUNT(queues));
    for (size_t i = 1; i < COUNT(queues); i += 2) {
        clcuda_queue_finish(queues[i]);
        clcuda_queue_release(queues[i]);
    }
    clcuda_context_trim_pool(context);
    ck_assert(stats().pending_bytes == 0 && stats().idle_bytes == 0);
    EXPECT_BYTES(later, (int[COUNT(queues)]){0}, 4 * COUNT(queues));
}
END_TEST

enum { THREADS = 4, CYCLES = 300, ITEMS = 1024 };

typedef struct {
    pthread_t thread;
    clcuda_kernel *add;
    int first;
    int results[CYCLES];
} churner;

static void *churn(void *state) {
    churner *c = state;
    CLCUDA_AUTO(queue) own = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer) results = clcuda_buffer_create(context, sizeof c->results, 0);
    for (size_t i = 0; i < CYCLES; i++) {
        const int start = c->first + (int)i;
        CLCUDA_AUTO(buffer) scratch = clcuda_buffer_create(context, ITEMS * sizeof(int), 0);
        clcuda_buffer_fill_async(scratch, own, 0, ITEMS * sizeof(int), &start, sizeof start, NULL);
        CLCUDA_LAUNCH(c->add, own, clcuda_range_1d(ITEMS, 0), scratch, 5);
        clcuda_buffer_copy_async(scratch, own, i * sizeof(int), sizeof(int), results,
                                 i * sizeof(int), NULL);
        if (i % 50 == 49)
            clcuda_queue_finish(own);
    }
    clcuda_buffer_read(results, own, 0, sizeof c->results, c->results);
    return NULL;
}

START_TEST(threads_trade_blocks_and_never_share_one) {
    CLCUDA_AUTO(kernel) add = basic_kernel("add");
    static churner churners[THREADS];
    for (int t = 0; t < THREADS; t++) {
        churners[t] = (churner){.add = add, .first = t * 1000};
        ck_assert_int_eq(pthread_create(&churners[t].thread, NULL, churn, &churners[t]), 0);
    }
    for (int t = 0; t < THREADS; t++)
        pthread_join(churners[t].thread, NULL);
    for (int t = 0; t < THREADS; t++)
        for (int i = 0; i < CYCLES; i++)
            ck_assert_int_eq(churners[t].results[i], t * 1000 + i + 5);
    ck_assert_uint_gt(stats().hits, THREADS * CYCLES / 2);
}
END_TEST

void add_pool_tests(Suite *suite) {
    TCase *tests = add_case(suite, "pool");
    tcase_add_test(tests, a_released_block_serves_the_next_buffer_of_its_size);
    tcase_add_test(tests, the_pool_is_bounded_and_can_be_trimmed_or_switched_off);
    tcase_add_loop_test(tests, a_block_waits_for_every_queue_that_used_it, 0, 2);
    tcase_add_test(tests, a_block_waits_for_each_of_very_many_queues);
    tcase_add_test(tests, threads_trade_blocks_and_never_share_one);
    if (info->type == CLCUDA_DEVICE_GPU || is_rusticl())
        tcase_add_test(tests, every_pool_gives_memory_back_before_an_allocation_fails);
    else
        skip("running out of memory", "this device's memory is the host's");
}
