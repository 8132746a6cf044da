// The PTX instructions of inline assembly, under the names that rewrite.py gives them. One that is
// missing here fails the build.
#pragma once

#include "half.hpp"
#include "lanes.hpp"

namespace executor::ptx {

inline unsigned and_b32(unsigned a, unsigned b) {
    return a & b;
}
inline unsigned not_b32(unsigned a) {
    return ~a;
}
inline bool setp_ne_b32(unsigned a, unsigned b) {
    return a != b;
}
inline unsigned vote_sync_ballot_b32(bool predicate, unsigned mask) {
    return ballot(mask, predicate);
}
inline float sqrt_approx_f32(float x) {
    return __builtin_sqrtf(x);
}
inline float cvt_f32_f16(unsigned short bits) {
    return from_half(bits);
}
inline unsigned short cvt_rn_f16_f32(float x) {
    return to_half(x);
}
inline unsigned short cvt_rn_f16_f64(double x) {
    return to_half(x);
}

} // namespace executor::ptx
