/* All that the library needs from the operating system. */
#ifndef CLC_OS_H
#define CLC_OS_H

#include "base/text.h"

#include <stdatomic.h>
#include <stdio.h>

#ifdef _WIN32
#include "os/windows/types.h"
#else
#include "os/posix/types.h"
#endif

/* ---- Threads and processes ---- */

void clc_mutex_init(clc_mutex *mutex);
void clc_mutex_destroy(clc_mutex *mutex);

void clc_condition_wait(clc_condition *condition, clc_mutex *mutex);
void clc_condition_wake_all(clc_condition *condition);

/* The thread receives no signals. */
clcuda_status clc_thread_start(clc_thread *thread, void *(*run)(void *), void *argument);
void clc_thread_join(clc_thread thread);
void clc_thread_detach(clc_thread thread);
void clc_thread_pause(bool nap); /* yields the core, or sleeps for a moment */
void clc_thread_sleep(unsigned milliseconds);
uintptr_t clc_thread_id(void); /* of the calling thread, unique among those that live */
long clc_process_id(void);
double clc_seconds(void); /* by a clock that never jumps */
/* By the process's affinity and its container's quota; at least 1. */
size_t clc_usable_cores(void);

/* True in a child that was forked after a driver was loaded. Drivers hang or crash there. */
extern atomic_bool clc_forked;
void clc_watch_for_fork(void);

typedef struct clc_exit_hook {
    void (*run)(void);
    bool is_registered, is_on_main_thread; /* start as false */
} clc_exit_hook;

/* Has the hook, which is static, run when the process exits, maybe twice, and if it can before any
 * library's destructors. On Windows, where a driver's threads are dead by then, it never runs. */
void clc_before_exit(clc_exit_hook *hook);

/* ---- Files. Paths are UTF-8 on Windows. ---- */

enum { CLC_PATH_BYTES = 4096 };

/* Binary, and not inherited by other programs. NULL, with errno set, if it cannot be opened. */
FILE *clc_file_open(const char *path, bool to_write);
/* CLCUDA_ERROR_FILE if it cannot be read, CLCUDA_ERROR_LIMIT if it is longer than `limit`. */
clcuda_status clc_file_read(const char *path, size_t limit, clc_text *contents);
bool clc_file_exists(const char *path); /* and is no folder */
/* `name` as seen from `folder`, without "." parts or doubled separators. NULL: out of memory. */
char *clc_path_join(clc_arena *arena, const char *folder, const char *name);
char *clc_path_folder(clc_arena *arena, const char *path); /* "" if the path names none */

/* The variable's value, or NULL if it is unset or empty. */
const char *clc_environment(const char *name);
/* For a driver that reads it. A value that the user has given stays. */
void clc_suggest_environment(const char *name, const char *value);
/* Whether the variable says off, 0, no or false. */
bool clc_switched_off(const char *name);

static inline bool clc_switched_on(const char *name) {
    return clc_environment(name) && !clc_switched_off(name);
}

#endif
