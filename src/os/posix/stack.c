#include "os/stack.h"

#include "base/size.h"

#include <pthread.h>
#include <unistd.h>

bool clc_run_thread_with_stack(size_t bytes, void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_t thread;
    bytes = clc_round_up(bytes, (size_t)sysconf(_SC_PAGESIZE)); /* macOS refuses any other */
    pthread_attr_init(&attributes);
    const bool started = pthread_attr_setstacksize(&attributes, bytes) == 0 &&
                         pthread_create(&thread, &attributes, run, argument) == 0;
    pthread_attr_destroy(&attributes);
    if (started)
        pthread_join(thread, NULL);
    return started;
}
