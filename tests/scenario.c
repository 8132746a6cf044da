/* What cannot happen inside the test process, played out in a new one. */
#include "support.h"

#include <clcuda/interop.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <unistd.h>

#ifndef _WIN32
#include <sys/syscall.h>
#include <sys/wait.h>
#endif

int run_scenario(const char *name) {
    return finish_scenario(start_scenario(name));
}

static clcuda_kernel *kernel;
static clcuda_buffer *buffer;

static clcuda_kernel *kernel_or_null(const char *source, const char *name) {
    CLCUDA_AUTO(program) program = clcuda_program_create(context, source);
    clcuda_program_build(program, NULL);
    return clcuda_kernel_create(program, name);
}

static void poke(int64_t index) {
    device = clcuda_device_open(NULL);
    context = clcuda_context_create(device);
    queue = clcuda_queue_create(context, 0);
    kernel = kernel_or_null(
        "kernel void poke(global int *p, long i) { p[i] = 1 + get_global_id(0); }", "poke");
    buffer = clcuda_buffer_create(context, 4, 0);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), buffer, index);
}

static int lose_the_device(void) {
    poke(INT64_C(1) << 40);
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

static int build_through_the_cache(void) {
    clcuda_cache_info cache;
    int value = 0;
    poke(0);
    clcuda_buffer_read(buffer, queue, 0, sizeof value, &value);
    clcuda_cache_get_info(&cache);
    return value != 1 || clcuda_last_error() ? 2 : cache.hits ? SCENARIO_HIT : SCENARIO_MISSED;
}

/* Helper threads have started, and the device is busy. */
static int exit_in_the_middle(void) {
    enum { BYTES = 16 << 20 };
    static char data[BYTES];
    setenv("CLCUDA_CACHE", "off", 1); /* these two, so that PoCL is still compiling */
    setenv("POCL_KERNEL_CACHE", "0", 1);
    poke(0);
    static clcuda_buffer *large;
    large = clcuda_buffer_create(context, BYTES, 0);
    clcuda_buffer_write(large, queue, 0, BYTES, data);
    for (int i = 0; i < 12; i++) {
        clcuda_buffer_fill_async(large, queue, 0, BYTES, "", 1, NULL);
        CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d((size_t)i + 1, (size_t)i % 3 ? 1 : 0), large,
                      INT64_C(0));
    }
    return clcuda_queue_flush(queue) || clcuda_last_error() ? EXIT_FAILURE : 42;
}

static void dawdle(void *unused) {
    (void)unused;
    usleep(20000);
}

/* It exits with work that is held on the host, some of it for ever. */
static int exit_behind_the_host(void) {
    /* Static, so that a leak checker sees that they are still held. */
    static clcuda_context *far;
    static clcuda_queue *theirs;
    static clcuda_buffer *there;
    static clcuda_event *poked, *never;
    static clcuda_host_buffer *locked;
    static char own[12];
    poke(0);
    far = clcuda_context_create(clcuda_context_device(context));
    theirs = clcuda_queue_create(far, 0);
    there = clcuda_buffer_create_shared(far, 4, 0);
    locked = clcuda_host_buffer_wrap(far, own, sizeof own);
    never = clcuda_event_create(far);
    clcuda_queue_call(queue, dawdle, NULL, NULL);
    clcuda_buffer_copy_across(buffer, queue, 0, 4, there, theirs, 0, NULL);
    CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), buffer, INT64_C(0));
    clcuda_queue_marker(queue, &poked);
    clcuda_queue_wait_across(theirs, poked);
    clcuda_buffer_read_async(there, theirs, 0, 3, clcuda_host_buffer_data(locked), NULL);
    clcuda_queue_wait(theirs, never);
    clcuda_queue_call(theirs, dawdle, NULL, NULL);
    return clcuda_last_error() ? EXIT_FAILURE : 42;
}

static int replay_native_code(void) {
    poke(0);
    size_t bytes = 0;
    const void *code = clcuda_program_native_code(clcuda_kernel_program(kernel), &bytes);
    clcuda_kernel *native = clcuda_kernel_create(
        clcuda_program_create_from_native(context, code, bytes), clcuda_kernel_name(kernel));
    clcuda_queue_begin_recording(queue);
    CLCUDA_LAUNCH(native, queue, clcuda_range_1d(1, 1), buffer, INT64_C(0));
    clcuda_graph *graph = clcuda_queue_end_recording(queue);
    for (int64_t i = 0; i < 2; i++) {
        clcuda_graph_set_arg(graph, 0, 1, CLCUDA_ARG(i));
        clcuda_graph_launch(graph, queue, NULL);
    }
    return clcuda_queue_finish(queue) || clcuda_last_error();
}

