/* All the text that a program is built from. */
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

typedef enum clc_checking { CLC_CHECK_BY_OPTION, CLC_CHECK_ALWAYS, CLC_CHECK_NEVER } clc_checking;

typedef struct clc_sources {
    clc_arena arena;
    clc_file main;
    clcuda_language language;
    clc_files units;   /* to be linked with the main one */
    clc_files headers; /* given in memory */
    /* Read from disk by the latest build. An entry with no name says that the one before it is a
     * link, and its text is the name of the same file's first entry. */
    clc_files included;
    clc_strings instances, options;
    clc_checking checking; /* for the next build */
    bool shifts_buffers;   /* likewise; see pass/shift.c */
    bool spares_registers; /* likewise; see clc_unit */
    size_t stack_bytes;    /* what the latest build found that a compiler needs, as in unit.h */
    bool sealed;           /* from a binary: `included` stands in for the disk */
} clc_sources;

/* Each copies and decodes its text. A header replaces an earlier one of the same name. */
clcuda_status clc_sources_set_main(clc_sources *sources, const char *name, const char *text);
clcuda_status clc_sources_read_main(clc_sources *sources, const char *path);
clcuda_status clc_sources_add_header(clc_sources *sources, const char *name, const char *text);
/* With no `text`, reads the file of that name. */
clcuda_status clc_sources_add_unit(clc_sources *sources, const char *name, const char *text);
clcuda_status clc_sources_read(clc_sources *sources, const char *path, clc_file *file);
/* Gives empty sources the language, the files and the instances of others. */
clcuda_status clc_sources_copy(clc_sources *to, const clc_sources *from);
/* Appends `file` itself, not a copy. */
clcuda_status clc_files_add(clc_arena *arena, clc_files *files, clc_file file);

#endif
