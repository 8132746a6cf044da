// The vendors' math functions, from the host's C library. So this tests what the library builds
// on them, and not their own accuracy.
#pragma once

#define EXECUTOR_UNARY(name)                                                                       \
    extern "C" float name##f(float);                                                               \
    extern "C" double name(double);
#define EXECUTOR_BINARY(name, float_second, double_second)                                         \
    extern "C" float name##f(float, float_second);                                                 \
    extern "C" double name(double, double_second);

// clang-format off
EXECUTOR_UNARY(acos) EXECUTOR_UNARY(acosh) EXECUTOR_UNARY(asin) EXECUTOR_UNARY(asinh)
EXECUTOR_UNARY(atan) EXECUTOR_UNARY(atanh) EXECUTOR_UNARY(ceil)
EXECUTOR_UNARY(cos) EXECUTOR_UNARY(cosh) EXECUTOR_UNARY(erf) EXECUTOR_UNARY(erfc)
EXECUTOR_UNARY(exp) EXECUTOR_UNARY(exp2) EXECUTOR_UNARY(exp10) EXECUTOR_UNARY(expm1)
EXECUTOR_UNARY(fabs) EXECUTOR_UNARY(floor) EXECUTOR_UNARY(lgamma) EXECUTOR_UNARY(log)
EXECUTOR_UNARY(log2) EXECUTOR_UNARY(log10) EXECUTOR_UNARY(log1p) EXECUTOR_UNARY(logb)
EXECUTOR_UNARY(rint) EXECUTOR_UNARY(round) EXECUTOR_UNARY(sin) EXECUTOR_UNARY(sinh)
EXECUTOR_UNARY(sqrt) EXECUTOR_UNARY(tan) EXECUTOR_UNARY(tanh) EXECUTOR_UNARY(tgamma)
EXECUTOR_UNARY(trunc)
EXECUTOR_BINARY(atan2, float, double) EXECUTOR_BINARY(copysign, float, double)
EXECUTOR_BINARY(fdim, float, double) EXECUTOR_BINARY(fmax, float, double)
EXECUTOR_BINARY(fmin, float, double) EXECUTOR_BINARY(fmod, float, double)
EXECUTOR_BINARY(hypot, float, double) EXECUTOR_BINARY(nextafter, float, double)
EXECUTOR_BINARY(pow, float, double) EXECUTOR_BINARY(remainder, float, double)
EXECUTOR_BINARY(ldexp, int, int) EXECUTOR_BINARY(frexp, int *, int *)
    // clang-format on

    extern "C" float fmaf(float, float, float);
extern "C" double fma(double, double, double);
extern "C" void sincosf(float, float *, float *);
extern "C" void sincos(double, double *, double *);

// ---- What the C library lacks, or has less exactly than OpenCL asks ----

namespace executor {
// Of a number of half turns that is at most 1/2 in size, and exact.
inline double sine_of_half_turns(long double turns) {
    return double(__builtin_sinl(turns * 3.14159265358979323846264338327950288L));
}
} // namespace executor

inline double sinpi(double x) {
    const double turns = remainder(x, 2);
    const double size = fmin(fabs(turns), 1 - fabs(turns));
    return size == 0 ? copysign(0, x) : executor::sine_of_half_turns(copysign(size, turns));
}
inline double cospi(double x) {
    return executor::sine_of_half_turns(0.5L - fabs(remainder(x, 2)));
}
inline double cbrt(double x) {
    return double(__builtin_cbrtl(x));
}
inline float cbrtf(float x) {
    return float(cbrt(double(x)));
}
inline double rsqrt(double x) {
    return 1 / sqrt(x);
}
inline float sinpif(float x) {
    return float(sinpi(x));
}
inline float cospif(float x) {
    return float(cospi(x));
}
inline float rsqrtf(float x) {
    return float(rsqrt(x));
}

// ---- Intrinsics ----

#define __cosf cosf
#define __expf expf
#define __exp10f exp10f
#define __logf logf
#define __log2f log2f
#define __log10f log10f
#define __sinf sinf
#define __tanf tanf

inline float __powf(float x, float y) {
    return exp2f(y * log2f(x));
}
inline float __fdividef(float x, float y) {
    return x / y;
}
inline int __clz(unsigned x) {
    return x ? __builtin_clz(x) : 32;
}
inline int __clzll(unsigned long long x) {
    return x ? __builtin_clzll(x) : 64;
}
inline int __popc(unsigned x) {
    return __builtin_popcount(x);
}
inline int __popcll(unsigned long long x) {
    return __builtin_popcountll(x);
}
inline long long __mul64hi(long long x, long long y) {
    return static_cast<long long>(__int128_t(x) * y >> 64);
}
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
    return static_cast<unsigned long long>(__uint128_t(x) * y >> 64);
}
