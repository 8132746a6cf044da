/* A thread that runs what others hand it, one piece at a time. */
#ifndef CLC_WORKER_H
#define CLC_WORKER_H

#include "os/os.h"

typedef struct clc_worker {
    clc_mutex lock;
    clc_condition changed;
    void (*work)(void *); /* posted, and not begun */
    void *state;
    bool started, working, stopping;
    clc_thread thread;
} clc_worker;

#define CLC_WORKER_INIT                                                                            \
    { .lock = CLC_MUTEX_INIT, .changed = CLC_CONDITION_INIT }

/* Each does nothing the second time. They are not thread-safe. */
clcuda_status clc_worker_start(clc_worker *worker);
void clc_worker_stop(clc_worker *worker);
/* Replaces work that has not begun, and follows work that has. */
void clc_worker_post(clc_worker *worker, void (*work)(void *), void *state);
void clc_worker_wait(clc_worker *worker);

#endif
