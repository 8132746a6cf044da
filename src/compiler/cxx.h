/* Prepares CUDA/HIP C++. The vendor's compiler preprocesses it; we only scan it. */
#ifndef CLC_CXX_H
#define CLC_CXX_H

#include "compiler/compiler.h"
#include "compiler/source/reader.h"

clcuda_status clc_detect_language(clc_reader *reader, const clc_sources *sources,
                                  clcuda_language *language);
clcuda_status clc_prepare_cxx(clc_reader *reader, clc_sources *sources, clc_unit *unit);

/* Adds the kernels that `file` declares to unit->declared, and to unit->likely if `is_main`. */
void clc_scan_cxx_kernels(clc_reader *reader, const clc_file *file, bool is_main, clc_unit *unit);

#endif
