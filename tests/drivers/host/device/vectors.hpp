// The vector types of CUDA and HIP.
#pragma once

#define __align__(bytes) __attribute__((aligned(bytes)))

// clang-format off
#define EXECUTOR_VECTORS(name, T)                                                                  \
    struct name##1 { T x; };                                                                       \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                           \
    struct name##3 { T x, y, z; };                                                                 \
    struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                \
    inline name##1 make_##name##1(T x) { return {x}; }                                             \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; }                                     \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                             \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
// clang-format on
EXECUTOR_VECTORS(char, signed char)
EXECUTOR_VECTORS(uchar, unsigned char)
EXECUTOR_VECTORS(short, short)
EXECUTOR_VECTORS(ushort, unsigned short)
EXECUTOR_VECTORS(int, int)
EXECUTOR_VECTORS(uint, unsigned)
EXECUTOR_VECTORS(long, long)
EXECUTOR_VECTORS(ulong, unsigned long)
EXECUTOR_VECTORS(longlong, long long)
EXECUTOR_VECTORS(ulonglong, unsigned long long)
EXECUTOR_VECTORS(float, float)
EXECUTOR_VECTORS(double, double)
