/* Queues, the commands on them, and their events. */
#ifndef CLCUDA_ICD_QUEUE_H
#define CLCUDA_ICD_QUEUE_H

#include "context.h"

struct _cl_command_queue {
    icd_object object; /* its lock guards the epoch */
    cl_uint slot;
    cl_command_queue_properties properties;
    clcuda_queue *inner;
    icd_epoch epoch;
    /* The library tells of a failure once. This is one that it has told to an event which the
     * program lacks, for the next call that waits for the queue. */
    _Atomic(cl_int) untold;
};

typedef struct icd_gate icd_gate;

struct _cl_event {
    icd_object object;      /* its lock guards the times */
    cl_command_queue queue; /* held; NULL for a user event */
    cl_command_type type;
    /* CL_SUBMITTED, until the event is known to have completed or failed. */
    _Atomic(cl_int) status;
    /* Of the library's commands that stand for this one. `first` is NULL if there is only one. */
    clcuda_event *first, *last;
    icd_epoch epoch;
    cl_ulong queued, started, ended;
    icd_gate *gate; /* held; of a user event, or else the command's */
};

/* ---- Commands (command.c) ---- */

/* One clEnqueue call, which reads: check, icd_begin, one or more steps, icd_end. */
typedef struct icd_command {
    cl_command_queue queue;
    cl_command_type type;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    bool blocks;
    size_t most_steps;
    bool is_with_host; /* it moves data to or from the host */

    /* These are command.c's and gate.c's. */
    struct icd_kept *kept;
    icd_gate *gate; /* NULL unless it waits for a user event, or for a failed command */
    cl_ulong queued;
    clcuda_event *first, *last;
} icd_command;

static inline icd_command icd_command_of(cl_command_queue queue, cl_command_type type,
                                         cl_uint wait_count, const cl_event *waits, cl_event *event,
                                         cl_bool blocks) {
    return (icd_command){queue, type, wait_count, waits, event, .blocks = blocks, .most_steps = 1};
}

static inline cl_context icd_context_of(const icd_command *command) {
    return command->queue->object.context;
}

/* Checks the wait list, and has the queue wait for it. A wait for another queue cannot be undone,
 * so whatever can be checked is checked before. After a success, icd_end must follow. Until then
 * nothing may wait for the queue, if the command has a gate. */
cl_int icd_begin(icd_command *command);
/* Has the object live until the command is complete. It comes before the steps. */
cl_int icd_keep(icd_command *command, void *handle);
/* What to pass as the event of each of the library's commands. */
clcuda_event **icd_step(icd_command *command);
/* Follows any step. If `code` is a success, blocks and makes the event as the call asked. */
cl_int icd_end(icd_command *command, cl_int code);
/* The step of a command that only takes its place in the queue. */
cl_int icd_mark(icd_command *command);
/* The step of one that calls the function on the host, with an object that this keeps. */
cl_int icd_call_on_host(icd_command *command, void (*function)(void *handle), void *handle);

/* ---- Waiting for user events (gate.c) ---- */

/* It is shut. NULL: out of memory. */
icd_gate *icd_create_user_gate(cl_context context);
/* CL_QUEUED while it is shut, an error if it has failed, and else CL_COMPLETE. */
cl_int icd_state_of_gate(cl_event event);
/* If the wait list has a shut gate or a failure, gives the command a gate, and holds its queue
 * back. */
cl_int icd_close_latch(icd_command *command);
/* For each step that has been taken. */
void icd_note_step(icd_command *command);
/* After the last step: leaves it to the wait list whether the command runs, unless `code` is a
 * failure. Then it does not. */
void icd_follow_gates(icd_command *command, cl_int code);
/* Opens it or fails it, and so all that follow it and have no other cause to stay shut. */
void icd_decide_gate(icd_gate *gate, bool has_failed);

/* ---- Events (event.c) ---- */

/* Takes over the command's steps. NULL: out of memory. */
cl_event icd_event_create(icd_command *command);
cl_int icd_event_status(cl_event event);

/* ---- Callbacks (callback.c) ---- */

/* Calls the event's own, before the polling thread would. Those of other events may need a lock
 * that the program holds on this thread. */
void icd_run_callbacks(cl_event event);

/* ---- Times (profiling.c) ---- */

cl_ulong icd_now(void);
/* The second follows the first, even if that has failed. */
cl_int icd_start_profiling(cl_command_queue queue);
void icd_stop_profiling(cl_command_queue queue);
/* With a reference of its own. */
icd_epoch icd_current_epoch(cl_command_queue queue);

#endif
