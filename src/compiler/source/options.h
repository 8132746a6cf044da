/* Build options, sorted into those that mean the same on every back end and the rest. */
#ifndef CLC_OPTIONS_H
#define CLC_OPTIONS_H

#include "base/arena.h"

typedef enum clc_build_flag {
    CLC_BUILD_FAST_MATH = 1 << 0,
    CLC_BUILD_FLUSH_DENORMALS = 1 << 1,
    CLC_BUILD_FLOAT_CONSTANTS = 1 << 2,
    CLC_BUILD_NO_CONTRACTION = 1 << 3, /* from a pragma: a * b + c rounds twice */
    CLC_BUILD_NO_WARNINGS = 1 << 4,
    CLC_BUILD_WARNINGS_FAIL = 1 << 5,
    CLC_BUILD_UNIFORM_GROUPS = 1 << 6,
    CLC_BUILD_CHECKED = 1 << 7,
    CLC_BUILD_LINE_INFO = 1 << 8,
} clc_build_flag;

typedef struct clc_options {
    const char *definitions;   /* -D and -U, as #define and #undef lines */
    clc_strings folders;       /* -I */
    clc_strings standard;      /* the options of OpenCL's specification, as given */
    unsigned flags;            /* what they mean, as clc_build_flag bits */
    unsigned language_version; /* -cl-std=CL1.2 is 120; 0 if not given */
    clc_strings other;         /* for the compiler */
} clc_options;

static inline unsigned clc_options_version(const clc_options *options) {
    return options->language_version ? options->language_version : 120;
}

/* Whether OpenCL C kernels built with these must cope with smaller groups at a range's end. */
static inline bool clc_options_allow_ragged_groups(const clc_options *options) {
    return options->language_version >= 200 && !(options->flags & CLC_BUILD_UNIFORM_GROUPS);
}

/* The result points into `given` and the arena. Options that `were_built` with before, maybe on
 * another machine, are not held against this one's folders. */
clcuda_status clc_options_parse(clc_arena *arena, const clc_strings *given, bool were_built,
                                clc_options *options);

#endif
