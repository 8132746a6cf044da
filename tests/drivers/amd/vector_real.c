/* Vector instructions on floating point. Each is computed in double and then rounded, which for the
 * basic operations equals rounding once. */
#include "vector.h"

/* These order -0 before +0. */
static double least(double x, double y) {
    return x == y ? (signbit(x) ? x : y) : fmin(x, y);
}

static double greatest(double x, double y) {
    return x == y ? (signbit(x) ? y : x) : fmax(x, y);
}

static double median(double x, double y, double z) {
    if (isnan(x) || isnan(y) || isnan(z))
        return least(least(x, y), z);
    return greatest(least(x, y), least(greatest(x, y), z));
}

static double fused(double x, double y, double z, number_type type) {
    return type == F32 ? fmaf((float)x, (float)y, (float)z) : fma(x, y, z);
}

static double fraction(double x, double below_one) {
    return isfinite(x) ? fmin(x - floor(x), below_one) : NAN;
}

static double significand_of(double x) {
    int exponent;
    return isfinite(x) ? frexp(x, &exponent) : x;
}

static int exponent_of(double x) {
    return isfinite(x) && x != 0 ? ilogb(x) + 1 : 0;
}

static double saturated(double x, double lowest, double highest) {
    return isnan(x) ? 0 : fmin(fmax(x, lowest), highest);
}

/* The hardware promises only one ulp. This takes either neighbour of the true root, by the last bit
 * of x, so that code which takes the result for exact is found out. */
static double rough_square_root(double x) {
    const double root = sqrt(x);
    const float nearest = (float)root;
    if (nearest == root || !(bits_of_float((float)x) & 1))
        return nearest;
    return nextafterf(nearest, nearest < root ? INFINITY : 0);
}

/* For reducing a large angle x: the segment'th 53 bits of 2 / pi that matter to it. */
static double two_over_pi(double x, uint64_t segment) {
    static const uint32_t bits[] = {
        0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
        0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c, 0xb129a73e,
        0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639, 0x835339f4, 0x9c845f8b,
        0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7,
        0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1,
        0x1f8d5d08, 0x56033046, 0xfc7b0000};
    const int biased_exponent = (int)(bits_of_real(x, 64) >> 52 & 0x7ff);
    const int first = (int)(segment % 32) * 53 + MAX(biased_exponent - 1077, 0);
    uint64_t taken = 0;
    for (int at = first; at < first + 53; at++)
        taken = taken << 1 | (at / 32 < (int)COUNT(bits) ? bits[at / 32] >> (31 - at % 32) & 1 : 0);
    return ldexp((double)taken, -53 - first + (biased_exponent >= 1968 ? 128 : 0));
}

/* A division is a fixed sequence that ends with "div_fixup". Here that last step divides exactly,
 * and what the earlier ones found is dropped. */
