#include "core/backlog.h"

#include <stdlib.h>

enum { EXIT_PATIENCE_SECONDS = 10 };

/* For an event to be no longer pending, or else for the first `goal` tasks of a backlog. */
typedef struct {
    const clcuda_event *event;
    const struct clc_backlog *backlog;
    uint64_t goal;
} wait_target;

typedef struct clc_backlog {
    clc_link among_all;
    const clcuda_context *context; /* only to be compared: it may be gone */
    clcuda_queue *queue;           /* each task holds it */
    clc_thread thread;
    clc_condition has_work;
    clc_list tasks; /* the first may be running */
    /* A task has ended when it has left the list, and passed when it has let go of everything. */
    uint64_t added, ended, passed;
    uint64_t abandoned;     /* so many of the first tasks fail, unless they have run */
    wait_target asleep_for; /* while its thread waits in a call of the user's */
    clc_failure failure;    /* the first that is still to be told */
    bool is_closed, is_orphaned;
} clc_backlog;

static clc_mutex lock =
    CLC_MUTEX_INIT; /* guards every backlog, and the end of an event's pending */
static clc_condition progress = CLC_CONDITION_INIT;
static clc_list all;
static atomic_bool is_exiting;

static _Thread_local clc_backlog *served;
static _Thread_local bool is_in_user_code;

static clc_task *first_task(const clc_backlog *backlog) {
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): a task leaves the list before it is freed */
    return CLC_MEMBER(backlog->tasks.first, clc_task, link);
}

static bool is_waiting(const clc_task *task) {
    return task->awaited && task->awaited->is_pending;
}

static void describe_failure(clc_failure *failure, clcuda_status status) {
    const clc_fault *fault = clc_pending_fault();
    failure->status = status;
    failure->native_code = fault->native_code;
    clc_copy_cut(failure->message, sizeof failure->message, fault->message);
}

static clcuda_status fail_like(const clc_failure *failure) {
    return failure->status ? CLC_FAIL_NATIVE(failure->status, failure->native_code,
                                             "a command that had waited on the host failed: %s",
                                             failure->message)
                           : CLCUDA_OK;
}

/* ---- The queue's thread ---- */

/* The caller holds the lock. The event takes over from `made`, which the task's work has got. */
static void complete(clcuda_event *event, clcuda_event *made, clcuda_status status) {
    if (!made) {
        describe_failure(event->failure, status);
    } else {
        event->native = made->native;
        event->serial = made->serial;
        made->is_borrowed = true;
    }
    event->is_pending = false;
}

static clcuda_status run_task(clc_task *task, clcuda_queue *queue, bool is_abandoned,
                              clcuda_event **made) {
    const bool is_cancelled =
        task->can_be_cancelled && task->event && !atomic_exchange(&task->event->may_cancel, false);
    if (is_abandoned)
        return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                        "the process is exiting, and a host event was released without a signal");
    return is_cancelled ? clc_queue_submit(queue, &(clc_submission){.event = made})
                        : task->run(task, queue, task->event ? made : NULL);
}

static void carry_out(clc_backlog *backlog, clc_task *task, bool is_abandoned) {
    clcuda_queue *queue = backlog->queue;
    clcuda_event *made = NULL;
    const clcuda_status status = run_task(task, queue, is_abandoned, &made);
    clc_lock(&queue->lock);
    clc_lock(&lock);
    if (status && !backlog->failure.status)
        describe_failure(&backlog->failure, status);
    if (task->event)
        complete(task->event, made, status);
    clc_list_remove(&backlog->tasks, &task->link);
    backlog->ended++;
    queue->is_held = backlog->tasks.first != NULL;
    const bool goes_on = queue->is_held && !first_task(backlog)->awaited;
    clc_unlock(&queue->lock);
    clc_unlock(&lock);
    clc_condition_wake_all(&progress);
    if (!goes_on) /* the user's flush may have come while these commands were held */
        (void)clc_queue_flush(queue);
    /* A lender's code may run now. */
    is_in_user_code = true;
    if (task->drop)
        task->drop(task);
    clc_event_drop(made);
    clc_event_drop(task->event);
    clc_event_drop(task->awaited);
    free(task);
    clc_queue_drop(queue);
    is_in_user_code = false;
}

static void *serve(void *argument) {
    clc_backlog *backlog = served = argument;
    clc_lock(&lock);
    while (!backlog->is_closed) {
        clc_task *task = first_task(backlog);
        if (!task || is_waiting(task)) {
            clc_condition_wait(task ? &progress : &backlog->has_work, &lock);
            continue;
        }
        const bool is_abandoned = backlog->ended < backlog->abandoned;
        clc_unlock(&lock);
        carry_out(backlog, task, is_abandoned);
        clc_lock(&lock);
        backlog->passed++;
        clc_condition_wake_all(&progress);
    }
    clc_list_remove(&all, &backlog->among_all);
    if (backlog->is_orphaned) {
        clc_thread_detach(backlog->thread);
        free(backlog);
    }
    clc_unlock(&lock);
    return NULL;
}

