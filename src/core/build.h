/* From a program's sources or saved binary to loaded code, and back. The caller holds the
 * program's lock, or its only reference. */
#ifndef CLC_BUILD_H
#define CLC_BUILD_H

#include "core/container.h"
#include "core/handles.h"

clcuda_status clc_program_compile(clcuda_program *program);
/* For clcuda_program_make_unit. The text is in the sources' arena. */
clcuda_status clc_program_isolate(clcuda_program *program, const char **text);

/* No second build is narrow; see narrow.h. */
typedef enum clc_second_purpose {
    CLC_AGAIN_IN_GENERAL,
    CLC_AGAIN_SPARING,  /* with so few registers that a kernel takes the device's largest group */
    CLC_AGAIN_SHIFTING, /* see shift.h */
    CLC_AGAIN_UNCHECKED /* the others have checks if the first build has */
} clc_second_purpose;

/* Builds a built program's sources once more. The result borrows from it. */
clcuda_status clc_program_build_again(const clcuda_program *program, clc_second_purpose purpose,
                                      clcuda_program **result);
clcuda_status clc_program_restore(clcuda_program *program, const void *binary, size_t bytes);
/* Makes program->code runnable. `native` is its module if the back end has loaded it already. */
clcuda_status clc_program_install(clcuda_program *program, void *native);
clc_origin clc_origin_of(const clcuda_program *program);
void clc_trace_build(const clcuda_program *program, const char *category, double start);
/* Makes sure that program->code.image is there. */
clcuda_status clc_program_fetch_image(clcuda_program *program);
clcuda_status clc_program_save(clcuda_program *program, bool with_sources, clc_bytes *binary);

/* native_code.c */
clcuda_status clc_program_open_native(clcuda_program *program, const void *bytes, size_t size);
clcuda_status clc_program_native_code(clcuda_program *program, clc_bytes *result);

/* Most programs are strings with no name, so this has their kernels too. */
void clc_name_program(const clcuda_program *program, clc_text *name);
/* The start of the log's first line that tells of one, or NULL. */
const char *clc_first_error(const char *log);

#endif
