/* A program's sources, made ready for one device's compiler. */
#ifndef CLC_UNIT_H
#define CLC_UNIT_H

#include "base/text.h"
#include "language/options.h"
#include "language/signature.h"
#include "language/sources.h"

typedef struct clc_unit {
    clc_arena arena;
    /* The text has the -D options in it, and #line directives that name the user's files. */
    const char *text;
    clc_files headers; /* what the text includes, by the names it uses */
    clc_strings instances;
    clc_options options;
    size_t group_bound; /* the most work-items of a kernel that requires no size; 0: any */
    /* OpenCL C kernels as our front end read them, if it could. A driver that is given the source
     * may see other lines; then they are not certain. */
    clc_kernel_list kernels;
    bool kernels_are_certain, is_translated;
    bool reads_more; /* the compiler may read files of the user's that are not in here */
    size_t
        stack_bytes; /* for the compiler; 0 if the source is so shallow that any thread's will do */
    bool has_twins, merges_twins; /* as in preprocess.h */
    /* C++ kernels as the source spells them, found without preprocessing: only good for the
     * names of parameters and types. `likely` are those that the result will surely hold. */
    clc_kernel_list declared;
    clc_strings likely;
} clc_unit;

/* `native` is the language that the device's compiler takes. Diagnostics go to `log`. The unit
 * points into `sources`, and its arena needs freeing even after a failure. */
clcuda_status clc_unit_prepare(clc_sources *sources, const clcuda_device_info *device,
                               clcuda_language native, clc_unit *unit, clc_text *log);

#endif
