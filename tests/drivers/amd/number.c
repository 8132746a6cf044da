#include "number.h"

enum { HALF_SIGN = 0x8000, HALF_INFINITY = 0x7c00, HALF_NAN = 0x7e00, HALF_ONE = 1 << 10 };

static double real_of_half(uint64_t bits) {
    const int exponent = (int)(bits / HALF_ONE % 32);
    const int fraction = (int)(bits % HALF_ONE);
    const double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                        : exponent     ? ldexp(HALF_ONE + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits & HALF_SIGN ? -size : size;
}

static uint64_t bits_of_half(double real) {
    const uint64_t sign = signbit(real) ? HALF_SIGN : 0;
    const double size = fabs(real);
    if (!(size < 0x1p16))
        return sign | (isnan(real) ? HALF_NAN : HALF_INFINITY);
    /* The significand's leading one adds one to the exponent, as does a carry out of rounding. */
    const int exponent = size < 0x1p-14 ? -14 : ilogb(size);
    return sign | (uint64_t)((exponent + 14) * HALF_ONE + nearbyint(ldexp(size, 10 - exponent)));
}

double real_of(uint64_t bits, number_type type) {
    double wide;
    memcpy(&wide, &bits, sizeof wide);
    return type == F64 ? wide : type == F32 ? float_of(bits) : real_of_half(bits);
}

uint64_t bits_of_real(double real, unsigned width) {
    uint64_t wide;
    memcpy(&wide, &real, sizeof wide);
    return width == 64 ? wide : width == 32 ? bits_of_float((float)real) : bits_of_half(real);
}

uint64_t reversed_bits(uint64_t x, unsigned width) {
    uint64_t reversed = 0;
    for (unsigned bit = 0; bit < width; bit++)
        reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
}

int leading_zeros(uint64_t x, unsigned width) {
    return x ? __builtin_clzll(x) - (int)(64 - width) : -1;
}

int trailing_zeros(uint64_t x) {
    return x ? __builtin_ctzll(x) : -1;
}

int leading_sign_bits(int64_t x, unsigned width) {
    return leading_zeros((uint64_t)(x < 0 ? ~x : x), width);
}
