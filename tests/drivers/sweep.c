/* Fails each driver call and each host allocation of the workload in turn, on a stand-in.
 * usage: sweep BACKEND [STEP] */
#include "allocation.h"
#include "stand_in.h"
#include "workload.h"

#include <sys/wait.h>
#include <unistd.h>

/* The rest are `fault`. */
enum { NO_HOST_MEMORY = DEVICE_LOST + 1 };

static const char *const kinds[] = {"no fault", "an error", "no device memory", "a lost device",
                                    "no host memory"};
static char selector[64];
static const char *only_step;

typedef struct {
    const char *doing;
    int kind;
    size_t nth;
} attempt;

static void arm(const attempt *a) {
    clcuda_clear_error();
    errors_reported = 0;
    fail_allocation(a->kind == NO_HOST_MEMORY ? a->nth : 0);
    stand_in_fail(a->nth, a->kind == NO_HOST_MEMORY ? NO_FAULT : (fault)a->kind);
}

static const char *what_failed(void) {
    return allocation_has_failed() ? "an allocation" : stand_in_failed_call();
}

static void require(const attempt *a, bool condition, const char *otherwise) {
    if (condition)
        return;
    const clcuda_error *error = clcuda_last_error();
    printf("FAIL %s, with %s at %zu (%s): %s\n  %s: %s\n", a->doing, kinds[a->kind], a->nth,
           what_failed() ? what_failed() : "over by now", otherwise,
           error ? error->call : "no error", error ? error->message : "");
    _exit(EXIT_FAILURE);
}

static void count_error(const clcuda_error *error, void *user) {
    const attempt *a = user;
    /* The first is the cause. After it a step goes on, and may be refused for other reasons. */
    if (errors_reported++)
        return;
    const clcuda_status status = error->status;
    const bool is_absent = status == CLCUDA_ERROR_NO_DEVICE && strcmp(a->doing, "starting") == 0;
    require(a, *error->message && what_failed(), "an error has no cause");
    require(a, a->kind != NO_HOST_MEMORY || status == CLCUDA_ERROR_OUT_OF_HOST_MEMORY || is_absent,
            "the error is not that the host is out of memory");
    require(a, a->kind != DEVICE_LOST || status == CLCUDA_ERROR_DEVICE_LOST || is_absent,
            "the error is not that the device is lost");
    require(a, a->kind > OUT_OF_MEMORY || error->native_code || is_absent,
            "the driver's code is missing");
}

static void run_armed(const attempt *a, const step *s, const fixture *f) {
    const bool is_right = s->run(f);
    require(a, is_right || clcuda_last_error(), "a result is wrong, and nothing was reported");
    require(a, !clcuda_last_error() || errors_reported, "the handler was not called");
}

/* Empties the cache in memory, and leaves that on disk. */
static size_t allocations_beside_the_cache(void) {
    setenv("CLCUDA_CACHE_DIR", "/nonexistent", 1);
    clcuda_cache_clear();
    setenv("CLCUDA_CACHE_DIR", scratch_folder(), 1);
    return live_allocations();
}

/* Whether the step got as far as the fault. */
static bool survive(attempt *a, const step *s) {
    arm(&(attempt){0});
    const size_t allocated = allocations_beside_the_cache();
    const fixture f = open_fixture(device);
    arm(a);
    run_armed(a, s, &f);
    const bool has_failed = what_failed();
    arm(&(attempt){0});
    require(a, s->run(&f) && !clcuda_last_error(), "the handles no longer work");
    close_fixture(&f);
    require(a, !stand_in_alive(), "a driver's object has leaked");
    require(a, allocations_beside_the_cache() <= allocated, "host memory has leaked");
    return has_failed;
}

