/* A thread that runs what others hand it, one piece at a time, for the life of the process. */
#ifndef CLC_WORKER_H
#define CLC_WORKER_H

#include "os/os.h"

typedef struct clc_worker {
    clc_mutex turn; /* held by the caller whose work is next */
    clc_mutex lock;
    clc_condition changed;
    void (*work)(void *);
    void *state;
    bool started;
} clc_worker;

#define CLC_WORKER_INIT                                                                            \
    { CLC_MUTEX_INIT, CLC_MUTEX_INIT, CLC_CONDITION_INIT, NULL, NULL, false }

/* Does nothing the second time. Not thread-safe. */
clcuda_status clc_worker_start(clc_worker *worker);
/* Returns when `work` has. */
void clc_worker_run(clc_worker *worker, void (*work)(void *), void *state);

#endif
