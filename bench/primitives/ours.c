#include "ours.h"

#include "../harness.h"
#include "job.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct ours {
    clcuda_queue *queue;
    clcuda_buffer *arrays[ARRAY_COUNT];
    clcuda_kernel *delay, *empty; /* made when first needed */
} ours;

static clcuda_status enqueue(const ours *own, const job *work, clcuda_event **event) {
    const row *of = &table[work->row_index];
    clcuda_queue *queue = own->queue;
    clcuda_buffer *in = own->arrays[IN];
    clcuda_buffer *in_values = own->arrays[IN_VALUES];
    clcuda_buffer *out = own->arrays[OUT];
    clcuda_buffer *out_values = own->arrays[OUT_VALUES];
    clcuda_buffer *out_count = own->arrays[OUT_COUNT];
    const size_t count = work->count;
    const element_type key = element_types[of->keys];
    const element_type value = element_types[of->values];
    const clcuda_fold fold = {key.described, .combine = work->expression,
                              .flags = of->function == SUMMARY ? CLCUDA_FOLD_COMMUTATIVE : 0};
    const clcuda_snippet snippet = {key.described, .expression = work->expression};
    const clcuda_segments segments = {own->arrays[BOUNDS], work->parts,
                                      .offset_type = CLCUDA_UINT32};
    const clcuda_csr matrix = {in,       own->arrays[PLACES], count,
                               segments, work->parts,         .column_type = CLCUDA_UINT32};
    switch (of->call) {
    case REDUCE: return clcuda_reduce_with(queue, in, out, count, &fold, event);
    case DOT: return clcuda_dot(queue, in, in_values, out, count, key.type, event);
    case ARG_MAX: return clcuda_reduce(queue, in, out, count, key.type, CLCUDA_ARG_MAX, event);
    case SCAN_EXCLUSIVE: return clcuda_scan_exclusive_with(queue, in, out, count, &fold, event);
    case SCAN_INCLUSIVE: return clcuda_scan_inclusive_with(queue, in, out, count, &fold, event);
    case SELECT_IF: return clcuda_select_with(queue, in, out, out_count, count, &snippet, event);
    case SELECT_FLAGGED:
        return clcuda_select_flagged(queue, in, in_values, out, out_count, count,
                                     key.described.bytes, event);
    case UNIQUE: return clcuda_unique_with(queue, in, out, out_count, count, &snippet, event);
    case PARTITION_IF:
        return clcuda_partition_with(queue, in, out, out_count, count, &snippet, event);
    case PARTITION_FLAGGED:
        return clcuda_partition_flagged(queue, in, in_values, out, out_count, count,
                                        key.described.bytes, event);
    case RUN_LENGTHS:
        return clcuda_run_length_encode_with(queue, in, out, out_values, out_count, count, &snippet,
                                             event);
    case REDUCE_BY_KEY:
        return clcuda_reduce_by_key(queue, in, in_values, out, out_values, out_count, count,
                                    key.type, value.type, CLCUDA_SUM, event);
    case DIFFERENCE: return clcuda_adjacent_difference_with(queue, in, out, count, &snippet, event);
    case HISTOGRAM_EVEN:
        return clcuda_histogram_even(queue, in, out_values, count, work->parts, key.type, 0,
                                     of->keys == UCHAR ? 256 : 1, event);
    case HISTOGRAM_EDGES:
        return clcuda_histogram_edges(queue, in, own->arrays[BOUNDS], out_values, count,
                                      work->parts, key.type, event);
    case SORT_KEYS: return clcuda_sort_keys(queue, out, count, key.type, 0, event);
    case SORT_PAIRS:
        return clcuda_sort_pairs(queue, out, out_values, count, key.type, value.described.bytes, 0,
                                 event);
    case MERGE_SORT: return clcuda_merge_sort(queue, out, NULL, count, &snippet, 0, 0, event);
    case REDUCE_SEGMENTS:
        return clcuda_reduce_segments_with(queue, in, out, count, &segments, &fold, event);
    case SORT_SEGMENTS:
        return clcuda_sort_segments(queue, out, NULL, count, &segments, key.type, 0, 0, event);
    case UNIQUE_BY_KEY:
        return clcuda_unique_by_key(queue, in, in_values, out, out_values, out_count, count,
                                    key.type, value.described.bytes, event);
    case THREE_WAY:
        return clcuda_partition_three_way(queue, in, out, out_values, own->arrays[OUT_THIRD],
                                          out_count, count, key.type, "x % 3", event);
    case SCAN_BY_KEY:
        return clcuda_scan_inclusive_by_key(queue, in, in_values, out_values, count, key.type,
                                            value.type, CLCUDA_SUM, event);
    case HISTOGRAM_RGBA:
        return clcuda_histogram_channels_even(queue, in, out_values, count / 4, 4, 3, work->parts,
                                              key.type, 0, 256, event);
    case SORT_INTO: return clcuda_sort_keys_into(queue, in, out, count, key.type, 0, event);
    case MERGE:
        return clcuda_merge(queue, in, in_values, out, count / 2, count - count / 2, key.type, 0,
                            event);
    case TOP_K: return clcuda_top_k(queue, in, out, NULL, count, work->parts, key.type, 0, event);
    case COPY_RANGES:
        return clcuda_copy_ranges(queue, in, segments.offsets, own->arrays[PLACES],
                                  own->arrays[LENGTHS], out, work->parts, CLCUDA_UINT32,
                                  key.described.bytes, event);
    case SPMV: return clcuda_spmv(queue, &matrix, in, out, key.type, event);
    }
    bench_fail("a row has no primitive");
}

