// <cuda/std/limits>: the ranges of the arithmetic types.
#pragma once

namespace cuda::std {
template <class Number> struct numeric_limits { static constexpr bool is_specialized = false; };
template <class Number> struct numeric_limits<const Number> : numeric_limits<Number> {};

template <class Number, int bits = 8 * sizeof(Number)> struct __clcuda_integer_limits {
    static constexpr bool is_specialized = true, is_integer = true, is_signed = Number(-1) < 0;
    static constexpr bool has_infinity = false, has_quiet_NaN = false;
    static constexpr int digits = bits - is_signed;
    static constexpr Number max() __CLCUDA_IS(~0ULL >> (64 - digits));
    static constexpr Number min() __CLCUDA_IS(is_signed ? -max() - 1 : 0);
    static constexpr Number lowest() __CLCUDA_IS(min());
    static constexpr Number epsilon() __CLCUDA_IS(0);
    static constexpr Number denorm_min() __CLCUDA_IS(0);
    static constexpr Number infinity() __CLCUDA_IS(0);
    static constexpr Number quiet_NaN() __CLCUDA_IS(0);
};

#define __CLCUDA_INTEGER_LIMITS(T)                                                                 \
    template <> struct numeric_limits<signed T> : __clcuda_integer_limits<signed T> {};            \
    template <> struct numeric_limits<unsigned T> : __clcuda_integer_limits<unsigned T> {};
template <> struct numeric_limits<bool> : __clcuda_integer_limits<bool, 1> {};
template <> struct numeric_limits<char> : __clcuda_integer_limits<char> {};
__CLCUDA_INTEGER_LIMITS(char)
__CLCUDA_INTEGER_LIMITS(short)
__CLCUDA_INTEGER_LIMITS(int)
__CLCUDA_INTEGER_LIMITS(long)
__CLCUDA_INTEGER_LIMITS(long long)

#define __CLCUDA_FLOATING_LIMITS(T, bits, largest, smallest, step, tiniest)                        \
    template <> struct numeric_limits<T> {                                                         \
        static constexpr bool is_specialized = true, is_integer = false, is_signed = true;         \
        static constexpr bool has_infinity = true, has_quiet_NaN = true;                           \
        static constexpr int digits = bits;                                                        \
        static constexpr T max() __CLCUDA_IS(largest);                                             \
        static constexpr T min() __CLCUDA_IS(smallest);                                            \
        static constexpr T lowest() __CLCUDA_IS(-largest);                                         \
        static constexpr T epsilon() __CLCUDA_IS(step);                                            \
        static constexpr T denorm_min() __CLCUDA_IS(tiniest);                                      \
        static constexpr T infinity() __CLCUDA_IS(__builtin_inff());                               \
        static constexpr T quiet_NaN() __CLCUDA_IS(__builtin_nanf(""));                            \
    };
__CLCUDA_FLOATING_LIMITS(float, 24, 0x1.fffffep127f, 0x1p-126f, 0x1p-23f, 0x1p-149f)
__CLCUDA_FLOATING_LIMITS(double, 53, 0x1.fffffffffffffp1023, 0x1p-1022, 0x1p-52, 0x1p-1074)
} // namespace cuda::std
