/* OpenCL C to the C++ of NVRTC and hiprtc. */
#ifndef CLC_TRANSLATE_H
#define CLC_TRANSLATE_H

#include "compiler/signature.h"
#include "compiler/source/preprocess.h"

typedef struct clc_translation {
    const clc_preprocessed *input;
    unsigned flags;   /* clc_build_flag bits */
    clc_arena *arena; /* for the results */
    clc_kernel_list *kernels;
    const char **text; /* NULL: only the kernels' signatures are wanted */
} clc_translation;

clcuda_status clc_translate(clc_reader *reader, const clc_translation *job);

#endif
