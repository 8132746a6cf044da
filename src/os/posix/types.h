/* The part of os.h that differs on Linux and macOS. */
#ifndef CLC_POSIX_TYPES_H
#define CLC_POSIX_TYPES_H

#include <pthread.h>
#include <stdbool.h>

typedef pthread_mutex_t clc_mutex;
typedef pthread_cond_t clc_condition;
typedef pthread_t clc_thread;
#define CLC_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define CLC_CONDITION_INIT PTHREAD_COND_INITIALIZER

static inline void clc_lock(clc_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

static inline bool clc_try_lock(clc_mutex *mutex) {
    return pthread_mutex_trylock(mutex) == 0;
}

static inline void clc_unlock(clc_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

#define CLC_HAS_DOS_PATHS 0

#endif
