// What only NVRTC has.
#pragma once

#include "ptx.hpp"
#include "ptx_half.hpp"

inline unsigned __shfl_sync(unsigned mask, unsigned word, unsigned from) {
    return executor::shuffle(mask, word, from);
}
inline unsigned __shfl_up_sync(unsigned mask, unsigned word, unsigned by) {
    return executor::shuffle_up(mask, word, by);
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
