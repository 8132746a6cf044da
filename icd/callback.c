/* Events' callbacks. One thread polls for them while there are any. A host call would be prompt,
 * but it holds its queue up, and can only go at the queue's end. */
#include "queue.h"

#include <time.h>
#include <unistd.h>

/* The thread's naps grow from the first to the second while nothing happens. */
enum { SHORTEST_NAP_NS = 20000, LONGEST_NAP_NS = 1000000 };
enum { EXIT_PATIENCE_NS = 1000000000 };

typedef struct callback {
    struct callback *next;
    cl_event event; /* held */
    cl_int trigger;
    void(CL_CALLBACK *notify)(cl_event event, cl_int status, void *user);
    void *user;
} callback;

typedef struct {
    callback *first, *last;
} callback_list;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the two below */
static callback_list waiting;
static atomic_bool has_thread;

static atomic_uint rounds; /* that the thread has finished */
static pid_t process;      /* a forked child lacks the thread */

static void append(callback_list *list, callback_list more) {
    if (!more.first)
        return;
    *(list->first ? &list->last->next : &list->first) = more.first;
    list->last = more.last;
}

/* If it has run, it is freed. */
static bool run_if_due(callback *call) {
    const cl_int status = icd_event_status(call->event);
    if (status > call->trigger)
        return false;
    call->notify(call->event, status < 0 ? status : call->trigger, call->user);
    icd_drop(call->event);
    free(call);
    return true;
}

static void *poll_until_none_wait(void *unused);

/* A callback that is due may drop a context's last reference. That must not happen while the driver
 * underneath is being torn down. The second round from now is the first that has seen all. */
static void settle_at_exit(void) {
    const unsigned first = rounds;
    const cl_ulong deadline = icd_now() + EXIT_PATIENCE_NS;
    while (process == getpid() && has_thread && rounds - first < 2 && icd_now() < deadline)
        nanosleep(&(struct timespec){.tv_nsec = SHORTEST_NAP_NS}, NULL);
}

/* The caller holds the lock. */
static bool ensure_thread(void) {
    pthread_t thread;
    if (!process && atexit(settle_at_exit) == 0)
        process = getpid();
    if (!has_thread && pthread_create(&thread, NULL, poll_until_none_wait, NULL) == 0) {
        pthread_detach(thread);
        has_thread = true;
    }
    return has_thread;
}

/* Those of one event, or with NULL of all. They run with no lock held, and may add more. True if
 * any has run. */
static bool run_due(cl_event only) {
    pthread_mutex_lock(&lock);
    callback *taken = waiting.first;
    waiting = (callback_list){0};
    pthread_mutex_unlock(&lock);

    bool has_run = false;
    callback_list kept = {0};
    while (taken) {
        callback *call = taken;
        taken = call->next;
        call->next = NULL;
        if ((!only || call->event == only) && run_if_due(call))
            has_run = true;
        else
            append(&kept, (callback_list){call, call});
    }
    if (!kept.first)
        return has_run;

    pthread_mutex_lock(&lock);
    append(&kept, waiting);
    waiting = kept;
    (void)ensure_thread(); /* it may have found the list empty meanwhile */
    pthread_mutex_unlock(&lock);
    return has_run;
}

static void *poll_until_none_wait(void *unused) {
    long nap = SHORTEST_NAP_NS;
    for (bool goes_on = true; goes_on;) {
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
        nap = run_due(NULL) ? SHORTEST_NAP_NS : nap < LONGEST_NAP_NS / 2 ? 2 * nap : LONGEST_NAP_NS;
        rounds++;
        pthread_mutex_lock(&lock);
        goes_on = waiting.first;
        has_thread = goes_on;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

void icd_run_callbacks(cl_event event) {
    (void)run_due(event);
}

cl_int clSetEventCallback(cl_event event, cl_int trigger,
                          void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *user) {
    ICD_TRY(icd_require(event, ICD_EVENT));
    if (!notify || trigger < CL_COMPLETE || trigger > CL_SUBMITTED)
        return CL_INVALID_VALUE;
    callback *call = malloc(sizeof *call);
    if (!call)
        return CL_OUT_OF_HOST_MEMORY;
    *call = (callback){NULL, icd_hold(event), trigger, notify, user};
    if (run_if_due(call))
        return CL_SUCCESS;
    pthread_mutex_lock(&lock);
    const bool is_watched = ensure_thread();
    if (is_watched)
        append(&waiting, (callback_list){call, call});
    pthread_mutex_unlock(&lock);
    if (is_watched)
        return CL_SUCCESS;
    icd_drop(event);
    free(call);
    return CL_OUT_OF_HOST_MEMORY;
}
