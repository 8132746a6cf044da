/* PoCL compiles a kernel on its own threads, after the launch has returned. If the process exits
 * meanwhile, LLVM's destructors run under those threads, and it aborts. So an exit gives the queues
 * of CPU devices a few seconds to finish. */
#include "opencl/opencl.h"

enum { PATIENCE_SECONDS = 10 };

static clc_mutex lock = CLC_MUTEX_INIT; /* guards the list, and keeps its queues alive */
static clc_list watched;

/* Takes a queue off the list, and marks the end of its work. False if none is left. */
static bool mark_next(cl_event *marker) {
    bool is_marked = false;
    clc_lock(&lock);
    while (watched.first && !is_marked) {
        clc_cl_queue *queue = CLC_MEMBER(watched.first, clc_cl_queue, among_watched);
        clc_list_remove(&watched, &queue->among_watched);
        is_marked = !clc_cl.EnqueueMarkerWithWaitList(queue->queue, 0, NULL, marker);
        clc_cl.Flush(queue->queue);
    }
    clc_unlock(&lock);
    return is_marked;
}

static void wait_until(cl_event marker, double deadline) {
    cl_int state = CL_QUEUED;
    while (!clc_cl.GetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                                NULL) &&
           state > CL_COMPLETE && clc_seconds() < deadline)
        clc_thread_pause(true);
    clc_cl.ReleaseEvent(marker);
}

static void let_queues_finish(void) {
    static atomic_flag has_run = ATOMIC_FLAG_INIT;
    if (atomic_load(&clc_forked) || atomic_flag_test_and_set(&has_run))
        return;
    const double deadline = clc_seconds() + PATIENCE_SECONDS;
    for (cl_event marker = NULL; clc_seconds() < deadline && mark_next(&marker);)
        wait_until(marker, deadline);
}

static bool needs_watching(const clc_cl_queue *queue) {
    return queue->context->spec->info.type == CLCUDA_DEVICE_CPU;
}

void clc_cl_watch_for_exit(clc_cl_queue *queue) {
    if (!needs_watching(queue))
        return;
    static clc_exit_hook hook = {.run = let_queues_finish};
    clc_before_exit(&hook);
    clc_lock(&lock);
    clc_list_append(&watched, &queue->among_watched);
    clc_unlock(&lock);
}

void clc_cl_stop_watching(clc_cl_queue *queue) {
    if (!needs_watching(queue))
        return;
    clc_lock(&lock);
    clc_list_remove(&watched, &queue->among_watched);
    clc_unlock(&lock);
}
