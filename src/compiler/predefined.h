/* What a source starts with, on one device. */
#ifndef CLC_PREDEFINED_H
#define CLC_PREDEFINED_H

#include "compiler/compiler.h"

#define CLC_UNCHECKED_ASSERT "#define clcuda_assert(condition) ((void)sizeof(condition))\n"

/* Each word, parted by spaces, is NAME=VALUE, or a NAME that stands for 1. */
void clc_define_words(clc_text *text, const char *words);
/* For the functions that we write. */
void clc_define_inline(const clc_capabilities *device, clc_text *text);
/* Adds what tells a kernel who compiles it to the unit's definitions, which an OpenCL driver gets
 * too. */
clcuda_status clc_define_back_end(const clc_capabilities *device, clc_unit *unit);
/* What the specification has every compiler define and declare. NULL: out of memory. */
const char *clc_predefine(const clc_capabilities *device, bool for_driver, clc_unit *unit);
/* Likewise for CUDA C: what NVRTC has with no #include. */
clcuda_status clc_predefine_cuda(const clc_capabilities *device, clc_unit *unit,
                                 const char **prelude);
/* The `value_of` of preprocess.h, for a translation. */
unsigned clc_undefined_value(const char *name);

#endif
