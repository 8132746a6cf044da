/* The part of os.h that differs on Windows. It keeps windows.h, and its macros, from other code. */
#ifndef CLC_WINDOWS_TYPES_H
#define CLC_WINDOWS_TYPES_H

#include <stdbool.h>

typedef struct clc_mutex {
    void *state; /* an SRWLOCK */
} clc_mutex;

typedef struct clc_condition {
    void *state; /* a CONDITION_VARIABLE */
} clc_condition;

typedef void *clc_thread;
#define CLC_MUTEX_INIT                                                                             \
    { 0 }
#define CLC_CONDITION_INIT                                                                         \
    { 0 }

void clc_lock(clc_mutex *mutex);
bool clc_try_lock(clc_mutex *mutex);
void clc_unlock(clc_mutex *mutex);

#define CLC_HAS_DOS_PATHS 1

#endif
