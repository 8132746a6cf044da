// What NVRTC has built in and only CUDA C++ uses: a translation of OpenCL C brings its own.
#pragma once

#include "bits.hpp"
#include "c_library.hpp"
#include "lanes.hpp"
#include "math.hpp"
#include "vectors.hpp"
#include "work.hpp"

#ifndef NULL
#define NULL 0
#endif

struct dim3 {
    unsigned x, y, z; // NOLINT(misc-non-private-member-variables-in-classes): as in CUDA
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};

// ---- Numbers ----

// NVRTC's overloads and no more, since the library may add templates for other types.
#define EXECUTOR_ORDER(A, B)                                                                       \
    inline auto min(A a, B b)->decltype(a + b) {                                                   \
        return b < a || __builtin_isnan(double(a)) ? b : a;                                        \
    }                                                                                              \
    inline auto max(A a, B b)->decltype(a + b) {                                                   \
        return b > a || __builtin_isnan(double(a)) ? b : a;                                        \
    }
#define EXECUTOR_ORDERS(A, B)                                                                      \
    EXECUTOR_ORDER(A, A) EXECUTOR_ORDER(A, B) EXECUTOR_ORDER(B, A) EXECUTOR_ORDER(B, B)
EXECUTOR_ORDERS(int, unsigned)
EXECUTOR_ORDERS(long, unsigned long)
EXECUTOR_ORDERS(long long, unsigned long long)
EXECUTOR_ORDERS(float, double)

template <class T> T abs(T x) {
    return x < 0 ? -x : x + 0;
}

#define EXECUTOR_FLOAT_OVERLOAD(name)                                                              \
    inline float name(float x) {                                                                   \
        return name##f(x);                                                                         \
    }
EXECUTOR_FLOAT_OVERLOAD(cos)
EXECUTOR_FLOAT_OVERLOAD(exp)
EXECUTOR_FLOAT_OVERLOAD(fabs)
EXECUTOR_FLOAT_OVERLOAD(floor)
EXECUTOR_FLOAT_OVERLOAD(log)
EXECUTOR_FLOAT_OVERLOAD(sin)
EXECUTOR_FLOAT_OVERLOAD(sqrt)

#define EXECUTOR_FLOAT_OVERLOAD2(name, Second)                                                     \
    inline float name(float x, Second y) {                                                         \
        return name##f(x, y);                                                                      \
    }
EXECUTOR_FLOAT_OVERLOAD2(atan2, float)
EXECUTOR_FLOAT_OVERLOAD2(copysign, float)
EXECUTOR_FLOAT_OVERLOAD2(fdim, float)
EXECUTOR_FLOAT_OVERLOAD2(fmax, float)
EXECUTOR_FLOAT_OVERLOAD2(fmin, float)
EXECUTOR_FLOAT_OVERLOAD2(fmod, float)
EXECUTOR_FLOAT_OVERLOAD2(hypot, float)
EXECUTOR_FLOAT_OVERLOAD2(nextafter, float)
EXECUTOR_FLOAT_OVERLOAD2(pow, float)
EXECUTOR_FLOAT_OVERLOAD2(remainder, float)
EXECUTOR_FLOAT_OVERLOAD2(ldexp, int)
EXECUTOR_FLOAT_OVERLOAD2(scalbn, int)
inline float pow(float x, int n) {
    return powf(x, float(n));
}
inline double pow(double x, int n) {
    return pow(x, double(n));
}
inline float fma(float a, float b, float c) {
    return fmaf(a, b, c);
}

#define __sincosf sincosf

inline float __saturatef(float x) {
    return fminf(fmaxf(x, 0), 1);
}
#define EXECUTOR_ROUNDING(mode, to_whole)                                                          \
    inline int __float2int_##mode(float x) {                                                       \
        return int(to_whole(x));                                                                   \
    }                                                                                              \
    inline unsigned __float2uint_##mode(float x) {                                                 \
        return unsigned(to_whole(x));                                                              \
    }                                                                                              \
    inline long long __float2ll_##mode(float x) {                                                  \
        return (long long)to_whole(x);                                                             \
    }                                                                                              \
    inline unsigned long long __float2ull_##mode(float x) {                                        \
        return (unsigned long long)to_whole(x);                                                    \
    }
