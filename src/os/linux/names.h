/* The drivers' files on Linux, best first. */
#ifndef CLC_LINUX_NAMES_H
#define CLC_LINUX_NAMES_H

#define CLC_LIBRARY_FOLDERS "lib64", "lib" /* under a root */
#define CLC_OPENCL_FILES "libOpenCL.so.1", "libOpenCL.so"
#define CLC_OCLGRIND_FILE "liboclgrind-rt.so*" /* which its command puts into the process */
#define CLC_SANITIZER_FILE "libsanitizer-collection.so*" /* likewise, compute-sanitizer's */
#define CLC_CUDA_FILES "libcuda.so.1" /* the unversioned name is often missing, as under WSL */
/* The first three are for CUDA 13, 12 and 11. */
#define CLC_NVRTC_FILES "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2", "libnvrtc.so"
#define CLC_NVRTC_BUILTINS_FORMAT "libnvrtc-builtins.so.%d.%d"
#define CLC_NVJITLINK_FORMAT "libnvJitLink.so.%d"
#define CLC_HIP_FILES "libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5"
#define CLC_ANY_HIP_FILE "libamdhip64*" /* Python's wheels drop the version, or add a hash */
#define CLC_HIPRTC_FILES "libhiprtc.so.7", "libhiprtc.so.6"
#define CLC_HIPRTC_UNVERSIONED_FILE "libhiprtc.so"
#define CLC_HIPRTC_5_FILES "libhiprtc.so.5", "libamdhip64.so.5" /* it moved out during ROCm 5 */
#define CLC_COMGR_FILES "libamd_comgr.so.3", "libamd_comgr.so.2", "libamd_comgr.so"
#define CLC_ROCM_VARIABLES "ROCM_PATH", "HIP_PATH"

#endif
