#include "harness.h"

#include "base/json.h"

#include <stdlib.h>

static size_t rows;
static bool has_disagreed;

void bench_fail(const char *what) {
    fprintf(stderr, "benchmark failed: %s\n", what);
    exit(EXIT_FAILURE);
}

void bench_disagree(const char *work, const char *baseline) {
    fprintf(stderr, "benchmark failed: the result of %s differs from that of %s\n", work, baseline);
    has_disagreed = true;
}

static void fail_on_error(const clcuda_error *error, void *user) {
    (void)user;
    bench_fail(error->message);
}

static void print_device_hint(void) {
    puts("\n$CLCUDA_DEVICE picks the device.");
}

bench bench_read_options(size_t size, size_t trials, int argc, char **argv, const char *about,
                         const char *size_means, const bench_extras *extras) {
    static const bench_extras no_extras;
    bench b = {.size = size, .trials = trials};
    char size_help[200];
    char trials_help[100];
    snprintf(size_help, sizeof size_help, "%s (%zu)", size_means, size);
    snprintf(trials_help, sizeof trials_help, "each figure is the median of this many (%zu)",
             trials);
    extras = extras ? extras : &no_extras;
    const option_row options[] = {
        {"--size", "N", size_help, .number = &b.size},
        {"--trials", "N", trials_help, .number = &b.trials},
        {"--json", NULL, "print JSON in place of a table", .is_given = &b.json},
        extras->options[0],
        extras->options[1],
        {0},
    };
    const command_line line = {
        argv[0],
        extras->operands ? extras->synopsis : "[OPTION...]",
        about,
        options,
        .operands = extras->operands,
        .print_ending = print_device_hint,
    };
    read_command_line(&line, argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    clcuda_set_error_handler(fail_on_error, NULL);
    return b;
}

void bench_use(bench *b, clcuda_device *device) {
    b->device = device;
    b->info = clcuda_device_get_info(device);
    b->context = clcuda_context_create(device);
    if (b->json) {
        printf("{\"selector\": \"%s\", \"device\": ", b->info->selector);
        clc_json_string(stdout, b->info->name);
        printf(", \"results\": [");
    } else {
        printf("%s (%s)\n%-44s %10s %10s %-6s %8s  %s\n", b->info->name, b->info->selector, "work",
               "clcuda", "baseline", "unit", "ratio", "against");
    }
}

bench bench_start(size_t size, size_t trials, int argc, char **argv, const char *about,
                  const char *size_means) {
    return bench_start_with(size, trials, argc, argv, about, size_means, NULL);
}

bench bench_start_with(size_t size, size_t trials, int argc, char **argv, const char *about,
                       const char *size_means, const bench_extras *extras) {
    bench b = bench_read_options(size, trials, argc, argv, about, size_means, extras);
    bench_use(&b, clcuda_device_open(NULL));
    b.queue = clcuda_queue_create(b.context, 0);
    return b;
}

int bench_end(bench *b) {
    if (b->json)
        puts("]}");
    clcuda_queue_release(b->queue);
    clcuda_context_release(b->context);
    return has_disagreed ? EXIT_FAILURE : EXIT_SUCCESS;
}

bool bench_is_on_nvrtc(const bench *b) {
    return b->info->backend != CLCUDA_BACKEND_OPENCL && b->info->vendor == CLCUDA_VENDOR_NVIDIA;
}

clcuda_context *bench_nvidia_opencl(const bench *b) {
    return bench_is_on_nvrtc(b) && clcuda_device_available("opencl:nvidia")
               ? clcuda_context_create(clcuda_device_open("opencl:nvidia"))
               : NULL;
}

void *bench_allocate(size_t bytes) {
    void *memory = malloc(bytes);
    if (!memory)
        bench_fail("out of memory");
    return memory;
}

double bench_seconds_of(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double bench_now(void) {
    return bench_seconds_of(CLOCK_MONOTONIC);
}

double bench_status_kib(const char *key) {
    char line[256];
    double value = 0;
    FILE *file = fopen("/proc/self/status", "r");
    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0)
            value = strtod(line + strlen(key), NULL);
    if (file)
        fclose(file);
    return value;
}

const char saxpy_opencl_c[] =
    "kernel void saxpy(int n, float a, global const float *x, global float *y) {\n"
    "    int i = get_global_id(0);\n"
    "    if (i < n) y[i] += a * x[i];\n"
    "}\n";
const char saxpy_cuda_cxx[] =
    "extern \"C\" __global__ void saxpy(int n, float a, const float *x, float *y) {\n"
    "    int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    if (i < n) y[i] += a * x[i];\n"
    "}\n";

clcuda_kernel *bench_saxpy(const bench *b, const char *source) {
    CLCUDA_AUTO(program) program = clcuda_program_create(b->context, source);
    clcuda_program_build(program, NULL);
    return clcuda_kernel_create(program, "saxpy");
}

static int compare(const void *a, const void *b) {
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

void bench_race(const bench *b, contender *contenders, size_t count) {
    for (size_t c = 0; c < count; c++)
        contenders[c].run(contenders[c].state);
    bench_race_cold(b, contenders, count);
}

void bench_race_cold(const bench *b, contender *contenders, size_t count) {
    if (!count)
        return;
    double *times = calloc(count * b->trials, sizeof *times);
    if (!times)
        bench_fail("out of memory");
    for (size_t trial = 0; trial < b->trials; trial++) {
        for (size_t turn = 0; turn < count; turn++) {
            const size_t c = (trial + turn) % count;
            times[c * b->trials + trial] = contenders[c].run(contenders[c].state);
        }
    }
    for (size_t c = 0; c < count; c++) {
        qsort(times + c * b->trials, b->trials, sizeof *times, compare);
        contenders[c].seconds = times[c * b->trials + b->trials / 2];
    }
    free(times);
}

void bench_report(const bench *b, const char *work, const char *unit, double ours,
                  const char *baseline, double theirs) {
    const double ratio = theirs > 0 ? ours / theirs : ours > 0 ? 1e9 : 1;
    if (b->json)
        printf("%s\n {\"work\": \"%s\", \"unit\": \"%s\", \"clcuda\": %.6g, \"baseline\": %.6g, "
               "\"ratio\": %.4g, \"against\": \"%s\"}",
               rows++ ? "," : "", work, unit, ours, theirs, ratio, baseline);
    else
        printf("%-44s %10.3f %10.3f %-6s %8.3f  %s\n", work, ours, theirs, unit, ratio, baseline);
}
