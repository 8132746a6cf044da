/* The cost of one launch with four validated arguments, beside the driver's own. */
#include "raw.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDES = 4, THREADS = 8, BURST = 16 };

static bench b;
static const raw_api *raw;

/* One thread's queue and buffers, on our side or on the raw one. */
typedef struct {
    clcuda_kernel *kernel;
    clcuda_queue *queue;
    clcuda_buffer *x, *y;
    void *raw_queue;
    raw_saxpy saxpy;
    size_t launched;
    pthread_t thread;
    pthread_barrier_t *start;
} lane;

static _Thread_local size_t allocations;

#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__) && !defined(__clang_analyzer__)
/* Counts every allocation in the process, the driver's too. */
void *__libc_malloc(size_t bytes);
void *__libc_calloc(size_t count, size_t bytes);
void *__libc_realloc(void *memory, size_t bytes);

void *malloc(size_t bytes) {
    allocations++;
    return __libc_malloc(bytes);
}

void *calloc(size_t count, size_t bytes) {
    allocations++;
    return __libc_calloc(count, bytes);
}

void *realloc(void *memory, size_t bytes) {
    allocations++;
    return __libc_realloc(memory, bytes);
}
#endif

static void launch(lane *l, size_t times) {
    l->launched += times;
    if (l->raw_queue)
        raw->launch(l->raw_queue, &l->saxpy, times);
    else
        for (size_t i = 0; i < times; i++)
            CLCUDA_LAUNCH(l->kernel, l->queue, clcuda_range_1d(SAXPY_ITEMS, SAXPY_ITEMS),
                          SAXPY_ITEMS, 1.0F, l->x, l->y);
}

static void finish(const lane *l) {
    if (l->raw_queue)
        raw->finish(l->raw_queue);
    else
        clcuda_queue_finish(l->queue);
}

static bool shares_context;

/* Our side runs as a clcuda program does: with no CUDA context current, unless it shares one with
 * other CUDA code. */
static void enter(const lane *l) {
    (l->raw_queue || shares_context ? raw->attach : raw->detach)();
}

static double sustained(void *state) {
    lane *l = state;
    enter(l);
    if (l->start)
        pthread_barrier_wait(l->start);
    const double start = bench_now();
    launch(l, b.size);
    finish(l);
    return (bench_now() - start) / (double)b.size;
}

/* Only the host's part, on an idle queue, so that a busy device hides nothing. */
static double bursts(void *state) {
    lane *l = state;
    const size_t count = b.size / BURST + 1;
    double total = 0;
    enter(l);
    for (size_t i = 0; i < count; i++) {
        const double start = bench_now();
        launch(l, BURST);
        total += bench_now() - start;
        finish(l);
    }
    return total / (double)(count * BURST);
}

static void *run_thread(void *state) {
    sustained(state);
    return NULL;
}

static double threads(void *state) {
    lane *lanes = state;
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (lane *l = lanes; l < lanes + THREADS; l++) {
        l->start = &barrier;
        if (pthread_create(&l->thread, NULL, run_thread, l))
            bench_fail("cannot start a thread");
    }
    pthread_barrier_wait(&barrier);
    const double start = bench_now();
    for (lane *l = lanes; l < lanes + THREADS; l++) {
        pthread_join(l->thread, NULL);
        l->start = NULL;
    }
    const double seconds = bench_now() - start;
    pthread_barrier_destroy(&barrier);
    return seconds / (double)(b.size * THREADS);
}

static double allocations_per_launch(lane *l) {
    enter(l);
    const size_t before = allocations;
    launch(l, b.size);
    const size_t made = allocations - before;
    finish(l);
    return (double)made / (double)b.size;
}

static void open_lanes(lane *ours, lane *theirs, clcuda_kernel *kernel, bool timing) {
    float ones[SAXPY_ITEMS];
    const float zeros[SAXPY_ITEMS] = {0};
    for (int i = 0; i < SAXPY_ITEMS; i++)
        ones[i] = 1;
    *ours = (lane){
        .kernel = kernel,
        .queue = clcuda_queue_create(b.context, timing ? 0 : CLCUDA_QUEUE_NO_TIMING),
        .x = clcuda_buffer_create_from_host(b.context, sizeof ones, 0, ones),
        .y = clcuda_buffer_create_from_host(b.context, sizeof ones, 0, zeros),
    };
    raw->attach();
    *theirs = (lane){.raw_queue = raw->queue_create(timing)};
    theirs->saxpy = raw_saxpy_open(raw, b.context, theirs->raw_queue, ones, zeros);
}

