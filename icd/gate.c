/* Commands that wait for user events. The library's host events only complete, so such a command
 * waits for one of its own, a latch. Each user event has a share in the latch, which opens when all
 * have let go. If one fails, the command is cancelled first. */
#include "queue.h"

typedef struct icd_gated {
    icd_object object; /* its lock guards `is_abandoned` */
    bool is_abandoned;
    clcuda_event *latch;
    size_t step_count;
    clcuda_event *steps[];
} gated;

typedef struct icd_share {
    struct icd_share *earlier;
    gated *command; /* held */
} share;

static void dispose(void *handle) {
    gated *command = handle;
    for (size_t i = 0; i < command->step_count; i++)
        clcuda_event_release(command->steps[i]);
    clcuda_event_release(command->latch);
    command->object.context->undecided--;
}

bool icd_is_gate(cl_event event) {
    const cl_int status = event->status;
    return event->queue ? status < CL_COMPLETE : status != CL_COMPLETE;
}

static bool has_gates(const icd_command *command) {
    for (cl_uint i = 0; i < command->wait_count; i++) {
        cl_event awaited = command->waits[i];
        if (icd_is_gate(awaited))
            return true;
        for (size_t k = 0; k < awaited->gate_count; k++)
            if (icd_is_gate(awaited->gates[k]))
                return true;
    }
    return false;
}

cl_int icd_close_latch(icd_command *command) {
    if (!has_gates(command))
        return CL_SUCCESS;
    cl_context context = icd_context_of(command);
    gated *own = command->gated = icd_create(
        ICD_INTERNAL, sizeof *own + command->most_steps * sizeof(clcuda_event *), context, dispose);
    if (!own)
        return CL_OUT_OF_HOST_MEMORY;
    context->undecided++;
    return ICD_CALL(context,
                    (own->latch = clcuda_event_create(context->inner[command->queue->slot]),
                     clcuda_queue_wait(command->queue->inner, own->latch)));
}

void icd_note_step(icd_command *command) {
    gated *own = command->gated;
    if (own && command->last)
        own->steps[own->step_count++] = clcuda_event_retain(command->last);
}

/* A step that is a host call cannot be cancelled, and only ends a mapping. */
static void abandon(gated *command) {
    icd_lock(command);
    for (size_t i = 0; i < command->step_count && !command->is_abandoned; i++)
        (void)ICD_CALL(NULL, clcuda_event_cancel(command->steps[i]));
    if (!command->is_abandoned && command->latch)
        (void)ICD_CALL(NULL, clcuda_event_signal(command->latch));
    command->is_abandoned = true;
    icd_unlock(command);
}

static cl_int give_share(cl_event gate, gated *command) {
    icd_lock(gate);
    const cl_int status = gate->status;
    const bool is_shut = !gate->queue && status > CL_COMPLETE;
    share *added = is_shut ? malloc(sizeof *added) : NULL;
    if (added) {
        *added = (share){gate->shares, icd_hold(command)};
        gate->shares = added;
    }
    icd_unlock(gate);
    if (status < CL_COMPLETE)
        abandon(command);
    return is_shut && !added ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

cl_int icd_share_latch(icd_command *command, cl_int code) {
    if (!command->gated)
        return code;
    icd_note_step(command);
    for (cl_uint i = 0; i < command->wait_count && !code; i++) {
        cl_event awaited = command->waits[i];
        code = give_share(awaited, command->gated);
        for (size_t k = 0; k < awaited->gate_count && !code; k++)
            code = give_share(awaited->gates[k], command->gated);
    }
    if (code)
        abandon(command->gated);
    icd_drop(command->gated);
    command->gated = NULL;
    return code;
}

void icd_open_gate(cl_event gate) {
    icd_lock(gate);
    share *next = gate->shares;
    gate->shares = NULL;
    icd_unlock(gate);
    while (next) {
        share *own = next;
        next = own->earlier;
        if (gate->status < CL_COMPLETE)
            abandon(own->command);
        icd_drop(own->command);
        free(own);
    }
}
