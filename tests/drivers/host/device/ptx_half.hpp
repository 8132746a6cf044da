// The PTX instructions that compute with halves. None is fused with another.
#pragma once

#include "half.hpp"

namespace executor::ptx {

// A double holds each result so nearly that rounding it again gives the right half.
#define EXECUTOR_HALF_INSTRUCTION(name, value)                                                     \
    inline unsigned short name##_f16(unsigned short a, unsigned short b = 0,                       \
                                     unsigned short c = 0) {                                       \
        const double x = from_half(a), y = from_half(b), z = from_half(c);                         \
        return value;                                                                              \
    }                                                                                              \
    inline unsigned name##_f16x2(unsigned a, unsigned b = 0, unsigned c = 0) {                     \
        return name##_f16(a, b, c) | unsigned(name##_f16(a >> 16, b >> 16, c >> 16)) << 16;        \
    }
EXECUTOR_HALF_INSTRUCTION(neg, to_half(-x))
EXECUTOR_HALF_INSTRUCTION(add, to_half(x + y))
EXECUTOR_HALF_INSTRUCTION(sub, to_half(x - y))
EXECUTOR_HALF_INSTRUCTION(mul, to_half((x * y)))
EXECUTOR_HALF_INSTRUCTION(mul_rn, to_half((x * y)))
EXECUTOR_HALF_INSTRUCTION(fma_rn, to_half((x * y) + z))
EXECUTOR_HALF_INSTRUCTION(min, x == y ? a | b : to_half(__builtin_fmin(x, y))) // -0 is before +0
EXECUTOR_HALF_INSTRUCTION(max, x == y ? (a & b) : to_half(__builtin_fmax(x, y)))
EXECUTOR_HALF_INSTRUCTION(set_lt_u32, x < y ? 0xffff : 0)
EXECUTOR_HALF_INSTRUCTION(set_le_u32, x <= y ? 0xffff : 0)
EXECUTOR_HALF_INSTRUCTION(set_eq_u32, x == y ? 0xffff : 0)

} // namespace executor::ptx
