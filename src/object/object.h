/* Reads native code: PTX, cubins and AMD's code objects, linked or not. The bytes may be anything,
 * and what cannot be read counts as absent. */
#ifndef CLC_OBJECT_H
#define CLC_OBJECT_H

#include "backend.h"

typedef enum clc_format {
    CLC_FORMAT_OTHER,
    CLC_FORMAT_PTX,
    CLC_FORMAT_CUBIN,
    CLC_FORMAT_FAT_BINARY,
    CLC_FORMAT_CODE_OBJECT,
    CLC_FORMAT_BUNDLE,
    CLC_FORMAT_COMPRESSED_BUNDLE,
    CLC_FORMAT_SPIRV,
    CLC_FORMAT_CONTAINER /* ours */
} clc_format;

clc_format clc_object_format(clc_bytes object);
const char *clc_format_name(clc_format format); /* "a cubin" */
/* Fails if it has been cut short. Most drivers are told no size, and would read on. */
clcuda_status clc_object_require_whole(clc_bytes object);

/* For a compiler's own output, which is one or the other. */
bool clc_object_is_text(clc_bytes object);
/* These append the symbol of each. */
clcuda_status clc_object_kernels(clc_bytes object, clc_arena *arena, clc_strings *symbols);
clcuda_status clc_object_variables(clc_bytes object, clc_arena *arena, clc_strings *symbols);
/* Copies up to `capacity` bytes of a variable's initial value. False if it is not there. */
bool clc_object_variable(clc_bytes object, const char *name, void *value, size_t capacity);

/* Appends each kernel, with as much of its signature as the code tells. `is_opencl`: it is from
 * OpenCL C, whose PTX marks every pointer. */
clcuda_status clc_object_signatures(clc_bytes object, bool is_opencl, clc_arena *arena,
                                    clc_kernel_list *kernels);
/* Sets the fields that machine code tells, and leaves the rest. */
void clc_object_resources(clc_bytes object, const char *symbol, clcuda_kernel_info *info);

/* amd.c. The code object for that architecture, which no NUL follows. */
clcuda_status clc_bundle_member(clc_bytes bundle, const char *architecture, clc_bytes *member);

/* mangling.c. "ns::name" for a C++ symbol, and "" for a template's. NULL: out of memory. */
const char *clc_source_name(clc_arena *arena, const char *symbol);
/* Whether its source says static, or puts it in a namespace with no name. */
bool clc_symbol_is_internal(const char *symbol);

/* occupancy.c. As in clcuda_kernel_info; 0 for an unknown architecture. */
uint32_t clc_occupancy_percent(const char *architecture, uint32_t registers);

#endif
