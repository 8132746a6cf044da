#include "os/os.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

size_t clc_usable_cores(void) {
    cpu_set_t set;
    long cores = sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set)
                                                             : sysconf(_SC_NPROCESSORS_ONLN);
    clc_text quota = {0}; /* "max 100000", or microseconds allowed and the period */
    if (!clc_file_read("/sys/fs/cgroup/cpu.max", 100, &quota)) {
        char *rest = NULL;
        const long allowed = strtol(clc_text_string(&quota), &rest, 10);
        const long period = strtol(rest, NULL, 10);
        if (allowed > 0 && period > 0 && allowed / period < cores)
            cores = allowed / period;
    }
    clc_text_free(&quota);
    return cores > 1 ? (size_t)cores : 1;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): glibc's, behind C++'s thread_local */
extern int __cxa_thread_atexit_impl(void (*run)(void *), void *argument, void *in_library)
    __attribute__((weak));

static void run_hook(void *hook) {
    ((clc_exit_hook *)hook)->run();
}

/* Handlers run latest first, so one from atexit follows the destructors of statics that a driver
 * makes later. The main thread's own destructors precede them all. */
void clc_before_exit(clc_exit_hook *hook) {
    static clc_mutex lock = CLC_MUTEX_INIT; /* guards every hook */
    clc_lock(&lock);
    if (!hook->is_registered)
        hook->is_registered = atexit(hook->run) == 0;
    if (!hook->is_on_main_thread && __cxa_thread_atexit_impl && gettid() == getpid())
        hook->is_on_main_thread = !__cxa_thread_atexit_impl(run_hook, hook, &lock);
    clc_unlock(&lock);
}
