/* The primitives beside CUB on CUDA and HIP, and beside Boost.Compute on OpenCL. */
#include "harness.h"
#include "peers/peer.h"

#include <clcuda/primitives.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first ones are `work`, which a peer has too. */
enum {
    SEGMENTED_REDUCE = WORK_COUNT,
    BY_KEY,
    PARTITION,
    SEGMENTED_SORT,
    MERGE_SORT,
    COPY,
    ALL_COUNT
};
enum { SEGMENT = 1000 };

static const char *const names[ALL_COUNT] = {
    "reduce",          "histogram",     "scan",      "select",        "sort keys",  "sort pairs",
    "reduce segments", "reduce by key", "partition", "sort segments", "merge sort", "copy"};

static bench b;
static uint32_t *words;
static float *reals;

void peer_fail(const char *what) {
    bench_fail(what);
}

typedef struct {
    const task *job;
    int what;
    clcuda_queue *queue;
    clcuda_kernel *delay;
    clcuda_buffer *in, *in_values, *out, *values, *out_count;
    clcuda_segments segments;
} ours;

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        bench_fail("out of memory");
    return memory;
}

static ours open_ours(clcuda_context *context, const task *job, int what) {
    static const char delay[] = "kernel void delay(global uint *out, uint x) {"
                                "    for (uint i = 0; i < 40000; i++) x = (x ^ x >> 7) * 1664525;"
                                "    *out = x;"
                                "}";
    CLCUDA_AUTO(program) program = clcuda_program_create(context, delay);
    clcuda_program_build(program, NULL);
    const size_t bytes = job->count * sizeof *words;
    const size_t segments = job->count / SEGMENT;
    uint64_t *offsets = allocate((segments + 1) * sizeof *offsets);
    for (size_t s = 0; s <= segments; s++)
        offsets[s] = s ? s * SEGMENT - words[s] % SEGMENT : 0;
    const ours o = {
        job,
        what,
        clcuda_queue_create(context, 0),
        clcuda_kernel_create(program, "delay"),
        clcuda_buffer_create_from_host(context, bytes, 0, job->in),
        job->values ? clcuda_buffer_create_from_host(context, bytes, 0, job->values) : NULL,
        clcuda_buffer_create(context, bytes + BINS * sizeof(uint64_t), 0),
        job->values ? clcuda_buffer_create(context, bytes, 0) : NULL,
        clcuda_buffer_create(context, sizeof(uint64_t), 0),
        {clcuda_buffer_create_from_host(context, (segments + 1) * sizeof *offsets, 0, offsets),
         segments, .offset_type = CLCUDA_UINT64}};
    free(offsets);
    return o;
}

static void close_ours(const ours *o) {
    clcuda_buffer *buffers[] = {o->in,     o->in_values, o->out,
                                o->values, o->out_count, o->segments.offsets};
    for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
        clcuda_buffer_release(buffers[i]);
    clcuda_kernel_release(o->delay);
    clcuda_queue_release(o->queue);
}

static clcuda_status enqueue(const ours *o) {
    const clcuda_type type = CLCUDA_UINT32;
    const clcuda_snippet less = {clcuda_element_of(type), .expression = "a < b"};
    const clcuda_snippet alike = {less.element, .expression = "a >> 28 <= b >> 28 || a & 3"};
    const size_t n = o->job->count;
    clcuda_queue *q = o->queue;
    switch (o->what) {
    case REDUCE: return clcuda_reduce(q, o->in, o->out, n, CLCUDA_FLOAT, CLCUDA_SUM, NULL);
    case HISTOGRAM:
        return clcuda_histogram_even(q, o->in, o->out, n, BINS, CLCUDA_FLOAT, 0, 1, NULL);
    case SCAN: return clcuda_scan_exclusive(q, o->in, o->out, n, type, CLCUDA_SUM, NULL);
    case SELECT: return clcuda_select_if(q, o->in, o->out, o->out_count, n, type, "x & 1", NULL);
    case SORT_KEYS: return clcuda_sort_keys(q, o->out, n, type, 0, NULL);
    case SORT_PAIRS: return clcuda_sort_pairs(q, o->out, o->values, n, type, 4, 0, NULL);
    case SEGMENTED_REDUCE:
        return clcuda_reduce_segments(q, o->in, o->out, n, &o->segments, type, CLCUDA_SUM, NULL);
    case BY_KEY:
        return clcuda_reduce_by_key_with(q, o->in, o->in_values, o->out, o->values, o->out_count, n,
                                         &alike, &(clcuda_fold){.in = less.element}, NULL);
    case PARTITION:
        return clcuda_partition_if(q, o->in, o->out, o->out_count, n, type, "x & 1", NULL);
    case SEGMENTED_SORT:
        return clcuda_sort_segments(q, o->out, NULL, n, &o->segments, type, 0, 0, NULL);
    case MERGE_SORT: return clcuda_merge_sort(q, o->out, NULL, n, &less, 0, 0, NULL);
    default: return clcuda_buffer_copy_async(o->in, q, 0, n * sizeof *words, o->out, 0, NULL);
    }
}

