// The PTX instructions of inline assembly, under the names that rewrite.py gives them. One that is
// missing here fails the build.
#pragma once

#include "half.hpp"
#include "lanes.hpp"
#include "rounding.hpp"

namespace executor::ptx {

// The halves of the address of what the driver lends a cooperative launch.
inline unsigned grid_workspace[2];
inline unsigned envreg1() {
    return reinterpret_cast<unsigned long long>(grid_workspace) >> 32;
}
inline unsigned envreg2() {
    return reinterpret_cast<unsigned long long>(grid_workspace);
}
inline unsigned mov_u32(unsigned a) {
    return a;
}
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
inline unsigned add_u32(unsigned a, unsigned b) {
    return a + b;
}

// A result, and the two operands "word|predicate" that take it.
// NOLINTBEGIN(misc-non-private-member-variables-in-classes): both are made with braces
struct shuffled {
    unsigned word;
    bool is_in_range;
    operator unsigned() const {
        return word;
    }
};
struct both {
    unsigned &word;
    bool &is_in_range;
    both &operator=(shuffled result) {
        word = result.word;
        is_in_range = result.is_in_range;
        return *this;
    }
};
// NOLINTEND(misc-non-private-member-variables-in-classes)

// The bound is the last lane that may be read, or for a shuffle up the first. One with higher
// bits, which cut a warp into parts, stops the kernel: the library's PTX has none.
inline shuffled shuffle_if(bool is_in_range, unsigned word, unsigned from, unsigned bound,
                           unsigned mask) {
    if (bound > 31)
        __builtin_trap();
    return {shuffle(mask, word, is_in_range ? from : self->lane), is_in_range};
}
inline unsigned shfl_sync_idx_b32(unsigned word, unsigned from, unsigned bound, unsigned mask) {
    return bound == 31 ? shuffle(mask, word, from) : (__builtin_trap(), 0);
}
inline shuffled shfl_sync_up_b32(unsigned word, unsigned by, unsigned bound, unsigned mask) {
    return shuffle_if(self->lane >= bound + by, word, self->lane - by, bound, mask);
}
inline shuffled shfl_sync_down_b32(unsigned word, unsigned by, unsigned bound, unsigned mask) {
    return shuffle_if(self->lane + by <= bound, word, self->lane + by, bound, mask);
}
inline unsigned shfl_sync_bfly_b32(unsigned word, unsigned bits, unsigned bound, unsigned mask) {
    return bound == 31 ? shuffle_xor(mask, word, bits) : (__builtin_trap(), 0);
}
inline void bar_warp_sync(unsigned mask) {
    synchronise(mask);
}
inline void membar_gl() {} // groups run one after another
inline float sqrt_approx_f32(float x) {
    return __builtin_sqrtf(x);
}
inline float sqrt_approx_ftz_f32(float x) {
    return __builtin_sqrtf(x);
}
inline float rsqrt_approx_ftz_f32(float x) {
    return 1 / __builtin_sqrtf(x);
}
inline float div_full_f32(float x, float y) {
    return x / y;
}
inline unsigned shf_l_wrap_b32(unsigned low, unsigned high, unsigned by) {
    return (static_cast<unsigned long long>(high) << 32 | low) << by % 32 >> 32;
}
inline unsigned cvt_rzi_s8_f32(float x) {
    return truncated_within(x, -128, 127);
}
inline unsigned cvt_rzi_u8_f32(float x) {
    return truncated_within(x, 0, 255);
}
inline unsigned cvt_rzi_s16_f32(float x) {
    return truncated_within(x, -32768, 32767);
}
inline unsigned cvt_rzi_u16_f32(float x) {
    return truncated_within(x, 0, 65535);
}
inline unsigned cvt_rzi_s32_f32(float x) {
    return truncated_within(x, -2147483648LL, 2147483647);
}
inline unsigned cvt_rzi_u32_f32(float x) {
    return truncated_within(x, 0, 4294967295LL);
}
inline unsigned short cvt_rz_f16_f32(float x) {
    return half_toward(x, 0);
}
inline unsigned short cvt_rp_f16_f32(float x) {
    return half_toward(x, __builtin_inff());
}
inline unsigned short cvt_rm_f16_f32(float x) {
    return half_toward(x, -__builtin_inff());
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
