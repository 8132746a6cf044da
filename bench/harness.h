/* What the benchmarks share: options, the device, interleaved timing, and the report. */
#ifndef HARNESS_H
#define HARNESS_H

#include "options.h"

#include <clcuda.h>
#include <stdbool.h>
#include <time.h>

typedef struct bench {
    size_t size, trials;
    bool json;
    clcuda_device *device;
    const clcuda_device_info *info;
    clcuda_context *context;
    clcuda_queue *queue;
} bench;

/* What a benchmark's command line has beyond the usual. Any part may be zeros. */
typedef struct bench_extras {
    option_row options[2];
    word_list *operands;
    const char *synopsis; /* with the operands */
} bench_extras;

/* Reads --size, --trials and --json over these defaults, and opens $CLCUDA_DEVICE. Any error then
 * ends the program. */
bench bench_start(size_t size, size_t trials, int argc, char **argv, const char *about,
                  const char *size_means);
bench bench_start_with(size_t size, size_t trials, int argc, char **argv, const char *about,
                       const char *size_means, const bench_extras *extras);
/* The same in two steps, for a device of the caller's choice, and with no queue. */
bench bench_read_options(size_t size, size_t trials, int argc, char **argv, const char *about,
                         const char *size_means, const bench_extras *extras);
void bench_use(bench *b, clcuda_device *device);
int bench_end(bench *b); /* gives the exit status */
_Noreturn void bench_fail(const char *what);
/* Says that a work's result is not the baseline's. The run goes on, and fails at its end. */
void bench_disagree(const char *work, const char *baseline);
void *bench_allocate(size_t bytes); /* for free(), or ends the program */
double bench_seconds_of(clockid_t clock);
double bench_now(void); /* the seconds of CLOCK_MONOTONIC */

bool bench_is_on_nvrtc(const bench *b); /* an NVIDIA GPU, under cuda or hip */
/* A new context on NVIDIA's OpenCL, as a baseline for that. NULL if either is missing. */
clcuda_context *bench_nvidia_opencl(const bench *b);

double bench_status_kib(const char *key); /* of /proc/self/status, such as "VmRSS:" */

/* saxpy(int n, float a, x, y) in both languages, and as a kernel from either. */
extern const char saxpy_opencl_c[], saxpy_cuda_cxx[];
clcuda_kernel *bench_saxpy(const bench *b, const char *source);

typedef struct contender {
    double (*run)(void *state); /* one trial; returns its seconds */
    void *state;
    double seconds; /* the median */
} contender;

/* After a warm-up the contenders take turns, in rotating order, so that drift hits all alike. */
void bench_race(const bench *b, contender *contenders, size_t count);
void bench_race_cold(const bench *b, contender *contenders, size_t count); /* with no warm-up */
/* One row of the report: our figure beside the baseline's, and ours divided by that. */
void bench_report(const bench *b, const char *work, const char *unit, double ours,
                  const char *baseline, double theirs);

#endif