static int copy_images_for_a_trace(void) {
    poke(0);
    clcuda_image *image =
        clcuda_image_create_2d(context, CLCUDA_CHANNELS_RGBA, CLCUDA_CHANNEL_UINT8, 4, 2, 0);
    clcuda_buffer *rows = clcuda_buffer_create(context, 32, 0);
    char host[32] = {0};
    clcuda_image_write(image, queue, NULL, host);
    clcuda_image_fill(image, queue, &(clcuda_box){.size = {3, 1}}, host, 4);
    clcuda_image_copy(image, queue, &(clcuda_box){.size = {4, 1}}, image, (size_t[]){0, 1, 0});
    clcuda_image_copy_to_buffer(image, queue, NULL, rows, 0);
    clcuda_image_copy_from_buffer(image, queue, NULL, rows, 0);
    return clcuda_image_read(image, queue, NULL, host) || clcuda_last_error() ? EXIT_FAILURE : 42;
}

#ifndef _WIN32 /* these fork, die by a signal, need exit hooks, or stand in for the C library */

static enum { SOUND_DISK, FULL_DISK, KILLED_WRITER } disk;

/* Takes the place of the C library's, to spoil the writing of a cache entry halfway. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t write(int file, const void *data, size_t bytes) {
    const bool is_spoilt = disk && bytes > 8 && memcmp(data, "\211CLCU", 5) == 0;
    const ssize_t written = syscall(SYS_write, file, data, is_spoilt ? bytes / 2 : bytes);
    if (is_spoilt && disk == KILLED_WRITER)
        raise(SIGKILL);
    errno = is_spoilt ? ENOSPC : errno;
    return written;
}

static bool has_filled_pocls_cache;

/* Takes the place of the C library's. PoCL puts a program into its cache with it. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int rename(const char *from, const char *to) {
    if (strstr(to, "/program.bc"))
        has_filled_pocls_cache = true;
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

/* Half of the processes spell the same program in a way of their own. */
static int build_through_pocls_cache(void) {
    char source[200];
    snprintf(source, sizeof source, "#line %d\nkernel void k(global int *p) { *p = 1; }",
             getpid() % 2 ? getpid() : 1);
    context = clcuda_context_create(clcuda_device_open(NULL));
    kernel = kernel_or_null(source, "k");
    return !kernel ? 2 : has_filled_pocls_cache ? SCENARIO_MISSED : SCENARIO_HIT;
}

static clcuda_event *gate, *behind_gate;

static void release_gate(void) {
    clcuda_event_release(gate);
    if (clcuda_event_wait(behind_gate) != CLCUDA_ERROR_INVALID_STATE)
        _exit(EXIT_FAILURE);
}

/* The handler is as early as a static object's destructor, and so runs after the driver's. */
static int release_a_host_event_at_exit(void) {
    clcuda_set_error_handler(NULL, NULL);
    if (atexit(release_gate))
        return EXIT_FAILURE;
    poke(0);
    gate = clcuda_event_create(context);
    clcuda_queue_wait(queue, gate);
    CLCUDA_LAUNCH_EVENT(kernel, queue, &behind_gate, clcuda_range_1d(2, 2), buffer, INT64_C(0));
    return clcuda_last_error() ? EXIT_FAILURE : 42;
}

static int fork_early(void) {
    clcuda_clear_error();
    const pid_t child = fork();
    const bool works = build_through_the_cache() <= SCENARIO_HIT;
    int status = 0;
    return !works || (child && (waitpid(child, &status, 0) != child || status));
}

/* trace_test.py reads what becomes of this. It leaves live handles, a child, and work in flight. */
static int work_for_a_trace(void) {
    enum { BYTES = 8 << 20 };
    static char data[BYTES];
    (void)setlocale(LC_ALL, "");
    poke(0);
    clcuda_queue *other = clcuda_queue_create(context, CLCUDA_QUEUE_NO_TIMING);
    clcuda_buffer *large = clcuda_buffer_create(context, BYTES, 0);
    clcuda_kernel *slow = kernel_or_null(kernel_basic_cl, "slow");
    clcuda_kernel_release(kernel_or_null(kernel_basic_cl, "slow"));
    clcuda_buffer_write(large, other, 0, BYTES, data);
    clcuda_event *done = NULL;
    double ms = 0;
    CLCUDA_LAUNCH(slow, queue, clcuda_range_1d(1, 1), large, 1);
    CLCUDA_LAUNCH_EVENT(slow, queue, &done, clcuda_range_1d(1, 1), large, 50000);
    clcuda_event_elapsed_ms(done, &ms);
    printf("%ld\n", (long)(ms * 1000));
    fflush(stdout);
    const pid_t child = fork();
    if (!child) {
        alarm(1); /* a driver's own exit handlers may hang here */
        exit(0);
    }
    waitpid(child, NULL, 0);
    clcuda_queue_begin_recording(other);
    clcuda_buffer_fill_async(large, other, 0, 1000, "", 1, NULL);
    CLCUDA_LAUNCH(kernel, other, clcuda_range_1d(6, 2), large, INT64_C(1));
    clcuda_graph *graph = clcuda_queue_end_recording(other);
    for (int i = 0; i < 3; i++)
        clcuda_graph_launch(graph, other, NULL);
    return clcuda_last_error() ? EXIT_FAILURE : 42;
}

