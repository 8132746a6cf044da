/* What all commands share, and those that do nothing more: markers and barriers. */
#include "queue.h"

static cl_int await_list(icd_command *command) {
    cl_command_queue queue = command->queue;
    ICD_TRY(icd_close_latch(command));
    for (cl_uint i = 0; i < command->wait_count; i++) {
        cl_event awaited = command->waits[i];
        if (awaited->queue && awaited->queue != queue && awaited->status > CL_COMPLETE)
            ICD_TRY(ICD_CALL(queue->object.context,
                             clcuda_queue_wait_across(queue->inner, awaited->last)));
    }
    return CL_SUCCESS;
}

cl_int icd_begin(icd_command *command) {
    cl_command_queue queue = command->queue;
    cl_context context = queue->object.context;
    if (!command->waits != !command->wait_count)
        return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < command->wait_count; i++) {
        const cl_int code = icd_require_in(context, command->waits[i], ICD_EVENT);
        ICD_TRY(code == CL_INVALID_EVENT ? CL_INVALID_EVENT_WAIT_LIST : code);
    }
    for (cl_uint i = 0; i < command->wait_count && command->blocks; i++)
        if (command->waits[i]->status < 0)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    if (command->event && (queue->properties & CL_QUEUE_PROFILING_ENABLE))
        command->queued = icd_now();
    const cl_int code = await_list(command);
    return code ? icd_end(command, code) : CL_SUCCESS;
}

typedef struct icd_kept {
    icd_object object;
    void *handle, *earlier; /* held */
} kept_object;

static void dispose_kept(void *handle) {
    kept_object *kept = handle;
    icd_drop(kept->handle);
    icd_drop(kept->earlier);
}

cl_int icd_keep(icd_command *command, void *handle) {
    kept_object *kept = icd_create(ICD_INTERNAL, sizeof *kept, NULL, dispose_kept);
    if (!kept)
        return CL_OUT_OF_HOST_MEMORY;
    kept->handle = icd_hold(handle);
    kept->earlier = command->kept;
    command->kept = kept;
    return CL_SUCCESS;
}

clcuda_event **icd_step(icd_command *command) {
    if (!command->event && !command->blocks && !command->kept && !command->gate)
        return NULL;
    icd_note_step(command);
    if (command->first)
        clcuda_event_release(command->last);
    else
        command->first = command->last;
    command->last = NULL;
    return &command->last;
}

static cl_int block(const icd_command *command) {
    if (command->last) /* else the library's call has blocked */
        ICD_TRY(ICD_CALL(icd_context_of(command), clcuda_event_wait(command->last)));
    for (cl_uint i = 0; i < command->wait_count; i++)
        if (icd_event_status(command->waits[i]) < 0)
            return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    return atomic_exchange(&command->queue->untold, CL_SUCCESS);
}

static void CL_CALLBACK drop_kept(cl_event event, cl_int status, void *kept) {
    (void)event;
    (void)status;
    icd_drop(kept);
}

static void CL_CALLBACK pass_on_failure(cl_event event, cl_int status, void *kept) {
    if (status < 0 && status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        event->queue->untold = status;
    icd_drop(kept);
}

static cl_int give_event(icd_command *command) {
    cl_event event = icd_event_create(command);
    if (!event)
        return CL_OUT_OF_HOST_MEMORY;
    if (command->kept &&
        clSetEventCallback(event, CL_COMPLETE, command->event ? drop_kept : pass_on_failure,
                           icd_hold(command->kept))) {
        (void)clWaitForEvents(1, &event);
        icd_drop(command->kept);
    }
    if (command->event)
        *command->event = event;
    else
        icd_drop(event);
    return CL_SUCCESS;
}

cl_int icd_end(icd_command *command, cl_int code) {
    icd_follow_gates(command, code);
    if (!code && command->blocks)
        code = block(command);
    if (!code && (command->event || command->kept))
        code = give_event(command);
    clcuda_event_release(command->first);
    clcuda_event_release(command->last);
    icd_drop(command->kept);
    icd_drop(command->gate);
    return code;
}

cl_int icd_mark(icd_command *command) {
    clcuda_event **event = icd_step(command);
    return event ? ICD_CALL(icd_context_of(command),
                            clcuda_queue_marker(command->queue->inner, event))
                 : CL_SUCCESS;
}

cl_int icd_call_on_host(icd_command *command, void (*function)(void *handle), void *handle) {
    ICD_TRY(icd_keep(command, handle));
    return ICD_CALL(icd_context_of(command),
                    clcuda_queue_call(command->queue->inner, function, handle, icd_step(command)));
}

/* Queues run in order, so a barrier is a marker. */
static cl_int enqueue_marker(icd_command command) {
    ICD_TRY(icd_require(command.queue, ICD_QUEUE));
    ICD_TRY(icd_begin(&command));
    return icd_end(&command, icd_mark(&command));
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                   const cl_event *waits, cl_event *event) {
    return enqueue_marker(
        icd_command_of(queue, CL_COMMAND_MARKER, wait_count, waits, event, CL_FALSE));
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count,
                                    const cl_event *waits, cl_event *event) {
    return enqueue_marker(
        icd_command_of(queue, CL_COMMAND_BARRIER, wait_count, waits, event, CL_FALSE));
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event *event) {
    ICD_TRY(icd_require(queue, ICD_QUEUE));
    return event ? clEnqueueMarkerWithWaitList(queue, 0, NULL, event) : CL_INVALID_VALUE;
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
    return clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event *events) {
    ICD_TRY(icd_require(queue, ICD_QUEUE));
    if (!count || !events)
        return CL_INVALID_VALUE;
    const cl_int code = clEnqueueBarrierWithWaitList(queue, count, events, NULL);
    return code == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : code;
}
