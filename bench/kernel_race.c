#include "kernel_race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COMPARED = 1 << 18, REPEATS = 4 };

typedef struct {
    clcuda_context *context;
    clcuda_queue *queue;
    clcuda_program *program;
    clcuda_buffer *in, *out;
    const work *work;
    clcuda_kernel *kernel;
    clcuda_image *image_in, *image_out;
    union {
        float floats[COMPARED];
        unsigned char bytes[COMPARED * sizeof(float)];
    } result;
} runner;

static const float *random_floats(void) {
    static float data[FLOATS];
    static bool is_filled;
    unsigned short seed[3] = {4, 5, 6};
    for (size_t i = 0; !is_filled && i < FLOATS; i++)
        data[i] = (float)(nrand48(seed) >> 7) * 0x1p-24F;
    is_filled = true;
    return data;
}

static void open_runner(runner *r, const way *how) {
    r->context = how->context;
    r->queue = clcuda_queue_create(r->context, 0);
    r->program = clcuda_program_create(r->context, how->source);
    clcuda_program_build(
        r->program, (const char *[]){how->is_checked ? "-clcuda-check" : "", how->option, NULL});
    r->in = clcuda_buffer_create_from_host(r->context, FLOATS * sizeof(float), 0, random_floats());
    r->out = clcuda_buffer_create(r->context, FLOATS * sizeof(float), 0);
}

static void close_runner(const runner *r) {
    clcuda_buffer_release(r->in);
    clcuda_buffer_release(r->out);
    clcuda_program_release(r->program);
    clcuda_queue_release(r->queue);
}

static void start_work(runner *r, const work *w) {
    r->work = w;
    r->kernel = clcuda_kernel_create(r->program, w->name);
    clcuda_buffer_fill(r->out, r->queue, 0, clcuda_buffer_size(r->out), "", 1);
    if (!w->order)
        return;
    r->image_in = clcuda_image_create_2d(r->context, w->order, w->type, IMAGE_SIDE, IMAGE_SIDE, 0);
    r->image_out = clcuda_image_create_2d(r->context, w->order, w->type, IMAGE_SIDE, IMAGE_SIDE, 0);
    clcuda_image_write(r->image_in, r->queue, NULL, random_floats());
}

/* Keeps the start of the output. */
static void finish_work(runner *r) {
    clcuda_kernel_release(r->kernel);
    if (!r->work->order) {
        clcuda_buffer_read(r->out, r->queue, 0, sizeof r->result, &r->result);
        return;
    }
    const size_t row_bytes = IMAGE_SIDE * clcuda_image_get_info(r->image_out)->pixel_bytes;
    const clcuda_box rows = {.size = {IMAGE_SIDE, sizeof r->result / row_bytes}};
    clcuda_image_read(r->image_out, r->queue, &rows, &r->result);
    clcuda_image_release(r->image_in);
    clcuda_image_release(r->image_out);
}

/* The first launch keeps the device busy while the timed ones are enqueued. */
static double time_kernel(void *state) {
    const runner *r = state;
    const work *w = r->work;
    const clcuda_range range =
        w->y ? clcuda_range_2d(w->x, w->y, 16, 16) : clcuda_range_1d(w->x, 256);
    CLCUDA_AUTO(event) first = NULL;
    CLCUDA_AUTO(event) last = NULL;
    for (int i = 0; i <= REPEATS; i++) {
        clcuda_event **event = i == 1 ? &first : i == REPEATS ? &last : NULL;
        if (w->order)
            CLCUDA_LAUNCH_EVENT(r->kernel, r->queue, event, range, r->image_out, r->image_in, w->n);
        else
            CLCUDA_LAUNCH_EVENT(r->kernel, r->queue, event, range, r->out, r->in, w->n);
    }
    double ms = 0;
    clcuda_event_between_ms(first, last, &ms);
    return ms * 1e-3 / REPEATS;
}

/* An output that is all zeros agrees with nothing. */
static bool results_agree(const runner *ours, const runner *other) {
    const work *w = ours->work;
    const bool holds_floats = w->tolerance > 0 && w->type != CLCUDA_CHANNEL_UNORM8;
    double error = 0;
    double size = 0;
    for (size_t i = 0; i < (holds_floats ? COMPARED : sizeof ours->result); i++) {
        const double own = holds_floats ? ours->result.floats[i] : (float)ours->result.bytes[i];
        const double wanted =
            holds_floats ? other->result.floats[i] : (float)other->result.bytes[i];
        error += fabs(own - wanted);
        size += fabs(wanted);
    }
    return size > 0 && error <= w->tolerance * size;
}

static size_t first_baseline(size_t way_count) {
    return way_count > 1 ? 1 : 0;
}

void race_kernels(const bench *b, const way *ways, size_t way_count, const work *works,
                  tally *sum) {
    static runner runners[MOST_WAYS];
    for (size_t i = 0; i < way_count; i++)
        open_runner(&runners[i], &ways[i]);
    for (const work *w = works; w->name && (size_t)(w - works) < b->size; w++, sum->count++) {
        contender c[MOST_WAYS];
        for (size_t i = 0; i < way_count; i++) {
            start_work(&runners[i], w);
            c[i] = (contender){time_kernel, &runners[i], 0};
        }
        if (way_count > 1)
            bench_race(b, c, way_count);
        else /* under a slow tool, the launch that is not timed is warming enough */
            bench_race_cold(b, c, way_count);
        for (size_t i = 0; i < way_count; i++) {
            finish_work(&runners[i]);
            sum->log_speeds[i] -= log(c[i].seconds);
        }
        const char *label = w->label ? w->label : w->name;
        for (size_t i = first_baseline(way_count); i < way_count; i++) {
            if (!results_agree(runners, &runners[i]))
                bench_disagree(label, ways[i].name);
            if (ways->is_checked &&
                memcmp(runners->result.bytes, runners[i].result.bytes, sizeof runners->result) != 0)
                fprintf(stderr, "Not the same bits with checks: %s\n", label);
            bench_report(b, label, "runs/s", 1 / c[0].seconds, ways[i].name, 1 / c[i].seconds);
        }
    }
    for (size_t i = 0; i < way_count; i++)
        close_runner(&runners[i]);
}

void report_mean(const bench *b, const char *label, const way *ways, size_t way_count,
                 const tally *sum) {
    for (size_t i = first_baseline(way_count); i < way_count; i++)
        bench_report(b, label, "runs/s", exp(sum->log_speeds[0] / (double)sum->count), ways[i].name,
                     exp(sum->log_speeds[i] / (double)sum->count));
}
