#include "os/stack.h"

typedef struct {
    clcuda_status (*run)(void *);
    void *state;
    clcuda_status status;
    clc_fault *callers_fault;
} call;

static void *make_call(void *argument) {
    call *c = argument;
    c->status = c->run(c->state);
    if (c->status)
        *c->callers_fault = *clc_pending_fault();
    return NULL;
}

clcuda_status clc_call_with_stack(size_t bytes, clcuda_status (*run)(void *), void *state) {
    if (!bytes)
        return run(state);
    call c = {run, state, CLCUDA_OK, clc_pending_fault()};
    if (!clc_run_thread_with_stack(bytes, make_call, &c))
        return CLC_FAIL(CLCUDA_ERROR_OUT_OF_HOST_MEMORY,
                        "cannot start a thread with a stack of %zu bytes", bytes);
    return c.status;
}
