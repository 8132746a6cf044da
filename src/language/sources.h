/* All the text that a program is built from, and how an #include finds its part of it. */
#ifndef CLC_SOURCES_H
#define CLC_SOURCES_H

#include "base/arena.h"

typedef struct clc_file {
    const char *name, *text;
} clc_file;

typedef struct clc_files {
    clc_file *items;
    size_t count;
} clc_files;

typedef struct clc_sources {
    clc_arena arena;
    clc_file main;
    clcuda_language language;
    clc_files headers;  /* given in memory */
    clc_files included; /* read from disk by the latest build */
    clc_strings instances, options;
    bool sealed; /* from a binary: `included` stands in for the disk */
} clc_sources;

/* Each copies and decodes its text. A header replaces an earlier one of the same name. */
clcuda_status clc_sources_set_main(clc_sources *sources, const char *name, const char *text);
clcuda_status clc_sources_read_main(clc_sources *sources, const char *path);
clcuda_status clc_sources_add_header(clc_sources *sources, const char *name, const char *text);
/* Appends `file` itself, not a copy. */
clcuda_status clc_files_add(clc_arena *arena, clc_files *files, clc_file file);

typedef struct clc_include {
    const char *name;     /* between the quotes or angle brackets */
    const char *includer; /* the name of the file that asks */
    bool quoted;
} clc_include;

/* Looks in the in-memory headers, then beside the includer if the name is quoted, then in
 * `folders`, then among the library's own. `found->text` is NULL if there is no such file. One file
 * always gives one pointer. */
clcuda_status clc_sources_find(clc_sources *sources, const clc_strings *folders,
                               const clc_include *include, clc_file *found);

#endif
