/* How an #include finds its file, during one build. */
#ifndef CLC_FINDER_H
#define CLC_FINDER_H

#include "compiler/source/reader.h"
#include "compiler/source/sources.h"
#include "os/identity.h"

/* Paths that differ only by "folder/.." give one header. */
typedef struct clc_header {
    clc_file file;
    size_t bytes;
    clc_file_identity identity;
    struct clc_header *same; /* itself, or the first path that led to this file through a link */
    /* One for all headers with this text, which are twins. Its `header` is the finder's user's. */
    clc_spelling *contents;

    /* For the preprocessor. */
    size_t said_once_in;       /* the number of the latest unit in which it did */
    const clc_spelling *guard; /* while this macro is defined, the file comes to nothing */
    /* For C++. */
    struct clc_header *copies; /* a twin that includes the same text too */
    size_t number;             /* 1 + its place among those that the compiler gets */
} clc_header;

/* The headers that a language brings. */
typedef struct clc_own_headers {
    const char *(*text_of)(clc_reader *reader, const char *name); /* NULL if it is none of them */
    bool (*comes_before_folders)(const char *name);
    const char *(*why_missing)(const char *name); /* NULL unless it is known and left out */
} clc_own_headers;

typedef struct clc_finder {
    clc_reader *reader;
    clc_sources *sources;
    const clc_strings *folders;
    size_t bytes_read;
    const clc_own_headers *own; /* or NULL */
    bool is_cxx;
} clc_finder;

typedef struct clc_include {
    const char *name;     /* between the quotes or angle brackets */
    const char *includer; /* the name of the file that asks */
    bool quoted;
    clc_token where;
} clc_include;

/* These run under clc_reader_run. A reader serves one finder. */
clc_finder clc_finder_start(clc_reader *reader, clc_sources *sources, const clc_strings *folders);
/* Looks in the in-memory headers, then beside the includer if the name is quoted, then in the
 * folders, then among the library's own. NULL if there is no such file. */
clc_header *clc_find_header(clc_finder *finder, const clc_include *include);
clc_header *clc_header_in_memory(clc_finder *finder, const char *name);
bool clc_is_own_header(clc_finder *finder, const clc_file *file);

#endif
