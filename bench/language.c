/* OpenCL C through the translator, beside hand-written CUDA C++ and NVIDIA's own OpenCL. */
#include "embedded.h"
#include "harness.h"

#include <malloc.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 8192, FLOATS = SIDE * SIDE, COMPARED = 1 << 18, REPEATS = 4, TYPICAL = 6 };

static bench b;

static const struct work {
    const char *name;
    int n;
    size_t x, y; /* the global size */
} works[] = {
    {"saxpy", FLOATS, FLOATS, 0},
    {"matrix_product", 2048, 2048, 2048},
    {"stencil", SIDE, SIDE, SIDE},
    {"n_body", 1 << 16, 1 << 16, 0},
    {"reduction", FLOATS, 1 << 20, 0},
    {"histogram", FLOATS, 1 << 20, 0},
    {"warp_reduce_float", 256, 1 << 20, 0},
    {"warp_reduce_uint", 256, 1 << 20, 0},
    {"warp_scan_float", 256, 1 << 20, 0},
    {"warp_scan_uint", 256, 1 << 20, 0},
    {"block_reduce_float", 256, 1 << 20, 0},
    {"block_reduce_uint", 256, 1 << 20, 0},
    {"block_scan_float", 256, 1 << 20, 0},
    {"block_scan_uint", 256, 1 << 20, 0},
};

typedef struct {
    clcuda_queue *queue;
    clcuda_program *program;
    clcuda_buffer *in, *out;
    const struct work *work;
    clcuda_kernel *kernel;
    float result[COMPARED];
} way;

static void open_way(way *w, clcuda_context *context, const char *source, const float *data) {
    w->queue = clcuda_queue_create(context, 0);
    w->program = clcuda_program_create(context, source);
    clcuda_program_build(w->program, NULL);
    w->in = clcuda_buffer_create_from_host(context, FLOATS * sizeof *data, 0, data);
    w->out = clcuda_buffer_create(context, FLOATS * sizeof *data, 0);
}

static void close_way(const way *w) {
    clcuda_buffer_release(w->in);
    clcuda_buffer_release(w->out);
    clcuda_program_release(w->program);
    clcuda_queue_release(w->queue);
}

/* The first launch keeps the device busy while the timed ones are enqueued. */
static double time_kernel(void *state) {
    const way *w = state;
    const struct work *work = w->work;
    const clcuda_range range =
        work->y ? clcuda_range_2d(work->x, work->y, 16, 16) : clcuda_range_1d(work->x, 256);
    CLCUDA_AUTO(event) first = NULL;
    CLCUDA_AUTO(event) last = NULL;
    for (int i = 0; i <= REPEATS; i++)
        CLCUDA_LAUNCH_EVENT(w->kernel, w->queue,
                            i == 1         ? &first
                            : i == REPEATS ? &last
                                           : NULL,
                            range, w->out, w->in, work->n);
    double ms = 0;
    clcuda_event_between_ms(first, last, &ms);
    return ms * 1e-3 / REPEATS;
}

static void check_results(const way *ours, const way *other) {
    double error = 0;
    double size = 0;
    for (size_t i = 0; i < COMPARED; i++) {
        error += fabs((double)ours->result[i] - other->result[i]);
        size += fabs((double)other->result[i]);
    }
    if (!(error < 1e-4 * size))
        bench_fail(ours->work->name);
}

static void race_kernels(way *ways, size_t way_count, size_t first, size_t end,
                         const char *const *against) {
    double logs[3] = {0};
    for (const struct work *work = works + first; work < works + end; work++) {
        contender c[3];
        for (size_t i = 0; i < way_count; i++) {
            ways[i].work = work;
            ways[i].kernel = clcuda_kernel_create(ways[i].program, work->name);
            clcuda_buffer_fill(ways[i].out, ways[i].queue, 0, clcuda_buffer_size(ways[i].out), "",
                               1);
            c[i] = (contender){time_kernel, &ways[i], 0};
        }
        bench_race(&b, c, way_count);
        for (size_t i = 0; i < way_count; i++) {
            clcuda_buffer_read(ways[i].out, ways[i].queue, 0, sizeof ways[i].result,
                               ways[i].result);
            clcuda_kernel_release(ways[i].kernel);
            logs[i] += log(1 / c[i].seconds) / (double)(end - first);
        }
        for (size_t i = 1; i < way_count; i++) {
            check_results(ways, &ways[i]);
            bench_report(&b, work->name, "runs/s", 1 / c[0].seconds, against[i - 1],
                         1 / c[i].seconds);
        }
    }
    for (size_t i = 1; i < way_count; i++)
        bench_report(&b, "geometric mean", "runs/s", exp(logs[0]), against[i - 1], exp(logs[i]));
}

