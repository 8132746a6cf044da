/* OpenCL C's way through the folders here, once it is preprocessed. */
#ifndef CLC_TRANSLATION_H
#define CLC_TRANSLATION_H

#include "compiler/compiler.h"
#include "compiler/source/preprocess.h"

typedef struct clc_inputs {
    clc_preprocessed *items; /* one for each translation unit */
    size_t count;
} clc_inputs;

/* Fills in the unit's kernels, and its text in the language of the device, if there is one. For a
 * checked unit, the first input is device/check.cl. Works on a stack of the unit's `stack_bytes`.
 */
clcuda_status clc_translate(clc_reader *reader, clc_inputs inputs, const clc_capabilities *device,
                            clc_unit *unit);

#endif