bool clc_backlog_is_ours(const clcuda_queue *queue) {
    return served && served == queue->backlog && !is_in_user_code;
}

void clc_backlog_call_user(void (*function)(void *user), void *user) {
    clcuda_clear_error();
    is_in_user_code = true;
    function(user);
    is_in_user_code = false;
}

/* ---- Waiting ---- */

/* The backlog whose first task must end before that wait can, or NULL. */
static const clc_backlog *obstacle_to(wait_target target) {
    if (target.event)
        return target.event->is_pending && target.event->queue ? target.event->queue->backlog
                                                               : NULL;
    return target.backlog && target.backlog->ended < target.goal ? target.backlog : NULL;
}

/* The obstacles may form a ring that this thread is no part of, so the steps are counted. */
static bool needs_this_thread(wait_target target) {
    const clc_backlog *obstacle = obstacle_to(target);
    for (const clc_link *step = all.first; step && obstacle; step = step->next) {
        if (obstacle == served)
            return true;
        const clc_task *task = first_task(obstacle);
        obstacle = obstacle_to(task && is_waiting(task) ? (wait_target){.event = task->awaited}
                                                        : obstacle->asleep_for);
    }
    return false;
}

/* Sleeps until any backlog has made progress. False, at once, if the wait could never end.
 * The caller holds the lock, as for the two above. */
static bool sleep_for(wait_target target) {
    if (served && needs_this_thread(target))
        return false;
    if (served)
        served->asleep_for = target;
    clc_condition_wait(&progress, &lock);
    if (served)
        served->asleep_for = (wait_target){0};
    return true;
}

/* Whether it will go on without a host event's signal. A task waits only for earlier ones, so this
 * ends. The caller holds the lock. */
static bool is_advancing(const clc_backlog *backlog) {
    if (backlog->passed == backlog->added)
        return false;
    const clc_task *task = first_task(backlog);
    if (!task || !is_waiting(task))
        return true;
    return !task->awaited->is_host && is_advancing(task->awaited->queue->backlog);
}

/* NULL stands for every context. The caller holds the lock. */
static bool is_any_advancing(const clcuda_context *context) {
    for (clc_link *link = all.first; link; link = link->next) {
        const clc_backlog *backlog = CLC_MEMBER(link, clc_backlog, among_all);
        if ((!context || backlog->context == context) && is_advancing(backlog))
            return true;
    }
    return false;
}

bool clc_backlog_settle(const clcuda_queue *queue) {
    const clc_backlog *backlog = queue->backlog;
    if (!backlog || backlog == served)
        return !clc_queue_holds_back(queue);
    clc_lock(&lock);
    const wait_target so_far = {.backlog = backlog, backlog->added};
    while (backlog->passed < so_far.goal && is_advancing(backlog) && sleep_for(so_far))
        continue;
    const bool has_passed = backlog->passed >= so_far.goal;
    clc_unlock(&lock);
    return has_passed;
}

void clc_backlogs_settle(const clcuda_context *context) {
    if (served)
        return;
    clc_lock(&lock);
    while (is_any_advancing(context))
        clc_condition_wait(&progress, &lock);
    clc_unlock(&lock);
}

void clc_backlogs_await_sole(const clc_references *references) {
    if (served || atomic_load(references) == 1)
        return;
    clc_lock(&lock);
    while (atomic_load(references) > 1 && is_any_advancing(NULL))
        clc_condition_wait(&progress, &lock);
    clc_unlock(&lock);
}

/* So that no task is inside a driver when that is torn down. */
static void settle_at_exit(void) {
    if (clc_in_forked_child() || atomic_exchange(&is_exiting, true) || served)
        return;
    for (const double deadline = clc_seconds() + EXIT_PATIENCE_SECONDS; clc_seconds() < deadline;
         clc_thread_pause(true)) {
        clc_lock(&lock);
        const bool is_busy = is_any_advancing(NULL);
        clc_unlock(&lock);
        if (!is_busy)
            return;
    }
}

static clcuda_status refuse_endless_wait(void) {
    return CLC_FAIL(CLCUDA_ERROR_INVALID_STATE,
                    "a host call cannot wait for its own queue, nor for work on another that is "
                    "waiting for the call");
}

clcuda_status clc_backlog_report(const clcuda_queue *queue) {
    clc_backlog *backlog = queue->backlog;
    if (!backlog || clc_backlog_is_ours(queue))
        return CLCUDA_OK;
    clc_lock(&lock);
    const clcuda_status status = fail_like(&backlog->failure);
    backlog->failure.status = CLCUDA_OK;
    clc_unlock(&lock);
    return status;
}

