/* NVRTC's build options, for CUDA C that goes through our own compiler. */
#ifndef CLC_CUDA_OPTIONS_H
#define CLC_CUDA_OPTIONS_H

#include "compiler/compiler.h"

typedef struct clc_cuda_settings {
    unsigned long standard;     /* the value of __cplusplus */
    unsigned long architecture; /* 90 for -arch=sm_90; 0 if none is named */
    unsigned long most_registers;
    bool is_fast, flushes_denormals, contracts, divides_exactly;
} clc_cuda_settings;

/* Says what the unit's options mean, and turns them into those for the device's own compiler. */
clcuda_status clc_take_cuda_options(const clc_capabilities *device, clc_unit *unit,
                                    clc_cuda_settings *settings);
/* Sees to it that a group of that many work-items has the registers to launch, on a driver that
 * can be told so only for a whole program. An option of the user's comes first. */
clcuda_status clc_leave_registers_for(const clc_capabilities *device, clc_unit *unit,
                                      size_t work_items);

#endif
