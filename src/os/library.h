/* Shared libraries. They are never closed: drivers do not survive that. */
#ifndef CLC_LIBRARY_H
#define CLC_LIBRARY_H

#include "os/os.h"

#ifdef _WIN32
#include "os/windows/names.h"
#elif defined(__APPLE__)
#include "os/macos/names.h"
#else
#include "os/linux/names.h"
#endif

typedef struct clc_library_search {
    const char *const *names;     /* best first; each list ends with NULL */
    const char *const *variables; /* name installation roots, searched before the system's path */
    const char *const *roots;     /* searched after it */
    const char *const *first;     /* whole paths, tried before all else */
    bool isolated;                /* load a private copy, with private dependencies */
} clc_library_search;

/* NULL, with the pending fault saying what was tried, if none loads. */
void *clc_library_find(const clc_library_search *search);
/* The same, but it goes on past each library that `accept` turns down, and may offer one twice. */
void *clc_library_choose(const clc_library_search *search,
                         bool (*accept)(void *library, void *state), void *state);
/* The file of a library that the process holds already, or NULL. The name may have one '*'. */
const char *clc_library_loaded(clc_arena *arena, const char *name);
bool clc_library_is_loaded(const char *name); /* likewise */
/* Appends the libraries that OpenCL's loader is told of, where that is known. */
clcuda_status clc_list_opencl_drivers(clc_arena *arena, clc_strings *libraries);

typedef struct clc_fingerprint {
    clc_mutex lock; /* guards the text */
    clc_text text;
} clc_fingerprint;

/* Appends text that differs wherever clc_library_find might load something else. It is worked out
 * once and kept in `once`, as a loaded library stays loaded. */
void clc_library_fingerprint(const clc_library_search *search, clc_fingerprint *once,
                             clc_text *out);
void clc_take_fingerprint(const clc_library_search *search, clc_text *out); /* anew */

/* NULL if it does not load. If it is there all the same, `reasons`, unless NULL, is told why. */
void *clc_library_open(const char *path, bool isolated, clc_text *reasons);
/* As privately as `library`. If a copy of that file is loaded, `library` will get that one when it
 * asks by name, and so does this. */
void *clc_library_open_like(void *library, const char *path);
/* A private copy has its own C library, whose pointer to the environment dangles once the program
 * sets a variable. Call this before each use of one. */
void clc_library_share_environment(void *library);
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
/* Leaves the entry of each one that is missing as it is. */
void clc_library_bind_optional(void *library, const clc_symbol *symbols, size_t count, void *table);

#endif
