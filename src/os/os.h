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

/* Has `run` called when the process exits, maybe twice, and if it can before any library's
 * destructors. On Windows, where a driver's threads are dead by then, it is never called. */
void clc_before_exit(void (*run)(void));

/* ---- Shared libraries. They are never closed: drivers do not survive that. ---- */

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
void clc_take_fingerprint(const clc_library_search *search, clc_text *out); /* anew */

/* NULL if it does not load. If it is there all the same, `reasons`, unless NULL, is told why. */
void *clc_library_open(const char *path, bool isolated, clc_text *reasons);
void *clc_library_open_like(void *library, const char *path); /* as privately as `library` */
/* The first of `names` that is in the folder of the file that defines `symbol`, or else on the
 * system's path, loaded as privately as `library` was. Fails like clc_library_find. */
void *clc_library_beside(void *library, const char *symbol, const char *const *names);
void *clc_library_symbol(void *library, const char *symbol); /* NULL if it has none */
/* The file that defines `symbol`, with links resolved; NULL if unknown. */
const char *clc_library_path(clc_arena *arena, void *library, const char *symbol);

typedef struct clc_symbol {
    const char *name;
    size_t offset; /* of its function pointer in the table */
} clc_symbol;

/* False, with the pending fault naming the symbol, if one is missing. */
bool clc_library_bind(void *library, const char *title, const clc_symbol *symbols, size_t count,
                      void *table);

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
/* Whether the variable says off, 0, no or false. */
bool clc_switched_off(const char *name);

#endif
