/* The drivers' files on macOS, best first. It has neither CUDA nor HIP. */
#ifndef CLC_MACOS_NAMES_H
#define CLC_MACOS_NAMES_H

#define CLC_LIBRARY_FOLDERS "lib" /* under a root */
/* Apple's knows no other driver. Khronos' loader, which finds PoCL, comes first if the program's
 * run path or $DYLD_LIBRARY_PATH leads to it. A bare name would match in the working folder too. */
#define CLC_OPENCL_FILES                                                                           \
    "@rpath/libOpenCL.1.dylib", "/System/Library/Frameworks/OpenCL.framework/OpenCL"
#define CLC_OCLGRIND_FILE "liboclgrind-rt.*"           /* which its command puts into the process */
#define CLC_SANITIZER_FILE "libsanitizer-collection.*" /* never there */

#endif
