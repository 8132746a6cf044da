/* What each format provides for object.c. */
#ifndef CLC_FORMATS_H
#define CLC_FORMATS_H

#include "object/catalog.h"
#include "object/object.h"

/* One kernel as it is read. `count` may pass the room there is. */
typedef struct clc_found_signature {
    clcuda_parameter parameters[CLC_MAX_PARAMETERS];
    size_t count;
    size_t required_local[3];
} clc_found_signature;

static inline void clc_found_parameter(clc_found_signature *found, size_t index,
                                       clcuda_parameter parameter) {
    if (index < CLC_MAX_PARAMETERS)
        found->parameters[index] = parameter;
    found->count = index < found->count ? found->count : index + 1;
}

/* For a parameter of which only the size is known. */
static inline clcuda_parameter clc_parameter_of_size(uint32_t bytes) {
    return (clcuda_parameter){.kind = bytes == sizeof(uint64_t) ? CLCUDA_PARAMETER_BUFFER_OR_VALUE
                                                                : CLCUDA_PARAMETER_UNKNOWN,
                              .bytes = bytes};
}

/* ptx.c */
bool clc_is_ptx(const char *text);
clcuda_status clc_ptx_kernels(const char *text, clc_arena *arena, clc_strings *symbols);
clcuda_status clc_ptx_variables(const char *text, clc_arena *arena, clc_strings *symbols);
bool clc_ptx_variable(const char *text, const char *name, unsigned char *value, size_t capacity);
/* What follows the name of the next kernel, in the order of clc_ptx_kernels. */
const char *clc_ptx_next_head(const char *text);
void clc_ptx_signature(const char *head, bool is_opencl, clc_found_signature *found);

/* cubin.c. The first adds each kernel's description under its symbol, and the second reads one. */
clcuda_status clc_cubin_descriptions(clc_bytes cubin, clc_arena *arena, clc_catalog *descriptions);
void clc_cubin_signature(clc_bytes list, clc_found_signature *found);
void clc_cubin_resources(clc_bytes cubin, const char *symbol, clcuda_kernel_info *info);

/* amd.c, likewise. */
clcuda_status clc_amd_descriptions(clc_bytes object, clc_arena *arena, clc_catalog *descriptions);
void clc_amd_signature(clc_bytes kernel, clc_found_signature *found);
void clc_amd_resources(clc_bytes object, const char *symbol, clcuda_kernel_info *info);

/* mangling.c. Adds what a C++ symbol tells of the parameters. */
void clc_refine_parameters(const char *symbol, clc_found_signature *found);

#endif
