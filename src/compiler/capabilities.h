/* What a device can do, as far as the compiler cares. Its back end fills this in. */
#ifndef CLC_CAPABILITIES_H
#define CLC_CAPABILITIES_H

#include <clcuda.h>
#include <stdbool.h>

/* What a driver needs to get barriers right that many branches lead to. See pass/meet_rewrite.c. */
typedef enum clc_barrier_care {
    CLC_NO_BARRIER_CARE,
    CLC_FENCE_JUMPS,
    CLC_ASK_FOR_CONTINUATIONS
} clc_barrier_care;

typedef struct clc_capabilities {
    clcuda_language language; /* that the device's own compiler takes */
    const char *device_name;  /* for messages */
    const char *family_macro; /* tells kernels their back end, as __CLCUDA_CUDA__ does */
    /* Of OpenCL C. The lists are parted by spaces, and each word becomes a macro. */
    unsigned opencl_version; /* of the driver, if it takes OpenCL C: 120 for 1.2 */
    const char *extensions;
    const char *features; /* those that only OpenCL C 2.0 and later have */
    bool has_images;
    bool has_textures;      /* the builtin library may use texture and surface objects */
    bool has_ragged_groups; /* the last groups of a range may be smaller than the rest */
    /* The lanes among which the builtin library can shuffle; 0 where that library is not used. */
    unsigned shuffle_lanes;
    /* The first version of OpenCL C in which the device's own compiler has sub-groups; or 0. */
    unsigned sub_groups_since;
    bool cannot_inline_structs;        /* an inlined function that returns one does not run */
    bool cannot_measure_buffer_images; /* get_image_width does not link for image1d_buffer_t */
    /* For CUDA C. What the device's own compiler defines, if it takes that language: words such as
     * A=1, parted by spaces. */
    char cxx_macros[320];
    clc_barrier_care barrier_care;
    bool takes_ptx;          /* inline, in OpenCL C */
    bool has_close_natives;  /* its native_ functions are as accurate as CUDA's intrinsics */
    bool can_divide_exactly; /* it takes -cl-fp32-correctly-rounded-divide-sqrt */
} clc_capabilities;

#endif