static void race_all_kernels(void) {
    static way ways[3];
    float *data = malloc(FLOATS * sizeof *data);
    if (!data)
        bench_fail("out of memory");
    unsigned short seed[3] = {4, 5, 6};
    for (size_t i = 0; i < FLOATS; i++)
        data[i] = (float)(nrand48(seed) >> 7) * 0x1p-24F;
    CLCUDA_AUTO(context)
    opencl = clcuda_device_available("opencl:nvidia")
                 ? clcuda_context_create(clcuda_device_open("opencl:nvidia"))
                 : NULL;
    open_way(&ways[0], b.context, kernel_typical_cl, data);
    open_way(&ways[1], b.context, kernel_typical_cu, data);
    if (opencl)
        open_way(&ways[2], opencl, kernel_typical_cl, data);
    free(data);
    race_kernels(ways, opencl ? 3 : 2, 0, TYPICAL, (const char *[]){"CUDA C++", "NVIDIA's OpenCL"});
    race_kernels(ways, 2, TYPICAL, sizeof works / sizeof *works, (const char *[]){"CUB"});
    for (size_t i = 0; i < 3; i++)
        close_way(&ways[i]);
}

static double time_build(void *source) {
    const double start = bench_now();
    CLCUDA_AUTO(program) program = clcuda_program_create(b.context, source);
    clcuda_program_build(program, NULL);
    return bench_now() - start;
}

static void race_builds(void) {
    contender c[] = {{time_build, (void *)saxpy_opencl_c, 0},
                     {time_build, (void *)saxpy_cuda_cxx, 0}};
    bench_race(&b, c, 2);
    bench_report(&b, "building saxpy", "ms", c[0].seconds * 1e3, "CUDA C++", c[1].seconds * 1e3);
}

typedef struct {
    size_t lines;
    double peak_kib;
} translation;

/* An option that the compiler refuses at once leaves only the translation to be timed. */
static double time_translation(void *state) {
    translation *t = state;
    char *source = NULL;
    size_t bytes = 0;
    FILE *text = open_memstream(&source, &bytes);
    for (size_t i = 0; text && i < t->lines / 5; i++)
        fprintf(text,
                "kernel void k%zu(global float4 *p, int n) {\nfloat4 v = p[get_global_id(0)];\n"
                "for (int i = 0; i < n; i++) v.xy += sqrt(v.zw) * %zu;\np[n] = v;\n}\n",
                i, i);
    if (!text || fclose(text))
        bench_fail("out of memory");
    malloc_trim(0);
    FILE *peak = fopen("/proc/self/clear_refs", "w");
    if (peak && (fputs("5", peak) < 0) + fclose(peak))
        bench_fail("cannot reset the peak of memory use");
    const double resident = bench_status_kib("VmRSS:");
    const clcuda_error_handler handler = clcuda_get_error_handler(NULL);
    clcuda_set_error_handler(NULL, NULL);
    const double start = bench_now();
    CLCUDA_AUTO(program) program = clcuda_program_create(b.context, source);
    clcuda_program_build(program, (const char *[]){"--stop-here", NULL});
    const double seconds = bench_now() - start;
    t->peak_kib = bench_status_kib("VmHWM:") - resident;
    clcuda_set_error_handler(handler, NULL);
    clcuda_clear_error();
    free(source);
    if (!*clcuda_program_compiled_source(program))
        bench_fail(clcuda_program_build_log(program));
    return seconds / (double)t->lines;
}

static void race_translations(void) {
    translation sizes[] = {{b.size + 10, 0}, {b.size / 10 + 10, 0}};
    contender c[] = {{time_translation, &sizes[0], 0}, {time_translation, &sizes[1], 0}};
    bench few = b;
    few.trials = 3;
    bench_race(&few, c, 2);
    bench_report(&b, "translation time per line", "us", c[0].seconds * 1e6, "a tenth of the lines",
                 c[1].seconds * 1e6);
    bench_report(&b, "translation memory per line", "KiB",
                 sizes[0].peak_kib / (double)sizes[0].lines, "a tenth of the lines",
                 sizes[1].peak_kib / (double)sizes[1].lines);
}

int main(int argc, char **argv) {
    b = bench_start(100000, 11, argc, argv,
                    "Times translated OpenCL C beside CUDA C++, CUB and NVIDIA's OpenCL.",
                    "lines to translate");
    if (b.info->backend == CLCUDA_BACKEND_OPENCL || b.info->vendor != CLCUDA_VENDOR_NVIDIA) {
        fputs("This needs an NVIDIA GPU under cuda or hip.\n", stderr);
        bench_end(&b);
        return 77;
    }
    setenv("CLCUDA_CACHE", "off", 1);
    race_all_kernels();
    race_builds();
    race_translations();
    return bench_end(&b);
}
