/* All that the library needs from the operating system. */
#ifndef CLC_OS_H
#define CLC_OS_H

#include "base/text.h"

#include <pthread.h>
#include <stdatomic.h>

/* ---- Threads ---- */

typedef pthread_mutex_t clc_mutex;
typedef pthread_cond_t clc_condition;
typedef pthread_t clc_thread;
#define CLC_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define CLC_CONDITION_INIT PTHREAD_COND_INITIALIZER

void clc_mutex_init(clc_mutex *mutex);
void clc_mutex_destroy(clc_mutex *mutex);

static inline void clc_lock(clc_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

static inline void clc_unlock(clc_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void clc_condition_wait(clc_condition *condition, clc_mutex *mutex);
void clc_condition_wake_all(clc_condition *condition);

/* The thread receives no signals. */
clcuda_status clc_thread_start(clc_thread *thread, void *(*run)(void *), void *argument);
void clc_thread_join(clc_thread thread);
void clc_thread_pause(bool nap); /* yields the core, or sleeps for a moment */
clc_thread clc_thread_current(void);
bool clc_thread_is_current(clc_thread thread);
/* By the process's affinity and its container's quota; at least 1. */
size_t clc_usable_cores(void);

/* True in a child that was forked after a driver was loaded. Drivers hang or crash there. */
extern atomic_bool clc_forked;
void clc_watch_for_fork(void);

/* Has `run` called when the process exits, maybe twice, and if it can before any library's
 * destructors. One caller at a time, and always with the same function. */
void clc_before_exit(void (*run)(void));

/* ---- Shared libraries. They are never closed: drivers do not survive that. ---- */

#define CLC_LIBRARY_FOLDERS "lib64", "lib" /* under a root */

typedef struct clc_library_search {
    const char *const *names;     /* best first; each list ends with NULL */
    const char *const *variables; /* name installation roots, searched before the system's path */
    const char *const *roots;     /* searched after it */
    bool isolated;                /* load a private copy, with private dependencies */
} clc_library_search;

/* NULL, with the pending fault saying what was tried, if none loads. */
void *clc_library_find(const clc_library_search *search);

typedef struct clc_fingerprint {
    clc_mutex lock;
    clc_text text;
} clc_fingerprint;

/* Appends text that differs wherever clc_library_find might load something else. It is worked out
 * once and kept in `once`, as a loaded library stays loaded. */
void clc_library_fingerprint(const clc_library_search *search, clc_fingerprint *once,
                             clc_text *out);

void *clc_library_open(const char *path); /* NULL if it does not load */
/* The first of `names` that is in the folder of the file that defines `symbol`, or else on the
 * system's path, loaded as privately as `library` was. Fails like clc_library_find. */
void *clc_library_beside(void *library, const char *symbol, const char *const *names);
bool clc_library_has(void *library, const char *symbol);
/* The file that defines `symbol`, with links resolved; NULL if unknown. */
const char *clc_library_path(clc_arena *arena, void *library, const char *symbol);

typedef struct clc_symbol {
    const char *name;
    size_t offset; /* of its function pointer in the table */
} clc_symbol;

/* False, with the pending fault naming the symbol, if one is missing. */
bool clc_library_bind(void *library, const char *title, const clc_symbol *symbols, size_t count,
                      void *table);

/* ---- Files ---- */

/* CLCUDA_ERROR_FILE if it cannot be read, CLCUDA_ERROR_LIMIT if it is longer than `limit`. */
clcuda_status clc_file_read(const char *path, size_t limit, clc_text *contents);
bool clc_file_exists(const char *path); /* and is no folder */
/* `name` as seen from `folder`, without "." parts or doubled separators. NULL: out of memory. */
char *clc_path_join(clc_arena *arena, const char *folder, const char *name);
char *clc_path_folder(clc_arena *arena, const char *path); /* "" if the path names none */

/* The variable's value, or NULL if it is unset or empty. */
const char *clc_environment(const char *name);
/* Whether the variable says off, 0, no or false. */
bool clc_switched_off(const char *name);

#endif