/* Timed as the peer is: between two markers of their own, so that the call's time on the host
 * counts too, or on OpenCL by the host's clock. */
static double run_ours(void *state) {
    const ours *o = state;
    const size_t bytes = o->job->count * sizeof *words;
    if (strstr(names[o->what], "sort"))
        clcuda_buffer_copy_async(o->in, o->queue, 0, bytes, o->out, 0, NULL);
    if (o->what == SORT_PAIRS)
        clcuda_buffer_copy_async(o->in_values, o->queue, 0, bytes, o->values, 0, NULL);
    clcuda_queue_finish(o->queue);
    if (b.info->backend == CLCUDA_BACKEND_OPENCL) {
        const double start = bench_now();
        enqueue(o);
        clcuda_queue_finish(o->queue);
        return bench_now() - start;
    }
    if (o->job->is_queued)
        CLCUDA_LAUNCH(o->delay, o->queue, clcuda_range_1d(1, 1), o->out_count, 1);
    CLCUDA_AUTO(event) start = NULL;
    CLCUDA_AUTO(event) end = NULL;
    clcuda_queue_marker(o->queue, &start);
    enqueue(o);
    clcuda_queue_marker(o->queue, &end);
    double ms = 0;
    clcuda_event_between_ms(start, end, &ms);
    return ms * 1e-3;
}

static void compare_results(const ours *o, const peer *other, void *state) {
    uint64_t count = o->what == REDUCE ? 1 : o->what == HISTOGRAM ? BINS : o->job->count;
    if (o->what == SELECT)
        clcuda_buffer_read(o->out_count, o->queue, 0, sizeof count, &count);
    const size_t stride = o->what == HISTOGRAM ? 2 : 1;
    uint32_t *mine = allocate((count + 1) * stride * sizeof *mine);
    uint32_t *theirs = allocate((count + 1) * sizeof *theirs);
    clcuda_buffer_read(o->values ? o->values : o->out, o->queue, 0, count * stride * sizeof *mine,
                       mine);
    other->read(state, theirs, count * sizeof *theirs);
    bool agree = count > o->job->count / 4 || o->what != SELECT || o->job->count < 100;
    if (o->what == REDUCE) { /* against the true sum: Boost.Compute's own drifts far on a CPU */
        double sum = 0;
        float got = 0;
        for (size_t i = 0; i < o->job->count; i++)
            sum += reals[i];
        memcpy(&got, mine, sizeof got);
        agree = fabs(got - sum) <= 1e-5 * sum;
    }
    for (size_t i = 0; o->what != REDUCE && i < count; i++)
        agree &= mine[i * stride] == theirs[i];
    if (!agree)
        bench_fail(names[o->what]);
    free(mine);
    free(theirs);
}

static task task_of(int what, size_t count) {
    return (task){what < WORK_COUNT ? (work)what : WORK_COUNT, count,
                  what <= HISTOGRAM ? (void *)reals : words,
                  what == SORT_PAIRS || what == BY_KEY ? reals : NULL, false};
}

static void report(const char *name, const task *job, const contender *c, const char *against) {
    char title[80];
    snprintf(title, sizeof title, "%s, %zu%s", name, job->count, job->is_queued ? ", queued" : "");
    const double items = (double)job->count * 1e-9;
    bench_report(&b, title, "G/s", items / c[0].seconds, against, items / c[1].seconds);
}