void settle_shapes(clcuda_context *context) {
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(buffer)
    one = clcuda_buffer_create_from_host(context, sizeof(float), 0, &(float){1});
    CLCUDA_AUTO(buffer) sum = clcuda_buffer_create(context, sizeof(float), 0);
    clcuda_reduce(queue, one, sum, 1, CLCUDA_FLOAT, CLCUDA_SUM, NULL);
    clcuda_queue_finish(queue);
}

void pass_over_remembered_shapes(void) {
    const char *given = getenv("CLCUDA_TUNING");
    char *words = NULL;
    if (asprintf(&words, "shipped,%s", given ? given : "") < 0 || setenv("CLCUDA_TUNING", words, 1))
        bench_fail("out of memory");
    free(words);
}

void *open_ours(clcuda_context *context, const size_t bytes[ARRAY_COUNT]) {
    ours *own = bench_allocate(sizeof *own);
    *own = (ours){.queue = clcuda_queue_create(context, 0)};
    for (array which = 0; which < ARRAY_COUNT; which++)
        own->arrays[which] = clcuda_buffer_create(context, bytes[which], 0);
    return own;
}

static void close_ours(void *state) {
    ours *own = state;
    for (array which = 0; which < ARRAY_COUNT; which++)
        clcuda_buffer_release(own->arrays[which]);
    clcuda_kernel_release(own->delay);
    clcuda_kernel_release(own->empty);
    clcuda_queue_release(own->queue);
    free(own);
}

static void write_array(void *state, array to, size_t bytes, const void *host) {
    const ours *own = state;
    clcuda_buffer_write(own->arrays[to], own->queue, 0, bytes, host);
}

static void read_array(void *state, array from, size_t bytes, void *host) {
    const ours *own = state;
    clcuda_buffer_read(own->arrays[from], own->queue, 0, bytes, host);
}

static void copy_array(void *state, array from, array to, size_t bytes) {
    const ours *own = state;
    clcuda_buffer_copy(own->arrays[from], own->queue, 0, bytes, own->arrays[to], 0);
}