#define ARITHMETIC(type, T, Exponent)                                                              \
    BINARY(v_add_##type, T, T, T, a + b);                                                          \
    BINARY(v_sub_##type, T, T, T, a - b);                                                          \
    BINARY(v_subrev_##type, T, T, T, b - a);                                                       \
    BINARY(v_mul_##type, T, T, T, (a * b));                                                        \
    TERNARY(v_fma_##type, T, T, T, T, fused(a, b, c, T));                                          \
    BINARY(v_min_##type, T, T, T, least(a, b));                                                    \
    BINARY(v_max_##type, T, T, T, greatest(a, b));                                                 \
    TERNARY(v_min3_##type, T, T, T, T, least(least(a, b), c));                                     \
    TERNARY(v_max3_##type, T, T, T, T, greatest(greatest(a, b), c));                               \
    TERNARY(v_med3_##type, T, T, T, T, median(a, b, c));                                           \
    TERNARY(v_minmax_##type, T, T, T, T, greatest(least(a, b), c));                                \
    TERNARY(v_maxmin_##type, T, T, T, T, least(greatest(a, b), c));                                \
    UNARY(v_trunc_##type, T, T, trunc(a));                                                         \
    UNARY(v_floor_##type, T, T, floor(a));                                                         \
    UNARY(v_ceil_##type, T, T, ceil(a));                                                           \
    UNARY(v_rndne_##type, T, T, nearbyint(a));                                                     \
    UNARY(v_frexp_mant_##type, T, T, significand_of(a));                                           \
    UNARY(v_frexp_exp_i32_##type, I32, T, exponent_of(a));                                         \
    BINARY(v_ldexp_##type, T, T, Exponent, ldexp(a, (int)b));                                      \
    CARRYING(v_div_scale_##type, T, T, T, T, a);                                                   \
    TERNARY(v_div_fmas_##type, T, T, T, T, fused(a, b, c, T));                                     \
    TERNARY(v_div_fixup_##type, T, T, T, T, c / b)

ARITHMETIC(f16, F16, I16);
ARITHMETIC(f32, F32, I32);
ARITHMETIC(f64, F64, I32);
TERNARY(v_mad_f32, F32, F32, F32, F32,
        flushed(flushed((float)(flushed(a) * flushed(b))) + flushed(c)));
BINARY(v_mul_legacy_f32, F32, F32, F32, a == 0 || b == 0 ? 0 : a * b);
UNARY(v_fract_f32, F32, F32, fraction(a, 0x1.fffffep-1));
UNARY(v_fract_f64, F64, F64, fraction(a, 0x1.fffffffffffffp-1));

/* ---- Approximations. Those of 32 bits know no denormals, and angles are in turns. ---- */

UNARY(v_rcp_f32, F32, F32, flushed(1 / flushed(a)));
UNARY(v_rcp_iflag_f32, F32, F32, flushed(1 / flushed(a)));
UNARY(v_rsq_f32, F32, F32, 1 / sqrt(flushed(a)));
UNARY(v_sqrt_f32, F32, F32, rough_square_root(flushed(a)));
UNARY(v_exp_f32, F32, F32, flushed(exp2(a)));
UNARY(v_log_f32, F32, F32, log2(flushed(a)));
UNARY(v_sin_f32, F32, F32, sin(2 * M_PI * fmod(a, 1)));
UNARY(v_cos_f32, F32, F32, cos(2 * M_PI * fmod(a, 1)));
UNARY(v_rcp_f16, F16, F16, 1 / a);
UNARY(v_rsq_f16, F16, F16, 1 / sqrt(a));
UNARY(v_sqrt_f16, F16, F16, sqrt(a));
UNARY(v_rcp_f64, F64, F64, 1 / a);
UNARY(v_rsq_f64, F64, F64, 1 / sqrt(a));
UNARY(v_sqrt_f64, F64, F64, sqrt(a));
BINARY(v_trig_preop_f64, F64, F64, U32, two_over_pi(a, b));

/* ---- Conversions, named for the result's type and then the source's ---- */

UNARY(v_cvt_f16_f32, F16, F32, a);
UNARY(v_cvt_f32_f16, F32, F16, a);
UNARY(v_cvt_f32_f64, F32, F64, a);
UNARY(v_cvt_f64_f32, F64, F32, a);
UNARY(v_cvt_f16_i16, F16, I16, a);
UNARY(v_cvt_f16_u16, F16, U16, a);
UNARY(v_cvt_f32_i32, F32, I32, a);
UNARY(v_cvt_f32_u32, F32, U32, a);
UNARY(v_cvt_f64_i32, F64, I32, a);
UNARY(v_cvt_f64_u32, F64, U32, a);
UNARY(v_cvt_f32_ubyte0, F32, U32, a & 0xff);
UNARY(v_cvt_f32_ubyte1, F32, U32, a >> 8 & 0xff);
UNARY(v_cvt_f32_ubyte2, F32, U32, a >> 16 & 0xff);
UNARY(v_cvt_f32_ubyte3, F32, U32, a >> 24);
UNARY(v_cvt_i16_f16, I16, F16, saturated(a, INT16_MIN, INT16_MAX));
UNARY(v_cvt_u16_f16, U16, F16, saturated(a, 0, UINT16_MAX));
UNARY(v_cvt_i32_f32, I32, F32, saturated(a, INT32_MIN, INT32_MAX));
UNARY(v_cvt_u32_f32, U32, F32, saturated(a, 0, UINT32_MAX));
UNARY(v_cvt_i32_f64, I32, F64, saturated(a, INT32_MIN, INT32_MAX));
UNARY(v_cvt_u32_f64, U32, F64, saturated(a, 0, UINT32_MAX));
UNARY(v_cvt_flr_i32_f32, I32, F32, saturated(floor(a), INT32_MIN, INT32_MAX));
