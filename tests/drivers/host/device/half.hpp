// IEEE's 16-bit numbers, which the CPU's compiler may lack.
#pragma once

namespace executor {

inline float from_half(unsigned short bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const float size = exponent == 31 ? (fraction ? __builtin_nanf("") : __builtin_inff())
                       : exponent     ? __builtin_ldexpf(float(1024 + fraction), exponent - 25)
                                      : __builtin_ldexpf(float(fraction), -24);
    return bits >> 15 ? -size : size;
}

// To the nearest, and at a tie to the even one.
inline unsigned short to_half(double x) {
    const unsigned sign = __builtin_signbit(x) ? 0x8000 : 0;
    const double size = __builtin_fabs(x);
    if (!(size < 65520))
        return __builtin_isnan(x) ? 0x7fff : sign | 0x7c00;
    const int exponent = size < 0x1p-14 ? -14 : __builtin_ilogb(size);
    // The leading one, and a carry out of the fraction, both add to the exponent's field.
    const auto steps = unsigned(__builtin_rint(__builtin_ldexp(size, 10 - exponent)));
    return sign | (((exponent + 14) << 10) + steps);
}

} // namespace executor