static void fill_array(void *state, array to, size_t bytes, unsigned char value) {
    const ours *own = state;
    clcuda_buffer_fill(own->arrays[to], own->queue, 0, bytes, &value, 1);
}

static void run(void *state, const job *work) {
    const ours *own = state;
    enqueue(own, work, NULL);
    clcuda_queue_finish(own->queue);
}

static void make_clock_kernels(ours *own) {
    static const char source[] = "kernel void delay(global uint *out, uint x, uint rounds) {"
                                 "    for (uint i = 0; i < rounds; i++) x = (x ^ x >> 7) * 1664525;"
                                 "    *out = x;"
                                 "}"
                                 "kernel void empty(void) {}";
    CLCUDA_AUTO(program) program = clcuda_program_create(clcuda_queue_context(own->queue), source);
    clcuda_program_build(program, NULL);
    own->delay = clcuda_kernel_create(program, "delay");
    own->empty = clcuda_kernel_create(program, "empty");
}

/* A queued call is timed by its own event, which spans all its commands, since OpenCL does not say
 * when a driver takes a marker's time. */
static double time_job(void *state, const job *work, device_timing timing) {
    ours *own = state;
    CLCUDA_AUTO(event) first = NULL;
    CLCUDA_AUTO(event) last = NULL;
    double ms = 0;
    if (timing == IDLE) {
        clcuda_queue_marker(own->queue, &first);
        enqueue(own, work, NULL);
        clcuda_queue_marker(own->queue, &last);
        clcuda_event_between_ms(first, last, &ms);
        return ms * 1e-3;
    }
    if (!own->delay)
        make_clock_kernels(own);
    const clcuda_range one = clcuda_range_1d(1, 1);
    CLCUDA_LAUNCH(own->delay, own->queue, one, own->arrays[OUT_COUNT], 1U, (unsigned)DELAY_ROUNDS);
    if (timing == EMPTY_KERNEL)
        clcuda_kernel_launch(own->empty, own->queue, &one, NULL, 0, &first);
    else
        enqueue(own, work, &first);
    clcuda_event_elapsed_ms(first, &ms);
    return ms * 1e-3;
}

const library our_library = {
    "clcuda",           sizeof(uint64_t),   .close = close_ours, .write = write_array,
    .read = read_array, .copy = copy_array, .fill = fill_array,  .run = run,
    .time = time_job,
};

/* Larger jobs would take too much memory side by side. What else they need is built as they run. */
enum { MOST_TO_COMPILE = 1 << 20, MOST_THREADS = 16 };

typedef struct backlog {
    clcuda_context *context;
    const job *jobs;
    size_t count;
    atomic_size_t next_row;
} backlog;

static void run_on_zeros(clcuda_context *context, const job *work) {
    size_t bytes[ARRAY_COUNT] = {0};
    make_room(bytes, work);
    void *own = open_ours(context, bytes);
    for (array which = 0; which < ARRAY_COUNT; which++)
        fill_array(own, which, bytes[which], 0);
    run(own, work);
    close_ours(own);
}

/* A row's jobs share kernels, so one thread takes them all. */
static void *compile_rows(void *shared) {
    backlog *left = shared;
    for (size_t taken = 0; (taken = atomic_fetch_add(&left->next_row, 1)) < ROW_COUNT;)
        for (const job *work = left->jobs; work < left->jobs + left->count; work++)
            if (work->row_index == taken && work->count <= MOST_TO_COMPILE)
                run_on_zeros(left->context, work);
    return NULL;
}

void compile_ahead(clcuda_context *context, const job *jobs, size_t count) {
    backlog left = {context, jobs, count, 0};
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    pthread_t threads[MOST_THREADS];
    long started = 0;
    for (; started < cores && started < MOST_THREADS; started++)
        if (pthread_create(&threads[started], NULL, compile_rows, &left))
            bench_fail("a thread did not start");
    while (started)
        pthread_join(threads[--started], NULL);
}
