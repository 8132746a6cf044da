/* Events and their status. The library's host events only complete, so that a user event can fail
 * is known here alone, and reaches other events through their gates. */
#include "queue.h"

static void dispose(void *handle) {
    cl_event event = handle;
    icd_drop(event->gate);
    clcuda_event_release(event->first);
    clcuda_event_release(event->last);
    clcuda_event_release(event->epoch.event);
    icd_drop(event->queue);
}

static cl_event create(cl_context context, cl_command_type type) {
    cl_event event = icd_create(ICD_EVENT, sizeof *event, context, dispose);
    if (event) {
        event->type = type;
        event->status = CL_SUBMITTED;
    }
    return event;
}

cl_event icd_event_create(icd_command *command) {
    cl_event event = create(icd_context_of(command), command->type);
    if (!event)
        return NULL;
    event->gate = icd_hold(command->gate);
    event->queue = icd_hold(command->queue);
    event->epoch = icd_current_epoch(command->queue);
    event->queued = command->queued;
    event->first = command->first;
    event->last = command->last;
    command->first = command->last = NULL;
    return event;
}

/* Only the first outcome counts. False if this is not it. */
static bool settle(cl_event event, cl_int outcome) {
    cl_int unsettled = CL_SUBMITTED;
    return atomic_compare_exchange_strong(&event->status, &unsettled, outcome);
}

/* For an event whose commands the library has found complete, or failed with `code`. */
static void conclude(cl_event event, cl_int code) {
    settle(event, code ? code : icd_state_of_gate(event));
}

cl_int icd_event_status(cl_event event) {
    if (!event->queue || event->status <= CL_COMPLETE)
        return event->status;
    if (icd_state_of_gate(event) == CL_QUEUED)
        return CL_QUEUED;
    int is_complete = 0;
    const cl_int code =
        ICD_CALL(event->object.context, clcuda_event_poll(event->last, &is_complete));
    if (code || is_complete)
        conclude(event, code);
    return event->status;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    if (!count || !events)
        return CL_INVALID_VALUE;
    ICD_TRY(icd_require(events[0], ICD_EVENT));
    cl_context context = events[0]->object.context;
    for (cl_uint i = 1; i < count; i++)
        ICD_TRY(icd_require_in(context, events[i], ICD_EVENT));
    bool has_failure = false;
    for (cl_uint i = 0; i < count; i++) {
        if (events[i]->status > CL_COMPLETE)
            conclude(events[i], ICD_CALL(context, clcuda_event_wait(events[i]->last)));
        has_failure |= events[i]->status < 0;
    }
    return has_failure ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : CL_SUCCESS;
}

static cl_int create_user_event(cl_context context, cl_event *result) {
    ICD_TRY(icd_require(context, ICD_CONTEXT));
    cl_event event = *result = create(context, CL_COMMAND_USER);
    if (!event || (event->gate = icd_create_user_gate(context)) == NULL)
        return CL_OUT_OF_HOST_MEMORY;
    return ICD_CALL(context, event->last = clcuda_event_create(context->inner[0]));
}

cl_event clCreateUserEvent(cl_context context, cl_int *errcode_ret) {
    cl_event event = NULL;
    const cl_int code = create_user_event(context, &event);
    return icd_hand_over(event, code, errcode_ret);
}

cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    ICD_TRY(icd_require(event, ICD_EVENT));
    cl_context context = event->object.context;
    if (event->queue)
        return ICD_REFUSE(context, CL_INVALID_EVENT, "the event is a command's, not a user event");
    if (status > CL_COMPLETE)
        return CL_INVALID_VALUE;
    icd_hold(event); /* a thread that sees the status may release it at once */
    const cl_int code =
        settle(event, status)
            ? ICD_CALL(context, clcuda_event_signal(event->last))
            : ICD_REFUSE(context, CL_INVALID_OPERATION, "the event's status has been set already");
    icd_decide_gate(event->gate, event->status < 0);
    icd_run_callbacks(event);
    icd_drop(event);
    return code;
}

cl_int clRetainEvent(cl_event event) {
    return icd_retain(event, ICD_EVENT);
}

cl_int clReleaseEvent(cl_event event) {
    return icd_release(event, ICD_EVENT);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t capacity, void *value,
                      size_t *size) {
    const icd_reply reply = icd_reply_to(capacity, value, size);
    ICD_TRY(icd_require(event, ICD_EVENT));
    switch (name) {
    case CL_EVENT_COMMAND_QUEUE: return ICD_REPLY(reply, cl_command_queue, event->queue);
    case CL_EVENT_CONTEXT: return ICD_REPLY(reply, cl_context, event->object.context);
    case CL_EVENT_COMMAND_TYPE: return ICD_REPLY(reply, cl_command_type, event->type);
    case CL_EVENT_REFERENCE_COUNT: return ICD_REPLY(reply, cl_uint, event->object.references);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
        return ICD_REPLY(reply, cl_int, icd_event_status(event));
    default: return CL_INVALID_VALUE;
    }
}
