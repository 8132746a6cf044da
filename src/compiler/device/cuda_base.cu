// What CUDA C has with no #include. This file has the macros and types, and the tools that the
// other cuda_*.cu use. predefined_cuda.c puts them together, after those of these macros that hold:
//   __CLCUDA_VENDOR__        the result goes to NVRTC or hiprtc, for checked mode
//   __CLCUDA_CHECKED__       the program gets checks
//   __CLCUDA_PTX__           it goes to an OpenCL driver that takes inline PTX
//   __CLCUDA_FP64__          the device has doubles
//   __CLCUDA_ATOMIC64__      and atomics of 64 bits
//   __CLCUDA_IMAGES__        it goes to an OpenCL device that has images
//   __CLCUDA_NATIVE_MATH__   its native_ functions are as accurate as CUDA's intrinsics
//   __CLCUDA_EXACT_DIVIDE__  the driver rounds a float's quotient and square root correctly
//   __CLCUDA_FAST_MATH__     --use_fast_math
#define __CLCUDA_PARSER__ 1
#ifndef __HIPCC__
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
// The first whose warps do not run in lockstep. Sources keep more assembly for later ones.
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 700
#endif
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#endif
#define __LP64__ 1
#define NULL 0

// A source that does not find these defines them as nothing.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __forceinline__ __forceinline__
#define __launch_bounds__ __launch_bounds__
#define __align__ __align__
#define __grid_constant__ __grid_constant__
#define __builtin_align__ __align__

// The preprocessor itself answers __has_include. To the other questions, no is a safe answer.
#define __has_include __has_include
#define __has_builtin(name) 0
#define __has_attribute(name) 0
#define __has_cpp_attribute(name) 0

#define and &&
#define or ||
#define not !
#define not_eq !=
#define bitand &
#define bitor |
#define xor ^
#define compl ~
#define and_eq &=
#define or_eq |=
#define xor_eq ^=

// The body of a function that is one expression.
#define __CLCUDA_IS(...)                                                                           \
    { return __VA_ARGS__; }
// Likewise for one that both vendors have. Checks must change no result, so with a vendor's
// compiler it has no body, and pass/vendor.c calls the vendor's function of that name.
#ifdef __CLCUDA_VENDOR__
#define __CLCUDA_OWN(...)
#else
#define __CLCUDA_OWN(...)                                                                          \
    { return __VA_ARGS__; }
#endif
// Likewise for one that only NVIDIA has.
#if defined(__CLCUDA_VENDOR__) && !defined(__HIPCC__)
#define __CLCUDA_NVIDIAS(...)
#else
#define __CLCUDA_NVIDIAS(...)                                                                      \
    { return __VA_ARGS__; }
#endif

typedef unsigned long size_t;
typedef long ptrdiff_t;
// The runtime's handles, which headers that the host shares keep in their structs.
typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct cudaArray *cudaArray_t;
typedef enum cudaError { cudaSuccess } cudaError_t; // for its functions' prototypes
typedef unsigned cl_mem_fence_flags;                // for the builtins' prototypes

// Vectors of two and four lanes are aligned to their size, but to 16 bytes at most.
#define __CLCUDA_VECTORS(name, lane, align2, align4)                                               \
    struct name##1 {                                                                               \
        lane x;                                                                                    \
    };                                                                                             \
    struct __align__(align2) name##2 {                                                             \
        lane x, y;                                                                                 \
    };                                                                                             \
    struct name##3 {                                                                               \
        lane x, y, z;                                                                              \
    };                                                                                             \
    struct __align__(align4) name##4 {                                                             \
        lane x, y, z, w;                                                                           \
    };                                                                                             \
    name##1 make_##name##1(lane x) {                                                               \
        name##1 made = {x};                                                                        \
        return made;                                                                               \
    }                                                                                              \
    name##2 make_##name##2(lane x, lane y) {                                                       \
        name##2 made = {x, y};                                                                     \
        return made;                                                                               \
    }                                                                                              \
    name##3 make_##name##3(lane x, lane y, lane z) {                                               \
        name##3 made = {x, y, z};                                                                  \
        return made;                                                                               \
    }                                                                                              \
    name##4 make_##name##4(lane x, lane y, lane z, lane w) {                                       \
        name##4 made = {x, y, z, w};                                                               \
        return made;                                                                               \
    }
__CLCUDA_VECTORS(char, signed char, 2, 4)
__CLCUDA_VECTORS(uchar, unsigned char, 2, 4)
__CLCUDA_VECTORS(short, short, 4, 8)
__CLCUDA_VECTORS(ushort, unsigned short, 4, 8)
__CLCUDA_VECTORS(int, int, 8, 16)
__CLCUDA_VECTORS(uint, unsigned, 8, 16)
__CLCUDA_VECTORS(long, long, 16, 16)
__CLCUDA_VECTORS(ulong, unsigned long, 16, 16)
__CLCUDA_VECTORS(longlong, long long, 16, 16)
__CLCUDA_VECTORS(ulonglong, unsigned long long, 16, 16)
__CLCUDA_VECTORS(float, float, 8, 16)
__CLCUDA_VECTORS(double, double, 16, 16)
#undef __CLCUDA_VECTORS

struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};
struct cudaExtent {
    size_t width, height, depth;
};
struct cudaPos {
    size_t x, y, z;
};
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t, hipTextureObject_t,
    hipSurfaceObject_t;

struct dim3 {
    unsigned x, y, z;
    dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
        : x(width), y(height), z(depth) {}
    dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
    operator uint3() const {
        return make_uint3(x, y, z);
    }
};
