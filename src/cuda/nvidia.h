/* What holds for NVIDIA's hardware and for NVRTC, whether CUDA or HIP's NVIDIA platform drives
 * them. */
#ifndef CLC_NVIDIA_H
#define CLC_NVIDIA_H

#include "cuda/symbols.h"
#include "cuda/texture_symbols.h"
#include "stream/compiler.h"

enum { CLC_MAX_ARCHITECTURES = 64 };

typedef struct clc_nvrtc_facts {
    int major, minor;
    int architectures[CLC_MAX_ARCHITECTURES]; /* 90 for sm_90, rising */
    int architecture_count;
    clc_strings folders; /* where the toolkit's headers are */
} clc_nvrtc_facts;

extern const clc_library_search clc_nvrtc_search; /* its names go from version 13 down */
void clc_nvrtc_identify(clc_text *identity);

/* `path` is NVRTC's file, or NULL. The arena must outlive the facts. */
clcuda_status clc_nvrtc_learn(clc_arena *arena, const clc_nvrtc_calls *calls, const char *path,
                              clc_nvrtc_facts *facts);
/* The architecture to compile for, such as 90, or 0 if this NVRTC has none that the device runs. */
int clc_nvrtc_architecture(const clc_nvrtc_facts *facts, const clc_device_spec *device);
/* Asks for machine code if `can_assemble` and NVRTC knows the GPU, and otherwise for PTX. */
clcuda_status clc_nvrtc_configure(const clc_nvrtc_facts *facts, bool can_assemble, clc_arena *arena,
                                  const clc_unit *unit, clc_rtc_request *request);

clcuda_status clc_nvidia_describe(clc_arena *arena, int ordinal, int device, clc_device_spec *spec);
clcuda_status clc_nvidia_describe_target(clc_arena *arena, const char *family_macro,
                                         const char *name, clc_device_spec *spec);

/* linkage.c. Fails, with the reasons in the log, unless the symbols of the objects fit together. */
clcuda_status clc_nvidia_check_linkage(clc_link_job *job);

/* link.c. The first fails like clc_library_find, and the last needs the request's context. */
bool clc_nvjitlink_load(void *nvrtc, const clc_nvrtc_facts *facts, clc_nvjitlink_calls *calls);
clcuda_status clc_nvjitlink(const clc_nvjitlink_calls *calls, clc_link_job *job);
clcuda_status clc_nvidia_driver_link(const clc_cuda_link_calls *calls, clc_link_job *job);

/* driver.c, of the CUDA back end only. NULL if the driver has no linker. */
const clc_cuda_link_calls *clc_cuda_linker(void);

/* compiler.c, likewise. `driver_major` is 0 with no driver. */
clcuda_status clc_cuda_compiler(int driver_major, const clc_device_spec *device,
                                const clc_compiler **compiler);

/* texture.c. A back end binds its calls as it starts. */
extern clc_texture_units clc_nvidia_texture_units;

#endif
