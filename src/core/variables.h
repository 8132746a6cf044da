/* OpenCL C 1.2 has no variables that last. Those of CUDA C lie in one buffer, which the program
 * owns and its kernels take as a hidden argument. */
#ifndef CLC_VARIABLES_H
#define CLC_VARIABLES_H

#include "core/handles.h"

/* Of a built program. The first call makes and fills it, so the caller holds no lock. It gets no
 * reference. */
clcuda_status clc_open_variables(clcuda_program *program, clcuda_buffer **result);

#endif
