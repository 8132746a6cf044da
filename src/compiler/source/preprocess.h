/* The C preprocessor, for OpenCL C. */
#ifndef CLC_PREPROCESS_H
#define CLC_PREPROCESS_H

#include "compiler/source/options.h"
#include "compiler/source/reader.h"
#include "compiler/source/sources.h"

typedef struct clc_pragma {
    size_t before; /* the index of the token that follows it */
    clc_tokens words;
} clc_pragma;

typedef struct clc_preprocessed {
    clc_tokens tokens; /* ends with CLC_TOKEN_END */
    struct {
        clc_pragma *items;
        size_t count;
    } pragmas;
    /* A conditional tested a reserved name that an OpenCL driver may define, so the driver may
     * compile other lines than these. */
    bool driver_may_differ;
    bool leaves_includes; /* it may also obey an #include that is not spliced in */
    bool has_twins;       /* two files with the same text say "#pragma once" */
} clc_preprocessed;

typedef struct clc_preprocess_job {
    clc_sources *sources;
    const clc_options *options;
    const char *predefined; /* #define lines */
    /* If not NULL, receives the source with its includes spliced in and all else untouched: what
     * an OpenCL driver is given. It is complete even after an error, for the driver to judge. */
    clc_text *spliced;
    bool merges_twins; /* takes them for one file */
} clc_preprocess_job;

clcuda_status clc_preprocess(clc_reader *reader, const clc_preprocess_job *job,
                             clc_preprocessed *result);

#endif
