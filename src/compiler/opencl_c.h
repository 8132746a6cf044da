/* Prepares OpenCL C for a compiler. */
#ifndef CLC_OPENCL_C_H
#define CLC_OPENCL_C_H

#include "compiler/compiler.h"
#include "compiler/source/reader.h"

clcuda_status clc_prepare_for_driver(clc_reader *reader, clc_sources *sources,
                                     const clc_capabilities *device, clc_unit *unit);

clcuda_status clc_prepare_translation(clc_reader *reader, clc_sources *sources,
                                      const clc_capabilities *device, clc_unit *unit);
/* For the subset of CUDA C++ that our own compiler takes. */
clcuda_status clc_prepare_cuda_c(clc_reader *reader, clc_sources *sources,
                                 const clc_capabilities *device, clc_unit *unit);

#endif
