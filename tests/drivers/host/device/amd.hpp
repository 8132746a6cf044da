// What only hiprtc has.
#pragma once

#include "branches.hpp"
#include "half.hpp"
#include "lanes.hpp"

namespace executor {

// The lanes that an exchange is among.
inline lane_mask wave() {
#ifdef EXECUTOR_FOLLOWS_BRANCHES
    return active_lanes();
#else
    return ~0ULL;
#endif
}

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

inline unsigned __lane_id() {
    return executor::self->lane;
}
inline unsigned __shfl(unsigned word, unsigned from) {
    return executor::shuffle(executor::wave(), word, from);
}
inline unsigned __shfl_up(unsigned word, unsigned by) {
    return executor::shuffle_up(executor::wave(), word, by);
}
inline unsigned __shfl_down(unsigned word, unsigned by) {
    return executor::shuffle_down(executor::wave(), word, by);
}
inline unsigned __shfl_xor(unsigned word, unsigned bits) {
    return executor::shuffle_xor(executor::wave(), word, bits);
}
inline unsigned long long __ballot(int predicate) {
    return executor::ballot(executor::wave(), predicate);
}
inline void __builtin_amdgcn_wave_barrier() {
    executor::synchronise(executor::wave());
}
inline void __ockl_grid_sync() { // a cooperative launch has one group here
    executor::self->barrier();
}
inline void __builtin_amdgcn_fence(int /*order*/, const char * /*scope*/) {}

inline float __builtin_amdgcn_sqrtf(float x) {
    return __builtin_sqrtf(x);
}
