/* The drivers' files on Windows, best first. A '*' stands for the highest number that is there. */
#ifndef CLC_WINDOWS_NAMES_H
#define CLC_WINDOWS_NAMES_H

/* Under a root. The last is conda's. */
#define CLC_LIBRARY_FOLDERS "bin/x64", "bin", "Library/bin"
#define CLC_OPENCL_FILES "OpenCL.dll"
#define CLC_OCLGRIND_FILE "oclgrind-rt.dll"
#define CLC_SANITIZER_FILE "sanitizer-collection.dll"
#define CLC_CUDA_FILES "nvcuda.dll"
/* The first three are for CUDA 13, 12 and 11. */
#define CLC_NVRTC_FILES "nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"
#define CLC_NVRTC_BUILTINS_FORMAT "nvrtc-builtins64_%d%d.dll"
#define CLC_NVJITLINK_FORMAT "nvJitLink_%d0_0.dll"
#define CLC_HIP_FILES "amdhip64_7.dll", "amdhip64_6.dll", "amdhip64.dll"
#define CLC_ANY_HIP_FILE "amdhip64*.dll"
/* Each minor version has a name of its own: hiprtc0702.dll, hiprtc07013.dll, hiprtc0714.dll. */
#define CLC_HIPRTC_FILES "hiprtc07*.dll", "hiprtc06*.dll"
#define CLC_HIPRTC_UNVERSIONED_FILE "hiprtc.dll"
#define CLC_HIPRTC_5_FILES "hiprtc05*.dll"
#define CLC_COMGR_FILES                                                                            \
    "amd_comgr07*.dll", "amd_comgr06*.dll", "amd_comgr05*.dll", "amd_comgr_3.dll",                 \
        "amd_comgr_2.dll", "amd_comgr.dll"
#define CLC_ROCM_VARIABLES "ROCM_PATH", "HIP_PATH"

#endif
