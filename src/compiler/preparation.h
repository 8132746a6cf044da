/* Takes source that our own front end reads through the preprocessor and on to a unit. */
#ifndef CLC_PREPARATION_H
#define CLC_PREPARATION_H

#include "compiler/compiler.h"
#include "compiler/source/reader.h"

/* For OpenCL C that the driver gets as it is written. */
clcuda_status clc_prepare_for_driver(clc_reader *reader, clc_sources *sources,
                                     const clc_capabilities *device, clc_unit *unit);
/* For OpenCL C that is printed anew, in the device's language. */
clcuda_status clc_prepare_translation(clc_reader *reader, clc_sources *sources,
                                      const clc_capabilities *device, clc_unit *unit);
/* For the subset of CUDA C++ that our own compiler takes. */
clcuda_status clc_prepare_cuda_c(clc_reader *reader, clc_sources *sources,
                                 const clc_capabilities *device, clc_unit *unit);
/* For clc_unit_isolate. */
clcuda_status clc_prepare_in_isolation(clc_reader *reader, clc_sources *sources,
                                       const clc_capabilities *device, clc_unit *unit);

#endif
