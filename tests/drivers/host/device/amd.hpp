// What only hiprtc has.
#pragma once

#include "half.hpp"
#include "lanes.hpp"

namespace executor {

constexpr lane_mask all_lanes = ~0ULL;

class half_number {
    unsigned short bits;

  public:
    half_number() = default;
    explicit half_number(double x) : bits(to_half(x)) {}
    operator float() const {
        return from_half(bits);
    }
};

} // namespace executor

#define _Float16 executor::half_number

inline unsigned __shfl(unsigned word, unsigned from) {
    return executor::shuffle(executor::all_lanes, word, from);
}
inline unsigned __shfl_up(unsigned word, unsigned by) {
    return executor::shuffle_up(executor::all_lanes, word, by);
}
inline unsigned __shfl_xor(unsigned word, unsigned bits) {
    return executor::shuffle_xor(executor::all_lanes, word, bits);
}
inline unsigned long long __ballot(int predicate) {
    return executor::ballot(executor::all_lanes, predicate);
}
inline void __builtin_amdgcn_wave_barrier() {
    executor::synchronise(executor::all_lanes);
}
inline void __builtin_amdgcn_fence(int /*order*/, const char * /*scope*/) {}

inline float __builtin_amdgcn_sqrtf(float x) {
    return __builtin_sqrtf(x);
}
