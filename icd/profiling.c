/* The times of commands. Durations are the device's own; where they lie on the host's clock is
 * only as exact as the first epoch on the device. */
#include "queue.h"

#include <time.h>

/* CUDA and HIP give intervals as floats, which tell microseconds apart only for a few seconds. */
enum { EPOCH_LIFE_NS = 1000000000 };

cl_ulong icd_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (cl_ulong)now.tv_sec * 1000000000 + (cl_ulong)now.tv_nsec;
}

static cl_ulong nanoseconds(double ms) {
    return ms > 0 ? (cl_ulong)(ms * 1e6 + 0.5) : 0;
}

/* When the commands from `first` to `last` have started and ended. */
static cl_int place(cl_context context, icd_epoch epoch, clcuda_event *first, clcuda_event *last,
                    cl_ulong *started, cl_ulong *ended) {
    double until_end = 0;
    double duration = 0;
    ICD_TRY(ICD_CALL(context, clcuda_event_between_ms(epoch.event, last, &until_end)));
    ICD_TRY(ICD_CALL(context, clcuda_event_between_ms(first, last, &duration)));
    *ended = epoch.time + nanoseconds(until_end);
    *started = *ended - nanoseconds(duration);
    return CL_SUCCESS;
}

/* The host learns of a marker late, and by more than commands on two queues lie apart. So it is
 * measured from another queue's, if there is one. */
static cl_int find_first_epoch(cl_command_queue queue, icd_epoch other) {
    cl_context context = queue->object.context;
    icd_epoch *own = &queue->epoch;
    ICD_TRY(ICD_CALL(context, clcuda_queue_marker(queue->inner, &own->event)));
    ICD_TRY(ICD_CALL(context, clcuda_event_wait(own->event)));
    own->time = icd_now();
    return other.event ? place(context, other, own->event, own->event, &own->time, &(cl_ulong){0})
                       : CL_SUCCESS;
}

cl_int icd_start_profiling(cl_command_queue queue) {
    cl_context context = queue->object.context;
    icd_clock *clock = &context->clocks[queue->slot];
    icd_lock(context);
    clock->queue_count++;
    const icd_epoch other = {clcuda_event_retain(clock->latest.event), clock->latest.time};
    icd_unlock(context);
    const cl_int code = find_first_epoch(queue, other);
    clcuda_event_release(other.event);
    ICD_TRY(code);
    icd_lock(context);
    clcuda_event *replaced = clock->latest.event;
    clock->latest = (icd_epoch){clcuda_event_retain(queue->epoch.event), queue->epoch.time};
    icd_unlock(context);
    clcuda_event_release(replaced);
    return CL_SUCCESS;
}

/* After the last queue the next starts from the host's clock again, which the device's drifts from.
 */
void icd_stop_profiling(cl_command_queue queue) {
    cl_context context = queue->object.context;
    icd_clock *clock = &context->clocks[queue->slot];
    clcuda_event *unneeded = NULL;
    icd_lock(context);
    if (--clock->queue_count == 0) {
        unneeded = clock->latest.event;
        clock->latest.event = NULL;
    }
    icd_unlock(context);
    clcuda_event_release(unneeded);
    clcuda_event_release(queue->epoch.event);
}

icd_epoch icd_current_epoch(cl_command_queue queue) {
    icd_lock(queue);
    const icd_epoch epoch = {clcuda_event_retain(queue->epoch.event), queue->epoch.time};
    icd_unlock(queue);
    return epoch;
}

static void renew_epoch(cl_command_queue queue, icd_epoch later) {
    clcuda_event *replaced = NULL;
    icd_lock(queue);
    if (later.time > queue->epoch.time + EPOCH_LIFE_NS) {
        replaced = queue->epoch.event;
        queue->epoch = (icd_epoch){clcuda_event_retain(later.event), later.time};
    }
    icd_unlock(queue);
    clcuda_event_release(replaced);
}

/* For a complete event. The times do not change once they are known. */
static cl_int measure(cl_event event) {
    cl_context context = event->object.context;
    clcuda_event *first = event->first ? event->first : event->last;
    icd_lock(event);
    const bool is_measured = event->ended;
    icd_unlock(event);
    if (is_measured)
        return CL_SUCCESS;
    cl_ulong started = 0;
    cl_ulong ended = 0;
    ICD_TRY(place(context, event->epoch, first, event->last, &started, &ended));
    icd_lock(event);
    if (!event->ended) {
        event->ended = ended;
        event->started = started;
        event->queued = event->queued < started ? event->queued : started;
    }
    icd_unlock(event);
    renew_epoch(event->queue, (icd_epoch){first, started});
    return CL_SUCCESS;
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity, void *value,
                               size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(event, ICD_EVENT));
    if (!event->epoch.event || icd_event_status(event) != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    ICD_TRY(measure(event));
    switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT: return ICD_REPLY(reply, cl_ulong, event->queued);
    case CL_PROFILING_COMMAND_START: return ICD_REPLY(reply, cl_ulong, event->started);
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return ICD_REPLY(reply, cl_ulong, event->ended);
    default: return CL_INVALID_VALUE;
    }
}
