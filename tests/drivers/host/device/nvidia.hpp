// What only NVRTC has.
#pragma once

#include "branches.hpp"
#include "ptx.hpp"
#include "ptx_half.hpp"
#include "rounding.hpp"

// The host has one address space. This answer has the library take its paths for global memory.
inline unsigned __isGlobal(const void * /*address*/) {
    return 1;
}

#define EXECUTOR_DIRECTED(stem, To, From)                                                          \
    inline To stem##_rz(From x) {                                                                  \
        return executor::rounded_toward<To>(x, 0);                                                 \
    }                                                                                              \
    inline To stem##_ru(From x) {                                                                  \
        return executor::rounded_toward<To>(x, __builtin_infl());                                  \
    }                                                                                              \
    inline To stem##_rd(From x) {                                                                  \
        return executor::rounded_toward<To>(x, -__builtin_infl());                                 \
    }
EXECUTOR_DIRECTED(__double2float, float, double)
EXECUTOR_DIRECTED(__int2float, float, int)
EXECUTOR_DIRECTED(__uint2float, float, unsigned)
EXECUTOR_DIRECTED(__ll2float, float, long long)
EXECUTOR_DIRECTED(__ull2float, float, unsigned long long)
EXECUTOR_DIRECTED(__ll2double, double, long long)
EXECUTOR_DIRECTED(__ull2double, double, unsigned long long)

#ifdef EXECUTOR_FOLLOWS_BRANCHES
inline unsigned __activemask() {
    return executor::active_lanes();
}
#endif

inline unsigned __shfl_sync(unsigned mask, unsigned word, unsigned from) {
    return executor::shuffle(mask, word, from);
}
inline unsigned __shfl_up_sync(unsigned mask, unsigned word, unsigned by) {
    return executor::shuffle_up(mask, word, by);
}
inline unsigned __shfl_down_sync(unsigned mask, unsigned word, unsigned by) {
    return executor::shuffle_down(mask, word, by);
}
inline unsigned __shfl_xor_sync(unsigned mask, unsigned word, unsigned bits) {
    return executor::shuffle_xor(mask, word, bits);
}
inline unsigned __ballot_sync(unsigned mask, int predicate) {
    return executor::ballot(mask, predicate);
}
inline void __syncwarp(unsigned mask = ~0U) {
    executor::synchronise(mask);
}

template <class T> T __reduce_add_sync(unsigned mask, T x) {
    return executor::reduce(mask, x, [](unsigned a, unsigned b) { return T(a + b); });
}
template <class T> T __reduce_min_sync(unsigned mask, T x) {
    return executor::reduce(mask, x, [](T a, T b) { return b < a ? b : a; });
}
template <class T> T __reduce_max_sync(unsigned mask, T x) {
    return executor::reduce(mask, x, [](T a, T b) { return a < b ? b : a; });
}
inline unsigned __reduce_and_sync(unsigned mask, unsigned x) {
    return executor::reduce(mask, x, [](unsigned a, unsigned b) { return a & b; });
}
inline unsigned __reduce_or_sync(unsigned mask, unsigned x) {
    return executor::reduce(mask, x, [](unsigned a, unsigned b) { return a | b; });
}
inline unsigned __reduce_xor_sync(unsigned mask, unsigned x) {
    return executor::reduce(mask, x, [](unsigned a, unsigned b) { return a ^ b; });
}

inline int __syncthreads_or(int predicate) {
    static bool any;
    executor::self->barrier();
    any = false;
    executor::self->barrier();
    any = any || predicate;
    executor::self->barrier();
    return any;
}

// These are never fused with a product.
inline float __fadd_rn(volatile float a, volatile float b) {
    return a + b;
}
inline double __dadd_rn(volatile double a, volatile double b) {
    return a + b;
}