EXECUTOR_ROUNDING(rn, rintf)
EXECUTOR_ROUNDING(rz, truncf)
EXECUTOR_ROUNDING(rd, floorf)
EXECUTOR_ROUNDING(ru, ceilf)

inline int __ffs(int x) {
    return __builtin_ffs(x);
}
inline unsigned __umul24(unsigned x, unsigned y) {
    return (x & 0xffffff) * (y & 0xffffff);
}
inline int __mul24(int x, int y) {
    return int(unsigned(int(unsigned(x) << 8) >> 8) * unsigned(int(unsigned(y) << 8) >> 8));
}

#define EXECUTOR_SAME_BITS(name, To, From)                                                         \
    inline To name(From x) {                                                                       \
        return __builtin_bit_cast(To, x);                                                          \
    }
EXECUTOR_SAME_BITS(__int_as_float, float, int)
EXECUTOR_SAME_BITS(__uint_as_float, float, unsigned)
EXECUTOR_SAME_BITS(__float_as_int, int, float)
EXECUTOR_SAME_BITS(__float_as_uint, unsigned, float)
EXECUTOR_SAME_BITS(__longlong_as_double, double, long long)
EXECUTOR_SAME_BITS(__double_as_longlong, long long, double)

// ---- Memory, warps and blocks ----

template <class T> T __ldg(const T *address) {
    return *address;
}
EXECUTOR_ATOMIC(atomicSub, old - value)
EXECUTOR_ATOMIC(atomicInc, old >= value ? 0 : old + 1)
EXECUTOR_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)

namespace executor {
// From the lane with that index in the caller's segment. Outside it, a lane keeps its own value.
template <class T> T shuffle_in_segment(unsigned mask, T value, int index, int width) {
    const unsigned from =
        index >= 0 && index < width ? self->lane / width * width + index : self->lane;
    unsigned words[(sizeof value + 3) / 4] = {};
    memcpy(words, &value, sizeof value);
    for (unsigned &word : words)
        word = shuffle(mask, word, from);
    memcpy(&value, words, sizeof value);
    return value;
}
inline int index_in_segment(int width) {
    return int(self->lane) % width;
}
} // namespace executor

#define EXECUTOR_SHUFFLE(name, index)                                                              \
    template <class T> T name(unsigned mask, T value, int operand, int width = warpSize) {         \
        return executor::shuffle_in_segment(mask, value, index, width);                            \
    }
EXECUTOR_SHUFFLE(__shfl_sync, operand &(width - 1))
EXECUTOR_SHUFFLE(__shfl_up_sync, executor::index_in_segment(width) - operand)
EXECUTOR_SHUFFLE(__shfl_down_sync, executor::index_in_segment(width) + operand)
EXECUTOR_SHUFFLE(__shfl_xor_sync, executor::index_in_segment(width) ^ operand)

inline int __any_sync(unsigned mask, int predicate) {
    return executor::ballot(mask, predicate) != 0;
}
inline int __all_sync(unsigned mask, int predicate) {
    return executor::ballot(mask, !predicate) == 0;
}
inline int __uni_sync(unsigned mask, int predicate) {
    return __all_sync(mask, predicate) | !__any_sync(mask, predicate);
}
inline unsigned __match_any_sync(unsigned mask, unsigned word) {
    unsigned peers = 0;
    for (unsigned lane = 0; lane < 32; lane++)
        if (mask >> lane & 1)
            peers |= unsigned(executor::shuffle(mask, word, lane) == word) << lane;
    return peers;
}
inline unsigned __match_all_sync(unsigned mask, unsigned word, int *all_match) {
    *all_match = __match_any_sync(mask, word) == mask;
    return *all_match ? mask : 0;
}

inline int __syncthreads_count(int predicate) {
    static int count;
    __syncthreads();
    count = 0;
    __syncthreads();
    count += predicate != 0;
    __syncthreads();
    return count;
}
