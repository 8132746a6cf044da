/* OpenCL C's way through the folders here, once it is preprocessed. */
#ifndef CLC_TRANSLATION_H
#define CLC_TRANSLATION_H

#include "compiler/compiler.h"
#include "compiler/source/preprocess.h"

typedef struct clc_inputs {
    clc_preprocessed *items; /* one for each translation unit */
    size_t count;
} clc_inputs;

/* Both fill in the unit's kernels, on a stack of the unit's `stack_bytes`. */
clcuda_status clc_read_signatures(clc_reader *reader, clc_inputs inputs, clc_unit *unit);
clcuda_status clc_translate_to_cxx(clc_reader *reader, clc_inputs inputs, clc_unit *unit);

#endif
