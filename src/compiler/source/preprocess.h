/* The C preprocessor, for OpenCL C. */
#ifndef CLC_PREPROCESS_H
#define CLC_PREPROCESS_H

#include "compiler/source/finder.h"

typedef struct clc_pragma {
    size_t before; /* the index of the token that follows it */
    clc_tokens words;
} clc_pragma;

typedef struct clc_preprocessed {
    clc_tokens tokens;       /* ends with CLC_TOKEN_END */
    size_t predefined_count; /* of the first tokens, which come from that text */
    struct {
        clc_pragma *items;
        size_t count;
    } pragmas;
    /* A conditional tested a reserved name that an OpenCL driver may define, so the driver may
     * compile other lines than these. */
    bool driver_may_differ;
    clc_strings taken_for_undefined; /* those names, and include guards like them */
    bool leaves_includes;            /* it may also obey an #include that is not spliced in */
    bool has_twins;                  /* two files with the same text say "#pragma once" */
} clc_preprocessed;

typedef struct clc_preprocess_job {
    clc_finder *finder; /* one for all units */
    size_t unit;        /* from 1 */
    clc_file main;
    const char *predefined;  /* what the language itself defines and declares */
    const char *definitions; /* #define lines, which a driver gets too */
    /* What a name that is no macro stands for in a condition. NULL: always 0. */
    unsigned (*value_of)(const char *name);
    /* If not NULL, receives the source with its includes spliced in and all else untouched: what
     * an OpenCL driver is given. It is complete even after an error, for the driver to judge. */
    clc_text *spliced;
    bool merges_twins; /* takes them for one file */
} clc_preprocess_job;

clcuda_status clc_preprocess(clc_reader *reader, const clc_preprocess_job *job,
                             clc_preprocessed *result);

#endif
