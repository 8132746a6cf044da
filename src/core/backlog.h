/* What a queue holds back on the host: a host call, a wait that no driver can do, and every command
 * behind those. A thread of the queue's own hands them on in order.
 *
 * So the driver never has work that waits for the host. With such work, any call that waits for the
 * whole device would hang, and CUDA does that on freeing memory and on a kernel's first launch. The
 * timelines count only what the driver has; a task holds references to all that it will use. */
#ifndef CLC_BACKLOG_H
#define CLC_BACKLOG_H

#include "core/handles.h"

/* The first member of what is held back, in one block from malloc. */
typedef struct clc_task {
    /* Runs on the queue's thread, whose submissions to `queue` are not held back. `event` is as for
     * a public function. */
    clcuda_status (*run)(struct clc_task *task, clcuda_queue *queue, clcuda_event **event);
    void (*drop)(struct clc_task *task); /* lets go of what it names; may be NULL */
    clcuda_event *awaited;               /* NULL, or no longer pending when it runs */
    bool can_be_cancelled;               /* then a marker may take its place */

    /* The backlog's. */
    clc_link link;
    clcuda_event *event;
} clc_task;

/* Puts the task last. It holds `awaited` itself. After a failure the task is still the caller's.
 * The caller holds the queue's lock, and calls clc_queue_recover when it has released all locks. */
clcuda_status clc_backlog_add(clcuda_queue *queue, clc_task *task, clcuda_event **event);
/* The same for a caller that holds no lock of the queue. `what` names it, if it cannot be recorded.
 */
clcuda_status clc_queue_add_task(clcuda_queue *queue, clc_task *task, const char *what,
                                 clcuda_event **event);

/* Whether this thread is running one of the queue's tasks. */
bool clc_backlog_is_ours(const clcuda_queue *queue);

/* Whether a submission of this thread's goes to the backlog. */
static inline bool clc_queue_holds_back(const clcuda_queue *queue) {
    return atomic_load_explicit(&queue->is_held, memory_order_acquire) &&
           !clc_backlog_is_ours(queue);
}

/* For a task. The function's calls count as any other thread's. */
void clc_backlog_call_user(void (*function)(void *user), void *user);

/* Waits until the tasks so far have run. Fails if one of them has, and no call has said so yet. In
 * a host call it fails for the call's own queue, and for one that waits for the call. */
clcuda_status clc_backlog_wait(clcuda_queue *queue);
clcuda_status clc_backlog_report(const clcuda_queue *queue); /* only the second part of that */
/* These wait likewise, but neither for a host event nor for the caller's own host call. False if
 * that has left tasks behind. */
bool clc_backlog_settle(const clcuda_queue *queue);
void clc_backlogs_settle(const clcuda_context *context);
/* And this until the caller's reference to something that was lent is the only one. */
void clc_backlogs_await_sole(const clc_references *references);
void clc_backlog_close(clcuda_queue *queue);

/* Waits until the event is no longer pending. */
clcuda_status clc_event_await_issue(const clcuda_event *event);
/* For a host event. False if it was not pending. */
bool clc_event_end_pending(clcuda_event *event);
/* The same at its last release. During an exit, what still waits for host events then fails. */
void clc_event_give_up(clcuda_event *event);
/* Fails as the event's task did. */
clcuda_status clc_event_outcome(const clcuda_event *event);

/* held_commands.c. Adds a copy of the work as a task, like clc_backlog_add. */
clcuda_status clc_backlog_add_commands(clcuda_queue *queue, const clc_submission *work);

#endif
