/* <clcuda/collectives.h> on an OpenCL driver's sub-groups, beside the same through local memory. */
#include "embedded.h"
#include "harness.h"

#include <string.h>

enum { GROUP = 256 };

typedef struct {
    const bench *b;
    clcuda_kernel *kernel;
    clcuda_buffer *in, *out;
    uint32_t total; /* of ones, at the last work-item */
} job;

static double run(void *state) {
    const job *j = state;
    const double start = bench_now();
    CLCUDA_LAUNCH(j->kernel, j->b->queue, clcuda_range_1d(j->b->size, GROUP), j->in, j->out);
    clcuda_queue_finish(j->b->queue);
    const double seconds = bench_now() - start;
    uint32_t last = 0;
    clcuda_buffer_read(j->out, j->b->queue, (j->b->size - 1) * sizeof last, sizeof last, &last);
    if (last != j->total)
        bench_fail("a sum is wrong");
    return seconds;
}

int main(int argc, char **argv) {
    static const char *const kernels[] = {"work_group_reduce_uint",
                                          "work_group_scan_inclusive_uint", "sub_group_reduce_uint",
                                          "sub_group_scan_inclusive_uint"};
    bench b = bench_start(1 << 20, 11, argc, argv,
                          "Times the collectives with and without an OpenCL driver's sub-groups.",
                          "work-items");
    b.size = (b.size + GROUP - 1) / GROUP * GROUP;
    const size_t bytes = b.size * sizeof(uint32_t);
    clcuda_buffer *in = clcuda_buffer_create(b.context, bytes, 0);
    clcuda_buffer *out = clcuda_buffer_create(b.context, bytes, 0);
    clcuda_buffer_fill(in, b.queue, 0, bytes, &(uint32_t){1}, sizeof(uint32_t));
    clcuda_program *programs[2];
    for (int i = 0; i < 2; i++) {
        programs[i] = clcuda_program_create(b.context, kernel_collectives_cl);
        clcuda_program_build(programs[i], (const char *[]){i ? "-DLOCAL_MEMORY" : NULL, NULL});
    }
    for (size_t k = 0; k < sizeof kernels / sizeof *kernels; k++) {
        const uint32_t total = strstr(kernels[k], "sub_group") ? 32 : GROUP;
        job ours = {&b, clcuda_kernel_create(programs[0], kernels[k]), in, out, total};
        job plain = {&b, clcuda_kernel_create(programs[1], kernels[k]), in, out, total};
        contender contenders[] = {{run, &ours, 0}, {run, &plain, 0}};
        bench_race(&b, contenders, 2);
        bench_report(&b, kernels[k], "ms", contenders[0].seconds * 1e3, "local memory",
                     contenders[1].seconds * 1e3);
        clcuda_kernel_release(ours.kernel);
        clcuda_kernel_release(plain.kernel);
    }
    clcuda_program_release(programs[0]);
    clcuda_program_release(programs[1]);
    clcuda_buffer_release(in);
    clcuda_buffer_release(out);
    return bench_end(&b);
}
