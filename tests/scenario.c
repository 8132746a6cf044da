/* What cannot happen inside the test process, played out in a new one. */
#include "support.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t start_scenario(const char *name) {
    char program[4096] = {0};
    ck_assert_int_gt(readlink("/proc/self/exe", program, sizeof program - 1), 0);
    char *args[] = {program, "--scenario", (char *)name, NULL};
    pid_t child = 0;
    ck_assert_int_eq(posix_spawn(&child, program, NULL, NULL, args, environ), 0);
    return child;
}

int finish_scenario(pid_t child) {
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int run_scenario(const char *name) {
    return finish_scenario(start_scenario(name));
}

static clcuda_kernel *kernel;
static clcuda_buffer *buffer;

static void poke(long index) {
    device = clcuda_device_open(NULL);
    context = clcuda_context_create(device);
    queue = clcuda_queue_create(context, 0);
    CLCUDA_AUTO(program)
    program =
        clcuda_program_create(context, "kernel void poke(global int *p, long i) { p[i] = 1; }");
    clcuda_program_build(program, NULL);
    kernel = clcuda_kernel_create(program, "poke");
    buffer = clcuda_buffer_create(context, 4, 0);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), buffer, index);
}

static int lose_the_device(void) {
    poke(1L << 40);
    int value = 0;
    const bool lost = clcuda_buffer_read(buffer, queue, 0, 4, &value) == CLCUDA_ERROR_DEVICE_LOST &&
                      strstr(clcuda_last_error()->message, "is lost") &&
                      clcuda_queue_finish(queue) == CLCUDA_ERROR_DEVICE_LOST &&
                      !clcuda_context_create(device);
    clcuda_buffer_release(buffer);
    clcuda_kernel_release(kernel);
    clcuda_queue_release(queue);
    clcuda_context_release(context);
    return lost ? EXIT_SUCCESS : EXIT_FAILURE;
}

int play_scenario(const char *name) {
    if (strcmp(name, "fault") == 0)
        return lose_the_device();
    if (strcmp(name, "cached-build") == 0) {
        clcuda_cache_info cache;
        int value = 0;
        poke(0);
        clcuda_buffer_read(buffer, queue, 0, sizeof value, &value);
        clcuda_cache_get_info(&cache);
        return value != 1 || clcuda_last_error() ? 2 : cache.hits ? SCENARIO_HIT : SCENARIO_MISSED;
    }
    if (strcmp(name, "live-handles") == 0) {
        poke(0);
        return clcuda_queue_finish(queue) ? EXIT_FAILURE : 42;
    }
    if (strcmp(name, "abort") == 0 && freopen("/dev/null", "w", stderr)) {
        clcuda_set_error_handler(clcuda_abort_on_error, NULL);
        clcuda_queue_finish(NULL);
    }
    return EXIT_FAILURE;
}
