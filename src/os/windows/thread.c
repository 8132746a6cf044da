#include "os/windows/wide.h"

#include <process.h>
#include <stdlib.h>

_Static_assert(sizeof(clc_mutex) == sizeof(SRWLOCK), "a mutex is an SRWLOCK");
_Static_assert(sizeof(clc_condition) == sizeof(CONDITION_VARIABLE), "and so on");

atomic_bool clc_forked;

void clc_mutex_init(clc_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
}

void clc_mutex_destroy(clc_mutex *mutex) {
    (void)mutex;
}

void clc_lock(clc_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool clc_try_lock(clc_mutex *mutex) {
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void clc_unlock(clc_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void clc_condition_wait(clc_condition *condition, clc_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void clc_condition_wake_all(clc_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

typedef struct {
    void *(*run)(void *);
    void *argument;
} task;

static unsigned __stdcall run_task(void *given) {
    const task own = *(task *)given;
    free(given);
    own.run(own.argument);
    return 0;
}

clcuda_status clc_thread_start(clc_thread *thread, void *(*run)(void *), void *argument) {
    task *given = malloc(sizeof *given);
    if (!given)
        return CLC_NO_MEMORY();
    *given = (task){run, argument};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is a HANDLE */
    *thread = (HANDLE)_beginthreadex(NULL, 0, run_task, given, 0, NULL);
    if (*thread)
        return CLCUDA_OK;
    free(given);
    return CLC_FAIL(CLCUDA_ERROR_OUT_OF_HOST_MEMORY, "cannot start a thread");
}

void clc_thread_join(clc_thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

void clc_thread_detach(clc_thread thread) {
    CloseHandle(thread);
}

void clc_thread_pause(bool nap) {
    if (nap)
        Sleep(1);
    else
        SwitchToThread();
}

void clc_thread_sleep(unsigned milliseconds) {
    Sleep(milliseconds);
}

uintptr_t clc_thread_id(void) {
    return GetCurrentThreadId();
}

long clc_process_id(void) {
    return (long)GetCurrentProcessId();
}

double clc_seconds(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

size_t clc_usable_cores(void) {
    DWORD_PTR own = 0;
    DWORD_PTR all = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    size_t cores = 0;
    for (; own; own &= own - 1)
        cores++;
    return cores ? cores : 1;
}

void clc_watch_for_fork(void) {}

void clc_before_exit(clc_exit_hook *hook) {
    (void)hook;
}
