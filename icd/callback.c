/* Events' callbacks. One thread polls for them while there are any. A host call would be prompt,
 * but it holds its queue up, and can only go at the queue's end. */
#include "queue.h"

#include <time.h>

/* The thread's naps grow from the first to the second while nothing happens. */
enum { SHORTEST_NAP_NS = 20000, LONGEST_NAP_NS = 1000000 };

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
static bool has_thread;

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

/* The caller holds the lock. */
static bool ensure_thread(void) {
    pthread_t thread;
    if (!has_thread && pthread_create(&thread, NULL, poll_until_none_wait, NULL) == 0) {
        pthread_detach(thread);
        has_thread = true;
    }
    return has_thread;
}

/* They run with no lock held, and may add more. True if any has run. */
static bool run_due(void) {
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
        if (run_if_due(call))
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
        nap = run_due() ? SHORTEST_NAP_NS : nap < LONGEST_NAP_NS / 2 ? 2 * nap : LONGEST_NAP_NS;
        pthread_mutex_lock(&lock);
        goes_on = has_thread = waiting.first;
        pthread_mutex_unlock(&lock);
    }
    return unused;
}

void icd_run_callbacks(void) {
    (void)run_due();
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
