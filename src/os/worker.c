#include "os/worker.h"

static _Noreturn void *serve(void *argument) {
    clc_worker *worker = argument;
    clc_lock(&worker->lock);
    for (;;) {
        while (!worker->work)
            clc_condition_wait(&worker->changed, &worker->lock);
        worker->work(worker->state);
        worker->work = NULL;
        clc_condition_wake_all(&worker->changed);
    }
}

clcuda_status clc_worker_start(clc_worker *worker) {
    clc_thread thread;
    if (!worker->started)
        CLC_TRY(clc_thread_start(&thread, serve, worker));
    worker->started = true;
    return CLCUDA_OK;
}

void clc_worker_run(clc_worker *worker, void (*work)(void *), void *state) {
    clc_lock(&worker->turn);
    clc_lock(&worker->lock);
    worker->work = work;
    worker->state = state;
    clc_condition_wake_all(&worker->changed);
    while (worker->work)
        clc_condition_wait(&worker->changed, &worker->lock);
    clc_unlock(&worker->lock);
    clc_unlock(&worker->turn);
}