/* On a stand-in. */
static int share_with_vulkan(void) {
    poke(0);
    clcuda_buffer *frame = clcuda_buffer_import_vulkan(context, exported_file(8, 0), 8, 0);
    clcuda_semaphore *semaphore = clcuda_semaphore_import_vulkan(context, exported_file(8, 1), 0);
    clcuda_semaphore_wait(semaphore, queue, 0, NULL);
    clcuda_buffer_begin_use(frame, queue, NULL);
    clcuda_buffer_end_use(frame, queue, NULL);
    clcuda_semaphore_signal(semaphore, queue, 0, NULL);
    return clcuda_queue_finish(queue) || clcuda_last_error();
}

/* Never waits, and is killed. */
static int launch_for_long(void) {
    poke(0);
    for (int i = 1; i < 5000; i++)
        CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(1, 1), buffer, INT64_C(0));
    return raise(SIGKILL);
}

static int play_linux_scenario(const char *name) {
    if (strcmp(name, "vulkan") == 0)
        return share_with_vulkan();
    if (strcmp(name, "traced") == 0)
        return work_for_a_trace();
    if (strcmp(name, "long-run") == 0)
        return launch_for_long();
    if (strcmp(name, "pocl-build") == 0)
        return build_through_pocls_cache();
    if (strcmp(name, "late-release") == 0)
        return release_a_host_event_at_exit();
    if (strcmp(name, "early-fork") == 0)
        return fork_early();
    disk = strcmp(name, "full-disk") == 0       ? FULL_DISK
           : strcmp(name, "killed-writer") == 0 ? KILLED_WRITER
                                                : SOUND_DISK;
    return disk ? build_through_the_cache() : EXIT_FAILURE;
}

#endif

int play_scenario(const char *name) {
    if (strcmp(name, "native") == 0)
        return replay_native_code();
    if (strcmp(name, "traced-images") == 0)
        return copy_images_for_a_trace();
    if (strcmp(name, "held-work") == 0)
        return exit_behind_the_host();
    if (strcmp(name, "fault") == 0)
        return lose_the_device();
    if (strcmp(name, "work-in-flight") == 0)
        return exit_in_the_middle();
    const bool is_homeless = strcmp(name, "homeless") == 0;
    if (is_homeless && (unsetenv(ON_WINDOWS ? "LOCALAPPDATA" : "HOME") ||
                        unsetenv("XDG_CACHE_HOME") || unsetenv("CLCUDA_CACHE_DIR")))
        return 2;
    if (strcmp(name, "cached-build") == 0 || is_homeless)
        return build_through_the_cache();
    if (strcmp(name, "race") == 0) {
        poke(0);
        CLCUDA_LAUNCH(kernel, queue, clcuda_range_1d(2, 1), buffer, INT64_C(0));
        return (int)clcuda_queue_finish(queue);
    }
    if (strcmp(name, "overrun") == 0) { /* for a tool to find */
        poke(1);
        return (int)clcuda_queue_finish(queue);
    }
    if (strcmp(name, "unawaited-fault") == 0) {
        setenv("CLCUDA_CHECK", "1", 1);
        poke(1);
        return clcuda_last_error() ? EXIT_FAILURE : 42;
    }
    if (strcmp(name, "live-handles") == 0) {
        poke(0);
        return clcuda_queue_finish(queue) ? EXIT_FAILURE : 42;
    }
    if (strcmp(name, "abort") == 0 && freopen(NULL_DEVICE, "w", stderr)) {
        clcuda_set_error_handler(clcuda_abort_on_error, NULL);
        clcuda_queue_finish(NULL);
    }
#ifdef _WIN32
    return EXIT_FAILURE;
#else
    return play_linux_scenario(name);
#endif
}