/* Each launch added one. A float counts exactly up to 2^24, and stays there. */
static void check_and_close(const lane *l) {
    float y[SAXPY_ITEMS];
    enter(l);
    if (l->raw_queue)
        raw->read(l->raw_queue, l->saxpy.y, y, sizeof y);
    else
        clcuda_buffer_read(l->y, l->queue, 0, sizeof y, y);
    for (int i = 0; i < SAXPY_ITEMS; i++)
        if ((size_t)y[i] != (l->launched < 1 << 24 ? l->launched : 1 << 24))
            bench_fail("a launch was lost");
    clcuda_buffer_release(l->x);
    clcuda_buffer_release(l->y);
    clcuda_queue_release(l->queue);
}

/* Sides 0 and 2 are ours, and 1 and 3 the driver's. On OpenCL the second pair has no timing. On
 * CUDA it launches the baseline's own C++ kernel, which lacks a translated one's hidden parameter.
 */
static void report(const char *work, const char *unit, const double *figures, size_t ours,
                   size_t theirs) {
    const bool opencl = raw->has_profiling_queues;
    char label[64];
    char against[96];
    snprintf(label, sizeof label, "%s%s", work,
             !ours    ? ""
             : opencl ? ", NO_TIMING queue"
                      : ", C++ kernel");
    snprintf(against, sizeof against, "%s%s", raw->launch_call,
             !opencl       ? ""
             : theirs == 1 ? ", profiling"
                           : ", no profiling");
    bench_report(&b, label, unit, figures[ours], against, figures[theirs]);
}

int main(int argc, char **argv) {
    b = bench_start(1000, 61, argc, argv, "Times a launch beside the driver's own.",
                    "launches in a trial");
    raw = raw_open(b.info);
    const bool opencl = raw->has_profiling_queues;
    clcuda_kernel *kernels[] = {bench_saxpy(&b, saxpy_opencl_c),
                                bench_saxpy(&b, opencl ? saxpy_opencl_c : saxpy_cuda_cxx)};
    static lane lanes[SIDES][THREADS];
    for (size_t side = 0; side < SIDES; side += 2)
        for (size_t t = 0; t < THREADS; t++)
            open_lanes(&lanes[side][t], &lanes[side + 1][t], kernels[side / 2],
                       side == 0 || !opencl);

    static const struct {
        const char *name;
        double (*run)(void *);
    } modes[] = {{"sustained", sustained},
                 {"bursts of 16", bursts},
                 {"eight threads", threads},
                 {"sustained, context current", sustained}};
    const size_t last = sizeof modes / sizeof *modes - 1;
    for (size_t m = 0; m < last + !opencl; m++) {
        shares_context = m == last;
        contender c[SIDES];
        double us[SIDES];
        for (size_t side = 0; side < SIDES; side++)
            c[side] = (contender){modes[m].run, lanes[side], 0};
        bench_race(&b, c, SIDES);
        for (size_t side = 0; side < SIDES; side++)
            us[side] = c[side].seconds * 1e6;
        report(modes[m].name, "us", us, 0, 1);
        if (opencl)
            report(modes[m].name, "us", us, 0, 3);
        report(modes[m].name, "us", us, 2, 3);
    }
    shares_context = false;
    const double counts[] = {allocations_per_launch(lanes[0]), allocations_per_launch(lanes[1])};
    if (allocations)
        report("allocations, the driver's included", "each", counts, 0, 1);

    for (size_t side = 0; side < SIDES; side++)
        for (size_t t = 0; t < THREADS; t++)
            check_and_close(&lanes[side][t]);
    clcuda_kernel_release(kernels[0]);
    clcuda_kernel_release(kernels[1]);
    return bench_end(&b);
}
