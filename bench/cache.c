/* From source to a kernel in a new process: with a warm cache, beside the compiler doing the work.
 */
#include "raw.h"

#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bench b;
static const char mode_variable[] = "CLCUDA_BENCH_CHILD";

/* The clock runs once the context is there. The baseline's compiler is loaded before that, and is
 * given the kernel in its own language. */
static int time_one_build(bool cached) {
    if (!cached) { /* the drivers' own caches would stand in for compiling too */
        setenv("CLCUDA_CACHE", "off", 1);
        setenv("CUDA_CACHE_DISABLE", "1", 1);
        setenv("POCL_KERNEL_CACHE", "0", 1);
    }
    b.device = clcuda_device_open(NULL);

    b.context = clcuda_context_create(b.device);
    const bool opencl = clcuda_device_get_info(b.device)->backend == CLCUDA_BACKEND_OPENCL;
    if (!cached) {

        CLCUDA_AUTO(program)
        warm_up = clcuda_program_create(b.context, opencl ? "kernel void k(void) {}"
                                                          : "__global__ void k() {}");
        clcuda_program_build(warm_up, NULL);
    }
    const double start = bench_now();
    CLCUDA_AUTO(program)
    program = clcuda_program_create(b.context, cached || opencl ? saxpy_opencl_c : saxpy_cuda_cxx);
    clcuda_program_build(program, NULL);
    CLCUDA_AUTO(kernel) kernel = clcuda_kernel_create(program, "saxpy");
    const double seconds = bench_now() - start;

    float y = 3;
    CLCUDA_AUTO(queue) queue = clcuda_queue_create(b.context, 0);
    CLCUDA_AUTO(buffer) buffer = clcuda_buffer_create_from_host(b.context, sizeof y, 0, &y);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), 1, 2.0F, buffer, buffer);
    clcuda_buffer_read(buffer, queue, 0, sizeof y, &y);
    printf("%.9f\n", seconds);
    clcuda_context_release(b.context);
    return y != 9;
}

static double time_child(void *mode) {
    char self[PATH_MAX] = "";
    char answer[64] = "";
    int ends[2];
    int status = 1;
    pid_t child = 0;
    posix_spawn_file_actions_t actions;
    setenv(mode_variable, mode, 1);
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0 || pipe(ends) ||
        posix_spawn_file_actions_init(&actions) ||
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO) ||
        posix_spawn(&child, self, &actions, NULL, (char *[]){self, NULL}, environ) ||
        close(ends[1]) || read(ends[0], answer, sizeof answer - 1) <= 0 ||
        waitpid(child, &status, 0) != child || status)
        bench_fail("a build in a new process failed");
    close(ends[0]);
    posix_spawn_file_actions_destroy(&actions);
    return strtod(answer, NULL);
}

int main(int argc, char **argv) {
    const char *mode = getenv(mode_variable);
    if (mode)
        return time_one_build(strcmp(mode, "cached") == 0);
    char folder[] = "/tmp/clcuda-bench-XXXXXX";
    if (!mkdtemp(folder))
        bench_fail("cannot make a folder");
    setenv("CLCUDA_CACHE_DIR", folder, 1);

    b = bench_start(1, 5, argc, argv, "Times source to kernel in a new process.",
                    "a factor on the number of trials");
    b.trials *= b.size;
    setenv("CLCUDA_DEVICE", b.info->selector, 1);
    contender c[] = {{time_child, "cached", 0}, {time_child, "compiled", 0}};
    bench_race(&b, c, 2);
    bench_report(&b, "source to kernel, warm cache", "1/s", 1 / c[0].seconds,
                 b.info->backend == CLCUDA_BACKEND_OPENCL ? "clBuildProgram"
                                                          : "the run-time compiler",
                 1 / c[1].seconds);
    clcuda_cache_clear();
    rmdir(folder);
    return bench_end(&b);
}
