/* Commands that wait for user events. The library's host events only complete, so such a command
 * waits for one of its own, a latch. Its gate opens the latch when the gates in its wait list have
 * opened. If one of them fails, so does this one, and the command is cancelled first. */
#include "queue.h"

enum {
    SHUT = CL_QUEUED,
    OPEN = CL_COMPLETE,
    FAILED = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
};

/* An entry of a command's wait list. */
typedef struct entry {
    struct entry *next;
    icd_gate *owner;  /* held while this is on a list */
    cl_event awaited; /* held while the owner is shut, so that a user event can still be set */
    cl_int outcome;   /* of that one's gate */
} entry;

struct icd_gate {
    icd_object object; /* its lock guards the followers, and changing the state */
    _Atomic(cl_int) state;
    entry *followers;

    /* A user event's has none of these. */
    atomic_uint obstacles; /* the shut gates that it follows, and the call that enqueues it */
    clcuda_event *latch;
    clcuda_event **steps; /* they lie behind the entries */
    size_t step_count;
    cl_uint entry_count;
    entry entries[];
};

/* Only a user event that was never set has followers now, and those have failed for another. */
static void dispose(void *handle) {
    icd_gate *gate = handle;
    while (gate->followers) {
        entry *first = gate->followers;
        gate->followers = first->next;
        icd_drop(first->owner);
    }
}

static icd_gate *create(cl_context context, cl_uint entry_count, size_t most_steps) {
    icd_gate *gate =
        icd_create(ICD_INTERNAL,
                   sizeof *gate + entry_count * sizeof(entry) + most_steps * sizeof(clcuda_event *),
                   context, dispose);
    if (gate) {
        gate->state = SHUT;
        gate->obstacles = 1;
        gate->steps = (clcuda_event **)(gate->entries + entry_count);
        gate->entry_count = entry_count;
    }
    return gate;
}

icd_gate *icd_create_user_gate(cl_context context) {
    return create(context, 0, 0);
}

cl_int icd_state_of_gate(cl_event event) {
    return event->gate ? event->gate->state : OPEN;
}

static bool needs_gate(const icd_command *command) {
    for (cl_uint i = 0; i < command->wait_count; i++)
        if (command->waits[i]->status < 0 || icd_state_of_gate(command->waits[i]) != OPEN)
            return true;
    return false;
}

cl_int icd_close_latch(icd_command *command) {
    if (!needs_gate(command))
        return CL_SUCCESS;
    cl_context context = icd_context_of(command);
    icd_gate *gate = command->gate = create(context, command->wait_count, command->most_steps);
    if (!gate)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < command->wait_count; i++)
        gate->entries[i] = (entry){.owner = gate, .awaited = icd_hold(command->waits[i])};
    context->undecided++;
    return ICD_CALL(context,
                    (gate->latch = clcuda_event_create(context->inner[command->queue->slot]),
                     clcuda_queue_wait(command->queue->inner, gate->latch)));
}

void icd_note_step(icd_command *command) {
    icd_gate *gate = command->gate;
    if (gate && command->last)
        gate->steps[gate->step_count++] = clcuda_event_retain(command->last);
}

/* A step that is a host call cannot be cancelled, and only ends a mapping. */
static void let_command_go(icd_gate *gate) {
    for (size_t i = 0; i < gate->step_count; i++) {
        if (gate->state == FAILED)
            (void)ICD_CALL(NULL, clcuda_event_cancel(gate->steps[i]));
        clcuda_event_release(gate->steps[i]);
    }
    clcuda_event_release(gate->latch); /* which completes it */
    gate->object.context->undecided--;
    for (cl_uint i = 0; i < gate->entry_count; i++)
        icd_drop(gate->entries[i].awaited);
}

/* Only the first outcome counts. Its followers go on the list `due`. */
static void decide(icd_gate *gate, cl_int outcome, entry **due) {
    icd_lock(gate);
    const bool was_shut = gate->state == SHUT;
    if (was_shut)
        gate->state = outcome;
    while (gate->followers) {
        entry *follower = gate->followers;
        gate->followers = follower->next;
        follower->next = *due;
        follower->outcome = outcome;
        *due = follower;
    }
    icd_unlock(gate);
    if (was_shut && gate->entry_count)
        let_command_go(gate);
}

/* A chain of commands may be too long for recursion. */
void icd_decide_gate(icd_gate *gate, bool has_failed) {
    entry *due = NULL;
    decide(gate, has_failed ? FAILED : OPEN, &due);
    while (due) {
        const entry *first = due;
        due = first->next;
        if (first->outcome == FAILED || --first->owner->obstacles == 0)
            decide(first->owner, first->outcome, &due);
        icd_drop(first->owner);
    }
}

/* False if the event has failed already. */
static bool follow(cl_event awaited, entry *follower) {
    icd_gate *gate = awaited->gate;
    if (awaited->status < 0 || !gate)
        return awaited->status >= 0;
    icd_lock(gate);
    const cl_int state = gate->state;
    if (state == SHUT) {
        follower->owner->obstacles++;
        icd_hold(follower->owner);
        follower->next = gate->followers;
        gate->followers = follower;
    }
    icd_unlock(gate);
    return state != FAILED;
}

void icd_follow_gates(icd_command *command, cl_int code) {
    icd_gate *gate = command->gate;
    if (!gate)
        return;
    icd_note_step(command);
    bool has_failed = code;
    for (cl_uint i = 0; i < command->wait_count && !has_failed; i++)
        has_failed = !follow(command->waits[i], &gate->entries[i]);
    if (has_failed || --gate->obstacles == 0)
        icd_decide_gate(gate, has_failed);
}
