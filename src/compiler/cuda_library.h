/* The headers and names of CUDA's library, where CUDA C goes through our own compiler. */
#ifndef CLC_CUDA_LIBRARY_H
#define CLC_CUDA_LIBRARY_H

#include "compiler/source/finder.h"

extern const clc_own_headers clc_cuda_headers;
/* For a name that is not declared: what it is in CUDA, as in "a texture function"; or NULL. */
const char *clc_cuda_name_left_out(const char *name);

#endif
