/* Replaying a graph beside the raw API's launches, and with a changed scalar beside without. */
#include "raw.h"

#include <stdio.h>

enum { REPLAYS = 20 };

static bench b;
static const raw_api *raw;
static clcuda_kernel *kernel;
static clcuda_buffer *ones;

typedef struct {
    enum { AS_IT_IS, CHANGED, RECORDED_AGAIN } way;
    bool waits; /* for each replay */
    clcuda_graph *graph;
    clcuda_buffer *sums;
    size_t added; /* to each sum so far */
} series;

/* The middle launch adds `amount`, and the others nothing. */
static void record(series *s, float amount) {
    clcuda_graph_release(s->graph);
    clcuda_queue_begin_recording(b.queue);
    for (size_t i = 0; i < b.size; i++)
        CLCUDA_LAUNCH(kernel, b.queue, clcuda_range_1d(SAXPY_ITEMS, SAXPY_ITEMS), SAXPY_ITEMS,
                      i == b.size / 2 ? amount : 0.0F, ones, s->sums);
    s->graph = clcuda_queue_end_recording(b.queue);
}

static double replays(void *state) {
    series *s = state;
    raw->detach();
    const double start = bench_now();
    for (size_t i = 1; i <= REPLAYS; i++) {
        if (s->way == CHANGED)
            clcuda_graph_set_arg(s->graph, b.size / 2, 1, CLCUDA_ARG((float)i));
        if (s->way == RECORDED_AGAIN)
            record(s, (float)i);
        s->added += s->way == AS_IT_IS ? 1 : i;
        clcuda_graph_launch(s->graph, b.queue, NULL);
        if (s->waits || i == REPLAYS)
            clcuda_queue_finish(b.queue);
    }
    return (bench_now() - start) / REPLAYS;
}

static void check_and_close(const series *s) {
    float sums[SAXPY_ITEMS];
    clcuda_buffer_read(s->sums, b.queue, 0, sizeof sums, sums);
    if ((size_t)sums[SAXPY_ITEMS - 1] != s->added)
        bench_fail("a replay lost a launch, or ran with another one's scalar");
    clcuda_graph_release(s->graph);
    clcuda_buffer_release(s->sums);
}

typedef struct {
    void *queue;
    raw_saxpy saxpy;
    bool waits;
} raw_series;

static double raw_loops(void *state) {
    const raw_series *s = state;
    raw->attach();
    const double start = bench_now();
    for (size_t i = 1; i <= REPLAYS; i++) {
        raw->launch(s->queue, &s->saxpy, b.size);
        if (s->waits || i == REPLAYS)
            raw->finish(s->queue);
    }
    return (bench_now() - start) / REPLAYS;
}

static void race(raw_series *loop) {
    static const char *const ways[] = {"replay", "change a scalar and replay",
                                       "record again and replay"};
    enum { WAYS = sizeof ways / sizeof *ways };
    static const float zeros[SAXPY_ITEMS];
    series all[WAYS];
    contender c[WAYS + 1] = {[WAYS] = {raw_loops, loop, 0}};
    for (unsigned way = 0; way < WAYS; way++) {
        all[way] =
            (series){way, loop->waits,
                     .sums = clcuda_buffer_create_from_host(b.context, sizeof zeros, 0, zeros)};
        record(&all[way], 1);
        c[way] = (contender){replays, &all[way], 0};
    }
    bench_race(&b, c, WAYS + 1);
    for (unsigned way = 0; way < WAYS; way++) {
        char label[64];
        snprintf(label, sizeof label, "%s%s", ways[way], loop->waits ? ", and wait" : "");
        bench_report(&b, label, "us", c[way].seconds * 1e6, way ? ways[0] : raw->launch_call,
                     c[way ? 0 : WAYS].seconds * 1e6);
        check_and_close(&all[way]);
    }
}

int main(int argc, char **argv) {
    b = bench_start(100, 15, argc, argv, "Times a graph's replays, with changes and without.",
                    "launches in the graph");
    raw = raw_open(b.info);
    kernel = bench_saxpy(&b, saxpy_opencl_c);
    float values[SAXPY_ITEMS];
    for (int i = 0; i < SAXPY_ITEMS; i++)
        values[i] = 1;
    ones = clcuda_buffer_create_from_host(b.context, sizeof values, 0, values);
    raw->attach();
    raw_series loop = {.queue = raw->queue_create(false)};
    loop.saxpy = raw_saxpy_open(raw, b.context, loop.queue, values, values);
    race(&loop);
    loop.waits = true;
    race(&loop);
    raw->detach();
    clcuda_buffer_release(ones);
    clcuda_kernel_release(kernel);
    return bench_end(&b);
}
