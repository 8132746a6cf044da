/* The first build of a program's kernel files, beside NVIDIA's own OpenCL, with every cache off. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPTIONS = 32 };

typedef struct {
    clcuda_context *context;
    const char *path;
    const char *const *options;
} build;

/* Up to the point where each kernel could be launched. */
static double time_build(void *state) {
    const build *job = state;
    const double start = bench_now();
    CLCUDA_AUTO(program) program = clcuda_program_create_from_file(job->context, job->path);
    clcuda_program_build(program, job->options);
    for (size_t i = 0; i < clcuda_program_kernel_count(program); i++)
        clcuda_kernel_release(
            clcuda_kernel_create(program, clcuda_program_kernel_signature(program, i)->name));
    return bench_now() - start;
}

int main(int argc, char **argv) {
    setenv("CLCUDA_CACHE", "off", 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1);
    static word_list operands;
    const bench_extras extras = {.operands = &operands,
                                 .synopsis = "[OPTION...] -- [BUILD_OPTION...] FILE..."};
    bench b = bench_start_with(1000, 1, argc, argv,
                               "Times the build of each OpenCL C file beside NVIDIA's OpenCL.",
                               "the most files to build", &extras);
    CLCUDA_AUTO(context) opencl = bench_nvidia_opencl(&b);
    if (!opencl) {
        fputs("This needs an NVIDIA GPU under cuda or hip, and NVIDIA's OpenCL.\n", stderr);
        bench_end(&b);
        return 77;
    }
    const char *options[MOST_OPTIONS + 1] = {0};
    const char **words = operands.words;
    size_t first = 0;
    for (; first < operands.count && words[first][0] == '-' && first < MOST_OPTIONS; first++)
        options[first] = words[first];
    if (first == operands.count)
        bench_fail("name the files after --");
    /* This loads both compilers. */
    bench baseline = b;
    baseline.context = opencl;
    clcuda_kernel_release(bench_saxpy(&b, saxpy_opencl_c));
    clcuda_kernel_release(bench_saxpy(&baseline, saxpy_opencl_c));
    double totals[2] = {0};
    for (size_t i = first; i < operands.count && i - first < b.size; i++) {
        build jobs[] = {{b.context, words[i], options}, {opencl, words[i], options}};
        contender compilers[] = {{time_build, &jobs[0], 0}, {time_build, &jobs[1], 0}};
        bench_race_cold(&b, compilers, 2);
        const double ours = compilers[0].seconds;
        const double theirs = compilers[1].seconds;
        const char *slash = strrchr(words[i], '/');
        bench_report(&b, slash ? slash + 1 : words[i], "s", ours, "NVIDIA's OpenCL", theirs);
        totals[0] += ours;
        totals[1] += theirs;
    }
    bench_report(&b, "all files", "s", totals[0], "NVIDIA's OpenCL", totals[1]);
    return bench_end(&b);
}
