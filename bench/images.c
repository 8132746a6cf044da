/* Back-projections on the texture units, beside NVIDIA's OpenCL and beside exact weights. */
#include "embedded.h"
#include "harness.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *kernel, *label;
    clcuda_range range;
    size_t width, height, layers, angles; /* of the projections; no layers make a 2D image */
} projection;

typedef struct {
    const projection *work;
    clcuda_queue *queue;
    clcuda_kernel *kernel;
    clcuda_image *in;
    clcuda_buffer *rays, *out;
} runner;

static size_t result_count(const projection *work) {
    const size_t *global = work->range.global;
    return global[0] * global[1] * (work->layers ? global[2] : 1);
}

static runner open_runner(clcuda_context *context, const projection *work, unsigned flags) {
    const size_t pixels = work->width * work->height * (work->layers ? work->layers : 1);
    float *host = bench_allocate((pixels + 2 * work->angles) * sizeof *host);
    unsigned short seed[3] = {1, 2, 3};
    for (size_t i = 0; i < pixels; i++)
        host[i] = (float)erand48(seed);
    for (size_t i = 0; i < work->angles; i++) {
        host[pixels + 2 * i] = (float)cos(M_PI * (double)i / (double)work->angles);
        host[pixels + 2 * i + 1] = (float)sin(M_PI * (double)i / (double)work->angles);
    }
    CLCUDA_AUTO(program) program = clcuda_program_create(context, kernel_projection_cl);
    clcuda_program_build(program, NULL);
    flags |= CLCUDA_BUFFER_READ_ONLY;
    const runner r = {
        work,
        clcuda_queue_create(context, 0),
        clcuda_kernel_create(program, work->kernel),
        work->layers
            ? clcuda_image_create_2d_array(context, CLCUDA_CHANNELS_R, CLCUDA_CHANNEL_FLOAT,
                                           work->width, work->height, work->layers, flags)
            : clcuda_image_create_2d(context, CLCUDA_CHANNELS_R, CLCUDA_CHANNEL_FLOAT, work->width,
                                     work->height, flags),
        clcuda_buffer_create_from_host(context, 2 * work->angles * sizeof *host, 0, host + pixels),
        clcuda_buffer_create(context, result_count(work) * sizeof *host, 0),
    };
    clcuda_image_write(r.in, r.queue, NULL, host);
    free(host);
    return r;
}

/* Gives the result, for free(). */
static float *close_runner(const runner *r) {
    float *result = bench_allocate(result_count(r->work) * sizeof *result);
    clcuda_buffer_read(r->out, r->queue, 0, clcuda_buffer_size(r->out), result);
    clcuda_buffer_release(r->out);
    clcuda_buffer_release(r->rays);
    clcuda_image_release(r->in);
    clcuda_kernel_release(r->kernel);
    clcuda_queue_release(r->queue);
    return result;
}

/* The first launch keeps the device busy while the timed one is enqueued. */
static double time_projection(void *state) {
    const runner *r = state;
    CLCUDA_AUTO(event) done = NULL;
    double ms = 0;
    for (int i = 0; i < 2; i++)
        CLCUDA_LAUNCH_EVENT(r->kernel, r->queue, i ? &done : NULL, r->work->range, r->in, r->rays,
                            r->out, (int)r->work->angles);
    clcuda_event_elapsed_ms(done, &ms);
    return ms * 1e-3;
}

static bool agree(const float *ours, const float *theirs, size_t count) {
    double error = 0;
    double size = 0;
    for (size_t i = 0; i < count; i++) {
        error += fabsf(ours[i] - theirs[i]);
        size += fabsf(theirs[i]);
    }
    return size > 0 && error <= 1e-3 * size;
}

static void race(const bench *b, clcuda_context *opencl, const projection *work) {
    static const char *const names[] = {NULL, "CLCUDA_IMAGE_EXACT", "NVIDIA's OpenCL"};
    const size_t count = opencl ? 3 : 2;
    runner runners[3];
    contender c[3];
    for (size_t i = 0; i < count; i++) {
        runners[i] =
            open_runner(i == 2 ? opencl : b->context, work, i == 1 ? CLCUDA_IMAGE_EXACT : 0);
        c[i] = (contender){time_projection, &runners[i], 0};
    }
    bench_race(b, c, count);
    const double samples = (double)result_count(work) * (double)work->angles * 1e-9;
    float *ours = close_runner(runners);
    for (size_t i = count; --i;) {
        float *theirs = close_runner(&runners[i]);
        if (!agree(ours, theirs, result_count(work)))
            bench_disagree(work->label, names[i]);
        bench_report(b, work->label, "G samples/s", samples / c[0].seconds, names[i],
                     samples / c[i].seconds);
        free(theirs);
    }
    free(ours);
}

int main(int argc, char **argv) {
    bench b = bench_start(2048, 7, argc, argv,
                          "Times back-projections beside NVIDIA's OpenCL and exact weights.",
                          "the side of the slice, a multiple of 128");
    if (!clcuda_device_has_feature(b.device, CLCUDA_FEATURE_TEXTURE_OBJECTS)) {
        fputs("This needs a GPU with texture units, under cuda or hip.\n", stderr);
        bench_end(&b);
        return 77;
    }
    const size_t side = b.size;
    const size_t cube = side / 8;
    const projection works[] = {
        {"slice", "back-projection of a slice", clcuda_range_2d(side, side, 16, 16), side * 3 / 2,
         side * 3 / 8, 0, side * 3 / 8},
        {"volume", "back-projection of a cone beam", clcuda_range_3d(cube, cube, cube, 16, 16, 1),
         2 * cube, 2 * cube, cube / 2, cube / 2},
    };
    clcuda_context *opencl = bench_nvidia_opencl(&b);
    for (size_t i = 0; i < sizeof works / sizeof *works; i++)
        race(&b, opencl, &works[i]);
    clcuda_context_release(opencl);
    return bench_end(&b);
}