/* A lost device and a driver's start last for the process, so each attempt has one of its own. */
static bool survive_in_child(attempt *a, const step *s) {
    enum { NOT_REACHED = 3 };
    const pid_t child = fork();
    if (child) {
        int status = 0;
        require(a, waitpid(child, &status, 0) == child && WIFEXITED(status), "the process crashed");
        require(a, !WEXITSTATUS(status) || WEXITSTATUS(status) == NOT_REACHED, "see above");
        return !WEXITSTATUS(status);
    }
    alarm(60);
    arm(s ? &(attempt){0} : a);
    device = clcuda_device_open(selector);
    const bool has_started_badly = what_failed();
    stand_in_fail(0, NO_FAULT);
    fail_allocation(0);
    const fixture f = open_fixture(device);
    if (s)
        arm(a);
    run_armed(a, s ? s : workload, &f);
    const bool has_failed = s ? what_failed() != NULL : has_started_badly;
    if (s && has_failed)
        require(a,
                clcuda_queue_finish(f.queue) == CLCUDA_ERROR_DEVICE_LOST &&
                    !clcuda_context_create(device),
                "the device does not say that it is lost");
    close_fixture(&f);
    exit(has_failed ? EXIT_SUCCESS : NOT_REACHED); /* the stand-in now looks for leaks */
}

static void sweep(bool (*survives)(attempt *, const step *), const step *s, int kind) {
    attempt a = {s ? s->name : "starting", kind, 1};
    if (only_step && strcmp(a.doing, only_step) != 0)
        return;
    clcuda_set_error_handler(count_error, &a);
    size_t faults = 0;
    for (;; a.nth++) {
        /* A sample fails each driver call in one of the three ways, and a third of the host's
         * allocations, most of which the back ends share. */
        if (s && is_left_to_another_run(a.nth + (size_t)kind))
            continue;
        if (!survives(&a, s))
            break;
        faults++;
    }
    printf("%-16s %-18s %4zu faults\n", a.doing, kinds[kind], faults);
    clcuda_set_error_handler(clcuda_abort_on_error, NULL);
}

/* So that the cache and all that is kept for the process are there before anything is counted. */
static void warm_up(void) {
    device = clcuda_device_open(selector);
    for (int round = 0; round < 2; round++) {
        const fixture f = open_fixture(device);
        for (size_t i = 0; i < workload_steps; i++)
            require(&(attempt){.doing = workload[i].name}, workload[i].run(&f),
                    "a result is wrong");
        close_fixture(&f);
    }
}

int main(int argc, char **argv) {
    setvbuf(stdout, NULL, _IOLBF, 0);
    snprintf(selector, sizeof selector, "%s", argc >= 2 ? argv[1] : "none");
    only_step = argc >= 3 ? argv[2] : NULL;
    setenv("CLCUDA_CACHE_DIR", scratch_folder(), 1);
    unsetenv("CLCUDA_CACHE");
    /* Taken for another driver, PoCL is asked for binaries, which load in a thirtieth of the time
     * that its own cache takes. That is safe only in a folder that no other process uses. */
    setenv("STAND_IN_PLATFORM", "Stand-in", 1);
    setenv("POCL_CACHE_DIR", scratch_folder(), 1);
    clcuda_set_error_handler(clcuda_abort_on_error, NULL);
    int status = 0;
    if (!fork()) {
        warm_up();
        return EXIT_SUCCESS;
    }
    if (wait(&status) < 0 || status)
        return EXIT_FAILURE;
    sweep(survive_in_child, NULL, SOME_ERROR);
    sweep(survive_in_child, NULL, NO_HOST_MEMORY);
    for (size_t i = 0; i < workload_steps; i++)
        sweep(survive_in_child, &workload[i], DEVICE_LOST);
    warm_up();
    for (size_t i = 0; i < workload_steps; i++) {
        sweep(survive, &workload[i], SOME_ERROR);
        sweep(survive, &workload[i], OUT_OF_MEMORY);
        sweep(survive, &workload[i], NO_HOST_MEMORY);
    }
    remove_scratch_folder();
    return EXIT_SUCCESS;
}
