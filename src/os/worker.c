#include "os/worker.h"

static void *serve(void *argument) {
    clc_worker *worker = argument;
    clc_lock(&worker->lock);
    while (!worker->stopping) {
        if (!worker->work) {
            clc_condition_wait(&worker->changed, &worker->lock);
            continue;
        }
        void (*work)(void *) = worker->work;
        void *state = worker->state;
        worker->work = NULL;
        worker->working = true;
        clc_unlock(&worker->lock);
        work(state);
        clc_lock(&worker->lock);
        worker->working = false;
        clc_condition_wake_all(&worker->changed);
    }
    clc_unlock(&worker->lock);
    return NULL;
}

clcuda_status clc_worker_start(clc_worker *worker) {
    if (!worker->started)
        CLC_TRY(clc_thread_start(&worker->thread, serve, worker));
    worker->started = true;
    return CLCUDA_OK;
}

void clc_worker_stop(clc_worker *worker) {
    if (!worker->started)
        return;
    clc_lock(&worker->lock);
    worker->stopping = true;
    clc_condition_wake_all(&worker->changed);
    clc_unlock(&worker->lock);
    clc_thread_join(worker->thread);
    worker->started = worker->stopping = false;
}

void clc_worker_post(clc_worker *worker, void (*work)(void *), void *state) {

    clc_lock(&worker->lock);
    worker->work = work;
    worker->state = state;
    clc_unlock(&worker->lock);
    clc_condition_wake_all(&worker->changed);
}

void clc_worker_wait(clc_worker *worker) {
    clc_lock(&worker->lock);
    while (worker->work || worker->working)
        clc_condition_wait(&worker->changed, &worker->lock);
    clc_unlock(&worker->lock);
}
