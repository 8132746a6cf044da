/* From a program's sources or saved binary to loaded code, and back. The caller holds the
 * program's lock, or its only reference. */
#ifndef CLC_BUILD_H
#define CLC_BUILD_H

#include "core/handles.h"

clcuda_status clc_program_compile(clcuda_program *program);
clcuda_status clc_program_restore(clcuda_program *program, const void *binary, size_t bytes);
/* Makes sure that program->code.image is there. */
clcuda_status clc_program_fetch_image(clcuda_program *program);
clcuda_status clc_program_save(clcuda_program *program, bool with_sources, clc_bytes *binary);

#endif
