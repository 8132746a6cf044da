/* The HIP back end is driver.c over one platform: ROCm (rocm*.c) or NVIDIA (nvidia_platform.c). */
#ifndef CLC_HIP_H
#define CLC_HIP_H

#include "hip/symbols.h"
#include "stream/compiler.h"

#define CLC_HIP_MACRO "__CLCUDA_HIP__"

/* Fills in both tables of calls and how devices are described and activated, starts the runtime,
 * and gives its version as text in the arena. */
clcuda_status clc_hip_platform_start(clc_arena *arena, clc_stream_driver *driver,
                                     clc_hip_calls *calls, const char **version);
clcuda_status clc_hip_platform_target(clc_arena *arena, const char *name, clc_device_spec *spec);
clcuda_status clc_hip_platform_compiler(const clc_compiler **compiler);
void clc_hip_platform_identify(clc_text *identity);

/* driver.c */
clcuda_status clc_hip_fail(int code, const char *action);
uintptr_t clc_hip_address(const clc_copy_side *side);
int clc_hip_direction(const clc_copy_side *from, const clc_copy_side *to);

/* rocm_texture.c. NULL if the runtime lacks a call. */
const clc_texture_units *clc_rocm_texture_units(void *library);

/* Only ROCm 6 and later have it. */
#define CLC_HIP_SYMBOL_OF_6 "hipGetDevicePropertiesR0600"

/* rocm_link.c. `output_kind` is CLC_COMGR_EXECUTABLE, or CLC_COMGR_RELOCATABLE for code that will
 * only be read. */
clcuda_status clc_rocm_link(const clc_comgr_link_calls *calls, clc_link_job *job, int output_kind);

/* rocm_files.c. Each fails like clc_library_find. */
void *clc_rocm_find_runtime(void);
void *clc_rocm_find_compiler(void);   /* of ROCm 6 or later */
void *clc_rocm_find_compiler_5(void); /* as a private copy */
bool clc_rocm_program_has_5(void);    /* the program has loaded ROCm 5's runtime itself */

#endif
