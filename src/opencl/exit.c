/* PoCL compiles a kernel on its own threads, after the launch has returned. If the process exits
 * meanwhile, LLVM's destructors run under those threads, and it aborts. So an exit gives the queues
 * of CPU devices a few seconds to finish. */
#include "opencl/opencl.h"

enum { PATIENCE_SECONDS = 10 };

static clc_mutex lock = CLC_MUTEX_INIT;
static clc_cl_queue *watched;

static void wait_until(const clc_cl_queue *queue, double deadline) {
    cl_event marker = NULL;
    if (clc_cl.EnqueueMarkerWithWaitList(queue->queue, 0, NULL, &marker))
        return;
    clc_cl.Flush(queue->queue);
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
    clc_lock(&lock);
    for (const clc_cl_queue *queue = watched; queue; queue = queue->next)
        wait_until(queue, deadline);
    clc_unlock(&lock);
}

static bool needs_watching(const clc_cl_queue *queue) {
    return queue->context->spec->info.type == CLCUDA_DEVICE_CPU;
}

void clc_cl_watch_for_exit(clc_cl_queue *queue) {
    if (!needs_watching(queue))
        return;
    clc_lock(&lock);
    clc_before_exit(let_queues_finish);
    queue->next = watched;
    watched = queue;
    clc_unlock(&lock);
}

void clc_cl_stop_watching(const clc_cl_queue *queue) {
    if (!needs_watching(queue))
        return;
    clc_lock(&lock);
    clc_cl_queue **link = &watched;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    clc_unlock(&lock);
}