static void race_peer(const peer *other) {
    const int modes = b.info->backend == CLCUDA_BACKEND_OPENCL ? 1 : 2;
    double logs[2] = {0};
    int races = 0;
    for (work what = 0; what < WORK_COUNT; what++) {
        for (int shift = 12; shift >= 0 && other->has(what); shift -= 4) {
            task job = task_of((int)what, b.size >> shift);
            if (job.count < 1 << 16 && shift)
                continue;
            ours o = open_ours(b.context, &job, (int)what);
            contender c[] = {{run_ours, &o, 0}, {other->run, other->open(b.info, &job), 0}};
            for (int mode = 0; mode < modes; mode++) {
                job.is_queued = mode;
                bench_race(&b, c, 2);
                report(names[what], &job, c, other->name);
                logs[mode] += log(c[1].seconds / c[0].seconds);
            }
            races++;
            compare_results(&o, other, c[1].state);
            other->close(c[1].state);
            close_ours(&o);
        }
    }
    for (int mode = 0; mode < modes; mode++)
        bench_report(&b, mode ? "geometric mean, queued" : "geometric mean", "ratio",
                     exp(logs[mode] / races), other->name, 1);
}

static void race_copy(int first) {
    for (int what = first; what < COPY; what++) {
        const task job = task_of(what, b.size < 1 << 24 ? b.size : 1 << 24);
        ours o = open_ours(b.context, &job, what);
        ours copy = o;
        copy.what = COPY;
        contender c[] = {{run_ours, &o, 0}, {run_ours, &copy, 0}};
        bench_race(&b, c, 2);
        report(names[what], &job, c, "a copy");
        close_ours(&o);
    }
}

static uint64_t held_bytes(clcuda_context *context) {
    const clcuda_pool_stats stats = clcuda_context_pool_stats(context);
    return stats.used_bytes + stats.pending_bytes + stats.idle_bytes;
}

/* Also just past the size, where the pool rounds up the most. */
static void measure_scratch(void) {
    static const int works[] = {REDUCE, SCAN, SORT_KEYS, SORT_PAIRS};
    for (size_t i = 0; i < 2 * sizeof works / sizeof *works; i++) {
        const int what = works[i / 2];
        const task job = task_of(what, i % 2 ? b.size : b.size / 2 / 32 * 33 + 1);
        CLCUDA_AUTO(context) context = clcuda_context_create(b.device);
        const ours o = open_ours(context, &job, what);
        const uint64_t before = held_bytes(context);
        enqueue(&o);
        char title[80];
        snprintf(title, sizeof title, "scratch of %s, %zu", names[what], job.count);
        bench_report(&b, title, "MiB", (double)(held_bytes(context) - before) * 0x1p-20, "its data",
                     (double)job.count * (job.values ? 8 : 4) * 0x1p-20);
        close_ours(&o);
    }
}

static const peer *find_peer(void) {
#ifdef HAS_BOOST
    if (b.info->backend == CLCUDA_BACKEND_OPENCL)
        return &boost_peer;
#endif
#ifdef HAS_CUB
    if (b.info->backend != CLCUDA_BACKEND_OPENCL && b.info->vendor == CLCUDA_VENDOR_NVIDIA)
        return &cub_peer;
#endif
    fputs("No peer was built for this device; CUB needs nvcc, and Boost.Compute its headers.\n",
          stderr);
    return NULL;
}

static void make_data(void) {
    words = allocate(b.size * sizeof *words);
    reals = allocate(b.size * sizeof *reals);
    uint64_t state = 1;
    for (size_t i = 0; i < b.size; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        words[i] = (uint32_t)(state >> 32);
        reals[i] = (float)((words[i] * 2654435761U) >> 8) * 0x1p-24F;
    }
}

int main(int argc, char **argv) {
    b = bench_start(1 << 28, 21, argc, argv,
                    "Times the primitives beside CUB or Boost.Compute, and measures their scratch.",
                    "the most elements; each 16th of it down to 65536 is timed too");
    make_data();
    const peer *other = find_peer();
    if (other)
        race_peer(other);
    race_copy(other ? WORK_COUNT : 0);
    measure_scratch();
    free(words);
    free(reals);
    return bench_end(&b);
}
