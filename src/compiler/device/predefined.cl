// What OpenCL C 1.2 defines and declares for every device.
typedef ulong size_t, uintptr_t;
typedef long ptrdiff_t, intptr_t;
typedef uint cl_mem_fence_flags;

#define CL_VERSION_1_0 100
#define CL_VERSION_1_1 110
#define CL_VERSION_1_2 120
#define __ENDIAN_LITTLE__ 1
#define NULL ((void *)0)
#define __kernel_exec(size, type) __kernel __attribute__((work_group_size_hint(size, 1, 1)))
#define kernel_exec(size, type) __kernel_exec(size, type)
#define CLK_LOCAL_MEM_FENCE 1
#define CLK_GLOBAL_MEM_FENCE 2

// Questions that clang answers. A name that is not defined here counts as 0, and as one that an
// OpenCL driver may define. The preprocessor itself answers __has_include.
#define __has_include __has_include
#define __has_builtin(name) __has_builtin_##name
#define __has_feature(name) __has_feature_##name
#define __has_extension(name) __has_extension_##name
#define __has_extension_c_static_assert 1
#define __has_attribute(name) __has_attribute_##name
#define __has_attribute_aligned 1
#define __has_attribute___aligned__ 1
#define __has_attribute_packed 1
#define __has_attribute___packed__ 1
#define __has_attribute_overloadable 1
#define __has_attribute___overloadable__ 1
#define __has_attribute_reqd_work_group_size 1
#define __has_attribute_ext_vector_type 1
#define __has_attribute___ext_vector_type__ 1
#define __has_attribute_noinline 1
#define __has_attribute___noinline__ 1
#define __has_attribute_always_inline 1
#define __has_attribute___always_inline__ 1
#define __has_attribute_opencl_unroll_hint 1
#define __has_attribute___opencl_unroll_hint__ 1
#define __has_attribute_unused 1
#define __has_attribute___unused__ 1

// Integers
#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-2147483647 - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-0x7fffffffffffffffL - 1)
#define ULONG_MAX 0xffffffffffffffffUL

// Floating point
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_10_EXP 38
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MIN_EXP (-125)
#define FLT_RADIX 2
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_DIG 15
#define DBL_MANT_DIG 53
#define DBL_MAX_10_EXP 308
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MIN_EXP (-1021)
#define DBL_RADIX 2
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define MAXFLOAT FLT_MAX
#define INFINITY __builtin_inff()
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define NAN __builtin_nanf("")
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MAX
#define M_E 2.71828182845904523536
#define M_E_F 2.71828182845904523536f
#define M_LOG2E 1.44269504088896340736
#define M_LOG2E_F 1.44269504088896340736f
#define M_LOG10E 0.43429448190325182765
#define M_LOG10E_F 0.43429448190325182765f
#define M_LN2 0.69314718055994530942
#define M_LN2_F 0.69314718055994530942f
#define M_LN10 2.30258509299404568402
#define M_LN10_F 2.30258509299404568402f
#define M_PI 3.14159265358979323846
#define M_PI_F 3.14159265358979323846f
#define M_PI_2 1.57079632679489661923
#define M_PI_2_F 1.57079632679489661923f
#define M_PI_4 0.78539816339744830962
#define M_PI_4_F 0.78539816339744830962f
#define M_1_PI 0.31830988618379067154
#define M_1_PI_F 0.31830988618379067154f
#define M_2_PI 0.63661977236758134308
#define M_2_PI_F 0.63661977236758134308f
#define M_2_SQRTPI 1.12837916709551257390
#define M_2_SQRTPI_F 1.12837916709551257390f
#define M_SQRT2 1.41421356237309504880
#define M_SQRT2_F 1.41421356237309504880f
#define M_SQRT1_2 0.70710678118654752440
#define M_SQRT1_2_F 0.70710678118654752440f

// Samplers, with the values of CLCUDA_SAMPLER_*
#define CLK_NORMALIZED_COORDS_FALSE 0
#define CLK_NORMALIZED_COORDS_TRUE 1
#define CLK_ADDRESS_NONE 0
#define CLK_ADDRESS_CLAMP_TO_EDGE 2
#define CLK_ADDRESS_CLAMP 4
#define CLK_ADDRESS_REPEAT 8
#define CLK_ADDRESS_MIRRORED_REPEAT 16
#define CLK_FILTER_NEAREST 0
#define CLK_FILTER_LINEAR 32

// Image formats
#define CLK_R 0x10b0
#define CLK_A 0x10b1
#define CLK_RG 0x10b2
#define CLK_RA 0x10b3
#define CLK_RGB 0x10b4
#define CLK_RGBA 0x10b5
#define CLK_BGRA 0x10b6
#define CLK_ARGB 0x10b7
#define CLK_INTENSITY 0x10b8
#define CLK_LUMINANCE 0x10b9
#define CLK_Rx 0x10ba
#define CLK_RGx 0x10bb
#define CLK_RGBx 0x10bc
#define CLK_SNORM_INT8 0x10d0
#define CLK_SNORM_INT16 0x10d1
#define CLK_UNORM_INT8 0x10d2
#define CLK_UNORM_INT16 0x10d3
#define CLK_UNORM_SHORT_565 0x10d4
#define CLK_UNORM_SHORT_555 0x10d5
#define CLK_UNORM_INT_101010 0x10d6
#define CLK_SIGNED_INT8 0x10d7
#define CLK_SIGNED_INT16 0x10d8
#define CLK_SIGNED_INT32 0x10d9
#define CLK_UNSIGNED_INT8 0x10da
#define CLK_UNSIGNED_INT16 0x10db
#define CLK_UNSIGNED_INT32 0x10dc
#define CLK_HALF_FLOAT 0x10dd
#define CLK_FLOAT 0x10de
