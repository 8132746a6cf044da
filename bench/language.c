/* OpenCL C through our compiler, beside hand-written CUDA C++ and NVIDIA's own OpenCL. */
#include "embedded.h"
#include "kernel_race.h"

#include <stdio.h>
#include <stdlib.h>

static bench b;

#define COLLECTIVE(kernel) TYPICAL(kernel, 256, 1 << 20, 0)

static const work collectives[] = {
    COLLECTIVE(warp_reduce_float), COLLECTIVE(warp_reduce_uint),   COLLECTIVE(warp_scan_float),
    COLLECTIVE(warp_scan_uint),    COLLECTIVE(block_reduce_float), COLLECTIVE(block_reduce_uint),
    COLLECTIVE(block_scan_float),  COLLECTIVE(block_scan_uint),    {0},
};

static const work extensions[] = {
    {.name = "half_pairs", .n = 256, .x = 1 << 22, .tolerance = 1e-3},
    {.name = "half_stream", .n = 3, .x = FLOATS / 4},
    TYPICAL(float_atomics, 4, 1 << 22, 0),
    TYPICAL(local_float_atomics, 32, 1 << 22, 0),
    {0},
};

static void race_with_mean(const way *ways, size_t way_count, const work *works) {
    tally sum = {0};
    race_kernels(&b, ways, way_count, works, &sum);
    report_mean(&b, "geometric mean", ways, way_count, &sum);
}

static void race_all_kernels(void) {
    CLCUDA_AUTO(context) opencl = bench_nvidia_opencl(&b);
    way ways[] = {{NULL, b.context, kernel_typical_cl, .option = NULL},
                  {"CUDA C++", b.context, kernel_typical_cu, .option = NULL},
                  {"NVIDIA's OpenCL", opencl, kernel_typical_cl, .option = NULL}};
    race_with_mean(ways, opencl ? 3 : 2, typical_works);
    ways[1].name = "CUB";
    race_with_mean(ways, 2, collectives);
    const way standard[] = {
        {NULL, b.context, kernel_typical_cl, .option = "-cl-std=CL2.0"},
        {"CUB (ours: OpenCL C 2.0's)", b.context, kernel_typical_cu, .option = NULL}};
    race_with_mean(standard, 2, collectives);
    const way twins[] = {{NULL, b.context, kernel_extensions_cl, .option = "-cl-std=CL3.0"},
                         {"CUDA C++", b.context, kernel_extensions_cu, .option = NULL}};
    if (b.info->has_fp16)
        race_kernels(&b, twins, 2, extensions, &(tally){0});
    if (!opencl)
        return;
    const way peers[] = {{.context = b.context}, {.name = "NVIDIA's OpenCL", .context = opencl}};
    tally sum = {0};
    race_probes(&b, peers, 2, &sum);
    report_mean(&b, "geometric mean of the probes", peers, 2, &sum);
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

int main(int argc, char **argv) {
    b = bench_start(1000, 11, argc, argv,
                    "Times translated OpenCL C beside CUDA C++, CUB and NVIDIA's OpenCL.",
                    "the most kernels of each family");
    if (!bench_is_on_nvrtc(&b)) {
        fputs("This needs an NVIDIA GPU under cuda or hip.\n", stderr);
        bench_end(&b);
        return 77;
    }
    setenv("CLCUDA_CACHE", "off", 1);
    race_all_kernels();
    race_builds();
    return bench_end(&b);
}