clcuda_status clc_backlog_wait(clcuda_queue *queue) {
    const clc_backlog *backlog = queue->backlog;
    if (!backlog || clc_backlog_is_ours(queue))
        return CLCUDA_OK;
    if (backlog == served)
        return refuse_endless_wait();
    bool can_end = true;
    clc_lock(&lock);
    const wait_target so_far = {.backlog = backlog, backlog->added};
    while (can_end && backlog->passed < so_far.goal)
        can_end = sleep_for(so_far);
    clc_unlock(&lock);
    return can_end ? clc_backlog_report(queue) : refuse_endless_wait();
}

/* ---- Events that are pending ---- */

clcuda_status clc_event_await_issue(const clcuda_event *event) {
    if (!event->is_pending)
        return CLCUDA_OK;
    bool can_end = true;
    clc_lock(&lock);
    while (can_end && event->is_pending)
        can_end = sleep_for((wait_target){.event = event});
    clc_unlock(&lock);
    return can_end ? CLCUDA_OK : refuse_endless_wait();
}

bool clc_event_end_pending(clcuda_event *event) {
    clc_lock(&lock);
    const bool was_pending = atomic_exchange(&event->is_pending, false);
    clc_unlock(&lock);
    clc_condition_wake_all(&progress);
    return was_pending;
}

/* A destructor of the user's may run after the driver's own, when a launch would abort. */
void clc_event_give_up(clcuda_event *event) {
    clc_lock(&lock);
    for (clc_link *link = all.first; link && is_exiting && event->is_pending; link = link->next) {
        clc_backlog *backlog = CLC_MEMBER(link, clc_backlog, among_all);
        if (!is_advancing(backlog))
            backlog->abandoned = backlog->added;
    }
    clc_unlock(&lock);
    (void)clc_event_end_pending(event);
}

clcuda_status clc_event_outcome(const clcuda_event *event) {
    return event->failure ? fail_like(event->failure) : CLCUDA_OK;
}

/* ---- A backlog's life ---- */

static clcuda_status open_backlog(clcuda_queue *queue) {
    static clc_exit_hook hook = {.run = settle_at_exit};
    clc_backlog *backlog = malloc(sizeof *backlog);
    if (!backlog)
        return CLC_NO_MEMORY();
    *backlog =
        (clc_backlog){.context = queue->context, .queue = queue, .has_work = CLC_CONDITION_INIT};
    const clcuda_status status = clc_thread_start(&backlog->thread, serve, backlog);
    if (status) {
        free(backlog);
        return status;
    }
    clc_before_exit(&hook);
    clc_lock(&lock);
    clc_list_append(&all, &backlog->among_all);
    queue->backlog = backlog;
    clc_unlock(&lock);
    return CLCUDA_OK;
}

static clcuda_status make_pending_event(clcuda_queue *queue, clcuda_event **result) {
    struct {
        clcuda_event event;
        clc_failure failure;
    } *made = calloc(1, sizeof *made);
    if (!made)
        return CLC_NO_MEMORY();
    clc_event_start(&made->event, queue);
    made->event.failure = &made->failure;
    made->event.is_pending = true;
    *result = &made->event;
    return CLCUDA_OK;
}

clcuda_status clc_backlog_add(clcuda_queue *queue, clc_task *task, clcuda_event **event) {
    if (!queue->backlog)
        CLC_TRY(open_backlog(queue));
    if (event)
        CLC_TRY(make_pending_event(queue, event));
    task->event = event ? clc_event_hold(*event) : NULL;
    if (task->event)
        task->event->may_cancel = task->can_be_cancelled;
    clc_event_hold(task->awaited);
    clc_queue_hold(queue);
    clc_backlog *backlog = queue->backlog;
    clc_lock(&lock);
    clc_list_append(&backlog->tasks, &task->link);
    backlog->added++;
    queue->is_held = true;
    clc_unlock(&lock);
    clc_condition_wake_all(&backlog->has_work);
    return CLCUDA_OK;
}

clcuda_status clc_queue_add_task(clcuda_queue *queue, clc_task *task, const char *what,
                                 clcuda_event **event) {
    clc_queue_lock(queue);
    const clcuda_status status =
        queue->recording ? clc_cannot_record(what) : clc_backlog_add(queue, task, event);
    clc_unlock(&queue->lock);
    return status;
}

void clc_backlog_close(clcuda_queue *queue) {
    clc_backlog *backlog = queue->backlog;
    if (!backlog)
        return;
    clc_lock(&lock);
    backlog->is_closed = true;
    backlog->is_orphaned = backlog == served;
    clc_unlock(&lock);
    if (backlog == served)
        return;
    clc_condition_wake_all(&backlog->has_work);
    clc_thread_join(backlog->thread);
    free(backlog);
}
