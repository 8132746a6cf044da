#include "os/os.h"

#include <sched.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

atomic_bool clc_forked;

void clc_mutex_init(clc_mutex *mutex) {
    *mutex = (clc_mutex)CLC_MUTEX_INIT;
}

void clc_mutex_destroy(clc_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void clc_condition_wait(clc_condition *condition, clc_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

void clc_condition_wake_all(clc_condition *condition) {
    pthread_cond_broadcast(condition);
}

clcuda_status clc_thread_start(clc_thread *thread, void *(*run)(void *), void *argument) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int code = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (code)
        return CLC_FAIL_NATIVE(CLCUDA_ERROR_OUT_OF_HOST_MEMORY, code, "cannot start a thread");
    return CLCUDA_OK;
}

void clc_thread_join(clc_thread thread) {
    pthread_join(thread, NULL);
}

void clc_thread_detach(clc_thread thread) {
    pthread_detach(thread);
}

void clc_thread_pause(bool nap) {
    if (nap)
        usleep(50);
    else
        sched_yield();
}

void clc_thread_sleep(unsigned milliseconds) {
    usleep(1000 * milliseconds);
}

uintptr_t clc_thread_id(void) {
    return (uintptr_t)pthread_self();
}

long clc_process_id(void) {
    return getpid();
}

double clc_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void mark_child(void) {
    atomic_store(&clc_forked, true);
}

static void register_fork_handler(void) {
    pthread_atfork(NULL, NULL, mark_child);
}

void clc_watch_for_fork(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handler);
}
