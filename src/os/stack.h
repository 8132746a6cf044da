/* Calls that recurse deeper than the caller's stack may allow. */
#ifndef CLC_STACK_H
#define CLC_STACK_H

#include "base/fault.h"

/* Runs `run` on a thread with a stack of `bytes`, or on this one if that is 0, and waits. Its
 * status and its fault become the caller's. */
clcuda_status clc_call_with_stack(size_t bytes, clcuda_status (*run)(void *), void *state);

/* Each system's part. False if the thread does not start. */
bool clc_run_thread_with_stack(size_t bytes, void *(*run)(void *), void *argument);

#endif
