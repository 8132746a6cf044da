/* The drivers' files on Windows, best first. */
#ifndef CLC_WINDOWS_NAMES_H
#define CLC_WINDOWS_NAMES_H

#define CLC_LIBRARY_FOLDERS                                                                        \
    "bin/x64", "bin", "Library/bin" /* under a root; the last is conda's                           \
                                     */
#define CLC_OPENCL_FILES "OpenCL.dll"
#define CLC_CUDA_FILES "nvcuda.dll"
/* The first three are for CUDA 13, 12 and 11. */
#define CLC_NVRTC_FILES "nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"
#define CLC_NVRTC_BUILTINS_FORMAT "nvrtc-builtins64_%d%d.dll"
#define CLC_HIP_FILES "amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"
#define CLC_HIPRTC_FILES                                                                           \
    "hiprtc0702.dll", "hiprtc0701.dll", "hiprtc0700.dll", "hiprtc0604.dll", "hiprtc0602.dll",      \
        "hiprtc0601.dll"
#define CLC_HIPRTC_5_FILES "hiprtc0507.dll", "hiprtc0505.dll"
#define CLC_COMGR_FILES                                                                            \
    "amd_comgr0702.dll", "amd_comgr0701.dll", "amd_comgr0700.dll", "amd_comgr0604.dll",            \
        "amd_comgr0602.dll", "amd_comgr0601.dll", "amd_comgr0507.dll", "amd_comgr0505.dll",        \
        "amd_comgr_3.dll", "amd_comgr_2.dll", "amd_comgr.dll"

#endif
