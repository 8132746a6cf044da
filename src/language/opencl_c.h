/* Prepares OpenCL C for a compiler. */
#ifndef CLC_OPENCL_C_H
#define CLC_OPENCL_C_H

#include "language/reader.h"
#include "language/unit.h"

clcuda_status clc_prepare_for_driver(clc_reader *reader, clc_sources *sources,
                                     const clcuda_device_info *device, clc_unit *unit);

clcuda_status clc_prepare_translation(clc_reader *reader, clc_sources *sources,
                                      const clcuda_device_info *device, clc_unit *unit);

#endif
