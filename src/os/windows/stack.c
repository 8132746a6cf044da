#include "os/stack.h"

#include "os/windows/wide.h"

typedef struct {
    void *(*run)(void *);
    void *argument;
} start;

static DWORD WINAPI enter(void *given) {
    const start *s = given;
    s->run(s->argument);
    return 0;
}

bool clc_run_thread_with_stack(size_t bytes, void *(*run)(void *), void *argument) {
    HANDLE thread = CreateThread(NULL, bytes, enter, &(start){run, argument},
                                 STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread)
        clc_thread_join(thread);
    return thread != NULL;
}
